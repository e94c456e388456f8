//! Creating samplers.

use super::{Mode, has_images};
use crate::suites::api::prelude::*;

/// `urSamplerCreate`: Samplers of every mode exist side by side, and each reports its own.
pub fn every_mode(rig: &Rig) -> Verdict {
    let create = |mode: Mode| Ok((mode, mode.create(rig, rig.context)?));
    let samplers = Mode::all().map(create).collect::<Step<Vec<_>>>()?;
    samplers.iter().try_for_each(|(mode, sampler)| mode.is_reported(rig, **sampler))
}

/// `urSamplerCreate`: It gives `UNSUPPORTED_FEATURE` exactly if `IMAGE_SUPPORT` is false.
pub fn agrees_with_image_support(rig: &Rig) -> Verdict {
    if has_images(rig)? {
        return Mode::ANY.create(rig, rig.context)?.release();
    }
    Mode::ANY
        .request(rig, rig.context, &Out::new())?
        .returns(Code::ERROR_UNSUPPORTED_FEATURE, "a device without images does not refuse it")
}
