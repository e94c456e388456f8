# Facts of the oneAPI Unified Runtime API (see NOTICE), written by `urcts spec import`.
# A re-import replaces this file.
---
type: header
ordinal: "10"
---
type: enum
name: $x_kernel_launch_flags_t
etors:
  - { name: COOPERATIVE, value: "$X_BIT(0)" }
  - { name: OPPORTUNISTIC_QUEUE_SERIALIZE, value: "$X_BIT(1)" }
---
type: struct
name: $x_kernel_launch_ext_properties_t
base: $x_base_properties_t
members:
  - { name: flags, type: $x_kernel_launch_flags_t, desc: "[in]" }
---
type: struct
name: $x_kernel_launch_cluster_property_t
base: $x_base_properties_t
members:
  - { name: clusterDim, type: "uint32_t[3]", desc: "[in]" }
---
type: struct
name: $x_kernel_launch_workgroup_property_t
base: $x_base_properties_t
members:
  - { name: workgroup_mem_size, type: size_t, desc: "[in]" }
---
type: function
ordinal: "0"
class: $xEnqueue
name: EventsWait
params:
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in]" }
  - { name: numEventsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][optional][range(0, numEventsInWaitList)]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out][optional][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_QUEUE
  - $X_RESULT_ERROR_INVALID_EVENT
  - $X_RESULT_ERROR_INVALID_EVENT_WAIT_LIST:
      - "`phEventWaitList == NULL && numEventsInWaitList > 0`"
      - "`phEventWaitList != NULL && numEventsInWaitList == 0`"
  - $X_RESULT_ERROR_IN_EVENT_LIST_EXEC_STATUS
  - $X_RESULT_ERROR_INVALID_VALUE
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
ordinal: "0"
class: $xEnqueue
name: EventsWaitWithBarrier
params:
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in]" }
  - { name: numEventsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][optional][range(0, numEventsInWaitList)]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out][optional][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_QUEUE
  - $X_RESULT_ERROR_INVALID_EVENT
  - $X_RESULT_ERROR_INVALID_EVENT_WAIT_LIST:
      - "`phEventWaitList == NULL && numEventsInWaitList > 0`"
      - "`phEventWaitList != NULL && numEventsInWaitList == 0`"
  - $X_RESULT_ERROR_IN_EVENT_LIST_EXEC_STATUS
  - $X_RESULT_ERROR_INVALID_VALUE
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
ordinal: "0"
class: $xEnqueue
name: MemBufferRead
params:
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in]" }
  - { name: hBuffer, type: $x_mem_handle_t, desc: "[in][bounds(offset, size)]" }
  - { name: blockingRead, type: bool, desc: "[in]" }
  - { name: offset, type: size_t, desc: "[in]" }
  - { name: size, type: size_t, desc: "[in]" }
  - { name: pDst, type: "void*", desc: "[in]" }
  - { name: numEventsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][optional][range(0, numEventsInWaitList)]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out][optional][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_QUEUE
  - $X_RESULT_ERROR_INVALID_EVENT
  - $X_RESULT_ERROR_INVALID_EVENT_WAIT_LIST:
      - "`phEventWaitList == NULL && numEventsInWaitList > 0`"
      - "`phEventWaitList != NULL && numEventsInWaitList == 0`"
  - $X_RESULT_ERROR_IN_EVENT_LIST_EXEC_STATUS
  - $X_RESULT_ERROR_INVALID_MEM_OBJECT
  - $X_RESULT_ERROR_INVALID_SIZE
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
ordinal: "0"
class: $xEnqueue
name: MemBufferWrite
params:
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in]" }
  - { name: hBuffer, type: $x_mem_handle_t, desc: "[in][bounds(offset, size)]" }
  - { name: blockingWrite, type: bool, desc: "[in]" }
  - { name: offset, type: size_t, desc: "[in]" }
  - { name: size, type: size_t, desc: "[in]" }
  - { name: pSrc, type: "const void*", desc: "[in]" }
  - { name: numEventsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][optional][range(0, numEventsInWaitList)]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out][optional][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_QUEUE
  - $X_RESULT_ERROR_INVALID_EVENT
  - $X_RESULT_ERROR_INVALID_EVENT_WAIT_LIST:
      - "`phEventWaitList == NULL && numEventsInWaitList > 0`"
      - "`phEventWaitList != NULL && numEventsInWaitList == 0`"
  - $X_RESULT_ERROR_IN_EVENT_LIST_EXEC_STATUS
  - $X_RESULT_ERROR_INVALID_MEM_OBJECT
  - $X_RESULT_ERROR_INVALID_SIZE
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
ordinal: "0"
class: $xEnqueue
name: MemBufferReadRect
params:
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in]" }
  - { name: hBuffer, type: $x_mem_handle_t, desc: "[in][bounds(bufferOrigin, region)]" }
  - { name: blockingRead, type: bool, desc: "[in]" }
  - { name: bufferOrigin, type: $x_rect_offset_t, desc: "[in]" }
  - { name: hostOrigin, type: $x_rect_offset_t, desc: "[in]" }
  - { name: region, type: $x_rect_region_t, desc: "[in]" }
  - { name: bufferRowPitch, type: size_t, desc: "[in]" }
  - { name: bufferSlicePitch, type: size_t, desc: "[in]" }
  - { name: hostRowPitch, type: size_t, desc: "[in]" }
  - { name: hostSlicePitch, type: size_t, desc: "[in]" }
  - { name: pDst, type: "void*", desc: "[in]" }
  - { name: numEventsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][optional][range(0, numEventsInWaitList)]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out][optional][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_QUEUE
  - $X_RESULT_ERROR_INVALID_EVENT
  - $X_RESULT_ERROR_INVALID_EVENT_WAIT_LIST:
      - "`phEventWaitList == NULL && numEventsInWaitList > 0`"
      - "`phEventWaitList != NULL && numEventsInWaitList == 0`"
  - $X_RESULT_ERROR_IN_EVENT_LIST_EXEC_STATUS
  - $X_RESULT_ERROR_INVALID_MEM_OBJECT
  - $X_RESULT_ERROR_INVALID_SIZE:
      - "`region.width == 0 || region.height == 0 || region.depth == 0`"
      - "`bufferRowPitch != 0 && bufferRowPitch < region.width`"
      - "`hostRowPitch != 0 && hostRowPitch < region.width`"
      - "`bufferSlicePitch != 0 && bufferSlicePitch < region.height * (bufferRowPitch != 0 ? bufferRowPitch : region.width)`"
      - "`bufferSlicePitch != 0 && bufferSlicePitch % (bufferRowPitch != 0 ? bufferRowPitch : region.width) != 0`"
      - "`hostSlicePitch != 0 && hostSlicePitch < region.height * (hostRowPitch != 0 ? hostRowPitch : region.width)`"
      - "`hostSlicePitch != 0 && hostSlicePitch % (hostRowPitch != 0 ? hostRowPitch : region.width) != 0`"
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
ordinal: "0"
class: $xEnqueue
name: MemBufferWriteRect
params:
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in]" }
  - { name: hBuffer, type: $x_mem_handle_t, desc: "[in][bounds(bufferOrigin, region)]" }
  - { name: blockingWrite, type: bool, desc: "[in]" }
  - { name: bufferOrigin, type: $x_rect_offset_t, desc: "[in]" }
  - { name: hostOrigin, type: $x_rect_offset_t, desc: "[in]" }
  - { name: region, type: $x_rect_region_t, desc: "[in]" }
  - { name: bufferRowPitch, type: size_t, desc: "[in]" }
  - { name: bufferSlicePitch, type: size_t, desc: "[in]" }
  - { name: hostRowPitch, type: size_t, desc: "[in]" }
  - { name: hostSlicePitch, type: size_t, desc: "[in]" }
  - { name: pSrc, type: "void*", desc: "[in]" }
  - { name: numEventsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][optional][range(0, numEventsInWaitList)]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out][optional][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_QUEUE
  - $X_RESULT_ERROR_INVALID_EVENT
  - $X_RESULT_ERROR_INVALID_EVENT_WAIT_LIST:
      - "`phEventWaitList == NULL && numEventsInWaitList > 0`"
      - "`phEventWaitList != NULL && numEventsInWaitList == 0`"
  - $X_RESULT_ERROR_IN_EVENT_LIST_EXEC_STATUS
  - $X_RESULT_ERROR_INVALID_MEM_OBJECT
  - $X_RESULT_ERROR_INVALID_SIZE:
      - "`region.width == 0 || region.height == 0 || region.depth == 0`"
      - "`bufferRowPitch != 0 && bufferRowPitch < region.width`"
      - "`hostRowPitch != 0 && hostRowPitch < region.width`"
      - "`bufferSlicePitch != 0 && bufferSlicePitch < region.height * (bufferRowPitch != 0 ? bufferRowPitch : region.width)`"
      - "`bufferSlicePitch != 0 && bufferSlicePitch % (bufferRowPitch != 0 ? bufferRowPitch : region.width) != 0`"
      - "`hostSlicePitch != 0 && hostSlicePitch < region.height * (hostRowPitch != 0 ? hostRowPitch : region.width)`"
      - "`hostSlicePitch != 0 && hostSlicePitch % (hostRowPitch != 0 ? hostRowPitch : region.width) != 0`"
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
ordinal: "0"
class: $xEnqueue
name: MemBufferCopy
params:
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in]" }
  - { name: hBufferSrc, type: $x_mem_handle_t, desc: "[in][bounds(srcOffset, size)]" }
  - { name: hBufferDst, type: $x_mem_handle_t, desc: "[in][bounds(dstOffset, size)]" }
  - { name: srcOffset, type: size_t, desc: "[in]" }
  - { name: dstOffset, type: size_t, desc: "[in]" }
  - { name: size, type: size_t, desc: "[in]" }
  - { name: numEventsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][optional][range(0, numEventsInWaitList)]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out][optional][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_QUEUE
  - $X_RESULT_ERROR_INVALID_EVENT
  - $X_RESULT_ERROR_INVALID_EVENT_WAIT_LIST:
      - "`phEventWaitList == NULL && numEventsInWaitList > 0`"
      - "`phEventWaitList != NULL && numEventsInWaitList == 0`"
  - $X_RESULT_ERROR_IN_EVENT_LIST_EXEC_STATUS
  - $X_RESULT_ERROR_INVALID_MEM_OBJECT
  - $X_RESULT_ERROR_INVALID_SIZE
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
ordinal: "0"
class: $xEnqueue
name: MemBufferCopyRect
params:
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in]" }
  - { name: hBufferSrc, type: $x_mem_handle_t, desc: "[in][bounds(srcOrigin, region)]" }
  - { name: hBufferDst, type: $x_mem_handle_t, desc: "[in][bounds(dstOrigin, region)]" }
  - { name: srcOrigin, type: $x_rect_offset_t, desc: "[in]" }
  - { name: dstOrigin, type: $x_rect_offset_t, desc: "[in]" }
  - { name: region, type: $x_rect_region_t, desc: "[in]" }
  - { name: srcRowPitch, type: size_t, desc: "[in]" }
  - { name: srcSlicePitch, type: size_t, desc: "[in]" }
  - { name: dstRowPitch, type: size_t, desc: "[in]" }
  - { name: dstSlicePitch, type: size_t, desc: "[in]" }
  - { name: numEventsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][optional][range(0, numEventsInWaitList)]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out][optional][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_QUEUE
  - $X_RESULT_ERROR_INVALID_EVENT
  - $X_RESULT_ERROR_INVALID_EVENT_WAIT_LIST:
      - "`phEventWaitList == NULL && numEventsInWaitList > 0`"
      - "`phEventWaitList != NULL && numEventsInWaitList == 0`"
  - $X_RESULT_ERROR_IN_EVENT_LIST_EXEC_STATUS
  - $X_RESULT_ERROR_INVALID_MEM_OBJECT
  - $X_RESULT_ERROR_INVALID_SIZE:
      - "`region.width == 0 || region.height == 0 || region.depth == 0`"
      - "`srcRowPitch != 0 && srcRowPitch < region.width`"
      - "`dstRowPitch != 0 && dstRowPitch < region.width`"
      - "`srcSlicePitch != 0 && srcSlicePitch < region.height * (srcRowPitch != 0 ? srcRowPitch : region.width)`"
      - "`srcSlicePitch != 0 && srcSlicePitch % (srcRowPitch != 0 ? srcRowPitch : region.width) != 0`"
      - "`dstSlicePitch != 0 && dstSlicePitch < region.height * (dstRowPitch != 0 ? dstRowPitch : region.width)`"
      - "`dstSlicePitch != 0 && dstSlicePitch % (dstRowPitch != 0 ? dstRowPitch : region.width) != 0`"
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
ordinal: "0"
class: $xEnqueue
name: MemBufferFill
params:
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in]" }
  - { name: hBuffer, type: $x_mem_handle_t, desc: "[in][bounds(offset, size)]" }
  - { name: pPattern, type: "const void*", desc: "[in]" }
  - { name: patternSize, type: size_t, desc: "[in]" }
  - { name: offset, type: size_t, desc: "[in]" }
  - { name: size, type: size_t, desc: "[in]" }
  - { name: numEventsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][optional][range(0, numEventsInWaitList)]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out][optional][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_QUEUE
  - $X_RESULT_ERROR_INVALID_EVENT
  - $X_RESULT_ERROR_INVALID_EVENT_WAIT_LIST:
      - "`phEventWaitList == NULL && numEventsInWaitList > 0`"
      - "`phEventWaitList != NULL && numEventsInWaitList == 0`"
  - $X_RESULT_ERROR_IN_EVENT_LIST_EXEC_STATUS
  - $X_RESULT_ERROR_INVALID_MEM_OBJECT
  - $X_RESULT_ERROR_INVALID_SIZE:
      - "`patternSize == 0 || size == 0`"
      - "`patternSize > size`"
      - "`(patternSize & (patternSize - 1)) != 0`"
      - "`size % patternSize != 0`"
      - "`offset % patternSize != 0`"
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
ordinal: "0"
class: $xEnqueue
name: MemImageRead
params:
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in]" }
  - { name: hImage, type: $x_mem_handle_t, desc: "[in][bounds(origin, region)]" }
  - { name: blockingRead, type: bool, desc: "[in]" }
  - { name: origin, type: $x_rect_offset_t, desc: "[in]" }
  - { name: region, type: $x_rect_region_t, desc: "[in]" }
  - { name: rowPitch, type: size_t, desc: "[in]" }
  - { name: slicePitch, type: size_t, desc: "[in]" }
  - { name: pDst, type: "void*", desc: "[in]" }
  - { name: numEventsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][optional][range(0, numEventsInWaitList)]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out][optional][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_QUEUE
  - $X_RESULT_ERROR_INVALID_EVENT
  - $X_RESULT_ERROR_INVALID_EVENT_WAIT_LIST:
      - "`phEventWaitList == NULL && numEventsInWaitList > 0`"
      - "`phEventWaitList != NULL && numEventsInWaitList == 0`"
  - $X_RESULT_ERROR_IN_EVENT_LIST_EXEC_STATUS
  - $X_RESULT_ERROR_INVALID_MEM_OBJECT
  - $X_RESULT_ERROR_INVALID_SIZE:
      - "`region.width == 0 || region.height == 0 || region.depth == 0`"
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
ordinal: "0"
class: $xEnqueue
name: MemImageWrite
params:
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in]" }
  - { name: hImage, type: $x_mem_handle_t, desc: "[in][bounds(origin, region)]" }
  - { name: blockingWrite, type: bool, desc: "[in]" }
  - { name: origin, type: $x_rect_offset_t, desc: "[in]" }
  - { name: region, type: $x_rect_region_t, desc: "[in]" }
  - { name: rowPitch, type: size_t, desc: "[in]" }
  - { name: slicePitch, type: size_t, desc: "[in]" }
  - { name: pSrc, type: "void*", desc: "[in]" }
  - { name: numEventsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][optional][range(0, numEventsInWaitList)]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out][optional][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_QUEUE
  - $X_RESULT_ERROR_INVALID_EVENT
  - $X_RESULT_ERROR_INVALID_EVENT_WAIT_LIST:
      - "`phEventWaitList == NULL && numEventsInWaitList > 0`"
      - "`phEventWaitList != NULL && numEventsInWaitList == 0`"
  - $X_RESULT_ERROR_IN_EVENT_LIST_EXEC_STATUS
  - $X_RESULT_ERROR_INVALID_MEM_OBJECT
  - $X_RESULT_ERROR_INVALID_SIZE:
      - "`region.width == 0 || region.height == 0 || region.depth == 0`"
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
ordinal: "0"
class: $xEnqueue
name: MemImageCopy
params:
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in]" }
  - { name: hImageSrc, type: $x_mem_handle_t, desc: "[in][bounds(srcOrigin, region)]" }
  - { name: hImageDst, type: $x_mem_handle_t, desc: "[in][bounds(dstOrigin, region)]" }
  - { name: srcOrigin, type: $x_rect_offset_t, desc: "[in]" }
  - { name: dstOrigin, type: $x_rect_offset_t, desc: "[in]" }
  - { name: region, type: $x_rect_region_t, desc: "[in]" }
  - { name: numEventsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][optional][range(0, numEventsInWaitList)]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out][optional][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_QUEUE
  - $X_RESULT_ERROR_INVALID_EVENT
  - $X_RESULT_ERROR_INVALID_EVENT_WAIT_LIST:
      - "`phEventWaitList == NULL && numEventsInWaitList > 0`"
      - "`phEventWaitList != NULL && numEventsInWaitList == 0`"
  - $X_RESULT_ERROR_IN_EVENT_LIST_EXEC_STATUS
  - $X_RESULT_ERROR_INVALID_MEM_OBJECT
  - $X_RESULT_ERROR_INVALID_SIZE:
      - "`region.width == 0 || region.height == 0 || region.depth == 0`"
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
ordinal: "0"
class: $xEnqueue
name: MemImageFill
version: "9999.0"
params:
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in]" }
  - { name: hImage, type: $x_mem_handle_t, desc: "[in]" }
  - { name: pFillColor, type: "const void*", desc: "[in]" }
  - { name: pOrigin, type: "const size_t*", desc: "[in]" }
  - { name: pRegion, type: "const size_t*", desc: "[in]" }
  - { name: numEventsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][optional][range(0, numEventsInWaitList)]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out][optional][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_QUEUE
  - $X_RESULT_ERROR_INVALID_EVENT
  - $X_RESULT_ERROR_INVALID_EVENT_WAIT_LIST:
      - "`phEventWaitList == NULL && numEventsInWaitList > 0`"
      - "`phEventWaitList != NULL && numEventsInWaitList == 0`"
  - $X_RESULT_ERROR_IN_EVENT_LIST_EXEC_STATUS
  - $X_RESULT_ERROR_INVALID_MEM_OBJECT
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: enum
class: $xDevice
name: $x_map_flags_t
etors:
  - { name: READ, value: "$X_BIT(0)" }
  - { name: WRITE, value: "$X_BIT(1)" }
  - { name: WRITE_INVALIDATE_REGION, value: "$X_BIT(2)" }
---
type: enum
class: $xEnqueue
name: $x_usm_migration_flags_t
etors:
  - { name: HOST_TO_DEVICE, value: "$X_BIT(0)" }
  - { name: DEVICE_TO_HOST, value: "$X_BIT(1)" }
---
type: function
ordinal: "0"
class: $xEnqueue
name: MemBufferMap
params:
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in]" }
  - { name: hBuffer, type: $x_mem_handle_t, desc: "[in][bounds(offset, size)]" }
  - { name: blockingMap, type: bool, desc: "[in]" }
  - { name: mapFlags, type: $x_map_flags_t, desc: "[in]" }
  - { name: offset, type: size_t, desc: "[in]" }
  - { name: size, type: size_t, desc: "[in]" }
  - { name: numEventsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][optional][range(0, numEventsInWaitList)]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out][optional][alloc]" }
  - { name: ppRetMap, type: "void**", desc: "[out]" }
returns:
  - $X_RESULT_ERROR_INVALID_QUEUE
  - $X_RESULT_ERROR_INVALID_EVENT
  - $X_RESULT_ERROR_INVALID_EVENT_WAIT_LIST:
      - "`phEventWaitList == NULL && numEventsInWaitList > 0`"
      - "`phEventWaitList != NULL && numEventsInWaitList == 0`"
  - $X_RESULT_ERROR_IN_EVENT_LIST_EXEC_STATUS
  - $X_RESULT_ERROR_INVALID_MEM_OBJECT
  - $X_RESULT_ERROR_INVALID_SIZE
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
ordinal: "0"
class: $xEnqueue
name: MemImageMap
version: "9999.0"
params:
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in]" }
  - { name: hImage, type: $x_mem_handle_t, desc: "[in]" }
  - { name: blockingMap, type: bool, desc: "[in]" }
  - { name: mapFlags, type: $x_map_flags_t, desc: "[in]" }
  - { name: origin, type: $x_rect_offset_t, desc: "[in]" }
  - { name: region, type: $x_rect_region_t, desc: "[in]" }
  - { name: imageRowPitch, type: size_t, desc: "[in]" }
  - { name: imageSlicePitch, type: size_t, desc: "[in]" }
  - { name: ppRetMap, type: "void**", desc: "[in,out]" }
  - { name: numEventsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][optional][range(0, numEventsInWaitList)]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out][optional][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_QUEUE
  - $X_RESULT_ERROR_INVALID_EVENT
  - $X_RESULT_ERROR_INVALID_EVENT_WAIT_LIST:
      - "`phEventWaitList == NULL && numEventsInWaitList > 0`"
      - "`phEventWaitList != NULL && numEventsInWaitList == 0`"
  - $X_RESULT_ERROR_IN_EVENT_LIST_EXEC_STATUS
  - $X_RESULT_ERROR_INVALID_MEM_OBJECT
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
ordinal: "0"
class: $xEnqueue
name: MemUnmap
params:
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in]" }
  - { name: hMem, type: $x_mem_handle_t, desc: "[in]" }
  - { name: pMappedPtr, type: "void*", desc: "[in]" }
  - { name: numEventsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][optional][range(0, numEventsInWaitList)]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out][optional][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_QUEUE
  - $X_RESULT_ERROR_INVALID_EVENT
  - $X_RESULT_ERROR_INVALID_EVENT_WAIT_LIST:
      - "`phEventWaitList == NULL && numEventsInWaitList > 0`"
      - "`phEventWaitList != NULL && numEventsInWaitList == 0`"
  - $X_RESULT_ERROR_IN_EVENT_LIST_EXEC_STATUS
  - $X_RESULT_ERROR_INVALID_MEM_OBJECT
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
ordinal: "0"
class: $xEnqueue
name: USMFill
params:
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in]" }
  - { name: pMem, type: "void*", desc: "[in][bounds(0, size)]" }
  - { name: patternSize, type: size_t, desc: "[in]" }
  - { name: pPattern, type: "const void*", desc: "[in]" }
  - { name: size, type: size_t, desc: "[in]" }
  - { name: numEventsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][optional][range(0, numEventsInWaitList)]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out][optional][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_QUEUE
  - $X_RESULT_ERROR_INVALID_EVENT
  - $X_RESULT_ERROR_INVALID_SIZE:
      - "`patternSize == 0 || size == 0`"
      - "`patternSize > size`"
      - "`size % patternSize != 0`"
  - $X_RESULT_ERROR_INVALID_EVENT_WAIT_LIST:
      - "`phEventWaitList == NULL && numEventsInWaitList > 0`"
      - "`phEventWaitList != NULL && numEventsInWaitList == 0`"
  - $X_RESULT_ERROR_IN_EVENT_LIST_EXEC_STATUS
  - $X_RESULT_ERROR_INVALID_MEM_OBJECT
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
ordinal: "0"
class: $xEnqueue
name: USMMemcpy
params:
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in]" }
  - { name: blocking, type: bool, desc: "[in]" }
  - { name: pDst, type: "void*", desc: "[in][bounds(0, size)]" }
  - { name: pSrc, type: "const void*", desc: "[in][bounds(0, size)]" }
  - { name: size, type: size_t, desc: "[in]" }
  - { name: numEventsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][optional][range(0, numEventsInWaitList)]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out][optional][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_QUEUE
  - $X_RESULT_ERROR_INVALID_EVENT
  - $X_RESULT_ERROR_INVALID_SIZE:
      - "`size == 0`"
  - $X_RESULT_ERROR_INVALID_EVENT_WAIT_LIST:
      - "`phEventWaitList == NULL && numEventsInWaitList > 0`"
      - "`phEventWaitList != NULL && numEventsInWaitList == 0`"
  - $X_RESULT_ERROR_IN_EVENT_LIST_EXEC_STATUS
  - $X_RESULT_ERROR_INVALID_MEM_OBJECT
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
ordinal: "0"
class: $xEnqueue
name: USMPrefetch
params:
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in]" }
  - { name: pMem, type: "const void*", desc: "[in][bounds(0, size)]" }
  - { name: size, type: size_t, desc: "[in]" }
  - { name: flags, type: $x_usm_migration_flags_t, desc: "[in]" }
  - { name: numEventsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][optional][range(0, numEventsInWaitList)]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out][optional][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_QUEUE
  - $X_RESULT_ERROR_INVALID_EVENT
  - $X_RESULT_ERROR_INVALID_SIZE:
      - "`size == 0`"
  - $X_RESULT_ERROR_INVALID_EVENT_WAIT_LIST:
      - "`phEventWaitList == NULL && numEventsInWaitList > 0`"
      - "`phEventWaitList != NULL && numEventsInWaitList == 0`"
  - $X_RESULT_ERROR_IN_EVENT_LIST_EXEC_STATUS
  - $X_RESULT_ERROR_INVALID_MEM_OBJECT
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
ordinal: "0"
class: $xEnqueue
name: USMAdvise
params:
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in]" }
  - { name: pMem, type: "const void*", desc: "[in][bounds(0, size)]" }
  - { name: size, type: size_t, desc: "[in]" }
  - { name: advice, type: $x_usm_advice_flags_t, desc: "[in]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out][optional][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_QUEUE
  - $X_RESULT_ERROR_INVALID_EVENT
  - $X_RESULT_ERROR_INVALID_SIZE:
      - "`size == 0`"
  - $X_RESULT_ERROR_INVALID_MEM_OBJECT
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
---
type: function
ordinal: "0"
class: $xEnqueue
name: USMFill2D
params:
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in]" }
  - { name: pMem, type: "void*", desc: "[in][bounds(0, pitch * height)]" }
  - { name: pitch, type: size_t, desc: "[in]" }
  - { name: patternSize, type: size_t, desc: "[in]" }
  - { name: pPattern, type: "const void*", desc: "[in]" }
  - { name: width, type: size_t, desc: "[in]" }
  - { name: height, type: size_t, desc: "[in]" }
  - { name: numEventsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][optional][range(0, numEventsInWaitList)]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out][optional][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_SIZE:
      - "`pitch == 0`"
      - "`pitch < width`"
      - "`patternSize == 0`"
      - "`patternSize > width * height`"
      - "`patternSize != 0 && ((patternSize & (patternSize - 1)) != 0)`"
      - "`width == 0`"
      - "`height == 0`"
      - "`width * height % patternSize != 0`"
  - $X_RESULT_ERROR_INVALID_EVENT_WAIT_LIST:
      - "`phEventWaitList == NULL && numEventsInWaitList > 0`"
      - "`phEventWaitList != NULL && numEventsInWaitList == 0`"
  - $X_RESULT_ERROR_IN_EVENT_LIST_EXEC_STATUS
  - $X_RESULT_ERROR_INVALID_MEM_OBJECT
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
---
type: function
ordinal: "0"
class: $xEnqueue
name: USMMemcpy2D
params:
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in]" }
  - { name: blocking, type: bool, desc: "[in]" }
  - { name: pDst, type: "void*", desc: "[in][bounds(0, dstPitch * height)]" }
  - { name: dstPitch, type: size_t, desc: "[in]" }
  - { name: pSrc, type: "const void*", desc: "[in][bounds(0, srcPitch * height)]" }
  - { name: srcPitch, type: size_t, desc: "[in]" }
  - { name: width, type: size_t, desc: "[in]" }
  - { name: height, type: size_t, desc: "[in]" }
  - { name: numEventsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][optional][range(0, numEventsInWaitList)]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out][optional][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_SIZE:
      - "`srcPitch == 0`"
      - "`dstPitch == 0`"
      - "`srcPitch < width`"
      - "`dstPitch < width`"
      - "`height == 0`"
  - $X_RESULT_ERROR_INVALID_EVENT_WAIT_LIST:
      - "`phEventWaitList == NULL && numEventsInWaitList > 0`"
      - "`phEventWaitList != NULL && numEventsInWaitList == 0`"
  - $X_RESULT_ERROR_IN_EVENT_LIST_EXEC_STATUS
  - $X_RESULT_ERROR_INVALID_MEM_OBJECT
  - $X_RESULT_ERROR_OUT_OF_HOST_MEMORY
  - $X_RESULT_ERROR_OUT_OF_RESOURCES
  - $X_RESULT_ERROR_UNSUPPORTED_FEATURE
---
type: function
ordinal: "0"
class: $xEnqueue
name: DeviceGlobalVariableWrite
params:
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in]" }
  - { name: hProgram, type: $x_program_handle_t, desc: "[in]" }
  - { name: name, type: "const char*", desc: "[in]" }
  - { name: blockingWrite, type: bool, desc: "[in]" }
  - { name: count, type: size_t, desc: "[in]" }
  - { name: offset, type: size_t, desc: "[in]" }
  - { name: pSrc, type: "const void*", desc: "[in]" }
  - { name: numEventsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][optional][range(0, numEventsInWaitList)]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out][optional][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_EVENT_WAIT_LIST:
      - "`phEventWaitList == NULL && numEventsInWaitList > 0`"
      - "`phEventWaitList != NULL && numEventsInWaitList == 0`"
  - $X_RESULT_ERROR_IN_EVENT_LIST_EXEC_STATUS
---
type: function
ordinal: "0"
class: $xEnqueue
name: DeviceGlobalVariableRead
params:
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in]" }
  - { name: hProgram, type: $x_program_handle_t, desc: "[in]" }
  - { name: name, type: "const char*", desc: "[in]" }
  - { name: blockingRead, type: bool, desc: "[in]" }
  - { name: count, type: size_t, desc: "[in]" }
  - { name: offset, type: size_t, desc: "[in]" }
  - { name: pDst, type: "void*", desc: "[in]" }
  - { name: numEventsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][optional][range(0, numEventsInWaitList)]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out][optional][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_EVENT_WAIT_LIST:
      - "`phEventWaitList == NULL && numEventsInWaitList > 0`"
      - "`phEventWaitList != NULL && numEventsInWaitList == 0`"
  - $X_RESULT_ERROR_IN_EVENT_LIST_EXEC_STATUS
---
type: function
ordinal: "0"
class: $xEnqueue
name: ReadHostPipe
params:
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in]" }
  - { name: hProgram, type: $x_program_handle_t, desc: "[in]" }
  - { name: pipe_symbol, type: "const char*", desc: "[in]" }
  - { name: blocking, type: bool, desc: "[in]" }
  - { name: pDst, type: "void*", desc: "[in]" }
  - { name: size, type: size_t, desc: "[in]" }
  - { name: numEventsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][optional][range(0, numEventsInWaitList)]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out][optional][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_EVENT_WAIT_LIST:
      - "`phEventWaitList == NULL && numEventsInWaitList > 0`"
      - "`phEventWaitList != NULL && numEventsInWaitList == 0`"
  - $X_RESULT_ERROR_IN_EVENT_LIST_EXEC_STATUS
---
type: function
ordinal: "0"
class: $xEnqueue
name: WriteHostPipe
params:
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in]" }
  - { name: hProgram, type: $x_program_handle_t, desc: "[in]" }
  - { name: pipe_symbol, type: "const char*", desc: "[in]" }
  - { name: blocking, type: bool, desc: "[in]" }
  - { name: pSrc, type: "void*", desc: "[in]" }
  - { name: size, type: size_t, desc: "[in]" }
  - { name: numEventsInWaitList, type: uint32_t, desc: "[in]" }
  - { name: phEventWaitList, type: "const $x_event_handle_t*", desc: "[in][optional][range(0, numEventsInWaitList)]" }
  - { name: phEvent, type: "$x_event_handle_t*", desc: "[out][optional][alloc]" }
returns:
  - $X_RESULT_ERROR_INVALID_EVENT_WAIT_LIST:
      - "`phEventWaitList == NULL && numEventsInWaitList > 0`"
      - "`phEventWaitList != NULL && numEventsInWaitList == 0`"
  - $X_RESULT_ERROR_IN_EVENT_LIST_EXEC_STATUS
