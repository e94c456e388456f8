//! Bindless images. Each level is an ordinary image, and a handle is one of the interpreter's.

use urcts_adapter_core::{
    Bindless, Context, Device, HostData, Image, ImageHandle, Levels, MipSampling, Result, View,
};
use urcts_api::{ur_mem_flags_t, ur_sampler_filter_mode_t as Filter};
use urcts_spirv_interpreter as interpreter;

use crate::{
    context::HostContext,
    image::{Pixels, sampler},
    memory::HostMemory,
};

struct Mipmap(Vec<(HostMemory, interpreter::Image)>);

struct Handle(interpreter::Bindless);

impl<D: Device> Bindless<Self> for HostContext<D> {
    fn has_format(&self, image: &Image) -> bool {
        Pixels::new(image).is_ok()
    }

    fn image_memory(&self, _: &D, levels: &[Image]) -> Result<Box<dyn Levels<Self>>> {
        let allocate = |image: &Image| {
            // SAFETY: there is no host memory.
            let memory = unsafe { self.image(ur_mem_flags_t::READ_WRITE, image, None) }?;
            let image = Pixels::new(image)?.at(memory.rows);
            Ok((memory, image))
        };
        Ok(Box::new(Mipmap(levels.iter().map(allocate).collect::<Result<_>>()?)))
    }

    unsafe fn image_in(&self, image: &Image, memory: HostData) -> Result<Box<dyn Levels<Self>>> {
        // SAFETY: the caller vouches for the memory, whose alignment lets the image live in it.
        let memory = unsafe { self.image(ur_mem_flags_t::USE_HOST_POINTER, image, Some(memory)) }?;
        let image = Pixels::new(image)?.at(memory.rows);
        Ok(Box::new(Mipmap(vec![(memory, image)])))
    }
}

impl<D: Device> Levels<HostContext<D>> for Mipmap {
    fn level(&self, level: usize) -> &HostMemory {
        &self.0[level].0
    }

    fn handle(&self, view: View) -> Result<Box<dyn ImageHandle>> {
        let sampled = |levels: &[(_, _)], settings, MipSampling { clamps, filter }| {
            interpreter::Bindless::Sampled(interpreter::Mipmap {
                levels: levels.iter().map(|level| level.1).collect(),
                sampler: sampler(&settings),
                clamps,
                linear: filter == Filter::LINEAR,
            })
        };
        Ok(Box::new(Handle(match view {
            View::Unsampled(level) => interpreter::Bindless::Unsampled(self.0[level].1),
            View::Sampled(level, settings) => {
                sampled(&self.0[level..=level], settings, MipSampling::FIRST)
            }
            View::Mipmap(settings, mip) => sampled(&self.0, settings, mip),
        })))
    }
}

impl ImageHandle for Handle {
    fn value(&self) -> usize {
        self.0.handle()
    }
}
