//! One device under test: how to start workers for it, and what they have shown of it so far.

use std::{
    collections::BTreeSet,
    sync::{Mutex, MutexGuard, OnceLock, PoisonError},
    thread,
};

use urcts_suites::Case;
use urcts_target::{
    Description, Selection, Symbols,
    outcome::{Outcome, Status},
};

use crate::{Error, Finished, Launcher, handle::Worker, patience::Hangs};

const EXCLUSIVE: &str =
    "the device serves one process at a time, so its cases ran as with --jobs 1";

/// What a new worker finds when it checks the device.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Shared,
    /// The device works, but not while another process has it.
    Exclusive,
    /// It never works, so a failed check says nothing of a worker.
    Broken,
}

pub struct Session {
    pub(crate) launcher: Launcher,
    pub(crate) selection: Selection,
    pub target: Description,
    /// The most cases to run at once. With 1, there are never two workers.
    jobs: usize,
    access: OnceLock<Access>,
    hangs: Mutex<Hangs>,
    symbols: Mutex<Symbols>,
    notes: Mutex<BTreeSet<String>>,
    pub(crate) leak_findings: Mutex<BTreeSet<String>>,
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Session {
    pub fn new(
        launcher: &Launcher,
        selection: &Selection,
        target: &Description,
        jobs: usize,
    ) -> Self {
        let (access, hangs, symbols, notes, leak_findings) = Default::default();
        let (launcher, selection, target) = (launcher.clone(), selection.clone(), target.clone());
        Self { launcher, selection, target, jobs, access, hangs, symbols, notes, leak_findings }
    }

    pub(crate) fn jobs(&self) -> usize {
        if self.access() == Some(Access::Exclusive) { 1 } else { self.jobs }
    }

    pub(crate) fn is_gpu(&self) -> bool {
        self.target.device_type.as_deref() == Some("gpu")
    }

    pub fn access(&self) -> Option<Access> {
        self.access.get().copied()
    }

    /// Two workers that are alive have both used the device.
    pub(crate) fn note_shared(&self) {
        self.access.get_or_init(|| Access::Shared);
    }

    /// Finds the [`Access`], unless it is known. No worker may be alive.
    pub fn examine(&self) -> Result<Access, Error> {
        if let Some(access) = self.access() {
            return Ok(access);
        }
        let mut first = Worker::start(self)?;
        let access = match () {
            () if !first.works()? => Access::Broken,
            () if self.jobs == 1 || Worker::start(self)?.works()? => Access::Shared,
            () => Access::Exclusive,
        };
        if access == Access::Exclusive {
            self.note(EXCLUSIVE.to_owned());
        }
        Ok(*self.access.get_or_init(|| access))
    }

    pub(crate) fn hangs(&self) -> MutexGuard<'_, Hangs> {
        lock(&self.hangs)
    }

    /// Takes in an outcome that stands.
    pub(crate) fn learn(&self, Finished { case, outcome, .. }: &Finished<'_>) {
        if let Outcome { status: Status::Timeout, cause, .. } = outcome
            && let Some(function) = &cause.failed_in
        {
            self.hangs().add_call(function, case);
        } else if outcome.status == Status::Pass {
            self.hangs().add_pass(case);
        }
    }

    pub(crate) fn symbols(&self) -> MutexGuard<'_, Symbols> {
        lock(&self.symbols)
    }

    pub(crate) fn note(&self, note: String) {
        lock(&self.notes).insert(note);
    }

    /// What was seen that is no case's result.
    pub fn take_notes(&self) -> BTreeSet<String> {
        std::mem::take(&mut lock(&self.notes))
    }

    /// Runs `case` in a process of its own, and judges that process's exit too.
    pub fn isolate<'a>(&'a self, case: &'a Case) -> Result<Finished<'a>, Error> {
        let mut worker = Worker::start(self)?;
        let mut finished = worker.run_plainly(case)?;
        if worker.is_out_of_order && self.access().is_none() && self.jobs > 1 {
            drop(worker);
            self.examine()?;
            return self.isolate(case);
        }
        self.learn(&finished);
        if let Some(exit) = worker.exit()? {
            exit.charge_to(&mut finished, self);
        }
        Ok(finished)
    }

    /// Does `work`, which keeps one worker at a time, for each item. No other worker may be alive.
    pub(crate) fn for_each<T: Send>(
        &self,
        items: Vec<T>,
        work: &(dyn Fn(T) -> Result<(), Error> + Sync),
    ) -> Result<(), Error> {
        if self.jobs.min(items.len()) > 1 {
            self.examine()?;
        }
        let (threads, items) = (self.jobs().min(items.len()), Mutex::new(items.into_iter()));
        let next = || lock(&items).next();
        let job = || {
            std::iter::from_fn(next)
                .try_for_each(work)
                .inspect_err(|_| *lock(&items) = Vec::new().into_iter())
        };
        thread::scope(|scope| {
            let jobs: Vec<_> =
                (0..threads).map(|_| thread::Builder::new().spawn_scoped(scope, job)).collect();
            jobs.into_iter()
                .try_for_each(|job| job?.join().unwrap_or_else(|e| std::panic::resume_unwind(e)))
        })
    }
}
