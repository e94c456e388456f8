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
  - { name: USM_HOST_ALLOC_REGISTER_SUPPORT_EXP, value: "0x2090", desc: "[$x_bool_t]" }
---
type: enum
name: $x_exp_usm_host_alloc_register_flags_t
etors:
  - { name: READ_ONLY }
---
type: struct
name: $x_exp_usm_host_alloc_register_properties_t
base: $x_base_properties_t
members:
  - { name: flags, type: $x_exp_usm_host_alloc_register_flags_t, desc: "[in]" }
---
type: enum
name: $x_structure_type_t
extend: true
etors:
  - { name: EXP_USM_HOST_ALLOC_REGISTER_PROPERTIES, value: "0x7000" }
---
type: function
class: $xUSM
name: HostAllocRegisterExp
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: pHostMem, type: "void*", desc: "[in]" }
  - { name: size, type: size_t, desc: "[in]" }
  - { name: pProperties, type: "const $x_exp_usm_host_alloc_register_properties_t*", desc: "[in][optional]" }
returns:
  - $X_RESULT_ERROR_INVALID_VALUE:
      - "`size == 0`"
---
type: function
ordinal: "0"
class: $xUSM
name: HostAllocUnregisterExp
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: pHostMem, type: "void*", desc: "[in][release]" }
returns:
  - $X_RESULT_ERROR_INVALID_VALUE
