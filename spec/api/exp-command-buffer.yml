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
  - { name: COMMAND_BUFFER_SUPPORT_EXP, value: "0x1000", desc: "[$x_bool_t]" }
  - { name: COMMAND_BUFFER_UPDATE_CAPABILITIES_EXP, value: "0x1001", desc: "[$x_device_command_buffer_update_capability_flags_t]" }
  - { name: COMMAND_BUFFER_EVENT_SUPPORT_EXP, value: "0x1002", desc: "[$x_bool_t]" }
  - { name: COMMAND_BUFFER_SUBGRAPH_SUPPORT_EXP, value: "0x1003", desc: "[$x_bool_t]" }
---
type: enum
class: $xDevice
name: $x_device_command_buffer_update_capability_flags_t
etors:
  - { name: KERNEL_ARGUMENTS, value: "$X_BIT(0)" }
  - { name: LOCAL_WORK_SIZE, value: "$X_BIT(1)" }
  - { name: GLOBAL_WORK_SIZE, value: "$X_BIT(2)" }
  - { name: GLOBAL_WORK_OFFSET, value: "$X_BIT(3)" }
  - { name: KERNEL_HANDLE, value: "$X_BIT(4)" }
  - { name: EVENTS, value: "$X_BIT(5)" }
---
type: enum
name: $x_result_t
extend: true
etors:
  - { name: ERROR_INVALID_COMMAND_BUFFER_EXP, value: "0x1000" }
  - { name: ERROR_INVALID_COMMAND_BUFFER_SYNC_POINT_EXP, value: "0x1001" }
  - { name: ERROR_INVALID_COMMAND_BUFFER_SYNC_POINT_WAIT_LIST_EXP, value: "0x1002" }
  - { name: ERROR_INVALID_COMMAND_BUFFER_COMMAND_HANDLE_EXP, value: "0x1003" }
---
type: enum
name: $x_structure_type_t
extend: true
etors:
  - { name: EXP_COMMAND_BUFFER_DESC, value: "0x1000" }
  - { name: EXP_COMMAND_BUFFER_UPDATE_KERNEL_LAUNCH_DESC, value: "0x1001" }
  - { name: EXP_COMMAND_BUFFER_UPDATE_MEMOBJ_ARG_DESC, value: "0x1002" }
  - { name: EXP_COMMAND_BUFFER_UPDATE_POINTER_ARG_DESC, value: "0x1003" }
  - { name: EXP_COMMAND_BUFFER_UPDATE_VALUE_ARG_DESC, value: "0x1004" }
---
type: enum
name: $x_command_t
extend: true
etors:
  - { name: ENQUEUE_COMMAND_BUFFER_EXP, value: "0x1000" }
---
type: enum
class: $xCommandBuffer
name: $x_exp_command_buffer_info_t
typed_etors: true
etors:
  - { name: REFERENCE_COUNT, desc: "[uint32_t]" }
  - { name: DESCRIPTOR, desc: "[$x_exp_command_buffer_desc_t]" }
---
type: enum
class: $xCommandBuffer
name: $x_exp_command_buffer_command_info_t
typed_etors: true
etors:
  - { name: REFERENCE_COUNT, desc: "[uint32_t]" }
---
type: struct
name: $x_exp_command_buffer_desc_t
base: $x_base_desc_t
members:
  - { name: isUpdatable, type: $x_bool_t, desc: "[in]" }
  - { name: isInOrder, type: $x_bool_t, desc: "[in]" }
  - { name: enableProfiling, type: $x_bool_t, desc: "[in]" }
---
type: typedef
class: $xCommandBuffer
name: $x_exp_command_buffer_sync_point_t
value: uint32_t
---
type: handle
class: $xCommandBuffer
name: $x_exp_command_buffer_handle_t
---
type: handle
class: $xCommandBuffer
name: $x_exp_command_buffer_command_handle_t
---
type: struct
name: $x_exp_command_buffer_update_memobj_arg_desc_t
base: $x_base_desc_t
members:
  - { name: argIndex, type: uint32_t, desc: "[in]" }
  - { name: pProperties, type: "const ur_kernel_arg_mem_obj_properties_t *", desc: "[in][optional]" }
  - { name: hNewMemObjArg, type: $x_mem_handle_t, desc: "[in][optional]" }
---
type: struct
name: $x_exp_command_buffer_update_pointer_arg_desc_t
base: $x_base_desc_t
members:
  - { name: argIndex, type: uint32_t, desc: "[in]" }
  - { name: pProperties, type: "const ur_kernel_arg_pointer_properties_t *", desc: "[in][optional]" }
  - { name: pNewPointerArg, type: "const void *", desc: "[in][optional]" }
---
type: struct
name: $x_exp_command_buffer_update_value_arg_desc_t
base: $x_base_desc_t
members:
  - { name: argIndex, type: uint32_t, desc: "[in]" }
  - { name: argSize, type: size_t, desc: "[in]" }
  - { name: pProperties, type: "const ur_kernel_arg_value_properties_t *", desc: "[in][optional]" }
  - { name: pNewValueArg, type: "const void *", desc: "[in][optional]" }
---
type: struct
name: $x_exp_command_buffer_update_kernel_launch_desc_t
base: $x_base_desc_t
members:
  - { name: hCommand, type: $x_exp_command_buffer_command_handle_t, desc: "[in]" }
  - { name: hNewKernel, type: $x_kernel_handle_t, desc: "[in][optional]" }
  - { name: numNewMemObjArgs, type: uint32_t, desc: "[in]" }
  - { name: numNewPointerArgs, type: uint32_t, desc: "[in]" }
  - { name: numNewValueArgs, type: uint32_t, desc: "[in]" }
  - { name: newWorkDim, type: uint32_t, desc: "[in]" }
  - { name: pNewMemObjArgList, type: "const $x_exp_command_buffer_update_memobj_arg_desc_t*", desc: "[in][optional][range(0, numNewMemObjArgs)]" }
  - { name: pNewPointerArgList, type: "const $x_exp_command_buffer_update_pointer_arg_desc_t*", desc: "[in][optional][range(0, numNewPointerArgs)]" }
  - { name: pNewValueArgList, type: "const $x_exp_command_buffer_update_value_arg_desc_t*", desc: "[in][optional][range(0, numNewValueArgs)]" }
  - { name: pNewGlobalWorkOffset, type: "size_t*", desc: "[in][optional][range(0, newWorkDim)]" }
  - { name: pNewGlobalWorkSize, type: "size_t*", desc: "[in][optional][range(0, newWorkDim)]" }
  - { name: pNewLocalWorkSize, type: "size_t*", desc: "[in][optional][range(0, newWorkDim)]" }
---
type: function
class: $xCommandBuffer
name: CreateExp
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: hDevice, type: $x_device_handle_t, desc: "[in]" }
  - { name: pCommandBufferDesc, type: "const $x_exp_command_buffer_desc_t*", desc: "[in]" }
  - { name: phCommandBuffer, type: "$x_exp_command_buffer_handle_t*", desc: "[out][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_CONTEXT
  - $X_RESULT_ERROR_INVALID_DEVICE
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
class: $xCommandBuffer
name: RetainExp
params:
  - { name: hCommandBuffer, type: $x_exp_command_buffer_handle_t, desc: "[in][retain]" }
returns:
  - $X_RESULT_ERROR_INVALID_COMMAND_BUFFER_EXP
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
---
type: function
class: $xCommandBuffer
name: ReleaseExp
params:
  - { name: hCommandBuffer, type: $x_exp_command_buffer_handle_t, desc: "[in][release]" }
returns:
  - $X_RESULT_ERROR_INVALID_COMMAND_BUFFER_EXP
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
---
type: function
class: $xCommandBuffer
name: FinalizeExp
params:
  - { name: hCommandBuffer, type: $x_exp_command_buffer_handle_t, desc: "[in]" }
returns:
  - $X_RESULT_ERROR_INVALID_COMMAND_BUFFER_EXP
  - $X_RESULT_ERROR_INVALID_OPERATION
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
class: $xCommandBuffer
name: AppendKernelLaunchExp
params:
  - { name: hCommandBuffer, type: $x_exp_command_buffer_handle_t, desc: "[in]" }
  - { name: hKernel, type: $x_kernel_handle_t, desc: "[in]" }
  - { name: workDim, type: uint32_t, desc: "[in]" }
  - { name: pGlobalWorkOffset, type: "const size_t*", desc: "[in][optional]" }
  - { name: pGlobalWorkSize, type: "const size_t*", desc: "[in]" }
  - { name: pLocalWorkSize, type: "const size_t*", desc: "[in][optional]" }
  - { name: numKernelAlternatives, type: uint32_t, desc: "[in]" }
  - { name: phKernelAlternatives, type: "$x_kernel_handle_t*", desc: "[in][optional][range(0, numKernelAlternatives)]" }
  - { name: numSyncPointsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: pSyncPointWaitList, type: "const $x_exp_command_buffer_sync_point_t*", desc: "[in][optional]" }
  - { name: numEventsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][optional][range(0, numEventsInWaitList)]" }
  - { name: pSyncPoint, type: "$x_exp_command_buffer_sync_point_t*", desc: "[out][optional]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out][optional][alloc]" }
  - { name: phCommand, type: "$x_exp_command_buffer_command_handle_t*", desc: "[out][optional][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_COMMAND_BUFFER_EXP
  - $X_RESULT_ERROR_INVALID_KERNEL
  - $X_RESULT_ERROR_INVALID_WORK_DIMENSION
  - $X_RESULT_ERROR_INVALID_WORK_GROUP_SIZE
  - $X_RESULT_ERROR_INVALID_VALUE:
      - "`phKernelAlternatives == NULL && numKernelAlternatives > 0`"
      - "`phKernelAlternatives != NULL && numKernelAlternatives == 0`"
  - $X_RESULT_ERROR_INVALID_COMMAND_BUFFER_SYNC_POINT_EXP
  - $X_RESULT_ERROR_INVALID_COMMAND_BUFFER_SYNC_POINT_WAIT_LIST_EXP:
      - "`pSyncPointWaitList == NULL && numSyncPointsInWaitList > 0`"
      - "`pSyncPointWaitList != NULL && numSyncPointsInWaitList == 0`"
  - $X_RESULT_ERROR_INVALID_EVENT
  - $X_RESULT_ERROR_INVALID_EVENT_WAIT_LIST:
      - "`phEventWaitList == NULL && numEventsInWaitList > 0`"
      - "`phEventWaitList != NULL && numEventsInWaitList == 0`"
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
  - $X_RESULT_ERROR_INVALID_OPERATION
---
type: function
class: $xCommandBuffer
name: AppendKernelLaunchWithArgsExp
params:
  - { name: hCommandBuffer, type: $x_exp_command_buffer_handle_t, desc: "[in]" }
  - { name: hKernel, type: $x_kernel_handle_t, desc: "[in]" }
  - { name: workDim, type: uint32_t, desc: "[in]" }
  - { name: pGlobalWorkOffset, type: "const size_t*", desc: "[in][optional]" }
  - { name: pGlobalWorkSize, type: "const size_t*", desc: "[in]" }
  - { name: pLocalWorkSize, type: "const size_t*", desc: "[in][optional]" }
  - { name: numArgs, type: uint32_t, desc: "[in]" }
  - { name: pArgs, type: "const $x_exp_kernel_arg_properties_t*", desc: "[in][optional][range(0, numArgs)]" }
  - { name: numKernelAlternatives, type: uint32_t, desc: "[in]" }
  - { name: phKernelAlternatives, type: "$x_kernel_handle_t*", desc: "[in][optional][range(0, numKernelAlternatives)]" }
  - { name: numSyncPointsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: pSyncPointWaitList, type: "const $x_exp_command_buffer_sync_point_t*", desc: "[in][optional]" }
  - { name: numEventsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][optional][range(0, numEventsInWaitList)]" }
  - { name: pSyncPoint, type: "$x_exp_command_buffer_sync_point_t*", desc: "[out][optional]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out][optional][alloc]" }
  - { name: phCommand, type: "$x_exp_command_buffer_command_handle_t*", desc: "[out][optional][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_COMMAND_BUFFER_EXP
  - $X_RESULT_ERROR_INVALID_KERNEL
  - $X_RESULT_ERROR_INVALID_WORK_DIMENSION
  - $X_RESULT_ERROR_INVALID_WORK_GROUP_SIZE
  - $X_RESULT_ERROR_INVALID_VALUE:
      - "`phKernelAlternatives == NULL && numKernelAlternatives > 0`"
      - "`phKernelAlternatives != NULL && numKernelAlternatives == 0`"
  - $X_RESULT_ERROR_INVALID_COMMAND_BUFFER_SYNC_POINT_EXP
  - $X_RESULT_ERROR_INVALID_COMMAND_BUFFER_SYNC_POINT_WAIT_LIST_EXP:
      - "`pSyncPointWaitList == NULL && numSyncPointsInWaitList > 0`"
      - "`pSyncPointWaitList != NULL && numSyncPointsInWaitList == 0`"
  - $X_RESULT_ERROR_INVALID_EVENT
  - $X_RESULT_ERROR_INVALID_EVENT_WAIT_LIST:
      - "`phEventWaitList == NULL && numEventsInWaitList > 0`"
      - "`phEventWaitList != NULL && numEventsInWaitList == 0`"
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
  - $X_RESULT_ERROR_INVALID_OPERATION
  - $X_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_INDEX
  - $X_RESULT_ERROR_INVALID_NULL_POINTER:
      - "`pArgs == NULL && numArgs > 0`"
---
type: function
class: $xCommandBuffer
name: AppendUSMMemcpyExp
params:
  - { name: hCommandBuffer, type: $x_exp_command_buffer_handle_t, desc: "[in]" }
  - { name: pDst, type: "void*", desc: "[in]" }
  - { name: pSrc, type: "const void*", desc: "[in]" }
  - { name: size, type: size_t, desc: "[in]" }
  - { name: numSyncPointsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: pSyncPointWaitList, type: "const $x_exp_command_buffer_sync_point_t*", desc: "[in][optional]" }
  - { name: numEventsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][optional][range(0, numEventsInWaitList)]" }
  - { name: pSyncPoint, type: "$x_exp_command_buffer_sync_point_t*", desc: "[out][optional]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out][optional][alloc]" }
  - { name: phCommand, type: "$x_exp_command_buffer_command_handle_t*", desc: "[out][optional][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_COMMAND_BUFFER_EXP
  - $X_RESULT_ERROR_INVALID_SIZE:
      - "`size == 0`"
  - $X_RESULT_ERROR_INVALID_MEM_OBJECT
  - $X_RESULT_ERROR_INVALID_COMMAND_BUFFER_SYNC_POINT_EXP
  - $X_RESULT_ERROR_INVALID_COMMAND_BUFFER_SYNC_POINT_WAIT_LIST_EXP:
      - "`pSyncPointWaitList == NULL && numSyncPointsInWaitList > 0`"
      - "`pSyncPointWaitList != NULL && numSyncPointsInWaitList == 0`"
  - $X_RESULT_ERROR_INVALID_EVENT
  - $X_RESULT_ERROR_INVALID_EVENT_WAIT_LIST:
      - "`phEventWaitList == NULL && numEventsInWaitList > 0`"
      - "`phEventWaitList != NULL && numEventsInWaitList == 0`"
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
class: $xCommandBuffer
name: AppendUSMFillExp
params:
  - { name: hCommandBuffer, type: $x_exp_command_buffer_handle_t, desc: "[in]" }
  - { name: pMemory, type: "void*", desc: "[in]" }
  - { name: pPattern, type: "const void*", desc: "[in]" }
  - { name: patternSize, type: size_t, desc: "[in]" }
  - { name: size, type: size_t, desc: "[in]" }
  - { name: numSyncPointsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: pSyncPointWaitList, type: "const $x_exp_command_buffer_sync_point_t*", desc: "[in][optional]" }
  - { name: numEventsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][optional][range(0, numEventsInWaitList)]" }
  - { name: pSyncPoint, type: "$x_exp_command_buffer_sync_point_t*", desc: "[out][optional]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out][optional][alloc]" }
  - { name: phCommand, type: "$x_exp_command_buffer_command_handle_t*", desc: "[out][optional][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_COMMAND_BUFFER_EXP
  - $X_RESULT_ERROR_INVALID_SIZE:
      - "`patternSize == 0 || size == 0`"
      - "`patternSize > size`"
      - "`size % patternSize != 0`"
  - $X_RESULT_ERROR_INVALID_MEM_OBJECT
  - $X_RESULT_ERROR_INVALID_COMMAND_BUFFER_SYNC_POINT_EXP
  - $X_RESULT_ERROR_INVALID_COMMAND_BUFFER_SYNC_POINT_WAIT_LIST_EXP:
      - "`pSyncPointWaitList == NULL && numSyncPointsInWaitList > 0`"
      - "`pSyncPointWaitList != NULL && numSyncPointsInWaitList == 0`"
  - $X_RESULT_ERROR_INVALID_EVENT
  - $X_RESULT_ERROR_INVALID_EVENT_WAIT_LIST:
      - "`phEventWaitList == NULL && numEventsInWaitList > 0`"
      - "`phEventWaitList != NULL && numEventsInWaitList == 0`"
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
class: $xCommandBuffer
name: AppendMemBufferCopyExp
params:
  - { name: hCommandBuffer, type: $x_exp_command_buffer_handle_t, desc: "[in]" }
  - { name: hSrcMem, type: $x_mem_handle_t, desc: "[in]" }
  - { name: hDstMem, type: $x_mem_handle_t, desc: "[in]" }
  - { name: srcOffset, type: size_t, desc: "[in]" }
  - { name: dstOffset, type: size_t, desc: "[in]" }
  - { name: size, type: size_t, desc: "[in]" }
  - { name: numSyncPointsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: pSyncPointWaitList, type: "const $x_exp_command_buffer_sync_point_t*", desc: "[in][optional]" }
  - { name: numEventsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][optional][range(0, numEventsInWaitList)]" }
  - { name: pSyncPoint, type: "$x_exp_command_buffer_sync_point_t*", desc: "[out][optional]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out][optional][alloc]" }
  - { name: phCommand, type: "$x_exp_command_buffer_command_handle_t*", desc: "[out][optional][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_COMMAND_BUFFER_EXP
  - $X_RESULT_ERROR_INVALID_COMMAND_BUFFER_SYNC_POINT_EXP
  - $X_RESULT_ERROR_INVALID_COMMAND_BUFFER_SYNC_POINT_WAIT_LIST_EXP:
      - "`pSyncPointWaitList == NULL && numSyncPointsInWaitList > 0`"
      - "`pSyncPointWaitList != NULL && numSyncPointsInWaitList == 0`"
  - $X_RESULT_ERROR_INVALID_MEM_OBJECT
  - $X_RESULT_ERROR_INVALID_EVENT
  - $X_RESULT_ERROR_INVALID_EVENT_WAIT_LIST:
      - "`phEventWaitList == NULL && numEventsInWaitList > 0`"
      - "`phEventWaitList != NULL && numEventsInWaitList == 0`"
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
class: $xCommandBuffer
name: AppendMemBufferWriteExp
params:
  - { name: hCommandBuffer, type: $x_exp_command_buffer_handle_t, desc: "[in]" }
  - { name: hBuffer, type: $x_mem_handle_t, desc: "[in]" }
  - { name: offset, type: size_t, desc: "[in]" }
  - { name: size, type: size_t, desc: "[in]" }
  - { name: pSrc, type: "const void*", desc: "[in]" }
  - { name: numSyncPointsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: pSyncPointWaitList, type: "const $x_exp_command_buffer_sync_point_t*", desc: "[in][optional]" }
  - { name: numEventsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][optional][range(0, numEventsInWaitList)]" }
  - { name: pSyncPoint, type: "$x_exp_command_buffer_sync_point_t*", desc: "[out][optional]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out][optional][alloc]" }
  - { name: phCommand, type: "$x_exp_command_buffer_command_handle_t*", desc: "[out][optional][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_COMMAND_BUFFER_EXP
  - $X_RESULT_ERROR_INVALID_COMMAND_BUFFER_SYNC_POINT_EXP
  - $X_RESULT_ERROR_INVALID_COMMAND_BUFFER_SYNC_POINT_WAIT_LIST_EXP:
      - "`pSyncPointWaitList == NULL && numSyncPointsInWaitList > 0`"
      - "`pSyncPointWaitList != NULL && numSyncPointsInWaitList == 0`"
  - $X_RESULT_ERROR_INVALID_MEM_OBJECT
  - $X_RESULT_ERROR_INVALID_EVENT
  - $X_RESULT_ERROR_INVALID_EVENT_WAIT_LIST:
      - "`phEventWaitList == NULL && numEventsInWaitList > 0`"
      - "`phEventWaitList != NULL && numEventsInWaitList == 0`"
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
class: $xCommandBuffer
name: AppendMemBufferReadExp
params:
  - { name: hCommandBuffer, type: $x_exp_command_buffer_handle_t, desc: "[in]" }
  - { name: hBuffer, type: $x_mem_handle_t, desc: "[in]" }
  - { name: offset, type: size_t, desc: "[in]" }
  - { name: size, type: size_t, desc: "[in]" }
  - { name: pDst, type: "void*", desc: "[in]" }
  - { name: numSyncPointsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: pSyncPointWaitList, type: "const $x_exp_command_buffer_sync_point_t*", desc: "[in][optional]" }
  - { name: numEventsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][optional][range(0, numEventsInWaitList)]" }
  - { name: pSyncPoint, type: "$x_exp_command_buffer_sync_point_t*", desc: "[out][optional]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out][optional][alloc]" }
  - { name: phCommand, type: "$x_exp_command_buffer_command_handle_t*", desc: "[out][optional][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_COMMAND_BUFFER_EXP
  - $X_RESULT_ERROR_INVALID_COMMAND_BUFFER_SYNC_POINT_EXP
  - $X_RESULT_ERROR_INVALID_COMMAND_BUFFER_SYNC_POINT_WAIT_LIST_EXP:
      - "`pSyncPointWaitList == NULL && numSyncPointsInWaitList > 0`"
      - "`pSyncPointWaitList != NULL && numSyncPointsInWaitList == 0`"
  - $X_RESULT_ERROR_INVALID_MEM_OBJECT
  - $X_RESULT_ERROR_INVALID_EVENT
  - $X_RESULT_ERROR_INVALID_EVENT_WAIT_LIST:
      - "`phEventWaitList == NULL && numEventsInWaitList > 0`"
      - "`phEventWaitList != NULL && numEventsInWaitList == 0`"
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
class: $xCommandBuffer
name: AppendMemBufferCopyRectExp
params:
  - { name: hCommandBuffer, type: $x_exp_command_buffer_handle_t, desc: "[in]" }
  - { name: hSrcMem, type: $x_mem_handle_t, desc: "[in]" }
  - { name: hDstMem, type: $x_mem_handle_t, desc: "[in]" }
  - { name: srcOrigin, type: $x_rect_offset_t, desc: "[in]" }
  - { name: dstOrigin, type: $x_rect_offset_t, desc: "[in]" }
  - { name: region, type: $x_rect_region_t, desc: "[in]" }
  - { name: srcRowPitch, type: size_t, desc: "[in]" }
  - { name: srcSlicePitch, type: size_t, desc: "[in]" }
  - { name: dstRowPitch, type: size_t, desc: "[in]" }
  - { name: dstSlicePitch, type: size_t, desc: "[in]" }
  - { name: numSyncPointsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: pSyncPointWaitList, type: "const $x_exp_command_buffer_sync_point_t*", desc: "[in][optional]" }
  - { name: numEventsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][optional][range(0, numEventsInWaitList)]" }
  - { name: pSyncPoint, type: "$x_exp_command_buffer_sync_point_t*", desc: "[out][optional]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out][optional][alloc]" }
  - { name: phCommand, type: "$x_exp_command_buffer_command_handle_t*", desc: "[out][optional][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_COMMAND_BUFFER_EXP
  - $X_RESULT_ERROR_INVALID_COMMAND_BUFFER_SYNC_POINT_EXP
  - $X_RESULT_ERROR_INVALID_COMMAND_BUFFER_SYNC_POINT_WAIT_LIST_EXP:
      - "`pSyncPointWaitList == NULL && numSyncPointsInWaitList > 0`"
      - "`pSyncPointWaitList != NULL && numSyncPointsInWaitList == 0`"
  - $X_RESULT_ERROR_INVALID_MEM_OBJECT
  - $X_RESULT_ERROR_INVALID_EVENT
  - $X_RESULT_ERROR_INVALID_EVENT_WAIT_LIST:
      - "`phEventWaitList == NULL && numEventsInWaitList > 0`"
      - "`phEventWaitList != NULL && numEventsInWaitList == 0`"
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
class: $xCommandBuffer
name: AppendMemBufferWriteRectExp
params:
  - { name: hCommandBuffer, type: $x_exp_command_buffer_handle_t, desc: "[in]" }
  - { name: hBuffer, type: $x_mem_handle_t, desc: "[in]" }
  - { name: bufferOffset, type: $x_rect_offset_t, desc: "[in]" }
  - { name: hostOffset, type: $x_rect_offset_t, desc: "[in]" }
  - { name: region, type: $x_rect_region_t, desc: "[in]" }
  - { name: bufferRowPitch, type: size_t, desc: "[in]" }
  - { name: bufferSlicePitch, type: size_t, desc: "[in]" }
  - { name: hostRowPitch, type: size_t, desc: "[in]" }
  - { name: hostSlicePitch, type: size_t, desc: "[in]" }
  - { name: pSrc, type: "void*", desc: "[in]" }
  - { name: numSyncPointsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: pSyncPointWaitList, type: "const $x_exp_command_buffer_sync_point_t*", desc: "[in][optional]" }
  - { name: numEventsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][optional][range(0, numEventsInWaitList)]" }
  - { name: pSyncPoint, type: "$x_exp_command_buffer_sync_point_t*", desc: "[out][optional]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out][optional][alloc]" }
  - { name: phCommand, type: "$x_exp_command_buffer_command_handle_t*", desc: "[out][optional][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_COMMAND_BUFFER_EXP
  - $X_RESULT_ERROR_INVALID_COMMAND_BUFFER_SYNC_POINT_EXP
  - $X_RESULT_ERROR_INVALID_COMMAND_BUFFER_SYNC_POINT_WAIT_LIST_EXP:
      - "`pSyncPointWaitList == NULL && numSyncPointsInWaitList > 0`"
      - "`pSyncPointWaitList != NULL && numSyncPointsInWaitList == 0`"
  - $X_RESULT_ERROR_INVALID_MEM_OBJECT
  - $X_RESULT_ERROR_INVALID_EVENT
  - $X_RESULT_ERROR_INVALID_EVENT_WAIT_LIST:
      - "`phEventWaitList == NULL && numEventsInWaitList > 0`"
      - "`phEventWaitList != NULL && numEventsInWaitList == 0`"
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
class: $xCommandBuffer
name: AppendMemBufferReadRectExp
params:
  - { name: hCommandBuffer, type: $x_exp_command_buffer_handle_t, desc: "[in]" }
  - { name: hBuffer, type: $x_mem_handle_t, desc: "[in]" }
  - { name: bufferOffset, type: $x_rect_offset_t, desc: "[in]" }
  - { name: hostOffset, type: $x_rect_offset_t, desc: "[in]" }
  - { name: region, type: $x_rect_region_t, desc: "[in]" }
  - { name: bufferRowPitch, type: size_t, desc: "[in]" }
  - { name: bufferSlicePitch, type: size_t, desc: "[in]" }
  - { name: hostRowPitch, type: size_t, desc: "[in]" }
  - { name: hostSlicePitch, type: size_t, desc: "[in]" }
  - { name: pDst, type: "void*", desc: "[in]" }
  - { name: numSyncPointsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: pSyncPointWaitList, type: "const $x_exp_command_buffer_sync_point_t*", desc: "[in][optional]" }
  - { name: numEventsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][optional][range(0, numEventsInWaitList)]" }
  - { name: pSyncPoint, type: "$x_exp_command_buffer_sync_point_t*", desc: "[out][optional]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out][optional]" }
  - { name: phCommand, type: "$x_exp_command_buffer_command_handle_t*", desc: "[out][optional]" }
returns:
  - $X_RESULT_ERROR_INVALID_COMMAND_BUFFER_EXP
  - $X_RESULT_ERROR_INVALID_COMMAND_BUFFER_SYNC_POINT_EXP
  - $X_RESULT_ERROR_INVALID_COMMAND_BUFFER_SYNC_POINT_WAIT_LIST_EXP:
      - "`pSyncPointWaitList == NULL && numSyncPointsInWaitList > 0`"
      - "`pSyncPointWaitList != NULL && numSyncPointsInWaitList == 0`"
  - $X_RESULT_ERROR_INVALID_MEM_OBJECT
  - $X_RESULT_ERROR_INVALID_EVENT
  - $X_RESULT_ERROR_INVALID_EVENT_WAIT_LIST:
      - "`phEventWaitList == NULL && numEventsInWaitList > 0`"
      - "`phEventWaitList != NULL && numEventsInWaitList == 0`"
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
class: $xCommandBuffer
name: AppendMemBufferFillExp
params:
  - { name: hCommandBuffer, type: $x_exp_command_buffer_handle_t, desc: "[in]" }
  - { name: hBuffer, type: $x_mem_handle_t, desc: "[in]" }
  - { name: pPattern, type: "const void*", desc: "[in]" }
  - { name: patternSize, type: size_t, desc: "[in]" }
  - { name: offset, type: size_t, desc: "[in]" }
  - { name: size, type: size_t, desc: "[in]" }
  - { name: numSyncPointsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: pSyncPointWaitList, type: "const $x_exp_command_buffer_sync_point_t*", desc: "[in][optional]" }
  - { name: numEventsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][optional][range(0, numEventsInWaitList)]" }
  - { name: pSyncPoint, type: "$x_exp_command_buffer_sync_point_t*", desc: "[out][optional]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out][optional][alloc]" }
  - { name: phCommand, type: "$x_exp_command_buffer_command_handle_t*", desc: "[out][optional][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_COMMAND_BUFFER_EXP
  - $X_RESULT_ERROR_INVALID_COMMAND_BUFFER_SYNC_POINT_EXP
  - $X_RESULT_ERROR_INVALID_COMMAND_BUFFER_SYNC_POINT_WAIT_LIST_EXP:
      - "`pSyncPointWaitList == NULL && numSyncPointsInWaitList > 0`"
      - "`pSyncPointWaitList != NULL && numSyncPointsInWaitList == 0`"
  - $X_RESULT_ERROR_INVALID_MEM_OBJECT
  - $X_RESULT_ERROR_INVALID_SIZE
  - $X_RESULT_ERROR_INVALID_EVENT
  - $X_RESULT_ERROR_INVALID_EVENT_WAIT_LIST:
      - "`phEventWaitList == NULL && numEventsInWaitList > 0`"
      - "`phEventWaitList != NULL && numEventsInWaitList == 0`"
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
class: $xCommandBuffer
name: AppendUSMPrefetchExp
params:
  - { name: hCommandBuffer, type: $x_exp_command_buffer_handle_t, desc: "[in]" }
  - { name: pMemory, type: "const void*", desc: "[in]" }
  - { name: size, type: size_t, desc: "[in]" }
  - { name: flags, type: $x_usm_migration_flags_t, desc: "[in]" }
  - { name: numSyncPointsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: pSyncPointWaitList, type: "const $x_exp_command_buffer_sync_point_t*", desc: "[in][optional]" }
  - { name: numEventsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][optional][range(0, numEventsInWaitList)]" }
  - { name: pSyncPoint, type: "$x_exp_command_buffer_sync_point_t*", desc: "[out][optional]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out][optional][alloc]" }
  - { name: phCommand, type: "$x_exp_command_buffer_command_handle_t*", desc: "[out][optional][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_COMMAND_BUFFER_EXP
  - $X_RESULT_ERROR_INVALID_COMMAND_BUFFER_SYNC_POINT_EXP
  - $X_RESULT_ERROR_INVALID_COMMAND_BUFFER_SYNC_POINT_WAIT_LIST_EXP:
      - "`pSyncPointWaitList == NULL && numSyncPointsInWaitList > 0`"
      - "`pSyncPointWaitList != NULL && numSyncPointsInWaitList == 0`"
  - $X_RESULT_ERROR_INVALID_MEM_OBJECT
  - $X_RESULT_ERROR_INVALID_SIZE:
      - "`size == 0`"
  - $X_RESULT_ERROR_INVALID_EVENT
  - $X_RESULT_ERROR_INVALID_EVENT_WAIT_LIST:
      - "`phEventWaitList == NULL && numEventsInWaitList > 0`"
      - "`phEventWaitList != NULL && numEventsInWaitList == 0`"
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
class: $xCommandBuffer
name: AppendUSMAdviseExp
params:
  - { name: hCommandBuffer, type: $x_exp_command_buffer_handle_t, desc: "[in]" }
  - { name: pMemory, type: "const void*", desc: "[in]" }
  - { name: size, type: size_t, desc: "[in]" }
  - { name: advice, type: $x_usm_advice_flags_t, desc: "[in]" }
  - { name: numSyncPointsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: pSyncPointWaitList, type: "const $x_exp_command_buffer_sync_point_t*", desc: "[in][optional]" }
  - { name: numEventsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][optional][range(0, numEventsInWaitList)]" }
  - { name: pSyncPoint, type: "$x_exp_command_buffer_sync_point_t*", desc: "[out][optional]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out][optional][alloc]" }
  - { name: phCommand, type: "$x_exp_command_buffer_command_handle_t*", desc: "[out][optional][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_COMMAND_BUFFER_EXP
  - $X_RESULT_ERROR_INVALID_COMMAND_BUFFER_SYNC_POINT_EXP
  - $X_RESULT_ERROR_INVALID_COMMAND_BUFFER_SYNC_POINT_WAIT_LIST_EXP:
      - "`pSyncPointWaitList == NULL && numSyncPointsInWaitList > 0`"
      - "`pSyncPointWaitList != NULL && numSyncPointsInWaitList == 0`"
  - $X_RESULT_ERROR_INVALID_MEM_OBJECT
  - $X_RESULT_ERROR_INVALID_SIZE:
      - "`size == 0`"
  - $X_RESULT_ERROR_INVALID_EVENT
  - $X_RESULT_ERROR_INVALID_EVENT_WAIT_LIST:
      - "`phEventWaitList == NULL && numEventsInWaitList > 0`"
      - "`phEventWaitList != NULL && numEventsInWaitList == 0`"
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: fptr_typedef
name: $x_exp_command_buffer_native_command_function_t
return: void
params:
  - { name: pUserData, type: "void*", desc: "[in][out]" }
---
type: function
class: $xCommandBuffer
name: AppendNativeCommandExp
params:
  - { name: hCommandBuffer, type: $x_exp_command_buffer_handle_t, desc: "[in]" }
  - { name: pfnNativeCommand, type: $x_exp_command_buffer_native_command_function_t, desc: "[in]" }
  - { name: pData, type: "void*", desc: "[in][optional]" }
  - { name: hChildCommandBuffer, type: $x_exp_command_buffer_handle_t, desc: "[in][optional]" }
  - { name: numSyncPointsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: pSyncPointWaitList, type: "const $x_exp_command_buffer_sync_point_t*", desc: "[in][optional]" }
  - { name: pSyncPoint, type: "$x_exp_command_buffer_sync_point_t*", desc: "[out][optional]" }
returns:
  - $X_RESULT_ERROR_INVALID_COMMAND_BUFFER_EXP
  - $X_RESULT_ERROR_INVALID_COMMAND_BUFFER_SYNC_POINT_EXP
  - $X_RESULT_ERROR_INVALID_COMMAND_BUFFER_SYNC_POINT_WAIT_LIST_EXP:
      - "`pSyncPointWaitList == NULL && numSyncPointsInWaitList > 0`"
      - "`pSyncPointWaitList != NULL && numSyncPointsInWaitList == 0`"
  - $X_RESULT_ERROR_INVALID_MEM_OBJECT
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
class: $xEnqueue
name: CommandBufferExp
params:
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in]" }
  - { name: hCommandBuffer, type: $x_exp_command_buffer_handle_t, desc: "[in]" }
  - { name: numEventsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][optional][range(0, numEventsInWaitList)]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out][optional][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_COMMAND_BUFFER_EXP
  - $X_RESULT_ERROR_INVALID_QUEUE
  - $X_RESULT_ERROR_INVALID_EVENT
  - $X_RESULT_ERROR_INVALID_EVENT_WAIT_LIST:
      - "`phEventWaitList == NULL && numEventsInWaitList > 0`"
      - "`phEventWaitList != NULL && numEventsInWaitList == 0`"
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
class: $xCommandBuffer
name: UpdateKernelLaunchExp
params:
  - { name: hCommandBuffer, type: $x_exp_command_buffer_handle_t, desc: "[in]" }
  - { name: numKernelUpdates, type: uint32_t, desc: "[in]" }
  - { name: pUpdateKernelLaunch, type: "const $x_exp_command_buffer_update_kernel_launch_desc_t*", desc: "[in][range(0, numKernelUpdates)]" }
returns:
  - $X_RESULT_ERROR_INVALID_COMMAND_BUFFER_EXP
  - $X_RESULT_ERROR_INVALID_SIZE:
      - "`numKernelUpdates == 0`"
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
  - $X_RESULT_ERROR_INVALID_OPERATION
  - $X_RESULT_ERROR_INVALID_COMMAND_BUFFER_COMMAND_HANDLE_EXP
  - $X_RESULT_ERROR_INVALID_MEM_OBJECT
  - $X_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_INDEX
  - $X_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_SIZE
  - $X_RESULT_ERROR_INVALID_ENUMERATION
  - $X_RESULT_ERROR_INVALID_WORK_DIMENSION
  - $X_RESULT_ERROR_INVALID_WORK_GROUP_SIZE
  - $X_RESULT_ERROR_INVALID_VALUE
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
class: $xCommandBuffer
name: UpdateSignalEventExp
params:
  - { name: hCommand, type: $x_exp_command_buffer_command_handle_t, desc: "[in]" }
  - { name: phSignalEvent, type: "$x_event_handle_t*", desc: "[out][alloc]" }
returns:
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
  - $X_RESULT_ERROR_INVALID_OPERATION
  - $X_RESULT_ERROR_INVALID_COMMAND_BUFFER_COMMAND_HANDLE_EXP
  - $X_RESULT_ERROR_INVALID_VALUE
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
class: $xCommandBuffer
name: UpdateWaitEventsExp
params:
  - { name: hCommand, type: $x_exp_command_buffer_command_handle_t, desc: "[in]" }
  - { name: numEventsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][optional][range(0, numEventsInWaitList)]" }
returns:
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
  - $X_RESULT_ERROR_INVALID_OPERATION
  - $X_RESULT_ERROR_INVALID_COMMAND_BUFFER_COMMAND_HANDLE_EXP
  - $X_RESULT_ERROR_INVALID_EVENT_WAIT_LIST:
      - "`phEventWaitList == NULL && numEventsInWaitList > 0`"
      - "`phEventWaitList != NULL && numEventsInWaitList == 0`"
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
class: $xCommandBuffer
name: GetInfoExp
params:
  - { name: hCommandBuffer, type: $x_exp_command_buffer_handle_t, desc: "[in]" }
  - { name: propName, type: $x_exp_command_buffer_info_t, desc: "[in]" }
  - { name: propSize, type: size_t, desc: "[in]" }
  - { name: pPropValue, type: "void*", desc: "[out][optional][typename(propName, propSize)]" }
  - { name: pPropSizeRet, type: "size_t*", desc: "[out][optional]" }
returns:
  - $X_RESULT_ERROR_UNSUPPORTED_ENUMERATION
  - $X_RESULT_ERROR_INVALID_SIZE:
      - "`propSize == 0 && pPropValue != NULL`"
  - $X_RESULT_ERROR_INVALID_NULL_POINTER:
      - "`propSize != 0 && pPropValue == NULL`"
      - "`pPropValue == NULL && pPropSizeRet == NULL`"
  - $X_RESULT_ERROR_INVALID_COMMAND_BUFFER_EXP
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
---
type: function
class: $xCommandBuffer
name: GetNativeHandleExp
params:
  - { name: hCommandBuffer, type: $x_exp_command_buffer_handle_t, desc: "[in]" }
  - { name: phNativeCommandBuffer, type: "$x_native_handle_t*", desc: "[out]" }
returns:
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
