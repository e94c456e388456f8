# Facts of the oneAPI Unified Runtime API (see NOTICE), written by `urcts spec import`.
# A re-import replaces this file.
---
type: header
ordinal: "99"
---
type: manifest
name: opencl
backend: $X_BACKEND_OPENCL
device_types:
  - $X_DEVICE_TYPE_CPU
  - $X_DEVICE_TYPE_GPU
  - $X_DEVICE_TYPE_FPGA
  - $X_DEVICE_TYPE_MCA
  - $X_DEVICE_TYPE_VPU
  - $X_DEVICE_TYPE_CUSTOM
---
type: manifest
name: cuda
backend: $X_BACKEND_CUDA
device_types:
  - $X_DEVICE_TYPE_GPU
---
type: manifest
name: hip
backend: $X_BACKEND_HIP
device_types:
  - $X_DEVICE_TYPE_GPU
---
type: manifest
name: level_zero
backend: $X_BACKEND_LEVEL_ZERO
device_types:
  - $X_DEVICE_TYPE_CPU
  - $X_DEVICE_TYPE_GPU
  - $X_DEVICE_TYPE_FPGA
  - $X_DEVICE_TYPE_MCA
  - $X_DEVICE_TYPE_VPU
---
type: manifest
name: level_zero_v2
backend: $X_BACKEND_LEVEL_ZERO
device_types:
  - $X_DEVICE_TYPE_CPU
  - $X_DEVICE_TYPE_GPU
  - $X_DEVICE_TYPE_FPGA
  - $X_DEVICE_TYPE_MCA
  - $X_DEVICE_TYPE_VPU
---
type: manifest
name: native_cpu
backend: $X_BACKEND_NATIVE_CPU
device_types:
  - $X_DEVICE_TYPE_CPU
---
type: manifest
name: offload
backend: $X_BACKEND_OFFLOAD
device_types:
  - $X_DEVICE_TYPE_CPU
  - $X_DEVICE_TYPE_GPU
