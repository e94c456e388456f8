//! Runs a result that would fail the run again, in processes of its own, to tell flaky from failing.

use urcts_formats::{Case, Harm, Results, Skip};
use urcts_suites as suites;

use crate::{Batch, Error, Session, record};

/// How often, where there are expectations to contradict.
pub const DEFAULT: usize = 2;

/// Whether another attempt could tell anything.
fn is_repeatable(result: &Case) -> bool {
    let needs_what_hangs =
        result.cause.skip == Some(Skip::Blocked) && result.cause.harm == Some(Harm::Crash);
    !result.flaky && result.damages.is_none() && !needs_what_hangs
}

pub fn is_due(result: &Case) -> bool {
    result.fails() && is_repeatable(result)
}

/// An update records the extent of a failure only if further attempts agree on it.
pub fn is_due_for_an_update(result: &Case) -> bool {
    (result.fails() || result.cause.extent.is_some()) && is_repeatable(result)
}

/// Adds up to `times` attempts to `result`. Its verdict is then out of date.
pub fn one(
    result: &mut Case,
    case: &suites::Case,
    times: usize,
    session: &Session,
) -> Result<(), Error> {
    while result.reruns.len() < times && !result.flaky {
        result.add_rerun(record::case(result.target, session.isolate(case)?));
    }
    Ok(())
}

/// Reruns those of the batch's `results` that `is_due` picks, and tells `done` of each.
pub fn all(
    batch: &Batch<'_>,
    results: &mut Results,
    times: usize,
    is_due: impl Fn(&Case) -> bool,
    done: impl Fn(&Case) + Sync,
) -> Result<(), Error> {
    batch.sessions.iter().enumerate().try_for_each(|(target, session)| {
        let due =
            results.cases.iter_mut().filter(|result| result.target == target && is_due(result));
        session.for_each(due.collect(), &|result| {
            let case = batch.cases.iter().find(|case| case.id == result.id);
            one(result, case.expect("the results are the batch's"), times, session)
                .map(|()| done(result))
        })
    })
}
