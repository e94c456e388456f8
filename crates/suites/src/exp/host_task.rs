//! Running a host function in a queue.

use super::prelude::*;

#[distributed_slice(FEATURES)]
static FEATURE: Feature = Feature {
    callable: All,
    ..Feature::new(
        "exp_host_task",
        &[(queried("host tasks", Info::ENQUEUE_HOST_TASK_SUPPORT_EXP), All)],
    )
};
