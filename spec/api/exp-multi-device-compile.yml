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
  - { name: MULTI_DEVICE_COMPILE_SUPPORT_EXP, value: "0x6000", desc: "[$x_bool_t]" }
---
type: enum
class: $xProgram
name: $x_exp_program_flags_t
etors:
  - { name: ALLOW_UNRESOLVED_SYMBOLS, value: "$X_BIT(0)" }
---
type: function
ordinal: "2"
class: $xProgram
name: BuildExp
params:
  - { name: hProgram, type: $x_program_handle_t, desc: "[in]" }
  - { name: numDevices, type: uint32_t, desc: "[in]" }
  - { name: phDevices, type: "$x_device_handle_t*", desc: "[in][range(0, numDevices)]" }
  - { name: flags, type: $x_exp_program_flags_t, desc: "[in]" }
  - { name: pOptions, type: "const char*", desc: "[in][optional]" }
returns:
  - $X_RESULT_ERROR_INVALID_PROGRAM
  - $X_RESULT_ERROR_PROGRAM_BUILD_FAILURE
---
type: function
ordinal: "3"
class: $xProgram
name: CompileExp
params:
  - { name: hProgram, type: $x_program_handle_t, desc: "[in][out]" }
  - { name: numDevices, type: uint32_t, desc: "[in]" }
  - { name: phDevices, type: "$x_device_handle_t*", desc: "[in][range(0, numDevices)]" }
  - { name: flags, type: $x_exp_program_flags_t, desc: "[in]" }
  - { name: pOptions, type: "const char*", desc: "[in][optional]" }
returns:
  - $X_RESULT_ERROR_INVALID_PROGRAM
  - $X_RESULT_ERROR_PROGRAM_BUILD_FAILURE
---
type: function
ordinal: "4"
class: $xProgram
name: LinkExp
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: numDevices, type: uint32_t, desc: "[in]" }
  - { name: phDevices, type: "$x_device_handle_t*", desc: "[in][range(0, numDevices)]" }
  - { name: flags, type: $x_exp_program_flags_t, desc: "[in]" }
  - { name: count, type: uint32_t, desc: "[in]" }
  - { name: phPrograms, type: "const $x_program_handle_t*", desc: "[in][range(0, count)]" }
  - { name: pOptions, type: "const char*", desc: "[in][optional]" }
  - { name: phProgram, type: "$x_program_handle_t*", desc: "[out][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_PROGRAM
  - $X_RESULT_ERROR_INVALID_SIZE:
      - "`count == 0`"
  - $X_RESULT_ERROR_PROGRAM_LINK_FAILURE
