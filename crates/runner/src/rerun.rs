//! Runs a result that would fail the run again, in fresh workers, to tell flaky from failing.

use std::{sync::Mutex, thread};

use urcts_formats::{Case, Results};
use urcts_suites as suites;

use crate::{Batch, Error, Supervisor, record};

/// How often, where there are expectations to contradict.
pub const DEFAULT: usize = 2;

pub fn is_due(result: &Case) -> bool {
    result.fails() && !result.flaky && result.damages.is_none()
}

/// An update records the extent of a failure only if further attempts agree on it.
pub fn is_due_for_an_update(result: &Case) -> bool {
    is_due(result) || (result.cause.extent.is_some() && !result.flaky && result.damages.is_none())
}

/// Adds up to `times` attempts to `result`, each in a `new_supervisor`. Its verdict is then out of date.
pub fn one<'a>(
    result: &mut Case,
    case: &'a suites::Case,
    times: usize,
    new_supervisor: impl Fn() -> Supervisor<'a>,
) -> Result<(), Error> {
    while result.reruns.len() < times && !result.flaky {
        let finished = new_supervisor().run(case)?.swap_remove(0);
        result.add_rerun(record::case(result.target, finished));
    }
    Ok(())
}

/// Reruns those of the batch's `results` that `is_due` picks, and tells `done` of each.
pub fn all(
    batch: &Batch<'_>,
    results: &mut Results,
    times: usize,
    is_due: impl Fn(&Case) -> bool + Sync,
    done: impl Fn(&Case) + Sync,
) -> Result<(), Error> {
    let due = Mutex::new(results.cases.iter_mut().filter(|result| is_due(result)));
    let next = || due.lock().expect("no job panics with the lock").next();
    let job = || {
        while let Some(result) = next() {
            let case = batch.cases.iter().find(|case| case.id == result.id);
            let target = &batch.targets[result.target];
            let new_supervisor = || Supervisor::new(batch.launcher, batch.selection, target);
            one(result, case.expect("the results are the batch's"), times, new_supervisor)?;
            done(result);
        }
        Ok(())
    };
    thread::scope(|scope| {
        let jobs: Vec<_> = (0..batch.jobs.min(batch.total())).map(|_| scope.spawn(job)).collect();
        jobs.into_iter()
            .try_for_each(|job| job.join().unwrap_or_else(|e| std::panic::resume_unwind(e)))
    })
}
