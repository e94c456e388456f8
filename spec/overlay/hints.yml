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
# The defaults: an enumeration's first value, no flags, 1 for a number, and empty text.
valid:
  urDeviceGet.DeviceType: UR_DEVICE_TYPE_ALL
  urDeviceGetSelected.DeviceType: UR_DEVICE_TYPE_ALL
  # Upstream's loader fails when asked for handles and count together. A written case reports that.
  urDeviceGetSelected.pNumDevices: "NULL"
  urAdapterSetLoggerCallback.level: UR_LOGGER_LEVEL_QUIET
  urAdapterSetLoggerCallbackLevel.level: UR_LOGGER_LEVEL_QUIET
  urLoaderConfigEnableLayer.pLayerName: UR_LAYER_PARAMETER_VALIDATION
  urLoaderConfigSetMockingEnabled.enable: "0"

# Info queries whose answer may change from one call to the next.
volatile:
  - UR_DEVICE_INFO_GLOBAL_MEM_FREE
  - UR_DEVICE_INFO_MAX_CLOCK_FREQUENCY
  - UR_DEVICE_INFO_CURRENT_CLOCK_THROTTLE_REASONS
  - UR_DEVICE_INFO_FAN_SPEED
