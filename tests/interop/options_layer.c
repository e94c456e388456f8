/* An OpenCL layer that adds URCTS_EXTRA_BUILD_OPTIONS to every build, to plant faults in a compiler. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct _cl_icd_dispatch next, own;

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                    void (*notify)(cl_program, void *), void *data) {
  char all[1024];
  snprintf(all, sizeof all, "%s %s", options ? options : "", getenv("URCTS_EXTRA_BUILD_OPTIONS"));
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
  *table = &own;
  return CL_SUCCESS;
}
