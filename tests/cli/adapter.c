// An adapter that lists DEVICES devices and checks no argument. Its getters are appended.
#include <stdint.h>
#include <string.h>

static char objects[4];

static int list(char *first, uint32_t count, uint32_t room, void **handles, uint32_t *counted) {
  for (uint32_t i = 0; handles && i < room && i < count; i++) handles[i] = first + i;
  if (counted) *counted = count;
  return 0;
}

static int urAdapterGet(uint32_t room, void **handles, uint32_t *counted) {
  return list(objects, 1, room, handles, counted);
}

#if LISTS_ADAPTERS
static int urPlatformGet(void **adapters, uint32_t length, uint32_t room, void **handles, uint32_t *counted) {
  if (length != 1 || adapters[0] != objects) return UR_RESULT_ERROR_UNSUPPORTED_FEATURE;
#else
static int urPlatformGet(void *adapter, uint32_t room, void **handles, uint32_t *counted) {
#endif
  return list(objects + 1, 1, room, handles, counted);
}

static int urDeviceGet(void *platform, int type, uint32_t room, void **handles, uint32_t *counted) {
  return list(objects + 2, DEVICES, room, handles, counted);
}

static int urDeviceGetInfo(char *device, int query, size_t room, void *value, size_t *size) {
  const char *name = device == objects + 2 ? "Alpha" : "Gamma";
  if (query != UR_DEVICE_INFO_NAME) return UR_RESULT_ERROR_UNSUPPORTED_ENUMERATION;
  if (value && room >= 6) memcpy(value, name, 6);
  if (size) *size = 6;
  return 0;
}

static int unsupported(void) { return UR_RESULT_ERROR_UNSUPPORTED_FEATURE; }
