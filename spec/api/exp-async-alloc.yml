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
  - { name: ASYNC_USM_ALLOCATIONS_SUPPORT_EXP, value: "0x2050", desc: "[$x_bool_t]" }
---
type: enum
name: $x_usm_pool_flags_t
extend: true
etors:
  - { name: USE_NATIVE_MEMORY_POOL_EXP, value: "$X_BIT(1)" }
  - { name: READ_ONLY_EXP, value: "$X_BIT(2)" }
---
type: enum
name: $x_usm_pool_info_t
typed_etors: true
extend: true
etors:
  - { name: RELEASE_THRESHOLD_EXP, value: "0x2050", desc: "[size_t]" }
  - { name: MAXIMUM_SIZE_EXP, value: "0x2051", desc: "[size_t]" }
  - { name: RESERVED_CURRENT_EXP, value: "0x2052", desc: "[size_t]" }
  - { name: RESERVED_HIGH_EXP, value: "0x2053", desc: "[size_t]" }
  - { name: USED_CURRENT_EXP, value: "0x2054", desc: "[size_t]" }
  - { name: USED_HIGH_EXP, value: "0x2055", desc: "[size_t]" }
---
type: enum
name: $x_command_t
extend: true
etors:
  - { name: ENQUEUE_USM_DEVICE_ALLOC_EXP, value: "0x2050" }
  - { name: ENQUEUE_USM_SHARED_ALLOC_EXP, value: "0x2051" }
  - { name: ENQUEUE_USM_HOST_ALLOC_EXP, value: "0x2052" }
  - { name: ENQUEUE_USM_FREE_EXP, value: "0x2053" }
---
type: enum
name: $x_structure_type_t
extend: true
etors:
  - { name: EXP_ASYNC_USM_ALLOC_PROPERTIES, value: "0x2050" }
---
type: enum
name: $x_exp_async_usm_alloc_flags_t
etors:
  - { name: TBD, value: "$X_BIT(0)" }
---
type: struct
name: $x_exp_async_usm_alloc_properties_t
base: $x_base_properties_t
members:
  - { name: flags, type: $x_exp_async_usm_alloc_flags_t, desc: "[in]" }
---
type: struct
class: $xUSM
name: $x_usm_pool_buffer_desc_t
base: $x_base_desc_t
members:
  - { name: pMem, type: "void*", desc: "[in]" }
  - { name: size, type: size_t, desc: "[in]" }
  - { name: memType, type: $x_usm_type_t, desc: "[in]" }
  - { name: device, type: $x_device_handle_t, desc: "[in][optional]" }
---
type: function
class: $xEnqueue
name: USMDeviceAllocExp
params:
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in]" }
  - { name: pPool, type: $x_usm_pool_handle_t, desc: "[in][optional]" }
  - { name: size, type: "const size_t", desc: "[in]" }
  - { name: pProperties, type: "const $x_exp_async_usm_alloc_properties_t*", desc: "[in][optional]" }
  - { name: numEventsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][optional][range(0, numEventsInWaitList)]" }
  - { name: ppMem, type: "void**", desc: "[out]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out][optional]" }
returns:
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
  - $X_RESULT_ERROR_INVALID_NULL_HANDLE
  - $X_RESULT_ERROR_INVALID_NULL_POINTER
  - $X_RESULT_ERROR_INVALID_EVENT_WAIT_LIST:
      - "`phEventWaitList == NULL && numEventsInWaitList > 0`"
      - "`phEventWaitList != NULL && numEventsInWaitList == 0`"
---
type: function
class: $xEnqueue
name: USMSharedAllocExp
params:
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in]" }
  - { name: pPool, type: $x_usm_pool_handle_t, desc: "[in][optional]" }
  - { name: size, type: "const size_t", desc: "[in]" }
  - { name: pProperties, type: "const $x_exp_async_usm_alloc_properties_t*", desc: "[in][optional]" }
  - { name: numEventsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][optional][range(0, numEventsInWaitList)]" }
  - { name: ppMem, type: "void**", desc: "[out]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out][optional]" }
returns:
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
  - $X_RESULT_ERROR_INVALID_NULL_HANDLE
  - $X_RESULT_ERROR_INVALID_NULL_POINTER
  - $X_RESULT_ERROR_INVALID_EVENT_WAIT_LIST:
      - "`phEventWaitList == NULL && numEventsInWaitList > 0`"
      - "`phEventWaitList != NULL && numEventsInWaitList == 0`"
---
type: function
class: $xEnqueue
name: USMHostAllocExp
params:
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in]" }
  - { name: pPool, type: $x_usm_pool_handle_t, desc: "[in][optional]" }
  - { name: size, type: "const size_t", desc: "[in]" }
  - { name: pProperties, type: "const $x_exp_async_usm_alloc_properties_t*", desc: "[in][optional]" }
  - { name: numEventsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][optional][range(0, numEventsInWaitList)]" }
  - { name: ppMem, type: "void**", desc: "[out]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out][optional]" }
returns:
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_INVALID_NULL_HANDLE
  - $X_RESULT_ERROR_INVALID_NULL_POINTER
  - $X_RESULT_ERROR_INVALID_EVENT_WAIT_LIST:
      - "`phEventWaitList == NULL && numEventsInWaitList > 0`"
      - "`phEventWaitList != NULL && numEventsInWaitList == 0`"
---
type: function
class: $xEnqueue
name: USMFreeExp
params:
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in]" }
  - { name: pPool, type: $x_usm_pool_handle_t, desc: "[in][optional]" }
  - { name: pMem, type: "void*", desc: "[in]" }
  - { name: numEventsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][optional][range(0, numEventsInWaitList)]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out][optional]" }
returns:
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_INVALID_NULL_HANDLE
  - $X_RESULT_ERROR_INVALID_NULL_POINTER
  - $X_RESULT_ERROR_INVALID_EVENT_WAIT_LIST:
      - "`phEventWaitList == NULL && numEventsInWaitList > 0`"
      - "`phEventWaitList != NULL && numEventsInWaitList == 0`"
---
type: function
ordinal: "0"
class: $xUSM
name: PoolCreateExp
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: hDevice, type: $x_device_handle_t, desc: "[in]" }
  - { name: pPoolDesc, type: "$x_usm_pool_desc_t*", desc: "[in]" }
  - { name: pPool, type: "$x_usm_pool_handle_t*", desc: "[out]" }
returns:
  - $X_RESULT_ERROR_INVALID_NULL_HANDLE
  - $X_RESULT_ERROR_INVALID_VALUE
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
---
type: function
ordinal: "0"
class: $xUSM
name: PoolDestroyExp
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: hDevice, type: $x_device_handle_t, desc: "[in]" }
  - { name: hPool, type: $x_usm_pool_handle_t, desc: "[in]" }
returns:
  - $X_RESULT_ERROR_INVALID_NULL_HANDLE
  - $X_RESULT_ERROR_INVALID_VALUE
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
---
type: function
ordinal: "0"
class: $xUSM
name: PoolGetDefaultDevicePoolExp
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: hDevice, type: $x_device_handle_t, desc: "[in]" }
  - { name: pPool, type: "$x_usm_pool_handle_t*", desc: "[out]" }
returns:
  - $X_RESULT_ERROR_INVALID_NULL_HANDLE
  - $X_RESULT_ERROR_INVALID_VALUE
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
---
type: function
ordinal: "0"
class: $xUSM
name: PoolGetInfoExp
params:
  - { name: hPool, type: $x_usm_pool_handle_t, desc: "[in]" }
  - { name: propName, type: $x_usm_pool_info_t, desc: "[in]" }
  - { name: pPropValue, type: "void*", desc: "[out][optional]" }
  - { name: pPropSizeRet, type: "size_t*", desc: "[out][optional]" }
returns:
  - $X_RESULT_ERROR_UNSUPPORTED_ENUMERATION
  - $X_RESULT_ERROR_INVALID_NULL_POINTER:
      - "`pPropValue == NULL && pPropSizeRet == NULL`"
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
---
type: function
ordinal: "0"
class: $xUSM
name: PoolSetInfoExp
params:
  - { name: hPool, type: $x_usm_pool_handle_t, desc: "[in]" }
  - { name: propName, type: $x_usm_pool_info_t, desc: "[in]" }
  - { name: pPropValue, type: "void*", desc: "[in]" }
  - { name: propSize, type: size_t, desc: "[in]" }
returns:
  - $X_RESULT_ERROR_UNSUPPORTED_ENUMERATION
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
  - $X_RESULT_ERROR_INVALID_DEVICE
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
---
type: function
ordinal: "0"
class: $xUSM
name: PoolSetDevicePoolExp
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: hDevice, type: $x_device_handle_t, desc: "[in]" }
  - { name: hPool, type: $x_usm_pool_handle_t, desc: "[in]" }
returns:
  - $X_RESULT_ERROR_INVALID_NULL_HANDLE
  - $X_RESULT_ERROR_INVALID_VALUE
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
---
type: function
ordinal: "0"
class: $xUSM
name: PoolGetDevicePoolExp
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: hDevice, type: $x_device_handle_t, desc: "[in]" }
  - { name: pPool, type: "$x_usm_pool_handle_t*", desc: "[out]" }
returns:
  - $X_RESULT_ERROR_INVALID_NULL_HANDLE
  - $X_RESULT_ERROR_INVALID_VALUE
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
---
type: function
ordinal: "0"
class: $xUSM
name: PoolTrimToExp
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: hDevice, type: $x_device_handle_t, desc: "[in]" }
  - { name: hPool, type: $x_usm_pool_handle_t, desc: "[in]" }
  - { name: minBytesToKeep, type: size_t, desc: "[in]" }
returns:
  - $X_RESULT_ERROR_INVALID_NULL_HANDLE
  - $X_RESULT_ERROR_INVALID_VALUE
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
