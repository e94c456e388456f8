# Facts of the oneAPI Unified Runtime API (see NOTICE), written by `urcts spec import`.
# A re-import replaces this file.
---
type: header
ordinal: "100"
---
type: enum
name: $x_device_info_t
typed_etors: true
extend: true
etors:
  - { name: REUSABLE_EVENTS_SUPPORT_EXP, value: "0x2025", desc: "[$x_bool_t]" }
---
type: enum
name: $x_exp_event_flags_t
etors:
  - { name: ENABLE_PROFILING, value: "$X_BIT(0)" }
---
type: struct
name: $x_exp_event_desc_t
base: $x_base_desc_t
members:
  - { name: flags, type: $x_exp_event_flags_t, desc: "[in]" }
---
type: enum
name: $x_structure_type_t
extend: true
etors:
  - { name: EXP_EVENT_DESC, value: "0x8000" }
---
type: function
class: $xEvent
name: CreateExp
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: hDevice, type: $x_device_handle_t, desc: "[in]" }
  - { name: pEventDesc, type: "const $x_exp_event_desc_t*", desc: "[in]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out]" }
returns:
  - $X_RESULT_ERROR_INVALID_NULL_HANDLE:
      - "`NULL == hContext`"
      - "`NULL == hDevice`"
  - $X_RESULT_ERROR_INVALID_NULL_POINTER:
      - "`NULL == pEventDesc`"
      - "`NULL == phEvent`"
  - $X_RESULT_ERROR_INVALID_ENUMERATION:
      - "`$X_EXP_EVENT_FLAGS_MASK & pEventDesc->flags`"
  - $X_RESULT_ERROR_INVALID_CONTEXT
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
