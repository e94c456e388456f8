//! The same hazards under `cargo test`.

use std::{
    env,
    panic::{self, AssertUnwindSafe},
    process::Command,
    thread,
    time::Duration,
};

use rstest::rstest;
use urcts::Harness;
use urcts_planted::{DEFECT, PRESENCE};

use crate::{AFTER, ALONE, BEFORE, DAMAGED, DAMAGING, PROBE, Presence, VICTIM, driver, timeout};

fn harness(defect: &str) -> &'static Harness {
    let harness = Harness::adapter(driver::urcts(), driver::adapter()).envs([(DEFECT, defect)]);
    Box::leak(Box::new(harness.timeout(Duration::from_secs(timeout(defect)))))
}

/// What the test of `id` fails with.
#[track_caller]
fn complaint(harness: &'static Harness, id: &str) -> String {
    let panic = panic::catch_unwind(AssertUnwindSafe(|| harness.check(id))).unwrap_err();
    *panic.downcast().unwrap()
}

#[rstest]
#[case("crash", VICTIM, "SIGSEGV")]
#[case("exit", VICTIM, "exit status: 0")]
#[case("babble-and-crash", VICTIM, r"\u{1b}[2J")]
fn a_dying_adapter_fails_one_test(#[case] defect: &str, #[case] id: &str, #[case] cause: &str) {
    let harness = harness(defect);
    harness.check(BEFORE);
    let complaint = complaint(harness, id);
    assert!(complaint.contains(cause) && !complaint.contains('\x1b'), "{complaint}");
    harness.check(AFTER);
}

#[rstest]
#[case("crash-on-load", "crashed (SIGSEGV) during: loading the library")]
#[case("hang-on-load", "hung (no answer in")]
fn each_test_names_a_fault_in_loading(#[case] defect: &str, #[case] cause: &str) {
    let harness = harness(defect);
    for complaint in [BEFORE, AFTER].map(|id| complaint(harness, id)) {
        assert!(complaint.contains(cause), "{complaint}");
    }
}

#[test]
fn an_unchecked_rule_fails_only_a_strict_test() {
    harness("crash-on-a-rule").check(PROBE);
    let strict = Harness::adapter(driver::urcts(), driver::adapter()).strict(true);
    let strict = Box::leak(Box::new(strict.envs([(DEFECT, "crash-on-a-rule")])));
    assert!(complaint(strict, PROBE).contains("unchecked: the target dies"));
}

#[test]
fn the_test_that_meets_damage_names_the_case_responsible() {
    let harness = harness("damage-crashes");
    harness.check(DAMAGING);
    assert!(complaint(harness, DAMAGED).starts_with(DAMAGING));
    harness.check(DAMAGED);
}

#[test]
fn a_child_of_the_adapter_fails_no_test() {
    harness("child").check(VICTIM);
}

/// Its workers are idle when it exits, and learn of that only from their sockets.
#[test]
fn a_test_binary_leaves_no_process() {
    for _ in 0..3 {
        let (presence, mut test) = (Presence::new(), Command::new(env::current_exe().unwrap()));
        test.args(["--exact", "harness::a_child_of_the_adapter_fails_no_test"]);
        let output = test.env(PRESENCE, presence.0.path()).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stdout).contains("ok. 1 passed"), "{output:?}");
        presence.assert_gone();
    }
}

#[test]
fn a_case_with_a_process_of_its_own_answers_for_its_exit() {
    assert!(complaint(harness("crash-at-exit"), ALONE).contains("as the process exits"));
}

#[test]
fn a_bad_exit_of_a_shared_worker_fails_the_test_binary() {
    const IS_CHILD: &str = "URCTS_TEST_IS_CHILD";
    if env::var_os(IS_CHILD).is_some() {
        return harness("crash-at-exit").check(BEFORE);
    }
    let mut test = Command::new(env::current_exe().unwrap());
    test.args(["--exact", thread::current().name().unwrap()]).env(IS_CHILD, "1");
    let output = test.output().unwrap();
    let [out, err] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    assert!(out.contains("ok. 1 passed") && !output.status.success(), "{output:?}");
    assert!(err.contains(BEFORE) && err.contains("as the process exits"), "{err}");
}
