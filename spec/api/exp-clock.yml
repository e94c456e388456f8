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
  - { name: CLOCK_SUB_GROUP_SUPPORT_EXP, value: "0x2060", desc: "[$x_bool_t]" }
  - { name: CLOCK_WORK_GROUP_SUPPORT_EXP, value: "0x2061", desc: "[$x_bool_t]" }
  - { name: CLOCK_DEVICE_SUPPORT_EXP, value: "0x2062", desc: "[$x_bool_t]" }
