# Facts of the oneAPI Unified Runtime API (see NOTICE), written by `urcts spec import`.
# A re-import replaces this file.
---
type: header
ordinal: "2"
---
type: macro
name: $X_DEVICE_BINARY_TARGET_UNKNOWN
value: "\"<unknown>\""
---
type: macro
name: $X_DEVICE_BINARY_TARGET_SPIRV32
value: "\"spir\""
---
type: macro
name: $X_DEVICE_BINARY_TARGET_SPIRV64
value: "\"spir64\""
---
type: macro
name: $X_DEVICE_BINARY_TARGET_SPIRV64_X86_64
value: "\"spir64_x86_64\""
---
type: macro
name: $X_DEVICE_BINARY_TARGET_SPIRV64_GEN
value: "\"spir64_gen\""
---
type: macro
name: $X_DEVICE_BINARY_TARGET_SPIRV64_FPGA
value: "\"spir64_fpga\""
---
type: macro
name: $X_DEVICE_BINARY_TARGET_NVPTX64
value: "\"nvptx64\""
---
type: macro
name: $X_DEVICE_BINARY_TARGET_AMDGCN
value: "\"amdgcn\""
---
type: macro
name: $X_DEVICE_BINARY_TARGET_NATIVE_CPU
value: "\"native_cpu\""
---
type: struct
name: $x_device_binary_t
base: $x_base_desc_t
members:
  - { name: pDeviceTargetSpec, type: "const char*", desc: "[in]" }
---
type: enum
class: $xDevice
name: $x_device_type_t
etors:
  - { name: DEFAULT, value: "1" }
  - { name: ALL }
  - { name: GPU }
  - { name: CPU }
  - { name: FPGA }
  - { name: MCA }
  - { name: VPU }
  - { name: CUSTOM }
---
type: function
ordinal: "0"
class: $xDevice
name: Get
params:
  - { name: hPlatform, type: $x_platform_handle_t, desc: "[in]" }
  - { name: DeviceType, type: $x_device_type_t, desc: "[in]" }
  - { name: NumEntries, type: uint32_t, desc: "[in]" }
  - { name: phDevices, type: "$x_device_handle_t*", desc: "[out][optional][range(0, NumEntries)][alloc]" }
  - { name: pNumDevices, type: "uint32_t*", desc: "[out][optional]" }
returns:
  - $X_RESULT_ERROR_INVALID_SIZE:
      - "`NumEntries == 0 && phDevices != NULL`"
  - $X_RESULT_ERROR_INVALID_NULL_POINTER:
      - "`NumEntries > 0 && phDevices == NULL`"
  - $X_RESULT_ERROR_INVALID_VALUE
---
type: function
ordinal: "0"
class: $xDevice
name: GetSelected
loader_only: true
params:
  - { name: hPlatform, type: $x_platform_handle_t, desc: "[in]" }
  - { name: DeviceType, type: $x_device_type_t, desc: "[in]" }
  - { name: NumEntries, type: uint32_t, desc: "[in]" }
  - { name: phDevices, type: "$x_device_handle_t*", desc: "[out][optional][range(0, NumEntries)]" }
  - { name: pNumDevices, type: "uint32_t*", desc: "[out][optional]" }
returns:
  - $X_RESULT_ERROR_INVALID_VALUE
---
type: enum
class: $xDevice
name: $x_device_info_t
typed_etors: true
etors:
  - { name: TYPE, desc: "[$x_device_type_t]" }
  - { name: VENDOR_ID, desc: "[uint32_t]" }
  - { name: DEVICE_ID, desc: "[uint32_t][optional-query]" }
  - { name: MAX_COMPUTE_UNITS, desc: "[uint32_t]" }
  - { name: MAX_WORK_ITEM_DIMENSIONS, desc: "[uint32_t]" }
  - { name: MAX_WORK_ITEM_SIZES, desc: "[size_t[]]" }
  - { name: MAX_WORK_GROUP_SIZE, desc: "[size_t]" }
  - { name: SINGLE_FP_CONFIG, desc: "[$x_device_fp_capability_flags_t]" }
  - { name: HALF_FP_CONFIG, desc: "[$x_device_fp_capability_flags_t]" }
  - { name: DOUBLE_FP_CONFIG, desc: "[$x_device_fp_capability_flags_t]" }
  - { name: QUEUE_PROPERTIES, desc: "[$x_queue_flags_t]" }
  - { name: PREFERRED_VECTOR_WIDTH_CHAR, desc: "[uint32_t]" }
  - { name: PREFERRED_VECTOR_WIDTH_SHORT, desc: "[uint32_t]" }
  - { name: PREFERRED_VECTOR_WIDTH_INT, desc: "[uint32_t]" }
  - { name: PREFERRED_VECTOR_WIDTH_LONG, desc: "[uint32_t]" }
  - { name: PREFERRED_VECTOR_WIDTH_FLOAT, desc: "[uint32_t]" }
  - { name: PREFERRED_VECTOR_WIDTH_DOUBLE, desc: "[uint32_t]" }
  - { name: PREFERRED_VECTOR_WIDTH_HALF, desc: "[uint32_t]" }
  - { name: NATIVE_VECTOR_WIDTH_CHAR, desc: "[uint32_t]" }
  - { name: NATIVE_VECTOR_WIDTH_SHORT, desc: "[uint32_t]" }
  - { name: NATIVE_VECTOR_WIDTH_INT, desc: "[uint32_t]" }
  - { name: NATIVE_VECTOR_WIDTH_LONG, desc: "[uint32_t]" }
  - { name: NATIVE_VECTOR_WIDTH_FLOAT, desc: "[uint32_t]" }
  - { name: NATIVE_VECTOR_WIDTH_DOUBLE, desc: "[uint32_t]" }
  - { name: NATIVE_VECTOR_WIDTH_HALF, desc: "[uint32_t]" }
  - { name: MAX_CLOCK_FREQUENCY, desc: "[uint32_t]" }
  - { name: MEMORY_CLOCK_RATE, desc: "[uint32_t][optional-query]" }
  - { name: ADDRESS_BITS, desc: "[uint32_t]" }
  - { name: MAX_MEM_ALLOC_SIZE, desc: "[uint64_t]" }
  - { name: IMAGE_SUPPORT, desc: "[$x_bool_t]" }
  - { name: MAX_READ_IMAGE_ARGS, desc: "[uint32_t]" }
  - { name: MAX_WRITE_IMAGE_ARGS, desc: "[uint32_t]" }
  - { name: MAX_READ_WRITE_IMAGE_ARGS, desc: "[uint32_t][optional-query]" }
  - { name: IMAGE2D_MAX_WIDTH, desc: "[size_t]" }
  - { name: IMAGE2D_MAX_HEIGHT, desc: "[size_t]" }
  - { name: IMAGE3D_MAX_WIDTH, desc: "[size_t]" }
  - { name: IMAGE3D_MAX_HEIGHT, desc: "[size_t]" }
  - { name: IMAGE3D_MAX_DEPTH, desc: "[size_t]" }
  - { name: IMAGE_MAX_BUFFER_SIZE, desc: "[size_t]" }
  - { name: IMAGE_MAX_ARRAY_SIZE, desc: "[size_t]" }
  - { name: MAX_SAMPLERS, desc: "[uint32_t]" }
  - { name: MAX_PARAMETER_SIZE, desc: "[size_t]" }
  - { name: MEM_BASE_ADDR_ALIGN, desc: "[uint32_t]" }
  - { name: GLOBAL_MEM_CACHE_TYPE, desc: "[$x_device_mem_cache_type_t]" }
  - { name: GLOBAL_MEM_CACHELINE_SIZE, desc: "[uint32_t]" }
  - { name: GLOBAL_MEM_CACHE_SIZE, desc: "[uint64_t]" }
  - { name: GLOBAL_MEM_SIZE, desc: "[uint64_t]" }
  - { name: GLOBAL_MEM_FREE, desc: "[uint64_t][optional-query]" }
  - { name: MAX_CONSTANT_BUFFER_SIZE, desc: "[uint64_t]" }
  - { name: MAX_CONSTANT_ARGS, desc: "[uint32_t]" }
  - { name: LOCAL_MEM_TYPE, desc: "[$x_device_local_mem_type_t]" }
  - { name: LOCAL_MEM_SIZE, desc: "[uint64_t]" }
  - { name: ERROR_CORRECTION_SUPPORT, desc: "[$x_bool_t]" }
  - { name: HOST_UNIFIED_MEMORY, desc: "[$x_bool_t]" }
  - { name: PROFILING_TIMER_RESOLUTION, desc: "[size_t]" }
  - { name: ENDIAN_LITTLE, desc: "[$x_bool_t]" }
  - { name: AVAILABLE, desc: "[$x_bool_t]" }
  - { name: COMPILER_AVAILABLE, desc: "[$x_bool_t]" }
  - { name: LINKER_AVAILABLE, desc: "[$x_bool_t]" }
  - { name: EXECUTION_CAPABILITIES, desc: "[$x_device_exec_capability_flags_t]" }
  - { name: QUEUE_ON_DEVICE_PROPERTIES, desc: "[$x_queue_flags_t]" }
  - { name: QUEUE_ON_HOST_PROPERTIES, desc: "[$x_queue_flags_t]" }
  - { name: BUILT_IN_KERNELS, desc: "[char[]]" }
  - { name: PLATFORM, desc: "[$x_platform_handle_t]" }
  - { name: REFERENCE_COUNT, desc: "[uint32_t]" }
  - { name: IL_VERSION, desc: "[char[]][optional-query]" }
  - { name: NAME, desc: "[char[]]" }
  - { name: VENDOR, desc: "[char[]]" }
  - { name: DRIVER_VERSION, desc: "[char[]]" }
  - { name: PROFILE, desc: "[char[]]" }
  - { name: VERSION, desc: "[char[]]" }
  - { name: BACKEND_RUNTIME_VERSION, desc: "[char[]]" }
  - { name: EXTENSIONS, desc: "[char[]]" }
  - { name: PRINTF_BUFFER_SIZE, desc: "[size_t]" }
  - { name: PREFERRED_INTEROP_USER_SYNC, desc: "[$x_bool_t]" }
  - { name: PARENT_DEVICE, desc: "[$x_device_handle_t]" }
  - { name: SUPPORTED_PARTITIONS, desc: "[$x_device_partition_t[]]" }
  - { name: PARTITION_MAX_SUB_DEVICES, desc: "[uint32_t]" }
  - { name: PARTITION_AFFINITY_DOMAIN, desc: "[$x_device_affinity_domain_flags_t]" }
  - { name: PARTITION_TYPE, desc: "[$x_device_partition_property_t[]]" }
  - { name: MAX_NUM_SUB_GROUPS, desc: "[uint32_t]" }
  - { name: SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, desc: "[$x_bool_t]" }
  - { name: SUB_GROUP_SIZES_INTEL, desc: "[uint32_t[]]" }
  - { name: USM_HOST_SUPPORT, desc: "[$x_device_usm_access_capability_flags_t]" }
  - { name: USM_DEVICE_SUPPORT, desc: "[$x_device_usm_access_capability_flags_t]" }
  - { name: USM_SINGLE_SHARED_SUPPORT, desc: "[$x_device_usm_access_capability_flags_t]" }
  - { name: USM_CROSS_SHARED_SUPPORT, desc: "[$x_device_usm_access_capability_flags_t]" }
  - { name: USM_SYSTEM_SHARED_SUPPORT, desc: "[$x_device_usm_access_capability_flags_t]" }
  - { name: UUID, desc: "[uint8_t[]][optional-query]" }
  - { name: PCI_ADDRESS, desc: "[char[]][optional-query]" }
  - { name: GPU_EU_COUNT, desc: "[uint32_t][optional-query]" }
  - { name: GPU_EU_SIMD_WIDTH, desc: "[uint32_t][optional-query]" }
  - { name: GPU_EU_SLICES, desc: "[uint32_t][optional-query]" }
  - { name: GPU_EU_COUNT_PER_SUBSLICE, desc: "[uint32_t][optional-query]" }
  - { name: GPU_SUBSLICES_PER_SLICE, desc: "[uint32_t][optional-query]" }
  - { name: GPU_HW_THREADS_PER_EU, desc: "[uint32_t][optional-query]" }
  - { name: MAX_MEMORY_BANDWIDTH, desc: "[uint64_t][optional-query]" }
  - { name: IMAGE_SRGB, desc: "[$x_bool_t]" }
  - { name: BUILD_ON_SUBDEVICE, desc: "[$x_bool_t]" }
  - { name: ATOMIC_64, desc: "[$x_bool_t]" }
  - { name: ATOMIC_MEMORY_ORDER_CAPABILITIES, desc: "[$x_memory_order_capability_flags_t]" }
  - { name: ATOMIC_MEMORY_SCOPE_CAPABILITIES, desc: "[$x_memory_scope_capability_flags_t]" }
  - { name: ATOMIC_FENCE_ORDER_CAPABILITIES, desc: "[$x_memory_order_capability_flags_t]" }
  - { name: ATOMIC_FENCE_SCOPE_CAPABILITIES, desc: "[$x_memory_scope_capability_flags_t]" }
  - { name: BFLOAT16, desc: "[$x_bool_t][deprecated-value]" }
  - { name: MAX_COMPUTE_QUEUE_INDICES, desc: "[uint32_t]" }
  - { name: KERNEL_SET_SPECIALIZATION_CONSTANTS, desc: "[$x_bool_t]" }
  - { name: MEMORY_BUS_WIDTH, desc: "[uint32_t][optional-query]" }
  - { name: MAX_WORK_GROUPS_3D, desc: "[size_t[3]]" }
  - { name: ASYNC_BARRIER, desc: "[$x_bool_t]" }
  - { name: MEM_CHANNEL_SUPPORT, desc: "[$x_bool_t]" }
  - { name: HOST_PIPE_READ_WRITE_SUPPORT, desc: "[$x_bool_t]" }
  - { name: MAX_REGISTERS_PER_WORK_GROUP, desc: "[uint32_t][optional-query]" }
  - { name: IP_VERSION, desc: "[uint32_t][optional-query]" }
  - { name: VIRTUAL_MEMORY_SUPPORT, desc: "[$x_bool_t]" }
  - { name: ESIMD_SUPPORT, desc: "[$x_bool_t]" }
  - { name: COMPONENT_DEVICES, desc: "[$x_device_handle_t[]][optional-query]" }
  - { name: COMPOSITE_DEVICE, desc: "[$x_device_handle_t][optional-query]" }
  - { name: GLOBAL_VARIABLE_SUPPORT, desc: "[$x_bool_t]" }
  - { name: USM_POOL_SUPPORT, desc: "[$x_bool_t]" }
  - { name: NUM_COMPUTE_UNITS, desc: "[uint32_t]" }
  - { name: PROGRAM_SET_SPECIALIZATION_CONSTANTS, desc: "[$x_bool_t]" }
  - { name: USE_NATIVE_ASSERT, desc: "[$x_bool_t]" }
  - { name: CURRENT_CLOCK_THROTTLE_REASONS, desc: "[$x_device_throttle_reasons_flags_t][optional-query]" }
  - { name: FAN_SPEED, desc: "[int32_t][optional-query]" }
  - { name: MIN_POWER_LIMIT, desc: "[int32_t][optional-query]" }
  - { name: MAX_POWER_LIMIT, desc: "[int32_t][optional-query]" }
  - { name: BFLOAT16_CONVERSIONS_NATIVE, desc: "[$x_bool_t]" }
  - { name: KERNEL_LAUNCH_CAPABILITIES, desc: "[$x_kernel_launch_properties_flags_t]" }
  - { name: LUID, desc: "[uint8_t[]][optional-query]" }
  - { name: NODE_MASK, desc: "[uint32_t][optional-query]" }
  - { name: PREFERRED_VECTOR_WIDTH_LONG_LONG, desc: "[uint32_t]" }
  - { name: NATIVE_VECTOR_WIDTH_LONG_LONG, desc: "[uint32_t]" }
  - { name: MAX_WORK_GROUPS, desc: "[size_t]" }
  - { name: XE_STACK_COUNT, desc: "[uint32_t][optional-query]" }
  - { name: XE_REGIONS_PER_STACK, desc: "[uint32_t][optional-query]" }
  - { name: XE_CLUSTERS_PER_REGION, desc: "[uint32_t][optional-query]" }
  - { name: XE_CORES_PER_CLUSTER, desc: "[uint32_t][optional-query]" }
  - { name: EUS_PER_XE_CORE, desc: "[uint32_t][optional-query]" }
  - { name: MAX_LANES_PER_HW_THREAD, desc: "[uint32_t][optional-query]" }
---
type: function
ordinal: "0"
class: $xDevice
name: GetInfo
params:
  - { name: hDevice, type: $x_device_handle_t, desc: "[in]" }
  - { name: propName, type: $x_device_info_t, desc: "[in]" }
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
  - $X_RESULT_ERROR_INVALID_DEVICE
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
---
type: function
ordinal: "0"
class: $xDevice
name: Retain
params:
  - { name: hDevice, type: $x_device_handle_t, desc: "[in][retain]" }
---
type: function
ordinal: "0"
class: $xDevice
name: Release
params:
  - { name: hDevice, type: $x_device_handle_t, desc: "[in][release]" }
---
type: enum
class: $xDevice
name: $x_device_affinity_domain_flags_t
etors:
  - { name: NUMA, value: "$X_BIT(0)" }
  - { name: L4_CACHE, value: "$X_BIT(1)" }
  - { name: L3_CACHE, value: "$X_BIT(2)" }
  - { name: L2_CACHE, value: "$X_BIT(3)" }
  - { name: L1_CACHE, value: "$X_BIT(4)" }
  - { name: NEXT_PARTITIONABLE, value: "$X_BIT(5)" }
---
type: enum
name: $x_device_partition_t
etors:
  - { name: EQUALLY, value: "0x1086" }
  - { name: BY_COUNTS, value: "0x1087" }
  - { name: BY_AFFINITY_DOMAIN, value: "0x1088" }
  - { name: BY_CSLICE, value: "0x1089" }
---
type: union
class: $xDevice
name: $x_device_partition_value_t
tag: $x_device_partition_t
members:
  - { name: equally, type: uint32_t, tag: $X_DEVICE_PARTITION_EQUALLY, desc: "[in]" }
  - { name: count, type: uint32_t, tag: $X_DEVICE_PARTITION_BY_COUNTS, desc: "[in]" }
  - { name: affinity_domain, type: $x_device_affinity_domain_flags_t, tag: $X_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, desc: "[in]" }
---
type: struct
class: $xDevice
name: $x_device_partition_property_t
members:
  - { name: type, type: $x_device_partition_t, desc: "[in]" }
  - { name: value, type: $x_device_partition_value_t, desc: "[in][tagged_by(type)]" }
---
type: struct
class: $xDevice
name: $x_device_partition_properties_t
base: $x_base_properties_t
members:
  - { name: pProperties, type: "const $x_device_partition_property_t*", desc: "[in]" }
  - { name: PropCount, type: size_t, desc: "[in]" }
---
type: function
ordinal: "0"
class: $xDevice
name: Partition
params:
  - { name: hDevice, type: $x_device_handle_t, desc: "[in]" }
  - { name: pProperties, type: "const $x_device_partition_properties_t*", desc: "[in]" }
  - { name: NumDevices, type: uint32_t, desc: "[in]" }
  - { name: phSubDevices, type: "$x_device_handle_t*", desc: "[out][optional][range(0, NumDevices)]" }
  - { name: pNumDevicesRet, type: "uint32_t*", desc: "[out][optional]" }
returns:
  - $X_RESULT_ERROR_DEVICE_PARTITION_FAILED
  - $X_RESULT_ERROR_INVALID_DEVICE_PARTITION_COUNT
---
type: function
ordinal: "0"
class: $xDevice
name: SelectBinary
params:
  - { name: hDevice, type: $x_device_handle_t, desc: "[in]" }
  - { name: pBinaries, type: "const $x_device_binary_t*", desc: "[in]" }
  - { name: NumBinaries, type: uint32_t, desc: "[in]" }
  - { name: pSelectedBinary, type: "uint32_t*", desc: "[out]" }
returns:
  - $X_RESULT_ERROR_INVALID_SIZE:
      - "`NumBinaries == 0`"
---
type: enum
class: $xDevice
name: $x_device_fp_capability_flags_t
etors:
  - { name: CORRECTLY_ROUNDED_DIVIDE_SQRT, value: "$X_BIT(0)" }
  - { name: ROUND_TO_NEAREST, value: "$X_BIT(1)" }
  - { name: ROUND_TO_ZERO, value: "$X_BIT(2)" }
  - { name: ROUND_TO_INF, value: "$X_BIT(3)" }
  - { name: INF_NAN, value: "$X_BIT(4)" }
  - { name: DENORM, value: "$X_BIT(5)" }
  - { name: FMA, value: "$X_BIT(6)" }
  - { name: SOFT_FLOAT, value: "$X_BIT(7)" }
---
type: enum
class: $xDevice
name: $x_device_mem_cache_type_t
etors:
  - { name: NONE }
  - { name: READ_ONLY_CACHE }
  - { name: READ_WRITE_CACHE }
---
type: enum
class: $xDevice
name: $x_device_local_mem_type_t
etors:
  - { name: NONE }
  - { name: LOCAL }
  - { name: GLOBAL }
---
type: enum
class: $xDevice
name: $x_device_exec_capability_flags_t
etors:
  - { name: KERNEL, value: "$X_BIT(0)" }
  - { name: NATIVE_KERNEL, value: "$X_BIT(1)" }
---
type: class
name: $xDevice
members:
  - { name: handle, type: $x_device_handle_t, desc: "[in]" }
  - { name: pPlatform, type: "$xPlatform*", desc: "[in]" }
---
type: function
ordinal: "0"
class: $xDevice
name: GetNativeHandle
params:
  - { name: hDevice, type: $x_device_handle_t, desc: "[in]" }
  - { name: phNativeDevice, type: "$x_native_handle_t*", desc: "[out]" }
returns:
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
---
type: struct
class: $xDevice
name: $x_device_native_properties_t
base: $x_base_properties_t
members:
  - { name: isNativeHandleOwned, type: bool, desc: "[in]" }
---
type: function
ordinal: "0"
class: $xDevice
name: CreateWithNativeHandle
params:
  - { name: hNativeDevice, type: $x_native_handle_t, desc: "[in][nocheck]" }
  - { name: hAdapter, type: $x_adapter_handle_t, desc: "[in]" }
  - { name: pProperties, type: "const $x_device_native_properties_t*", desc: "[in][optional]" }
  - { name: phDevice, type: "$x_device_handle_t*", desc: "[out][alloc]" }
returns:
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
---
type: function
ordinal: "0"
class: $xDevice
name: GetGlobalTimestamps
params:
  - { name: hDevice, type: $x_device_handle_t, desc: "[in]" }
  - { name: pDeviceTimestamp, type: "uint64_t*", desc: "[out][optional]" }
  - { name: pHostTimestamp, type: "uint64_t*", desc: "[out][optional]" }
returns:
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
---
type: enum
class: $xDevice
name: $x_memory_order_capability_flags_t
etors:
  - { name: RELAXED, value: "$X_BIT(0)" }
  - { name: ACQUIRE, value: "$X_BIT(1)" }
  - { name: RELEASE, value: "$X_BIT(2)" }
  - { name: ACQ_REL, value: "$X_BIT(3)" }
  - { name: SEQ_CST, value: "$X_BIT(4)" }
---
type: enum
class: $xDevice
name: $x_memory_scope_capability_flags_t
etors:
  - { name: WORK_ITEM, value: "$X_BIT(0)" }
  - { name: SUB_GROUP, value: "$X_BIT(1)" }
  - { name: WORK_GROUP, value: "$X_BIT(2)" }
  - { name: DEVICE, value: "$X_BIT(3)" }
  - { name: SYSTEM, value: "$X_BIT(4)" }
---
type: enum
class: $xDevice
name: $x_device_usm_access_capability_flags_t
etors:
  - { name: ACCESS, value: "$X_BIT(0)" }
  - { name: ATOMIC_ACCESS, value: "$X_BIT(1)" }
  - { name: CONCURRENT_ACCESS, value: "$X_BIT(2)" }
  - { name: ATOMIC_CONCURRENT_ACCESS, value: "$X_BIT(3)" }
---
type: enum
class: $xDevice
name: $x_device_throttle_reasons_flags_t
etors:
  - { name: POWER_CAP, value: "$X_BIT(0)" }
  - { name: CURRENT_LIMIT, value: "$X_BIT(1)" }
  - { name: THERMAL_LIMIT, value: "$X_BIT(2)" }
  - { name: PSU_ALERT, value: "$X_BIT(3)" }
  - { name: SW_RANGE, value: "$X_BIT(4)" }
  - { name: HW_RANGE, value: "$X_BIT(5)" }
  - { name: OTHER, value: "$X_BIT(6)" }
---
type: enum
class: $xDevice
name: $x_kernel_launch_properties_flags_t
etors:
  - { name: COOPERATIVE, value: "$X_BIT(0)" }
  - { name: CLUSTER_DIMENSION, value: "$X_BIT(1)" }
  - { name: WORK_GROUP_MEMORY, value: "$X_BIT(2)" }
  - { name: OPPORTUNISTIC_QUEUE_SERIALIZE, value: "$X_BIT(3)" }
