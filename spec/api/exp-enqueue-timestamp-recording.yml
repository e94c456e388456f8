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
  - { name: TIMESTAMP_RECORDING_SUPPORT_EXP, value: "0x2018", desc: "[$x_bool_t]" }
---
type: enum
name: $x_command_t
extend: true
etors:
  - { name: TIMESTAMP_RECORDING_EXP, value: "0x2002" }
---
type: function
class: $xEnqueue
name: TimestampRecordingExp
params:
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in]" }
  - { name: blocking, type: bool, desc: "[in]" }
  - { name: numEventsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][optional][range(0, numEventsInWaitList)]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[in,out]" }
returns:
  - $X_RESULT_ERROR_INVALID_NULL_HANDLE
  - $X_RESULT_ERROR_INVALID_NULL_POINTER
  - $X_RESULT_ERROR_INVALID_EVENT_WAIT_LIST:
      - "`phEventWaitList == NULL && numEventsInWaitList > 0`"
      - "`phEventWaitList != NULL && numEventsInWaitList == 0`"
