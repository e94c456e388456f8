// What host_functions.c gains from the changes that changed_spec.rs makes to the spec.

static int QueueSetRank(void *queue, uint32_t rank, const ur_queue_properties_t *properties, uint32_t *former) {
  if (!queue) return UR_RESULT_ERROR_INVALID_NULL_HANDLE;
  if (!former) return UR_RESULT_ERROR_INVALID_NULL_POINTER;
  if (properties && properties->urgency > 9) return UR_RESULT_ERROR_INVALID_SIZE;
  if (rank > 50) return TRAIT("wrong-code") ? UR_RESULT_ERROR_UNKNOWN : UR_RESULT_ERROR_INVALID_VALUE;
  // The spec says this only in words, so the user has to.
  return rank % 10 ? UR_RESULT_ERROR_INVALID_OPERATION : UR_RESULT_SUCCESS;
}

static int QueueFlush(uint32_t passes, void *queue) {
  if (!queue) return UR_RESULT_ERROR_INVALID_NULL_HANDLE;
  return passes == 3 ? UR_RESULT_SUCCESS : UR_RESULT_ERROR_INVALID_OPERATION;
}
