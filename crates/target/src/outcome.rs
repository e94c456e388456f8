//! How a case ends.

use std::{
    cell::RefCell,
    fmt,
    ops::Range,
    sync::{Mutex, PoisonError},
};

use serde::{Deserialize, Serialize};
pub use urcts_formats::{
    Cause, Gap, Ground, Harm,
    Skip::{self, NotApplicable, Optional, Untested},
    Status, Symptom,
};

use crate::trace::{self, Evidence, FailureNote};

/// A status and its explanation.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub status: Status,
    /// The cause, worded alike for cases that share it.
    pub message: String,
    pub cause: Cause,
    /// The call that showed it.
    pub call: Option<String>,
    pub expected: Option<String>,
    pub actual: Option<String>,
    /// Whether `actual` is a measurement, which varies from run to run.
    pub is_measured: bool,
    /// The process is still fit for use, as after a refused call.
    pub harmless: bool,
    /// Whether the case has judged a valid call of its function.
    pub exercised: bool,
    /// Whether its process has had the device take a command, in this case or before.
    pub has_enqueued: bool,
    pub accuracy: Option<Accuracy>,
    /// How the worker's process ended, if it gave no answer.
    pub ending: Option<Ending>,
    /// The top of the stack of a crash, outside urcts.
    pub frames: Vec<String>,
    /// Ties a failure to its evidence in a trace.
    pub complaint: Option<u64>,
}

/// How a worker's process ended in place of an answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Signal,
    /// The target called `exit`.
    Exit,
    /// The case was over, and an exit handler gave a bad status.
    BadExitStatus,
    Hang,
}

impl Outcome {
    /// Whether both show the same fault in the same place.
    pub fn repeats(&self, other: &Self) -> bool {
        let cause = |it: &Self| Cause { growth: None, ..it.cause.clone() };
        (self.status, cause(self), &self.message) == (other.status, cause(other), &other.message)
            && self.call == other.call
            && (self.is_measured || self.actual == other.actual)
    }

    /// Whether it leaves its process no excuse to end badly.
    pub fn answers_for_the_exit(&self) -> bool {
        self.status != Status::Unchecked
            && self.cause.harm < Some(Harm::Memory)
            && self.cause.gap != Some(Gap::Internal)
    }

    /// A skip for which neither the target nor urcts has failed.
    pub fn is_plain_skip(&self) -> bool {
        self.status == Status::Skip
            && self.cause.skip != Some(Skip::Blocked)
            && self.cause.gap != Some(Gap::Internal)
    }

    /// This failure, with what it does to an application.
    pub fn harming(mut self: Box<Self>, harm: Harm) -> Stop {
        if self.status == Status::Fail {
            self.cause.harm = Some(harm);
        }
        self
    }

    /// This failure, as one of the latest call itself.
    pub fn showing(mut self: Box<Self>, symptom: Symptom) -> Stop {
        if self.status == Status::Fail {
            self.cause.symptom = Some(symptom);
        }
        self
    }

    /// This failure, with the random sequence that has led to it. That stays out of the message, which
    /// cases with the same fault share.
    pub fn in_sequence(mut self: Box<Self>, sequence: impl fmt::Display) -> Stop {
        self.cause.alias = Some(format!("{}, {sequence}", self.message));
        self.call = Some(self.call.map_or(sequence.to_string(), |it| format!("{it}, {sequence}")));
        self
    }

    /// This failure, as one in which so many bytes or results are wrong.
    pub fn wrong_data(mut self: Box<Self>, extent: u64) -> Stop {
        self.cause.extent = Some(extent);
        self.harming(Harm::WrongData)
    }

    /// Notes in the trace what this failure rests on, for a reproducer to check.
    pub fn rests_on(&self, evidence: impl FnOnce() -> Evidence) {
        trace::failure(|| FailureNote {
            number: self.complaint,
            call: self.call.clone(),
            actual: self.actual.clone(),
            evidence: evidence(),
        });
    }

    /// Notes that this failure is about the part `wrong` of `read`, which is all that one read gave. A
    /// reproducer then checks that part alone, whatever the rest holds.
    pub fn rests_on_part(&self, read: &[u8], wrong: Range<usize>) {
        self.rests_on(|| Evidence::Part { read: read.to_vec().into(), wrong });
    }

    /// The skip of a case that relies on what has failed here.
    pub fn blocking(mut self: Box<Self>) -> Stop {
        (self.status, self.cause.skip) = (Status::Skip, Some(Skip::Blocked));
        self
    }
}

/// What a numeric case has measured, whether or not it passed.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Accuracy {
    /// How many were checked, over all widths.
    pub inputs: u64,
    /// The largest finite error. Absent where results are exact or have no bound in ULP.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_ulp: Option<f64>,
    /// The arguments that gave it, or those of a wrong result.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub worst_input: Option<String>,
}

/// Why a case ended before it passed.
pub type Stop = Box<Outcome>;
/// One step of a case.
pub type Step<T> = Result<T, Stop>;
/// A whole case.
pub type CaseResult = Step<()>;

thread_local! {
    /// The function and the text of the thread's latest call, which a failure is about unless it says
    /// otherwise.
    pub static LATEST_CALL: RefCell<Option<(&'static str, String)>> = const { RefCell::new(None) };
}

/// What the running case has gone on past.
static DEFERRED: Mutex<Vec<Stop>> = Mutex::new(Vec::new());

/// A skip of any kind but blocked, which comes from [`Outcome::blocking`].
pub fn skip(kind: Skip, reason: impl Into<String>) -> Stop {
    let cause = Cause { skip: Some(kind), ..Cause::default() };
    Box::new(Outcome { status: Status::Skip, message: reason.into(), cause, ..Outcome::default() })
}

/// The skip of a case that needs a kernel, where urcts has no way to give the device any.
pub fn no_kernels(reason: impl Into<String>) -> Stop {
    let mut stop = skip(Untested, reason);
    stop.cause.gap = Some(Gap::Kernels);
    stop
}

/// A failure of urcts itself or of its machine, which says nothing of the target.
pub fn internal(what: impl fmt::Display) -> Stop {
    let mut stop = skip(Untested, format!("urcts itself has failed: {what}"));
    stop.cause.gap = Some(Gap::Internal);
    stop
}

/// A wrong answer, unless [`Outcome::harming`] says otherwise.
pub fn fail(message: impl Into<String>) -> Stop {
    let latest = LATEST_CALL.try_with(|call| call.borrow().clone()).unwrap_or_default();
    let (function, call) = latest.unzip();
    let (harm, failed_in) = (Some(Harm::WrongAnswer), function.map(str::to_owned));
    let failure = Outcome {
        status: Status::Fail,
        message: message.into(),
        cause: Cause { harm, failed_in, ..Cause::default() },
        call,
        complaint: trace::new_failure_number(),
        ..Outcome::default()
    };
    failure.rests_on(|| Evidence::Answers);
    Box::new(failure)
}

/// A failure with what was expected and what came instead.
pub fn mismatch(
    message: impl Into<String>,
    expected: impl fmt::Display,
    actual: impl fmt::Display,
) -> Stop {
    let (expected, actual) = (Some(abridged(&expected)), Some(abridged(&actual)));
    Box::new(Outcome { expected, actual, ..*fail(message) })
}

/// A target decides how long its answers are, and a report must stay readable.
fn abridged(value: &dyn fmt::Display) -> String {
    const LONGEST: usize = 300;
    let text = value.to_string();
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    }
}

/// Fails unless `holds`. `expected` says in words what `actual` should have been.
pub fn ensure(
    holds: bool,
    message: &str,
    expected: impl fmt::Display,
    actual: impl fmt::Debug,
) -> CaseResult {
    if holds { Ok(()) } else { Err(mismatch(message, expected, format_args!("{actual:?}"))) }
}

pub fn ensure_eq<T: PartialEq + fmt::Debug>(message: &str, expected: T, actual: T) -> CaseResult {
    ensure(expected == actual, message, format_args!("{expected:?}"), &actual)
}

/// Skips the case unless `holds`.
pub fn require(holds: bool, kind: Skip, reason: &str) -> CaseResult {
    if holds { Ok(()) } else { Err(skip(kind, reason)) }
}

/// A check that no text asks for. Unless it saw wrong data or worse, its failure fails a run only with
/// `--strict`. The case then goes on, so that this cannot hide a failure that counts.
pub fn inferred(check: CaseResult) -> CaseResult {
    check.or_else(|mut stop| {
        if stop.status == Status::Fail {
            stop.cause.ground = Some(Ground::Inference);
            if stop.cause.is_advisory() {
                defer(stop);
                return Ok(());
            }
        }
        Err(stop)
    })
}

fn defer(stop: Stop) {
    let mut deferred = DEFERRED.lock().unwrap_or_else(PoisonError::into_inner);
    if deferred.iter().all(|earlier| earlier.status != stop.status) {
        deferred.push(stop);
    }
}

/// Runs a whole case. What it has gone on past is its result, unless it ends in something graver.
pub fn settle<T>(case: impl FnOnce() -> Step<T>) -> Step<T> {
    let take = || std::mem::take(&mut *DEFERRED.lock().unwrap_or_else(PoisonError::into_inner));
    take();
    let ended = case();
    // A blocked part fails the run, and an inference may not.
    let deferred = take().into_iter().min_by_key(|stop| stop.status);
    let gives_way = |stop: &Stop, to: &Stop| match stop.cause.skip {
        Some(Optional | NotApplicable) => true,
        _ => stop.is_plain_skip() && to.status == Status::Skip,
    };
    match (ended, deferred) {
        (Ok(_), Some(deferred)) => Err(deferred),
        (Err(stop), Some(deferred)) if gives_way(&stop, &deferred) => Err(deferred),
        (ended, _) => ended,
    }
}

/// What a step of any type can do.
pub trait StepExt<T> {
    /// Adds to a failure what the call's own text does not show.
    fn during(self, context: impl fmt::Display) -> Self;

    /// Gives a failure its harm.
    fn harming(self, harm: Harm) -> Self;

    /// Marks a failure as one of the latest call itself.
    fn showing(self, symptom: Symptom) -> Self;

    /// `None` in place of a skip, for a part of a case that the rest can do without. If that part is
    /// blocked, the case goes on, and cannot pass.
    fn unless_skipped(self) -> Step<Option<T>>;
}

impl<T> StepExt<T> for Step<T> {
    fn during(self, context: impl fmt::Display) -> Self {
        self.map_err(|mut stop| {
            stop.call = stop.call.map(|call| format!("{call}, {context}"));
            stop
        })
    }

    fn harming(self, harm: Harm) -> Self {
        self.map_err(|stop| stop.harming(harm))
    }

    fn showing(self, symptom: Symptom) -> Self {
        self.map_err(|stop| stop.showing(symptom))
    }

    fn unless_skipped(self) -> Step<Option<T>> {
        match self {
            Err(stop) if stop.is_plain_skip() => Ok(None),
            Err(stop) if stop.cause.skip == Some(Skip::Blocked) => {
                defer(stop);
                Ok(None)
            }
            other => other.map(Some),
        }
    }
}
