//! Runs cases in worker processes, and tells reporters what came of them.

#![allow(missing_docs, reason = "only urcts's own crates use this one")]

mod os;
mod protocol;
pub mod record;
pub mod rerun;
mod schedule;
mod supervisor;
pub mod worker;

use std::{
    io,
    sync::{Mutex, MutexGuard, PoisonError, mpsc},
    thread,
    time::Duration,
};

use urcts_suites::Case;
use urcts_target::{
    Description, Discovery, Selection,
    outcome::{NotApplicable, skip},
};

pub use self::{
    os::process::{CaseProgress, Launcher},
    supervisor::{Finished, Supervisor},
};
use self::{
    os::{limits, process::WorkerFailure},
    protocol::{Request, Response},
    schedule::{CurrentGroup, Schedule, Task},
};

/// Why nothing, or nothing more, could be judged.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("urcts itself has failed: {0}")]
    Internal(String),
    #[error("urcts cannot start a worker: {0}")]
    Spawn(#[from] io::Error),
    #[error("{0}")]
    Target(String),
    #[error("no device was found{}", .0.iter().map(|why| format!("\n  {why}")).collect::<String>())]
    NoDevice(Vec<String>),
    #[error("interrupted")]
    Interrupted,
}

/// A library's devices, of which there is at least one.
pub fn discover(launcher: &Launcher, selection: &Selection) -> Result<Discovery, Error> {
    let mut worker = launcher.spawn()?;
    match worker.ask(&Request::Discover(selection.clone())) {
        Ok(Response::Found(found)) if found.targets.is_empty() => {
            limits::check()?;
            Err(Error::NoDevice(found.obstacles))
        }
        Ok(Response::Found(found)) => Ok(found),
        Ok(Response::Refused(why)) => Err(Error::Target(why)),
        Ok(Response::Done(outcome)) => Err(Error::Target(outcome.message)),
        Err(WorkerFailure::Interrupted) => Err(Error::Interrupted),
        Err(failure) => {
            limits::check()?;
            supervisor::require_target_at_fault(&mut worker, &failure)?;
            let verb = if matches!(failure, WorkerFailure::Hung(_)) { "hung" } else { "crashed" };
            let (library, activity) = (&selection.library, worker.last_call().activity);
            let output: String =
                worker.take_output().lines().map(|line| format!("\n  | {line}")).collect();
            Err(Error::Target(format!("{library} {verb} ({failure}) during: {activity}{output}")))
        }
    }
}

/// What to run: every case on every target.
pub struct Batch<'a> {
    pub launcher: &'a Launcher,
    pub selection: &'a Selection,
    pub targets: &'a [Description],
    pub cases: &'a [Case],
    pub jobs: usize,
}

/// A case has a result. A later event for the same case and target replaces it.
pub struct Event<'a> {
    /// An index into the batch's targets.
    pub target: usize,
    pub finished: Finished<'a>,
}

/// Why a case is not to run on the target of some index.
pub type Excuse<'a> = &'a (dyn Fn(usize, &Case) -> Option<&'static str> + Sync);

impl<'a> Batch<'a> {
    pub fn total(&self) -> usize {
        self.targets.len() * self.cases.len()
    }

    /// Runs the batch, passing each event to `report` on the calling thread.
    pub fn run(&self, report: impl FnMut(Event<'a>)) -> Result<(), Error> {
        self.run_unless(&|_, _| None, report)
    }

    /// As [`Self::run`], but what has an `excuse` is a skip, and never reaches a worker.
    pub fn run_unless(
        &self,
        excuse: Excuse<'_>,
        mut report: impl FnMut(Event<'a>),
    ) -> Result<(), Error> {
        let cases = self.cases.iter().map(|case| (case.area, case.runs_alone()));
        let schedule = Mutex::new(Schedule::new(self.targets.len(), cases));
        let (events, received) = mpsc::channel();
        thread::scope(|scope| {
            let job = |events: mpsc::Sender<_>| {
                self.work(&schedule, excuse, &events).inspect_err(|_| lock(&schedule).cancel())
            };
            let senders = vec![events; self.jobs.min(self.total())];
            let start = |events| thread::Builder::new().spawn_scoped(scope, move || job(events));
            let jobs: io::Result<Vec<_>> = senders.into_iter().map(start).collect();
            let jobs = jobs.inspect_err(|_| lock(&schedule).cancel())?;
            received.iter().for_each(&mut report);
            jobs.into_iter()
                .try_for_each(|job| job.join().unwrap_or_else(|e| std::panic::resume_unwind(e)))
        })
    }

    fn work(
        &self,
        schedule: &Mutex<Schedule>,
        excuse: Excuse<'_>,
        events: &mpsc::Sender<Event<'a>>,
    ) -> Result<(), Error> {
        let supervisor =
            |target: usize| Supervisor::new(self.launcher, self.selection, &self.targets[target]);
        let report = |target, results: Vec<Finished<'a>>| {
            results.into_iter().for_each(|finished| drop(events.send(Event { target, finished })));
        };
        let excused = |target, case: &'a Case| {
            let Some(reason) = excuse(target, case) else { return false };
            report(
                target,
                vec![Finished::new(
                    case,
                    *skip(NotApplicable, reason),
                    String::new(),
                    Duration::ZERO,
                )],
            );
            true
        };
        let failure = Mutex::new(None);
        let filler = || {
            let Some(Task { target, case }) = lock(schedule).take_alone() else { return false };
            if excused(target, &self.cases[case]) {
                return true;
            }
            let results = supervisor(target).run(&self.cases[case]);
            let reported = results.map(|results| report(target, results));
            reported.map_err(|error| *lock(&failure) = Some(error)).is_ok()
        };
        // Whoever asks for one job may need the device to be in one process's use at a time.
        let filler: Option<supervisor::Filler<'_>> = (self.jobs > 1).then_some(&filler);

        let (mut place, mut current) = (CurrentGroup::default(), None);
        loop {
            let Some(Task { target, case }) = lock(schedule).take(&mut place) else {
                return Ok(());
            };
            if excused(target, &self.cases[case]) {
                continue;
            }
            current.take_if(|(own, _)| *own != target);
            let (_, supervisor) = current.get_or_insert_with(|| (target, supervisor(target)));
            report(target, supervisor.run_beside(&self.cases[case], filler)?);
            lock(&failure).take().map_or(Ok(()), Err)?;
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
