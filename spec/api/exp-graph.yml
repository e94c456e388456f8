# Facts of the oneAPI Unified Runtime API (see NOTICE), written by `urcts spec import`.
# A re-import replaces this file.
---
type: header
ordinal: "1000"
---
type: handle
name: $x_exp_graph_handle_t
---
type: handle
name: $x_exp_executable_graph_handle_t
---
type: enum
name: $x_device_info_t
typed_etors: true
extend: true
etors:
  - { name: GRAPH_RECORD_AND_REPLAY_SUPPORT_EXP, value: "0x2080", desc: "[$x_bool_t]" }
---
type: enum
name: $x_command_t
extend: true
etors:
  - { name: ENQUEUE_GRAPH_EXP, value: "0x2100" }
---
type: function
class: $xGraph
name: CreateExp
params:
  - { name: hContext, type: $x_context_handle_t, desc: "[in]" }
  - { name: phGraph, type: "$x_exp_graph_handle_t*", desc: "[out][alloc]" }
---
type: function
class: $xQueue
name: BeginGraphCaptureExp
params:
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in]" }
---
type: function
class: $xQueue
name: BeginCaptureIntoGraphExp
params:
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in]" }
  - { name: hGraph, type: $x_exp_graph_handle_t, desc: "[in]" }
---
type: function
class: $xQueue
name: EndGraphCaptureExp
params:
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in]" }
  - { name: phGraph, type: "$x_exp_graph_handle_t*", desc: "[out]" }
---
type: function
class: $xGraph
name: InstantiateGraphExp
params:
  - { name: hGraph, type: $x_exp_graph_handle_t, desc: "[in]" }
  - { name: phExecGraph, type: "$x_exp_executable_graph_handle_t*", desc: "[out]" }
---
type: function
class: $xEnqueue
name: GraphExp
params:
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in]" }
  - { name: hGraph, type: $x_exp_executable_graph_handle_t, desc: "[in]" }
  - { name: numEventsInWaitList, type: uint32_t, desc: "[in][optional]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][optional][range(0, numEventsInWaitList)]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out][optional][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_EVENT_WAIT_LIST:
      - "`phEventWaitList == NULL && numEventsInWaitList > 0`"
      - "`phEventWaitList != NULL && numEventsInWaitList == 0`"
---
type: function
class: $xGraph
name: DestroyExp
params:
  - { name: hGraph, type: $x_exp_graph_handle_t, desc: "[in]" }
---
type: function
class: $xGraph
name: ExecutableGraphDestroyExp
params:
  - { name: hExecutableGraph, type: $x_exp_executable_graph_handle_t, desc: "[in]" }
---
type: function
class: $xQueue
name: IsGraphCaptureEnabledExp
params:
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in]" }
  - { name: pResult, type: "bool*", desc: "[out]" }
---
type: function
class: $xQueue
name: GetGraphExp
params:
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in]" }
  - { name: phGraph, type: "$x_exp_graph_handle_t*", desc: "[out]" }
returns:
  - $X_RESULT_ERROR_INVALID_OPERATION
---
type: function
class: $xGraph
name: IsEmptyExp
params:
  - { name: hGraph, type: $x_exp_graph_handle_t, desc: "[in]" }
  - { name: pResult, type: "bool*", desc: "[out]" }
returns:
  - $X_RESULT_ERROR_INVALID_GRAPH
---
type: function
class: $xGraph
name: GetIdExp
params:
  - { name: hGraph, type: $x_exp_graph_handle_t, desc: "[in]" }
  - { name: pGraphId, type: "uint64_t*", desc: "[out]" }
---
type: fptr_typedef
name: $x_exp_graph_destruction_callback_t
return: void
params:
  - { name: pUserData, type: "void*", desc: "[in]" }
---
type: function
class: $xGraph
name: SetDestructionCallbackExp
params:
  - { name: hGraph, type: $x_exp_graph_handle_t, desc: "[in]" }
  - { name: pfnCallback, type: $x_exp_graph_destruction_callback_t, desc: "[in]" }
  - { name: pUserData, type: "void*", desc: "[in][optional]" }
---
type: function
class: $xGraph
name: DumpContentsExp
params:
  - { name: hGraph, type: $x_exp_graph_handle_t, desc: "[in]" }
  - { name: filePath, type: "const char*", desc: "[in]" }
---
type: function
class: $xGraph
name: GetNativeHandleExp
params:
  - { name: hGraph, type: $x_exp_graph_handle_t, desc: "[in]" }
  - { name: phNativeGraph, type: "$x_native_handle_t*", desc: "[out]" }
returns:
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
---
type: function
class: $xGraph
name: ExecutableGraphGetNativeHandleExp
params:
  - { name: hExecutableGraph, type: $x_exp_executable_graph_handle_t, desc: "[in]" }
  - { name: phNativeExecutableGraph, type: "$x_native_handle_t*", desc: "[out]" }
returns:
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
