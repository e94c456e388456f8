# Facts of the oneAPI Unified Runtime API (see NOTICE), written by `urcts spec import`.
# A re-import replaces this file.
---
type: header
ordinal: "1"
---
type: function
ordinal: "0"
class: $xPlatform
name: Get
params:
  - { name: hAdapter, type: $x_adapter_handle_t, desc: "[in]" }
  - { name: NumEntries, type: uint32_t, desc: "[in]" }
  - { name: phPlatforms, type: "$x_platform_handle_t*", desc: "[out][optional][range(0, NumEntries)]" }
  - { name: pNumPlatforms, type: "uint32_t*", desc: "[out][optional]" }
returns:
  - $X_RESULT_ERROR_INVALID_SIZE:
      - "`NumEntries == 0 && phPlatforms != NULL`"
  - $X_RESULT_ERROR_INVALID_VALUE:
      - "`pNumPlatforms == NULL && phPlatforms == NULL`"
---
type: enum
class: $xPlatform
name: $x_platform_info_t
typed_etors: true
etors:
  - { name: NAME, value: "1", desc: "[char[]]" }
  - { name: VENDOR_NAME, value: "2", desc: "[char[]]" }
  - { name: VERSION, value: "3", desc: "[char[]]" }
  - { name: EXTENSIONS, value: "4", desc: "[char[]]" }
  - { name: PROFILE, value: "5", desc: "[char[]]" }
  - { name: BACKEND, value: "6", desc: "[$x_backend_t]" }
  - { name: ADAPTER, value: "7", desc: "[$x_adapter_handle_t]" }
---
type: function
ordinal: "0"
class: $xPlatform
name: GetInfo
params:
  - { name: hPlatform, type: $x_platform_handle_t, desc: "[in]" }
  - { name: propName, type: $x_platform_info_t, desc: "[in]" }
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
  - $X_RESULT_ERROR_INVALID_PLATFORM
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
---
type: enum
class: $xPlatform
name: $x_api_version_t
etors:
  - { name: "0_6", value: "$X_MAKE_VERSION( 0, 6 )" }
  - { name: "0_7", value: "$X_MAKE_VERSION( 0, 7 )" }
  - { name: "0_8", value: "$X_MAKE_VERSION( 0, 8 )" }
  - { name: "0_9", value: "$X_MAKE_VERSION( 0, 9 )" }
  - { name: "0_10", value: "$X_MAKE_VERSION( 0, 10 )" }
  - { name: "0_11", value: "$X_MAKE_VERSION( 0, 11 )" }
  - { name: "0_12", value: "$X_MAKE_VERSION( 0, 12 )" }
---
type: function
ordinal: "1"
class: $xPlatform
name: GetApiVersion
params:
  - { name: hPlatform, type: $x_platform_handle_t, desc: "[in]" }
  - { name: pVersion, type: "$x_api_version_t*", desc: "[out]" }
---
type: function
ordinal: "0"
class: $xPlatform
name: GetNativeHandle
params:
  - { name: hPlatform, type: $x_platform_handle_t, desc: "[in]" }
  - { name: phNativePlatform, type: "$x_native_handle_t*", desc: "[out]" }
returns:
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
---
type: struct
class: $xPlatform
name: $x_platform_native_properties_t
base: $x_base_properties_t
members:
  - { name: isNativeHandleOwned, type: bool, desc: "[in]" }
---
type: function
ordinal: "0"
class: $xPlatform
name: CreateWithNativeHandle
params:
  - { name: hNativePlatform, type: $x_native_handle_t, desc: "[in][nocheck]" }
  - { name: hAdapter, type: $x_adapter_handle_t, desc: "[in]" }
  - { name: pProperties, type: "const $x_platform_native_properties_t*", desc: "[in][optional]" }
  - { name: phPlatform, type: "$x_platform_handle_t*", desc: "[out][alloc]" }
returns:
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
---
type: function
class: $xPlatform
name: GetBackendOption
params:
  - { name: hPlatform, type: $x_platform_handle_t, desc: "[in]" }
  - { name: pFrontendOption, type: "const char*", desc: "[in]" }
  - { name: ppPlatformOption, type: "const char**", desc: "[out]" }
returns:
  - $X_RESULT_ERROR_INVALID_VALUE
