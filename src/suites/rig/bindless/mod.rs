//! Bindless images: their memory, the levels of a mipmap, copies, and handles for kernels.
//!
//! The spec leaves much unsaid, so arguments are those on which upstream's CUDA and Level Zero
//! adapters agree:
//! - An unused dimension of a descriptor is 0, and one of a region is 1.
//! - An image without mipmaps has one level, and a level is described as such an image.
//! - Image memory has no pitches. Linear memory has a row pitch, and its slices are `height` rows apart.
//! - A region's first coordinate counts bytes, as `ur_rect_region_t` says. It counted pixels up to
//!   2025.3, but those revisions declare the copy differently, so that it skips.
//! - A sampler's addressing mode is given both in its descriptor and for each dimension.

mod copy;
mod handle;
mod shape;

use std::mem::ManuallyDrop;

pub use copy::{Kind, Side};
pub use handle::{ImageHandle, Sampler};
pub use shape::{Shape, dimensions};
use urcts_api::{ur_device_info_t as Info, ur_exp_image_mem_type_t};

use super::Rig;
use crate::{
    outcome::{Step, StepExt, Stop, Verdict, ensure, inferred},
    suites::Cx,
    target::{Out, Reply},
    trace,
};

/// What a query for support asks about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Memory,
    Unsampled,
    Sampled,
}

/// Image memory that frees itself.
pub struct ImageMemory<'a> {
    rig: &'a Rig,
    pub handle: usize,
    pub shape: Shape,
    /// Whether it is a whole allocation, and not a level.
    is_owned: bool,
}

impl Cx {
    pub fn require_bindless_images(&self) -> Verdict {
        self.require_feature(Info::BINDLESS_IMAGES_SUPPORT_EXP, "bindless images")
    }

    pub fn require_mipmaps(&self) -> Verdict {
        self.require_feature(Info::MIPMAP_SUPPORT_EXP, "mipmaps")
    }

    /// For a case that makes a handle of one level.
    pub fn require_level_handles(&self) -> Verdict {
        self.require_mipmaps()?;
        self.require_feature(Info::MIPMAP_LEVEL_REFERENCE_SUPPORT_EXP, "mipmaps with such handles")
    }
}

impl Rig {
    /// The device's answer for image memory behind an opaque handle.
    pub fn supports(&self, shape: Shape, what: Use) -> Step<bool> {
        let ((format, description), out) = (shape.describe(self)?, Out::<u8>::new());
        let opaque = ur_exp_image_mem_type_t::OPAQUE_HANDLE;
        macro_rules! ask {
            ($name:ident) => {
                self.$name(self.context, self.device, &description[..], &format[..], opaque, &out)
            };
        }
        match what {
            Use::Memory => ask!(urBindlessImagesGetImageMemoryHandleTypeSupportExp),
            Use::Unsampled => ask!(urBindlessImagesGetImageUnsampledHandleSupportExp),
            Use::Sampled => ask!(urBindlessImagesGetImageSampledHandleSupportExp),
        }?
        .ok()?;
        Ok(out.get("pSupportedRet")? != 0)
    }

    /// Runs `trial` on those of `shapes` that the device supports for `what`. The spec names no
    /// format that it must have, but we infer that one that advertises the feature has some.
    ///
    /// It goes on past wrong data, so that the extent of the first failure counts that of all shapes.
    pub fn each_supported(
        &self,
        shapes: &[Shape],
        what: Use,
        mut trial: impl FnMut(Shape) -> Verdict,
    ) -> Verdict {
        let (mut tried, mut first) = (0, None::<Stop>);
        for &shape in shapes {
            if first.is_none() {
                trace::afresh();
            }
            // Only a single level can have an unsampled handle.
            let viewed = if what == Use::Unsampled { shape.image.into() } else { shape };
            if self.supports(viewed, what)?
                && (what == Use::Memory || self.supports(shape, Use::Memory)?)
            {
                tried += 1;
                let Err(stop) = trial(shape).during(format_args!("with an {shape}")) else {
                    continue;
                };
                match (&mut first, stop.cause.extent) {
                    (None, Some(_)) => first = Some(stop),
                    (Some(first), Some(more)) => {
                        first.cause.extent = first.cause.extent.map(|it| it + more)
                    }
                    (Some(_), None) if stop.is_plain_skip() => break,
                    (_, None) => return Err(stop),
                }
            }
        }
        first.map_or(Ok(()), Err)?;
        let fault = "the device advertises such images, and supports none of the usual formats";
        inferred(ensure(tried > 0, fault, "some format", format_args!("none of {}", shapes.len())))
    }

    pub fn image_memory(&self, shape: Shape) -> Step<ImageMemory<'_>> {
        let ((format, description), out) = (shape.describe(self)?, Out::new());
        let (context, device) = (self.context, self.device);
        self.urBindlessImagesImageAllocateExp(
            context,
            device,
            &format[..],
            &description[..],
            &out,
        )?
        .ok()?;
        Ok(ImageMemory { rig: self, handle: out.get("phImageMem")?, shape, is_owned: true })
    }
}

impl ImageMemory<'_> {
    pub fn ask_for_level(&self, level: u32, out: &Out<usize>) -> Step<Reply> {
        let Self { rig, handle, .. } = *self;
        rig.urBindlessImagesMipmapGetLevelExp(rig.context, rig.device, handle, level, out)
    }

    /// One level, which is the memory itself unless that is a mipmap.
    pub fn level(&self, level: u32) -> Step<ImageMemory<'_>> {
        let (out, shape) = (Out::new(), self.shape.level(level).into());
        let handle = match self.shape.levels {
            1 => self.handle,
            _ => self.ask_for_level(level, &out)?.ok().and_then(|()| out.get("phImageMem"))?,
        };
        Ok(ImageMemory { rig: self.rig, handle, shape, is_owned: false })
    }

    pub fn levels(&self) -> Step<Vec<ImageMemory<'_>>> {
        (0..self.shape.levels).map(|level| self.level(level)).collect()
    }

    /// Frees it now, and sees that this succeeds.
    pub fn free(self) -> Verdict {
        ManuallyDrop::new(self).give_back()?.ok()
    }

    fn give_back(&self) -> Step<Reply> {
        let Self { rig, handle, .. } = *self;
        match self.shape.levels {
            1 => rig.urBindlessImagesImageFreeExp(rig.context, rig.device, handle),
            _ => rig.urBindlessImagesMipmapFreeExp(rig.context, rig.device, handle),
        }
    }
}

impl Drop for ImageMemory<'_> {
    fn drop(&mut self) {
        // Other cases judge these codes.
        if self.is_owned {
            self.rig.finish_all();
            let _ = self.give_back();
        }
    }
}
