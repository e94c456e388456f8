//! Queues in several threads.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::suites::api::{
    enqueue::ordering::work::{IN_ORDER, OUT_OF_ORDER, SIZE, in_each_queue},
    prelude::*,
};

/// Each of several threads fills a buffer of its own and reads it back, in `shared` or in a new queue.
fn fill_and_read(rig: &Rig, shared: Option<ur_queue_handle_t>) -> Verdict {
    let (cx, context, next) = (rig.cx, rig.context, AtomicUsize::new(1));
    let each_thread = threads::at_once(|| {
        let own = Rig::in_context(&cx, context)?;
        let (queue, buffer, host) =
            (shared.unwrap_or(own.queue), own.new_buffer(SIZE)?, own.blank(SIZE));
        (0..4).try_for_each(|_| {
            let bytes = [next.fetch_add(1, Ordering::Relaxed) as u8; SIZE];
            let filled = own.event(|event| {
                cx.urEnqueueMemBufferFill(queue, buffer, &bytes[..4], 4, 0, SIZE, 0, Null, event)
            })?;
            cx.urEnqueueMemBufferRead(
                queue,
                buffer,
                false,
                0,
                SIZE,
                host,
                1,
                &[*filled][..],
                Null,
            )?
            .ok()?;
            cx.urQueueFinish(queue)?.ok()?;
            let message = "simultaneous threads lose or mix commands, which OpenCL rules out";
            same_bytes(message, &bytes, &host.checked_bytes()?)
        })
    });
    each_thread.map(drop)
}

/// Simultaneous threads may each make and use a queue in one context, as in OpenCL.
#[case(urQueueCreate, Spec)]
pub fn simultaneous_calls(rig: &Rig) -> Verdict {
    fill_and_read(rig, None)
}

/// Simultaneous threads may enqueue on one new queue and finish it, as in OpenCL.
#[case(urQueueFinish, Spec)]
pub fn threads_share_a_queue(rig: &Rig) -> Verdict {
    // A queue may set itself up at its first commands, so each round has a new one.
    let modes =
        [OUT_OF_ORDER, OUT_OF_ORDER, OUT_OF_ORDER, ur_queue_flags_t::SUBMISSION_BATCHED, IN_ORDER];
    in_each_queue(rig, &modes, |queue| fill_and_read(rig, Some(queue)))
}
