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
  - { name: DEVICE_WAIT_SUPPORT_EXP, value: "0x6002", desc: "[$x_bool_t]" }
---
type: function
ordinal: "1"
class: $xDevice
name: WaitExp
params:
  - { name: hDevice, type: $x_device_handle_t, desc: "[in]" }
returns:
  - $X_RESULT_ERROR_INVALID_DEVICE
  - $X_RESULT_ERROR_INVALID_NULL_HANDLE
