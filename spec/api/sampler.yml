# Facts of the oneAPI Unified Runtime API (see NOTICE), written by `urcts spec import`.
# A re-import replaces this file.
---
type: header
ordinal: "4"
---
type: enum
class: $xSampler
name: $x_sampler_filter_mode_t
etors:
  - { name: NEAREST }
  - { name: LINEAR }
---
type: enum
class: $xSampler
name: $x_sampler_addressing_mode_t
etors:
  - { name: NONE, value: "0" }
  - { name: CLAMP_TO_EDGE, value: "1" }
  - { name: CLAMP, value: "2" }
  - { name: REPEAT, value: "3" }
  - { name: MIRRORED_REPEAT, value: "4" }
---
type: enum
class: $xSampler
name: $x_sampler_info_t
typed_etors: true
etors:
  - { name: REFERENCE_COUNT, desc: "[uint32_t]" }
  - { name: CONTEXT, desc: "[$x_context_handle_t]" }
  - { name: NORMALIZED_COORDS, desc: "[$x_bool_t]" }
  - { name: ADDRESSING_MODE, desc: "[$x_sampler_addressing_mode_t]" }
  - { name: FILTER_MODE, desc: "[$x_sampler_filter_mode_t]" }
---
type: struct
class: $xSampler
name: $x_sampler_desc_t
base: $x_base_desc_t
members:
  - { name: normalizedCoords, type: bool, desc: "[in]" }
  - { name: addressingMode, type: $x_sampler_addressing_mode_t, desc: "[in]" }
  - { name: filterMode, type: $x_sampler_filter_mode_t, desc: "[in]" }
---
type: function
ordinal: "0"
class: $xSampler
name: Create
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: pDesc, type: "const $x_sampler_desc_t*", desc: "[in]" }
  - { name: phSampler, type: "$x_sampler_handle_t*", desc: "[out][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_CONTEXT
  - $X_RESULT_ERROR_INVALID_VALUE
  - $X_RESULT_ERROR_INVALID_OPERATION
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
---
type: function
ordinal: "0"
class: $xSampler
name: Retain
params:
  - { name: hSampler, type: $x_sampler_handle_t, desc: "[in][retain]" }
returns:
  - $X_RESULT_ERROR_INVALID_SAMPLER
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
---
type: function
ordinal: "0"
class: $xSampler
name: Release
params:
  - { name: hSampler, type: $x_sampler_handle_t, desc: "[in][release]" }
returns:
  - $X_RESULT_ERROR_INVALID_SAMPLER
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
---
type: function
ordinal: "0"
class: $xSampler
name: GetInfo
params:
  - { name: hSampler, type: $x_sampler_handle_t, desc: "[in]" }
  - { name: propName, type: $x_sampler_info_t, desc: "[in]" }
  - { name: propSize, type: size_t, desc: "[in]" }
  - { name: pPropValue, type: "void*", desc: "[out][typename(propName, propSize)][optional]" }
  - { name: pPropSizeRet, type: "size_t*", desc: "[out][optional]" }
returns:
  - $X_RESULT_ERROR_UNSUPPORTED_ENUMERATION
  - $X_RESULT_ERROR_INVALID_SIZE:
      - "`propSize == 0 && pPropValue != NULL`"
  - $X_RESULT_ERROR_INVALID_NULL_POINTER:
      - "`propSize != 0 && pPropValue == NULL`"
      - "`pPropValue == NULL && pPropSizeRet == NULL`"
  - $X_RESULT_ERROR_INVALID_SAMPLER
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
---
type: function
ordinal: "0"
class: $xSampler
name: GetNativeHandle
params:
  - { name: hSampler, type: $x_sampler_handle_t, desc: "[in]" }
  - { name: phNativeSampler, type: "$x_native_handle_t*", desc: "[out]" }
returns:
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
---
type: struct
class: $xSampler
name: $x_sampler_native_properties_t
base: $x_base_properties_t
members:
  - { name: isNativeHandleOwned, type: bool, desc: "[in]" }
---
type: function
ordinal: "0"
class: $xSampler
name: CreateWithNativeHandle
params:
  - { name: hNativeSampler, type: $x_native_handle_t, desc: "[in][nocheck]" }
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: pProperties, type: "const $x_sampler_native_properties_t*", desc: "[in][optional]" }
  - { name: phSampler, type: "$x_sampler_handle_t*", desc: "[out][alloc]" }
returns:
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
