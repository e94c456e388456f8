//! OpenCL, from the Khronos headers in Debian's `opencl-c-headers`.

use super::Bindings;

pub(super) const ALL: &[Bindings] =
    &[Bindings { path: "adapters/opencl/src/sys/generated.rs", configure }];

const FUNCTIONS: &[&str] = &[
    "clGet(Platform|Device)(IDs|Info)",
    "clCreateSubDevices|cl(Retain|Release)Device|clGetDeviceAndHostTimer",
    "cl(Retain|Release)(Context|CommandQueue|Event|MemObject|Sampler|Program|Kernel)",
    "clGet(Context|CommandQueue|Event(Profiling)?|MemObject|Sampler|Program(Build)?)Info",
    "clGetKernel(WorkGroup|SubGroup)?Info|clGetSupportedImageFormats",
    "clCreate(Context|CommandQueue|(Sub)?Buffer|Image|Sampler|ProgramWith(IL|Binary)|Kernel)",
    "cl(Build|Compile|Link)Program|clSetProgramSpecializationConstant|clSetKernel(Arg|ExecInfo)",
    "clEnqueue((Read|Write|Copy)(Buffer(Rect)?|Image)|(Fill|Map)Buffer|UnmapMemObject|NDRangeKernel)",
    "clEnqueue(Marker|Barrier)WithWaitList|clFlush|clFinish|clWaitForEvents",
    "clGetExtensionFunctionAddressForPlatform|clCreateCommandQueueWithProperties",
];

/// The functions of extensions, which the loader does not export.
const TYPES: &[&str] = &[
    "cl((Host|Device|Shared)MemAlloc|MemBlockingFree|SetKernelArgMemPointer)INTEL_fn",
    "clEnqueueMem(Fill|cpy)INTEL_fn|clCreateProgramWithILKHR_fn|cl_buffer_region",
];

const CONSTANTS: &[&str] = &[
    // Status codes.
    "CL_(SUCCESS|DEVICE_NOT_FOUND|(DEVICE|COMPILER|LINKER|PROFILING_INFO)_NOT_AVAILABLE)",
    "CL_(OUT_OF_.*|.*_FAILURE|MEM_COPY_OVERLAP|IMAGE_FORMAT_NOT_SUPPORTED|MISALIGNED_.*)",
    "CL_(EXEC_STATUS_ERROR_.*|PLATFORM_NOT_FOUND_KHR)",
    "CL_INVALID_(VALUE|PLATFORM|DEVICE(_TYPE|_PARTITION_COUNT)?|CONTEXT|OPERATION|HOST_PTR)",
    "CL_INVALID_(QUEUE_PROPERTIES|COMMAND_QUEUE|MEM_OBJECT|BUFFER_SIZE|SAMPLER|BINARY|SPEC_ID)",
    "CL_INVALID_(IMAGE_(FORMAT_DESCRIPTOR|SIZE)|PROGRAM.*|KERNEL(_NAME|_ARGS)?|ARG_(INDEX|SIZE))",
    "CL_INVALID_(WORK_.*|EVENT.*|(BUILD|COMPILER|LINKER)_OPTIONS|ARG_VALUE|GLOBAL_.*)",
    "CL_(INVALID_IMAGE_DESCRIPTOR|IMAGE_FORMAT_MISMATCH)",
    "CL_MAP_(READ|WRITE)",
    // Queries.
    "CL_PLATFORM_(NAME|VENDOR|VERSION|EXTENSIONS|PROFILE|HOST_TIMER_RESOLUTION)",
    "CL_DRIVER_VERSION|CL_DEVICE_(NAME|VENDOR(_ID)?|(IL_)?VERSION|PROFILE|EXTENSIONS|PLATFORM)",
    "CL_DEVICE_((COMPILER_|LINKER_)?AVAILABLE|BUILT_IN_KERNELS|PARENT_DEVICE|REFERENCE_COUNT)",
    "CL_DEVICE_MAX_(COMPUTE_UNITS|WORK_(ITEM_.*|GROUP_SIZE)|CLOCK_FREQUENCY|NUM_SUB_GROUPS)",
    "CL_DEVICE_MAX_(MEM_ALLOC_SIZE|.*_IMAGE_ARGS|SAMPLERS|PARAMETER_SIZE|CONSTANT_.*)",
    "CL_DEVICE_((PREFERRED|NATIVE)_VECTOR_WIDTH_.*|(HALF|SINGLE|DOUBLE)_FP_CONFIG)",
    "CL_DEVICE_(IMAGE_SUPPORT|IMAGE(2D|3D)?_MAX_.*|ADDRESS_BITS|ENDIAN_LITTLE)",
    "CL_DEVICE_(GLOBAL_MEM_(SIZE|CACHE.*)|LOCAL_MEM_(TYPE|SIZE)|MEM_BASE_ADDR_ALIGN)",
    "CL_DEVICE_(ERROR_CORRECTION_SUPPORT|HOST_UNIFIED_MEMORY|PROFILING_TIMER_RESOLUTION)",
    "CL_DEVICE_(EXECUTION_CAPABILITIES|QUEUE_ON_(HOST|DEVICE)_PROPERTIES|PRINTF_BUFFER_SIZE)",
    "CL_DEVICE_(PREFERRED_INTEROP_USER_SYNC|SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS)",
    "CL_DEVICE_PARTITION_(PROPERTIES|TYPE|MAX_SUB_DEVICES|AFFINITY_DOMAIN|FAILED)",
    "CL_(CONTEXT_DEVICES|QUEUE_(DEVICE|PROPERTIES)|MEM_(SIZE|TYPE)|PROFILING_COMMAND_.*)",
    "CL_EVENT_COMMAND_.*|CL_SAMPLER_(NORMALIZED_COORDS|ADDRESSING_MODE|FILTER_MODE)",
    "CL_PROGRAM_(DEVICES|BINAR.*|KERNEL_NAMES|BUILD_(STATUS|OPTIONS|LOG))",
    "CL_KERNEL_(FUNCTION_NAME|NUM_ARGS|ATTRIBUTES|(COMPILE_)?WORK_GROUP_SIZE|PREFERRED_WORK_.*)",
    "CL_KERNEL_((LOCAL|PRIVATE)_MEM_SIZE|(MAX|COMPILE)_NUM_SUB_GROUPS|MAX_SUB_.*_NDRANGE)",
    "CL_(DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT|KERNEL_PROGRAM|PROGRAM_(IL|SOURCE))",
    "CL_QUEUE_(SIZE|ON_DEVICE(_DEFAULT)?)",
    // Queries of extensions.
    "CL_KERNEL_(EXEC_INFO_.*|COMPILE_SUB_GROUP_SIZE)_INTEL",
    "CL_DEVICE_(UUID|LUID(_VALID)?|NODE_MASK|PCI_BUS_INFO)_KHR",
    "CL_DEVICE_(ID|IP_VERSION|NUM_(.*SLICES?|THREADS_PER_EU)|SUB_GROUP_SIZES)_INTEL",
    "CL_DEVICE_.*_MEM_CAPABILITIES_INTEL|CL_DEVICE_WAVEFRONT_WIDTH_AMD",
    "CL_DEVICE_(COMPUTE_CAPABILITY_.*|REGISTERS_PER_BLOCK|INTEGRATED_MEMORY)_NV",
    // Flags and enumerators.
    "CL_DEVICE_(TYPE.*|ATOMIC_.*|AFFINITY_DOMAIN_.*)",
    "CL_DEVICE_PARTITION_(EQUALLY|BY_COUNTS|BY_AFFINITY_DOMAIN)",
    "CL_(FP_.*|EXEC_(NATIVE_)?KERNEL|NONE|READ_(ONLY|WRITE)_CACHE|LOCAL|GLOBAL)",
    "CL_QUEUE_(OUT_OF_ORDER_EXEC_MODE|PROFILING)_ENABLE|CL_UNIFIED_SHARED_MEMORY_.*",
    "CL_(CONTEXT_PLATFORM|BUFFER_CREATE_TYPE_REGION|COMPLETE|RUNNING|SUBMITTED|QUEUED)",
    "CL_MEM_(READ_WRITE|(READ|WRITE)_ONLY|(USE|ALLOC|COPY)_HOST_PTR|OBJECT_(BUFFER|IMAGE.*))",
    "CL_(A|Rx?|RGx?|RA|RGBx?|s?RGBA|BGRA|ARGB|ABGR|INTENSITY|LUMINANCE)",
    "CL_([SU]NORM_(INT(8|16|_101010)|SHORT_.*)|(UN)?SIGNED_INT[0-9]+|(HALF_)?FLOAT)",
    "CL_(ADDRESS_.*|FILTER_.*|BUILD_(SUCCESS|NONE|ERROR|IN_PROGRESS))",
    "CL_COMMAND_(NDRANGE_KERNEL|(READ|WRITE|COPY|FILL|MAP)_(BUFFER(_RECT)?|IMAGE)|BARRIER)",
    "CL_COMMAND_(UNMAP_MEM_OBJECT|(MEM(FILL|CPY|ADVISE)|MIGRATEMEM)_INTEL)",
];

fn configure(builder: bindgen::Builder) -> bindgen::Builder {
    builder
        .header("/usr/include/CL/cl_ext.h")
        .clang_arg("-DCL_TARGET_OPENCL_VERSION=300")
        // Otherwise the vector types pull in intrinsics that suit only one version of Clang.
        .clang_args(["-U__MMX__", "-U__SSE__", "-U__SSE2__"])
        .dynamic_library_name("Library")
        .allowlist_function(FUNCTIONS.join("|"))
        .allowlist_type(TYPES.join("|"))
        .allowlist_var(CONSTANTS.join("|"))
}
