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
  - { name: LOW_POWER_EVENTS_SUPPORT_EXP, value: "0x2021", desc: "[$x_bool_t]" }
---
type: enum
name: $x_queue_flags_t
extend: true
etors:
  - { name: LOW_POWER_EVENTS_SUPPORT_EXP, value: "$X_BIT(11)" }
---
type: enum
name: $x_exp_enqueue_ext_flags_t
etors:
  - { name: LOW_POWER_EVENTS_SUPPORT, value: "$X_BIT(11)" }
---
type: struct
name: $x_exp_enqueue_ext_properties_t
base: $x_base_properties_t
members:
  - { name: flags, type: $x_exp_enqueue_ext_flags_t, desc: "[in]" }
---
type: enum
name: $x_structure_type_t
extend: true
etors:
  - { name: EXP_ENQUEUE_EXT_PROPERTIES, value: "0x4000" }
---
type: function
ordinal: "0"
class: $xEnqueue
name: EventsWaitWithBarrierExt
params:
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in]" }
  - { name: pProperties, type: "const $x_exp_enqueue_ext_properties_t*", desc: "[in][optional]" }
  - { name: numEventsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][optional][range(0, numEventsInWaitList)]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[in,out][optional][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_QUEUE
  - $X_RESULT_ERROR_INVALID_EVENT
  - $X_RESULT_ERROR_INVALID_EVENT_WAIT_LIST:
      - "`phEventWaitList == NULL && numEventsInWaitList > 0`"
      - "`phEventWaitList != NULL && numEventsInWaitList == 0`"
  - $X_RESULT_ERROR_IN_EVENT_LIST_EXEC_STATUS
  - $X_RESULT_ERROR_INVALID_VALUE
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
