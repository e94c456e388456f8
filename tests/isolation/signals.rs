//! The runner is interrupted, killed or suspended.

use std::{fs, process::Child, thread, time::Duration};

use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use rstest::rstest;

use crate::{AFTER, BEFORE, DAMAGED, Presence, VICTIM, driver::Run, eventually, planted};

fn send(runner: &Child, signal: Signal) {
    kill(Pid::from_raw(runner.id() as i32), signal).unwrap();
}

/// Sends `signal` to the runner alone, once its worker hangs.
fn signalled(defect: &str, signal: Signal) -> Run {
    let presence = Presence::new();
    let mut planted = planted(defect, &presence);
    let runner: Child = planted.command.args(["--jobs=1", BEFORE, VICTIM, AFTER]).spawn().unwrap();
    presence.await_hang();
    send(&runner, signal);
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

#[test]
fn a_killed_run_keeps_its_results() {
    let presence = Presence::new();
    let mut planted = planted("hang", &presence);
    let runner = planted.command.args(["--jobs=1", BEFORE, VICTIM, AFTER]).spawn().unwrap();
    eventually("no result is written", || !planted.results().cases.is_empty());
    send(&runner, Signal::SIGKILL);
    let Run { exit, results, .. } = planted.finish(runner);
    let rows: Vec<_> = results.cases.iter().map(|row| (&*row.id, &*row.status)).collect();
    assert_eq!((rows, results.complete, exit), (vec![(BEFORE, "pass")], false, None));
}

#[test]
fn time_that_the_runner_spent_suspended_is_no_timeout() {
    let presence = Presence::new();
    let mut planted = planted("waits-for-leave", &presence);
    let runner = planted.command.args(["--timeout=3", VICTIM]).spawn().unwrap();
    presence.await_hang();
    send(&runner, Signal::SIGSTOP);
    thread::sleep(Duration::from_secs(4));
    send(&runner, Signal::SIGCONT);
    // Time for the runner to look at its clock.
    thread::sleep(Duration::from_millis(200));
    fs::write(&presence.0, "").unwrap();
    let run = planted.finish(runner);
    assert_eq!((run.exit, &*run.results.cases[0].status), (Some(0), "pass"), "{}", run.text);
}

#[test]
fn an_interrupted_run_keeps_a_failure_that_it_has_yet_to_confirm() {
    let presence = Presence::new();
    let mut planted = planted("fails-before-a-hang", &presence);
    let runner = planted.command.args(["--jobs=1", BEFORE, VICTIM, DAMAGED]).spawn().unwrap();
    presence.await_hang();
    send(&runner, Signal::SIGINT);
    let rows = planted.finish(runner).results.cases;
    assert_eq!(Vec::from_iter(rows.iter().map(|row| &row.status)), ["pass", "fail"]);
}
