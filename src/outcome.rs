//! How a case ends.

use std::{cell::RefCell, fmt};

use serde::{Deserialize, Serialize};
pub use urcts_results::Status;

use crate::trace::{self, Evidence};

/// A status and its explanation.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub status: Status,
    /// The cause, worded alike for cases that share it.
    pub message: String,
    /// The call that showed it.
    pub call: Option<String>,
    pub expected: Option<String>,
    pub actual: Option<String>,
    /// The target only refused a call, or was spared it, so its process is still fit for use.
    pub harmless: bool,
    pub accuracy: Option<Accuracy>,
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
pub type Verdict = Step<()>;

thread_local! {
    /// The thread's latest call, which a failure is about unless it says otherwise.
    pub static LATEST_CALL: RefCell<Option<String>> = const { RefCell::new(None) };
}

pub fn skip(reason: impl Into<String>) -> Stop {
    Box::new(Outcome { status: Status::Skip, message: reason.into(), ..Outcome::default() })
}

pub fn fail(message: impl Into<String>) -> Stop {
    let call = LATEST_CALL.try_with(|call| call.borrow().clone()).unwrap_or_default();
    let failure =
        Outcome { status: Status::Fail, message: message.into(), call, ..Outcome::default() };
    trace::complain(&failure, || Evidence::Answers);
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
) -> Verdict {
    if holds { Ok(()) } else { Err(mismatch(message, expected, format_args!("{actual:?}"))) }
}

pub fn ensure_eq<T: PartialEq + fmt::Debug>(message: &str, expected: T, actual: T) -> Verdict {
    ensure(expected == actual, message, format_args!("{expected:?}"), &actual)
}

/// Skips the case unless it `applies`.
pub fn require(applies: bool, reason: &str) -> Verdict {
    if applies { Ok(()) } else { Err(skip(reason)) }
}

/// What a step of any type can do.
pub trait StepExt<T> {
    /// Adds to a failure what the call's own text does not show.
    fn during(self, context: impl fmt::Display) -> Self;

    /// `None` in place of a skip, for a part of a case that the rest can do without.
    fn unless_skipped(self) -> Step<Option<T>>;
}

impl<T> StepExt<T> for Step<T> {
    fn during(self, context: impl fmt::Display) -> Self {
        self.map_err(|mut stop| {
            stop.call = stop.call.map(|call| format!("{call}, {context}"));
            stop
        })
    }

    fn unless_skipped(self) -> Step<Option<T>> {
        match self {
            Err(stop) if stop.status == Status::Skip => Ok(None),
            other => other.map(Some),
        }
    }
}
