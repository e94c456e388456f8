# Facts of the oneAPI Unified Runtime API (see NOTICE), written by `urcts spec import`.
# A re-import replaces this file.
---
type: header
ordinal: "3"
---
type: enum
name: $x_context_flags_t
etors:
  - { name: TBD }
---
type: struct
class: $xProgram
name: $x_context_properties_t
base: $x_base_properties_t
members:
  - { name: flags, type: $x_context_flags_t, desc: "[in]" }
---
type: function
ordinal: "0"
class: $xContext
name: Create
params:
  - { name: DeviceCount, type: uint32_t, desc: "[in]" }
  - { name: phDevices, type: "const $x_device_handle_t*", desc: "[in][range(0, DeviceCount)]" }
  - { name: pProperties, type: "const $x_context_properties_t*", desc: "[in][optional]" }
  - { name: phContext, type: "$x_context_handle_t*", desc: "[out][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_SIZE:
      - "`DeviceCount == 0`"
  - $X_RESULT_ERROR_INVALID_NULL_HANDLE
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_DEVICE_MEMORY
---
type: function
ordinal: "0"
class: $xContext
name: Retain
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in][retain]" }
---
type: enum
class: $xContext
name: $x_context_info_t
typed_etors: true
etors:
  - { name: NUM_DEVICES, desc: "[uint32_t]" }
  - { name: DEVICES, desc: "[$x_device_handle_t[]]" }
  - { name: REFERENCE_COUNT, desc: "[uint32_t]" }
  - { name: USM_MEMCPY2D_SUPPORT, desc: "[$x_bool_t]" }
  - { name: USM_FILL2D_SUPPORT, desc: "[$x_bool_t]" }
---
type: function
ordinal: "0"
class: $xContext
name: Release
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in][release]" }
---
type: function
ordinal: "0"
class: $xContext
name: GetInfo
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: propName, type: $x_context_info_t, desc: "[in]" }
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
  - $X_RESULT_ERROR_INVALID_CONTEXT
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
---
type: function
ordinal: "0"
class: $xContext
name: GetNativeHandle
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: phNativeContext, type: "$x_native_handle_t*", desc: "[out]" }
returns:
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
---
type: struct
class: $xContext
name: $x_context_native_properties_t
base: $x_base_properties_t
members:
  - { name: isNativeHandleOwned, type: bool, desc: "[in]" }
---
type: function
ordinal: "0"
class: $xContext
name: CreateWithNativeHandle
params:
  - { name: hNativeContext, type: $x_native_handle_t, desc: "[in][nocheck]" }
  - { name: hAdapter, type: $x_adapter_handle_t, desc: "[in]" }
  - { name: numDevices, type: uint32_t, desc: "[in]" }
  - { name: phDevices, type: "const $x_device_handle_t*", desc: "[in][optional][range(0, numDevices)]" }
  - { name: pProperties, type: "const $x_context_native_properties_t*", desc: "[in][optional]" }
  - { name: phContext, type: "$x_context_handle_t*", desc: "[out][alloc]" }
returns:
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
---
type: fptr_typedef
name: $x_context_extended_deleter_t
return: void
params:
  - { name: pUserData, type: "void*", desc: "[in][out]" }
---
type: function
ordinal: "0"
class: $xContext
name: SetExtendedDeleter
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: pfnDeleter, type: $x_context_extended_deleter_t, desc: "[in]" }
  - { name: pUserData, type: "void*", desc: "[in][out][optional]" }
returns:
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
