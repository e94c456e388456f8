//! The memory functions whose parameters are not CUDA's.

use std::ffi::c_uint;

use crate::{
    runtime::{on_device, version},
    sys::{cuda::*, hip::*},
};

/// The driver tells the direction from the addresses.
#[unsafe(no_mangle)]
unsafe extern "C" fn hipMemcpyAsync(
    to: u64,
    from: u64,
    size: usize,
    _: hipMemcpyKind,
    stream: CUstream,
) -> hipError_t {
    // SAFETY: the two functions have one contract, which the caller keeps.
    on_device(|cuda| unsafe { cuda.cuMemcpyAsync(to, from, size, stream) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn hipMemcpy2DAsync(
    dstDevice: u64,
    dstPitch: usize,
    srcDevice: u64,
    srcPitch: usize,
    WidthInBytes: usize,
    Height: usize,
    _: hipMemcpyKind,
    stream: CUstream,
) -> hipError_t {
    let (dstMemoryType, srcMemoryType) = (CU_MEMORYTYPE_UNIFIED, CU_MEMORYTYPE_UNIFIED);
    let plane = CUDA_MEMCPY2D {
        dstMemoryType,
        dstDevice,
        dstPitch,
        srcMemoryType,
        srcDevice,
        srcPitch,
        WidthInBytes,
        Height,
        ..Default::default()
    };
    // SAFETY: the two functions have one contract, which the caller keeps.
    on_device(|cuda| unsafe { cuda.cuMemcpy2DAsync_v2(&plane, stream) })
}

/// Only the memory type, which HIP 6 numbers as CUDA does and HIP 5 from one lower.
#[unsafe(no_mangle)]
extern "C" fn hipPointerGetAttribute(
    out: Option<&mut c_uint>,
    attribute: hipPointer_attribute,
    address: u64,
) -> hipError_t {
    let Some(out) = out.filter(|_| attribute == HIP_POINTER_ATTRIBUTE_MEMORY_TYPE) else {
        return hipErrorInvalidValue;
    };
    let mut kind: c_uint = 0;
    // SAFETY: the attribute is an `unsigned`.
    let status = on_device(|cuda| unsafe {
        cuda.cuPointerGetAttribute((&raw mut kind).cast(), attribute, address)
    });
    *out = kind.saturating_sub((version() < 60_000_000).into());
    status
}
