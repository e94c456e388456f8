//! Whatever an adapter does to its process, the result goes to the right case, the other cases
//! still run, and no process is left.

#[path = "planted/driver.rs"]
mod driver;

use std::{
    env, fs,
    panic::{self, AssertUnwindSafe},
    process::{Child, Command},
    thread,
    time::{Duration, Instant},
};

use driver::{Planted, Row, Run};
use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use rstest::rstest;
use tempfile::NamedTempFile;
use urcts::Harness;
use urcts_planted::{DEFECT, HANGING, PRESENCE};

/// The case that meets most hazards, and one on either side of it.
const VICTIM: &str = "api/platform/urPlatformGetApiVersion/is_a_known_version";
const BEFORE: &str = "api/platform/urPlatformGet/stable_order";
const AFTER: &str = "api/platform/urPlatformGetInfo/info.NAME";
const PROBE: &str = "api/platform/urPlatformGetApiVersion/rule.pVersion-null";
const ALONE: &str = "api/adapter/urAdapterRelease/last_reference";
const DAMAGING: &str = "api/platform/urPlatformGetBackendOption/unknown_option";
const DAMAGED: &str = "api/platform/urPlatformGetNativeHandle/is_stable";
const BEFORE_WAITING: &str = "api/event/urEventGetNativeHandle/is_stable";
const WAITING: &str = "api/event/urEventSetCallback/is_called_after_completion";

/// In seconds. A defect that never returns is given many times what a sound run takes on this
/// machine just now, so that a busy machine does not turn loading into a hang.
fn timeout(defect: &str) -> u64 {
    if !defect.contains("hang") && !defect.contains("forever") {
        return 60;
    }
    let started = Instant::now();
    assert_eq!(Planted::new("", false).run(&["--device=0", VICTIM]).exit, Some(0));
    2 + (started.elapsed() * 6).as_secs()
}

/// Tells whether any process that loaded the library is alive.
struct Presence(NamedTempFile);

impl Presence {
    fn new() -> Self {
        Self(NamedTempFile::new().unwrap())
    }

    fn await_hang(&self) {
        eventually("nothing hangs", || fs::read_to_string(&self.0).unwrap() == HANGING);
        assert!(self.0.as_file().try_lock().is_err(), "a live worker holds the lock");
    }

    fn assert_gone(&self) {
        eventually("a process is left behind", || self.0.as_file().try_lock().is_ok());
    }
}

fn eventually(otherwise: &str, holds: impl Fn() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(40), "{otherwise}");
        thread::sleep(Duration::from_millis(10));
    }
}

fn planted(defect: &str, presence: &Presence) -> Planted {
    let mut planted = Planted::new(defect, false);
    planted.command.arg("--device=0").env(PRESENCE, presence.0.path());
    planted
}

/// Runs to the end, and sees that no process is left and that the text is safe for a terminal.
fn run_with(defect: &str, jobs: &str, args: &[&str]) -> Run {
    let presence = Presence::new();
    let options = ["--jobs", jobs, "--timeout", &timeout(defect).to_string()];
    let run = planted(defect, &presence).run(&[&options, args].concat());
    presence.assert_gone();
    assert!(!run.text.contains(|c: char| c.is_control() && c != '\n'), "{:?}", run.text);
    run
}

fn run(defect: &str, args: &[&str]) -> Run {
    run_with(defect, "1", args)
}

/// The one case that did not pass, of `total` that ran.
#[track_caller]
fn only_fault(run: &Run, total: usize) -> &Row {
    assert!(run.results.complete && run.results.cases.len() == total, "{}", run.text);
    let faults: Vec<_> = run.results.cases.iter().filter(|row| row.status != "pass").collect();
    assert_eq!(faults.len(), 1, "{}", run.text);
    faults[0]
}

#[rstest]
#[case("crash", "crash", "SIGSEGV")]
#[case("exit", "crash", "exit status: 0")]
#[case("child-and-crash", "crash", "SIGSEGV")]
#[case("child-and-hang", "timeout", "no answer in")]
#[case("babble-forever", "timeout", "no answer in")]
fn a_death_or_a_hang_is_one_result(#[case] defect: &str, #[case] status: &str, #[case] how: &str) {
    // A hang after another case would be waited for twice.
    let cases: &[_] = if status == "crash" { &[BEFORE, VICTIM, AFTER] } else { &[VICTIM, AFTER] };
    let run = run(defect, cases);
    let row = only_fault(&run, cases.len());
    assert_eq!((&*row.id, &*row.status), (VICTIM, status));
    assert!(row.actual.as_ref().unwrap().starts_with(how), "{row:?}");
    assert!(row.call.as_ref().unwrap().starts_with("urPlatformGetApiVersion("), "{row:?}");
    assert_eq!(run.exit, Some(1));
}

#[rstest]
#[case("crash-on-a-rule", &[], 0)]
#[case("crash-on-a-rule", &["--strict"], 1)]
#[case("hang-on-a-rule", &[], 0)]
fn on_a_broken_rule_it_is_unchecked(
    #[case] defect: &str,
    #[case] args: &[&str],
    #[case] exit: i32,
) {
    let run = run(defect, &[&[VICTIM, PROBE, AFTER], args].concat());
    let row = only_fault(&run, 3);
    assert_eq!((&*row.id, &*row.status, run.exit), (PROBE, "unchecked", Some(exit)));
}

#[test]
fn a_crash_on_the_valid_call_of_a_probe_is_a_crash() {
    assert_eq!(only_fault(&run("crash", &[PROBE]), 1).status, "crash");
}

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
fn a_case_that_always_fails_hides_no_crash() {
    let rows = run("damage-worsens", &[DAMAGING, DAMAGED]).results.cases;
    let ended: Vec<_> = rows.iter().map(|row| (&*row.id, &*row.status)).collect();
    assert_eq!(ended, [(DAMAGING, "crash"), (DAMAGED, "fail")]);
}

/// The library is loaded to list devices, to run cases, and to go on after the failure. Only where
/// no fork of that last worker can confirm the failure is it loaded once more.
#[rstest]
#[case("fails-and-damages", 3)]
#[case("fails-and-forks-crash", 4)]
#[case("fails-beside-a-thread", 4)]
fn confirming_a_failure_damages_no_later_case(#[case] defect: &str, #[case] loads: usize) {
    let presence = Presence::new();
    let run = planted(defect, &presence).run(&["--jobs=1", BEFORE, VICTIM, DAMAGED]);
    let row = only_fault(&run, 3);
    assert_eq!((&*row.id, &*row.status), (VICTIM, "fail"));
    assert!(!row.message.contains("damaged") && !run.text.contains("FLAKE"), "{run:?}");
    assert_eq!(fs::read_to_string(&presence.0).unwrap(), "loaded\n".repeat(loads));
    presence.assert_gone();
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

#[test]
fn an_unknown_layer_is_the_first_thing_said() {
    let run = Planted::new("", true).run(&["--layer", "UR_LAYER_NONE", VICTIM]);
    let cause =
        "error: the loader has no layer `UR_LAYER_NONE`, only UR_LAYER_PARAMETER_VALIDATION";
    assert!(run.exit == Some(2) && run.text.starts_with(cause), "{run:?}");
}

/// Alone in a fresh worker, it would pass.
#[test]
fn a_case_that_does_damage_is_no_flake() {
    let run = run("damage-fails", &["--reruns=2", DAMAGING, DAMAGED]);
    assert!(run.exit == Some(1) && !run.text.to_lowercase().contains("flake"), "{}", run.text);
}

#[rstest]
#[case("crash-at-exit", "crash")]
#[case("hang-at-exit", "timeout")]
fn the_exit_is_judged(#[case] defect: &str, #[case] status: &str) {
    let run = run(defect, &[ALONE, AFTER]);
    let row = only_fault(&run, 2);
    assert_eq!((&*row.id, &*row.status, run.exit), (ALONE, status, Some(1)));
    assert!(row.message.ends_with("as the process exits"), "{row:?}");
}

#[rstest]
#[case("crash-on-load", "crashed (SIGSEGV) during: loading the library\n  | no \\u{1b}[31mdriver")]
#[case("exit-on-load", "(exit status: 0) during: loading the library")]
#[case("hang-on-load", "hung (no answer in")]
fn a_fault_in_loading_is_named(#[case] defect: &str, #[case] cause: &str) {
    let run = run(defect, &[VICTIM]);
    assert!(run.exit == Some(2) && run.text.contains(cause), "{run:?}");
    assert!(run.text.contains("during: loading the library"), "{run:?}");
}

#[rstest]
#[case("babble")]
#[case("child")]
#[case("escapes-in-names")]
fn noise_changes_no_result(#[case] defect: &str) {
    let run = run(defect, &["--verbose", BEFORE, VICTIM, AFTER]);
    let statuses: Vec<_> = run.results.cases.iter().map(|row| &row.status).collect();
    assert_eq!(statuses, ["pass"; 3]);
    assert_eq!(run.exit, Some(0));
}

#[test]
fn the_end_of_the_output_stays_with_its_case_and_cannot_forge_a_pass() {
    let run = run("babble-and-crash", &[BEFORE, VICTIM, AFTER]);
    let row = only_fault(&run, 3);
    assert_eq!((&*row.id, &*row.status), (VICTIM, "crash"));
    assert!(row.output.contains("\u{fffd}\0 not UTF-8\n\x1b[2J"), "{row:?}");
    assert!(row.output.len() < 8192 && row.output.contains(r#""status":"pass""#));
    assert!(run.results.cases.iter().all(|other| other == row || other.output.is_empty()));
    assert!(run.text.contains(r"\u{1b}[2J"), "{}", run.text);
}

#[rstest]
#[case("crash", 1)]
#[case("crash-on-a-rule", 0)]
#[case("urPlatformGetInfo/size+1", 1)]
fn results_do_not_depend_on_jobs(#[case] defect: &str, #[case] exit: i32) {
    let [one, many] = ["1", "5"].map(|jobs| run_with(defect, jobs, &["api/platform"]));
    assert!(one.results.cases.iter().any(|row| row.status != "pass"));
    assert_eq!(one.results.cases, many.results.cases);
    assert_eq!((one.exit, many.exit), (Some(exit), Some(exit)));
}

/// Sends `signal` to the runner alone, once its worker hangs.
fn signalled(defect: &str, signal: Signal) -> Run {
    let presence = Presence::new();
    let mut planted = planted(defect, &presence);
    let runner: Child = planted.command.args(["--jobs=1", BEFORE, VICTIM, AFTER]).spawn().unwrap();
    presence.await_hang();
    kill(Pid::from_raw(runner.id() as i32), signal).unwrap();
    let run = planted.finish(runner);
    presence.assert_gone();
    run
}

#[rstest]
fn an_interrupted_run_keeps_its_results(#[values(Signal::SIGINT, Signal::SIGTERM)] signal: Signal) {
    let Run { exit, text, results } = signalled("child-and-hang", signal);
    let rows: Vec<_> = results.cases.iter().map(|row| (&*row.id, &*row.status)).collect();
    assert_eq!((rows, results.complete, exit), (vec![(BEFORE, "pass")], false, Some(130)));
    assert!(text.contains("incomplete: 1 of 3 cases ran"), "{text}");
}

#[rstest]
fn a_killed_runner_takes_its_workers(#[values("child-and-hang", "hang-on-load")] defect: &str) {
    assert_eq!(signalled(defect, Signal::SIGKILL).exit, None);
}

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
#[case("crash-at-exit", ALONE, "as the process exits")]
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
        test.args(["--exact", "a_child_of_the_adapter_fails_no_test"]);
        let output = test.env(PRESENCE, presence.0.path()).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stdout).contains("ok. 1 passed"), "{output:?}");
        presence.assert_gone();
    }
}
