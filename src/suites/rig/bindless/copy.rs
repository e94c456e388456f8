//! Copies between image memory and linear memory.

use std::ffi::c_void;

use urcts_api::{
    ur_exp_image_copy_flags_t as Direction, ur_exp_image_copy_input_types_t as Types, *,
};

use super::{ImageMemory, Shape};
use crate::{
    outcome::{Step, Verdict},
    suites::{
        Cx,
        rig::{
            Rig,
            image::{self, Image},
            kernel::unless_empty,
        },
    },
    target::{Out, Reply},
};

/// One side of a copy.
#[derive(Clone, Copy)]
pub struct Side {
    /// An address, or a handle of image memory.
    pub place: *mut c_void,
    pub kind: Kind,
    pub image: Image,
    /// The pixels from one row to the next, which only linear memory shows.
    pub pitch: usize,
    /// In pixels.
    pub origin: [usize; 3],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Image,
    Host,
    DeviceUsm,
}

impl Rig {
    /// Enqueues a copy of `extent` pixels.
    pub fn copy_pixels(
        &self,
        queue: ur_queue_handle_t,
        [to, from]: [Side; 2],
        extent: [usize; 3],
        wait: &[ur_event_handle_t],
        event: Option<&Out<ur_event_handle_t>>,
    ) -> Step<Reply> {
        let bytes = |[x, y, z]: [usize; 3]| [x * from.image.element, y, z];
        let region = self.tagged(ur_exp_image_copy_region_t {
            srcOffset: image::origin(bytes(from.origin)),
            dstOffset: image::origin(bytes(to.origin)),
            copyExtent: image::region(bytes(extent)),
            ..Default::default()
        })?;
        let direction = match (from.kind, to.kind) {
            (Kind::Host, Kind::Host) => Direction::HOST_TO_HOST,
            (Kind::Host, _) => Direction::HOST_TO_DEVICE,
            (_, Kind::Host) => Direction::DEVICE_TO_HOST,
            _ => Direction::DEVICE_TO_DEVICE,
        };
        let types = match (from.kind, to.kind) {
            (Kind::Image, Kind::Image) => Types::IMAGE_TO_IMAGE,
            (Kind::Image, _) => Types::IMAGE_TO_MEM,
            (_, Kind::Image) => Types::MEM_TO_IMAGE,
            _ => Types::MEM_TO_MEM,
        };
        let (source, target) = (from.describe(self)?, to.describe(self)?);
        self.urBindlessImagesImageCopyExp(
            queue,
            from.place,
            to.place,
            &source.1[..],
            &target.1[..],
            &source.0[..],
            &target.0[..],
            &[region][..],
            direction,
            types,
            wait.len() as u32,
            unless_empty(wait),
            event,
        )
    }

    /// As [`Self::copy_pixels`] on the rig's queue, and waits for the end.
    pub fn copy_pixels_now(&self, sides: [Side; 2], extent: [usize; 3]) -> Verdict {
        self.copy_pixels(self.queue, sides, extent, &[], None)?.ok()?;
        self.finish()
    }
}

impl Side {
    /// Memory that holds `image` with no gaps, from its first pixel.
    pub fn new(place: *mut c_void, kind: Kind, image: Image) -> Self {
        Self { place, kind, image, pitch: image.extent[0], origin: [0; 3] }
    }

    fn describe(&self, cx: &Cx) -> Step<([ur_image_format_t; 1], [ur_image_desc_t; 1])> {
        let (format, [it]) = Shape::from(self.image).describe(cx)?;
        let row = if self.kind == Kind::Image { 0 } else { self.pitch * self.image.element };
        let slice = if it.depth == 0 { 0 } else { row * it.height };
        Ok((format, [ur_image_desc_t { rowPitch: row, slicePitch: slice, ..it }]))
    }
}

impl ImageMemory<'_> {
    /// Of a single level, as are [`Self::write`] and [`Self::read`].
    pub fn side(&self) -> Side {
        Side::new(self.handle as *mut c_void, Kind::Image, self.shape.image)
    }

    pub fn write(&self, bytes: &[u8]) -> Verdict {
        let (rig, image) = (self.rig, self.shape.image);
        let from = Side::new(rig.host(bytes).at(0), Kind::Host, image);
        rig.copy_pixels_now([self.side(), from], image.extent)
    }

    pub fn read(&self) -> Step<Vec<u8>> {
        let (rig, image) = (self.rig, self.shape.image);
        let host = rig.blank(image.size());
        rig.copy_pixels_now([Side::new(host.at(0), Kind::Host, image), self.side()], image.extent)?;
        host.checked_bytes()
    }
}
