# Facts of the oneAPI Unified Runtime API (see NOTICE), written by `urcts spec import`.
# A re-import replaces this file.
---
type: header
ordinal: "9"
---
type: enum
class: $xEvent
name: $x_command_t
etors:
  - { name: KERNEL_LAUNCH }
  - { name: EVENTS_WAIT }
  - { name: EVENTS_WAIT_WITH_BARRIER }
  - { name: MEM_BUFFER_READ }
  - { name: MEM_BUFFER_WRITE }
  - { name: MEM_BUFFER_READ_RECT }
  - { name: MEM_BUFFER_WRITE_RECT }
  - { name: MEM_BUFFER_COPY }
  - { name: MEM_BUFFER_COPY_RECT }
  - { name: MEM_BUFFER_FILL }
  - { name: MEM_IMAGE_READ }
  - { name: MEM_IMAGE_WRITE }
  - { name: MEM_IMAGE_COPY }
  - { name: MEM_IMAGE_FILL, version: "9999.0" }
  - { name: MEM_BUFFER_MAP }
  - { name: MEM_IMAGE_MAP, version: "9999.0" }
  - { name: MEM_UNMAP }
  - { name: USM_FILL }
  - { name: USM_MEMCPY }
  - { name: USM_PREFETCH }
  - { name: USM_ADVISE }
  - { name: USM_FILL_2D }
  - { name: USM_MEMCPY_2D }
  - { name: DEVICE_GLOBAL_VARIABLE_WRITE }
  - { name: DEVICE_GLOBAL_VARIABLE_READ }
  - { name: READ_HOST_PIPE }
  - { name: WRITE_HOST_PIPE }
---
type: enum
class: $xEvent
name: $x_event_status_t
etors:
  - { name: COMPLETE }
  - { name: RUNNING }
  - { name: SUBMITTED }
  - { name: QUEUED }
  - { name: ERROR }
---
type: enum
class: $xEvent
name: $x_event_info_t
typed_etors: true
etors:
  - { name: COMMAND_QUEUE, desc: "[$x_queue_handle_t]" }
  - { name: CONTEXT, desc: "[$x_context_handle_t]" }
  - { name: COMMAND_TYPE, desc: "[$x_command_t]" }
  - { name: COMMAND_EXECUTION_STATUS, desc: "[$x_event_status_t]" }
  - { name: REFERENCE_COUNT, desc: "[uint32_t]" }
---
type: enum
class: $xEvent
name: $x_profiling_info_t
typed_etors: true
etors:
  - { name: COMMAND_QUEUED, desc: "[uint64_t][optional-query]" }
  - { name: COMMAND_SUBMIT, desc: "[uint64_t][optional-query]" }
  - { name: COMMAND_START, desc: "[uint64_t][optional-query]" }
  - { name: COMMAND_END, desc: "[uint64_t][optional-query]" }
  - { name: COMMAND_COMPLETE, desc: "[uint64_t][optional-query]" }
---
type: function
ordinal: "0"
class: $xEvent
name: GetInfo
params:
  - { name: hEvent, type: $x_event_handle_t, desc: "[in]" }
  - { name: propName, type: $x_event_info_t, desc: "[in]" }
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
  - $X_RESULT_ERROR_INVALID_EVENT
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
---
type: function
ordinal: "0"
class: $xEvent
name: GetProfilingInfo
params:
  - { name: hEvent, type: $x_event_handle_t, desc: "[in]" }
  - { name: propName, type: $x_profiling_info_t, desc: "[in]" }
  - { name: propSize, type: size_t, desc: "[in]" }
  - { name: pPropValue, type: "void*", desc: "[out][optional][typename(propName, propSize)]" }
  - { name: pPropSizeRet, type: "size_t*", desc: "[out][optional]" }
returns:
  - $X_RESULT_ERROR_PROFILING_INFO_NOT_AVAILABLE
  - $X_RESULT_ERROR_INVALID_VALUE:
      - "`pPropValue && propSize == 0`"
  - $X_RESULT_ERROR_INVALID_EVENT
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_UNSUPPORTED_ENUMERATION
---
type: function
ordinal: "0"
class: $xEvent
name: Wait
params:
  - { name: numEvents, type: uint32_t, desc: "[in]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][range(0, numEvents)]" }
returns:
  - $X_RESULT_ERROR_INVALID_VALUE:
      - "`numEvents == 0`"
  - $X_RESULT_ERROR_IN_EVENT_LIST_EXEC_STATUS
  - $X_RESULT_ERROR_INVALID_EVENT
  - $X_RESULT_ERROR_INVALID_CONTEXT
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
ordinal: "0"
class: $xEvent
name: Retain
params:
  - { name: hEvent, type: $x_event_handle_t, desc: "[in][retain]" }
returns:
  - $X_RESULT_ERROR_INVALID_EVENT
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
---
type: function
ordinal: "0"
class: $xEvent
name: Release
params:
  - { name: hEvent, type: $x_event_handle_t, desc: "[in][release]" }
returns:
  - $X_RESULT_ERROR_INVALID_EVENT
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
---
type: function
ordinal: "0"
class: $xEvent
name: GetNativeHandle
params:
  - { name: hEvent, type: $x_event_handle_t, desc: "[in]" }
  - { name: phNativeEvent, type: "$x_native_handle_t*", desc: "[out]" }
returns:
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
---
type: struct
class: $xQueue
name: $x_event_native_properties_t
base: $x_base_properties_t
members:
  - { name: isNativeHandleOwned, type: bool, desc: "[in]" }
---
type: function
ordinal: "0"
class: $xEvent
name: CreateWithNativeHandle
params:
  - { name: hNativeEvent, type: $x_native_handle_t, desc: "[in][nocheck]" }
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: pProperties, type: "const $x_event_native_properties_t*", desc: "[in][optional]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out][alloc]" }
returns:
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
---
type: enum
class: $xEvent
name: $x_execution_info_t
etors:
  - { name: COMPLETE }
  - { name: RUNNING }
  - { name: SUBMITTED }
  - { name: QUEUED }
---
type: fptr_typedef
name: $x_event_callback_t
return: void
params:
  - { name: hEvent, type: $x_event_handle_t, desc: "[in]" }
  - { name: execStatus, type: $x_execution_info_t, desc: "[in]" }
  - { name: pUserData, type: "void*", desc: "[in][out]" }
---
type: function
ordinal: "0"
class: $xEvent
name: SetCallback
params:
  - { name: hEvent, type: $x_event_handle_t, desc: "[in]" }
  - { name: execStatus, type: $x_execution_info_t, desc: "[in]" }
  - { name: pfnNotify, type: $x_event_callback_t, desc: "[in]" }
  - { name: pUserData, type: "void*", desc: "[in][out][optional]" }
returns:
  - $X_RESULT_ERROR_UNSUPPORTED_ENUMERATION:
      - "`execStatus == UR_EXECUTION_INFO_QUEUED`"
