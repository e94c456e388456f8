//! Queues in several threads.
//!
//! The spec lets threads make calls at once only on different handles, unless a function says otherwise.
//! So threads take turns at a handle that they share.

use std::sync::{
    Mutex, PoisonError,
    atomic::{AtomicU8, Ordering},
};

use crate::fixtures::{
    prelude::*,
    threads::share_out,
    work::{IN_ORDER, OUT_OF_ORDER, SIZE, in_each_queue},
};

/// Keeps other threads away from some handles.
#[derive(Default)]
struct Turns(Mutex<()>);

impl Turns {
    fn take<T>(&self, call: impl FnOnce() -> T) -> T {
        let _turn = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        call()
    }
}

/// Fills a buffer of this thread's `rig` and reads it back, a few times, with a turn for each call on `queue`.
fn fill_and_read(rig: &Rig, queue: ur_queue_handle_t, turns: &Turns) -> CaseResult {
    static NEXT: AtomicU8 = AtomicU8::new(0);
    let (buffer, host) = (rig.new_buffer(SIZE)?, rig.blank(SIZE));
    (0..4).try_for_each(|_| {
        let bytes = [NEXT.fetch_add(1, Ordering::Relaxed); SIZE];
        let filled = rig.event(|event| {
            turns.take(|| {
                rig.urEnqueueMemBufferFill(queue, buffer, &bytes[..4], 4, 0, SIZE, 0, Null, event)
            })
        })?;
        let waits = &[*filled][..];
        turns
            .take(|| {
                rig.urEnqueueMemBufferRead(queue, buffer, false, 0, SIZE, host, 1, waits, Null)
            })?
            .ok()?;
        turns.take(|| rig.urQueueFinish(queue))?.ok()?;
        let message = "simultaneous threads lose or mix commands, which OpenCL rules out";
        same_bytes(message, &bytes, &host.checked_bytes()?)
    })
}

/// Each of several threads uses a queue of its own in the rig's context, and then `shared`.
fn in_one_context(rig: &Rig, shared: Option<ur_queue_handle_t>) -> CaseResult {
    let (cx, context, turns) = (rig.cx, rig.context, Turns::default());
    let each_thread = threads::at_once(|| {
        let own = turns.take(|| Rig::in_context(&cx, context))?;
        fill_and_read(&own, own.queue, &Turns::default())?;
        shared.map_or(Ok(()), |queue| fill_and_read(&own, queue, &turns))
    });
    each_thread.map(drop)
}

/// Simultaneous threads may each make a queue in a context of their own, and may each use a queue
/// of their own in one context.
#[case(urQueueCreate, Spec)]
fn simultaneous_calls(rig: &Rig) -> CaseResult {
    let cx = rig.cx;
    let contexts = (0..4).map(|_| cx.new_context(&[cx.device])).collect::<Step<Vec<_>>>()?;
    share_out(contexts.iter().map(|context| **context), |context| {
        let own = Rig::in_context(&cx, context)?;
        fill_and_read(&own, own.queue, &Turns::default())
    })?;
    in_one_context(rig, None)
}

/// Threads may take turns to enqueue on one new queue and to finish it, while others use queues of
/// their own.
#[case(urQueueFinish, Spec)]
fn threads_share_a_queue(rig: &Rig) -> CaseResult {
    let modes = [OUT_OF_ORDER, ur_queue_flags_t::SUBMISSION_BATCHED, IN_ORDER];
    in_each_queue(rig, &modes, |queue| in_one_context(rig, Some(queue)))
}
