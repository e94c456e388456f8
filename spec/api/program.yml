# Facts of the oneAPI Unified Runtime API (see NOTICE), written by `urcts spec import`.
# A re-import replaces this file.
---
type: header
ordinal: "6"
---
type: enum
name: $x_program_metadata_type_t
etors:
  - { name: UINT32 }
  - { name: UINT64 }
  - { name: BYTE_ARRAY }
  - { name: STRING }
---
type: union
class: $xProgram
name: $x_program_metadata_value_t
tag: $x_program_metadata_type_t
members:
  - { name: data32, type: uint32_t, tag: $X_PROGRAM_METADATA_TYPE_UINT32, desc: "[in]" }
  - { name: data64, type: uint64_t, tag: $X_PROGRAM_METADATA_TYPE_UINT64, desc: "[in]" }
  - { name: pString, type: "char*", tag: $X_PROGRAM_METADATA_TYPE_STRING, desc: "[in]" }
  - { name: pData, type: "void*", tag: $X_PROGRAM_METADATA_TYPE_BYTE_ARRAY, desc: "[in]" }
---
type: struct
class: $xProgram
name: $x_program_metadata_t
members:
  - { name: pName, type: "const char*", desc: "[in]" }
  - { name: type, type: $x_program_metadata_type_t, desc: "[in]" }
  - { name: size, type: size_t, desc: "[in]" }
  - { name: value, type: $x_program_metadata_value_t, desc: "[in][tagged_by(type)]" }
---
type: struct
class: $xProgram
name: $x_program_properties_t
base: $x_base_properties_t
members:
  - { name: count, type: uint32_t, desc: "[in]" }
  - { name: pMetadatas, type: "const $x_program_metadata_t*", desc: "[in][optional][range(0,count)]" }
---
type: function
ordinal: "0"
class: $xProgram
name: CreateWithIL
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: pIL, type: "const void*", desc: "[in]" }
  - { name: length, type: size_t, desc: "[in]" }
  - { name: pProperties, type: "const $x_program_properties_t*", desc: "[in][optional]" }
  - { name: phProgram, type: "$x_program_handle_t*", desc: "[out][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_NULL_POINTER:
      - "`NULL != pProperties && pProperties->count > 0 && NULL == pProperties->pMetadatas`"
  - $X_RESULT_ERROR_INVALID_SIZE:
      - "`NULL != pProperties && NULL != pProperties->pMetadatas && pProperties->count == 0`"
  - $X_RESULT_ERROR_INVALID_BINARY
  - $X_RESULT_ERROR_COMPILER_NOT_AVAILABLE
  - $X_RESULT_ERROR_INVALID_SIZE:
      - "`length == 0`"
---
type: function
ordinal: "1"
class: $xProgram
name: CreateWithBinary
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: numDevices, type: uint32_t, desc: "[in]" }
  - { name: phDevices, type: "$x_device_handle_t*", desc: "[in][range(0, numDevices)]" }
  - { name: pLengths, type: "size_t*", desc: "[in][range(0, numDevices)]" }
  - { name: ppBinaries, type: "const uint8_t**", desc: "[in][range(0, numDevices)]" }
  - { name: pProperties, type: "const $x_program_properties_t*", desc: "[in][optional]" }
  - { name: phProgram, type: "$x_program_handle_t*", desc: "[out][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_NULL_POINTER:
      - "`NULL != pProperties && pProperties->count > 0 && NULL == pProperties->pMetadatas`"
  - $X_RESULT_ERROR_INVALID_SIZE:
      - "`NULL != pProperties && NULL != pProperties->pMetadatas && pProperties->count == 0`"
      - "`numDevices == 0`"
  - $X_RESULT_ERROR_INVALID_NATIVE_BINARY
---
type: function
ordinal: "2"
class: $xProgram
name: Build
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: hProgram, type: $x_program_handle_t, desc: "[in]" }
  - { name: pOptions, type: "const char*", desc: "[in][optional]" }
returns:
  - $X_RESULT_ERROR_INVALID_PROGRAM
  - $X_RESULT_ERROR_PROGRAM_BUILD_FAILURE
---
type: function
ordinal: "3"
class: $xProgram
name: Compile
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: hProgram, type: $x_program_handle_t, desc: "[in][out]" }
  - { name: pOptions, type: "const char*", desc: "[in][optional]" }
returns:
  - $X_RESULT_ERROR_INVALID_PROGRAM
  - $X_RESULT_ERROR_PROGRAM_BUILD_FAILURE
---
type: function
ordinal: "4"
class: $xProgram
name: Link
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: count, type: uint32_t, desc: "[in]" }
  - { name: phPrograms, type: "const $x_program_handle_t*", desc: "[in][range(0, count)]" }
  - { name: pOptions, type: "const char*", desc: "[in][optional]" }
  - { name: phProgram, type: "$x_program_handle_t*", desc: "[out][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_PROGRAM
  - $X_RESULT_ERROR_INVALID_SIZE:
      - "`count == 0`"
  - $X_RESULT_ERROR_PROGRAM_LINK_FAILURE
---
type: function
ordinal: "5"
class: $xProgram
name: Retain
params:
  - { name: hProgram, type: $x_program_handle_t, desc: "[in][retain]" }
---
type: function
ordinal: "6"
class: $xProgram
name: Release
params:
  - { name: hProgram, type: $x_program_handle_t, desc: "[in][release]" }
---
type: function
ordinal: "7"
class: $xProgram
name: GetFunctionPointer
params:
  - { name: hDevice, type: $x_device_handle_t, desc: "[in]" }
  - { name: hProgram, type: $x_program_handle_t, desc: "[in]" }
  - { name: pFunctionName, type: "const char*", desc: "[in]" }
  - { name: ppFunctionPointer, type: "void**", desc: "[out]" }
returns:
  - $X_RESULT_ERROR_INVALID_KERNEL_NAME
  - $X_RESULT_ERROR_FUNCTION_ADDRESS_NOT_AVAILABLE
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
---
type: function
ordinal: "7"
class: $xProgram
name: GetGlobalVariablePointer
params:
  - { name: hDevice, type: $x_device_handle_t, desc: "[in]" }
  - { name: hProgram, type: $x_program_handle_t, desc: "[in]" }
  - { name: pGlobalVariableName, type: "const char*", desc: "[in]" }
  - { name: pGlobalVariableSizeRet, type: "size_t*", desc: "[out][optional]" }
  - { name: ppGlobalVariablePointerRet, type: "void**", desc: "[out]" }
returns:
  - $X_RESULT_ERROR_INVALID_VALUE
---
type: enum
class: $xProgram
name: $x_program_info_t
typed_etors: true
etors:
  - { name: REFERENCE_COUNT, desc: "[uint32_t]" }
  - { name: CONTEXT, desc: "[$x_context_handle_t]" }
  - { name: NUM_DEVICES, desc: "[uint32_t]" }
  - { name: DEVICES, desc: "[$x_device_handle_t[]]" }
  - { name: IL, desc: "[char[]]" }
  - { name: BINARY_SIZES, desc: "[size_t[]]" }
  - { name: BINARIES, desc: "[unsigned char *[]]" }
  - { name: NUM_KERNELS, desc: "[size_t][optional-query]" }
  - { name: KERNEL_NAMES, desc: "[char[]][optional-query]" }
---
type: function
ordinal: "7"
class: $xProgram
name: GetInfo
params:
  - { name: hProgram, type: $x_program_handle_t, desc: "[in]" }
  - { name: propName, type: $x_program_info_t, desc: "[in]" }
  - { name: propSize, type: size_t, desc: "[in]" }
  - { name: pPropValue, type: "void*", desc: "[in,out][optional][typename(propName, propSize)]" }
  - { name: pPropSizeRet, type: "size_t*", desc: "[out][optional]" }
returns:
  - $X_RESULT_ERROR_UNSUPPORTED_ENUMERATION
  - $X_RESULT_ERROR_INVALID_SIZE:
      - "`propSize == 0 && pPropValue != NULL`"
  - $X_RESULT_ERROR_INVALID_NULL_POINTER:
      - "`propSize != 0 && pPropValue == NULL`"
      - "`pPropValue == NULL && pPropSizeRet == NULL`"
  - $X_RESULT_ERROR_INVALID_PROGRAM
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
---
type: enum
class: $xProgram
name: $x_program_build_status_t
etors:
  - { name: NONE }
  - { name: ERROR }
  - { name: SUCCESS }
  - { name: IN_PROGRESS }
---
type: enum
class: $xProgram
name: $x_program_binary_type_t
etors:
  - { name: NONE }
  - { name: COMPILED_OBJECT }
  - { name: LIBRARY }
  - { name: EXECUTABLE }
---
type: enum
class: $xProgram
name: $x_program_build_info_t
typed_etors: true
etors:
  - { name: STATUS, desc: "[$x_program_build_status_t]" }
  - { name: OPTIONS, desc: "[char[]]" }
  - { name: LOG, desc: "[char[]]" }
  - { name: BINARY_TYPE, desc: "[$x_program_binary_type_t]" }
---
type: function
ordinal: "7"
class: $xProgram
name: GetBuildInfo
params:
  - { name: hProgram, type: $x_program_handle_t, desc: "[in]" }
  - { name: hDevice, type: $x_device_handle_t, desc: "[in]" }
  - { name: propName, type: $x_program_build_info_t, desc: "[in]" }
  - { name: propSize, type: size_t, desc: "[in]" }
  - { name: pPropValue, type: "void*", desc: "[in,out][optional][typename(propName, propSize)]" }
  - { name: pPropSizeRet, type: "size_t*", desc: "[out][optional]" }
---
type: struct
class: $xProgram
name: $x_specialization_constant_info_t
members:
  - { name: id, type: uint32_t, desc: "[in]" }
  - { name: size, type: size_t, desc: "[in]" }
  - { name: pValue, type: "const void*", desc: "[in]" }
---
type: function
ordinal: "7"
class: $xProgram
name: SetSpecializationConstants
params:
  - { name: hProgram, type: $x_program_handle_t, desc: "[in]" }
  - { name: count, type: uint32_t, desc: "[in]" }
  - { name: pSpecConstants, type: "const $x_specialization_constant_info_t*", desc: "[in][range(0, count)]" }
returns:
  - $X_RESULT_ERROR_INVALID_SIZE:
      - "`count == 0`"
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
  - $X_RESULT_ERROR_INVALID_VALUE
  - $X_RESULT_ERROR_INVALID_SPEC_ID
---
type: function
ordinal: "7"
class: $xProgram
name: GetNativeHandle
params:
  - { name: hProgram, type: $x_program_handle_t, desc: "[in]" }
  - { name: phNativeProgram, type: "$x_native_handle_t*", desc: "[out]" }
returns:
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
---
type: struct
class: $xProgram
name: $x_program_native_properties_t
base: $x_base_properties_t
members:
  - { name: isNativeHandleOwned, type: bool, desc: "[in]" }
---
type: function
ordinal: "7"
class: $xProgram
name: CreateWithNativeHandle
params:
  - { name: hNativeProgram, type: $x_native_handle_t, desc: "[in][nocheck]" }
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: pProperties, type: "const $x_program_native_properties_t*", desc: "[in][optional]" }
  - { name: phProgram, type: "$x_program_handle_t*", desc: "[out][alloc]" }
returns:
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
