# Facts of the oneAPI Unified Runtime API (see NOTICE), written by `urcts spec import`.
# A re-import replaces this file.
---
type: header
ordinal: "1"
---
type: function
ordinal: "2"
class: $xAdapter
name: Get
params:
  - { name: NumEntries, type: uint32_t, desc: "[in]" }
  - { name: phAdapters, type: "$x_adapter_handle_t*", desc: "[out][optional][range(0, NumEntries)][alloc]" }
  - { name: pNumAdapters, type: "uint32_t*", desc: "[out][optional]" }
returns:
  - $X_RESULT_ERROR_INVALID_SIZE:
      - "`NumEntries == 0 && phAdapters != NULL`"
---
type: function
ordinal: "3"
class: $xAdapter
name: Release
params:
  - { name: hAdapter, type: $x_adapter_handle_t, desc: "[in][release]" }
---
type: function
ordinal: "4"
class: $xAdapter
name: Retain
params:
  - { name: hAdapter, type: $x_adapter_handle_t, desc: "[in][retain]" }
---
type: function
ordinal: "5"
class: $xAdapter
name: GetLastError
params:
  - { name: hAdapter, type: $x_adapter_handle_t, desc: "[in]" }
  - { name: ppMessage, type: "const char**", desc: "[out]" }
  - { name: pError, type: "int32_t*", desc: "[out]" }
---
type: enum
class: $xAdapter
name: $x_adapter_info_t
typed_etors: true
etors:
  - { name: BACKEND, desc: "[$x_backend_t]" }
  - { name: REFERENCE_COUNT, desc: "[uint32_t]" }
  - { name: VERSION, desc: "[uint32_t]" }
---
type: function
ordinal: "6"
class: $xAdapter
name: GetInfo
params:
  - { name: hAdapter, type: $x_adapter_handle_t, desc: "[in]" }
  - { name: propName, type: $x_adapter_info_t, desc: "[in]" }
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
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
---
type: enum
class: $xAdapter
name: $x_logger_level_t
etors:
  - { name: DEBUG, value: "0" }
  - { name: INFO, value: "1" }
  - { name: WARN, value: "2" }
  - { name: ERROR, value: "3" }
  - { name: QUIET, value: "4" }
---
type: fptr_typedef
name: $x_logger_callback_t
return: void
params:
  - { name: level, type: $x_logger_level_t, desc: "[out]" }
  - { name: pLoggerMsg, type: "const char*", desc: "[in][out]" }
  - { name: pUserData, type: "void*", desc: "[in][out]" }
---
type: function
class: $xAdapter
name: SetLoggerCallback
params:
  - { name: hAdapter, type: $x_adapter_handle_t, desc: "[in]" }
  - { name: pfnLoggerCallback, type: $x_logger_callback_t, desc: "[in]" }
  - { name: pUserData, type: "void*", desc: "[in][out][optional]" }
  - { name: level, type: $x_logger_level_t, desc: "[in]" }
---
type: function
class: $xAdapter
name: SetLoggerCallbackLevel
params:
  - { name: hAdapter, type: $x_adapter_handle_t, desc: "[in]" }
  - { name: level, type: $x_logger_level_t, desc: "[in]" }
