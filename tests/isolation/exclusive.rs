//! A device that serves one process at a time, on the simulated CUDA driver.

use std::{fs, process::Command, thread};

use rstest::rstest;
use tempfile::TempDir;
use urcts::Harness;
use urcts_sim_cuda_hip_env::cuda;
use urcts_testkit::Environment;

use crate::{Presence, driver::urcts, planted};

fn exclusive(locks: &TempDir) -> Environment {
    let mode =
        [("URCTS_SIM_CUDA_EXCLUSIVE", locks.path().into()), ("URCTS_SIM_CUDA_DEVICES", "1".into())];
    cuda().into_iter().chain(mode).collect()
}

#[rstest]
#[case(&["--jobs=1"], false)]
#[case(&["--jobs=4"], true)]
#[case(&["--jobs=4", "--isolate"], true)]
fn a_run_does_not_blame_the_adapter(#[case] options: &[&str], #[case] is_noted: bool) {
    let (locks, mut run) = (TempDir::new().unwrap(), Command::new(urcts()));
    run.args(["run", "--adapter=cuda", "--strict", "*/ur{QueueFinish,QueueFlush,USMFree}"]);
    let output = run.args(options).envs(exclusive(&locks)).output().unwrap();
    let text = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "{text}");
    assert_eq!(text.contains("serves one process at a time"), is_noted, "{text}");
}

#[test]
fn tests_take_turns() {
    // The workers outlive this test.
    let locks = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let harness = Harness::adapter(urcts(), "cuda").envs(exclusive(Box::leak(Box::new(locks))));
    let harness: &Harness = Box::leak(Box::new(harness));
    thread::scope(|scope| {
        for case in ["call.valid", "rule.hQueue-null", "call.valid"] {
            for function in ["urQueueFinish", "urQueueFlush"] {
                scope.spawn(move || harness.check(&format!("api/queue/{function}/{case}")));
            }
        }
    });
}

#[test]
fn nor_is_an_adapter_blamed_that_aborts_on_a_busy_device() {
    let presence = Presence::new();
    let run = planted("aborts-when-busy", &presence).run(&["--jobs=4", "api/sampler"]);
    fs::remove_file(format!("{}.device", presence.0.path().display())).unwrap();
    assert!(
        run.exit == Some(0) && run.text.contains("serves one process at a time"),
        "{}",
        run.text
    );
}

#[rstest]
#[case("aborts-when-busy", "--jobs=1", "untested")]
#[case("aborts-when-busy", "--jobs=2", "not applicable")]
#[case("aborts-when-busy", "--jobs=2 --isolate", "not applicable")]
#[case("exports-and-keeps-the-device", "--jobs=2", "FAILED")]
#[case("exports-and-keeps-the-device", "--jobs=1", "untested")]
#[case("exports-and-keeps-the-device", "--jobs=2 --isolate", "FAILED")]
fn only_such_a_device_may_shut_out_a_second_process(
    #[case] defect: &str,
    #[case] options: &str,
    #[case] said: &str,
) {
    let presence = Presence::new();
    let case = "*/urIPCGetMemHandleExp/lets_another_process_in";
    let run = planted(defect, &presence).run(&Vec::from_iter(options.split(' ').chain([case])));
    fs::remove_file(format!("{}.device", presence.0.path().display())).unwrap();
    assert!(run.text.contains(said) && run.text.contains("second process"), "{}", run.text);
}
