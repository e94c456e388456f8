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
  - { name: DYNAMIC_LINK_SUPPORT_EXP, value: "0x6003", desc: "[$x_bool_t]" }
---
type: function
ordinal: "2"
class: $xProgram
name: DynamicLinkExp
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: count, type: uint32_t, desc: "[in]" }
  - { name: phPrograms, type: "const $x_program_handle_t*", desc: "[in][range(0, count)]" }
returns:
  - $X_RESULT_ERROR_INVALID_PROGRAM
  - $X_RESULT_ERROR_INVALID_SIZE:
      - "`count == 0`"
  - $X_RESULT_ERROR_PROGRAM_LINK_FAILURE
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
