//! The commands that only wait: the marker and the barrier.

use super::commands::{BARRIER_EXT, EVENTS_WAIT, EVENTS_WAIT_WITH_BARRIER};
use crate::fixtures::scene::{Command, Scene};
use crate::fixtures::{
    prelude::*,
    work::{Delay, IN_ORDER, LateWrite, MODES, OUT_OF_ORDER, has_arrived, in_each_queue, quick},
};

const BATCHED_OUT_OF_ORDER: ur_queue_flags_t =
    ur_queue_flags_t(OUT_OF_ORDER.0 | ur_queue_flags_t::SUBMISSION_BATCHED.0);

fn waits_for_all(rig: &Rig, command: &Command) -> CaseResult {
    let (scene, delay) = (Scene::ready(rig, command)?, Delay::new(rig)?);
    in_each_queue(rig, &[&MODES[..], &[BATCHED_OUT_OF_ORDER]].concat(), |queue| {
        delay.until_telling(|| {
            // The slow work is neither the queue's first command nor its last, and nothing is flushed.
            quick(rig, queue)?;
            let write = LateWrite::enqueue(&delay, queue)?;
            quick(rig, queue)?;
            let event = scene.enqueue(queue, false, &[])?;
            delay.gauge()?;
            rig.wait(&[*event])?;
            write.is_done("an empty wait list does not wait for every earlier command")
        })
    })
}

/// With an empty list it completes after all earlier commands, in any kind of
/// queue.
#[case(urEnqueueEventsWait, Spec)]
fn empty_list_waits_for_all(rig: &Rig) -> CaseResult {
    waits_for_all(rig, &EVENTS_WAIT)
}

/// With an empty list it completes after all earlier commands, in
/// any kind of queue.
#[case(urEnqueueEventsWaitWithBarrier, Spec)]
fn empty_list_covers_the_queue(rig: &Rig) -> CaseResult {
    waits_for_all(rig, &EVENTS_WAIT_WITH_BARRIER)
}

/// Sees that reads with no wait list come after `command`, and so after a late write. That is in the
/// command's wait list if it is in `other`, another queue.
fn holds_back(
    rig: &Rig,
    command: &Command,
    modes: &[ur_queue_flags_t],
    other: Option<ur_queue_handle_t>,
) -> CaseResult {
    let (scene, delay) = (Scene::ready(rig, command)?, Delay::new(rig)?);
    in_each_queue(rig, modes, |queue| {
        [true, false].into_iter().try_for_each(|with_event| {
            delay.until_telling(|| {
                let write = LateWrite::enqueue(&delay, other.unwrap_or(queue))?;
                let waits = Vec::from_iter(other.map(|_| *write.event));
                other.map_or(Ok(()), |other| rig.urQueueFlush(other)?.ok())?;
                if with_event {
                    scene.enqueue(queue, false, &waits)?;
                } else {
                    scene.submit(queue, false, &waits)?;
                }
                // Several, since a queue may spread its commands over several streams.
                let reads = (0..4).map(|_| write.read(queue, &[])).collect::<Step<Vec<_>>>()?;
                delay.gauge()?;
                reads.iter().try_for_each(|(event, host)| {
                    rig.wait(&[**event])?;
                    has_arrived(
                        "a later command runs before a wait has completed",
                        &host.checked_bytes()?,
                    )
                })
            })
        })
    })
}

/// In an in-order queue, later commands run after the events of its list.
#[case(urEnqueueEventsWait, Spec)]
fn holds_back_an_in_order_queue(rig: &Rig) -> CaseResult {
    let modes = [IN_ORDER, ur_queue_flags_t::SUBMISSION_BATCHED];
    holds_back(rig, &EVENTS_WAIT, &modes, Some(rig.add_queue(IN_ORDER)?))
}

/// In any kind of queue, later commands run after the events of its
/// list.
#[case(urEnqueueEventsWaitWithBarrier, Spec)]
fn holds_back_later_commands(rig: &Rig) -> CaseResult {
    holds_back(rig, &EVENTS_WAIT_WITH_BARRIER, &MODES, Some(rig.add_queue(IN_ORDER)?))
}

/// With an empty list it puts later commands of an out-of-order
/// queue after the earlier ones.
#[case(urEnqueueEventsWaitWithBarrier, Spec)]
fn divides_an_out_of_order_queue(rig: &Rig) -> CaseResult {
    holds_back(rig, &EVENTS_WAIT_WITH_BARRIER, &[OUT_OF_ORDER, BATCHED_OUT_OF_ORDER], None)
}

/// With no properties it is the plain barrier.
#[case(urEnqueueEventsWaitWithBarrierExt, Spec)]
fn is_a_barrier(rig: &Rig) -> CaseResult {
    waits_for_all(rig, &BARRIER_EXT)?;
    holds_back(rig, &BARRIER_EXT, &MODES, Some(rig.add_queue(IN_ORDER)?))
}

/// Its list may be long and repeat an event, and its own event passes the
/// wait on to a third queue.
#[case(urEnqueueEventsWait, Spec)]
fn relays_a_long_list(rig: &Rig) -> CaseResult {
    let (scene, delay) = (Scene::ready(rig, &EVENTS_WAIT)?, Delay::new(rig)?);
    let (first, third) = (rig.add_queue(IN_ORDER)?, rig.add_queue(IN_ORDER)?);
    let done = (0..35).map(|_| quick(rig, rig.queue)).collect::<Step<Vec<_>>>()?;
    rig.finish()?;
    in_each_queue(rig, &[IN_ORDER, OUT_OF_ORDER], |second| {
        delay.until_telling(|| {
            let write = LateWrite::enqueue(&delay, first)?;
            rig.urQueueFlush(first)?.ok()?;
            let waits: Vec<_> =
                done.iter().chain(&done).chain([&write.event]).map(|e| **e).collect();
            let relay = scene.enqueue(second, false, &waits)?;
            rig.urQueueFlush(second)?.ok()?;
            let (read, host) = write.read(third, &[*relay])?;
            delay.gauge()?;
            rig.wait(&[*read])?;
            has_arrived("a command does not wait for its whole wait list", &host.checked_bytes()?)
        })
    })
}
