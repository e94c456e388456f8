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
  - { name: ENQUEUE_NATIVE_COMMAND_SUPPORT_EXP, value: "0x2020", desc: "[$x_bool_t]" }
---
type: enum
name: $x_command_t
extend: true
etors:
  - { name: ENQUEUE_NATIVE_EXP, value: "0x2004" }
---
type: enum
name: $x_exp_enqueue_native_command_flags_t
etors:
  - { name: TBD }
---
type: struct
name: $x_exp_enqueue_native_command_properties_t
base: $x_base_properties_t
members:
  - { name: flags, type: $x_exp_enqueue_native_command_flags_t, desc: "[in]" }
---
type: enum
name: $x_structure_type_t
extend: true
etors:
  - { name: EXP_ENQUEUE_NATIVE_COMMAND_PROPERTIES, value: "0x3000" }
---
type: fptr_typedef
name: $x_exp_enqueue_native_command_function_t
return: void
params:
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in]" }
  - { name: pUserData, type: "void*", desc: "[in][out]" }
---
type: function
class: $xEnqueue
name: NativeCommandExp
params:
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in]" }
  - { name: pfnNativeEnqueue, type: $x_exp_enqueue_native_command_function_t, desc: "[in]" }
  - { name: data, type: "void*", desc: "[in][optional]" }
  - { name: numMemsInMemList, type: uint32_t, desc: "[in]" }
  - { name: phMemList, type: "const $x_mem_handle_t*", desc: "[in][optional][range(0, numMemsInMemList)]" }
  - { name: pProperties, type: "const $x_exp_enqueue_native_command_properties_t*", desc: "[in][optional]" }
  - { name: numEventsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][optional][range(0, numEventsInWaitList)]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out][optional][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_NULL_HANDLE
  - $X_RESULT_ERROR_INVALID_NULL_POINTER
  - $X_RESULT_ERROR_INVALID_EVENT_WAIT_LIST
