//! Making samplers.

use urcts_api::{ur_sampler_addressing_mode_t as Mode, ur_sampler_filter_mode_t as Filter, *};
use urcts_kernel::{Addressing, Sampling};

use super::image::require_images;
use crate::{
    outcome::Step,
    suites::{Cx, context::Owned},
    target::{Out, Reply},
};

/// A sampler's modes as Unified Runtime names them.
pub fn modes(settings: Sampling) -> (Mode, Filter) {
    let addressing = match settings.addressing {
        Addressing::None => Mode::NONE,
        Addressing::ClampToEdge => Mode::CLAMP_TO_EDGE,
        Addressing::Clamp => Mode::CLAMP,
        Addressing::Repeat => Mode::REPEAT,
        Addressing::MirroredRepeat => Mode::MIRRORED_REPEAT,
    };
    (addressing, if settings.linear { Filter::LINEAR } else { Filter::NEAREST })
}

impl Cx {
    /// Calls `urSamplerCreate`, and leaves the reply to the caller.
    pub fn request_sampler(
        &self,
        context: ur_context_handle_t,
        settings: Sampling,
        sampler: &Out<ur_sampler_handle_t>,
    ) -> Step<Reply> {
        let (addressing, filter) = modes(settings);
        let description = [self.tagged(ur_sampler_desc_t {
            normalizedCoords: settings.normalized,
            addressingMode: Mode(self.translate(Mode::NAME, addressing.0)?),
            filterMode: Filter(self.translate(Filter::NAME, filter.0)?),
            ..Default::default()
        })?];
        self.urSamplerCreate(context, &description[..], sampler)
    }

    /// A skip if the device has no images.
    pub fn new_sampler(
        &self,
        context: ur_context_handle_t,
        settings: Sampling,
    ) -> Step<Owned<'static, ur_sampler_handle_t>> {
        require_images(self)?;
        let sampler = Out::new();
        self.request_sampler(context, settings, &sampler)?.ok()?;
        self.made(&sampler, "phSampler")
    }
}
