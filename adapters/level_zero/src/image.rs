//! Images and their formats.

use std::ptr;

use urcts_adapter_core::{Error, Image, Result};
use urcts_api::{
    ur_image_channel_order_t as Order, ur_image_channel_type_t as Channel, ur_mem_flags_t,
    ur_mem_type_t as Kind, ur_result_t,
};

use crate::{context::Shared, handle::create, memory::ZeMemory, sys::*};

pub fn new(context: &Shared, flags: ur_mem_flags_t, image: &Image) -> Result<ZeMemory> {
    let [device] = &context.devices[..] else {
        let why = "a Level Zero image belongs to one device, and the context has several";
        return Err(Error::new(ur_result_t::ERROR_UNSUPPORTED_FEATURE, why));
    };
    // The core has held these to the device's 32-bit limits.
    let [width, second, third] = image.extent.map(|size| size as u32);
    let (type_, height, depth, arraylevels) = match image.kind {
        Kind::IMAGE1D => (ZE_IMAGE_TYPE_1D, 1, 1, 0),
        Kind::IMAGE1D_ARRAY => (ZE_IMAGE_TYPE_1DARRAY, 1, 1, second),
        Kind::IMAGE2D => (ZE_IMAGE_TYPE_2D, second, 1, 0),
        Kind::IMAGE2D_ARRAY => (ZE_IMAGE_TYPE_2DARRAY, second, 1, third),
        _ => (ZE_IMAGE_TYPE_3D, second, third, 0),
    };
    let read_only = flags.contains(ur_mem_flags_t::READ_ONLY);
    let description = ze_image_desc_t {
        stype: ZE_STRUCTURE_TYPE_IMAGE_DESC,
        pNext: ptr::null(),
        flags: if read_only { 0 } else { ZE_IMAGE_FLAG_KERNEL_WRITE },
        type_,
        format: format(image).ok_or(ur_result_t::ERROR_UNSUPPORTED_IMAGE_FORMAT)?,
        width: width.into(),
        height,
        depth,
        arraylevels,
        miplevels: 0,
    };
    let (loader, context) = (context.loader, context.handle.raw);
    // SAFETY: the handles are live, and the description is tagged.
    unsafe { create!(loader, zeImageCreate(context, device.handle, &description), zeImageDestroy) }
        .map(ZeMemory::Image)
}

fn format(image: &Image) -> Option<ze_image_format_t> {
    use crate::sys::{
        ZE_IMAGE_FORMAT_SWIZZLE_0 as ZERO, ZE_IMAGE_FORMAT_SWIZZLE_1 as ONE,
        ZE_IMAGE_FORMAT_SWIZZLE_A as A, ZE_IMAGE_FORMAT_SWIZZLE_B as B,
        ZE_IMAGE_FORMAT_SWIZZLE_G as G, ZE_IMAGE_FORMAT_SWIZZLE_R as R,
    };
    let (channels, [x, y, z, w]) = match image.format.channelOrder {
        Order::R => (1, [R, ZERO, ZERO, ONE]),
        Order::A => (1, [ZERO, ZERO, ZERO, R]),
        Order::INTENSITY => (1, [R; 4]),
        Order::LUMINANCE => (1, [R, R, R, ONE]),
        Order::RG => (2, [R, G, ZERO, ONE]),
        Order::RA => (2, [R, ZERO, ZERO, G]),
        Order::RGBA => (4, [R, G, B, A]),
        Order::BGRA => (4, [B, G, R, A]),
        Order::ABGR => (4, [A, B, G, R]),
        // No swizzle serves ARGB. Intel's driver tells a kernel that order only for [A, R, G, B], but reads
        // such pixels only with [G, B, A, R].
        _ => return None,
    };
    let type_ = match image.format.channelType {
        Channel::SNORM_INT8 | Channel::SNORM_INT16 => ZE_IMAGE_FORMAT_TYPE_SNORM,
        Channel::UNORM_INT8 | Channel::UNORM_INT16 => ZE_IMAGE_FORMAT_TYPE_UNORM,
        Channel::SIGNED_INT8 | Channel::SIGNED_INT16 | Channel::SIGNED_INT32 => {
            ZE_IMAGE_FORMAT_TYPE_SINT
        }
        Channel::UNSIGNED_INT8 | Channel::UNSIGNED_INT16 | Channel::UNSIGNED_INT32 => {
            ZE_IMAGE_FORMAT_TYPE_UINT
        }
        Channel::HALF_FLOAT | Channel::FLOAT => ZE_IMAGE_FORMAT_TYPE_FLOAT,
        _ => return None,
    };
    let layout = match (channels, image.pixel / channels) {
        (1, 1) => ZE_IMAGE_FORMAT_LAYOUT_8,
        (1, 2) => ZE_IMAGE_FORMAT_LAYOUT_16,
        (1, 4) => ZE_IMAGE_FORMAT_LAYOUT_32,
        (2, 1) => ZE_IMAGE_FORMAT_LAYOUT_8_8,
        (2, 2) => ZE_IMAGE_FORMAT_LAYOUT_16_16,
        (2, 4) => ZE_IMAGE_FORMAT_LAYOUT_32_32,
        (4, 1) => ZE_IMAGE_FORMAT_LAYOUT_8_8_8_8,
        (4, 2) => ZE_IMAGE_FORMAT_LAYOUT_16_16_16_16,
        (4, 4) => ZE_IMAGE_FORMAT_LAYOUT_32_32_32_32,
        _ => return None,
    };
    Some(ze_image_format_t { layout, type_, x, y, z, w })
}

/// A box within an image. Here too, an array's layers follow its last dimension.
pub fn region(origin: [usize; 3], extent: [usize; 3]) -> ze_image_region_t {
    let [[x, y, z], [width, height, depth]] = [origin, extent].map(|all| all.map(|it| it as u32));
    ze_image_region_t { originX: x, originY: y, originZ: z, width, height, depth }
}
