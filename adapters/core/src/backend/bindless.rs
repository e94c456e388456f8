//! What a back end that has bindless images provides.

use urcts_api::ur_sampler_filter_mode_t;

use super::{Context, HostData, Image, Sampling, context::unsupported};
use crate::Result;

/// Makes the memory of bindless images. They have layers only on a device that reports arrays or cubemaps.
pub trait Bindless<C: Context> {
    /// Whether images can have the format of `image`.
    fn has_format(&self, image: &Image) -> bool;

    /// Memory for one or more `levels`, each half the size of the one before, rounded down.
    fn image_memory(&self, device: &C::Device, levels: &[Image]) -> Result<Box<dyn Levels<C>>>;

    /// One level that lies in USM. Called only for a device that reports images in USM, or the import of
    /// memory.
    ///
    /// # Safety
    /// `memory` covers the image at its pitches for as long as the result is used, and starts at a
    /// multiple of `IMAGE_PITCH_ALIGN_EXP`.
    unsafe fn image_in(&self, _image: &Image, _memory: HostData) -> Result<Box<dyn Levels<C>>> {
        unsupported()
    }
}

/// The memory of a bindless image. The core keeps it until its handles are dropped.
pub trait Levels<C: Context>: Send + Sync {
    /// One level, as an image that commands can copy.
    fn level(&self, level: usize) -> &C::Memory;

    /// A handle through which kernels use it.
    fn handle(&self, view: View) -> Result<Box<dyn ImageHandle>>;
}

/// What a kernel can do with a handle.
#[derive(Debug, Clone, Copy)]
pub enum View {
    /// Fetch and write the pixels of this level.
    Unsampled(usize),
    /// Sample this level.
    Sampled(usize, Sampling),
    /// Sample at any level, with normalized coordinates.
    Mipmap(Sampling, MipSampling),
}

/// How a sampler chooses among levels.
#[derive(Debug, Clone, Copy)]
pub struct MipSampling {
    /// The least and the greatest level, in that order and not negative.
    pub clamps: [f32; 2],
    /// How two levels are mixed.
    pub filter: ur_sampler_filter_mode_t,
}

impl MipSampling {
    /// Only the first level, which is what a sampler without these settings takes.
    pub const FIRST: Self = Self { clamps: [0.0; 2], filter: ur_sampler_filter_mode_t::NEAREST };
}

/// A bindless image. The core finishes the context's queues before it drops one.
pub trait ImageHandle: Send + Sync {
    /// What a kernel is given. No other handle of its kind on its device has the same.
    fn value(&self) -> usize;
}
