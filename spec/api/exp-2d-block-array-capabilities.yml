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
  - { name: "2D_BLOCK_ARRAY_CAPABILITIES_EXP", value: "0x2022", desc: "[$x_exp_device_2d_block_array_capability_flags_t]" }
---
type: enum
class: $xDevice
name: $x_exp_device_2d_block_array_capability_flags_t
etors:
  - { name: LOAD, value: "$X_BIT(0)" }
  - { name: STORE, value: "$X_BIT(1)" }
