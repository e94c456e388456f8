//! Finds the cases after which a process does not exit cleanly.

use std::{collections::HashSet, sync::Mutex};

use urcts_suites::Case;
use urcts_target::outcome::{Outcome, Status};

use crate::{
    Error, Finished, Session,
    attempt::{History, Past, Risk},
    handle::Worker,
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
    /// Makes it the result of the worker's only case, unless that case explains it.
    pub fn charge_to(self, finished: &mut Finished<'a>, session: &Session) {
        if finished.outcome.answers_for_the_exit() {
            if self.outcome.status == Status::Timeout {
                session.hangs().add_exit(finished.case);
            }
            let Outcome { exercised, .. } = finished.outcome;
            finished.outcome = Outcome { exercised, ..self.outcome };
            finished.outcome.cause.ground = Some(finished.case.ground);
            finished.printed.extend(self.printed);
        }
    }

    /// New results for the worker's cases that end so in a process of their own. No worker may be alive.
    pub fn culprits(self, session: &'a Session) -> Result<Vec<Finished<'a>>, Error> {
        let passed = self.history.cases.iter().filter(|past| past.answers_for_the_exit);
        let passed: Vec<_> = passed.map(|past| past.case).collect();
        let Some(first) = passed.first() else { return Ok(Vec::new()) };
        if self.outcome.status == Status::Timeout {
            // From here on, no exit is waited for in full.
            session.hangs().add_exit(first);
        }
        let (suspects, found) = (Mutex::new(parts(&passed)), Mutex::new(Vec::new()));
        let try_set = |set: &'_ [&'a Case]| {
            if let [case] = set {
                let finished = session.isolate(case)?;
                lock(&found).extend(Some(finished).filter(|it| it.outcome.status > Status::Fail));
            }
            Ok::<_, Error>(set.len() > 1 && ends_badly(session, set)?)
        };
        while !session.hangs().has_given_up_on_exits() {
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
        if !found.is_empty() || session.hangs().has_given_up_on_exits() {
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
        // What follows from damage that has been reported is no news.
        let is_explained = self
            .history
            .cases
            .iter()
            .any(|past| !past.answers_for_the_exit && past.risk > Risk::None);
        let Some(last) = passed.last().filter(|_| !is_explained) else { return Ok(Vec::new()) };
        // Such an exit is often a race with the driver's threads, and so a flake.
        let mut finished = session.isolate(last)?;
        finished.rerun_outcome = Some(finished.outcome.clone());
        let mut exit = self;
        exit.outcome.message += ", at times, after this case or an earlier one";
        exit.charge_to(&mut finished, session);
        Ok(vec![finished])
    }
}

/// The cases of workers whose exit could not be judged, because they crashed or were tainted.
#[derive(Default)]
pub struct Unjudged<'a> {
    cases: Vec<Past<'a>>,
    /// The functions that a worker has used before an exit that was judged.
    covered: HashSet<&'a str>,
}

impl<'a> Unjudged<'a> {
    /// Takes in a worker that is gone.
    pub fn add(&mut self, worker: &Worker<'a>) {
        let cases = worker.history.cases.iter().filter(|past| past.answers_for_the_exit);
        match worker.is_exit_judged {
            true => {
                self.covered.extend(cases.filter(|it| it.is_valid_use).map(|it| &*it.case.function))
            }
            false => self.cases.extend(cases),
        }
    }

    /// The quickest case of each function that no judged exit covers. Running them all again would
    /// double the time of a run that has one crash.
    fn sample(&self) -> Vec<&'a Case> {
        let mut uses: Vec<_> = self.cases.iter().filter(|past| past.is_valid_use).collect();
        uses.retain(|past| !self.covered.contains(&*past.case.function));
        uses.sort_by_key(|past| (&past.case.function, past.time));
        uses.dedup_by_key(|past| &past.case.function);
        uses.iter().map(|past| past.case).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.cases.is_empty()
    }

    /// What is left to judge. From then on, it counts as judged.
    pub fn take_sample(&mut self) -> Option<Sample<'a>> {
        let (cases, mut suspects) = (self.sample(), History::default());
        self.covered.extend(cases.iter().map(|case| &*case.function));
        self.cases.drain(..).for_each(|past| suspects.push(past));
        (!cases.is_empty()).then_some(Sample { cases, suspects })
    }
}

/// A few cases that stand for many `suspects`.
pub struct Sample<'a> {
    cases: Vec<&'a Case>,
    suspects: History<'a>,
}

impl<'a> Sample<'a> {
    /// The exit after its cases in a new worker, if that is a bad one.
    pub fn judge(self, session: &'a Session) -> Result<Option<Exit<'a>>, Error> {
        Ok(exit_after(session, &self.cases)?.map(|exit| Exit { history: self.suspects, ..exit }))
    }
}

/// With the first last, as a stack gives them.
fn parts<'s, 'a>(set: &'s [&'a Case]) -> Vec<&'s [&'a Case]> {
    set.chunks(if set.len() <= FEW { 1 } else { set.len().div_ceil(2) }).rev().collect()
}

fn ends_badly<'a>(session: &'a Session, cases: &[&'a Case]) -> Result<bool, Error> {
    Ok(exit_after(session, cases)?.is_some())
}

fn exit_after<'a>(session: &'a Session, cases: &[&'a Case]) -> Result<Option<Exit<'a>>, Error> {
    let mut worker = Worker::start(session)?;
    for case in cases {
        if !worker.process.is_gone() {
            worker.run_plainly(case)?;
        }
    }
    worker.exit()
}
