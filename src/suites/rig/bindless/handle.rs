//! The handles through which kernels use image memory.

use std::mem::ManuallyDrop;

use urcts_api::{
    ur_sampler_addressing_mode_t as Addressing, ur_sampler_filter_mode_t as Filter, *,
};

use super::{ImageMemory, Shape};
use crate::{
    outcome::{Step, Verdict},
    suites::rig::Rig,
    target::{Out, Reply},
};

/// An image handle that destroys itself.
pub struct ImageHandle<'a> {
    rig: &'a Rig,
    pub value: usize,
    is_sampled: bool,
}

/// Coordinates are normalized, as those of a mipmap must be.
#[derive(Debug, Clone, Copy)]
pub struct Sampler {
    pub addressing: Addressing,
    pub filter: Filter,
    pub mip_filter: Filter,
    /// The least and the greatest level.
    pub clamps: [f32; 2],
}

impl ImageMemory<'_> {
    pub fn unsampled(&self) -> Step<ImageHandle<'_>> {
        let Self { rig, handle, shape, .. } = *self;
        let ((format, it), out) = (shape.describe(rig)?, Out::new());
        rig.urBindlessImagesUnsampledImageCreateExp(
            rig.context,
            rig.device,
            handle,
            &format[..],
            &it[..],
            &out,
        )?
        .ok()?;
        Ok(ImageHandle { rig, value: out.get("phImage")?, is_sampled: false })
    }

    pub fn sampled(&self, sampler: Sampler) -> Step<ImageHandle<'_>> {
        let Self { rig, handle, shape, .. } = *self;
        let filter = |it: Filter| rig.translate(Filter::NAME, it.0).map(Filter);
        let addressing = Addressing(rig.translate(Addressing::NAME, sampler.addressing.0)?);
        let mut modes = rig.tagged(ur_exp_sampler_addr_modes_t {
            addrModes: [addressing; 3],
            ..Default::default()
        })?;
        let mip = rig.tagged(ur_exp_sampler_mip_properties_t {
            pNext: (&raw mut modes).cast(),
            minMipmapLevelClamp: sampler.clamps[0],
            maxMipmapLevelClamp: sampler.clamps[1],
            maxAnisotropy: 0.0,
            mipFilterMode: filter(sampler.mip_filter)?,
            ..Default::default()
        })?;
        let sampler = rig.tagged(ur_sampler_desc_t {
            pNext: (&raw const mip).cast(),
            normalizedCoords: true,
            addressingMode: addressing,
            filterMode: filter(sampler.filter)?,
            ..Default::default()
        })?;
        let ((format, it), out) = (shape.describe(rig)?, Out::new());
        rig.urBindlessImagesSampledImageCreateExp(
            rig.context,
            rig.device,
            handle,
            &format[..],
            &it[..],
            &[sampler][..],
            &out,
        )?
        .ok()?;
        Ok(ImageHandle { rig, value: out.get("phImage")?, is_sampled: true })
    }
}

impl Sampler {
    /// The nearest pixel of the nearest of `shape`'s levels.
    pub fn nearest(shape: Shape) -> Self {
        Self {
            addressing: Addressing::CLAMP_TO_EDGE,
            filter: Filter::NEAREST,
            mip_filter: Filter::NEAREST,
            clamps: [0.0, (shape.levels - 1) as f32],
        }
    }
}

impl ImageHandle<'_> {
    /// Destroys it now, and sees that this succeeds.
    pub fn destroy(self) -> Verdict {
        ManuallyDrop::new(self).give_back()?.ok()
    }

    fn give_back(&self) -> Step<Reply> {
        let Self { rig, value, .. } = *self;
        match self.is_sampled {
            true => {
                rig.urBindlessImagesSampledImageHandleDestroyExp(rig.context, rig.device, value)
            }
            false => {
                rig.urBindlessImagesUnsampledImageHandleDestroyExp(rig.context, rig.device, value)
            }
        }
    }
}

impl Drop for ImageHandle<'_> {
    fn drop(&mut self) {
        // Other cases judge these codes.
        self.rig.finish_all();
        let _ = self.give_back();
    }
}
