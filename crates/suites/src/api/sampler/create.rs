//! Creating samplers.

use urcts_kernel::Sampling;

use super::{ANY, is_reported};
use crate::fixtures::{prelude::*, rig::image::has_images};

/// Samplers of every mode exist side by side, and each reports its own.
#[case(urSamplerCreate, Spec)]
fn every_mode(rig: &Rig) -> CaseResult {
    let create = |mode| Ok((mode, rig.new_sampler(rig.context, mode)?));
    let samplers = Sampling::all().map(create).collect::<Step<Vec<_>>>()?;
    samplers.iter().try_for_each(|(mode, sampler)| is_reported(rig, *mode, **sampler))
}

/// It gives `UNSUPPORTED_FEATURE` exactly if `IMAGE_SUPPORT` is false.
#[case(urSamplerCreate, Spec)]
fn agrees_with_image_support(rig: &Rig) -> CaseResult {
    if has_images(rig)? {
        return rig.new_sampler(rig.context, ANY)?.release();
    }
    rig.request_sampler(rig.context, ANY, &Out::new())?
        .returns(Code::ERROR_UNSUPPORTED_FEATURE, "a device without images does not refuse it")
}

/// The handle starts with a pointer to the adapter's `ur_dditable_t`. No text says so, but
/// upstream's loader dispatches through it.
#[case(urSamplerCreate, Inference)]
fn can_be_dispatched(rig: &Rig) -> CaseResult {
    rig.can_dispatch(*rig.new_sampler(rig.context, ANY)?)
}
