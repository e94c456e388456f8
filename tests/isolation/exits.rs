//! A worker ends as an application does, and its end is judged.

use std::fs;

use rstest::rstest;

use crate::{AFTER, ALONE, BEFORE, DAMAGED, Presence, VICTIM, only_fault, planted, run};

#[rstest]
#[case("crash-at-exit", "crash")]
#[case("hang-at-exit", "timeout")]
fn every_exit_is_judged(#[case] defect: &str, #[case] status: &str) {
    let run = run(defect, &[ALONE, AFTER]);
    assert_eq!((run.exit, run.results.cases.len()), (Some(1), 2));
    for row in &run.results.cases {
        assert!(row.status == status && row.message.ends_with("as the process exits"), "{row:?}");
    }
}

#[rstest]
fn a_crash_at_exit_goes_to_the_case_that_made_the_object(
    #[values(
        "urDevicePartition",
        "urContextCreate",
        "urQueueCreate",
        "urEnqueueEventsWait",
        "urEventCreateExp",
        "urMemBufferCreate",
        "urMemImageCreate",
        "urSamplerCreate",
        "urUSMDeviceAlloc",
        "urUSMPoolCreate",
        "urVirtualMemReserve",
        "urPhysicalMemCreate",
        "urProgramBuild",
        "urKernelCreate",
        "urCommandBufferCreateExp",
        "urBindlessImagesImageAllocateExp"
    )]
    function: &str,
) {
    let case = format!("{function}/call.valid");
    let run = run(&format!("{function}/crash-at-exit"), &[BEFORE, &format!("*/{case}"), AFTER]);
    let row = only_fault(&run, 3);
    assert!(row.id.ends_with(&case) && row.message.ends_with("as the process exits"), "{row:?}");
    assert_eq!((&*row.status, run.exit), ("crash", Some(1)));
}

#[test]
fn a_worker_releases_all_that_it_has_made() {
    let presence = Presence::new();
    let cases = ["-j1", "*/ur{KernelCreate,ProgramBuild,EnqueueMemBufferRead}/call.valid"];
    assert_eq!(planted("counts-objects", &presence).run(&cases).exit, Some(0));
    assert_eq!(fs::read_to_string(&presence.0).unwrap(), "0 objects are left\n");
}

#[test]
fn a_crash_in_a_later_case_hides_no_bad_exit() {
    let rows = run("crash-before-a-bad-exit", &[VICTIM, DAMAGED]).results.cases;
    let messages: Vec<_> = rows.iter().map(|row| &row.message).collect();
    assert!(
        messages[0].ends_with("as the process exits") && messages[1] == "the target dies",
        "{rows:?}"
    );
}

#[test]
fn a_mild_failure_hides_no_bad_exit() {
    let run = run("fails-and-spoils-the-exit", &[BEFORE, VICTIM]);
    assert!(only_fault(&run, 2).message.ends_with("as the process exits"), "{}", run.text);
}

#[test]
fn a_bad_exit_that_does_not_recur_is_a_flake() {
    let run = run("crash-at-one-exit", &[VICTIM]);
    assert_eq!((&*only_fault(&run, 1).status, run.exit), ("crash", Some(1)));
    assert!(run.text.contains("FLAKE"), "{}", run.text);
}
