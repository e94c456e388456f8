# Facts of the oneAPI Unified Runtime API (see NOTICE), written by `urcts spec import`.
# A re-import replaces this file.
---
type: header
ordinal: "4"
---
type: enum
class: $xVirtualMem
name: $x_virtual_mem_granularity_info_t
typed_etors: true
etors:
  - { name: MINIMUM, value: "0x30100", desc: "[size_t]" }
  - { name: RECOMMENDED, value: "0x30101", desc: "[size_t]" }
---
type: function
class: $xVirtualMem
name: GranularityGetInfo
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: hDevice, type: $x_device_handle_t, desc: "[in][optional]" }
  - { name: allocationSize, type: size_t, desc: "[in]" }
  - { name: propName, type: $x_virtual_mem_granularity_info_t, desc: "[in]" }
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
  - $X_RESULT_ERROR_INVALID_CONTEXT
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
---
type: function
class: $xVirtualMem
name: Reserve
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: pStart, type: "const void*", desc: "[in][optional]" }
  - { name: size, type: size_t, desc: "[in]" }
  - { name: ppStart, type: "void**", desc: "[out]" }
---
type: function
class: $xVirtualMem
name: Free
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: pStart, type: "const void*", desc: "[in]" }
  - { name: size, type: size_t, desc: "[in]" }
---
type: enum
class: $xVirtualMem
name: $x_virtual_mem_access_flags_t
etors:
  - { name: NONE, value: "$X_BIT(0)" }
  - { name: READ_WRITE, value: "$X_BIT(1)" }
  - { name: READ_ONLY, value: "$X_BIT(2)" }
---
type: function
class: $xVirtualMem
name: Map
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: pStart, type: "const void*", desc: "[in]" }
  - { name: size, type: size_t, desc: "[in]" }
  - { name: hPhysicalMem, type: $x_physical_mem_handle_t, desc: "[in]" }
  - { name: offset, type: size_t, desc: "[in]" }
  - { name: flags, type: $x_virtual_mem_access_flags_t, desc: "[in]" }
---
type: function
class: $xVirtualMem
name: Unmap
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: pStart, type: "const void*", desc: "[in]" }
  - { name: size, type: size_t, desc: "[in]" }
---
type: function
class: $xVirtualMem
name: SetAccess
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: pStart, type: "const void*", desc: "[in]" }
  - { name: size, type: size_t, desc: "[in]" }
  - { name: flags, type: $x_virtual_mem_access_flags_t, desc: "[in]" }
---
type: enum
class: $xVirtualMem
name: $x_virtual_mem_info_t
typed_etors: true
etors:
  - { name: ACCESS_MODE, desc: "[$x_virtual_mem_access_flags_t]" }
---
type: function
class: $xVirtualMem
name: GetInfo
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: pStart, type: "const void*", desc: "[in]" }
  - { name: size, type: size_t, desc: "[in]" }
  - { name: propName, type: $x_virtual_mem_info_t, desc: "[in]" }
  - { name: propSize, type: size_t, desc: "[in]" }
  - { name: pPropValue, type: "void*", desc: "[out][optional][typename(propName, propSize)]" }
  - { name: pPropSizeRet, type: "size_t*", desc: "[out][optional]" }
---
type: enum
class: $xPhysicalMem
name: $x_physical_mem_flags_t
etors:
  - { name: ENABLE_IPC, value: "$X_BIT(1)" }
---
type: struct
class: $xPhysicalMem
name: $x_physical_mem_properties_t
base: $x_base_properties_t
members:
  - { name: flags, type: $x_physical_mem_flags_t, desc: "[in]" }
---
type: function
class: $xPhysicalMem
name: Create
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: hDevice, type: $x_device_handle_t, desc: "[in]" }
  - { name: size, type: size_t, desc: "[in]" }
  - { name: pProperties, type: "const $x_physical_mem_properties_t*", desc: "[in][optional]" }
  - { name: phPhysicalMem, type: "$x_physical_mem_handle_t*", desc: "[out][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_SIZE
---
type: function
class: $xPhysicalMem
name: Retain
params:
  - { name: hPhysicalMem, type: $x_physical_mem_handle_t, desc: "[in][retain]" }
---
type: function
class: $xPhysicalMem
name: Release
params:
  - { name: hPhysicalMem, type: $x_physical_mem_handle_t, desc: "[in][release]" }
---
type: enum
class: $xPhysicalMem
name: $x_physical_mem_info_t
typed_etors: true
etors:
  - { name: CONTEXT, desc: "[$x_context_handle_t]" }
  - { name: DEVICE, desc: "[$x_device_handle_t]" }
  - { name: SIZE, desc: "[size_t]" }
  - { name: PROPERTIES, desc: "[$x_physical_mem_properties_t]" }
  - { name: REFERENCE_COUNT, desc: "[uint32_t]" }
---
type: function
class: $xPhysicalMem
name: GetInfo
params:
  - { name: hPhysicalMem, type: $x_physical_mem_handle_t, desc: "[in]" }
  - { name: propName, type: $x_physical_mem_info_t, desc: "[in]" }
  - { name: propSize, type: size_t, desc: "[in]" }
  - { name: pPropValue, type: "void*", desc: "[out][optional][typename(propName, propSize)]" }
  - { name: pPropSizeRet, type: "size_t*", desc: "[out][optional]" }
