//! Finds the cases after which a process does not exit cleanly.

use std::sync::Mutex;

use urcts_suites::Case;
use urcts_target::outcome::{Outcome, Status};

use crate::{
    Error, Finished, Session,
    attempt::{History, Risk},
    blame,
    handle::Worker,
    patience::Place,
    session::lock,
};

/// A set of cases that is no larger is tried case by case.
const FEW: usize = 4;

/// A worker that has died, hung or given a failure status as it exited.
pub struct Exit<'a> {
    pub outcome: Outcome,
    pub printed: Vec<u8>,
    pub history: History<'a>,
}

impl<'a> Exit<'a> {
    /// Makes it the result of the worker's only case, unless that has failed.
    pub fn charge_to(self, finished: &mut Finished<'a>, session: &Session) {
        if finished.outcome.is_faultless() {
            if self.outcome.status == Status::Timeout {
                session.hangs().add(Place::Exit, &finished.case.id);
            }
            let Outcome { exercised, .. } = finished.outcome;
            finished.outcome = Outcome { exercised, ..self.outcome };
            finished.outcome.cause.ground = Some(finished.case.ground);
            finished.printed.extend(self.printed);
        }
    }

    /// New results for the worker's cases that end so in a process of their own. No worker may be alive.
    pub fn culprits(self, session: &'a Session) -> Result<Vec<Finished<'a>>, Error> {
        let passed = self.history.cases.iter().filter(|past| past.is_faultless);
        let passed: Vec<_> = passed.map(|past| past.case).collect();
        let Some(first) = passed.first() else { return Ok(Vec::new()) };
        if self.outcome.status == Status::Timeout {
            // From here on, no exit is waited for in full.
            session.hangs().add(Place::Exit, &first.id);
        }
        let (suspects, found) = (Mutex::new(parts(&passed)), Mutex::new(Vec::new()));
        let try_set = |set: &'_ [&'a Case]| {
            if let [case] = set {
                let finished = session.isolate(case)?;
                lock(&found).extend(Some(finished).filter(|it| it.outcome.status > Status::Fail));
            }
            Ok::<_, Error>(set.len() > 1 && ends_badly(session, set)?)
        };
        while !session.hangs().has_given_up_on(&Place::Exit) {
            let next: Vec<_> =
                std::iter::from_fn(|| lock(&suspects).pop()).take(4 * session.jobs()).collect();
            if next.is_empty() {
                break;
            }
            session.for_each(next, &|set| {
                let is_guilty = try_set(set)?;
                lock(&suspects).extend(if is_guilty { parts(set) } else { Vec::new() });
                Ok(())
            })?;
        }
        let found = std::mem::take(&mut *lock(&found));
        if !found.is_empty() || session.hangs().has_given_up_on(&Place::Exit) {
            return Ok(found);
        }
        self.without_a_lone_culprit(session, &passed)
    }

    /// The case that completes the shortest run of `passed` that ends so, if there is such a run.
    fn without_a_lone_culprit(
        self,
        session: &'a Session,
        passed: &[&'a Case],
    ) -> Result<Vec<Finished<'a>>, Error> {
        if let Some(last) = crate::damage::first_to_spoil(passed.len(), &|count| {
            ends_badly(session, &passed[..count])
        })? {
            let mut finished = session.isolate(passed[last])?;
            let mut exit = self;
            exit.outcome.message += ", after this case and earlier ones";
            exit.charge_to(&mut finished, session);
            return Ok(vec![finished]);
        }
        // What a failing case leaves behind is part of its failure.
        if self.history.cases.iter().all(|past| past.risk == Risk::None) {
            let Outcome { message, actual, call, frames, .. } = self.outcome;
            let seen: Vec<_> = actual.into_iter().chain(call).chain(frames).collect();
            session.note(format!(
                "once, and not again after the same cases, {message}: {}{}",
                seen.join("; "),
                blame::quoted(&self.printed)
            ));
        }
        Ok(Vec::new())
    }
}

/// With the first last, as a stack gives them.
fn parts<'s, 'a>(set: &'s [&'a Case]) -> Vec<&'s [&'a Case]> {
    set.chunks(if set.len() <= FEW { 1 } else { set.len().div_ceil(2) }).rev().collect()
}

fn ends_badly<'a>(session: &'a Session, cases: &[&'a Case]) -> Result<bool, Error> {
    let mut worker = Worker::start(session)?;
    for case in cases {
        if !worker.process.is_gone() {
            worker.run_plainly(case)?;
        }
    }
    Ok(worker.exit()?.is_some())
}
