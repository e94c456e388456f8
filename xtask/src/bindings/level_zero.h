// Level Zero 1.8, and the few later extensions that the adapter and its simulation use.

#include <level_zero/ze_api.h>
#include <level_zero/zes_api.h>

#define EXTENSION(name, members) \
    typedef struct { ze_structure_type_t stype; void *pNext; members } name

#define ZE_BFLOAT16_CONVERSIONS_EXT_NAME "ZE_extension_bfloat16_conversions"

#define ZE_DEVICE_IP_VERSION_EXT_NAME "ZE_extension_device_ip_version"
#define ZE_STRUCTURE_TYPE_DEVICE_IP_VERSION_EXT 0x1000f
EXTENSION(ze_device_ip_version_ext_t, uint32_t ipVersion;);

#define ZE_CACHELINE_SIZE_EXT_NAME "ZE_extension_device_cache_line_size"
#define ZE_STRUCTURE_TYPE_DEVICE_CACHELINE_SIZE_EXT 0x20028
EXTENSION(ze_device_cache_line_size_ext_t, size_t cacheLineSize;);

// Each array is in the order char, short, int, long, float, double, half.
#define ZE_DEVICE_VECTOR_SIZES_EXT_NAME "ZE_extension_device_vector_sizes"
#define ZE_STRUCTURE_TYPE_DEVICE_VECTOR_WIDTH_PROPERTIES_EXT 0x20029
EXTENSION(ze_device_vector_width_properties_ext_t,
          uint32_t vector_width_size; uint32_t preferred[7]; uint32_t native[7];);
ze_result_t zeDeviceGetVectorWidthPropertiesExt(ze_device_handle_t device, uint32_t *count,
                                                ze_device_vector_width_properties_ext_t *widths);

#define ZE_INTEL_XE_DEVICE_PROPERTIES_EXP_NAME "ZE_intel_experimental_xe_device_properties"
#define ZE_STRUCTURE_TYPE_INTEL_XE_DEVICE_EXP_PROPERTIES 0x30021
EXTENSION(ze_intel_xe_device_exp_properties_t,
          uint32_t numXeStacks; uint32_t numXeRegionsPerStack; uint32_t numXeClustersPerRegion;
          uint32_t numXeCorePerCluster; uint32_t numExecutionEnginesPerXeCore;
          uint32_t maxNumHwThreadsPerExecutionEngine; uint32_t maxNumLanesPerHwThread;);

#define ZE_STRUCTURE_TYPE_MUTABLE_COMMAND_LIST_EXP_PROPERTIES 0x20015
EXTENSION(ze_mutable_command_list_exp_properties_t,
          uint32_t mutableCommandListFlags; uint32_t mutableCommandFlags;);

#define ZE_STRUCTURE_TYPE_PITCHED_ALLOC_DEVICE_EXP_PROPERTIES 0x2001d
EXTENSION(ze_device_pitched_alloc_exp_properties_t,
          size_t maxImageLinearWidth; size_t maxImageLinearHeight;);

#define ZE_STRUCTURE_TYPE_PITCHED_ALLOC_2DIMAGE_LINEAR_PITCH_EXP_INFO 0x20038
EXTENSION(ze_pitched_alloc_2dimage_linear_pitch_exp_info_t,
          size_t pitchAlign; size_t maxSupportedPitch;);

#define ZE_INTEL_DEVICE_BLOCK_ARRAY_EXP_PROPERTIES 0x30007
EXTENSION(ze_intel_device_block_array_exp_properties_t, uint32_t flags;);

#define ZE_INIT_DRIVER_TYPE_FLAG_GPU 1
EXTENSION(ze_init_driver_type_desc_t, uint32_t flags;);

ze_result_t zesInit(uint32_t flags);
ze_result_t zesDriverGet(uint32_t *count, zes_driver_handle_t *drivers);
ze_result_t zesDriverGetDeviceByUuidExp(zes_driver_handle_t driver, ze_device_uuid_t uuid,
                                        zes_device_handle_t *device, ze_bool_t *onSubdevice,
                                        uint32_t *subdeviceId);

#define ZE_COMMAND_QUEUE_FLAG_IN_ORDER 2
#define ZE_COMMAND_LIST_FLAG_IN_ORDER 8
#define ZE_STRUCTURE_TYPE_COUNTER_BASED_EVENT_POOL_EXP_DESC 0x20014

#define ZEX_COUNTER_BASED_EVENT_FLAG_KERNEL_TIMESTAMP 16
EXTENSION(zex_counter_based_event_desc_t, uint32_t flags; uint32_t signalScope; uint32_t waitScope;);
