//! Images, as rows with no gaps, and samplers.

use urcts_spirv_interpreter::{
    self as interpreter, Format, ImageChannelDataType as Channel, Sampler,
    SamplerAddressingMode as Addressing, Shape, Swizzle,
};

use crate::{
    abi::{New, entry_points, give, require},
    command::Rows,
    context::Context,
    machine::{Device, MACHINE},
    memory::Pages,
    sys::*,
};

/// The most pixels along an edge.
pub const LONGEST: u32 = 16384;
pub const LONGEST_3D: u32 = 2048;

pub struct Image {
    pages: Pages,
    device: &'static Device,
    pixel: usize,
    shape: Shape,
    /// `None` if its layout and type make no number that a kernel could read.
    format: Option<Format>,
    /// An array's layers follow its last dimension.
    extent: [usize; 3],
}

impl Image {
    /// The image as a kernel's argument.
    pub fn argument(&self, user: &Device) -> Result<interpreter::Image, ze_result_t> {
        let (([start, row, slice], _), shape) = (self.part(user, None)?, self.shape);
        let format = self.format.ok_or(ZE_RESULT_ERROR_UNSUPPORTED_IMAGE_FORMAT)?;
        Ok(interpreter::Image { shape, format, extent: self.extent, start, pitches: [row, slice] })
    }

    /// Where a region lies, and its bytes, rows and slices. `None` is the whole.
    pub fn part(
        &self,
        user: &Device,
        region: Option<&ze_image_region_t>,
    ) -> Result<(Rows, [usize; 3]), ze_result_t> {
        let [origin @ [x, y, z], extent @ [width, height, depth]] =
            region.map_or([[0; 3], self.extent], |it| {
                [[it.originX, it.originY, it.originZ], [it.width, it.height, it.depth]]
                    .map(|all| all.map(|it| it as usize))
            });
        let within = (0..3).all(|at| extent[at] > 0 && origin[at] + extent[at] <= self.extent[at]);
        require(within && self.device.covers(user), ZE_RESULT_ERROR_INVALID_ARGUMENT)?;
        let row = self.extent[0] * self.pixel;
        let slice = row * self.extent[1];
        let start = self.pages.start() + x * self.pixel + y * row + z * slice;
        Ok(([start, row, slice], [width * self.pixel, height, depth]))
    }
}

/// The number of channels, and the bytes in each.
fn layout(layout: ze_image_format_layout_t) -> Option<(u8, u8)> {
    Some(match layout {
        ZE_IMAGE_FORMAT_LAYOUT_8 => (1, 1),
        ZE_IMAGE_FORMAT_LAYOUT_16 => (1, 2),
        ZE_IMAGE_FORMAT_LAYOUT_32 => (1, 4),
        ZE_IMAGE_FORMAT_LAYOUT_8_8 => (2, 1),
        ZE_IMAGE_FORMAT_LAYOUT_16_16 => (2, 2),
        ZE_IMAGE_FORMAT_LAYOUT_32_32 => (2, 4),
        ZE_IMAGE_FORMAT_LAYOUT_8_8_8_8 => (4, 1),
        ZE_IMAGE_FORMAT_LAYOUT_16_16_16_16 => (4, 2),
        ZE_IMAGE_FORMAT_LAYOUT_32_32_32_32 => (4, 4),
        _ => return None,
    })
}

fn format(format: &ze_image_format_t, channels: u8, bytes: u8) -> Option<Format> {
    let channel = match (format.type_, bytes) {
        (ZE_IMAGE_FORMAT_TYPE_UINT, 1) => Channel::UnsignedInt8,
        (ZE_IMAGE_FORMAT_TYPE_UINT, 2) => Channel::UnsignedInt16,
        (ZE_IMAGE_FORMAT_TYPE_UINT, 4) => Channel::UnsignedInt32,
        (ZE_IMAGE_FORMAT_TYPE_SINT, 1) => Channel::SignedInt8,
        (ZE_IMAGE_FORMAT_TYPE_SINT, 2) => Channel::SignedInt16,
        (ZE_IMAGE_FORMAT_TYPE_SINT, 4) => Channel::SignedInt32,
        (ZE_IMAGE_FORMAT_TYPE_UNORM, 1) => Channel::UnormInt8,
        (ZE_IMAGE_FORMAT_TYPE_UNORM, 2) => Channel::UnormInt16,
        (ZE_IMAGE_FORMAT_TYPE_SNORM, 1) => Channel::SnormInt8,
        (ZE_IMAGE_FORMAT_TYPE_SNORM, 2) => Channel::SnormInt16,
        (ZE_IMAGE_FORMAT_TYPE_FLOAT, 2) => Channel::HalfFloat,
        (ZE_IMAGE_FORMAT_TYPE_FLOAT, 4) => Channel::Float,
        _ => return None,
    };
    let swizzles = [format.x, format.y, format.z, format.w].map(|swizzle| match swizzle {
        ZE_IMAGE_FORMAT_SWIZZLE_R..=ZE_IMAGE_FORMAT_SWIZZLE_A => Swizzle::Channel(swizzle as u8),
        ZE_IMAGE_FORMAT_SWIZZLE_1 => Swizzle::One,
        _ => Swizzle::Zero,
    });
    // Intel's driver reads such pixels as ARGB, but tells a kernel no valid order. Here, no kernel gets them.
    let is_argb = swizzles == [1, 2, 3, 0].map(Swizzle::Channel);
    Format::swizzled(channels, channel, swizzles).filter(|_| !is_argb)
}

entry_points! {
    fn zeImageCreate(
        _context: &Context,
        device: &'static Device,
        description: &ze_image_desc_t,
        out: New<Image>,
    ) {
        require(device.model.images, ZE_RESULT_ERROR_UNSUPPORTED_FEATURE)?;
        let ze_image_desc_t { width, height, depth, arraylevels: layers, .. } = *description;
        let (dimensions, layered, [second, third]) = match description.type_ {
            ZE_IMAGE_TYPE_1D => (1, false, [1, 1]),
            ZE_IMAGE_TYPE_1DARRAY => (1, true, [layers, 1]),
            ZE_IMAGE_TYPE_2D => (2, false, [height, 1]),
            ZE_IMAGE_TYPE_2DARRAY => (2, true, [height, layers]),
            ZE_IMAGE_TYPE_3D => (3, false, [height, depth]),
            _ => return Err(ZE_RESULT_ERROR_UNSUPPORTED_ENUMERATION),
        };
        let extent = [width as usize, second as usize, third as usize];
        let limit = if description.type_ == ZE_IMAGE_TYPE_3D { LONGEST_3D } else { LONGEST };
        require(extent.iter().all(|&it| it <= limit as usize), ZE_RESULT_ERROR_UNSUPPORTED_SIZE)?;
        let (channels, bytes) =
            layout(description.format.layout).ok_or(ZE_RESULT_ERROR_UNSUPPORTED_IMAGE_FORMAT)?;
        let (pixel, shape) = (usize::from(channels * bytes), Shape { dimensions, layered });
        let size = extent.into_iter().fold(pixel, usize::saturating_mul);
        require(size as u64 <= device.model.memory, ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY)?;
        let pages = Pages::new(size, libc::PROT_READ | libc::PROT_WRITE)?;
        let format = format(&description.format, channels, bytes);
        give(Image { pages, device, pixel, shape, format, extent }, out)
    }

    fn zeImageDestroy(_image: Box<Image>) {
        Ok(())
    }

    fn zeSamplerCreate(
        _context: &Context,
        device: &Device,
        description: &ze_sampler_desc_t,
        out: New<Sampler>,
    ) {
        require(device.model.images, ZE_RESULT_ERROR_UNSUPPORTED_FEATURE)?;
        // Before 1.3, Intel's driver had the two ways to clamp the wrong way round.
        let addressing = match (description.addressMode, MACHINE.old) {
            (ZE_SAMPLER_ADDRESS_MODE_NONE, _) => Addressing::None,
            (ZE_SAMPLER_ADDRESS_MODE_REPEAT, _) => Addressing::Repeat,
            (ZE_SAMPLER_ADDRESS_MODE_MIRROR, _) => Addressing::RepeatMirrored,
            (ZE_SAMPLER_ADDRESS_MODE_CLAMP, false)
            | (ZE_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER, true) => Addressing::ClampToEdge,
            (ZE_SAMPLER_ADDRESS_MODE_CLAMP | ZE_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER, _) => {
                Addressing::Clamp
            }
            _ => return Err(ZE_RESULT_ERROR_INVALID_ENUMERATION),
        };
        let linear = description.filterMode == ZE_SAMPLER_FILTER_MODE_LINEAR;
        give(Sampler { addressing, normalized: description.isNormalized != 0, linear }, out)
    }

    fn zeSamplerDestroy(_sampler: Box<Sampler>) {
        Ok(())
    }
}
