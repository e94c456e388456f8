//! `--max-fail`: counts the cases that fail the run, so that no more start once there are enough.

use std::{
    collections::HashSet,
    mem,
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use urcts_suites::Case;

use crate::{Finished, session::lock};

/// Whether a result on the target of some index fails the run.
pub type Fails<'a> = &'a (dyn Fn(usize, &Finished<'_>) -> bool + Sync);

/// A failure counts from its first attempt on, and stops counting if it is not confirmed.
pub struct FailureLimit<'a> {
    most: usize,
    fails: Fails<'a>,
    tally: Mutex<Tally>,
    has_stopped: AtomicBool,
}

/// A round is one pass over the cases, on one target.
#[derive(Default)]
struct Tally {
    /// The failures of the rounds that have ended, by target and ID.
    settled: HashSet<(usize, String)>,
    target: usize,
    /// The cases that this round has attempted, and those of them that add to the failures.
    tried: HashSet<String>,
    failing: HashSet<String>,
}

impl<'a> FailureLimit<'a> {
    pub fn new(most: usize, fails: Fails<'a>) -> Self {
        Self { most, fails, tally: Mutex::default(), has_stopped: AtomicBool::new(false) }
    }

    /// Whether it has kept a case, or a repetition of one, from running.
    pub fn has_stopped_the_run(&self) -> bool {
        self.has_stopped.load(Relaxed)
    }

    pub(crate) fn note_stop(&self) {
        self.has_stopped.store(true, Relaxed);
    }

    pub(crate) fn begin_round(&self, target: usize) {
        let mut tally = lock(&self.tally);
        let mut ended = mem::take(&mut *tally);
        ended.settled.extend(ended.failing.into_iter().map(|id| (ended.target, id)));
        *tally = Tally { settled: ended.settled, target, ..Tally::default() };
    }

    /// Takes in a result, in place of any that the case has had in this round.
    pub(crate) fn note(&self, finished: &Finished<'_>) {
        let (mut tally, id) = (lock(&self.tally), &finished.case.id);
        tally.tried.insert(id.clone());
        if (self.fails)(tally.target, finished)
            && !tally.settled.contains(&(tally.target, id.clone()))
        {
            tally.failing.insert(id.clone());
        } else {
            tally.failing.remove(id);
        }
    }

    pub(crate) fn is_reached(&self) -> bool {
        let tally = lock(&self.tally);
        tally.settled.len() + tally.failing.len() >= self.most
    }

    pub(crate) fn has_tried(&self, case: &Case) -> bool {
        lock(&self.tally).tried.contains(&case.id)
    }
}
