//! One case after another on one target, with each result laid at the door of the right case.

use std::{
    panic,
    sync::atomic::{AtomicBool, Ordering},
    thread,
    time::{Duration, Instant},
};

use urcts_suites::Case;
use urcts_target::{
    Description, LastCall, Selection,
    outcome::{Cause, Ending, Gap, Harm, Outcome, Status},
};

use crate::{
    Error, Launcher,
    os::{
        limits,
        process::{Process, WorkerFailure},
    },
    protocol::{Request, Response},
};

/// A case's result.
#[derive(Clone)]
pub struct Finished<'a> {
    pub case: &'a Case,
    pub outcome: Outcome,
    /// The end of what the target printed meanwhile.
    pub output: String,
    pub time: Duration,
    /// What another worker gave, where that was milder and no earlier case is to blame, or had
    /// another extent.
    pub rerun_outcome: Option<Outcome>,
    /// The later case that this one has made fail. Alone, this one passes.
    pub damages: Option<&'a Case>,
}

impl<'a> Finished<'a> {
    pub(super) fn new(case: &'a Case, outcome: Outcome, output: String, time: Duration) -> Self {
        Self { case, outcome, output, time, rerun_outcome: None, damages: None }
    }
}

/// Does one piece of other work, and says whether there was any.
pub(super) type Filler<'f> = &'f (dyn Fn() -> bool + Sync);

/// Keeps a worker for as long as nothing can have damaged it.
pub struct Supervisor<'a> {
    launcher: &'a Launcher,
    selection: &'a Selection,
    target: &'a Description,
    worker: Option<Process>,
    /// The cases that the worker has run.
    history: Vec<&'a Case>,
    /// A second worker, with another history, that confirms harmless failures.
    second_worker: Option<Box<Self>>,
}

impl<'a> Supervisor<'a> {
    pub fn new(launcher: &'a Launcher, selection: &'a Selection, target: &'a Description) -> Self {
        Self { launcher, selection, target, worker: None, history: Vec::new(), second_worker: None }
    }

    fn fresh(&self) -> Self {
        Self::new(self.launcher, self.selection, self.target)
    }

    /// Runs `case`. Its result comes first; a second is that of an earlier case which turned out to
    /// have damaged the worker.
    pub fn run(&mut self, case: &'a Case) -> Result<Vec<Finished<'a>>, Error> {
        self.run_beside(case, None)
    }

    /// As [`Self::run`]. With a `filler`, time that the case spends waiting goes to more workers.
    pub(super) fn run_beside(
        &mut self,
        case: &'a Case,
        filler: Option<Filler<'_>>,
    ) -> Result<Vec<Finished<'a>>, Error> {
        if case.runs_alone() {
            return Ok(vec![self.fresh().run_alone(case)?]);
        }
        let (first, early) = match filler {
            Some(filler) => self.attempt_beside(case, filler)?,
            None => (self.attempt(case)?, None),
        };
        if first.outcome.cause.gap == Some(Gap::Internal) {
            // Whatever was cut short may have left the worker in any state.
            (self.worker, self.history) = (None, Vec::new());
            return Ok(vec![first]);
        }
        if first.outcome.status <= Status::Skip || self.stands(&first, early.as_ref())? {
            self.history.push(case);
            return Ok(vec![first]);
        }
        self.worker = None;
        let history = std::mem::take(&mut self.history);
        if history.is_empty() || first.outcome.status == Status::Unchecked {
            return Ok(vec![first]);
        }
        let mut second = match early {
            Some(second) => second,
            None if self.recurs_in_a_copy(&first)? => return Ok(vec![first]),
            None => self.attempt(case)?,
        };
        self.worker = None;
        // A case that always fails must not hide the crash that only a used worker gives.
        let usual = second.outcome.status.max(Status::Unchecked);
        if first.outcome.status <= usual {
            // An extent that varies must not be recorded as if it were steady.
            let varies = first.outcome.cause.extent != second.outcome.cause.extent;
            second.rerun_outcome =
                (varies && first.outcome.status == usual).then_some(first.outcome);
            return Ok(vec![second]);
        }
        let Some(culprit) = self.culprit(&history, case, usual)? else {
            return Ok(vec![Finished { rerun_outcome: Some(second.outcome), ..first }]);
        };
        let Outcome { status, message, .. } = &first.outcome;
        let message = format!(
            "it leaves the process damaged: afterwards, {} gives {status}: {message}",
            case.id
        );
        let outcome = Outcome { message, ..first.outcome.clone() };
        Ok(vec![second, Finished { case: culprit, outcome, damages: Some(case), ..first }])
    }

    /// Whether a result is harmless and not the work of an earlier case, so that no new worker is needed.
    fn stands(
        &mut self,
        first: &Finished<'a>,
        early: Option<&Finished<'a>>,
    ) -> Result<bool, Error> {
        if !first.outcome.harmless
            || first.outcome.status == Status::Unchecked
            || self.history.is_empty()
        {
            return Ok(first.outcome.harmless);
        }
        if let Some(second) = early {
            return Ok(second.outcome.repeats(&first.outcome));
        }
        let mut second_worker = self.second_worker.take().unwrap_or_else(|| Box::new(self.fresh()));
        let same = second_worker.attempt(first.case)?.outcome.repeats(&first.outcome);
        self.second_worker = same.then_some(second_worker);
        Ok(same)
    }

    /// Whether a fork of the next worker fails in just the same way, which spares starting one more.
    ///
    /// No earlier case can have caused the fork's failure, and no forking can have caused `first`.
    fn recurs_in_a_copy(&mut self, first: &Finished<'a>) -> Result<bool, Error> {
        // A trace would show the fork's calls as the next worker's own.
        if first.outcome.status != Status::Fail || self.selection.trace.is_some() {
            return Ok(false);
        }
        let Ok(mut worker) = self.open(first.case)? else { return Ok(false) };
        let response = worker.ask(&Request::RunInCopy(first.case.into()));
        worker.take_output();
        self.worker = response.is_ok().then_some(worker);
        Ok(matches!(response, Ok(Response::Done(outcome)) if outcome.repeats(&first.outcome)))
    }

    /// The case of `history` after which `victim` ends worse than is `usual`, if that can be shown.
    fn culprit(
        &self,
        history: &[&'a Case],
        victim: &'a Case,
        usual: Status,
    ) -> Result<Option<&'a Case>, Error> {
        let fails_after = |earlier: &[&'a Case]| {
            let mut supervisor = self.fresh();
            for case in earlier {
                supervisor.attempt(case)?;
            }
            Ok::<_, Error>(supervisor.attempt(victim)?.outcome.status > usual)
        };
        let (mut harmless, mut harmful) = (0, history.len());
        if !fails_after(history)? {
            return Ok(None);
        }
        while harmful - harmless > 1 {
            let middle = harmless.midpoint(harmful);
            *(if fails_after(&history[..middle])? { &mut harmful } else { &mut harmless }) = middle;
        }
        // A victim that fails at random would lead the search anywhere.
        for _ in 0..3 {
            if !fails_after(&history[..harmful])? || fails_after(&history[..harmless])? {
                return Ok(None);
            }
        }
        Ok(Some(history[harmless]))
    }

    /// Runs a case that has the process to itself, and then lets the process exit.
    fn run_alone(&mut self, case: &'a Case) -> Result<Finished<'a>, Error> {
        let mut finished = self.attempt(case)?;
        let Some(worker) = self.worker.as_mut().filter(|_| finished.outcome.status == Status::Pass)
        else {
            return Ok(finished);
        };
        match worker.ask(&Request::Exit) {
            Err(WorkerFailure::Died(status)) if status.success() => {}
            response => {
                finished.outcome = interpret(worker, case, response)?;
                finished.outcome.message += ", as the process exits";
                if finished.outcome.ending == Some(Ending::Exit) {
                    finished.outcome.ending = Some(Ending::BadExitStatus);
                }
                finished.output += &worker.take_output();
            }
        }
        Ok(finished)
    }

    /// Attempts `case`. If it turns overdue, the second attempt that its failure would need starts
    /// at once in a new worker, and `filler` is called until both have ended.
    fn attempt_beside(
        &mut self,
        case: &'a Case,
        filler: Filler<'_>,
    ) -> Result<(Finished<'a>, Option<Finished<'a>>), Error> {
        let mut other = Some(self.fresh()).filter(|_| !self.history.is_empty());
        let (ended, mut is_filling) = (&AtomicBool::new(false), false);
        thread::scope(|scope| {
            let mut second = None;
            let first = self.attempt_watching(case, &mut || {
                if let Some(mut supervisor) = other.take() {
                    second = Some(scope.spawn(move || supervisor.attempt(case)));
                }
                if !std::mem::replace(&mut is_filling, true) {
                    scope.spawn(move || while !ended.load(Ordering::Relaxed) && filler() {});
                }
            });
            let second = second.map(|it| it.join().unwrap_or_else(|e| panic::resume_unwind(e)));
            ended.store(true, Ordering::Relaxed);
            Ok((first?, second.transpose()?))
        })
    }

    /// A new worker for `case`, or else the result that its failure to open gives the case.
    fn open(&self, case: &'a Case) -> Result<Result<Process, Finished<'a>>, Error> {
        let mut worker = self.launcher.spawn()?;
        let (selection, target) = (self.selection.clone(), Box::new(self.target.clone()));
        let response = worker.ask(&Request::Open {
            selection,
            target,
            shared: !case.runs_alone(),
            rehearse: !self.launcher.strict,
        });
        let mut outcome = interpret(&mut worker, case, response)?;
        let output = worker.take_output();
        if outcome.status == Status::Pass {
            return Ok(Ok(worker));
        }
        outcome.message += ", while opening the device";
        Ok(Err(Finished::new(case, outcome, output, Duration::ZERO)))
    }

    fn attempt(&mut self, case: &'a Case) -> Result<Finished<'a>, Error> {
        self.attempt_watching(case, &mut || ())
    }

    fn attempt_watching(
        &mut self,
        case: &'a Case,
        on_overdue: &mut dyn FnMut(),
    ) -> Result<Finished<'a>, Error> {
        let mut worker = match self.worker.take() {
            Some(worker) => worker,
            None => match self.open(case)? {
                Ok(worker) => worker,
                Err(finished) => return Ok(finished),
            },
        };
        let started = Instant::now();
        let response = worker.ask_watching(&Request::Run(case.into()), on_overdue);
        let (time, alive) = (started.elapsed(), response.is_ok());
        let (outcome, output) = (interpret(&mut worker, case, response)?, worker.take_output());
        self.worker = alive.then_some(worker);
        Ok(Finished::new(case, outcome, output, time))
    }
}

/// An error if the worker fell silent before it touched the target, or in work of its own.
pub(super) fn require_target_at_fault(
    worker: &mut Process,
    failure: &WorkerFailure,
) -> Result<(), Error> {
    let LastCall { in_target: false, activity, .. } = worker.last_call() else { return Ok(()) };
    let activity = if activity.is_empty() { "starting" } else { &activity };
    let output: String = worker.take_output().lines().map(|line| format!("\n  | {line}")).collect();
    Err(Error::Internal(format!("a worker stopped ({failure}) while {activity}{output}")))
}

fn interpret(
    worker: &mut Process,
    case: &Case,
    response: Result<Response, WorkerFailure>,
) -> Result<Outcome, Error> {
    let failure = match response {
        Ok(Response::Done(outcome))
            if outcome.cause.harm.is_none() || outcome.status == Status::Unchecked =>
        {
            return Ok(outcome);
        }
        Ok(Response::Done(failure)) => return limits::check().map(|()| failure),
        Ok(_) => WorkerFailure::Garbled,
        Err(WorkerFailure::Interrupted) => return Err(Error::Interrupted),
        Err(failure) => failure,
    };
    require_target_at_fault(worker, &failure)?;
    let last_call = worker.last_call();
    let (status, verb, ending) = match failure {
        WorkerFailure::Hung(_) => (Status::Timeout, "hangs", Ending::Hang),
        WorkerFailure::Died(status) if status.code().is_some() => {
            (Status::Crash, "dies", Ending::Exit)
        }
        _ => (Status::Crash, "dies", Ending::Signal),
    };
    let broken = case.rule().filter(|_| last_call.breaking);
    if broken.is_none() {
        limits::check()?;
    }
    let message = match (broken, last_call.returned) {
        (Some(_), _) => format!("the target {verb} on a call that breaks a rule"),
        (None, false) => format!("the target {verb}"),
        (None, true) => format!("the target {verb} after this call has returned"),
    };
    Ok(Outcome {
        status: if broken.is_some() { Status::Unchecked } else { status },
        message,
        cause: Cause {
            harm: Some(if broken.is_some() { Harm::WrongCode } else { Harm::Crash }),
            ground: Some(case.ground),
            failed_in: last_call.function,
            ..Cause::default()
        },
        ending: Some(ending),
        call: Some(last_call.activity).filter(|call| !call.is_empty()),
        expected: broken.map(|rule| format!("UR_RESULT_{}", rule.code)),
        actual: Some(failure.to_string()),
        ..Outcome::default()
    })
}
