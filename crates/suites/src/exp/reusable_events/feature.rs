//! What a device needs for reusable events.

use crate::exp::prelude::*;

#[distributed_slice(FEATURES)]
static FEATURE: Feature = Feature {
    callable: All,
    ..Feature::new(
        "exp_reusable_events",
        &[(queried("reusable events", Info::REUSABLE_EVENTS_SUPPORT_EXP), All)],
    )
};
