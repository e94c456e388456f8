//! Linking programs that are already built.

use super::prelude::*;

#[distributed_slice(FEATURES)]
static FEATURE: Feature = Feature::new(
    "exp_dynamic_link",
    &[(queried("dynamic linking", Info::DYNAMIC_LINK_SUPPORT_EXP), All)],
);
