//! The extended deleter.

use std::{
    ffi::c_void,
    mem::ManuallyDrop,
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

/// The deleter may release another context, and a queue of that one. No text limits what it calls, and
/// ending what belongs to a context is what it is for.
#[case(urContextSetExtendedDeleter, Inference)]
fn may_release_other_objects(cx: &Cx) -> CaseResult {
    type Held = (Cx, ur_context_handle_t, ur_queue_handle_t);
    static HELD: Mutex<Option<Held>> = Mutex::new(None);

    extern "C" fn release(data: *mut c_void) {
        let held = HELD.lock().unwrap_or_else(PoisonError::into_inner).take();
        let released = held.map(|(cx, context, queue)| {
            cx.own(queue).release().and_then(|()| cx.own(context).release())
        });
        if released == Some(Ok(())) {
            deleter(data);
        }
    }

    let (first, second) = (cx.new_context(&[cx.device])?, cx.new_context(&[cx.device])?);
    let queue = cx.new_queue(*second, ur_queue_flags_t(0))?;
    take_calls(Duration::ZERO);
    cx.urContextSetExtendedDeleter(*first, Some(release), Null)?.ok_if_supported()?;
    let held = (*cx, **ManuallyDrop::new(second), **ManuallyDrop::new(queue));
    *HELD.lock().unwrap_or_else(PoisonError::into_inner) = Some(held);
    first.release()?;
    inferred(ensure_eq("a deleter cannot release other objects", vec![0], take_calls(PATIENCE)))
}
