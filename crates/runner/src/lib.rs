//! Runs cases in worker processes, and tells reporters what came of them.

#![allow(missing_docs, reason = "only urcts's own crates use this one")]

mod attempt;
mod blame;
mod damage;
mod discovery;
mod exit;
mod handle;
mod leak_layer;
mod os;
mod partner;
mod patience;
mod policy;
mod pool;
mod printed;
mod protocol;
pub mod record;
pub mod rerun;
mod session;
pub mod worker;

use std::{io, sync::Mutex, time::Duration};

use urcts_suites::Case;
use urcts_target::{
    Description, Selection,
    outcome::{NotApplicable, skip},
};

use self::session::lock;
pub use self::{
    attempt::Finished,
    discovery::{FirstWorker, discover},
    os::launcher::{CaseProgress, Launcher},
    pool::Pool,
    session::{Access, Session},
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

/// What to run: every case on every target.
pub struct Batch<'a> {
    /// One for each target.
    pub sessions: Vec<Session>,
    pub cases: &'a [Case],
}

/// How cases get their workers.
pub enum Sharing {
    /// They share them, starting with this one.
    Shared(Box<FirstWorker>),
    /// Each has a process of its own.
    Isolated,
}

/// A case has a result. A later event for the same case and target replaces it.
pub struct Event<'a> {
    /// An index into the batch's sessions.
    pub target: usize,
    pub finished: Finished<'a>,
}

/// Why a case is not to run on the target of some index.
pub type Excuse<'a> = &'a dyn Fn(usize, &Case) -> Option<&'static str>;

impl<'a> Batch<'a> {
    pub fn new(
        launcher: &Launcher,
        selection: &Selection,
        targets: &[Description],
        cases: &'a [Case],
        jobs: usize,
    ) -> Self {
        let sessions = targets.iter().map(|target| Session::new(launcher, selection, target, jobs));
        Self { sessions: sessions.collect(), cases }
    }

    pub fn total(&self) -> usize {
        self.sessions.len() * self.cases.len()
    }

    /// Runs the batch, one target after another. What has an `excuse` is a skip, and never reaches a worker.
    pub fn run(
        &'a self,
        mut sharing: Sharing,
        excuse: Excuse<'_>,
        report: &mut (dyn FnMut(Event<'a>) + Send),
    ) -> Result<(), Error> {
        let report = Mutex::new(report);
        for (target, session) in self.sessions.iter().enumerate() {
            let mut report = |finished| lock(&report)(Event { target, finished });
            let mut cases = Vec::new();
            for case in self.cases {
                match excuse(target, case) {
                    Some(why) => report(Finished::new(
                        case,
                        *skip(NotApplicable, why),
                        Vec::new(),
                        Duration::ZERO,
                    )),
                    None => cases.push(case),
                }
            }
            match &mut sharing {
                Sharing::Isolated => {
                    session.for_each(cases, &|case| session.isolate(case).map(report))?
                }
                Sharing::Shared(first) => {
                    let first = FirstWorker { process: first.process.take(), ..**first };
                    let mut pool = Pool::new(session, Some(first));
                    cases.into_iter().for_each(|case| pool.push(case));
                    pool.finish(&mut report)?;
                }
            }
        }
        Ok(())
    }

    /// What was seen that is no case's result.
    pub fn take_notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        for (index, session) in self.sessions.iter().enumerate() {
            let device =
                if self.sessions.len() > 1 { format!("[{index}] ") } else { String::new() };
            notes.extend(session.take_notes().iter().map(|note| format!("{device}{note}")));
        }
        notes
    }
}
