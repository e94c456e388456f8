//! Counts the time that a worker has had to answer, which is not the time that has passed.

use std::{
    collections::HashMap,
    fs,
    time::{Duration, Instant},
};

/// A longer gap between two readings means that the runner itself was not running.
const LONGEST_STEP: Duration = Duration::from_millis(250);

/// For each thread, how long it has run and how long it has waited for a processor.
type Threads = HashMap<u32, [Duration; 2]>;

pub struct Clock {
    read: Instant,
    threads: Option<Threads>,
}

/// The time between two readings.
#[derive(Debug, PartialEq)]
pub struct Step {
    /// As much of it as counts against the worker.
    pub counted: Duration,
    /// Whether the worker is known to have hardly wanted a processor.
    pub was_idle: bool,
}

impl Clock {
    pub fn start() -> Self {
        Self { read: Instant::now(), threads: None }
    }

    pub fn since_reading(&self) -> Duration {
        self.read.elapsed()
    }

    pub fn read(&mut self, process: u32) -> Step {
        let (passed, now) = (self.read.elapsed(), threads(process));
        let step = step(passed, self.threads.as_ref().unwrap_or(&now), &now);
        let is_known = self.threads.is_some() && !now.is_empty();
        (self.read, self.threads) = (Instant::now(), Some(now));
        Step { was_idle: step.was_idle && is_known, ..step }
    }
}

/// Empty where the kernel does not tell.
fn threads(process: u32) -> Threads {
    let tasks = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    let times = |task: fs::DirEntry| {
        let text = fs::read_to_string(task.path().join("schedstat")).ok()?;
        let mut numbers = text.split(' ').map(|it| it.parse().ok().map(Duration::from_nanos));
        Some((task.file_name().to_str()?.parse().ok()?, [numbers.next()??, numbers.next()??]))
    };
    tasks.filter_map(times).collect()
}

fn step(passed: Duration, before: &Threads, after: &Threads) -> Step {
    let grown = |which: usize| {
        after.iter().map(move |(id, now)| {
            now[which].saturating_sub(before.get(id).map_or(Duration::ZERO, |then| then[which]))
        })
    };
    let (ran, waited) = (grown(0).sum::<Duration>(), grown(1).max().unwrap_or_default());
    // Threads that only crowd each other out have had their time.
    let counted = passed.saturating_sub(waited).max(ran).min(passed).min(LONGEST_STEP);
    Step { counted, was_idle: ran + waited < passed / 10 }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case::asleep(100, &[[0, 0]], 100, true)]
    #[case::spinning(100, &[[100, 0]], 100, false)]
    #[case::on_a_busy_machine(100, &[[10, 90], [0, 0]], 10, false)]
    #[case::crowded_by_its_own_threads(100, &[[50, 50]; 4], 100, false)]
    #[case::the_runner_was_suspended(60_000, &[[0, 0]], 250, true)]
    fn only_time_that_the_worker_could_use_counts(
        #[case] passed: u64,
        #[case] threads: &[[u64; 2]],
        #[case] counted: u64,
        #[case] was_idle: bool,
    ) {
        let after = (0..).zip(threads.iter().map(|it| it.map(Duration::from_millis))).collect();
        let expected = Step { counted: Duration::from_millis(counted), was_idle };
        assert_eq!(step(Duration::from_millis(passed), &Threads::new(), &after), expected);
    }

    #[test]
    fn the_kernel_tells_how_long_a_thread_has_run() {
        let ran = || threads(std::process::id()).values().map(|it| it[0]).sum::<Duration>();
        assert!((0..1000).any(|_| ran() > Duration::ZERO));
    }
}
