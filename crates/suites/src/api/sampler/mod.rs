//! `api/sampler`.

mod create;
mod native;
mod references;

use urcts_kernel::{Addressing, Sampling};

use crate::fixtures::{
    prelude::{ur_sampler_info_t as Query, *},
    rig::sampler::modes,
};

/// No member is zero, so a forgotten one shows.
const ANY: Sampling = Sampling { normalized: true, addressing: Addressing::Repeat, linear: true };

/// Sees that `sampler` reports these settings and the rig's context.
fn is_reported(rig: &Rig, settings: Sampling, sampler: ur_sampler_handle_t) -> CaseResult {
    let reported = (
        rig.number(sampler, Query::NORMALIZED_COORDS)? != 0,
        (rig.named(sampler, Query::ADDRESSING_MODE)?, rig.named(sampler, Query::FILTER_MODE)?),
    );
    let given = (settings.normalized, modes(settings));
    ensure_eq("the sampler reports another mode than it was given", given, reported)?;
    let context = rig.get(sampler, Query::CONTEXT)?;
    listing::same("the sampler reports another context", &[rig.context], &[context])
}
