# Facts of the oneAPI Unified Runtime API (see NOTICE), written by `urcts spec import`.
# A re-import replaces this file.
---
type: header
ordinal: "12"
---
type: function
ordinal: "0"
class: $xKernel
name: Create
params:
  - { name: hProgram, type: $x_program_handle_t, desc: "[in]" }
  - { name: pKernelName, type: "const char*", desc: "[in]" }
  - { name: phKernel, type: "$x_kernel_handle_t*", desc: "[out][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_KERNEL_NAME
---
type: struct
class: $xKernel
name: $x_kernel_arg_value_properties_t
base: $x_base_properties_t
---
type: struct
class: $xKernel
name: $x_kernel_arg_local_properties_t
base: $x_base_properties_t
---
type: enum
class: $xKernel
name: $x_kernel_info_t
typed_etors: true
etors:
  - { name: FUNCTION_NAME, desc: "[char[]]" }
  - { name: NUM_ARGS, desc: "[uint32_t]" }
  - { name: REFERENCE_COUNT, desc: "[uint32_t]" }
  - { name: CONTEXT, desc: "[$x_context_handle_t]" }
  - { name: PROGRAM, desc: "[$x_program_handle_t]" }
  - { name: ATTRIBUTES, desc: "[char[]]" }
  - { name: NUM_REGS, desc: "[uint32_t][optional-query]" }
  - { name: SPILL_MEM_SIZE, desc: "[uint32_t[]][optional-query]" }
---
type: enum
class: $xKernel
name: $x_kernel_group_info_t
typed_etors: true
etors:
  - { name: GLOBAL_WORK_SIZE, desc: "[size_t[3]][optional-query]" }
  - { name: WORK_GROUP_SIZE, desc: "[size_t]" }
  - { name: COMPILE_WORK_GROUP_SIZE, desc: "[size_t[3]]" }
  - { name: LOCAL_MEM_SIZE, desc: "[size_t]" }
  - { name: PREFERRED_WORK_GROUP_SIZE_MULTIPLE, desc: "[size_t]" }
  - { name: PRIVATE_MEM_SIZE, desc: "[size_t]" }
  - { name: COMPILE_MAX_WORK_GROUP_SIZE, desc: "[size_t[3]][optional-query]" }
  - { name: COMPILE_MAX_LINEAR_WORK_GROUP_SIZE, desc: "[size_t][optional-query]" }
---
type: enum
class: $xKernel
name: $x_kernel_sub_group_info_t
typed_etors: true
etors:
  - { name: MAX_SUB_GROUP_SIZE, desc: "[uint32_t]" }
  - { name: MAX_NUM_SUB_GROUPS, desc: "[uint32_t]" }
  - { name: COMPILE_NUM_SUB_GROUPS, desc: "[uint32_t]" }
  - { name: SUB_GROUP_SIZE_INTEL, desc: "[uint32_t]" }
---
type: enum
class: $xKernel
name: $x_kernel_cache_config_t
etors:
  - { name: DEFAULT }
  - { name: LARGE_SLM }
  - { name: LARGE_DATA }
---
type: enum
class: $xKernel
name: $x_kernel_exec_info_t
typed_etors: true
etors:
  - { name: USM_INDIRECT_ACCESS, desc: "[$x_bool_t]" }
  - { name: USM_PTRS, desc: "[void *[]]" }
  - { name: CACHE_CONFIG, desc: "[$x_kernel_cache_config_t]" }
---
type: function
ordinal: "0"
class: $xKernel
name: GetInfo
params:
  - { name: hKernel, type: $x_kernel_handle_t, desc: "[in]" }
  - { name: propName, type: $x_kernel_info_t, desc: "[in]" }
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
  - $X_RESULT_ERROR_INVALID_KERNEL
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
---
type: function
ordinal: "0"
class: $xKernel
name: GetGroupInfo
params:
  - { name: hKernel, type: $x_kernel_handle_t, desc: "[in]" }
  - { name: hDevice, type: $x_device_handle_t, desc: "[in]" }
  - { name: propName, type: $x_kernel_group_info_t, desc: "[in]" }
  - { name: propSize, type: size_t, desc: "[in]" }
  - { name: pPropValue, type: "void*", desc: "[in,out][optional][typename(propName, propSize)]" }
  - { name: pPropSizeRet, type: "size_t*", desc: "[out][optional]" }
---
type: function
ordinal: "0"
class: $xKernel
name: GetSubGroupInfo
params:
  - { name: hKernel, type: $x_kernel_handle_t, desc: "[in]" }
  - { name: hDevice, type: $x_device_handle_t, desc: "[in]" }
  - { name: propName, type: $x_kernel_sub_group_info_t, desc: "[in]" }
  - { name: propSize, type: size_t, desc: "[in]" }
  - { name: pPropValue, type: "void*", desc: "[in,out][optional][typename(propName, propSize)]" }
  - { name: pPropSizeRet, type: "size_t*", desc: "[out][optional]" }
---
type: function
ordinal: "0"
class: $xKernel
name: Retain
params:
  - { name: hKernel, type: $x_kernel_handle_t, desc: "[in][retain]" }
---
type: function
ordinal: "0"
class: $xKernel
name: Release
params:
  - { name: hKernel, type: $x_kernel_handle_t, desc: "[in][release]" }
---
type: struct
class: $xKernel
name: $x_kernel_arg_pointer_properties_t
base: $x_base_properties_t
---
type: struct
class: $xKernel
name: $x_kernel_exec_info_properties_t
base: $x_base_properties_t
---
type: function
class: $xKernel
name: SetExecInfo
params:
  - { name: hKernel, type: $x_kernel_handle_t, desc: "[in]" }
  - { name: propName, type: $x_kernel_exec_info_t, desc: "[in]" }
  - { name: propSize, type: size_t, desc: "[in]" }
  - { name: pProperties, type: "const $x_kernel_exec_info_properties_t*", desc: "[in][optional]" }
  - { name: pPropValue, type: "const void*", desc: "[in][typename(propName, propSize)]" }
---
type: struct
class: $xKernel
name: $x_kernel_arg_sampler_properties_t
base: $x_base_properties_t
---
type: struct
class: $xKernel
name: $x_kernel_arg_mem_obj_properties_t
base: $x_base_properties_t
members:
  - { name: memoryAccess, type: $x_mem_flags_t, desc: "[in]" }
---
type: function
class: $xKernel
name: SetSpecializationConstants
params:
  - { name: hKernel, type: $x_kernel_handle_t, desc: "[in]" }
  - { name: count, type: uint32_t, desc: "[in]" }
  - { name: pSpecConstants, type: "const $x_specialization_constant_info_t*", desc: "[in]" }
returns:
  - $X_RESULT_ERROR_INVALID_SIZE:
      - "`count == 0`"
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
  - $X_RESULT_ERROR_INVALID_VALUE
  - $X_RESULT_ERROR_INVALID_SPEC_ID
---
type: function
ordinal: "0"
class: $xKernel
name: GetNativeHandle
params:
  - { name: hKernel, type: $x_kernel_handle_t, desc: "[in]" }
  - { name: phNativeKernel, type: "$x_native_handle_t*", desc: "[out]" }
returns:
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
---
type: struct
class: $xKernel
name: $x_kernel_native_properties_t
base: $x_base_properties_t
members:
  - { name: isNativeHandleOwned, type: bool, desc: "[in]" }
---
type: function
ordinal: "0"
class: $xKernel
name: CreateWithNativeHandle
params:
  - { name: hNativeKernel, type: $x_native_handle_t, desc: "[in][nocheck]" }
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: hProgram, type: $x_program_handle_t, desc: "[in][optional]" }
  - { name: pProperties, type: "const $x_kernel_native_properties_t*", desc: "[in][optional]" }
  - { name: phKernel, type: "$x_kernel_handle_t*", desc: "[out][alloc]" }
returns:
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
  - $X_RESULT_ERROR_INVALID_NULL_HANDLE
---
type: function
ordinal: "0"
class: $xKernel
name: GetSuggestedLocalWorkSize
params:
  - { name: hKernel, type: $x_kernel_handle_t, desc: "[in]" }
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in]" }
  - { name: numWorkDim, type: uint32_t, desc: "[in]" }
  - { name: pGlobalWorkOffset, type: "const size_t*", desc: "[in]" }
  - { name: pGlobalWorkSize, type: "const size_t*", desc: "[in]" }
  - { name: pSuggestedLocalWorkSize, type: "size_t*", desc: "[out]" }
returns:
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
---
type: function
ordinal: "0"
class: $xKernel
name: GetSuggestedLocalWorkSizeWithArgs
params:
  - { name: hKernel, type: $x_kernel_handle_t, desc: "[in]" }
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in]" }
  - { name: numWorkDim, type: uint32_t, desc: "[in]" }
  - { name: pGlobalWorkOffset, type: "const size_t*", desc: "[in]" }
  - { name: pGlobalWorkSize, type: "const size_t*", desc: "[in]" }
  - { name: numArgs, type: uint32_t, desc: "[in]" }
  - { name: pArgs, type: "const $x_exp_kernel_arg_properties_t*", desc: "[in][optional][range(0, numArgs)]" }
  - { name: pSuggestedLocalWorkSize, type: "size_t*", desc: "[out]" }
returns:
  - $X_RESULT_ERROR_INVALID_NULL_POINTER:
      - "`pArgs == NULL && numArgs > 0`"
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
---
type: function
class: $xKernel
name: SuggestMaxCooperativeGroupCount
params:
  - { name: hKernel, type: $x_kernel_handle_t, desc: "[in]" }
  - { name: hDevice, type: $x_device_handle_t, desc: "[in]" }
  - { name: workDim, type: uint32_t, desc: "[in]" }
  - { name: pLocalWorkSize, type: "const size_t*", desc: "[in]" }
  - { name: dynamicSharedMemorySize, type: size_t, desc: "[in]" }
  - { name: pGroupCountRet, type: "uint32_t*", desc: "[out]" }
returns:
  - $X_RESULT_ERROR_INVALID_KERNEL
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
  - $X_RESULT_ERROR_INVALID_WORK_DIMENSION:
      - "`workDim < 1 || workDim > 3`"
