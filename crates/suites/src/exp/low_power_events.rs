//! The barrier that takes properties.

use super::prelude::*;

#[distributed_slice(FEATURES)]
static FEATURE: Feature = Feature {
    callable: All,
    ..Feature::new(
        "exp_low_power_events",
        &[(tested("extended barriers", has_extended_barriers), All)],
    )
};

/// Such a barrier is also what signals a reusable event.
fn has_extended_barriers(cx: &Cx) -> Step<bool> {
    Ok(cx.advertises(Info::LOW_POWER_EVENTS_SUPPORT_EXP)?
        || cx.advertises(Info::REUSABLE_EVENTS_SUPPORT_EXP)?)
}
