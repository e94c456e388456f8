//! The CUDA driver API, from the 13.0 headers, and the HIP runtime API, from the 5.2 headers.

use bindgen::Builder;

use super::Bindings;

pub const ALL: &[Bindings] = &[
    Bindings { path: "adapters/cuda_hip/src/sys/cuda.rs", configure: cuda },
    Bindings { path: "adapters/cuda_hip/src/sys/cuda_12_4.rs", configure: cuda_12_4 },
    Bindings { path: "adapters/cuda_hip/src/sys/cuda_graphs.rs", configure: cuda_graphs },
    Bindings { path: "adapters/cuda_hip/src/sys/cuda_textures.rs", configure: cuda_textures },
    Bindings { path: "adapters/cuda_hip/src/sys/hip.rs", configure: hip },
];

/// The header's macros choose the versioned symbols. Where those would need a 12.x driver, their
/// predecessors, which every driver has, are declared too.
const CUDA: &str = "#include <cuda.h>
#undef cuEventElapsedTime
#undef cuMemAdvise
#undef cuMemPrefetchAsync
CUresult cuEventElapsedTime(float *pMilliseconds, CUevent hStart, CUevent hEnd);
CUresult cuMemAdvise(CUdeviceptr devPtr, size_t count, CUmem_advise advice, CUdevice device);
CUresult cuMemPrefetchAsync(CUdeviceptr devPtr, size_t count, CUdevice device, CUstream hStream);";

fn cuda_library(builder: Builder, name: &str) -> Builder {
    let include = urcts_testkit::runtimes().join("cuda-13.0/include");
    library(builder, name)
        .header_contents("urcts_cuda.h", CUDA)
        .clang_arg(format!("-I{}", include.display()))
}

fn cuda(builder: Builder) -> Builder {
    cuda_library(builder, "LibCuda")
        .allowlist_function("cu(Init|DriverGetVersion|GetErrorName|MemGetInfo_v2)")
        .allowlist_function("cuDeviceGet(|Count|Name|Attribute|Uuid_v2|PCIBusId)")
        .allowlist_function("cuDevice(TotalMem_v2|PrimaryCtxRetain)")
        .allowlist_function("cuCtx(PushCurrent_v2|PopCurrent_v2|GetLimit|GetDevice)")
        .allowlist_function("cuStream(Create|Destroy_v2|Synchronize|WaitEvent|AddCallback)")
        .allowlist_function("cuEvent(Create|Destroy_v2|Record|Query|Synchronize|ElapsedTime)")
        .allowlist_function("cuMem(Alloc_v2|AllocManaged|Free_v2|HostAlloc|FreeHost)")
        .allowlist_function("cu(MemGetAddressRange_v2|PointerGetAttribute)")
        .allowlist_function("cuMem(cpyAsync|cpy2DAsync_v2|setD(8|16|32)Async|PrefetchAsync|Advise)")
        .allowlist_function("cuMem(Address(Reserve|Free)|Create|Release|Map|Unmap|SetAccess)")
        .allowlist_function("cuMemGetAllocationGranularity")
        .allowlist_function("cu(Array3DCreate_v2|ArrayDestroy|Memcpy3DAsync_v2)")
        .allowlist_function("cuSurfObject(Create|Destroy)")
        .allowlist_var("CUDA_ARRAY3D_(LAYERED|SURFACE_LDST)")
        .allowlist_function("cuModule(LoadDataEx|Unload|GetFunction|GetGlobal_v2)")
        .allowlist_function("cuLink(Create_v2|AddData_v2|Complete|Destroy)")
        .allowlist_function("cu(FuncGetAttribute|LaunchKernel|LaunchCooperativeKernel)")
        .allowlist_function("cuOccupancyMaxActiveBlocksPerMultiprocessor")
        .allowlist_type("CU(stream_flags|event_flags|computemode|memAttach_flags)_enum")
        .allowlist_var("CU_MEMHOSTALLOC_(PORTABLE|DEVICEMAP)")
}

/// What an older driver may lack. The types are those of [`cuda`].
fn cuda_12_4(builder: Builder) -> Builder {
    cuda_library(builder, "LibCuda12_4")
        .allowlist_recursively(false)
        .allowlist_function("cuModule(GetFunctionCount|EnumerateFunctions)")
        .allowlist_function("cuFuncGet(Name|ParamInfo)")
}

/// Apart, so that a driver without them still opens. The other types are those of [`cuda`].
fn cuda_graphs(builder: Builder) -> Builder {
    cuda_library(builder, "LibCudaGraphs")
        .allowlist_recursively(false)
        .allowlist_function("cuStream(BeginCapture_v2|EndCapture)")
        .allowlist_function("cuGraph(InstantiateWithFlags|Launch|Destroy|ExecDestroy)")
        .allowlist_type("CUgraph(Exec)?(_st)?|CUstreamCaptureMode(_enum)?")
}

/// Mipmapped arrays and texture objects, apart as graphs are.
fn cuda_textures(builder: Builder) -> Builder {
    cuda_library(builder, "LibCudaTextures")
        .allowlist_recursively(false)
        .allowlist_function("cuMipmappedArray(Create|GetLevel|Destroy)|cuTexObject(Create|Destroy)")
        .allowlist_type("CUtexObject(_v1)?|CU(address|filter)_mode(_enum)?")
        .allowlist_type("CUDA_(TEXTURE|RESOURCE_VIEW)_DESC(_st|_v1)?|CUresourceViewFormat(_enum)?")
        .allowlist_var("CU_TRSF_(READ_AS_INTEGER|NORMALIZED_COORDINATES|DISABLE_TRILINEAR_.*)")
}

fn hip(builder: Builder) -> Builder {
    library(builder, "LibHip")
        .header("/usr/include/hip/hip_runtime_api.h")
        .clang_arg("-D__HIP_PLATFORM_AMD__")
        .allowlist_function("hip(Init|RuntimeGetVersion|GetErrorName|MemGetInfo)")
        .allowlist_function("hip(SetDevice|GetDevice|GetDeviceCount|GetDeviceProperties)")
        .allowlist_function("hipDevice(TotalMem|Get|GetName|GetAttribute|GetUuid|GetPCIBusId)")
        .allowlist_function("hipStream(CreateWithFlags|Destroy|Synchronize|WaitEvent|AddCallback)")
        .allowlist_function("hipEvent(CreateWithFlags|Destroy|Record|Query|Synchronize)")
        .allowlist_function("hip(EventElapsedTime|Malloc|MallocManaged|Free|HostMalloc|HostFree)")
        .allowlist_function("hip(MemGetAddressRange|PointerGetAttribute)")
        .allowlist_function("hipMem(cpyAsync|cpy2DAsync|setD(8|16|32)Async|PrefetchAsync|Advise)")
        .allowlist_function("hipModule(LoadDataEx|Unload|GetFunction|GetGlobal|LaunchKernel)")
        .allowlist_function("hipFuncGetAttribute")
        .allowlist_type("hip(ComputeMode|DeviceArch_t|MemoryType)")
        .allowlist_var("hip(StreamNonBlocking|EventDisableTiming|MemAttachGlobal)")
        .allowlist_var("hipHostMalloc(Portable|Mapped)")
        // Bit fields, whose accessors would outweigh the rest.
        .opaque_type("hipDeviceArch_t")
}

/// A library that lacks a symbol fails to open, so no call can panic later.
fn library(builder: Builder, name: &str) -> Builder {
    builder
        .dynamic_library_name(name)
        .dynamic_link_require_all(true)
        .wrap_unsafe_ops(true)
        .prepend_enum_name(false)
        .derive_default(true)
}
