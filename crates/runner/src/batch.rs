//! A whole run: every case on every target, as often as is asked, until enough have failed.

use std::{sync::Mutex, time::Duration};

use urcts_suites::Case;
use urcts_target::{
    Description, Selection,
    outcome::{NotApplicable, skip},
};

use crate::{Error, FailureLimit, Finished, FirstWorker, Launcher, Pool, Session, session::lock};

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

/// Which of a batch's cases run, and how often.
#[derive(Clone, Copy)]
pub struct Schedule<'a> {
    /// Why a case is not to run on the target of some index. It is then a skip, and never reaches a worker.
    pub excuse: &'a dyn Fn(usize, &Case) -> Option<&'static str>,
    /// Each repetition has new workers.
    pub repetitions: usize,
    pub limit: Option<&'a FailureLimit<'a>>,
}

impl Schedule<'_> {
    /// Every case, once.
    pub const ONCE: Self = Self { excuse: &|_, _| None, repetitions: 1, limit: None };
}

/// A case has a result. A later event for the same case, target and repetition replaces it.
pub struct Event<'a> {
    /// An index into the batch's sessions.
    pub target: usize,
    /// From 0. It never goes down.
    pub repetition: usize,
    pub finished: Finished<'a>,
}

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

    /// Runs the batch, one target after another, and then again for each further repetition.
    pub fn run(
        &'a self,
        mut sharing: Sharing,
        Schedule { excuse, repetitions, limit }: Schedule<'_>,
        report: &mut (dyn FnMut(Event<'a>) + Send),
    ) -> Result<(), Error> {
        let report = Mutex::new(report);
        let stops = || limit.filter(|it| it.is_reached()).inspect(|it| it.note_stop()).is_some();
        let targets = |repetition| (0..self.sessions.len()).map(move |it| (repetition, it));
        for (repetition, target) in (0..repetitions).flat_map(targets) {
            if stops() {
                break;
            }
            limit.inspect(|limit| limit.begin_round(target));
            let mut report = |finished: Finished<'a>| {
                limit.inspect(|limit| limit.note(&finished));
                lock(&report)(Event { target, repetition, finished });
            };
            let (session, mut cases) = (&self.sessions[target], Vec::new());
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
                Sharing::Isolated => session.for_each(cases, &|case| match stops() {
                    true => Ok(()),
                    false => session.isolate(case).map(report),
                })?,
                Sharing::Shared(first) => {
                    let first = FirstWorker { process: first.process.take(), ..**first };
                    let mut pool = Pool::new(session, Some(first));
                    cases.into_iter().for_each(|case| pool.push(case));
                    pool.finish_within(limit, &mut report)?;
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
