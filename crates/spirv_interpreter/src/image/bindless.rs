//! Bindless images and their mipmaps, for `SPV_INTEL_bindless_images`.

use std::{array, ptr};

use super::{Colour, Image, Sampler};
use crate::{Error, Result};

/// Marks the register of an image as holding a handle. No address has this bit.
pub const HANDLE: u64 = 1 << 63;

/// What a handle points to. It must stay in place while a kernel may use the handle.
#[derive(Debug, Clone)]
pub enum Bindless {
    /// For `OpConvertHandleToImageINTEL`.
    Unsampled(Image),
    /// For `OpConvertHandleToSampledImageINTEL`.
    Sampled(Mipmap),
}

/// One or more levels, and how they are sampled.
#[derive(Debug, Clone)]
pub struct Mipmap {
    /// At least one, all of one shape and format.
    pub levels: Vec<Image>,
    /// What is done within a level.
    pub sampler: Sampler,
    /// The least and the greatest level of detail.
    pub clamps: [f32; 2],
    /// Whether it mixes two levels, rather than take the nearest.
    pub linear: bool,
}

impl Bindless {
    /// What a kernel is given.
    pub fn handle(&self) -> usize {
        ptr::from_ref(self).expose_provenance()
    }

    /// The first image behind a register that holds a handle, and the mipmap if it is `sampled`.
    ///
    /// # Safety
    /// The handle is null, or its image lasts for `'a`.
    pub(super) unsafe fn open<'a>(
        register: u64,
        sampled: bool,
    ) -> Result<(&'a Image, Option<&'a Mipmap>)> {
        let address = ptr::with_exposed_provenance::<Self>((register & !HANDLE) as usize);
        // SAFETY: the caller vouches for the handle.
        match (unsafe { address.as_ref() }, sampled) {
            (Some(Self::Unsampled(image)), false) => Ok((image, None)),
            (Some(Self::Sampled(mipmap)), true) => Ok((&mipmap.levels[0], Some(mipmap))),
            _ => Err(Error::Fault("an image handle that is null, or of the other kind")),
        }
    }
}

impl Mipmap {
    /// # Safety
    /// The levels' memory is valid.
    pub(super) unsafe fn sample(&self, at: [f32; 3], level: f32) -> Colour {
        let last = self.levels.len() - 1;
        let level = level.max(self.clamps[0]).min(self.clamps[1]).clamp(0.0, last as f32);
        // SAFETY: the caller vouches for the level.
        let colour = |n: f32| unsafe { self.sampler.sample(&self.levels[n as usize], at) };
        let weight = f64::from(level.fract());
        if !self.linear || weight == 0.0 {
            return colour(level.round());
        }
        let (finer, coarser) = (colour(level.floor()), colour(level.ceil()));
        array::from_fn(|lane| (1.0 - weight) * finer[lane] + weight * coarser[lane])
    }
}
