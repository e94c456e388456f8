// What host_functions.c gains as an adapter of the revision that earlier_spec.rs makes. The structs that
// differ from today's are declared here.

#define FORMER_UPDATE_SUPPORT 0x1001

static int DeviceGetFormerInfo(void *device, int query, size_t room, void *value, size_t *size) {
  const char *extensions = TRAIT("no-command-buffers") ? "ur_exp_command_buffers" : "other ur_exp_command_buffer";
  if (query == UR_DEVICE_INFO_EXTENSIONS) return answer(extensions, strlen(extensions) + 1, value, size);
  if (query == FORMER_UPDATE_SUPPORT) return answer(&(bool){!TRAIT("no-updates")}, 1, value, size);
  return DeviceGetInfo(device, query, room, value, size);
}
#define DeviceGetInfo DeviceGetFormerInfo

static char platform;

static int PlatformGetOwn(void *adapter, uint32_t room, void **handles, uint32_t *count) {
  if (count) *count = 1;
  return give(room ? handles : NULL, &platform);
}
#define PlatformGet PlatformGetOwn

static int DeviceGetNativeHandle(void *device, void **native) { return give(native, device); }

static int DeviceCreateWithNativeHandle(void *native, void *its_platform, void *properties, void **device) {
  return its_platform == &platform ? give(device, native) : UR_RESULT_ERROR_INVALID_PLATFORM;
}

static int EnqueueEventsWait(void *queue, uint32_t waiting, void *waits, void **event) { return give(event, &object); }

static int USMPoolCreate(void *context, void *description, void **pool) {
  return TRAIT("no-pools") ? unsupported() : give(pool, &object);
}
#define USMPoolRelease nothing

typedef struct Buffer Buffer;
typedef struct {
  Buffer *buffer;
  // A bit for each command that it waits for.
  uint64_t after;
  // A launch, or else `size` bytes that repeat the first `period` at `from`.
  Function *kernel;
  size_t offset, global, local, size, period;
  uint32_t count;
  ur_exp_kernel_arg_properties_t args[4];
  char *from, *to;
} Command;
struct Buffer {
  bool is_finalized;
  uint32_t count;
  Command commands[64];
};

static void *copy_of(const void *bytes, size_t size) { return memcpy(malloc(size), bytes, size); }

static int CommandBufferCreateExp(void *context, void *device, void *description, void **buffer) {
  return give(buffer, calloc(1, sizeof(Buffer)));
}
#define CommandBufferReleaseExp MemRelease

static int CommandBufferFinalizeExp(Buffer *buffer) {
  buffer->is_finalized = true;
  OK;
}

#define LINKS \
  uint32_t earlier, const uint32_t *points, uint32_t waiting, void *waits, uint32_t *point, void *event, void **handle
#define APPEND(command) append(buffer, command, earlier, points, point, handle)

static int append(Buffer *buffer, Command command, uint32_t earlier, const uint32_t *points, uint32_t *point,
                  void **handle) {
  command.buffer = buffer;
  while (earlier--) command.after |= 1ull << points[earlier];
  if (point) *point = buffer->count;
  buffer->commands[buffer->count] = command;
  return give(handle, &buffer->commands[buffer->count++]);
}

static int CommandBufferAppendMemBufferCopyExp(Buffer *buffer, char *from, char *to, size_t from_offset,
                                               size_t to_offset, size_t size, LINKS) {
  return APPEND(((Command){.from = from + from_offset, .to = to + to_offset, .size = size, .period = size}));
}

static int CommandBufferAppendMemBufferFillExp(Buffer *buffer, char *to, void *pattern, size_t period, size_t offset,
                                               size_t size, LINKS) {
  return APPEND(((Command){.from = copy_of(pattern, period), .to = to + offset, .size = size, .period = period}));
}

static int CommandBufferAppendKernelLaunchWithArgsExp(Buffer *buffer, Function *kernel, uint32_t dimensions,
                                                      size_t *offset, size_t *global, size_t *local, uint32_t count,
                                                      ur_exp_kernel_arg_properties_t *args, uint32_t others,
                                                      void *kernels, LINKS) {
  Command launch = {.kernel = kernel, .offset = offset ? *offset : 0, .global = *global, .local = local ? *local : 0};
  for (; launch.count < count; args++) {
    launch.args[launch.count++] = *args;
    if (args->type == UR_EXP_KERNEL_ARG_TYPE_VALUE)
      launch.args[args->index].value.pointer = copy_of(args->value.value, args->size);
  }
  return APPEND(launch);
}

// Runs those of `wanted` that are not `done`, the last first, so only sync points keep them in order.
static void run(Buffer *buffer, uint64_t wanted, uint64_t *done) {
  for (uint32_t at = buffer->count; at--;) {
    Command *it = &buffer->commands[at];
    if (!(wanted & ~*done & 1ull << at)) continue;
    run(buffer, it->after, done);
    *done |= 1ull << at;
    for (size_t byte = 0; byte < it->size; byte++) it->to[byte] = it->from[byte % it->period];
    if (it->kernel)
      EnqueueKernelLaunchWithArgsExp(NULL, it->kernel, 1, &it->offset, &it->global, it->local ? &it->local : NULL,
                                     it->count, it->args, NULL, 0, NULL, NULL);
  }
}

static int CommandBufferEnqueueExp(Buffer *buffer, void *queue, uint32_t waiting, void *waits, void **event) {
  if (!buffer || !queue) return UR_RESULT_ERROR_INVALID_NULL_HANDLE;
  if (queue != &object) return UR_RESULT_ERROR_INVALID_QUEUE;
  if (!TRAIT("runs-nothing")) run(buffer, ~0ull, &(uint64_t){0});
  return give(event, &object);
}

typedef struct {
  ur_base_desc_t base;
  uint32_t index, size;
  void *properties, *value;
} NewValue;
typedef struct {
  ur_base_desc_t base;
  uint32_t buffer_count, pointer_count, value_count, dimensions;
  ur_exp_command_buffer_update_memobj_arg_desc_t *buffers;
  void *pointers;
  NewValue *values;
  size_t *offset, *global, *local;
} Update;

static int CommandBufferUpdateKernelLaunchExp(Command *it, const Update *update) {
  if (update->dimensions > 1)
    return TRAIT("later-code") ? UR_RESULT_ERROR_INVALID_VALUE : UR_RESULT_ERROR_INVALID_OPERATION;
  if (!it->buffer->is_finalized || (update->dimensions && !update->local != !it->local))
    return UR_RESULT_ERROR_INVALID_OPERATION;
  if (TRAIT("refuses-the-first") && it == it->buffer->commands && update->value_count)
    return UR_RESULT_ERROR_OUT_OF_RESOURCES;
  if (TRAIT("updates-only-the-first") && it != it->buffer->commands) OK;
  for (uint32_t at = 0; at < update->buffer_count; at++)
    it->args[update->buffers[at].argIndex].value.pointer = update->buffers[at].hNewMemObjArg;
  for (const NewValue *value = update->values; value < update->values + update->value_count; value++)
    it->args[value->index].value.pointer = copy_of(value->value, value->size);
  if (update->dimensions && update->offset) it->offset = *update->offset;
  if (update->dimensions && update->global) it->global = *update->global;
  if (update->dimensions && update->local) it->local = *update->local;
  OK;
}
