//! Shapes that many defects share.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};

use super::prelude::*;

pub const LAUNCH: &str = "urEnqueueKernelLaunchWithArgsExp";

/// The handle that the defect has singled out.
static MARKED: AtomicU64 = AtomicU64::new(0);

/// Makes the call, and singles out the handle that it stores in `output`.
pub fn mark(call: &Call, output: &str) -> Done {
    call.amend(output, |handle: u64| {
        MARKED.store(handle, SeqCst);
        handle
    })
}

pub fn mark_word(handle: u64) -> Done {
    MARKED.store(handle, SeqCst);
    Ok(())
}

pub fn is_marked(handle: u64) -> bool {
    marked() == handle
}

pub fn marked() -> u64 {
    MARKED.load(SeqCst)
}

/// A copy of the arguments that a launch gives its kernel.
pub fn kernel_args(launch: &Call) -> Vec<ur_exp_kernel_arg_properties_t> {
    (0..launch.arg("numArgs") as isize).filter_map(|at| launch.read("pArgs", at)).collect()
}

pub fn does_nothing(function: &'static str) -> Defect {
    defect(function, "does-nothing", |_| Ok(()))
}

/// The function gets another value for `param`.
pub fn misreads(
    function: &'static str,
    name: &str,
    param: &'static str,
    change: fn(u64) -> u64,
) -> Defect {
    defect(function, name, move |c| c.with(param, change(c.arg(param))).forward())
}

/// The function stores another value in `output`.
pub fn misreports(
    function: &'static str,
    name: &str,
    output: &'static str,
    change: fn(u64) -> u64,
) -> Defect {
    defect(function, name, move |c| c.amend(output, change))
}

/// The function refuses some valid calls.
pub fn refuses(
    function: &'static str,
    what: &str,
    when: impl Fn(&Call) -> bool + Send + Sync + 'static,
) -> Defect {
    defect(function, &format!("refuses-{what}"), move |c| match when(c) {
        true => Err(Code::ERROR_INVALID_VALUE),
        false => c.forward(),
    })
}

/// The function requires an optional argument.
pub fn needs(function: &'static str, param: &'static str) -> Defect {
    refuses(function, &format!("no-{param}"), move |c| c.arg(param) == 0)
}

/// Once `function` is called, `victim` finds its object gone. An error stands for the use after
/// free, whose effect would be left to chance.
pub fn destroys(function: &'static str, what: &str, victim: &'static str) -> Defect {
    static DESTROYED: AtomicBool = AtomicBool::new(false);
    let hook = move |c: &Call| match DESTROYED.fetch_or(c.is(function), SeqCst) && c.is(victim) {
        true => Err(Code::ERROR_UNKNOWN),
        false => c.forward(),
    };
    defect(function, &format!("destroys-{what}"), hook).also(victim)
}

/// The function stores this value in `output`, whatever is true.
pub fn always<T: Copy + Send + Sync + 'static>(
    function: &'static str,
    output: &'static str,
    value: T,
) -> Defect {
    defect(function, "has-one-answer", move |c| c.amend(output, |_| value))
}

/// The function gives `UNKNOWN` in place of any error.
pub fn miscodes(function: &'static str) -> Defect {
    defect(function, "miscodes-a-refusal", |c| c.forward().map_err(|_| Code::ERROR_UNKNOWN))
}
