//! A context's reference count, and what outlives it.

use std::{mem::ManuallyDrop, sync::OnceLock};

use urcts_target::{os, outcome::internal};

use super::works;
use crate::fixtures::{prelude::*, rig::lifetime};

/// The count goes up by one.
#[case(urContextRetain, Spec)]
fn adds_a_reference(cx: &Cx) -> CaseResult {
    lifetime::adds_a_reference(cx, *cx.new_context(&[cx.device])?)
}

/// The count goes down by one, and the context works while a reference is left.
#[case(urContextRelease, Spec)]
fn removes_a_reference(cx: &Cx) -> CaseResult {
    lifetime::removes_a_reference(cx, cx.new_context(&[cx.device])?, |context| works(cx, context))
}

/// Simultaneous threads may retain and release one context.
#[case(urContextRelease, Spec)]
fn simultaneous_calls(cx: &Cx) -> CaseResult {
    lifetime::keeps_count_among_threads(cx, *cx.new_context(&[cx.device])?)
}

/// As with `clReleaseContext`, its queues and buffers work until they
/// are released themselves.
#[case(urContextRelease, Analogue)]
fn children_outlive_it(process: &FreshProcess) -> CaseResult {
    let cx = &process.open()?;
    let context = cx.new_context(&[cx.device])?;
    let (rig, bytes) = (Rig::in_context(cx, *context)?, pattern(2, 256));
    let buffer = rig.buffer(&bytes)?;
    context.release()?;

    let after = "after the context's release, which clReleaseContext allows";
    let read = rig.read_buffer(buffer, bytes.len()).during(after)?;
    lifetime::outlasts("a buffer loses its data with its context", &bytes, &read).during(after)
}

/// A context may be released in an exit handler that was registered before the adapter was first used.
/// That is where C++ destroys a static owner. A driver may have shut down by then, so any code will do.
/// The spec promises this only of the adapter's handle; we infer it of what an application keeps beside that.
#[case(urContextRelease, Inference)]
fn in_exit_handler(process: &FreshProcess) -> CaseResult {
    static HELD: OnceLock<(Cx, ur_context_handle_t)> = OnceLock::new();

    extern "C" fn release() {
        if let Some(&(cx, context)) = HELD.get() {
            drop(cx.own(context));
            drop(cx.own(cx.adapter));
        }
    }

    if !os::at_exit(release) {
        return Err(internal("it cannot register an exit handler"));
    }
    let cx = process.open()?;
    let context = ManuallyDrop::new(cx.new_context(&[cx.device])?);
    HELD.get_or_init(|| (cx, **context));
    super::works(&cx, **context)
}
