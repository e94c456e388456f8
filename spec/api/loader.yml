# Facts of the oneAPI Unified Runtime API (see NOTICE), written by `urcts spec import`.
# A re-import replaces this file.
---
type: header
ordinal: "0"
---
type: enum
class: $x
name: $x_device_init_flags_t
etors:
  - { name: GPU }
  - { name: CPU }
  - { name: FPGA }
  - { name: MCA }
  - { name: VPU }
---
type: function
class: $xLoaderConfig
name: Create
loader_only: true
params:
  - { name: phLoaderConfig, type: "$x_loader_config_handle_t*", desc: "[out][alloc]" }
---
type: function
class: $xLoaderConfig
name: Retain
loader_only: true
params:
  - { name: hLoaderConfig, type: $x_loader_config_handle_t, desc: "[in][retain]" }
---
type: function
class: $xLoaderConfig
name: Release
loader_only: true
params:
  - { name: hLoaderConfig, type: $x_loader_config_handle_t, desc: "[in][release]" }
---
type: enum
class: $xLoaderConfig
name: $x_loader_config_info_t
typed_etors: true
etors:
  - { name: AVAILABLE_LAYERS, desc: "[char[]]" }
  - { name: REFERENCE_COUNT, desc: "[uint32_t]" }
---
type: function
class: $xLoaderConfig
name: GetInfo
loader_only: true
params:
  - { name: hLoaderConfig, type: $x_loader_config_handle_t, desc: "[in]" }
  - { name: propName, type: $x_loader_config_info_t, desc: "[in]" }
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
class: $xLoaderConfig
name: EnableLayer
loader_only: true
params:
  - { name: hLoaderConfig, type: $x_loader_config_handle_t, desc: "[in]" }
  - { name: pLayerName, type: "const char*", desc: "[in]" }
returns:
  - $X_RESULT_ERROR_LAYER_NOT_PRESENT
---
type: struct
class: $xLoaderConfig
name: $x_code_location_t
members:
  - { name: functionName, type: "const char*", desc: "[in][out]" }
  - { name: sourceFile, type: "const char*", desc: "[in][out]" }
  - { name: lineNumber, type: uint32_t, desc: "[in][out]" }
  - { name: columnNumber, type: uint32_t, desc: "[in][out]" }
---
type: fptr_typedef
name: $x_code_location_callback_t
return: $x_code_location_t
params:
  - { name: pUserData, type: "void*", desc: "[in][out]" }
---
type: function
class: $xLoaderConfig
name: SetCodeLocationCallback
loader_only: true
params:
  - { name: hLoaderConfig, type: $x_loader_config_handle_t, desc: "[in]" }
  - { name: pfnCodeloc, type: $x_code_location_callback_t, desc: "[in]" }
  - { name: pUserData, type: "void*", desc: "[in][out][optional]" }
---
type: function
class: $xLoaderConfig
name: SetMockingEnabled
loader_only: true
params:
  - { name: hLoaderConfig, type: $x_loader_config_handle_t, desc: "[in]" }
  - { name: enable, type: $x_bool_t, desc: "[in]" }
---
type: function
ordinal: "0"
class: $xLoader
name: Init
loader_only: true
params:
  - { name: device_flags, type: $x_device_init_flags_t, desc: "[in]" }
  - { name: hLoaderConfig, type: $x_loader_config_handle_t, desc: "[in][optional]" }
returns:
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
---
type: function
ordinal: "1"
class: $xLoader
name: TearDown
loader_only: true
returns:
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
