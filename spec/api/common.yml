# Facts of the oneAPI Unified Runtime API (see NOTICE), written by `urcts spec import`.
# A re-import replaces this file.
---
type: header
ordinal: "0"
---
type: macro
name: "$X_MAKE_VERSION( _major, _minor )"
value: "(( _major << 16 )|( _minor & 0x0000ffff))"
---
type: macro
name: "$X_MAJOR_VERSION( _ver )"
value: "( _ver >> 16 )"
---
type: macro
name: "$X_MINOR_VERSION( _ver )"
value: "( _ver & 0x0000ffff )"
---
type: macro
name: $X_APICALL
condition: "defined(_WIN32)"
value: "__cdecl"
altvalue: ""
---
type: macro
name: $X_APIEXPORT
condition: "defined(_WIN32)"
value: "__declspec(dllexport)"
---
type: macro
name: $X_APIEXPORT
condition: "__GNUC__ >= 4"
value: "__attribute__ ((visibility (\"default\")))"
altvalue: ""
---
type: macro
name: $X_DLLEXPORT
condition: "defined(_WIN32)"
value: "__declspec(dllexport)"
---
type: macro
name: $X_DLLEXPORT
condition: "__GNUC__ >= 4"
value: "__attribute__ ((visibility (\"default\")))"
altvalue: ""
---
type: typedef
name: $x_bool_t
value: uint8_t
---
type: handle
class: $xLoaderConfig
name: $x_loader_config_handle_t
loader_only: true
---
type: handle
class: $xAdapter
name: $x_adapter_handle_t
---
type: handle
class: $xPlatform
name: $x_platform_handle_t
---
type: handle
class: $xDevice
name: $x_device_handle_t
---
type: handle
class: $xContext
name: $x_context_handle_t
---
type: handle
class: $xEvent
name: $x_event_handle_t
---
type: handle
class: $xProgram
name: $x_program_handle_t
---
type: handle
class: $xKernel
name: $x_kernel_handle_t
---
type: handle
class: $xQueue
name: $x_queue_handle_t
---
type: handle
class: $xPlatform
name: $x_native_handle_t
---
type: handle
class: $xSampler
name: $x_sampler_handle_t
---
type: handle
class: $xMem
name: $x_mem_handle_t
---
type: handle
class: $xPhysicalMem
name: $x_physical_mem_handle_t
---
type: macro
name: "$X_BIT( _i )"
value: "( 1 << _i )"
---
type: enum
name: $x_result_t
etors:
  - { name: SUCCESS, value: "0" }
  - { name: ERROR_INVALID_OPERATION }
  - { name: ERROR_INVALID_QUEUE_PROPERTIES }
  - { name: ERROR_INVALID_QUEUE }
  - { name: ERROR_INVALID_VALUE }
  - { name: ERROR_INVALID_CONTEXT }
  - { name: ERROR_INVALID_PLATFORM }
  - { name: ERROR_INVALID_BINARY }
  - { name: ERROR_INVALID_PROGRAM }
  - { name: ERROR_INVALID_SAMPLER }
  - { name: ERROR_INVALID_BUFFER_SIZE }
  - { name: ERROR_INVALID_MEM_OBJECT }
  - { name: ERROR_INVALID_EVENT }
  - { name: ERROR_INVALID_EVENT_WAIT_LIST }
  - { name: ERROR_MISALIGNED_SUB_BUFFER_OFFSET }
  - { name: ERROR_INVALID_WORK_GROUP_SIZE }
  - { name: ERROR_COMPILER_NOT_AVAILABLE }
  - { name: ERROR_PROFILING_INFO_NOT_AVAILABLE }
  - { name: ERROR_DEVICE_NOT_FOUND }
  - { name: ERROR_INVALID_DEVICE }
  - { name: ERROR_DEVICE_LOST }
  - { name: ERROR_DEVICE_REQUIRES_RESET }
  - { name: ERROR_DEVICE_IN_LOW_POWER_STATE }
  - { name: ERROR_DEVICE_PARTITION_FAILED }
  - { name: ERROR_INVALID_DEVICE_PARTITION_COUNT }
  - { name: ERROR_INVALID_WORK_ITEM_SIZE }
  - { name: ERROR_INVALID_WORK_DIMENSION }
  - { name: ERROR_INVALID_KERNEL_ARGS, desc: "[deprecated-value]" }
  - { name: ERROR_INVALID_KERNEL }
  - { name: ERROR_INVALID_KERNEL_NAME, desc: "[Validation]" }
  - { name: ERROR_INVALID_KERNEL_ARGUMENT_INDEX, desc: "[Validation]" }
  - { name: ERROR_INVALID_KERNEL_ARGUMENT_SIZE, desc: "[Validation]" }
  - { name: ERROR_INVALID_KERNEL_ATTRIBUTE_VALUE, desc: "[Validation]" }
  - { name: ERROR_INVALID_IMAGE_SIZE }
  - { name: ERROR_INVALID_IMAGE_FORMAT_DESCRIPTOR }
  - { name: ERROR_MEM_OBJECT_ALLOCATION_FAILURE }
  - { name: ERROR_INVALID_PROGRAM_EXECUTABLE }
  - { name: ERROR_UNINITIALIZED, desc: "[Validation]" }
  - { name: ERROR_OUT_OF_HOST_MEMORY }
  - { name: ERROR_OUT_OF_DEVICE_MEMORY }
  - { name: ERROR_OUT_OF_RESOURCES }
  - { name: ERROR_PROGRAM_BUILD_FAILURE }
  - { name: ERROR_PROGRAM_LINK_FAILURE }
  - { name: ERROR_UNSUPPORTED_VERSION, desc: "[Validation]" }
  - { name: ERROR_UNSUPPORTED_FEATURE, desc: "[Validation]" }
  - { name: ERROR_INVALID_ARGUMENT, desc: "[Validation]" }
  - { name: ERROR_INVALID_NULL_HANDLE, desc: "[Validation]" }
  - { name: ERROR_HANDLE_OBJECT_IN_USE, desc: "[Validation]" }
  - { name: ERROR_INVALID_NULL_POINTER, desc: "[Validation]" }
  - { name: ERROR_INVALID_SIZE, desc: "[Validation]" }
  - { name: ERROR_UNSUPPORTED_SIZE, desc: "[Validation]" }
  - { name: ERROR_UNSUPPORTED_ALIGNMENT, desc: "[Validation]" }
  - { name: ERROR_INVALID_SYNCHRONIZATION_OBJECT, desc: "[Validation]" }
  - { name: ERROR_INVALID_ENUMERATION, desc: "[Validation]" }
  - { name: ERROR_UNSUPPORTED_ENUMERATION, desc: "[Validation]" }
  - { name: ERROR_UNSUPPORTED_IMAGE_FORMAT, desc: "[Validation]" }
  - { name: ERROR_INVALID_NATIVE_BINARY, desc: "[Validation]" }
  - { name: ERROR_INVALID_GLOBAL_NAME, desc: "[Validation]" }
  - { name: ERROR_FUNCTION_ADDRESS_NOT_AVAILABLE, desc: "[Validation]" }
  - { name: ERROR_INVALID_GROUP_SIZE_DIMENSION, desc: "[Validation]" }
  - { name: ERROR_INVALID_GLOBAL_WIDTH_DIMENSION, desc: "[Validation]" }
  - { name: ERROR_PROGRAM_UNLINKED, desc: "[Validation]" }
  - { name: ERROR_OVERLAPPING_REGIONS, desc: "[Validation]" }
  - { name: ERROR_INVALID_HOST_PTR }
  - { name: ERROR_INVALID_USM_SIZE }
  - { name: ERROR_OBJECT_ALLOCATION_FAILURE }
  - { name: ERROR_ADAPTER_SPECIFIC }
  - { name: ERROR_LAYER_NOT_PRESENT }
  - { name: ERROR_IN_EVENT_LIST_EXEC_STATUS }
  - { name: ERROR_DEVICE_NOT_AVAILABLE }
  - { name: ERROR_INVALID_SPEC_ID }
  - { name: ERROR_INVALID_GRAPH }
  - { name: ERROR_GRAPH_CAPTURE_UNSUPPORTED }
  - { name: ERROR_GRAPH_CAPTURE_INVALIDATED }
  - { name: ERROR_GRAPH_CAPTURE_MERGE_ATTEMPT }
  - { name: ERROR_COMMAND_LIST_NOT_CAPTURING }
  - { name: ERROR_GRAPH_UNJOINED_FORKS }
  - { name: ERROR_GRAPH_INTERNAL_EVENT }
  - { name: ERROR_UNKNOWN, value: "0x7ffffffe" }
---
type: struct
name: $x_base_properties_t
members:
  - { name: stype, type: $x_structure_type_t, desc: "[in]" }
  - { name: pNext, type: "void*", desc: "[in,out][optional]" }
---
type: struct
name: $x_base_desc_t
members:
  - { name: stype, type: $x_structure_type_t, desc: "[in]" }
  - { name: pNext, type: "const void*", desc: "[in][optional]" }
---
type: struct
name: $x_rect_offset_t
members:
  - { name: x, type: uint64_t, desc: "[in]" }
  - { name: "y", type: uint64_t, desc: "[in]" }
  - { name: z, type: uint64_t, desc: "[in]" }
---
type: struct
name: $x_rect_region_t
members:
  - { name: width, type: uint64_t, desc: "[in]" }
  - { name: height, type: uint64_t, desc: "[in]" }
  - { name: depth, type: uint64_t, desc: "[in]" }
---
type: enum
name: $x_backend_t
etors:
  - { name: UNKNOWN, value: "0" }
  - { name: LEVEL_ZERO, value: "1" }
  - { name: OPENCL, value: "2" }
  - { name: CUDA, value: "3" }
  - { name: HIP, value: "4" }
  - { name: NATIVE_CPU, value: "5" }
  - { name: OFFLOAD, value: "0x100" }
