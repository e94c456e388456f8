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
  - { name: ENQUEUE_HOST_TASK_SUPPORT_EXP, value: "0x9000", desc: "[$x_bool_t]" }
---
type: enum
name: $x_command_t
extend: true
etors:
  - { name: HOST_TASK_EXP, value: "0x2200" }
---
type: enum
name: $x_exp_host_task_flags_t
etors:
  - { name: TBD }
---
type: struct
name: $x_exp_host_task_properties_t
base: $x_base_properties_t
members:
  - { name: flags, type: $x_exp_host_task_flags_t, desc: "[in]" }
---
type: enum
name: $x_structure_type_t
extend: true
etors:
  - { name: EXP_HOST_TASK_PROPERTIES, value: "0x6000" }
---
type: fptr_typedef
name: $x_exp_host_task_function_t
return: void
params:
  - { name: pfnHostTask, type: "void*", desc: "[in]" }
---
type: function
class: $xEnqueue
name: HostTaskExp
params:
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in]" }
  - { name: pfnHostTask, type: $x_exp_host_task_function_t, desc: "[in]" }
  - { name: data, type: "void*", desc: "[in][optional]" }
  - { name: pProperties, type: "const $x_exp_host_task_properties_t*", desc: "[in][optional]" }
  - { name: numEventsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][optional][range(0, numEventsInWaitList)]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out][optional][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_NULL_HANDLE
  - $X_RESULT_ERROR_INVALID_NULL_POINTER
  - $X_RESULT_ERROR_INVALID_EVENT_WAIT_LIST:
      - "`phEventWaitList == NULL && numEventsInWaitList > 0`"
      - "`phEventWaitList != NULL && numEventsInWaitList == 0`"
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
