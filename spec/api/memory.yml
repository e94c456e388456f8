# Facts of the oneAPI Unified Runtime API (see NOTICE), written by `urcts spec import`.
# A re-import replaces this file.
---
type: header
ordinal: "4"
---
type: enum
class: $xMem
name: $x_mem_flags_t
etors:
  - { name: READ_WRITE, value: "$X_BIT(0)" }
  - { name: WRITE_ONLY, value: "$X_BIT(1)" }
  - { name: READ_ONLY, value: "$X_BIT(2)" }
  - { name: USE_HOST_POINTER, value: "$X_BIT(3)" }
  - { name: ALLOC_HOST_POINTER, value: "$X_BIT(4)" }
  - { name: ALLOC_COPY_HOST_POINTER, value: "$X_BIT(5)" }
---
type: enum
class: $xMem
name: $x_mem_type_t
etors:
  - { name: IMAGE2D }
  - { name: IMAGE3D }
  - { name: IMAGE2D_ARRAY }
  - { name: IMAGE1D }
  - { name: IMAGE1D_ARRAY }
---
type: enum
class: $xMem
name: $x_mem_info_t
typed_etors: true
etors:
  - { name: SIZE, desc: "[size_t]" }
  - { name: CONTEXT, desc: "[$x_context_handle_t]" }
  - { name: REFERENCE_COUNT, desc: "[uint32_t]" }
---
type: enum
class: $xMem
name: $x_image_channel_order_t
etors:
  - { name: A }
  - { name: R }
  - { name: RG }
  - { name: RA }
  - { name: RGB }
  - { name: RGBA }
  - { name: BGRA }
  - { name: ARGB }
  - { name: ABGR }
  - { name: INTENSITY }
  - { name: LUMINANCE }
  - { name: RX }
  - { name: RGX }
  - { name: RGBX }
  - { name: SRGBA }
---
type: enum
class: $xMem
name: $x_image_channel_type_t
etors:
  - { name: SNORM_INT8 }
  - { name: SNORM_INT16 }
  - { name: UNORM_INT8 }
  - { name: UNORM_INT16 }
  - { name: UNORM_SHORT_565 }
  - { name: UNORM_SHORT_555 }
  - { name: INT_101010 }
  - { name: SIGNED_INT8 }
  - { name: SIGNED_INT16 }
  - { name: SIGNED_INT32 }
  - { name: UNSIGNED_INT8 }
  - { name: UNSIGNED_INT16 }
  - { name: UNSIGNED_INT32 }
  - { name: HALF_FLOAT }
  - { name: FLOAT }
---
type: enum
class: $xMem
name: $x_image_info_t
typed_etors: true
etors:
  - { name: FORMAT, desc: "[$x_image_format_t]" }
  - { name: ELEMENT_SIZE, desc: "[size_t]" }
  - { name: ROW_PITCH, desc: "[size_t]" }
  - { name: SLICE_PITCH, desc: "[size_t]" }
  - { name: WIDTH, desc: "[size_t]" }
  - { name: HEIGHT, desc: "[size_t]" }
  - { name: DEPTH, desc: "[size_t]" }
  - { name: ARRAY_SIZE, desc: "[size_t]" }
  - { name: NUM_MIP_LEVELS, desc: "[uint32_t]" }
  - { name: NUM_SAMPLES, desc: "[uint32_t]" }
---
type: struct
class: $xMem
name: $x_image_format_t
members:
  - { name: channelOrder, type: $x_image_channel_order_t, desc: "[in]" }
  - { name: channelType, type: $x_image_channel_type_t, desc: "[in]" }
---
type: struct
class: $xMem
name: $x_image_desc_t
base: $x_base_desc_t
members:
  - { name: type, type: $x_mem_type_t, desc: "[in][nocheck]" }
  - { name: width, type: size_t, desc: "[in]" }
  - { name: height, type: size_t, desc: "[in]" }
  - { name: depth, type: size_t, desc: "[in]" }
  - { name: arraySize, type: size_t, desc: "[in]" }
  - { name: rowPitch, type: size_t, desc: "[in]" }
  - { name: slicePitch, type: size_t, desc: "[in]" }
  - { name: numMipLevel, type: uint32_t, desc: "[in]" }
  - { name: numSamples, type: uint32_t, desc: "[in]" }
---
type: function
ordinal: "0"
class: $xMem
name: ImageCreate
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: flags, type: $x_mem_flags_t, desc: "[in]" }
  - { name: pImageFormat, type: "const $x_image_format_t*", desc: "[in]" }
  - { name: pImageDesc, type: "const $x_image_desc_t*", desc: "[in]" }
  - { name: pHost, type: "void*", desc: "[in][optional]" }
  - { name: phMem, type: "$x_mem_handle_t*", desc: "[out][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_CONTEXT
  - $X_RESULT_ERROR_INVALID_VALUE
  - $X_RESULT_ERROR_INVALID_IMAGE_FORMAT_DESCRIPTOR:
      - "`pImageDesc && UR_STRUCTURE_TYPE_IMAGE_DESC != pImageDesc->stype`"
      - "`pImageDesc && UR_MEM_TYPE_IMAGE1D_ARRAY < pImageDesc->type`"
      - "`pImageDesc && pImageDesc->numMipLevel != 0`"
      - "`pImageDesc && pImageDesc->numSamples != 0`"
      - "`pImageDesc && pImageDesc->rowPitch != 0 && pHost == nullptr`"
      - "`pImageDesc && pImageDesc->slicePitch != 0 && pHost == nullptr`"
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
  - $X_RESULT_ERROR_INVALID_IMAGE_SIZE
  - $X_RESULT_ERROR_INVALID_OPERATION
  - $X_RESULT_ERROR_INVALID_HOST_PTR:
      - "`pHost == NULL && (flags & (UR_MEM_FLAG_USE_HOST_POINTER | UR_MEM_FLAG_ALLOC_COPY_HOST_POINTER)) != 0`"
      - "`pHost != NULL && (flags & (UR_MEM_FLAG_USE_HOST_POINTER | UR_MEM_FLAG_ALLOC_COPY_HOST_POINTER)) == 0`"
  - $X_RESULT_ERROR_UNSUPPORTED_IMAGE_FORMAT
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: struct
class: $xMem
name: $x_buffer_properties_t
base: $x_base_properties_t
members:
  - { name: pHost, type: "void*", desc: "[in][optional]" }
---
type: struct
class: $xMem
name: $x_buffer_channel_properties_t
base: $x_base_properties_t
members:
  - { name: channel, type: uint32_t, desc: "[in]" }
---
type: struct
class: $xMem
name: $x_buffer_alloc_location_properties_t
base: $x_base_properties_t
members:
  - { name: location, type: uint32_t, desc: "[in]" }
---
type: function
ordinal: "0"
class: $xMem
name: BufferCreate
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: flags, type: $x_mem_flags_t, desc: "[in]" }
  - { name: size, type: size_t, desc: "[in]" }
  - { name: pProperties, type: "const $x_buffer_properties_t*", desc: "[in][optional]" }
  - { name: phBuffer, type: "$x_mem_handle_t*", desc: "[out][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_CONTEXT
  - $X_RESULT_ERROR_INVALID_VALUE
  - $X_RESULT_ERROR_INVALID_BUFFER_SIZE:
      - "`size == 0`"
  - $X_RESULT_ERROR_INVALID_HOST_PTR:
      - "`pProperties == NULL && (flags & (UR_MEM_FLAG_USE_HOST_POINTER | UR_MEM_FLAG_ALLOC_COPY_HOST_POINTER)) != 0`"
      - "`pProperties != NULL && pProperties->pHost == NULL && (flags & (UR_MEM_FLAG_USE_HOST_POINTER | UR_MEM_FLAG_ALLOC_COPY_HOST_POINTER)) != 0`"
      - "`pProperties != NULL && pProperties->pHost != NULL && (flags & (UR_MEM_FLAG_USE_HOST_POINTER | UR_MEM_FLAG_ALLOC_COPY_HOST_POINTER)) == 0`"
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
ordinal: "0"
class: $xMem
name: Retain
params:
  - { name: hMem, type: $x_mem_handle_t, desc: "[in][retain]" }
returns:
  - $X_RESULT_ERROR_INVALID_MEM_OBJECT
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
ordinal: "0"
class: $xMem
name: Release
params:
  - { name: hMem, type: $x_mem_handle_t, desc: "[in][release]" }
returns:
  - $X_RESULT_ERROR_INVALID_MEM_OBJECT
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
---
type: struct
class: $xMem
name: $x_buffer_region_t
base: $x_base_desc_t
members:
  - { name: origin, type: size_t, desc: "[in]" }
  - { name: size, type: size_t, desc: "[in]" }
---
type: enum
class: $xMem
name: $x_buffer_create_type_t
etors:
  - { name: REGION, value: "0" }
---
type: function
ordinal: "0"
class: $xMem
name: BufferPartition
params:
  - { name: hBuffer, type: $x_mem_handle_t, desc: "[in]" }
  - { name: flags, type: $x_mem_flags_t, desc: "[in]" }
  - { name: bufferCreateType, type: $x_buffer_create_type_t, desc: "[in]" }
  - { name: pRegion, type: "const $x_buffer_region_t*", desc: "[in]" }
  - { name: phMem, type: "$x_mem_handle_t*", desc: "[out]" }
returns:
  - $X_RESULT_ERROR_INVALID_MEM_OBJECT
  - $X_RESULT_ERROR_OBJECT_ALLOCATION_FAILURE
  - $X_RESULT_ERROR_INVALID_VALUE
  - $X_RESULT_ERROR_INVALID_BUFFER_SIZE:
      - "`pRegion && pRegion->size == 0`"
  - $X_RESULT_ERROR_INVALID_HOST_PTR
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
ordinal: "0"
class: $xMem
name: GetNativeHandle
params:
  - { name: hMem, type: $x_mem_handle_t, desc: "[in]" }
  - { name: hDevice, type: $x_device_handle_t, desc: "[in][optional]" }
  - { name: phNativeMem, type: "$x_native_handle_t*", desc: "[out]" }
returns:
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
  - $X_RESULT_ERROR_INVALID_NULL_HANDLE
---
type: struct
class: $xMem
name: $x_mem_native_properties_t
base: $x_base_properties_t
members:
  - { name: isNativeHandleOwned, type: bool, desc: "[in]" }
---
type: function
ordinal: "0"
class: $xMem
name: BufferCreateWithNativeHandle
params:
  - { name: hNativeMem, type: $x_native_handle_t, desc: "[in][nocheck]" }
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: pProperties, type: "const $x_mem_native_properties_t*", desc: "[in][optional]" }
  - { name: phMem, type: "$x_mem_handle_t*", desc: "[out][alloc]" }
returns:
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
---
type: function
ordinal: "0"
class: $xMem
name: ImageCreateWithNativeHandle
params:
  - { name: hNativeMem, type: $x_native_handle_t, desc: "[in][nocheck]" }
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: pImageFormat, type: "const $x_image_format_t*", desc: "[in]" }
  - { name: pImageDesc, type: "const $x_image_desc_t*", desc: "[in]" }
  - { name: pProperties, type: "const $x_mem_native_properties_t*", desc: "[in][optional]" }
  - { name: phMem, type: "$x_mem_handle_t*", desc: "[out]" }
returns:
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
---
type: function
ordinal: "0"
class: $xMem
name: GetInfo
params:
  - { name: hMemory, type: $x_mem_handle_t, desc: "[in]" }
  - { name: propName, type: $x_mem_info_t, desc: "[in]" }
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
  - $X_RESULT_ERROR_INVALID_MEM_OBJECT
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
---
type: function
ordinal: "0"
class: $xMem
name: ImageGetInfo
params:
  - { name: hMemory, type: $x_mem_handle_t, desc: "[in]" }
  - { name: propName, type: $x_image_info_t, desc: "[in]" }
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
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
  - $X_RESULT_ERROR_INVALID_MEM_OBJECT
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
