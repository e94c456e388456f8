//! One case spoils its process for a later one.

use rstest::rstest;

use crate::{AFTER, ALONE, BEFORE, DAMAGED, DAMAGING, PROBE, VICTIM, only_fault, run, run_with};

const BEFORE_WAITING: &str = "api/event/urEventSetCallback/call.valid";
const WAITING: &str = "api/event/urEventSetCallback/is_called_after_completion";

#[rstest]
#[case("damage-crashes", "crash")]
#[case("damage-fails", "fail")]
#[case("damage-misleads", "fail")]
fn damage_goes_to_the_case_responsible(#[case] defect: &str, #[case] status: &str) {
    let run = run(defect, &[BEFORE, VICTIM, DAMAGING, AFTER, DAMAGED]);
    let row = only_fault(&run, 5);
    assert_eq!((&*row.id, &*row.status, run.exit), (DAMAGING, status, Some(1)));
    assert!(row.message.contains(DAMAGED), "{row:?}");
}

#[test]
fn a_failure_that_recurs_by_itself_needs_no_long_search() {
    let run = run("wears-out", &[DAMAGING, DAMAGED]);
    let row = only_fault(&run, 2);
    assert_eq!((&*row.id, &*row.status, run.exit), (DAMAGED, "fail", Some(1)));
    assert!(run.text.contains("flake"), "{}", run.text);
}

#[test]
fn a_case_that_always_fails_hides_no_crash() {
    let rows = run("damage-worsens", &[DAMAGING, DAMAGED]).results.cases;
    let ended: Vec<_> = rows.iter().map(|row| (&*row.id, &*row.status)).collect();
    assert_eq!(ended, [(DAMAGING, "crash"), (DAMAGED, "fail")]);
}

#[test]
fn confirming_a_failure_damages_no_later_case() {
    let run = run("fails-and-damages", &[BEFORE, VICTIM, DAMAGED]);
    let row = only_fault(&run, 3);
    assert_eq!((&*row.id, &*row.status), (VICTIM, "fail"));
    assert!(!row.message.contains("damaged") && !run.text.contains("FLAKE"), "{run:?}");
}

#[rstest]
#[case("loses-callbacks", WAITING)]
#[case("damage-loses-callbacks", BEFORE_WAITING)]
fn an_overdue_case_is_confirmed_like_any_other(#[case] defect: &str, #[case] blamed: &str) {
    let run = run_with(defect, "2", &[BEFORE_WAITING, WAITING, VICTIM, ALONE]);
    let row = only_fault(&run, 4);
    assert_eq!((&*row.id, &*row.status), (blamed, "fail"));
    assert!(row.message.ends_with("not called exactly once with its user data"), "{row:?}");
}

/// Alone in a fresh worker, it would pass.
#[test]
fn a_case_that_does_damage_is_no_flake() {
    let run = run("damage-fails", &["--reruns=2", DAMAGING, DAMAGED]);
    assert!(run.exit == Some(1) && !run.text.to_lowercase().contains("flake"), "{}", run.text);
}

#[test]
fn a_null_that_was_accepted_hides_no_wrong_code() {
    let later = "api/platform/urPlatformGetNativeHandle/rule.phNativePlatform-null";
    let rows = run("stores-a-null", &[PROBE, later]).results.cases;
    assert_eq!(Vec::from_iter(rows.iter().map(|row| &row.status)), ["unchecked", "fail"]);
}

#[test]
fn a_call_that_overruns_the_heap_is_still_named() {
    let run = run("overruns-the-heap", &[VICTIM]);
    let row = only_fault(&run, 1);
    let call = row.call.as_deref().unwrap_or_default();
    assert!(row.status == "crash" && call.starts_with("urPlatformGetApiVersion("), "{row:?}");
}
