//! Turns a worker's death, hang or fault into an outcome, laid at the door of the right call.

use urcts_suites::Case;
use urcts_target::{
    LastCall,
    outcome::{Cause, Ending, Ground, Harm, Outcome, Status},
};

use crate::{Error, os::process::WorkerFailure, printed};

/// What the crash log says of a fault is truer than the status of a wrapper, or than a hang in noting it.
/// A sanitizer that reports the fault ends with a status of its own.
pub fn real_failure(failure: WorkerFailure, last_call: &LastCall) -> WorkerFailure {
    last_call.fault.map_or(failure, |fault| WorkerFailure::by_signal(fault.signal))
}

/// `case` is `None` for work that belongs to no case.
pub fn outcome(case: Option<&Case>, failure: WorkerFailure, last_call: LastCall) -> Outcome {
    let (status, verb, ending) = match failure {
        WorkerFailure::Hung(_) => (Status::Timeout, "hangs", Ending::Hang),
        WorkerFailure::Died(status) if status.code().is_some() => {
            (Status::Crash, "dies", Ending::Exit)
        }
        _ => (Status::Crash, "dies", Ending::Signal),
    };
    let broken = case.and_then(Case::rule).filter(|_| last_call.breaking);
    let when = match (broken, last_call.returned) {
        (Some(_), _) => " on a call that breaks a rule",
        (None, false) => "",
        (None, true) => " after this call has returned",
    };
    let wanders = case.is_some()
        && broken.is_none()
        && (last_call.is_by_chance || (status == Status::Crash && last_call.returned));
    let has_thrown = last_call.fault.is_some_and(|fault| fault.is_exception);
    let how = if has_thrown { ": a C++ exception has left the call" } else { "" };
    Outcome {
        status: if broken.is_some() { Status::Unchecked } else { status },
        message: format!("the target {verb}{when}{how}"),
        cause: Cause {
            harm: Some(if broken.is_some() { Harm::WrongCode } else { Harm::Crash }),
            ground: Some(case.map_or(Ground::Spec, |case| case.ground)),
            failed_in: last_call.function,
            wanders,
            ..Cause::default()
        },
        ending: Some(ending),
        call: Some(last_call.activity).filter(|call| !call.is_empty()),
        expected: broken.map(|rule| format!("UR_RESULT_{}", rule.code)),
        actual: Some(failure.to_string()),
        ..Outcome::default()
    }
}

/// The error for a worker that fell silent before it touched the target, or in work of its own.
pub fn own_failure(failure: WorkerFailure, last_call: &LastCall, printed: &[u8]) -> Error {
    let activity = if last_call.activity.is_empty() { "starting" } else { &last_call.activity };
    Error::Internal(format!("a worker stopped ({failure}) while {activity}{}", quoted(printed)))
}

/// Lines to end an error's message with.
pub fn quoted(printed: &[u8]) -> String {
    printed::for_a_result(printed).lines().map(|line| format!("\n  | {line}")).collect()
}
