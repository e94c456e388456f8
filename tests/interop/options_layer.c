/* An OpenCL layer that plants faults in a compiler. It adds URCTS_EXTRA_BUILD_OPTIONS to every build, and
   puts URCTS_REPLACEMENT for each URCTS_REPLACED in sources and options. The two are equally long. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct _cl_icd_dispatch next, own;

static const char *setting(const char *name) { return getenv(name) ? getenv(name) : ""; }

static void replace(char *text) {
  const char *old = setting("URCTS_REPLACED");
  for (size_t length = strlen(old); length && (text = strstr(text, old)); text += length)
    memcpy(text, setting("URCTS_REPLACEMENT"), length);
}

/* urcts gives one string, with its length. */
static cl_program create(cl_context context, cl_uint count, const char **strings, const size_t *lengths,
                         cl_int *status) {
  char *source = strndup(strings[0], lengths[0]);
  replace(source);
  cl_program program = next.clCreateProgramWithSource(context, count, (const char **)&source, lengths, status);
  free(source);
  return program;
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                    void (*notify)(cl_program, void *), void *data) {
  char all[1024];
  snprintf(all, sizeof all, "%s %s", options ? options : "", setting("URCTS_EXTRA_BUILD_OPTIONS"));
  replace(all);
  return next.clBuildProgram(program, count, devices, all, notify, data);
}

cl_int clGetLayerInfo(cl_layer_info name, size_t size, void *value, size_t *size_out) {
  const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
  if (name != CL_LAYER_API_VERSION || (value && size < sizeof version)) return CL_INVALID_VALUE;
  if (value) memcpy(value, &version, sizeof version);
  if (size_out) *size_out = sizeof version;
  return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint count, const struct _cl_icd_dispatch *below, cl_uint *count_out,
                   const struct _cl_icd_dispatch **table) {
  const size_t known = sizeof own / sizeof(void *);
  *count_out = count < known ? count : known;
  memcpy(&next, below, *count_out * sizeof(void *));
  own = next;
  own.clBuildProgram = build;
  own.clCreateProgramWithSource = create;
  *table = &own;
  return CL_SUCCESS;
}
