//! An event's status, and waiting for it.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::suites::api::{
    enqueue::ordering::work::{
        DATA, Delay, IN_ORDER, LateWrite, MODES, in_each_queue, is_complete, quick, watch,
    },
    prelude::*,
};

const EARLY: &str = "a wait returns before all its events are complete";

/// `urEventGetInfo`: The status only advances, and once it is `COMPLETE` the result is there.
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

/// `urEventGetInfo`: Threads may watch an event while others finish its queue, as in OpenCL.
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

/// `urEventWait`: It returns when the command has finished, with no flush, in any kind of queue, and
/// may be repeated.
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

/// `urEventWait`: It waits for every event of its list, whatever their queues.
pub fn waits_for_every_event(rig: &Rig) -> Verdict {
    let delay = Delay::new(rig)?;
    let (busy, idle) = (rig.add_queue(IN_ORDER)?, rig.add_queue(IN_ORDER)?);
    (0..3).try_for_each(|position| {
        let others = [quick(rig, idle)?, quick(rig, busy)?];
        let write = LateWrite::enqueue(&delay, busy)?;
        let mut events = vec![*others[0], *others[1]];
        events.insert(position, *write.event);
        rig.wait(&events)?;
        write
            .is_done(EARLY)
            .during(format_args!("with slow work as event {} of 3", position + 1))?;
        events.iter().try_for_each(|&event| is_complete(rig, event, EARLY))
    })
}

/// `urEventWait`: Simultaneous threads may wait for one event, as in OpenCL.
pub fn simultaneous_calls(rig: &Rig) -> Verdict {
    let slow = Delay::new(rig)?.enqueue(rig.queue)?;
    let (cx, event) = (rig.cx, *slow);
    threads::agree_once(|| {
        cx.urEventWait(1, &[event][..])?.ok()?;
        is_complete(&cx, event, EARLY)
    })
}
