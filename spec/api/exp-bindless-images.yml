# Facts of the oneAPI Unified Runtime API (see NOTICE), written by `urcts spec import`.
# A re-import replaces this file.
---
type: header
ordinal: "99"
---
type: handle
class: $xBindlessImages
name: $x_exp_image_native_handle_t
---
type: handle
class: $xBindlessImages
name: $x_exp_image_mem_native_handle_t
---
type: handle
class: $xBindlessImages
name: $x_exp_external_mem_handle_t
---
type: handle
class: $xBindlessImages
name: $x_exp_external_semaphore_handle_t
---
type: enum
name: $x_device_info_t
typed_etors: true
extend: true
etors:
  - { name: BINDLESS_IMAGES_SUPPORT_EXP, value: "0x2000", desc: "[$x_bool_t]" }
  - { name: BINDLESS_IMAGES_SHARED_USM_SUPPORT_EXP, value: "0x2001", desc: "[$x_bool_t]" }
  - { name: BINDLESS_IMAGES_1D_USM_SUPPORT_EXP, value: "0x2002", desc: "[$x_bool_t]" }
  - { name: BINDLESS_IMAGES_2D_USM_SUPPORT_EXP, value: "0x2003", desc: "[$x_bool_t]" }
  - { name: IMAGE_PITCH_ALIGN_EXP, value: "0x2004", desc: "[uint32_t]" }
  - { name: MAX_IMAGE_LINEAR_WIDTH_EXP, value: "0x2005", desc: "[size_t]" }
  - { name: MAX_IMAGE_LINEAR_HEIGHT_EXP, value: "0x2006", desc: "[size_t]" }
  - { name: MAX_IMAGE_LINEAR_PITCH_EXP, value: "0x2007", desc: "[size_t]" }
  - { name: MIPMAP_SUPPORT_EXP, value: "0x2008", desc: "[$x_bool_t]" }
  - { name: MIPMAP_ANISOTROPY_SUPPORT_EXP, value: "0x2009", desc: "[$x_bool_t]" }
  - { name: MIPMAP_MAX_ANISOTROPY_EXP, value: "0x200A", desc: "[uint32_t]" }
  - { name: MIPMAP_LEVEL_REFERENCE_SUPPORT_EXP, value: "0x200B", desc: "[$x_bool_t]" }
  - { name: EXTERNAL_MEMORY_IMPORT_SUPPORT_EXP, value: "0x200C", desc: "[$x_bool_t]" }
  - { name: EXTERNAL_SEMAPHORE_IMPORT_SUPPORT_EXP, value: "0x200E", desc: "[$x_bool_t]" }
  - { name: CUBEMAP_SUPPORT_EXP, value: "0x2010", desc: "[$x_bool_t]" }
  - { name: CUBEMAP_SEAMLESS_FILTERING_SUPPORT_EXP, value: "0x2011", desc: "[$x_bool_t]" }
  - { name: BINDLESS_SAMPLED_IMAGE_FETCH_1D_USM_SUPPORT_EXP, value: "0x2012", desc: "[$x_bool_t]" }
  - { name: BINDLESS_SAMPLED_IMAGE_FETCH_1D_SUPPORT_EXP, value: "0x2013", desc: "[$x_bool_t]" }
  - { name: BINDLESS_SAMPLED_IMAGE_FETCH_2D_USM_SUPPORT_EXP, value: "0x2014", desc: "[$x_bool_t]" }
  - { name: BINDLESS_SAMPLED_IMAGE_FETCH_2D_SUPPORT_EXP, value: "0x2015", desc: "[$x_bool_t]" }
  - { name: BINDLESS_SAMPLED_IMAGE_FETCH_3D_SUPPORT_EXP, value: "0x2017", desc: "[$x_bool_t]" }
  - { name: IMAGE_ARRAY_SUPPORT_EXP, value: "0x2019", desc: "[$x_bool_t]" }
  - { name: BINDLESS_UNIQUE_ADDRESSING_PER_DIM_SUPPORT_EXP, value: "0x201A", desc: "[$x_bool_t]" }
  - { name: BINDLESS_SAMPLE_1D_USM_SUPPORT_EXP, value: "0x201B", desc: "[$x_bool_t]" }
  - { name: BINDLESS_SAMPLE_2D_USM_SUPPORT_EXP, value: "0x201C", desc: "[$x_bool_t]" }
  - { name: BINDLESS_IMAGES_GATHER_SUPPORT_EXP, value: "0x201D", desc: "[$x_bool_t]" }
---
type: enum
name: $x_structure_type_t
extend: true
etors:
  - { name: EXP_SAMPLER_MIP_PROPERTIES, value: "0x2000" }
  - { name: EXP_EXTERNAL_MEM_DESC, value: "0x2001" }
  - { name: EXP_EXTERNAL_SEMAPHORE_DESC, value: "0x2002" }
  - { name: EXP_FILE_DESCRIPTOR, value: "0x2003" }
  - { name: EXP_WIN32_HANDLE, value: "0x2004" }
  - { name: EXP_SAMPLER_ADDR_MODES, value: "0x2005" }
  - { name: EXP_SAMPLER_CUBEMAP_PROPERTIES, value: "0x2006" }
  - { name: EXP_IMAGE_COPY_REGION, value: "0x2007" }
  - { name: EXP_WIN32_NAME, value: "0x2008" }
  - { name: EXP_IMAGE_USER_PITCH_DESC, value: "0x2009" }
---
type: enum
name: $x_command_t
extend: true
etors:
  - { name: EXTERNAL_SEMAPHORE_WAIT_EXP, value: "0x2000" }
  - { name: EXTERNAL_SEMAPHORE_SIGNAL_EXP, value: "0x2001" }
---
type: enum
class: $xBindlessImages
name: $x_exp_image_copy_flags_t
etors:
  - { name: HOST_TO_DEVICE }
  - { name: DEVICE_TO_HOST }
  - { name: DEVICE_TO_DEVICE }
  - { name: HOST_TO_HOST }
---
type: enum
class: $xBindlessImages
name: $x_exp_image_copy_input_types_t
etors:
  - { name: MEM_TO_IMAGE }
  - { name: IMAGE_TO_MEM }
  - { name: MEM_TO_MEM }
  - { name: IMAGE_TO_IMAGE }
---
type: enum
name: $x_mem_type_t
extend: true
etors:
  - { name: IMAGE_CUBEMAP_EXP, value: "0x2000" }
---
type: enum
name: $x_mem_type_t
extend: true
etors:
  - { name: IMAGE_GATHER_EXP, value: "0x2001" }
---
type: enum
class: $xBindlessImages
name: $x_exp_sampler_cubemap_filter_mode_t
etors:
  - { name: DISJOINTED }
  - { name: SEAMLESS }
---
type: enum
class: $xBindlessImages
name: $x_exp_external_mem_type_t
etors:
  - { name: OPAQUE_FD }
  - { name: WIN32_NT }
  - { name: WIN32_NT_DX12_RESOURCE }
  - { name: DMA_BUF }
  - { name: WIN32_NT_DX11_RESOURCE }
---
type: enum
class: $xBindlessImages
name: $x_exp_external_semaphore_type_t
etors:
  - { name: OPAQUE_FD }
  - { name: WIN32_NT }
  - { name: WIN32_NT_DX12_FENCE }
  - { name: TIMELINE_FD }
  - { name: TIMELINE_WIN32_NT }
  - { name: WIN32_NT_DX11_FENCE }
---
type: enum
class: $xBindlessImages
name: $x_exp_image_mem_type_t
etors:
  - { name: USM_POINTER }
  - { name: OPAQUE_HANDLE }
---
type: struct
name: $x_exp_file_descriptor_t
base: $x_base_desc_t
members:
  - { name: fd, type: int, desc: "[in]" }
---
type: struct
name: $x_exp_win32_handle_t
base: $x_base_desc_t
members:
  - { name: handle, type: "void*", desc: "[in]" }
---
type: struct
name: $x_exp_win32_name_t
base: $x_base_desc_t
members:
  - { name: name, type: "const void*", desc: "[in]" }
---
type: struct
class: $xBindlessImages
name: $x_exp_sampler_mip_properties_t
base: $x_base_properties_t
members:
  - { name: minMipmapLevelClamp, type: float, desc: "[in]" }
  - { name: maxMipmapLevelClamp, type: float, desc: "[in]" }
  - { name: maxAnisotropy, type: float, desc: "[in]" }
  - { name: mipFilterMode, type: $x_sampler_filter_mode_t, desc: "[in]" }
---
type: struct
class: $xBindlessImages
name: $x_exp_sampler_addr_modes_t
base: $x_base_properties_t
members:
  - { name: addrModes, type: "$x_sampler_addressing_mode_t[3]", desc: "[in]" }
---
type: struct
class: $xBindlessImages
name: $x_exp_sampler_cubemap_properties_t
base: $x_base_properties_t
members:
  - { name: cubemapFilterMode, type: $x_exp_sampler_cubemap_filter_mode_t, desc: "[in]" }
---
type: struct
class: $xBindlessImages
name: $x_exp_external_mem_desc_t
base: $x_base_desc_t
---
type: struct
class: $xBindlessImages
name: $x_exp_external_semaphore_desc_t
base: $x_base_desc_t
---
type: struct
name: $x_exp_image_copy_region_t
base: $x_base_desc_t
members:
  - { name: srcOffset, type: ur_rect_offset_t, desc: "[in]" }
  - { name: dstOffset, type: ur_rect_offset_t, desc: "[in]" }
  - { name: copyExtent, type: ur_rect_region_t, desc: "[in]" }
---
type: struct
class: $xBindlessImages
name: $x_exp_image_user_pitch_desc_t
base: $x_base_desc_t
members:
  - { name: rowPitch, type: size_t, desc: "[in]" }
  - { name: slicePitch, type: size_t, desc: "[in]" }
---
type: function
ordinal: "0"
class: $xUSM
name: PitchedAllocExp
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: hDevice, type: $x_device_handle_t, desc: "[in]" }
  - { name: pUSMDesc, type: "const $x_usm_desc_t*", desc: "[in][optional]" }
  - { name: pool, type: $x_usm_pool_handle_t, desc: "[in][optional]" }
  - { name: widthInBytes, type: size_t, desc: "[in]" }
  - { name: height, type: size_t, desc: "[in]" }
  - { name: elementSizeBytes, type: size_t, desc: "[in]" }
  - { name: ppMem, type: "void**", desc: "[out]" }
  - { name: pResultPitch, type: "size_t*", desc: "[out]" }
returns:
  - $X_RESULT_ERROR_INVALID_CONTEXT
  - $X_RESULT_ERROR_INVALID_VALUE:
      - "`pUSMDesc && pUSMDesc->align != 0 && ((pUSMDesc->align & (pUSMDesc->align-1)) != 0)`"
  - $X_RESULT_ERROR_INVALID_USM_SIZE:
      - "`widthInBytes == 0`"
  - $X_RESULT_ERROR_INVALID_OPERATION
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
ordinal: "0"
class: $xBindlessImages
name: UnsampledImageHandleDestroyExp
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: hDevice, type: $x_device_handle_t, desc: "[in]" }
  - { name: hImage, type: $x_exp_image_native_handle_t, desc: "[in][release]" }
returns:
  - $X_RESULT_ERROR_INVALID_CONTEXT
  - $X_RESULT_ERROR_INVALID_VALUE
---
type: function
ordinal: "0"
class: $xBindlessImages
name: SampledImageHandleDestroyExp
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: hDevice, type: $x_device_handle_t, desc: "[in]" }
  - { name: hImage, type: $x_exp_image_native_handle_t, desc: "[in][release]" }
returns:
  - $X_RESULT_ERROR_INVALID_CONTEXT
  - $X_RESULT_ERROR_INVALID_VALUE
---
type: function
ordinal: "0"
class: $xBindlessImages
name: ImageAllocateExp
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: hDevice, type: $x_device_handle_t, desc: "[in]" }
  - { name: pImageFormat, type: "const $x_image_format_t*", desc: "[in]" }
  - { name: pImageDesc, type: "const $x_image_desc_t*", desc: "[in]" }
  - { name: phImageMem, type: "$x_exp_image_mem_native_handle_t*", desc: "[out][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_CONTEXT
  - $X_RESULT_ERROR_INVALID_VALUE
  - $X_RESULT_ERROR_INVALID_IMAGE_FORMAT_DESCRIPTOR:
      - "`pImageDesc && UR_MEM_TYPE_IMAGE_CUBEMAP_EXP < pImageDesc->type`"
  - $X_RESULT_ERROR_INVALID_IMAGE_SIZE
  - $X_RESULT_ERROR_INVALID_OPERATION
---
type: function
ordinal: "0"
class: $xBindlessImages
name: ImageFreeExp
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: hDevice, type: $x_device_handle_t, desc: "[in]" }
  - { name: hImageMem, type: $x_exp_image_mem_native_handle_t, desc: "[in][release]" }
returns:
  - $X_RESULT_ERROR_INVALID_CONTEXT
  - $X_RESULT_ERROR_INVALID_VALUE
---
type: function
ordinal: "0"
class: $xBindlessImages
name: UnsampledImageCreateExp
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: hDevice, type: $x_device_handle_t, desc: "[in]" }
  - { name: hImageMem, type: $x_exp_image_mem_native_handle_t, desc: "[in]" }
  - { name: pImageFormat, type: "const $x_image_format_t*", desc: "[in]" }
  - { name: pImageDesc, type: "const $x_image_desc_t*", desc: "[in]" }
  - { name: phImage, type: "$x_exp_image_native_handle_t*", desc: "[out][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_CONTEXT
  - $X_RESULT_ERROR_INVALID_VALUE
  - $X_RESULT_ERROR_INVALID_IMAGE_FORMAT_DESCRIPTOR:
      - "`pImageDesc && UR_MEM_TYPE_IMAGE_CUBEMAP_EXP < pImageDesc->type`"
  - $X_RESULT_ERROR_INVALID_IMAGE_SIZE
  - $X_RESULT_ERROR_INVALID_OPERATION
  - $X_RESULT_ERROR_ADAPTER_SPECIFIC
---
type: function
ordinal: "0"
class: $xBindlessImages
name: SampledImageCreateExp
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: hDevice, type: $x_device_handle_t, desc: "[in]" }
  - { name: hImageMem, type: $x_exp_image_mem_native_handle_t, desc: "[in]" }
  - { name: pImageFormat, type: "const $x_image_format_t*", desc: "[in]" }
  - { name: pImageDesc, type: "const $x_image_desc_t*", desc: "[in]" }
  - { name: pSamplerDesc, type: "const $x_sampler_desc_t*", desc: "[in]" }
  - { name: phImage, type: "$x_exp_image_native_handle_t*", desc: "[out][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_CONTEXT
  - $X_RESULT_ERROR_INVALID_VALUE
  - $X_RESULT_ERROR_INVALID_IMAGE_FORMAT_DESCRIPTOR:
      - "`pImageDesc && UR_MEM_TYPE_IMAGE_CUBEMAP_EXP < pImageDesc->type`"
  - $X_RESULT_ERROR_INVALID_IMAGE_SIZE
  - $X_RESULT_ERROR_INVALID_SAMPLER
  - $X_RESULT_ERROR_INVALID_OPERATION
  - $X_RESULT_ERROR_ADAPTER_SPECIFIC
---
type: function
ordinal: "0"
class: $xBindlessImages
name: ImageCopyExp
params:
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in]" }
  - { name: pSrc, type: "const void*", desc: "[in]" }
  - { name: pDst, type: "void*", desc: "[in]" }
  - { name: pSrcImageDesc, type: "const $x_image_desc_t*", desc: "[in]" }
  - { name: pDstImageDesc, type: "const $x_image_desc_t*", desc: "[in]" }
  - { name: pSrcImageFormat, type: "const $x_image_format_t*", desc: "[in]" }
  - { name: pDstImageFormat, type: "const $x_image_format_t*", desc: "[in]" }
  - { name: pCopyRegion, type: "$x_exp_image_copy_region_t*", desc: "[in]" }
  - { name: imageCopyFlags, type: $x_exp_image_copy_flags_t, desc: "[in]" }
  - { name: imageCopyInputTypes, type: $x_exp_image_copy_input_types_t, desc: "[in]" }
  - { name: numEventsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][optional][range(0, numEventsInWaitList)]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out][optional][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_QUEUE
  - $X_RESULT_ERROR_INVALID_VALUE
  - $X_RESULT_ERROR_INVALID_IMAGE_FORMAT_DESCRIPTOR:
      - "`pSrcImageDesc && UR_MEM_TYPE_IMAGE_CUBEMAP_EXP < pSrcImageDesc->type`"
  - $X_RESULT_ERROR_INVALID_IMAGE_FORMAT_DESCRIPTOR:
      - "`pDstImageDesc && UR_MEM_TYPE_IMAGE_CUBEMAP_EXP < pDstImageDesc->type`"
  - $X_RESULT_ERROR_INVALID_IMAGE_SIZE
  - $X_RESULT_ERROR_INVALID_OPERATION
  - $X_RESULT_ERROR_INVALID_EVENT_WAIT_LIST:
      - "`phEventWaitList == NULL && numEventsInWaitList > 0`"
      - "`phEventWaitList != NULL && numEventsInWaitList == 0`"
---
type: function
ordinal: "0"
class: $xBindlessImages
name: ImageGetInfoExp
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: hImageMem, type: $x_exp_image_mem_native_handle_t, desc: "[in]" }
  - { name: propName, type: $x_image_info_t, desc: "[in]" }
  - { name: pPropValue, type: "void*", desc: "[out][optional]" }
  - { name: pPropSizeRet, type: "size_t*", desc: "[out][optional]" }
returns:
  - $X_RESULT_ERROR_UNSUPPORTED_ENUMERATION
  - $X_RESULT_ERROR_INVALID_SIZE
  - $X_RESULT_ERROR_INVALID_NULL_POINTER:
      - "`pPropValue == NULL && pPropSizeRet == NULL`"
  - $X_RESULT_ERROR_INVALID_DEVICE
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
---
type: function
ordinal: "0"
class: $xBindlessImages
name: GetImageMemoryHandleTypeSupportExp
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: hDevice, type: $x_device_handle_t, desc: "[in]" }
  - { name: pImageDesc, type: "const $x_image_desc_t*", desc: "[in]" }
  - { name: pImageFormat, type: "const $x_image_format_t*", desc: "[in]" }
  - { name: imageMemHandleType, type: $x_exp_image_mem_type_t, desc: "[in]" }
  - { name: pSupportedRet, type: "$x_bool_t*", desc: "[out]" }
returns:
  - $X_RESULT_ERROR_INVALID_DEVICE
  - $X_RESULT_ERROR_INVALID_CONTEXT
---
type: function
ordinal: "0"
class: $xBindlessImages
name: GetImageUnsampledHandleSupportExp
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: hDevice, type: $x_device_handle_t, desc: "[in]" }
  - { name: pImageDesc, type: "const $x_image_desc_t*", desc: "[in]" }
  - { name: pImageFormat, type: "const $x_image_format_t*", desc: "[in]" }
  - { name: imageMemHandleType, type: $x_exp_image_mem_type_t, desc: "[in]" }
  - { name: pSupportedRet, type: "$x_bool_t*", desc: "[out]" }
returns:
  - $X_RESULT_ERROR_INVALID_DEVICE
  - $X_RESULT_ERROR_INVALID_CONTEXT
---
type: function
ordinal: "0"
class: $xBindlessImages
name: GetImageSampledHandleSupportExp
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: hDevice, type: $x_device_handle_t, desc: "[in]" }
  - { name: pImageDesc, type: "const $x_image_desc_t*", desc: "[in]" }
  - { name: pImageFormat, type: "const $x_image_format_t*", desc: "[in]" }
  - { name: imageMemHandleType, type: $x_exp_image_mem_type_t, desc: "[in]" }
  - { name: pSupportedRet, type: "$x_bool_t*", desc: "[out]" }
returns:
  - $X_RESULT_ERROR_INVALID_DEVICE
  - $X_RESULT_ERROR_INVALID_CONTEXT
---
type: function
ordinal: "0"
class: $xBindlessImages
name: MipmapGetLevelExp
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: hDevice, type: $x_device_handle_t, desc: "[in]" }
  - { name: hImageMem, type: $x_exp_image_mem_native_handle_t, desc: "[in]" }
  - { name: mipmapLevel, type: uint32_t, desc: "[in]" }
  - { name: phImageMem, type: "$x_exp_image_mem_native_handle_t*", desc: "[out]" }
returns:
  - $X_RESULT_ERROR_INVALID_CONTEXT
  - $X_RESULT_ERROR_INVALID_VALUE
---
type: function
ordinal: "0"
class: $xBindlessImages
name: MipmapFreeExp
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: hDevice, type: $x_device_handle_t, desc: "[in]" }
  - { name: hMem, type: $x_exp_image_mem_native_handle_t, desc: "[in][release]" }
returns:
  - $X_RESULT_ERROR_INVALID_CONTEXT
  - $X_RESULT_ERROR_INVALID_VALUE
---
type: function
ordinal: "0"
class: $xBindlessImages
name: ImportExternalMemoryExp
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: hDevice, type: $x_device_handle_t, desc: "[in]" }
  - { name: size, type: size_t, desc: "[in]" }
  - { name: memHandleType, type: $x_exp_external_mem_type_t, desc: "[in]" }
  - { name: pExternalMemDesc, type: "$x_exp_external_mem_desc_t*", desc: "[in]" }
  - { name: phExternalMem, type: "$x_exp_external_mem_handle_t*", desc: "[out][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_CONTEXT
  - $X_RESULT_ERROR_INVALID_VALUE
  - $X_RESULT_ERROR_INVALID_MEM_OBJECT
---
type: function
ordinal: "0"
class: $xBindlessImages
name: MapExternalArrayExp
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: hDevice, type: $x_device_handle_t, desc: "[in]" }
  - { name: pImageFormat, type: "const $x_image_format_t*", desc: "[in]" }
  - { name: pImageDesc, type: "const $x_image_desc_t*", desc: "[in]" }
  - { name: hExternalMem, type: $x_exp_external_mem_handle_t, desc: "[in]" }
  - { name: phImageMem, type: "$x_exp_image_mem_native_handle_t*", desc: "[out]" }
returns:
  - $X_RESULT_ERROR_INVALID_CONTEXT
  - $X_RESULT_ERROR_INVALID_VALUE
  - $X_RESULT_ERROR_INVALID_IMAGE_FORMAT_DESCRIPTOR:
      - "`pImageDesc && UR_MEM_TYPE_IMAGE_CUBEMAP_EXP < pImageDesc->type`"
  - $X_RESULT_ERROR_INVALID_IMAGE_SIZE
  - $X_RESULT_ERROR_INVALID_OPERATION
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
ordinal: "0"
class: $xBindlessImages
name: MapExternalLinearMemoryExp
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: hDevice, type: $x_device_handle_t, desc: "[in]" }
  - { name: offset, type: uint64_t, desc: "[in]" }
  - { name: size, type: uint64_t, desc: "[in]" }
  - { name: hExternalMem, type: $x_exp_external_mem_handle_t, desc: "[in]" }
  - { name: ppRetMem, type: "void**", desc: "[out]" }
returns:
  - $X_RESULT_ERROR_INVALID_CONTEXT
  - $X_RESULT_ERROR_INVALID_VALUE
  - $X_RESULT_ERROR_INVALID_IMAGE_SIZE
  - $X_RESULT_ERROR_INVALID_OPERATION
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
ordinal: "0"
class: $xBindlessImages
name: ReleaseExternalMemoryExp
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: hDevice, type: $x_device_handle_t, desc: "[in]" }
  - { name: hExternalMem, type: $x_exp_external_mem_handle_t, desc: "[in][release]" }
returns:
  - $X_RESULT_ERROR_INVALID_CONTEXT
  - $X_RESULT_ERROR_INVALID_VALUE
---
type: function
ordinal: "0"
class: $xBindlessImages
name: FreeMappedLinearMemoryExp
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: hDevice, type: $x_device_handle_t, desc: "[in]" }
  - { name: pMem, type: "void *", desc: "[in][release]" }
returns:
  - $X_RESULT_ERROR_INVALID_CONTEXT
  - $X_RESULT_ERROR_INVALID_NULL_POINTER:
      - "`pMem == NULL`"
---
type: function
ordinal: "0"
class: $xBindlessImages
name: SupportsImportingHandleTypeExp
params:
  - { name: hDevice, type: $x_device_handle_t, desc: "[in]" }
  - { name: memHandleType, type: $x_exp_external_mem_type_t, desc: "[in]" }
  - { name: pSupportedRet, type: "$x_bool_t*", desc: "[out]" }
returns:
  - $X_RESULT_ERROR_INVALID_DEVICE
  - $X_RESULT_ERROR_INVALID_CONTEXT
---
type: function
ordinal: "0"
class: $xBindlessImages
name: ImportExternalSemaphoreExp
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: hDevice, type: $x_device_handle_t, desc: "[in]" }
  - { name: semHandleType, type: $x_exp_external_semaphore_type_t, desc: "[in]" }
  - { name: pExternalSemaphoreDesc, type: "$x_exp_external_semaphore_desc_t*", desc: "[in]" }
  - { name: phExternalSemaphore, type: "$x_exp_external_semaphore_handle_t*", desc: "[out][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_CONTEXT
  - $X_RESULT_ERROR_INVALID_VALUE
---
type: function
ordinal: "0"
class: $xBindlessImages
name: ReleaseExternalSemaphoreExp
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: hDevice, type: $x_device_handle_t, desc: "[in]" }
  - { name: hExternalSemaphore, type: $x_exp_external_semaphore_handle_t, desc: "[in][release]" }
returns:
  - $X_RESULT_ERROR_INVALID_CONTEXT
  - $X_RESULT_ERROR_INVALID_VALUE
---
type: function
ordinal: "0"
class: $xBindlessImages
name: WaitExternalSemaphoreExp
params:
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in]" }
  - { name: hSemaphore, type: $x_exp_external_semaphore_handle_t, desc: "[in]" }
  - { name: hasWaitValue, type: bool, desc: "[in]" }
  - { name: waitValue, type: uint64_t, desc: "[in]" }
  - { name: numEventsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][optional][range(0, numEventsInWaitList)]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out][optional][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_QUEUE
  - $X_RESULT_ERROR_INVALID_VALUE
---
type: function
ordinal: "0"
class: $xBindlessImages
name: SignalExternalSemaphoreExp
params:
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in]" }
  - { name: hSemaphore, type: $x_exp_external_semaphore_handle_t, desc: "[in]" }
  - { name: hasSignalValue, type: bool, desc: "[in]" }
  - { name: signalValue, type: uint64_t, desc: "[in]" }
  - { name: numEventsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][optional][range(0, numEventsInWaitList)]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out][optional][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_QUEUE
  - $X_RESULT_ERROR_INVALID_VALUE
