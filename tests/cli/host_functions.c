// An adapter whose binary is a table of host functions. It does little but launch them, at once, and
// has the trait that the variable TRAIT names. Each UR function is here without its `ur`.
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "ur_api.h"

#define OK return UR_RESULT_SUCCESS
#define TRAIT(name) (strcmp(getenv("TRAIT"), name) == 0)

typedef struct {
  size_t global_id[3], global_size[3], local_size[3], group_id[3], local_id[3], groups[3], offset[3];
} Place;
typedef void Function(void **args, Place *place);
typedef struct {
  const char *name;
  Function *function;
} Entry;

static char object;
static int unsupported(void) { return UR_RESULT_ERROR_UNSUPPORTED_FEATURE; }
static int nothing(void) { OK; }
#define AdapterRelease nothing
#define DeviceRelease nothing
#define ContextRelease nothing
#define QueueRelease nothing
#define QueueFinish nothing
#define EventWait nothing
#define EventRelease nothing
#define ProgramBuild nothing
#define ProgramRelease nothing
#define KernelRelease nothing

static int give(void **handle, void *value) {
  if (handle) *handle = value;
  OK;
}

static int AdapterGet(uint32_t room, void **handles, uint32_t *count) {
  if (count) *count = 1;
  return give(room ? handles : NULL, &object);
}

static int PlatformGet(void *adapter, uint32_t room, void **handles, uint32_t *count) {
  return AdapterGet(room, handles, count);
}

static int DeviceGet(void *platform, int type, uint32_t room, void **handles, uint32_t *count) {
  return AdapterGet(room, handles, count);
}

static int answer(const void *bytes, size_t length, void *value, size_t *size) {
  if (value) memcpy(value, bytes, length);
  if (size) *size = length;
  OK;
}

static int PlatformGetInfo(void *platform, int query, size_t room, void *value, size_t *size) {
  if (query != UR_PLATFORM_INFO_BACKEND) return UR_RESULT_ERROR_UNSUPPORTED_ENUMERATION;
  return answer(&(ur_backend_t){TRAIT("own-back-end") ? 77 : UR_BACKEND_UNKNOWN}, 4, value, size);
}

static int DeviceGetInfo(void *device, int query, size_t room, void *value, size_t *size) {
  if (query == UR_DEVICE_INFO_MAX_WORK_ITEM_SIZES) return answer((size_t[]){64, 64, 64}, 24, value, size);
  if (query == UR_DEVICE_INFO_MAX_WORK_GROUP_SIZE) return answer(&(size_t){64}, 8, value, size);
  return UR_RESULT_ERROR_UNSUPPORTED_ENUMERATION;
}

static int KernelGetGroupInfo(void *kernel, void *device, int query, size_t room, void *value, size_t *size) {
  return DeviceGetInfo(device, UR_DEVICE_INFO_MAX_WORK_GROUP_SIZE, room, value, size);
}

static int DeviceSelectBinary(void *device, const ur_device_binary_t *binaries, uint32_t count, uint32_t *index) {
  for (*index = 0; *index < count; ++*index)
    if (strcmp(binaries[*index].pDeviceTargetSpec, UR_DEVICE_BINARY_TARGET_NATIVE_CPU) == 0) OK;
  return UR_RESULT_ERROR_INVALID_BINARY;
}

static int ContextCreate(uint32_t count, void *devices, void *properties, void **context) {
  return give(context, &object);
}

static int QueueCreate(void *context, void *device, void *properties, void **queue) { return give(queue, &object); }

static int MemBufferCreate(void *context, int flags, size_t size, void *properties, void **buffer) {
  return give(buffer, malloc(size));
}

static int MemRelease(void *buffer) {
  free(buffer);
  OK;
}

static int EnqueueMemBufferWrite(void *queue, char *buffer, bool blocks, size_t offset, size_t size, void *from,
                                 uint32_t count, void *waits, void **event) {
  memcpy(buffer + offset, from, size);
  return give(event, &object);
}

static int EnqueueMemBufferRead(void *queue, char *buffer, bool blocks, size_t offset, size_t size, void *to,
                                uint32_t count, void *waits, void **event) {
  memcpy(to, buffer + offset, size);
  return give(event, &object);
}

static int ProgramCreateWithBinary(void *context, uint32_t count, void *devices, size_t *lengths, void **binaries,
                                   void *properties, void **program) {
  return give(program, binaries[0]);
}

static int KernelCreate(const Entry *entry, const char *name, void **kernel) {
  for (; entry->function; entry++)
    if (strcmp(entry->name, name) == 0) return give(kernel, entry->function);
  return UR_RESULT_ERROR_INVALID_KERNEL_NAME;
}

static void split(size_t index, const size_t *sizes, size_t *coordinates) {
  for (int d = 0; d < 3; index /= sizes[d++]) coordinates[d] = index % sizes[d];
}

static int EnqueueKernelLaunchWithArgsExp(void *queue, Function *kernel, uint32_t dimensions, const size_t *offset,
                                          const size_t *global, const size_t *local, uint32_t count,
                                          const ur_exp_kernel_arg_properties_t *args, void *properties,
                                          uint32_t waiting, void *waits, void **event) {
  static _Alignas(128) char local_memory[16][4096];
  void *given[16];
  for (const ur_exp_kernel_arg_properties_t *arg = args; arg < args + count; arg++) {
    // A buffer is its own memory, and every kind of argument but this starts with its pointer.
    bool is_local = arg->type == UR_EXP_KERNEL_ARG_TYPE_LOCAL;
    given[arg->index] = !is_local ? (void *)arg->value.pointer : TRAIT("null-local") ? NULL : local_memory[arg->index];
  }
  Place at = {0};
  size_t groups = 1, items = 1;
  for (uint32_t d = 0; d < 3; d++) {
    at.global_size[d] = d < dimensions ? global[d] : 1;
    at.offset[d] = d < dimensions && offset ? offset[d] : 0;
    items *= at.local_size[d] = d < dimensions && local ? local[d] : 1;
    groups *= at.groups[d] = at.global_size[d] / at.local_size[d];
  }
  bool adds_offset = !TRAIT("drops-the-offset");
  if (TRAIT("drops-an-item") && items > 2) items--;
  if (TRAIT("by-group") || TRAIT("drops-a-group")) items = 1;
  if (TRAIT("drops-a-group") && groups > 1) groups--;
  for (size_t index = 0; index < groups * items; index++) {
    split(index / items, at.groups, at.group_id);
    split(index % items, at.local_size, at.local_id);
    for (int d = 0; d < 3 && !TRAIT("by-group"); d++)
      at.global_id[d] = at.group_id[d] * at.local_size[d] + at.local_id[d] + adds_offset * at.offset[d];
    kernel(given, &at);
  }
  return give(event, &object);
}
