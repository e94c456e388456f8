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
  - { name: IPC_MEMORY_SUPPORT_EXP, value: "0x2023", desc: "[$x_bool_t]" }
---
type: enum
name: $x_device_info_t
typed_etors: true
extend: true
etors:
  - { name: IPC_PHYSICAL_MEMORY_SUPPORT_EXP, value: "0x2024", desc: "[$x_bool_t]" }
---
type: enum
name: $x_device_info_t
typed_etors: true
extend: true
etors:
  - { name: IPC_EVENT_SUPPORT_EXP, value: "0x2026", desc: "[$x_bool_t]" }
---
type: enum
name: $x_exp_event_flags_t
extend: true
etors:
  - { name: IPC_EXP, value: "$X_BIT(1)" }
---
type: function
ordinal: "0"
class: $xIPC
name: GetMemHandleExp
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: pMem, type: "void *", desc: "[in]" }
  - { name: ppIPCMemHandleData, type: "void**", desc: "[out][optional]" }
  - { name: pIPCMemHandleDataSizeRet, type: "size_t*", desc: "[out][optional]" }
returns:
  - $X_RESULT_ERROR_INVALID_CONTEXT
  - $X_RESULT_ERROR_INVALID_NULL_HANDLE:
      - "`NULL == hContext`"
  - $X_RESULT_ERROR_INVALID_NULL_POINTER:
      - "`NULL == ppIPCMemHandleData`"
      - "`NULL == pIPCMemHandleDataSizeRet`"
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
ordinal: "0"
class: $xIPC
name: PutMemHandleExp
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: pIPCMemHandleData, type: "void*", desc: "[in]" }
returns:
  - $X_RESULT_ERROR_INVALID_CONTEXT
  - $X_RESULT_ERROR_INVALID_NULL_HANDLE:
      - "`NULL == hContext`"
  - $X_RESULT_ERROR_INVALID_NULL_POINTER:
      - "`NULL == pIPCMemHandleData`"
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
ordinal: "0"
class: $xIPC
name: OpenMemHandleExp
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: hDevice, type: $x_device_handle_t, desc: "[in]" }
  - { name: pIPCMemHandleData, type: "void *", desc: "[in]" }
  - { name: ipcMemHandleDataSize, type: size_t, desc: "[in]" }
  - { name: ppMem, type: "void **", desc: "[out]" }
returns:
  - $X_RESULT_ERROR_INVALID_CONTEXT
  - $X_RESULT_ERROR_INVALID_NULL_HANDLE:
      - "`NULL == hContext`"
      - "`NULL == hDevice`"
  - $X_RESULT_ERROR_INVALID_NULL_POINTER:
      - "`NULL == pIPCMemHandleData`"
      - "`NULL == ppMem`"
  - $X_RESULT_ERROR_INVALID_VALUE
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
ordinal: "0"
class: $xIPC
name: CloseMemHandleExp
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: pMem, type: "void *", desc: "[in]" }
returns:
  - $X_RESULT_ERROR_INVALID_CONTEXT
  - $X_RESULT_ERROR_INVALID_NULL_HANDLE:
      - "`NULL == hContext`"
  - $X_RESULT_ERROR_INVALID_NULL_POINTER:
      - "`NULL == pMem`"
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
ordinal: "0"
class: $xIPC
name: GetPhysMemHandleExp
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: hPhysMem, type: $x_physical_mem_handle_t, desc: "[in]" }
  - { name: ppIPCPhysMemHandleData, type: "void**", desc: "[out]" }
  - { name: pIPCPhysMemHandleDataSizeRet, type: "size_t*", desc: "[out]" }
returns:
  - $X_RESULT_ERROR_INVALID_CONTEXT
  - $X_RESULT_ERROR_INVALID_NULL_HANDLE:
      - "`NULL == hContext`"
      - "`NULL == hPhysMem`"
  - $X_RESULT_ERROR_INVALID_NULL_POINTER:
      - "`NULL == ppIPCPhysMemHandleData`"
      - "`NULL == pIPCPhysMemHandleDataSizeRet`"
  - $X_RESULT_ERROR_INVALID_ARGUMENT
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
ordinal: "0"
class: $xIPC
name: PutPhysMemHandleExp
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: pIPCPhysMemHandleData, type: "const void*", desc: "[in]" }
returns:
  - $X_RESULT_ERROR_INVALID_CONTEXT
  - $X_RESULT_ERROR_INVALID_NULL_HANDLE:
      - "`NULL == hContext`"
  - $X_RESULT_ERROR_INVALID_NULL_POINTER:
      - "`NULL == pIPCPhysMemHandleData`"
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
ordinal: "0"
class: $xIPC
name: OpenPhysMemHandleExp
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: hDevice, type: $x_device_handle_t, desc: "[in]" }
  - { name: pIPCPhysMemHandleData, type: "const void *", desc: "[in]" }
  - { name: ipcPhysMemHandleDataSize, type: size_t, desc: "[in]" }
  - { name: phPhysMem, type: "$x_physical_mem_handle_t*", desc: "[out]" }
returns:
  - $X_RESULT_ERROR_INVALID_CONTEXT
  - $X_RESULT_ERROR_INVALID_NULL_HANDLE:
      - "`NULL == hContext`"
      - "`NULL == hDevice`"
  - $X_RESULT_ERROR_INVALID_NULL_POINTER:
      - "`NULL == pIPCPhysMemHandleData`"
      - "`NULL == phPhysMem`"
  - $X_RESULT_ERROR_INVALID_VALUE
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
ordinal: "0"
class: $xIPC
name: ClosePhysMemHandleExp
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: hPhysMem, type: $x_physical_mem_handle_t, desc: "[in]" }
returns:
  - $X_RESULT_ERROR_INVALID_CONTEXT
  - $X_RESULT_ERROR_INVALID_NULL_HANDLE:
      - "`NULL == hContext`"
      - "`NULL == hPhysMem`"
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
ordinal: "0"
class: $xIPC
name: GetEventHandleExp
params:
  - { name: hEvent, type: $x_event_handle_t, desc: "[in]" }
  - { name: ppIPCEventHandleData, type: "void**", desc: "[out]" }
  - { name: pIPCEventHandleDataSizeRet, type: "size_t*", desc: "[out]" }
returns:
  - $X_RESULT_ERROR_INVALID_NULL_HANDLE:
      - "`NULL == hEvent`"
  - $X_RESULT_ERROR_INVALID_NULL_POINTER:
      - "`NULL == ppIPCEventHandleData`"
      - "`NULL == pIPCEventHandleDataSizeRet`"
  - $X_RESULT_ERROR_INVALID_EVENT
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
ordinal: "0"
class: $xIPC
name: PutEventHandleExp
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: pIPCEventHandleData, type: "void*", desc: "[in]" }
returns:
  - $X_RESULT_ERROR_INVALID_CONTEXT
  - $X_RESULT_ERROR_INVALID_NULL_HANDLE:
      - "`NULL == hContext`"
  - $X_RESULT_ERROR_INVALID_NULL_POINTER:
      - "`NULL == pIPCEventHandleData`"
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
ordinal: "0"
class: $xIPC
name: OpenEventHandleExp
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: pIPCEventHandleData, type: "const void *", desc: "[in]" }
  - { name: ipcEventHandleDataSize, type: size_t, desc: "[in]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_CONTEXT
  - $X_RESULT_ERROR_INVALID_NULL_HANDLE:
      - "`NULL == hContext`"
  - $X_RESULT_ERROR_INVALID_NULL_POINTER:
      - "`NULL == pIPCEventHandleData`"
      - "`NULL == phEvent`"
  - $X_RESULT_ERROR_INVALID_VALUE
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
