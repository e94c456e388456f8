//! Copying USM without a queue.

use super::prelude::*;

#[distributed_slice(FEATURES)]
static FEATURE: Feature = Feature {
    callable: All,
    ..Feature::new(
        "exp_usm_context_memcpy",
        &[(queried("copies without a queue", Info::USM_CONTEXT_MEMCPY_SUPPORT_EXP), All)],
    )
};
