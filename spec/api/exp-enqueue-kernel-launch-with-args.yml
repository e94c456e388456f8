# Facts of the oneAPI Unified Runtime API (see NOTICE), written by `urcts spec import`.
# A re-import replaces this file.
---
type: header
ordinal: "11"
---
type: enum
class: $xKernel
name: $x_exp_kernel_arg_type_t
etors:
  - { name: VALUE }
  - { name: POINTER }
  - { name: MEM_OBJ }
  - { name: LOCAL }
  - { name: SAMPLER }
---
type: struct
name: $x_exp_kernel_arg_mem_obj_tuple_t
members:
  - { name: hMem, type: $x_mem_handle_t, desc: "[in]" }
  - { name: flags, type: $x_mem_flags_t, desc: "[in]" }
---
type: union
name: $x_exp_kernel_arg_value_t
tag: $x_exp_kernel_arg_type_t
members:
  - { name: value, type: "const void*", tag: $X_EXP_KERNEL_ARG_TYPE_VALUE, desc: "[in]" }
  - { name: pointer, type: "const void*", tag: $X_EXP_KERNEL_ARG_TYPE_POINTER, desc: "[in]" }
  - { name: memObjTuple, type: $x_exp_kernel_arg_mem_obj_tuple_t, tag: $X_EXP_KERNEL_ARG_TYPE_MEM_OBJ, desc: "[in]" }
  - { name: sampler, type: $x_sampler_handle_t, tag: $X_EXP_KERNEL_ARG_TYPE_SAMPLER, desc: "[in]" }
---
type: struct
name: $x_exp_kernel_arg_properties_t
base: $x_base_properties_t
members:
  - { name: type, type: $x_exp_kernel_arg_type_t, desc: "[in]" }
  - { name: index, type: uint32_t, desc: "[in]" }
  - { name: size, type: size_t, desc: "[in]" }
  - { name: value, type: $x_exp_kernel_arg_value_t, desc: "[in][tagged_by(type)]" }
---
type: enum
name: $x_structure_type_t
extend: true
etors:
  - { name: EXP_KERNEL_ARG_PROPERTIES, value: "0x5000" }
---
type: function
ordinal: "0"
class: $xEnqueue
name: KernelLaunchWithArgsExp
params:
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in]" }
  - { name: hKernel, type: $x_kernel_handle_t, desc: "[in]" }
  - { name: workDim, type: uint32_t, desc: "[in]" }
  - { name: pGlobalWorkOffset, type: "const size_t*", desc: "[in][optional]" }
  - { name: pGlobalWorkSize, type: "const size_t*", desc: "[in]" }
  - { name: pLocalWorkSize, type: "const size_t*", desc: "[in][optional]" }
  - { name: numArgs, type: uint32_t, desc: "[in]" }
  - { name: pArgs, type: "const $x_exp_kernel_arg_properties_t*", desc: "[in][optional][range(0, numArgs)]" }
  - { name: launchPropList, type: "const $x_kernel_launch_ext_properties_t*", desc: "[in][optional]" }
  - { name: numEventsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][optional][range(0, numEventsInWaitList)]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out][optional][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_QUEUE
  - $X_RESULT_ERROR_INVALID_KERNEL
  - $X_RESULT_ERROR_INVALID_EVENT
  - $X_RESULT_ERROR_INVALID_EVENT_WAIT_LIST:
      - "`phEventWaitList == NULL && numEventsInWaitList > 0`"
      - "`phEventWaitList != NULL && numEventsInWaitList == 0`"
  - $X_RESULT_ERROR_IN_EVENT_LIST_EXEC_STATUS
  - $X_RESULT_ERROR_INVALID_WORK_DIMENSION:
      - "`pGlobalWorkSize[0] == 0 || (workDim >= 2 && pGlobalWorkSize[1] == 0) || (workDim >= 3 && pGlobalWorkSize[2] == 0)`"
  - $X_RESULT_ERROR_INVALID_WORK_GROUP_SIZE:
      - "`pLocalWorkSize && (pLocalWorkSize[0] == 0 || (workDim >= 2 && pLocalWorkSize[1] == 0) || (workDim >= 3 && pLocalWorkSize[2] == 0))`"
  - $X_RESULT_ERROR_INVALID_VALUE
  - $X_RESULT_ERROR_INVALID_KERNEL_ARGS
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
  - $X_RESULT_ERROR_INVALID_OPERATION
  - $X_RESULT_ERROR_INVALID_NULL_POINTER:
      - "`pArgs == NULL && numArgs > 0`"
