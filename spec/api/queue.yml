# Facts of the oneAPI Unified Runtime API (see NOTICE), written by `urcts spec import`.
# A re-import replaces this file.
---
type: header
ordinal: "8"
---
type: enum
class: $xQueue
name: $x_queue_info_t
typed_etors: true
etors:
  - { name: CONTEXT, desc: "[$x_context_handle_t]" }
  - { name: DEVICE, desc: "[$x_device_handle_t]" }
  - { name: DEVICE_DEFAULT, desc: "[$x_queue_handle_t]" }
  - { name: FLAGS, desc: "[$x_queue_flags_t]" }
  - { name: REFERENCE_COUNT, desc: "[uint32_t]" }
  - { name: SIZE, desc: "[uint32_t]" }
  - { name: EMPTY, desc: "[$x_bool_t][optional-query]" }
---
type: enum
class: $xQueue
name: $x_queue_flags_t
etors:
  - { name: OUT_OF_ORDER_EXEC_MODE_ENABLE, value: "$X_BIT(0)" }
  - { name: PROFILING_ENABLE, value: "$X_BIT(1)" }
  - { name: ON_DEVICE, value: "$X_BIT(2)" }
  - { name: ON_DEVICE_DEFAULT, value: "$X_BIT(3)" }
  - { name: DISCARD_EVENTS, value: "$X_BIT(4)" }
  - { name: PRIORITY_LOW, value: "$X_BIT(5)" }
  - { name: PRIORITY_HIGH, value: "$X_BIT(6)" }
  - { name: SUBMISSION_BATCHED, value: "$X_BIT(7)" }
  - { name: SUBMISSION_IMMEDIATE, value: "$X_BIT(8)" }
  - { name: USE_DEFAULT_STREAM, value: "$X_BIT(9)" }
  - { name: SYNC_WITH_DEFAULT_STREAM, value: "$X_BIT(10)" }
---
type: function
ordinal: "0"
class: $xQueue
name: GetInfo
params:
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in]" }
  - { name: propName, type: $x_queue_info_t, desc: "[in]" }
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
  - $X_RESULT_ERROR_INVALID_QUEUE
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: struct
class: $xQueue
name: $x_queue_properties_t
base: $x_base_properties_t
members:
  - { name: flags, type: $x_queue_flags_t, desc: "[in]" }
---
type: struct
class: $xQueue
name: $x_queue_index_properties_t
base: $x_base_properties_t
members:
  - { name: computeIndex, type: uint32_t, desc: "[in]" }
---
type: function
ordinal: "0"
class: $xQueue
name: Create
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: hDevice, type: $x_device_handle_t, desc: "[in]" }
  - { name: pProperties, type: "const $x_queue_properties_t*", desc: "[in][optional]" }
  - { name: phQueue, type: "$x_queue_handle_t*", desc: "[out][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_CONTEXT
  - $X_RESULT_ERROR_INVALID_DEVICE
  - $X_RESULT_ERROR_INVALID_QUEUE_PROPERTIES:
      - "`pProperties != NULL && pProperties->flags & UR_QUEUE_FLAG_PRIORITY_HIGH && pProperties->flags & UR_QUEUE_FLAG_PRIORITY_LOW`"
      - "`pProperties != NULL && pProperties->flags & UR_QUEUE_FLAG_SUBMISSION_BATCHED && pProperties->flags & UR_QUEUE_FLAG_SUBMISSION_IMMEDIATE`"
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
ordinal: "0"
class: $xQueue
name: Retain
params:
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in][retain]" }
returns:
  - $X_RESULT_ERROR_INVALID_QUEUE
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
ordinal: "0"
class: $xQueue
name: Release
params:
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in][release]" }
returns:
  - $X_RESULT_ERROR_INVALID_QUEUE
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: struct
class: $xQueue
name: $x_queue_native_desc_t
base: $x_base_desc_t
members:
  - { name: pNativeData, type: "void*", desc: "[in][optional]" }
---
type: function
ordinal: "0"
class: $xQueue
name: GetNativeHandle
params:
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in]" }
  - { name: pDesc, type: "$x_queue_native_desc_t*", desc: "[in][optional]" }
  - { name: phNativeQueue, type: "$x_native_handle_t*", desc: "[out]" }
returns:
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
---
type: struct
class: $xQueue
name: $x_queue_native_properties_t
base: $x_base_properties_t
members:
  - { name: isNativeHandleOwned, type: bool, desc: "[in]" }
---
type: function
ordinal: "0"
class: $xQueue
name: CreateWithNativeHandle
params:
  - { name: hNativeQueue, type: $x_native_handle_t, desc: "[in][nocheck]" }
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: hDevice, type: $x_device_handle_t, desc: "[in][optional]" }
  - { name: pProperties, type: "const $x_queue_native_properties_t*", desc: "[in][optional]" }
  - { name: phQueue, type: "$x_queue_handle_t*", desc: "[out][alloc]" }
returns:
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
---
type: function
ordinal: "0"
class: $xQueue
name: Finish
params:
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in]" }
returns:
  - $X_RESULT_ERROR_INVALID_QUEUE
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
---
type: function
ordinal: "0"
class: $xQueue
name: Flush
params:
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in]" }
returns:
  - $X_RESULT_ERROR_INVALID_QUEUE
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
