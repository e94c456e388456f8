//! One run of upstream's `GROUP-test` programs.

use std::{path::Path, process::Command, thread};

use urcts_testkit::Environment;

use crate::timing::{Sample, timed};

/// The tests that need kernels from a SYCL compiler, and those that ask for excessive shared memory.
const LEFT_OUT: &str = "urUSMFreeDuringExecutionTest.*:urEnqueueKernelLaunch*:urEnqueueDeviceGetGlobal*:\
    urEnqueueEventsWaitWithBarrierOrderingTest.*:urUSMSharedAllocTest.InvalidUSMSize*:\
    urUSMSharedAllocTest.InvalidValue*";

/// Runs the programs, `at_once` at a time.
pub fn time(folder: &Path, groups: &[&str], at_once: usize, environment: &Environment) -> Sample {
    let run = |group: &str| {
        let places = [folder.to_owned(), folder.join(group)];
        let mut tests = places.iter().map(|place| place.join(format!("{group}-test")));
        let test = tests.find(|test| test.is_file());
        let test = test.unwrap_or_else(|| panic!("no {group}-test in {}", folder.display()));
        let output = Command::new(&test)
            .arg(format!("--gtest_filter=-{LEFT_OUT}"))
            .envs(environment.iter().cloned())
            .output()
            .expect("upstream's test runs");
        let text = String::from_utf8_lossy(&output.stdout);
        let count = |heading| {
            let mut lines = text.lines().rev().filter_map(|line| line.strip_prefix(heading));
            lines.find_map(|line: &str| line.split(' ').next()?.parse::<usize>().ok())
        };
        let ran = count("[==========] ");
        let ran =
            ran.unwrap_or_else(|| panic!("{} ended early: {}", test.display(), output.status));
        (ran, count("[  SKIPPED ] ").unwrap_or(0))
    };
    timed(|| {
        // Reversed, so that `usm`, the longest, does not start last.
        let waiting = std::sync::Mutex::new(groups.iter().rev());
        let next = || waiting.lock().expect("no panic under the lock").next().copied();
        let counts: Vec<_> = thread::scope(|scope| {
            let job = || std::iter::from_fn(next).map(run).collect::<Vec<_>>();
            let jobs: Vec<_> = (0..at_once).map(|_| scope.spawn(job)).collect();
            jobs.into_iter().flat_map(|job| job.join().expect("every test ends")).collect()
        });
        let (results, skips) = counts.iter().fold((0, 0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
        Sample { results, skips, ..Sample::default() }
    })
}
