//! `api/sampler`.

pub mod create;
pub mod native;
pub mod references;
pub mod sampling;

use super::prelude::{
    ur_sampler_addressing_mode_t as Addressing, ur_sampler_filter_mode_t as Filter, *,
};
use crate::{suites::context::Owned, target::Reply};

#[derive(Debug, Clone, Copy, PartialEq)]
struct Mode {
    normalized: bool,
    addressing: Addressing,
    filter: Filter,
}

impl Mode {
    /// No member is zero, so a forgotten one shows.
    const ANY: Self =
        Self { normalized: true, addressing: Addressing::REPEAT, filter: Filter::LINEAR };

    /// OpenCL defines the repeating modes only for normalized coordinates.
    fn all() -> impl Iterator<Item = Self> {
        let plain = [Addressing::NONE, Addressing::CLAMP_TO_EDGE, Addressing::CLAMP];
        let repeating = [Addressing::REPEAT, Addressing::MIRRORED_REPEAT];
        let unnormalized = plain.map(|addressing| (false, addressing));
        let normalized = plain.into_iter().chain(repeating).map(|addressing| (true, addressing));
        normalized.chain(unnormalized).flat_map(|(normalized, addressing)| {
            [Filter::NEAREST, Filter::LINEAR].map(|filter| Self { normalized, addressing, filter })
        })
    }

    fn request(
        self,
        cx: &Cx,
        context: ur_context_handle_t,
        sampler: &Out<ur_sampler_handle_t>,
    ) -> Step<Reply> {
        let description = [cx.tagged(ur_sampler_desc_t {
            normalizedCoords: self.normalized,
            addressingMode: Addressing(cx.translate(Addressing::NAME, self.addressing.0)?),
            filterMode: Filter(cx.translate(Filter::NAME, self.filter.0)?),
            ..Default::default()
        })?];
        cx.urSamplerCreate(context, &description[..], sampler)
    }

    fn create(
        self,
        cx: &Cx,
        context: ur_context_handle_t,
    ) -> Step<Owned<'static, ur_sampler_handle_t>> {
        require(has_images(cx)?, "the device has no images")?;
        let sampler = Out::new();
        self.request(cx, context, &sampler)?.ok()?;
        cx.made(&sampler, "phSampler")
    }

    /// Sees that `sampler` reports this mode and the rig's context.
    fn is_reported(self, rig: &Rig, sampler: ur_sampler_handle_t) -> Verdict {
        let reported = Self {
            normalized: rig.number(sampler, ur_sampler_info_t::NORMALIZED_COORDS)? != 0,
            addressing: rig.named(sampler, ur_sampler_info_t::ADDRESSING_MODE)?,
            filter: rig.named(sampler, ur_sampler_info_t::FILTER_MODE)?,
        };
        ensure_eq("the sampler reports another mode than it was given", self, reported)?;
        let context = rig.get(sampler, ur_sampler_info_t::CONTEXT)?;
        listing::same("the sampler reports another context", &[rig.context], &[context])
    }
}

fn has_images(cx: &Cx) -> Step<bool> {
    Ok(cx.number(cx.device, ur_device_info_t::IMAGE_SUPPORT)? != 0)
}
