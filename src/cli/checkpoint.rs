//! Keeps the report files up to date while a run goes on, so that a killed run keeps what it had.

use std::{
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::{Duration, Instant},
};

use urcts_formats::Results;
use urcts_target::Revision;

use crate::report::files::Reports;

const INTERVAL: Duration = Duration::from_secs(1);
/// The pause after a write is at least this many times as long as the write, however large the run.
const IDLE_SHARE: u32 = 30;

/// Does `work`. Meanwhile `news` is asked for the results so far, and gives them if they have changed.
pub fn during<T>(
    reports: &Reports,
    revision: &Revision,
    news: &(dyn Fn() -> Option<Results> + Sync),
    work: impl FnOnce() -> T,
) -> T {
    let (working, ended) = mpsc::channel::<()>();
    let write = move || {
        let mut pause = INTERVAL;
        while !reports.is_empty() && ended.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
            let started = Instant::now();
            // The last write reports what is wrong with a file.
            let _ = news().map(|results| reports.write_unfinished(&results, Some(revision)));
            pause = INTERVAL.max(started.elapsed() * IDLE_SHARE);
        }
    };
    thread::scope(|scope| {
        // On a machine that has no thread to spare, the workers will say so.
        let _ = thread::Builder::new().spawn_scoped(scope, write);
        let _working = working;
        work()
    })
}
