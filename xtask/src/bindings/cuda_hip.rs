//! The CUDA driver API, from the 13.0 headers, and the HIP runtime API, from the 5.2 headers.

use bindgen::Builder;

use super::Bindings;

pub const ALL: &[Bindings] = &[
    Bindings { path: "adapters/cuda_hip/src/sys/cuda.rs", configure: cuda },
    Bindings { path: "adapters/cuda_hip/src/sys/hip.rs", configure: hip },
];

/// The header's macros choose the versioned symbols. `cuEventElapsedTime_v2` would need a 12.8
/// driver, so its predecessor, which every driver has, is declared too.
const CUDA: &str = "#include <cuda.h>
#undef cuEventElapsedTime
CUresult cuEventElapsedTime(float *pMilliseconds, CUevent hStart, CUevent hEnd);";

fn cuda(builder: Builder) -> Builder {
    let include = urcts_testkit::runtimes().join("cuda-13.0/include");
    library(builder, "LibCuda")
        .header_contents("urcts_cuda.h", CUDA)
        .clang_arg(format!("-I{}", include.display()))
        .allowlist_function("cu(Init|DriverGetVersion|GetErrorName|MemGetInfo_v2)")
        .allowlist_function("cuDeviceGet(|Count|Name|Attribute|Uuid_v2|PCIBusId)")
        .allowlist_function("cuDevice(TotalMem_v2|PrimaryCtxRetain)")
        .allowlist_function("cuCtx(PushCurrent_v2|PopCurrent_v2|GetLimit)")
        .allowlist_function("cuStream(Create|Destroy_v2)")
        .allowlist_function("cuEvent(Create|Destroy_v2|Record|Synchronize|ElapsedTime)")
        .allowlist_type("CU(stream_flags|computemode)_enum")
}

fn hip(builder: Builder) -> Builder {
    library(builder, "LibHip")
        .header("/usr/include/hip/hip_runtime_api.h")
        .clang_arg("-D__HIP_PLATFORM_AMD__")
        .allowlist_function("hip(Init|RuntimeGetVersion|GetErrorName|MemGetInfo)")
        .allowlist_function("hip(SetDevice|GetDevice|GetDeviceCount|GetDeviceProperties)")
        .allowlist_function("hipDevice(TotalMem|Get|GetName|GetAttribute|GetUuid|GetPCIBusId)")
        .allowlist_function("hipStream(CreateWithFlags|Destroy)")
        .allowlist_function("hipEvent(CreateWithFlags|Destroy|Record|Synchronize|ElapsedTime)")
        .allowlist_type("hip(ComputeMode|DeviceArch_t)")
        .allowlist_var("hipStreamNonBlocking")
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
