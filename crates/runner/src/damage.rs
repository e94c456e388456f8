//! Finds the earlier case that has made a later one fail.

use std::time::{Duration, Instant};

use urcts_suites::Needs;
use urcts_target::outcome::{Outcome, Status};

use crate::{Error, Finished, Session, attempt::Risk, handle::Worker, policy::Damage};

/// A race shows sooner in repeats of its case than in a replay of all that came before. So before a
/// replay, the case is repeated for this fraction of the replay's time, if that is worth a new worker.
const REPLAY_SHARE: u32 = 3;
const SHORTEST_REPEATS: Duration = Duration::from_millis(300);

/// The results of the failing case, and of the culprit if that needs a new one. It keeps one worker at a time.
pub fn results<'a>(session: &'a Session, damage: Damage<'a>) -> Result<Vec<Finished<'a>>, Error> {
    let Damage { history, after_history, alone } = damage;
    let (victim, usual) = (alone.case, alone.outcome.status.max(Status::Unchecked));
    let fails_after = |count: usize| {
        let mut worker = Worker::start(session)?;
        for past in &history.cases[..count] {
            worker.run_plainly(past.case)?;
            if worker.process.is_gone() {
                return Ok(false);
            }
        }
        Ok(worker.run_plainly(victim)?.outcome.status > usual)
    };
    let replay: Duration = history.cases.iter().map(|past| past.time).sum();
    let culprit = match recurs_by_itself(session, &after_history, replay / REPLAY_SHARE)? {
        true => None,
        false => first_to_spoil(history.cases.len(), &fails_after)?,
    };
    let Some(culprit) = culprit.map(|at| history.cases[at]) else {
        return Ok(vec![Finished { rerun_outcome: Some(alone.outcome), ..after_history }]);
    };
    if culprit.risk > Risk::None {
        // Its own failure is reported, and what follows from that is no news.
        return Ok(vec![alone]);
    }
    let Outcome { status, message, .. } = &after_history.outcome;
    let message = format!(
        "it leaves the process damaged: afterwards, {} gives {status}: {message}",
        victim.id
    );
    let outcome = Outcome { message, ..after_history.outcome.clone() };
    Ok(vec![
        alone,
        Finished { case: culprit.case, outcome, damages: Some(victim), ..after_history },
    ])
}

/// Whether the failure shows again as a new worker repeats its case for about `time`.
fn recurs_by_itself<'a>(
    session: &'a Session,
    failure: &Finished<'a>,
    time: Duration,
) -> Result<bool, Error> {
    let Finished { case, outcome: first, .. } = failure;
    if time < SHORTEST_REPEATS || case.needs() != Needs::OpenDevice || case.rule().is_some() {
        return Ok(false);
    }
    let (mut worker, started) = (Worker::start(session)?, Instant::now());
    while started.elapsed() < time && !worker.process.is_gone() {
        let Outcome { status, message, cause, .. } = worker.run_plainly(case)?.outcome;
        if (status, &message, &cause.failed_in)
            == (first.status, &first.message, &first.cause.failed_in)
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The index of the first of `count` cases after which something goes wrong, if that can be shown.
/// `goes_wrong` tries it after so many.
pub fn first_to_spoil(
    count: usize,
    goes_wrong: &dyn Fn(usize) -> Result<bool, Error>,
) -> Result<Option<usize>, Error> {
    let (mut harmless, mut harmful) = (0, count);
    if !goes_wrong(count)? {
        return Ok(None);
    }
    while harmful - harmless > 1 {
        let middle = harmless.midpoint(harmful);
        *(if goes_wrong(middle)? { &mut harmful } else { &mut harmless }) = middle;
    }
    // What goes wrong at random would lead the search anywhere.
    for _ in 0..3 {
        if !goes_wrong(harmful)? || goes_wrong(harmless)? {
            return Ok(None);
        }
    }
    Ok(Some(harmless))
}
