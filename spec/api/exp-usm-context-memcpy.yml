# Facts of the oneAPI Unified Runtime API (see NOTICE), written by `urcts spec import`.
# A re-import replaces this file.
---
type: header
ordinal: "99"
---
type: enum
name: $x_device_info_t
typed_etors: true
extend: true
etors:
  - { name: USM_CONTEXT_MEMCPY_SUPPORT_EXP, value: "0x7000", desc: "[$x_bool_t]" }
---
type: function
ordinal: "0"
class: $xUSM
name: ContextMemcpyExp
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: pDst, type: "void*", desc: "[in]" }
  - { name: pSrc, type: "const void*", desc: "[in]" }
  - { name: size, type: size_t, desc: "[in]" }
returns:
  - $X_RESULT_SUCCESS
  - $X_RESULT_ERROR_ADAPTER_SPECIFIC
  - $X_RESULT_ERROR_INVALID_SIZE:
      - "`size == 0`"
