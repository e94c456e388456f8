//! What a row of the Khronos plan comes to.

use urcts_formats::{
    Results, Status,
    plan::{DeviceType, Plan, RowResult, Standing},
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
fn outcome([command, trivial, telling]: [&str; 3], status: Status) -> RowResult {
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
        let RowResult { status, reason, .. } = outcome(row, Status::Skip);
        assert_eq!((status, reason.as_deref()), (Standing::Skip, Some("it is absent")), "{row:?}");
        assert_eq!(outcome(row, Status::Pass).status, Standing::Pass, "{row:?}");
        assert_eq!(outcome(row, Status::Crash).status, Standing::Fail, "{row:?}");
    }
}

/// What the one row of `plan` comes to when just these cases have these statuses.
fn judged(plan: &str, cases: &[(&str, Status)], width: Option<u8>) -> RowResult {
    let ids: Vec<_> = cases.iter().map(|(id, _)| *id).collect();
    let plan = Some(Plan::read("plan.csv", plan.as_bytes(), &ids).unwrap());
    let cases = cases.iter().map(|&(id, status)| case(id, status, ""));
    let mut results = Results { plan, width, ..run(cases) };
    results.judge_rows();
    results.plan.unwrap().rows.remove(0).outcomes.remove(0)
}

#[test]
fn each_piece_of_evidence_is_needed() {
    let rows = [
        (
            "extensions/cl_khr_command_buffer/test_cl_khr_command_buffer",
            "api/exp_command_buffer/urEnqueueCommandBufferExp",
            ["follows_sync_points", "random_buffer_graphs"],
        ),
        (
            "images/clReadWriteImage/test_cl_read_write_images test_mipmaps",
            "api/exp_bindless_images/urBindlessImagesImageCopyExp",
            ["reads_levels", "writes_levels"],
        ),
    ];
    for (command, function, names) in rows {
        let [a, b] = names.map(|name| format!("{function}/{name}"));
        let status = |of_a, of_b| judged(command, &[(&a, of_a), (&b, of_b)], None).status;
        assert_eq!(status(Status::Pass, Status::Pass), Standing::Pass, "{command}");
        assert_eq!(status(Status::Pass, Status::Skip), Standing::Skip, "{command}");
        assert_eq!(status(Status::Skip, Status::Pass), Standing::Skip, "{command}");
    }
}

#[test]
fn a_pass_at_one_width_says_so() {
    let reason = |id, width| judged(id, &[(id, Status::Pass)], width).reason;
    assert_eq!(reason("compute/common/min/f32", Some(1)).as_deref(), Some("run with --width 1"));
    assert_eq!(reason("compute/common/min/f32", None), None);
    assert_eq!(reason("api/queue/urQueueFlush/issues", Some(1)), None);
}

#[test]
fn a_device_type_needs_no_name_after_it() {
    for text in ["CL_DEVICE_TYPE_GPU,api/queue", "CL_DEVICE_TYPE_GPU,,api/queue"] {
        let row =
            Plan::read("plan.csv", text.as_bytes(), &["api/queue/f/a"]).unwrap().rows.remove(0);
        assert_eq!((row.device_type, &*row.name), (Some(DeviceType::Gpu), "api/queue"), "{text}");
    }
}
