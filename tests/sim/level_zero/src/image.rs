//! Images, as rows with no gaps, and samplers. Kernels can use neither.

use crate::{
    abi::{New, entry_points, give, require},
    command::Rows,
    context::Context,
    machine::Device,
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
    /// An array's layers follow its last dimension.
    extent: [usize; 3],
}

impl Image {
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

fn pixel(layout: ze_image_format_layout_t) -> Option<usize> {
    Some(match layout {
        ZE_IMAGE_FORMAT_LAYOUT_8 => 1,
        ZE_IMAGE_FORMAT_LAYOUT_16 | ZE_IMAGE_FORMAT_LAYOUT_8_8 => 2,
        ZE_IMAGE_FORMAT_LAYOUT_32
        | ZE_IMAGE_FORMAT_LAYOUT_16_16
        | ZE_IMAGE_FORMAT_LAYOUT_8_8_8_8 => 4,
        ZE_IMAGE_FORMAT_LAYOUT_32_32 | ZE_IMAGE_FORMAT_LAYOUT_16_16_16_16 => 8,
        ZE_IMAGE_FORMAT_LAYOUT_32_32_32_32 => 16,
        _ => return None,
    })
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
        let [second, third] = match description.type_ {
            ZE_IMAGE_TYPE_1D => [1, 1],
            ZE_IMAGE_TYPE_1DARRAY => [layers, 1],
            ZE_IMAGE_TYPE_2D => [height, 1],
            ZE_IMAGE_TYPE_2DARRAY => [height, layers],
            ZE_IMAGE_TYPE_3D => [height, depth],
            _ => return Err(ZE_RESULT_ERROR_UNSUPPORTED_ENUMERATION),
        };
        let extent = [width as usize, second as usize, third as usize];
        let limit = if description.type_ == ZE_IMAGE_TYPE_3D { LONGEST_3D } else { LONGEST };
        require(extent.iter().all(|&it| it <= limit as usize), ZE_RESULT_ERROR_UNSUPPORTED_SIZE)?;
        let pixel =
            pixel(description.format.layout).ok_or(ZE_RESULT_ERROR_UNSUPPORTED_IMAGE_FORMAT)?;
        let size = extent.into_iter().fold(pixel, usize::saturating_mul);
        require(size as u64 <= device.model.memory, ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY)?;
        let pages = Pages::new(size, libc::PROT_READ | libc::PROT_WRITE)?;
        give(Image { pages, device, pixel, extent }, out)
    }

    fn zeImageDestroy(_image: Box<Image>) {
        Ok(())
    }

    fn zeSamplerCreate(
        _context: &Context,
        device: &Device,
        description: &ze_sampler_desc_t,
        out: New<ze_sampler_desc_t>,
    ) {
        require(device.model.images, ZE_RESULT_ERROR_UNSUPPORTED_FEATURE)?;
        give(*description, out)
    }

    fn zeSamplerDestroy(_sampler: Box<ze_sampler_desc_t>) {
        Ok(())
    }
}
