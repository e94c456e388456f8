//! Registering host memory as USM.

use super::prelude::*;

#[distributed_slice(FEATURES)]
static FEATURE: Feature = Feature::new(
    "exp_usm_host_alloc_register",
    &[(queried("registering of host memory", Info::USM_HOST_ALLOC_REGISTER_SUPPORT_EXP), All)],
);
