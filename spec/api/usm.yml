# Facts of the oneAPI Unified Runtime API (see NOTICE), written by `urcts spec import`.
# A re-import replaces this file.
---
type: header
ordinal: "4"
---
type: enum
class: $xUSM
name: $x_usm_host_mem_flags_t
etors:
  - { name: INITIAL_PLACEMENT, value: "$X_BIT(0)" }
---
type: enum
class: $xUSM
name: $x_usm_device_mem_flags_t
etors:
  - { name: WRITE_COMBINED, value: "$X_BIT(0)" }
  - { name: INITIAL_PLACEMENT, value: "$X_BIT(1)" }
  - { name: DEVICE_READ_ONLY, value: "$X_BIT(2)" }
---
type: enum
class: $xUSM
name: $x_usm_pool_flags_t
etors:
  - { name: ZERO_INITIALIZE_BLOCK, value: "$X_BIT(0)" }
---
type: enum
class: $xUSM
name: $x_usm_type_t
etors:
  - { name: UNKNOWN }
  - { name: HOST }
  - { name: DEVICE }
  - { name: SHARED }
---
type: enum
class: $xUSM
name: $x_usm_alloc_info_t
typed_etors: true
etors:
  - { name: TYPE, desc: "[$x_usm_type_t]" }
  - { name: BASE_PTR, desc: "[void *]" }
  - { name: SIZE, desc: "[size_t]" }
  - { name: DEVICE, desc: "[$x_device_handle_t]" }
  - { name: POOL, desc: "[$x_usm_pool_handle_t][optional-query]" }
---
type: enum
class: $xUSM
name: $x_usm_advice_flags_t
etors:
  - { name: DEFAULT, value: "$X_BIT(0)" }
  - { name: SET_READ_MOSTLY, value: "$X_BIT(1)" }
  - { name: CLEAR_READ_MOSTLY, value: "$X_BIT(2)" }
  - { name: SET_PREFERRED_LOCATION, value: "$X_BIT(3)" }
  - { name: CLEAR_PREFERRED_LOCATION, value: "$X_BIT(4)" }
  - { name: SET_NON_ATOMIC_MOSTLY, value: "$X_BIT(5)" }
  - { name: CLEAR_NON_ATOMIC_MOSTLY, value: "$X_BIT(6)" }
  - { name: BIAS_CACHED, value: "$X_BIT(7)" }
  - { name: BIAS_UNCACHED, value: "$X_BIT(8)" }
  - { name: SET_ACCESSED_BY_DEVICE, value: "$X_BIT(9)" }
  - { name: CLEAR_ACCESSED_BY_DEVICE, value: "$X_BIT(10)" }
  - { name: SET_ACCESSED_BY_HOST, value: "$X_BIT(11)" }
  - { name: CLEAR_ACCESSED_BY_HOST, value: "$X_BIT(12)" }
  - { name: SET_PREFERRED_LOCATION_HOST, value: "$X_BIT(13)" }
  - { name: CLEAR_PREFERRED_LOCATION_HOST, value: "$X_BIT(14)" }
  - { name: SET_NON_COHERENT_MEMORY, value: "$X_BIT(15)" }
  - { name: CLEAR_NON_COHERENT_MEMORY, value: "$X_BIT(16)" }
---
type: handle
class: $xUSM
name: $x_usm_pool_handle_t
---
type: struct
class: $xUSM
name: $x_usm_desc_t
base: $x_base_desc_t
members:
  - { name: hints, type: $x_usm_advice_flags_t, desc: "[in]" }
  - { name: align, type: uint32_t, desc: "[in]" }
---
type: struct
class: $xUSM
name: $x_usm_host_desc_t
base: $x_base_desc_t
members:
  - { name: flags, type: $x_usm_host_mem_flags_t, desc: "[in]" }
---
type: struct
class: $xUSM
name: $x_usm_device_desc_t
base: $x_base_desc_t
members:
  - { name: flags, type: $x_usm_device_mem_flags_t, desc: "[in]" }
---
type: struct
class: $xUSM
name: $x_usm_alloc_location_desc_t
base: $x_base_desc_t
members:
  - { name: location, type: uint32_t, desc: "[in]" }
---
type: struct
class: $xUSM
name: $x_usm_pool_desc_t
base: $x_base_desc_t
members:
  - { name: flags, type: $x_usm_pool_flags_t, desc: "[in]" }
---
type: struct
class: $xUSM
name: $x_usm_pool_limits_desc_t
base: $x_base_desc_t
members:
  - { name: maxPoolableSize, type: size_t, desc: "[in]" }
  - { name: minDriverAllocSize, type: size_t, desc: "[in]" }
---
type: function
ordinal: "0"
class: $xUSM
name: HostAlloc
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: pUSMDesc, type: "const $x_usm_desc_t*", desc: "[in][optional]" }
  - { name: pool, type: $x_usm_pool_handle_t, desc: "[in][optional]" }
  - { name: size, type: size_t, desc: "[in]" }
  - { name: ppMem, type: "void**", desc: "[out]" }
returns:
  - $X_RESULT_ERROR_INVALID_CONTEXT
  - $X_RESULT_ERROR_INVALID_OPERATION
  - $X_RESULT_ERROR_INVALID_VALUE:
      - "`pUSMDesc && pUSMDesc->align != 0 && ((pUSMDesc->align & (pUSMDesc->align-1)) != 0)`"
  - $X_RESULT_ERROR_INVALID_USM_SIZE:
      - "`size == 0`"
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
---
type: function
ordinal: "0"
class: $xUSM
name: DeviceAlloc
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: hDevice, type: $x_device_handle_t, desc: "[in]" }
  - { name: pUSMDesc, type: "const $x_usm_desc_t*", desc: "[in][optional]" }
  - { name: pool, type: $x_usm_pool_handle_t, desc: "[in][optional]" }
  - { name: size, type: size_t, desc: "[in]" }
  - { name: ppMem, type: "void**", desc: "[out]" }
returns:
  - $X_RESULT_ERROR_INVALID_CONTEXT
  - $X_RESULT_ERROR_INVALID_OPERATION
  - $X_RESULT_ERROR_INVALID_VALUE:
      - "`pUSMDesc && pUSMDesc->align != 0 && ((pUSMDesc->align & (pUSMDesc->align-1)) != 0)`"
  - $X_RESULT_ERROR_INVALID_USM_SIZE:
      - "`size == 0`"
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
---
type: function
ordinal: "0"
class: $xUSM
name: SharedAlloc
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: hDevice, type: $x_device_handle_t, desc: "[in]" }
  - { name: pUSMDesc, type: "const $x_usm_desc_t*", desc: "[in][optional]" }
  - { name: pool, type: $x_usm_pool_handle_t, desc: "[in][optional]" }
  - { name: size, type: size_t, desc: "[in]" }
  - { name: ppMem, type: "void**", desc: "[out]" }
returns:
  - $X_RESULT_ERROR_INVALID_CONTEXT
  - $X_RESULT_ERROR_INVALID_VALUE:
      - "`pUSMDesc && pUSMDesc->align != 0 && ((pUSMDesc->align & (pUSMDesc->align-1)) != 0)`"
  - $X_RESULT_ERROR_INVALID_USM_SIZE:
      - "`size == 0`"
  - $X_RESULT_ERROR_INVALID_OPERATION
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
---
type: function
ordinal: "0"
class: $xUSM
name: Free
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: pMem, type: "void*", desc: "[in]" }
returns:
  - $X_RESULT_ERROR_INVALID_MEM_OBJECT
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
---
type: function
ordinal: "0"
class: $xUSM
name: GetMemAllocInfo
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: pMem, type: "const void*", desc: "[in]" }
  - { name: propName, type: $x_usm_alloc_info_t, desc: "[in]" }
  - { name: propSize, type: size_t, desc: "[in]" }
  - { name: pPropValue, type: "void*", desc: "[out][optional][typename(propName, propSize)]" }
  - { name: pPropSizeRet, type: "size_t*", desc: "[out][optional]" }
returns:
  - $X_RESULT_ERROR_INVALID_CONTEXT
  - $X_RESULT_ERROR_INVALID_VALUE
  - $X_RESULT_ERROR_INVALID_MEM_OBJECT
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
---
type: function
ordinal: "0"
class: $xUSM
name: PoolCreate
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: pPoolDesc, type: "$x_usm_pool_desc_t*", desc: "[in]" }
  - { name: ppPool, type: "$x_usm_pool_handle_t*", desc: "[out][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_NULL_HANDLE
  - $X_RESULT_ERROR_INVALID_VALUE
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
---
type: function
ordinal: "0"
class: $xUSM
name: PoolRetain
params:
  - { name: pPool, type: $x_usm_pool_handle_t, desc: "[in][retain]" }
returns:
  - $X_RESULT_ERROR_INVALID_NULL_HANDLE
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
---
type: function
ordinal: "0"
class: $xUSM
name: PoolRelease
params:
  - { name: pPool, type: $x_usm_pool_handle_t, desc: "[in][release]" }
returns:
  - $X_RESULT_ERROR_INVALID_NULL_HANDLE
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
---
type: enum
class: $xUSM
name: $x_usm_pool_info_t
typed_etors: true
etors:
  - { name: REFERENCE_COUNT, desc: "[uint32_t]" }
  - { name: CONTEXT, desc: "[$x_context_handle_t]" }
---
type: function
ordinal: "0"
class: $xUSM
name: PoolGetInfo
params:
  - { name: hPool, type: $x_usm_pool_handle_t, desc: "[in]" }
  - { name: propName, type: $x_usm_pool_info_t, desc: "[in]" }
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
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
