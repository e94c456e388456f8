//! An event's status, and waiting for it.

use std::{
    sync::atomic::{AtomicUsize, Ordering},
    thread,
    time::Duration,
};

use crate::suites::{
    api::{
        enqueue::ordering::work::{
            DATA, Delay, IN_ORDER, LateWrite, MODES, in_each_queue, is_complete, quick, status,
            watch,
        },
        prelude::*,
    },
    rig::user_event::UserEvent,
};

const EARLY: &str = "a wait returns before all its events are complete";

/// The status only advances, and once it is `COMPLETE` the result is there.
#[case(urEventGetInfo, Spec)]
pub fn status_only_advances(rig: &Rig) -> Verdict {
    let delay = Delay::new(rig)?;
    in_each_queue(rig, &MODES, |queue| {
        let slow = delay.enqueue(queue)?;
        rig.urQueueFlush(queue)?.ok()?;
        watch(rig, *slow)?;
        let write = LateWrite::enqueue(&delay, queue)?;
        let (read, host) = write.read(queue, &[*write.event])?;
        rig.urQueueFlush(queue)?.ok()?;
        watch(rig, *read)?;
        same_bytes(
            "a command's event completes without its result",
            &DATA,
            &host.checked_bytes()?,
        )?;
        rig.urQueueFinish(queue)?.ok()?;
        is_complete(rig, *slow, "an event's status goes backwards")
    })
}

/// Threads may watch an event while others finish its queue, as in OpenCL.
#[case(urEventGetInfo, Spec)]
pub fn status_while_finishing(rig: &Rig) -> Verdict {
    let (cx, delay) = (rig.cx, Delay::new(rig)?);
    in_each_queue(rig, &MODES[..2], |queue| {
        let slow = delay.enqueue(queue)?;
        let (event, turn) = (*slow, AtomicUsize::new(0));
        threads::at_once(|| match turn.fetch_add(1, Ordering::Relaxed) % 4 {
            0 => cx.urQueueFinish(queue)?.ok(),
            _ => watch(&cx, event),
        })
        .map(drop)
    })
}

/// It returns when the command has finished, with no flush, in any kind of queue, and
/// may be repeated.
#[case(urEventWait, Spec)]
pub fn waits_for_the_command(rig: &Rig) -> Verdict {
    let delay = Delay::new(rig)?;
    in_each_queue(rig, &MODES, |queue| {
        let write = LateWrite::enqueue(&delay, queue)?;
        let (read, host) = write.read(queue, &[*write.event])?;
        rig.wait(&[*read])?;
        same_bytes(EARLY, &DATA, &host.checked_bytes()?)?;
        is_complete(rig, *read, EARLY)?;
        rig.wait(&[*read, *read])
    })
}

/// It waits for every event of its list, whatever their queues.
#[case(urEventWait, Spec)]
pub fn waits_for_every_event(rig: &Rig) -> Verdict {
    let delay = Delay::new(rig)?;
    let (busy, idle) = (rig.add_queue(IN_ORDER)?, rig.add_queue(IN_ORDER)?);
    (0..3).try_for_each(|position| {
        delay.until_telling(|| {
            let others = [quick(rig, idle)?, quick(rig, busy)?];
            let write = LateWrite::enqueue(&delay, busy)?;
            let mut events = vec![*others[0], *others[1]];
            events.insert(position, *write.event);
            delay.gauge()?;
            rig.wait(&events)?;
            write
                .is_done(EARLY)
                .during(format_args!("with slow work as event {} of 3", position + 1))?;
            events.iter().try_for_each(|&event| is_complete(rig, event, EARLY))
        })
    })
}

/// Simultaneous threads may wait for one event, as in OpenCL.
#[case(urEventWait, Spec)]
pub fn simultaneous_calls(rig: &Rig) -> Verdict {
    let slow = Delay::new(rig)?.enqueue(rig.queue)?;
    let (cx, event) = (rig.cx, *slow);
    threads::agree_once(|| {
        cx.urEventWait(1, &[event][..])?.ok()?;
        is_complete(&cx, event, EARLY)
    })
}

/// A status query returns while another thread is finishing the event's queue,
/// as in OpenCL, even if that queue cannot finish until the query has returned.
#[case(urEventGetInfo, Spec)]
pub fn status_does_not_block(rig: &Rig) -> Verdict {
    let (gate, imported) = UserEvent::new(rig)?;
    let (cx, queue, waits) = (rig.cx, rig.queue, [*imported]);
    let barrier =
        rig.event(|event| rig.urEnqueueEventsWaitWithBarrier(queue, 1, &waits[..], event))?;
    thread::scope(|scope| {
        let finishing = scope.spawn(|| cx.urQueueFinish(queue)?.ok());
        let pending = (0..10).try_for_each(|_| {
            thread::sleep(Duration::from_millis(1));
            [*imported, *barrier].into_iter().try_for_each(|event| {
                let now = status(rig, event)?;
                let open = ![ur_event_status_t::COMPLETE, ur_event_status_t::ERROR].contains(&now);
                ensure(open, "an event ends before what it waits for", "a pending status", now)
            })
        });
        gate.complete()?;
        pending.and(finishing.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })?;
    is_complete(rig, *barrier, "finishing a queue does not wait for every command")
}

/// An event that has ended abnormally has the status `ERROR`, and a wait for it
/// returns `IN_EVENT_LIST_EXEC_STATUS`.
#[case(urEventWait, Spec)]
pub fn reports_an_aborted_event(rig: &Rig) -> Verdict {
    let (gate, imported) = UserEvent::new(rig)?;
    gate.abort()?;
    ensure_eq(
        "an aborted event has another status",
        ur_event_status_t::ERROR,
        status(rig, *imported)?,
    )?;
    let message = "a wait does not report an aborted event";
    rig.urEventWait(1, &[*imported][..])?.returns(Code::ERROR_IN_EVENT_LIST_EXEC_STATUS, message)
}
