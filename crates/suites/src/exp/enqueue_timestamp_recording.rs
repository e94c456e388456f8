//! Recording the device's time in an event.

use super::prelude::*;

#[distributed_slice(FEATURES)]
static FEATURE: Feature = Feature {
    callable: All,
    ..Feature::new(
        "exp_enqueue_timestamp_recording",
        &[(queried("timestamp recording", Info::TIMESTAMP_RECORDING_SUPPORT_EXP), All)],
    )
};
