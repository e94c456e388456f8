//! CUDA's arrays and surfaces.

use std::{ffi::c_uint, ptr};

use urcts_adapter_core::Result;

use super::CudaDriver;
use crate::{
    calls::{call, entry},
    image::{Arrays, Number, Shape, Side},
    sys::cuda::*,
};

fn format(shape: &Shape) -> CUarray_format {
    match (shape.number, shape.channel_bytes) {
        (Number::Unsigned, 1) => CU_AD_FORMAT_UNSIGNED_INT8,
        (Number::Unsigned, 2) => CU_AD_FORMAT_UNSIGNED_INT16,
        (Number::Unsigned, _) => CU_AD_FORMAT_UNSIGNED_INT32,
        (Number::Signed, 1) => CU_AD_FORMAT_SIGNED_INT8,
        (Number::Signed, 2) => CU_AD_FORMAT_SIGNED_INT16,
        (Number::Signed, _) => CU_AD_FORMAT_SIGNED_INT32,
        (Number::Float, 2) => CU_AD_FORMAT_HALF,
        (Number::Float, _) => CU_AD_FORMAT_FLOAT,
    }
}

pub(super) fn describe(shape: &Shape) -> CUDA_ARRAY3D_DESCRIPTOR {
    CUDA_ARRAY3D_DESCRIPTOR {
        Width: shape.extent[0],
        Height: shape.extent[1],
        Depth: shape.extent[2],
        Format: format(shape),
        NumChannels: shape.channels as c_uint,
        Flags: CUDA_ARRAY3D_SURFACE_LDST | if shape.layered { CUDA_ARRAY3D_LAYERED } else { 0 },
    }
}

impl Arrays for CudaDriver {
    fn create(&self, shape: &Shape) -> Result<(usize, u64)> {
        let (library, mut array, mut surface) = (&self.library, ptr::null_mut(), 0);
        let mut resource =
            CUDA_RESOURCE_DESC { resType: CU_RESOURCE_TYPE_ARRAY, ..Default::default() };
        // SAFETY: both handles are writable, and the array is destroyed only if it is not returned.
        unsafe {
            call!(self, [entry!(library.cuArray3DCreate_v2)](&mut array, &describe(shape)))?;
            resource.res.array.hArray = array;
            call!(self, [entry!(library.cuSurfObjectCreate)](&mut surface, &resource))
                .inspect_err(|_| _ = library.cuArrayDestroy(array))?;
        }
        Ok((array as usize, surface))
    }

    unsafe fn destroy(&self, array: usize, surface: u64) {
        // SAFETY: the caller vouches for the handles.
        unsafe {
            self.library.cuSurfObjectDestroy(surface);
            self.library.cuArrayDestroy(array as CUarray);
        }
    }

    unsafe fn copy(
        &self,
        to: Side,
        from: Side,
        width: usize,
        count: usize,
        stream: usize,
    ) -> Result<()> {
        let members = |side| match side {
            Side::Array(array, at) => (CU_MEMORYTYPE_ARRAY, array as CUarray, at, 0, 0),
            Side::Linear(start, pitch) => {
                (CU_MEMORYTYPE_UNIFIED, ptr::null_mut(), [0; 3], start as CUdeviceptr, pitch)
            }
        };
        let (library, mut it) = (&self.library, CUDA_MEMCPY3D::default());
        (
            it.srcMemoryType,
            it.srcArray,
            [it.srcXInBytes, it.srcY, it.srcZ],
            it.srcDevice,
            it.srcPitch,
        ) = members(from);
        (
            it.dstMemoryType,
            it.dstArray,
            [it.dstXInBytes, it.dstY, it.dstZ],
            it.dstDevice,
            it.dstPitch,
        ) = members(to);
        (it.WidthInBytes, it.Height, it.Depth) = (width, count, 1);
        (it.srcHeight, it.dstHeight) = (count, count);
        // SAFETY: the caller vouches for both sides and the stream.
        unsafe { call!(self, [entry!(library.cuMemcpy3DAsync_v2)](&it, stream as CUstream)) }
    }
}
