//! Whatever an adapter does to its process, the result goes to the right case, the other cases
//! still run, and no process is left.

mod damage;
#[path = "../planted/driver.rs"]
mod driver;
mod exclusive;
mod exits;
mod hangs;
mod harness;
mod signals;

use std::{
    fs, thread,
    time::{Duration, Instant},
};

use driver::{Planted, Row, Run};
use rstest::rstest;
use tempfile::NamedTempFile;
use urcts_planted::{HANGING, PRESENCE};

/// The case that meets most hazards, and one on either side of it.
const VICTIM: &str = "api/platform/urPlatformGetApiVersion/is_a_known_version";
const BEFORE: &str = "api/platform/urPlatformGet/stable_order";
const AFTER: &str = "api/platform/urPlatformGetInfo/info.NAME";
const PROBE: &str = "api/platform/urPlatformGetApiVersion/rule.pVersion-null";
const ALONE: &str = "api/adapter/urAdapterRelease/last_reference";
const DAMAGING: &str = "api/platform/urPlatformGetBackendOption/unknown_option";
const DAMAGED: &str = "api/platform/urPlatformGetNativeHandle/is_stable";

/// In seconds, of the time that a worker can use. So a busy machine does not turn loading into a hang.
fn timeout(defect: &str) -> u64 {
    if defect.contains("hang") || defect.contains("forever") { 2 } else { 60 }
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

#[test]
fn an_unknown_layer_is_the_first_thing_said() {
    let run = Planted::new("", true).run(&["--layer", "UR_LAYER_NONE", VICTIM]);
    let cause =
        "error: the loader has no layer `UR_LAYER_NONE`, only UR_LAYER_PARAMETER_VALIDATION";
    assert!(run.exit == Some(2) && run.text.starts_with(cause), "{run:?}");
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
fn the_output_stays_with_its_case_and_cannot_forge_a_pass() {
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
fn results_depend_neither_on_jobs_nor_on_isolation(#[case] defect: &str, #[case] exit: i32) {
    let [one, many] = ["1", "5"].map(|jobs| run_with(defect, jobs, &["api/platform"]));
    assert!(one.results.cases.iter().any(|row| row.status != "pass"));
    assert_eq!(one.results.cases, many.results.cases);
    let alone = run_with(defect, "2", &["--isolate", "api/platform"]);
    assert_eq!(one.results.cases, alone.results.cases);
    assert_eq!([one.exit, many.exit, alone.exit], [Some(exit); 3]);
}

/// The planted adapter notes each process that loads it.
#[rstest]
#[case("faults-on-rules", &[], 1..=2)]
#[case("accepts-rules", &[], 1..=2)]
#[case("accepts-rules", &["--isolate"], 6..=6)]
fn probes_that_go_wrong_cost_no_further_start(
    #[case] defect: &str,
    #[case] options: &[&str],
    #[case] loads: std::ops::RangeInclusive<usize>,
) {
    let presence = Presence::new();
    let probes = [
        "-j1",
        "api/platform/urPlatformGet{ApiVersion,NativeHandle}/rule.*",
        "api/platform/urPlatformGetBackendOption/rule.hPlatform-null",
    ];
    let run = planted(defect, &presence).run(&[options, &probes].concat());
    let statuses: Vec<_> = run.results.cases.iter().map(|row| &row.status).collect();
    assert_eq!(statuses, ["unchecked"; 5], "{}", run.text);
    let notes = fs::read_to_string(&presence.0).unwrap();
    assert!(loads.contains(&notes.lines().count()), "{notes}");
}

#[test]
fn a_lock_that_a_fault_has_left_taken_changes_no_result() {
    let cases = ["api/platform/urPlatformGet{ApiVersion,NativeHandle}"];
    let [shared, alone] = ["--jobs=1", "--isolate"]
        .map(|how| Planted::new("faults-under-a-lock", false).run(&[how, "--device=0", cases[0]]));
    assert_eq!(shared.results.cases, alone.results.cases);
    assert_eq!(shared.exit, Some(0), "{}", shared.text);
}

#[test]
fn a_full_numeric_run_starts_the_driver_at_most_twice() {
    let starts = tempfile::NamedTempFile::new().unwrap();
    let wrapper = format!("sh -c 'echo >> {}; exec \"$@\"' sh", starts.path().display());
    let options = ["--depth=full", "--width=1", "--wrapper", &wrapper, "compute/conversions/*/f16"];
    let mut command = std::process::Command::new(driver::urcts());
    let output =
        command.args(["run", "--adapter=host", "--jobs=6"]).args(options).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    assert!((1..=2).contains(&starts.as_file().metadata().unwrap().len()));
}
