//! The extended deleter.

use std::{
    ffi::c_void,
    ptr,
    sync::{Condvar, Mutex, PoisonError},
    time::Duration,
};

use crate::fixtures::{prelude::*, rig::lifetime};

/// The user data of each call of the deleter. It is a number, never followed as a pointer.
static CALLS: (Mutex<Vec<usize>>, Condvar) = (Mutex::new(Vec::new()), Condvar::new());

extern "C" fn deleter(data: *mut c_void) {
    urcts_target::trace::called_back(&[data as u64]);
    CALLS.0.lock().unwrap_or_else(PoisonError::into_inner).push(data.addr());
    CALLS.1.notify_all();
}

/// The calls since the last look, waiting up to `patience` for a first.
fn take_calls(patience: Duration) -> Vec<usize> {
    let calls = CALLS.0.lock().unwrap_or_else(PoisonError::into_inner);
    let waited = CALLS.1.wait_timeout_while(calls, patience, |calls| calls.is_empty());
    std::mem::take(&mut waited.unwrap_or_else(PoisonError::into_inner).0)
}

/// An adapter may delete a context on another thread.
const PATIENCE: Duration = Duration::from_secs(5);

fn set(cx: &Cx, context: ur_context_handle_t, data: usize) -> CaseResult {
    let data: *mut c_void = ptr::without_provenance_mut(data);
    cx.urContextSetExtendedDeleter(context, Some(deleter), data)?.ok_if_supported()
}

/// The deleter is called once, with its data, when the last reference
/// is released.
#[case(urContextSetExtendedDeleter, Spec)]
fn runs_at_the_last_release(cx: &Cx) -> CaseResult {
    for data in [0x5eed0, 0] {
        let context = cx.new_context(&[cx.device])?;
        take_calls(Duration::ZERO);
        set(cx, *context, data)?;
        lifetime::retain(cx, *context)?.release()?;
        ensure_eq(
            "the deleter runs while the context is held",
            vec![],
            take_calls(Duration::ZERO),
        )?;
        context.release()?;
        ensure_eq("the deleter does not run once with its data", vec![data], take_calls(PATIENCE))?;
    }
    Ok(())
}

/// Simultaneous threads may call it for one context.
#[case(urContextSetExtendedDeleter, Spec)]
fn simultaneous_calls(cx: &Cx) -> CaseResult {
    let context = cx.new_context(&[cx.device])?;
    let handle = *context;
    take_calls(Duration::ZERO);
    threads::agree(|| set(cx, handle, 0x5eed0))?;
    context.release()?;
    // The spec does not say whether a deleter replaces the one before it.
    let mut calls = take_calls(PATIENCE);
    calls.dedup();
    ensure_eq("the deleter does not run with its data", vec![0x5eed0], calls)
}
