//! Copies to and from the memory of bindless images. The first coordinate counts bytes.

use std::ffi::c_void;

use urcts_api::{ur_exp_image_copy_input_types_t as Types, *};

use super::{Part, invalid, read};
use crate::{
    Backend, Command, Pixel, Result, Strided,
    layout::{Layout, extent, origin},
    queue::{Order, QueueObject},
};

/// The source or the destination, as the application gives it.
#[derive(Clone, Copy)]
pub(crate) struct Side<'a> {
    /// An address, or a handle of image memory.
    pub place: *const c_void,
    pub format: &'a ur_image_format_t,
    pub description: &'a ur_image_desc_t,
    pub offset: ur_rect_offset_t,
}

impl Side<'_> {
    /// A region has layers last, and an image has them after its last dimension.
    fn arranged(&self, [x, y, z]: [usize; 3]) -> [usize; 3] {
        if self.description.r#type == ur_mem_type_t::IMAGE1D_ARRAY { [x, z, y] } else { [x, y, z] }
    }

    fn origin(&self) -> [usize; 3] {
        self.arranged(origin(self.offset))
    }
}

impl<B: Backend> Part<B> {
    /// The first pixel of a box of bytes, and the box in pixels.
    fn pixels(&self, side: Side, bytes: [usize; 3]) -> Result<(Pixel<'_, B::Context>, [usize; 3])> {
        let (image, description) = (self.store.driver.level(self.single()?), self.image());
        if read(side.format, side.description)?.pixel != description.pixel {
            return Err(invalid("the format's pixels are not of the image memory's size"));
        }
        let whole = |[x, y, z]: [usize; 3]| match x % description.pixel {
            0 => Ok([x / description.pixel, y, z]),
            _ => Err(invalid("the region splits a pixel")),
        };
        let (origin, extent) = (whole(side.origin())?, whole(bytes)?);
        if !description.holds(origin, extent) {
            return Err(invalid("the region leaves the image"));
        }
        Ok((Pixel { image, description, origin }, extent))
    }
}

impl<B: Backend> QueueObject<B> {
    /// A box of host memory or USM. A pitch of 0 means that there is no gap in the described image.
    fn linear<'a>(&self, side: Side, bytes: [usize; 3]) -> Result<Strided<'a, B::Context>> {
        let ur_image_desc_t { rowPitch: row, slicePitch: slice, .. } = *side.description;
        let image = read(side.format, side.description)?;
        let lay_out = || {
            let whole = image.host_layout(image.extent, row, slice).ok()?;
            let layout =
                Layout::new(side.origin(), bytes, whole.row_pitch, whole.slice_pitch).ok()?;
            self.context
                .within_allocation(side.place, layout.offset.checked_add(layout.span)?)
                .ok()?;
            Some(layout.at(side.place))
        };
        lay_out()
            .ok_or_else(|| invalid("the region is wider than its pitch, or leaves its allocation"))
    }

    /// # Safety
    /// Each side that is an address covers its box until the command completes.
    pub unsafe fn copy_bindless(
        &self,
        [to, from]: [Side; 2],
        region: ur_rect_region_t,
        types: Types,
        mut order: Order<'_>,
    ) -> Result<()> {
        self.context.bindless()?;
        // An unused dimension may be given as 0.
        let [width, rows, slices] = extent(region);
        let bytes = to.arranged([width, rows.max(1), slices.max(1)]);
        if width == 0 {
            return Err(invalid("the region is empty"));
        }
        let find = |side: Side, when: Types| {
            let is_image = [when, Types::IMAGE_TO_IMAGE].contains(&types);
            is_image.then(|| self.context.image_memory(side.place.addr())?.on(&self.device))
        };
        let target = find(to, Types::MEM_TO_IMAGE).transpose()?;
        let source = find(from, Types::IMAGE_TO_MEM).transpose()?;
        order.held.extend(target.iter().chain(&source).map(|part| part.store.clone() as _));
        let target = target.as_ref().map(|part| part.pixels(to, bytes)).transpose()?;
        let source = source.as_ref().map(|part| part.pixels(from, bytes)).transpose()?;
        let linear = |side| self.linear(side, bytes);
        let command = match (target, source) {
            (Some((to, extent)), Some((from, same))) if extent == same => {
                Command::CopyImage { to, from, extent }
            }
            (Some(_), Some(_)) => return Err(invalid("the images' pixels differ in size")),
            (Some((to, extent)), None) => Command::WriteImage { to, from: linear(from)?, extent },
            (None, Some((from, extent))) => Command::ReadImage { to: linear(to)?, from, extent },
            (None, None) => {
                Command::CopyBox { to: linear(to)?, from: linear(from)?, extent: bytes }
            }
        };
        // SAFETY: the order holds the images, and the caller vouches for the rest.
        unsafe { self.submit(command, order) }
    }
}
