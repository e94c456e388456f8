//! Waiting for all of a device's work.

use super::prelude::*;

#[distributed_slice(FEATURES)]
static FEATURE: Feature = Feature {
    callable: All,
    ..Feature::new(
        "exp_device_wait",
        &[(queried("device-wide wait", Info::DEVICE_WAIT_SUPPORT_EXP), All)],
    )
};
