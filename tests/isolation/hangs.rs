//! A hang costs a bounded time.

use crate::{AFTER, PROBE, Presence, VICTIM, only_fault, planted, run_with};

#[test]
fn a_call_that_breaks_a_rule_has_a_short_limit() {
    let run = planted("hang-on-a-rule", &Presence::new()).run(&[VICTIM, PROBE, AFTER]);
    let row = only_fault(&run, 3);
    assert_eq!((&*row.status, row.actual.as_deref()), ("unchecked", Some("no answer in 1s")));
}

#[test]
fn a_function_that_keeps_hanging_blocks_the_cases_that_need_it() {
    let folder = tempfile::tempdir().unwrap();
    let baseline = format!("--expect={}", folder.path().join("known.toml").display());
    let args = ["api/enqueue/urEnqueueMemBuffer{Fill,Copy}", AFTER, "--reruns=0", &baseline];
    let run = run_with("finish-hangs", "4", &[&args[..], &["--update-expect"]].concat());
    let with = |status| run.results.cases.iter().filter(move |row| row.status == status);
    assert!((8..=16).contains(&with("timeout").count()), "{}", run.text);
    assert!(with("timeout").all(|row| row.call.as_ref().unwrap().starts_with("urQueueFinish(")));
    let blocked = with("skip").filter(|row| row.message.contains("urQueueFinish hangs"));
    assert!(blocked.count() > 8 && with("pass").any(|row| row.id == AFTER), "{}", run.text);

    // With more jobs, more cases have begun before the runner gives up.
    let again = run_with("finish-hangs", "16", &[&args[..], &["--isolate"]].concat());
    assert_ne!(run.results.cases, again.results.cases);
    assert_eq!(again.exit, Some(0), "{}", again.text);
}

#[test]
fn a_function_that_keeps_hanging_in_a_second_process_blocks_the_cases_that_need_it() {
    let run = run_with("finish-hangs", "4", &["api/*/urIPC*", "--reruns=0"]);
    let rows = || run.results.cases.iter();
    let timeouts = rows().filter(|row| row.status == "timeout").count();
    let blocked = rows().filter(|row| row.message.contains("urQueueFinish hangs")).count();
    assert!((8..=16).contains(&timeouts) && blocked > 8, "{}", run.text);
}
