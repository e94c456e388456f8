//! An event's status, and waiting for it.

use std::{thread, time::Duration};

use urcts_target::outcome::internal;

use crate::fixtures::{
    prelude::*,
    rig::{Event, lifetime, opencl::Class, user_event::UserEvent},
    threads::share_out,
    work::{
        DATA, Delay, IN_ORDER, LateWrite, MODES, SIZE, fill, has_arrived, has_ended, in_each_queue,
        is_complete, quick, status, watch,
    },
};

const EARLY: &str = "a wait returns before all its events are complete";

/// The status only advances, and once it is `COMPLETE` the result is there.
#[case(urEventGetInfo, Analogue)]
fn status_only_advances(rig: &Rig) -> CaseResult {
    let delay = Delay::new(rig)?;
    in_each_queue(rig, &MODES, |queue| {
        let slow = delay.enqueue(queue)?;
        rig.urQueueFlush(queue)?.ok()?;
        watch(rig, *slow)?;
        let write = LateWrite::enqueue(&delay, queue)?;
        let (read, host) = write.read(queue, &[*write.event])?;
        rig.urQueueFlush(queue)?.ok()?;
        watch(rig, *read)?;
        has_arrived("a command's event completes without its result", &host.checked_bytes()?)?;
        rig.urQueueFinish(queue)?.ok()?;
        is_complete(rig, *slow, "an event's status goes backwards")
    })
}

/// Threads may each watch an event of a queue while another thread finishes that queue.
#[case(urEventGetInfo, Spec)]
fn status_while_finishing(rig: &Rig) -> CaseResult {
    let (cx, delay) = (rig.cx, Delay::new(rig)?);
    in_each_queue(rig, &MODES[..2], |queue| {
        let events = late_events(&delay, queue)?;
        let watched = events.iter().map(|event| Some(**event));
        // The first thread finishes the queue, and so issues the commands.
        let ended = share_out([None].into_iter().chain(watched), |event| match event {
            None => cx.urQueueFinish(queue)?.ok(),
            Some(event) => watch(&cx, event),
        });
        ended.map(drop)
    })
}

/// The events of slow work and of several commands that wait for it, one for each thread.
fn late_events(delay: &Delay<'_>, queue: ur_queue_handle_t) -> Step<Vec<Event>> {
    let rig = delay.rig;
    let buffers = (0..7).map(|_| rig.new_buffer(SIZE)).collect::<Step<Vec<_>>>()?;
    let mut events = vec![delay.enqueue(queue)?];
    for buffer in buffers {
        events.push(fill(rig, queue, buffer, &DATA, &[*events[0]])?);
    }
    Ok(events)
}

/// It returns when the command has finished, with no flush, in any kind of queue, and
/// may be repeated.
#[case(urEventWait, Spec)]
fn waits_for_the_command(rig: &Rig) -> CaseResult {
    let delay = Delay::new(rig)?;
    in_each_queue(rig, &MODES, |queue| {
        let write = LateWrite::enqueue(&delay, queue)?;
        let (read, host) = write.read(queue, &[*write.event])?;
        rig.wait(&[*read])?;
        has_arrived(EARLY, &host.checked_bytes()?)?;
        has_ended(rig, *read, EARLY)?;
        rig.wait(&[*read, *read])
    })
}

/// It waits for every event of its list, whatever their queues.
#[case(urEventWait, Spec)]
fn waits_for_every_event(rig: &Rig) -> CaseResult {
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
            events.iter().try_for_each(|&event| has_ended(rig, event, EARLY))
        })
    })
}

/// It waits for events of two contexts. No rule asks for one context, and SYCL mixes them.
#[case(urEventWait, Inference)]
fn waits_across_contexts(rig: &Rig) -> CaseResult {
    let context = rig.new_context(&[rig.device])?;
    let (other, delay) = (Rig::in_context(rig, *context)?, Delay::new(rig)?);
    let busy = rig.add_queue(IN_ORDER)?;
    (0..2).try_for_each(|position| {
        let (foreign, write) = (quick(&other, other.queue)?, LateWrite::enqueue(&delay, busy)?);
        let mut events = vec![*foreign];
        events.insert(position, *write.event);
        if let refusal @ Err(_) = rig.wait(&events) {
            return inferred(refusal.during("with events of two contexts"));
        }
        write.is_done(EARLY)?;
        has_ended(rig, *foreign, EARLY)
    })
}

/// On OpenCL, a command that is held back has the status that the driver gives its native event.
#[case(urEventGetInfo, Analogue)]
fn status_is_the_drivers(rig: &Rig) -> CaseResult {
    use ur_event_status_t as Status;
    const STATUSES: [Status; 4] =
        [Status::COMPLETE, Status::RUNNING, Status::SUBMITTED, Status::QUEUED];
    const CL_EVENT_COMMAND_EXECUTION_STATUS: u32 = 0x11d3;
    let (gate, imported) = UserEvent::new(rig)?;
    let event = fill(rig, rig.queue, rig.new_buffer(SIZE)?, &DATA, &[*imported])?;
    let native = lifetime::native(rig, *event)?;
    let drivers = || Class("Event", CL_EVENT_COMMAND_EXECUTION_STATUS).references(native);
    let (before, own, after) = (drivers()?, status(rig, *event)?, drivers()?);
    gate.complete()?;
    let possible = STATUSES.get(after as usize..=before as usize).unwrap_or_default();
    ensure(
        possible.contains(&own),
        "an event has another status than the driver's",
        format_args!("{possible:?}"),
        own,
    )
}

/// Simultaneous threads may each wait for an event of one queue.
#[case(urEventWait, Spec)]
fn simultaneous_calls(rig: &Rig) -> CaseResult {
    let (cx, events) = (rig.cx, late_events(&Delay::new(rig)?, rig.queue)?);
    let waited = share_out(events.iter().map(|event| **event), |event| {
        cx.urEventWait(1, &[event][..])?.ok()?;
        has_ended(&cx, event, EARLY)
    });
    waited.map(drop)
}

/// A status query returns while another thread is finishing the event's queue,
/// as in OpenCL, even if that queue cannot finish until the query has returned.
#[case(urEventGetInfo, Analogue)]
fn status_does_not_block(rig: &Rig) -> CaseResult {
    let (gate, imported) = UserEvent::new(rig)?;
    let (cx, queue, waits) = (rig.cx, rig.queue, [*imported]);
    let barrier =
        rig.event(|event| rig.urEnqueueEventsWaitWithBarrier(queue, 1, &waits[..], event))?;
    thread::scope(|scope| {
        let finishing = thread::Builder::new()
            .spawn_scoped(scope, || cx.urQueueFinish(queue)?.ok())
            .map_err(|error| internal(format_args!("it cannot start a thread: {error}")))?;
        let pending = (0..10).try_for_each(|_| {
            thread::sleep(Duration::from_millis(1));
            [*imported, *barrier].into_iter().try_for_each(|event| {
                let now = status(rig, event)?;
                let open = ![ur_event_status_t::COMPLETE, ur_event_status_t::ERROR].contains(&now);
                ensure(open, "an event ends before what it waits for", "a pending status", now)
                    .harming(Harm::WrongData)
            })
        });
        gate.complete()?;
        pending.and(finishing.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })?;
    has_ended(rig, *barrier, "finishing a queue does not wait for every command")
}

/// An event that has ended abnormally has the status `ERROR`, and a wait for it
/// returns `IN_EVENT_LIST_EXEC_STATUS`.
#[case(urEventWait, Spec)]
fn reports_an_aborted_event(rig: &Rig) -> CaseResult {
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
