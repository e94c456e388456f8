---
type: header
desc: "A small spec with one of each kind of document"
ordinal: "0"
---
type: macro
name: $X_APIEXPORT
value: ""
---
type: enum
name: $x_result_t
etors:
  - name: SUCCESS
  - name: ERROR_INVALID_NULL_HANDLE
  - name: ERROR_INVALID_NULL_POINTER
  - name: ERROR_INVALID_ENUMERATION
  - name: ERROR_INVALID_SIZE
  - name: ERROR_INVALID_VALUE
---
type: enum
name: $x_api_version_t
etors:
  - { name: "0_12", value: "$X_MAKE_VERSION( 0, 12 )" }
---
type: enum
name: $x_structure_type_t
etors:
  - name: THING_DESC
---
type: handle
name: $x_thing_handle_t
---
type: typedef
name: $x_count_t
value: uint32_t
---
type: fptr_typedef
name: $x_notify_t
return: void
params:
  - { name: pData, type: "void*", desc: "[in]" }
---
type: enum
name: $x_thing_flags_t
etors:
  - { name: RED, value: "$X_BIT(0)" }
  - name: ROUND
---
type: enum
name: $x_thing_info_t
typed_etors: true
etors:
  - { name: NAME, desc: "[char[]][optional-query] its name" }
---
type: struct
name: $x_thing_desc_t
members:
  - { name: stype, type: $x_structure_type_t, desc: "[in]" }
  - { name: size, type: size_t, desc: "[in]" }
  - { name: sides, type: "uint32_t[2]", desc: "[in]" }
---
type: function
class: $xThing
name: Make
params:
  - { name: a, type: $x_count_t, desc: "[in] a number" }
  - { name: b, type: uint64_t, desc: "[in]" }
  - { name: flags, type: $x_thing_flags_t, desc: "[in][nocheck]" }
  - { name: pDesc, type: "const $x_thing_desc_t*", desc: "[in][optional]" }
returns:
  - $X_RESULT_ERROR_INVALID_SIZE:
      - "`a == 0 && pDesc != NULL`"
      - "If the moon is full"
