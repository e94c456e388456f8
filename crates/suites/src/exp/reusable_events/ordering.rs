//! What a signal waits for, and what waits for a signal.

use super::{PLAIN, advertised, create, signal};
use crate::fixtures::{
    prelude::*,
    work::{
        Delay, IN_ORDER, LateWrite, MODES, OUT_OF_ORDER, Waits, has_arrived, has_ended,
        in_each_queue, is_complete, quick, watch,
    },
};

const EARLY: &str =
    "a command that waits for a reusable event runs before the work that it signals";

/// A read in `queue` behind `waits` must see the write.
fn sees(
    delay: &Delay<'_>,
    write: &LateWrite<'_>,
    queue: ur_queue_handle_t,
    waits: Waits<'_>,
    message: &str,
) -> CaseResult {
    let (read, host) = write.read(queue, waits)?;
    delay.rig.urQueueFlush(queue)?.ok()?;
    delay.gauge()?;
    delay.rig.wait(&[*read])?;
    has_arrived(message, &host.checked_bytes()?)
}

/// In any kind of queue a signal keeps the event's handle, a command of that
/// queue may wait for it, and it is complete once the queue has finished.
#[case(urEventCreateExp, Spec)]
fn orders_its_own_queue(rig: &Rig) -> CaseResult {
    let (event, delay) = (create(rig, PLAIN)?, Delay::new(rig)?);
    in_each_queue(rig, &MODES, |queue| {
        delay.until_telling(|| {
            let write = LateWrite::enqueue(&delay, queue)?;
            signal(rig, queue, *event, &[])?;
            sees(&delay, &write, queue, &[*event], EARLY)?;
            rig.urQueueFinish(queue)?.ok()?;
            is_complete(rig, *event, "a signal is not complete after its queue has finished")
        })
    })
}

/// The work before a signal is visible in another queue after a wait, be that in
/// a command's own list or in a barrier before it. Either queue may be in order or out of order.
#[case(urEventCreateExp, Spec)]
fn orders_another_queue(rig: &Rig) -> CaseResult {
    let (event, delay) = (create(rig, PLAIN)?, Delay::new(rig)?);
    let trial = |producer, consumer, by_barrier| {
        // The slow work is not the queue's last command.
        let write = LateWrite::enqueue(&delay, producer)?;
        quick(rig, producer)?;
        signal(rig, producer, *event, &[])?;
        let waits = [*event];
        if by_barrier {
            rig.urEnqueueEventsWaitWithBarrier(consumer, 1, &waits[..], Null)?.ok()?;
        }
        sees(&delay, &write, consumer, if by_barrier { &[] } else { &waits }, EARLY)
    };
    in_each_queue(rig, &MODES, |producer| {
        in_each_queue(rig, &[IN_ORDER, OUT_OF_ORDER], |consumer| {
            [false, true].into_iter().try_for_each(|by_barrier| {
                delay.until_telling(|| trial(producer, consumer, by_barrier))
            })
        })
    })
}

/// A signal comes after the events of its wait list, and holds back the later
/// commands of its queue until then, as any barrier does.
#[case(urEventCreateExp, Spec)]
fn signal_waits_for_its_list(rig: &Rig) -> CaseResult {
    let (event, delay) = (create(rig, PLAIN)?, Delay::new(rig)?);
    let (busy, third) = (rig.add_queue(IN_ORDER)?, rig.add_queue(IN_ORDER)?);
    in_each_queue(rig, &[IN_ORDER, OUT_OF_ORDER], |queue| {
        let readers = [
            (third, &[*event][..], "a signal does not wait for its wait list"),
            (queue, &[], "a later command runs before a signal has completed"),
        ];
        readers.into_iter().try_for_each(|(reader, waits, message)| {
            delay.until_telling(|| {
                let write = LateWrite::enqueue(&delay, busy)?;
                rig.urQueueFlush(busy)?.ok()?;
                signal(rig, queue, *event, &[*write.event])?;
                sees(&delay, &write, reader, waits, message)?;
                rig.wait(&[*event])
            })
        })
    })
}

/// One event serves many times, signalled by two queues in turn. Each wait is for
/// the new signal, whose command the event then identifies.
#[case(urEventCreateExp, Spec)]
fn is_reused(rig: &Rig) -> CaseResult {
    const ROUNDS: usize = 12;
    let (event, delay) = (create(rig, PLAIN)?, Delay::new(rig)?);
    in_each_queue(rig, &[IN_ORDER, OUT_OF_ORDER], |one| {
        let queues = [one, rig.add_queue(IN_ORDER)?];
        (0..ROUNDS).try_for_each(|round| {
            let (producer, consumer) = (queues[round % 2], queues[1 - round % 2]);
            delay.until_telling(|| {
                let write = LateWrite::enqueue(&delay, producer)?;
                signal(rig, producer, *event, &[*write.event])?;
                sees(&delay, &write, consumer, &[*event], EARLY)
            })
        })
    })
}

/// A command waits for each of several events that different queues signal.
#[case(urEventCreateExp, Spec)]
fn several_in_one_list(rig: &Rig) -> CaseResult {
    let events = [create(rig, PLAIN)?, create(rig, PLAIN)?, create(rig, PLAIN)?];
    let (waits, delay) = (events.each_ref().map(|event| **event), Delay::new(rig)?);
    let (busy, idle) = (rig.add_queue(IN_ORDER)?, rig.add_queue(IN_ORDER)?);
    in_each_queue(rig, &[IN_ORDER, OUT_OF_ORDER], |consumer| {
        (0..waits.len()).try_for_each(|slow| {
            let trial = || {
                let write = LateWrite::enqueue(&delay, busy)?;
                for (at, &event) in waits.iter().enumerate() {
                    signal(rig, if at == slow { busy } else { idle }, event, &[])?;
                }
                sees(&delay, &write, consumer, &waits, EARLY)
            };
            delay.until_telling(trial).during(format_args!("with slow work as event {}", slow + 1))
        })
    })
}

/// Several events that are signalled one after another each stand for the work
/// before them.
#[case(urEventCreateExp, Spec)]
fn several_after_one_command(rig: &Rig) -> CaseResult {
    let (events, delay) = ([create(rig, PLAIN)?, create(rig, PLAIN)?], Delay::new(rig)?);
    let (both, consumer) = (events.each_ref().map(|event| **event), rig.add_queue(IN_ORDER)?);
    in_each_queue(rig, &[IN_ORDER, OUT_OF_ORDER], |producer| {
        both.into_iter().try_for_each(|awaited| {
            delay.until_telling(|| {
                let write = LateWrite::enqueue(&delay, producer)?;
                both.into_iter().try_for_each(|event| signal(rig, producer, event, &[]))?;
                sees(&delay, &write, consumer, &[awaited], EARLY)?;
                rig.wait(&both)
            })
        })
    })
}

/// At each of two signals, the work before it must be done once `wait` has returned.
fn host_follows(
    rig: &Rig,
    wait: impl Fn(ur_event_handle_t) -> CaseResult,
    message: &str,
) -> CaseResult {
    advertised(rig)?;
    let delay = Delay::new(rig)?;
    in_each_queue(rig, &MODES, |queue| {
        let event = create(rig, PLAIN)?;
        (0..2).try_for_each(|_| {
            delay.until_telling(|| {
                let write = LateWrite::enqueue(&delay, queue)?;
                let (_read, host) = write.read(queue, &[*write.event])?;
                signal(rig, queue, *event, &[])?;
                delay.gauge_now()?;
                wait(*event)?;
                has_arrived(message, &host.checked_bytes()?)?;
                has_ended(rig, *event, message)
            })
        })
    })
}

/// `urEventWait` returns once the work before the latest signal is done.
#[case(urEventCreateExp, Spec)]
fn host_waits_for_each_signal(rig: &Rig) -> CaseResult {
    let message = "a wait for a reusable event returns before the work that it signals is done";
    host_follows(rig, |event| rig.wait(&[event]), message)
}

/// After each signal the status only advances, and is `COMPLETE` only once the
/// work before that signal is done.
#[case(urEventCreateExp, Spec)]
fn status_follows_each_signal(rig: &Rig) -> CaseResult {
    let message = "a reusable event is complete before the work that it signals is done";
    host_follows(rig, |event| watch(rig, event), message)
}
