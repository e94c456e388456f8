//! What a row of the Khronos plan comes to.

use urcts_results::{
    Results, Status,
    plan::{Outcome, Plan, Standing},
};

use crate::samples::{case, run};

/// Each row, a case of it that passes where the feature is absent, and one that needs the feature.
const ROWS: [[&str; 3]; 6] = [
    [
        "SVM/test_svm",
        "api/usm/urUSMHostAlloc/agrees_with_usm_support",
        "compute/memory/usm/atomics",
    ],
    [
        "spirv_new/test_spirv_new",
        "api/program/urProgramSetSpecializationConstants/unadvertised",
        "api/program/urProgramCreateWithIL/copies_the_module",
    ],
    [
        "device_timer/test_device_timer",
        "api/device/urDeviceGetInfo/info.PROFILING_TIMER_RESOLUTION",
        "api/device/urDeviceGetGlobalTimestamps/count_nanoseconds",
    ],
    [
        "profiling/test_profiling",
        "api/event/urEventGetProfilingInfo/needs_the_queue_flag",
        "api/enqueue/urEnqueueMemBufferRead/has_its_own_times",
    ],
    [
        "device_partition/test_device_partition",
        "api/device/urDevicePartition/unadvertised_kinds",
        "api/device/urDevicePartition/by_counts",
    ],
    ["math_brute_force/test_bruteforce", "compute/relational/isnan/f32", "compute/math/sin/f32"],
];

/// After a trip through the result file, as `merge` sees it.
fn outcome([command, trivial, telling]: [&str; 3], status: Status) -> Outcome {
    let plan = Plan::read("plan.csv", command.as_bytes(), &[trivial, telling]).unwrap();
    assert_eq!(plan.rows[0].size, 2, "{command}");
    let cases = [case(trivial, Status::Pass, ""), case(telling, status, "it is absent")];
    let written = Results { plan: Some(plan), ..run(cases) }.to_json();
    let mut results = Results::read(written.as_bytes()).unwrap();
    results.judge_rows();
    results.plan.unwrap().rows.remove(0).outcomes.remove(0)
}

#[test]
fn a_row_passes_only_where_its_feature_has_worked() {
    for row in ROWS {
        let Outcome { status, reason, .. } = outcome(row, Status::Skip);
        assert_eq!((status, reason.as_deref()), (Standing::Skip, Some("it is absent")), "{row:?}");
        assert_eq!(outcome(row, Status::Pass).status, Standing::Pass, "{row:?}");
        assert_eq!(outcome(row, Status::Crash).status, Standing::Fail, "{row:?}");
    }
}
