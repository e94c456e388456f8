//! Images.

use urcts_adapter_core::{Error, HostData, Image, Result};
use urcts_api::{ur_mem_flags_t, ur_mem_type_t as Kind, ur_result_t as Code};

use crate::{
    context::OpenClContext,
    convert,
    handle::Handle,
    loader::{call, create, list},
    memory::{OpenClMemory, storage},
    sys::*,
};

/// The formats in which a context has images of one shape, for kernels with that access.
pub fn formats(
    context: &Handle<_cl_context>,
    access: cl_mem_flags,
    shape: cl_mem_object_type,
) -> Result<Vec<cl_image_format>> {
    let blank = cl_image_format { image_channel_order: 0, image_channel_data_type: 0 };
    // SAFETY: the context is alive, and `list` passes an array of the size that it states.
    list(blank, |size, all, count| unsafe {
        call!(clGetSupportedImageFormats(context.raw(), access, shape, size, all, count))
    })
}

pub fn shape(image: &Image) -> Result<cl_mem_object_type> {
    Ok(convert::IMAGE_TYPE.native(image.kind).ok_or(Code::ERROR_INVALID_IMAGE_FORMAT_DESCRIPTOR)?)
}

/// OpenCL's row and slice pitch, from the steps of an extent's second and third number.
pub fn pitches(image: &Image, second: usize, third: usize) -> (usize, usize) {
    match image.kind {
        // Its layers are a slice pitch apart, though some drivers go by the row pitch.
        Kind::IMAGE1D_ARRAY => (second, second),
        Kind::IMAGE2D_ARRAY | Kind::IMAGE3D => (second, third),
        _ => (second, 0),
    }
}

/// The driver's list decides, since drivers differ in their code for a format that is not on it.
fn format(
    context: &OpenClContext,
    flags: ur_mem_flags_t,
    image: &Image,
) -> Result<cl_image_format> {
    let (order, channel) = (image.format.channelOrder, image.format.channelType);
    let wanted = convert::CHANNEL_ORDER.native(order).zip(convert::CHANNEL_TYPE.native(channel));
    let access = match convert::ACCESS.native_flags(flags) {
        0 => CL_MEM_READ_WRITE.into(),
        access => access,
    };
    let mut offered = formats(context.handle(), access, shape(image)?)?.into_iter();
    let found =
        offered.find(|f| Some((f.image_channel_order, f.image_channel_data_type)) == wanted);
    found.ok_or_else(|| {
        let why = format!("the driver has no such image with {order} and {channel}");
        Error::new(Code::ERROR_UNSUPPORTED_IMAGE_FORMAT, why)
    })
}

/// # Safety
/// `host` covers the image at its pitches, as [`HostData`] says.
pub unsafe fn new(
    context: &OpenClContext,
    flags: ur_mem_flags_t,
    image: &Image,
    host: Option<HostData>,
) -> Result<OpenClMemory> {
    let [image_width, second, third] = image.extent;
    let (image_height, image_depth, image_array_size) = match image.kind {
        Kind::IMAGE1D => (0, 0, 0),
        Kind::IMAGE1D_ARRAY => (0, 0, second),
        Kind::IMAGE2D => (second, 0, 0),
        Kind::IMAGE2D_ARRAY => (second, 0, third),
        _ => (second, third, 0),
    };
    let (image_row_pitch, image_slice_pitch) =
        host.map_or((0, 0), |host| pitches(image, host.row_pitch, host.slice_pitch));
    let description = cl_image_desc {
        image_type: shape(image)?,
        image_width,
        image_height,
        image_depth,
        image_array_size,
        image_row_pitch,
        image_slice_pitch,
        num_mip_levels: 0,
        num_samples: 0,
        __bindgen_anon_1: _cl_image_desc__bindgen_ty_1 { buffer: std::ptr::null_mut() },
    };
    let (format, (flags, host)) = (format(context, flags, image)?, storage(flags, host));
    // SAFETY: the context is alive, and the caller vouches for the host memory.
    unsafe {
        Ok(Handle::new(create!(clCreateImage(context.raw(), flags, &format, &description, host))?))
    }
}
