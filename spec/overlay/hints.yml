# What urcts knows beyond the spec's facts. An import leaves this file alone, and an entry is
# passed over where a revision lacks what it names.
format: 1

# Array parameters that the spec leaves without a range, and the parameter that counts each.
counts:
  urDeviceSelectBinary.pBinaries: NumBinaries
  urKernelSetSpecializationConstants.pSpecConstants: count
  urKernelGetSuggestedLocalWorkSize.pSuggestedLocalWorkSize: numWorkDim
  urKernelGetSuggestedLocalWorkSizeWithArgs.pSuggestedLocalWorkSize: numWorkDim

# Arguments for the valid call that a probe starts from, where the default would not do.
# The defaults: an enumeration's first value, no flags, 1 for a number, empty text, and no optional
# input. "GIVEN" supplies an optional input, and "NULL" leaves out an optional output. A key names a
# function's parameter or a struct's member. Either half may hold one `*`, and a later key wins.
# An experimental feature sets its own arguments, in its module of `crates/suites/src/exp`.
valid:
  urDeviceGet.DeviceType: UR_DEVICE_TYPE_ALL
  urDeviceGetSelected.DeviceType: UR_DEVICE_TYPE_ALL
  # Upstream's loader fails when asked for handles and count together. A written case reports that.
  urDeviceGetSelected.pNumDevices: "NULL"
  urAdapterSetLoggerCallback.level: UR_LOGGER_LEVEL_QUIET
  urAdapterSetLoggerCallbackLevel.level: UR_LOGGER_LEVEL_QUIET
  urLoaderConfigEnableLayer.pLayerName: UR_LAYER_PARAMETER_VALIDATION
  urLoaderConfigSetMockingEnabled.enable: "0"
  # Empty lists.
  "*.num*InWaitList": "0"
  "*.numArgs": "0"
  ur_program_properties_t.count: "0"
  # Ranges well inside the buffers, allocations and images that probes are given.
  "*.size": "64"
  "*.patternSize": "4"
  "*.offset": "0"
  "*.*Offset": "0"
  "*.*Pitch": "0"
  ur_buffer_region_t.origin: "0"
  ur_rect_offset_t.*: "0"
  ur_rect_region_t.width: "4"
  ur_rect_region_t.height: "2"
  urEnqueueUSM*2D.*itch: "16"
  urEnqueueUSM*2D.width: "8"
  urEnqueueUSM*2D.height: "2"
  ur_usm_desc_t.align: "0"
  # An image format that every device with images has.
  ur_image_format_t.channelOrder: UR_IMAGE_CHANNEL_ORDER_RGBA
  ur_image_format_t.channelType: UR_IMAGE_CHANNEL_TYPE_UNORM_INT8
  ur_image_desc_t.type: UR_MEM_TYPE_IMAGE2D
  ur_image_desc_t.width: "16"
  ur_image_desc_t.height: "16"
  ur_image_desc_t.num*: "0"
  urMem*.flags: UR_MEM_FLAG_READ_WRITE
  "*.mapFlags": UR_MAP_FLAG_READ
  "*Advise.advice": UR_USM_ADVICE_FLAG_DEFAULT
  urEnqueueUSMPrefetch.flags: UR_USM_MIGRATION_FLAG_HOST_TO_DEVICE
  urVirtualMem*.flags: UR_VIRTUAL_MEM_ACCESS_FLAG_READ_WRITE
  urVirtualMemGranularityGetInfo.hDevice: GIVEN
  # Some back ends need these to make sense of a native handle.
  urMemGetNativeHandle.hDevice: GIVEN
  "*WithNativeHandle.pProperties": GIVEN
  "*WithNativeHandle.phDevices": GIVEN
  "*WithNativeHandle.hDevice": GIVEN
  "*WithNativeHandle.hProgram": GIVEN
  urKernelCreate.pKernelName: nothing
  urProgramGetFunctionPointer.pFunctionName: nothing
  ur_specialization_constant_info_t.size: "4"

# Info queries whose answer may change from one call to the next. A struct with padding needs no entry.
volatile:
  - UR_DEVICE_INFO_GLOBAL_MEM_FREE
  - UR_DEVICE_INFO_MAX_CLOCK_FREQUENCY
  - UR_DEVICE_INFO_CURRENT_CLOCK_THROTTLE_REASONS
  - UR_DEVICE_INFO_FAN_SPEED
  - UR_QUEUE_INFO_EMPTY
  - UR_EVENT_INFO_COMMAND_EXECUTION_STATUS
  # A driver may let go of these in the background, after a command has finished.
  - UR_CONTEXT_INFO_REFERENCE_COUNT
  - UR_QUEUE_INFO_REFERENCE_COUNT
  - UR_EVENT_INFO_REFERENCE_COUNT
  - UR_PROGRAM_INFO_REFERENCE_COUNT
