//! Takes one worker through a job: setting it up, running a case, checking it afterwards, or ending it.

use std::{
    mem,
    time::{Duration, Instant},
};

use urcts_suites::{Area, Case, Needs};
use urcts_target::outcome::{Ending, Gap, Harm, NotApplicable, Outcome, Status, Untested, skip};

use crate::{
    CaseProgress, Error, Finished, Launcher, Session,
    attempt::{Attempt, History, Past, Risk},
    blame,
    exit::Exit,
    os::{
        limits,
        process::{Process, WorkerFailure, wait_for_any},
    },
    patience::Work,
    protocol::{Aftermath, Request, Response},
    session::Access,
};

/// So many cases may leave their objects unreleased in one worker.
const MOST_UNRELEASED: usize = 400;
/// A refusal is prompt, so a bad call that takes longer is likely to hang.
const PROMPT: Duration = Duration::from_millis(100);

/// What a job comes to.
#[allow(clippy::large_enum_variant, reason = "each is used at once")]
pub enum Done<'a> {
    Attempted(Attempt<'a>),
    Checked(bool),
    /// With the exit, if it was a bad one that counts.
    Exited(Option<Exit<'a>>),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Started,
    Loaded,
    Open,
}

/// The request that the worker has.
#[allow(clippy::large_enum_variant, reason = "there is one for each worker")]
enum Phase<'a> {
    Idle,
    /// On the way to a case, or else to a check.
    SettingUp(Option<&'a Case>),
    Running(&'a Case),
    /// After this attempt, or else for its own sake.
    Checking(Option<Attempt<'a>>),
    Exiting {
        is_judged: bool,
    },
}

pub struct Worker<'a> {
    session: &'a Session,
    pub process: Process,
    stage: Stage,
    phase: Phase<'a>,
    /// When it was given its request.
    asked: Instant,
    pub history: History<'a>,
    /// Whether it comes back from faults in probes, and is checked after failures.
    is_reused: bool,
    unreleased: usize,
    /// Whether the target has accepted a call that breaks a rule.
    has_accepted: bool,
    pub has_enqueued: bool,
    /// Whether it has exited in a state in which a bad exit would count.
    pub is_exit_judged: bool,
    /// Whether it is to run no further case.
    is_spent: bool,
    /// Whether it has failed to open the device, or a check.
    pub is_out_of_order: bool,
    /// What the target printed while it was set up, if logs are kept.
    opening: Vec<u8>,
}

impl<'a> Worker<'a> {
    pub fn start(session: &'a Session) -> Result<Self, Error> {
        Ok(Self::adopt(session, Process::spawn(&session.launcher, &session.selection.library)?))
    }

    pub fn adopt(session: &'a Session, process: Process) -> Self {
        Self {
            session,
            process,
            stage: Stage::Started,
            phase: Phase::Idle,
            asked: Instant::now(),
            history: History::default(),
            is_reused: true,
            unreleased: 0,
            has_accepted: false,
            has_enqueued: false,
            is_exit_judged: false,
            is_spent: false,
            is_out_of_order: false,
            opening: Vec::new(),
        }
    }

    pub fn is_idle(&self) -> bool {
        matches!(self.phase, Phase::Idle)
    }

    pub fn is_spent(&self) -> bool {
        self.is_spent || self.process.is_gone()
    }

    /// Whether it has a case that needs more than time to pass.
    pub fn is_at_work(&self) -> bool {
        let silence = &self.process.silence;
        match self.phase {
            Phase::Idle | Phase::Exiting { .. } => false,
            Phase::Running(_) if silence.last_call.breaking => silence.asleep < PROMPT,
            Phase::Running(_) => !silence.last_call.is_overdue,
            _ => true,
        }
    }

    /// The case that it is busy with.
    pub fn case(&self) -> Option<&'a Case> {
        match &self.phase {
            Phase::SettingUp(case) => *case,
            Phase::Running(case) => Some(case),
            Phase::Checking(attempt) => attempt.as_ref().map(|it| it.finished.case),
            Phase::Idle | Phase::Exiting { .. } => None,
        }
    }

    /// How long its case has been running.
    pub fn running_time(&self) -> Option<Duration> {
        matches!(self.phase, Phase::Running(_)).then(|| self.asked.elapsed())
    }

    /// Whether what it has run leaves it as `case` needs it.
    pub fn suits(&self, case: &Case) -> bool {
        let is_before =
            |past: &Past<'_>, own| matches!(past.case.needs(), Needs::FirstCall(it) if it < own);
        match case.needs() {
            Needs::OpenDevice => true,
            Needs::FirstCall(own) => {
                self.history.cases.last().is_some_and(|past| is_before(past, own))
                    && self.stage < Stage::Open
            }
            Needs::OwnProcess => false,
        }
    }

    fn ask(&mut self, request: &Request, phase: Phase<'a>) {
        self.process.send(request);
        (self.phase, self.asked) = (phase, Instant::now());
    }

    /// Begins to run `case`, or else to check the device.
    pub fn begin(&mut self, case: Option<&'a Case>) {
        let Session { selection, target, launcher: Launcher { timeout, .. }, .. } = self.session;
        match (self.stage, case) {
            (Stage::Started, _) => {
                let (selection, target, timeout) =
                    (selection.clone(), Box::new(target.clone()), *timeout);
                self.ask(&Request::Load { selection, target, timeout }, Phase::SettingUp(case));
            }
            (Stage::Loaded, _) if case.is_none_or(|case| case.needs() == Needs::OpenDevice) => {
                self.ask(&Request::Open, Phase::SettingUp(case));
            }
            (_, None) => self.ask(&Request::Check { hanging: Vec::new() }, Phase::Checking(None)),
            (_, Some(case)) => {
                // A reproducer needs a trace that ends as an application would.
                let survives = self.is_reused && case.rule().is_some() && selection.trace.is_none();
                let hanging = self.session.hangs().functions(case.area);
                self.ask(
                    &Request::Run { case: case.into(), survives, hanging },
                    Phase::Running(case),
                );
            }
        }
    }

    /// Begins to end the worker.
    pub fn retire(&mut self) {
        let is_judged = self.unreleased == 0 && !self.history.is_tainted && !self.is_out_of_order;
        let releases = self.history.cases.iter().all(|past| past.case.needs() != Needs::OwnProcess);
        self.is_spent = true;
        let gives_up = self.session.hangs().has_given_up_on_exits();
        self.ask(&Request::Exit { releases }, Phase::Exiting { is_judged: is_judged && !gives_up });
        if gives_up {
            self.process.kill(WorkerFailure::Garbled);
        }
    }

    /// What its job has come to, if that has ended.
    pub fn poll(&mut self) -> Result<Option<Done<'a>>, Error> {
        let Some(response) = self.response() else { return Ok(None) };
        let time = self.asked.elapsed();
        Ok(match mem::replace(&mut self.phase, Phase::Idle) {
            Phase::Idle => None,
            Phase::SettingUp(case) => self.set_up(case, response)?,
            Phase::Running(case) => {
                let attempt = self.attempt(case, response, time)?;
                if self.needs_a_check(&attempt) {
                    self.ask(
                        &Request::Check { hanging: Vec::new() },
                        Phase::Checking(Some(attempt)),
                    );
                    return Ok(None);
                }
                Some(Done::Attempted(attempt))
            }
            Phase::Checking(attempt) => {
                let works =
                    matches!(response, Ok(Response::Done(it, _)) if it.status == Status::Pass);
                self.process.take_printed();
                (self.is_out_of_order, self.is_spent) = (!works, self.is_spent || !works);
                let checked =
                    |attempt| Done::Attempted(Attempt { left_it_working: works, ..attempt });
                Some(attempt.map_or(Done::Checked(works), checked))
            }
            Phase::Exiting { is_judged } => Some(Done::Exited(self.exited(response, is_judged))),
        })
    }

    fn response(&mut self) -> Option<Result<Response, WorkerFailure>> {
        let session = self.session;
        let (case, is_exit, is_in_doubt) = match &self.phase {
            Phase::Idle => return None,
            Phase::SettingUp(_) | Phase::Checking(None) => (None, false, false),
            Phase::Running(case) => (Some(*case), false, self.history.is_tainted),
            Phase::Checking(Some(_)) => (None, false, true),
            Phase::Exiting { is_judged } => (None, true, !is_judged),
        };
        let work = Work {
            is_probe: self.is_reused && case.and_then(Case::rule).is_some(),
            is_long: case.is_some_and(|it| matches!(it.area, Area::Compute(_))),
            is_exit,
            is_in_doubt,
        };
        let (before, elapsed) = (self.process.silence.last_call.advance, self.asked.elapsed());
        self.process.poll(|silence| {
            let advance @ [done, total] = silence.last_call.advance;
            if let Some((case, listener)) = case.zip(session.launcher.progress_listener.as_ref())
                && advance != before
            {
                let done = done as f64 / total.max(1) as f64;
                let _ = listener.send(CaseProgress { id: case.id.clone(), done, elapsed });
            }
            session.hangs().exceeded(silence, work, session.launcher.timeout)
        })
    }

    fn set_up(
        &mut self,
        case: Option<&'a Case>,
        response: Result<Response, WorkerFailure>,
    ) -> Result<Option<Done<'a>>, Error> {
        let (mut outcome, _, printed) = self.interpret(case, response)?;
        if outcome.status == Status::Pass {
            self.opening.extend(printed.iter().filter(|_| self.session.launcher.keeps_logs));
            self.stage = if self.stage == Stage::Started { Stage::Loaded } else { Stage::Open };
            self.begin(case);
            return Ok(None);
        }
        (self.is_out_of_order, self.is_spent) = (true, true);
        outcome.message += ", while opening the device";
        Ok(Some(case.map_or(Done::Checked(false), |case| {
            let finished = Finished::new(case, outcome, printed, Duration::ZERO);
            let doubt = Some(self.history.clone()).filter(|it| !it.cases.is_empty());
            Done::Attempted(Attempt { finished, risk: Risk::Fault, doubt, left_it_working: false })
        })))
    }

    fn attempt(
        &mut self,
        case: &'a Case,
        response: Result<Response, WorkerFailure>,
        time: Duration,
    ) -> Result<Attempt<'a>, Error> {
        let (mut outcome, aftermath, mut printed) = self.interpret(Some(case), response)?;
        let is_internal = outcome.cause.gap == Some(Gap::Internal);
        let (risk, is_beyond_doubt) = match aftermath {
            Aftermath::Unreleased => (Risk::None, outcome.status == Status::Skip),
            // Damage does not make a target accept a call, just after the valid call has worked.
            Aftermath::Accepted => (Risk::Taint, outcome.status == Status::Unchecked),
            // It can make it abort, throw or follow a wild pointer. A null one must have been accepted.
            Aftermath::Survived => {
                let is_at_null = self.process.last_call().fault.is_some_and(|it| it.is_at_null);
                (Risk::Taint, is_at_null && !self.has_accepted)
            }
            Aftermath::PartnerShutOut if self.session.jobs() == 1 => {
                outcome = match self.session.access() {
                    Some(Access::Exclusive) => {
                        *skip(NotApplicable, "the device takes no second process")
                    }
                    _ => *skip(
                        Untested,
                        "a second process cannot use the device, and --jobs 1 hides why",
                    ),
                };
                (Risk::None, true)
            }
            // The failure stands once the device is known to serve several processes.
            Aftermath::PartnerShutOut => {
                (self.is_out_of_order, self.is_spent) = (true, true);
                (Risk::Fault, false)
            }
            Aftermath::Nothing if is_internal => (Risk::Fault, !self.history.is_tainted),
            Aftermath::Nothing if outcome.cause.harm.is_none() => (Risk::None, true),
            Aftermath::Nothing => (if outcome.harmless { Risk::None } else { Risk::Fault }, false),
        };
        self.unreleased += usize::from(aftermath != Aftermath::Nothing);
        self.is_spent |= is_internal
            || self.unreleased >= MOST_UNRELEASED
            || case.needs() == Needs::OwnProcess
            || (risk == Risk::Fault && outcome.cause.harm >= Some(Harm::Memory))
            || (risk == Risk::Taint && case.rule().is_none());
        let doubt =
            (!is_beyond_doubt && !self.history.cases.is_empty()).then(|| self.history.clone());
        self.history.push(Past {
            case,
            answers_for_the_exit: outcome.answers_for_the_exit() && risk < Risk::Taint,
            is_valid_use: outcome.status == Status::Pass && outcome.exercised,
            time,
            risk,
        });
        self.has_accepted |= aftermath == Aftermath::Accepted;
        self.has_enqueued |= outcome.has_enqueued;
        if outcome.status != Status::Pass {
            printed.splice(..0, self.opening.iter().copied());
        }
        let has_accepted = aftermath == Aftermath::Accepted;
        let finished = Finished { has_accepted, ..Finished::new(case, outcome, printed, time) };
        Ok(Attempt { finished, risk, doubt, left_it_working: !self.process.is_gone() })
    }

    /// After a valid call has gone wrong, the device may be lost, or be another process's.
    fn needs_a_check(&self, attempt: &Attempt<'_>) -> bool {
        let cause = &attempt.outcome().cause;
        self.is_reused
            && attempt.left_it_working
            && !self.is_out_of_order
            && matches!(cause.harm, Some(Harm::WrongAnswer | Harm::WrongData))
            && self.session.access() != Some(Access::Broken)
            && self.session.selection.trace.is_none()
            && !self.session.hangs().blocks_cases()
    }

    /// The outcome of a request, with what the target has printed.
    fn interpret(
        &mut self,
        case: Option<&Case>,
        response: Result<Response, WorkerFailure>,
    ) -> Result<(Outcome, Aftermath, Vec<u8>), Error> {
        let printed = self.process.take_printed();
        if !self.history.is_tainted {
            self.session.note_leak_layer(&printed, case);
        }
        let (outcome, aftermath) = match response {
            Ok(Response::Done(Outcome { exercised, .. }, Aftermath::Survived)) => (
                Outcome { exercised, ..self.blame(case, WorkerFailure::Garbled) },
                Aftermath::Survived,
            ),
            Ok(Response::Done(outcome, aftermath)) => (outcome, aftermath),
            other => {
                let (failure, last_call) =
                    (other.err().unwrap_or(WorkerFailure::Garbled), self.process.last_call());
                // After a case, the target may have corrupted the heap that our own work uses.
                if !last_call.in_target && self.history.cases.is_empty() {
                    return Err(blame::own_failure(failure, &last_call, &printed));
                }
                self.is_spent = true;
                (self.blame(case, failure), Aftermath::Nothing)
            }
        };
        if outcome.cause.harm > Some(Harm::WrongCode) {
            limits::check()?;
        }
        Ok((outcome, aftermath, printed))
    }

    fn blame(&self, case: Option<&Case>, failure: WorkerFailure) -> Outcome {
        let last_call = self.process.last_call();
        let frames =
            last_call.fault.map(|_| self.session.symbols().describe(&self.process.frames()));
        let outcome = blame::outcome(case, blame::real_failure(failure, &last_call), last_call);
        Outcome { frames: frames.unwrap_or_default(), ..outcome }
    }

    fn exited(
        &mut self,
        response: Result<Response, WorkerFailure>,
        is_judged: bool,
    ) -> Option<Exit<'a>> {
        let printed = self.process.take_printed();
        self.is_exit_judged = is_judged;
        if !is_judged {
            return None;
        }
        self.session.note_leak_layer(&printed, None);
        let failure = match response {
            // A wrapper may hide the worker's own status.
            Err(WorkerFailure::Died(status))
                if status.success() && self.process.last_call().fault.is_none() =>
            {
                return None;
            }
            other => other.err().unwrap_or(WorkerFailure::Garbled),
        };
        let mut outcome = self.blame(None, failure);
        outcome.message += ", as the process exits";
        // Its releases have all returned, so the last of them is no suspect.
        if self.process.last_call().returned {
            let verb = if outcome.status == Status::Timeout { "hangs" } else { "dies" };
            outcome.message = format!("the target {verb} as the process exits");
            (outcome.call, outcome.cause.failed_in) = (None, None);
        }
        if outcome.ending == Some(Ending::Exit) {
            outcome.ending = Some(Ending::BadExitStatus);
        }
        Some(Exit { outcome, printed, history: mem::take(&mut self.history) })
    }

    fn complete(&mut self) -> Result<Done<'a>, Error> {
        loop {
            wait_for_any([&self.process]);
            self.session.launcher.require_uninterrupted()?;
            if let Some(done) = self.poll()? {
                return Ok(done);
            }
        }
    }

    // The rest wait until their job is done.

    /// Runs `case` as an application would: no fault is survived, and no check follows.
    pub fn run_plainly(&mut self, case: &'a Case) -> Result<Finished<'a>, Error> {
        self.is_reused = false;
        self.begin(Some(case));
        let Done::Attempted(attempt) = self.complete()? else {
            unreachable!("a case is attempted")
        };
        Ok(attempt.finished)
    }

    pub fn works(&mut self) -> Result<bool, Error> {
        self.begin(None);
        Ok(matches!(self.complete()?, Done::Checked(true)))
    }

    pub fn exit(mut self) -> Result<Option<Exit<'a>>, Error> {
        if self.process.is_gone() {
            return Ok(None);
        }
        self.retire();
        let Done::Exited(exit) = self.complete()? else { unreachable!("a retired worker exits") };
        Ok(exit)
    }
}
