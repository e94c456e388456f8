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
  - { name: PER_EVENT_PROFILING_SUPPORT_EXP, value: "0x20A0", desc: "[$x_bool_t]" }
