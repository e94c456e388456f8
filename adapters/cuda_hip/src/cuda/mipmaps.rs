//! CUDA's mipmapped arrays, and the texture and surface objects over them.

use std::{ffi::c_uint, ptr};

use urcts_adapter_core::{MipSampling, Result, Sampling, View};
use urcts_api::{ur_sampler_addressing_mode_t as Addressing, ur_sampler_filter_mode_t as Filter};

use super::{CudaDriver, arrays::describe};
use crate::{
    bindless::Mipmaps,
    calls::{call, entry},
    image::Shape,
    status::unsupported,
    sys::{cuda::*, cuda_textures::*},
};

impl CudaDriver {
    pub(super) fn texture_library(&self) -> Result<&LibCudaTextures> {
        self.textures.as_ref().map_or_else(|| unsupported("the driver has no mipmaps"), Ok)
    }
}

fn filter(filter: Filter) -> CUfilter_mode {
    if filter == Filter::LINEAR { CU_TR_FILTER_MODE_LINEAR } else { CU_TR_FILTER_MODE_POINT }
}

fn texture(shape: &Shape, sampling: Sampling, mip: MipSampling) -> CUDA_TEXTURE_DESC {
    let addressing = match sampling.addressing {
        Addressing::CLAMP => CU_TR_ADDRESS_MODE_BORDER,
        Addressing::REPEAT => CU_TR_ADDRESS_MODE_WRAP,
        Addressing::MIRRORED_REPEAT => CU_TR_ADDRESS_MODE_MIRROR,
        _ => CU_TR_ADDRESS_MODE_CLAMP,
    };
    let when = |wanted: bool, flag: u32| if wanted { flag } else { 0 };
    let [least, greatest] = mip.clamps;
    CUDA_TEXTURE_DESC {
        // A border would be mixed in from a dimension that the image does not have.
        addressMode: shape
            .extent
            .map(|size| if size == 0 { CU_TR_ADDRESS_MODE_CLAMP } else { addressing }),
        filterMode: filter(sampling.filter),
        flags: CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION
            | when(sampling.normalized, CU_TRSF_NORMALIZED_COORDINATES)
            | when(!shape.normalized, CU_TRSF_READ_AS_INTEGER),
        mipmapFilterMode: filter(mip.filter),
        minMipmapLevelClamp: least,
        maxMipmapLevelClamp: greatest,
        ..Default::default()
    }
}

impl Mipmaps for CudaDriver {
    fn create(&self, shape: &Shape, levels: usize) -> Result<usize> {
        let (library, mut mipmap) = (self.texture_library()?, ptr::null_mut());
        let create = entry!(library.cuMipmappedArrayCreate);
        // SAFETY: the handle is writable.
        unsafe { call!(self, [create](&mut mipmap, &describe(shape), levels as c_uint)) }?;
        Ok(mipmap as usize)
    }

    unsafe fn level(&self, mipmap: usize, level: usize) -> Result<usize> {
        let (library, mut array) = (self.texture_library()?, ptr::null_mut());
        let get = entry!(library.cuMipmappedArrayGetLevel);
        // SAFETY: the handle is writable, and the caller vouches for the array.
        unsafe { call!(self, [get](&mut array, mipmap as CUmipmappedArray, level as c_uint)) }?;
        Ok(array as usize)
    }

    unsafe fn object(&self, mipmap: usize, shape: &Shape, view: View) -> Result<u64> {
        let (library, textures) = (&self.library, self.texture_library()?);
        let (mut resource, mut object) = (CUDA_RESOURCE_DESC::default(), 0);
        if let View::Unsampled(level) | View::Sampled(level, _) = view {
            resource.resType = CU_RESOURCE_TYPE_ARRAY;
            // SAFETY: the caller vouches for the array.
            resource.res.array.hArray = unsafe { self.level(mipmap, level) }? as CUarray;
        } else {
            resource.resType = CU_RESOURCE_TYPE_MIPMAPPED_ARRAY;
            resource.res.mipmap.hMipmappedArray = mipmap as CUmipmappedArray;
        }
        let settings = match view {
            View::Unsampled(_) => None,
            View::Sampled(_, sampling) => Some(texture(shape, sampling, MipSampling::FIRST)),
            View::Mipmap(sampling, mip) => Some(texture(shape, sampling, mip)),
        };
        let (texture, surface) =
            (entry!(textures.cuTexObjectCreate), entry!(library.cuSurfObjectCreate));
        // SAFETY: the handle is writable, and the caller vouches for the array.
        unsafe {
            match &settings {
                Some(it) => call!(self, [texture](&mut object, &resource, it, ptr::null())),
                None => call!(self, [surface](&mut object, &resource)),
            }
        }?;
        Ok(object)
    }

    unsafe fn destroy_object(&self, object: u64, view: View) {
        // SAFETY: the caller vouches for the object.
        unsafe {
            match (view, &self.textures) {
                (View::Unsampled(_), _) | (_, None) => self.library.cuSurfObjectDestroy(object),
                (_, Some(textures)) => textures.cuTexObjectDestroy(object),
            }
        };
    }

    unsafe fn destroy(&self, mipmap: usize) {
        if let Some(textures) = &self.textures {
            // SAFETY: the caller vouches for the array.
            unsafe { textures.cuMipmappedArrayDestroy(mipmap as CUmipmappedArray) };
        }
    }
}
