# Facts of the oneAPI Unified Runtime API (see NOTICE), written by `urcts spec import`.
# A re-import replaces this file.
---
type: header
ordinal: "99"
---
type: function
class: $xUSM
name: ImportExp
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: pMem, type: "void*", desc: "[in]" }
  - { name: size, type: size_t, desc: "[in]" }
returns:
  - $X_RESULT_ERROR_INVALID_CONTEXT
  - $X_RESULT_ERROR_INVALID_SIZE
---
type: function
class: $xUSM
name: ReleaseExp
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: pMem, type: "void*", desc: "[in]" }
returns:
  - $X_RESULT_ERROR_INVALID_CONTEXT
