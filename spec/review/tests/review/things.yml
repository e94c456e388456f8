---
type: header
desc: "A small spec with prose, and nothing wrong in it"
---
type: macro
name: $X_THING_LIMIT
value: "8"
---
type: enum
name: $x_result_t
etors:
  - name: SUCCESS
  - name: ERROR_INVALID_NULL_HANDLE
  - name: ERROR_INVALID_NULL_POINTER
  - name: ERROR_INVALID_ENUMERATION
  - name: ERROR_INVALID_SIZE
  - name: ERROR_INVALID_BOX_SIZE
  - name: ERROR_INVALID_VALUE
  - name: ERROR_BUSY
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
type: handle
name: $x_box_handle_t
---
type: typedef
name: $x_count_t
value: uint32_t
---
type: enum
name: $x_thing_flags_t
etors:
  - { name: RED, value: "$X_BIT(0)" }
  - { name: ROUND, value: "$X_BIT(1)", desc: "Makes $xThingMake give $X_RESULT_ERROR_BUSY at times." }
---
type: enum
name: $x_thing_info_t
typed_etors: true
etors:
  - { name: NAME, desc: "[char[]] Its name." }
  - { name: WEIGHT, desc: "[uint32_t] Its weight." }
---
type: union
name: $x_thing_label_t
members:
  - { name: number, type: uint64_t, desc: "[in]" }
---
type: struct
name: $x_thing_desc_t
members:
  - { name: stype, type: $x_structure_type_t, desc: "[in] Is ${X}_STRUCTURE_TYPE_THING_DESC." }
  - { name: sideCount, type: uint32_t, desc: "[in]" }
  - { name: weight, type: uint32_t, desc: "[in]" }
---
type: function
class: $xThing
name: Get
params:
  - name: NumEntries
    type: uint32_t
    desc: |
      [in] The room in phThings.
      Where phThings is given there must be room in it, or the call gives $X_RESULT_ERROR_INVALID_SIZE.
  - { name: phThings, type: $x_thing_handle_t*, desc: "[out][optional][range(0, NumEntries)]" }
returns:
  - $X_RESULT_ERROR_INVALID_SIZE:
      - "`NumEntries == 0 && phThings != NULL`"
      - "If the shelf is too short."
---
type: function
class: $xThing
name: Make
details:
  - "It is to oneAPI what clCreateThing is to OpenCL, for up to $X_THING_LIMIT sides."
  - "While another is made:":
      - "It gives $X_RESULT_ERROR_BUSY, and $x_thing_desc_t::weight is ignored."
  - "```\nint myCount = 0;\n```"
params:
  - { name: size, type: $x_count_t, desc: "[in] Too few give $X_RESULT_ERROR_INVALID_SIZE." }
  - { name: flags, type: $x_thing_flags_t, desc: "[in] Some of $x_thing_flag_t." }
  - { name: pDesc, type: "const $x_thing_desc_t*", desc: "[in][optional] Its sideCount counts." }
returns:
  - $X_RESULT_ERROR_INVALID_SIZE:
      - "`size == 0`"
  - $X_RESULT_ERROR_BUSY:
      - "If `pDesc` is not `nullptr` and a thing of that `weight` is being made."
---
type: function
class: $xBox
name: Get
params:
  - name: NumEntries
    type: uint32_t
    desc: "[in] Where phBoxes is given there must be room, or the call gives $X_RESULT_ERROR_INVALID_SIZE."
  - { name: phBoxes, type: $x_box_handle_t*, desc: "[out][optional][range(0, NumEntries)]" }
returns:
  - $X_RESULT_ERROR_INVALID_SIZE:
      - "`phBoxes && !NumEntries`"
  - $X_RESULT_ERROR_INVALID_VALUE
---
type: function
class: $xBox
name: Resize
params:
  - { name: hBox, type: $x_box_handle_t, desc: "[in]" }
  - { name: size, type: size_t, desc: "[in]" }
returns:
  - $X_RESULT_ERROR_INVALID_BOX_SIZE:
      - "`0 == size`"
