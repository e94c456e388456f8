# Facts of the oneAPI Unified Runtime API (see NOTICE), written by `urcts spec import`.
# A re-import replaces this file.
---
type: header
ordinal: "99"
---
type: enum
name: $x_device_info_t
typed_etors: true
extend: true
etors:
  - { name: MEMORY_EXPORT_EXPORTABLE_DEVICE_MEM_EXP, value: "0x8000", desc: "[$x_bool_t]" }
---
type: function
ordinal: "0"
class: $xMemoryExport
name: AllocExportableMemoryExp
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: hDevice, type: $x_device_handle_t, desc: "[in]" }
  - { name: alignment, type: size_t, desc: "[in]" }
  - { name: size, type: size_t, desc: "[in]" }
  - { name: handleTypeToExport, type: $x_exp_external_mem_type_t, desc: "[in]" }
  - { name: ppMem, type: "void **", desc: "[out][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_NULL_HANDLE
  - $X_RESULT_ERROR_INVALID_NULL_POINTER:
      - "`NULL == ppMem`"
  - $X_RESULT_ERROR_UNSUPPORTED_ALIGNMENT:
      - "`alignment != 0 && ((alignment & (alignment-1)) != 0)`"
  - $X_RESULT_ERROR_INVALID_VALUE
  - $X_RESULT_ERROR_INVALID_USM_SIZE:
      - "`size == 0`"
  - $X_RESULT_ERROR_UNSUPPORTED_SIZE
  - $X_RESULT_ERROR_INVALID_CONTEXT
  - $X_RESULT_ERROR_INVALID_DEVICE
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_DEVICE_MEMORY
---
type: function
ordinal: "0"
class: $xMemoryExport
name: FreeExportableMemoryExp
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: hDevice, type: $x_device_handle_t, desc: "[in]" }
  - { name: pMem, type: "void *", desc: "[in][release]" }
returns:
  - $X_RESULT_ERROR_INVALID_NULL_HANDLE
  - $X_RESULT_ERROR_INVALID_NULL_POINTER:
      - "`NULL == pMem`"
  - $X_RESULT_ERROR_INVALID_CONTEXT
  - $X_RESULT_ERROR_INVALID_DEVICE
  - $X_RESULT_ERROR_INVALID_VALUE
  - $X_RESULT_ERROR_DEVICE_LOST
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_DEVICE_MEMORY
---
type: function
ordinal: "0"
class: $xMemoryExport
name: ExportMemoryHandleExp
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: hDevice, type: $x_device_handle_t, desc: "[in]" }
  - { name: handleTypeToExport, type: $x_exp_external_mem_type_t, desc: "[in]" }
  - { name: pMem, type: "void *", desc: "[in]" }
  - { name: pMemHandleRet, type: "void *", desc: "[out]" }
returns:
  - $X_RESULT_ERROR_INVALID_NULL_HANDLE
  - $X_RESULT_ERROR_INVALID_NULL_POINTER:
      - "`NULL == pMemHandleRet || NULL == pMem`"
  - $X_RESULT_ERROR_INVALID_CONTEXT
  - $X_RESULT_ERROR_INVALID_DEVICE
  - $X_RESULT_ERROR_INVALID_ENUMERATION
  - $X_RESULT_ERROR_DEVICE_LOST
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_DEVICE_MEMORY
