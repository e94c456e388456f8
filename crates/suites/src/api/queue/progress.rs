//! Finishing, flushing and releasing a queue that has work in flight.

use crate::fixtures::{
    prelude::*,
    work::{
        DATA, Delay, IN_ORDER, LateWrite, MODES, OUT_OF_ORDER, SIZE, has_arrived, has_ended,
        in_each_mode, in_each_queue, is_complete, quick, watch,
    },
};

/// On return every earlier command has finished, in any kind of queue. An idle queue
/// may be finished too.
#[case(urQueueFinish, Spec)]
fn waits_for_every_command(rig: &Rig) -> CaseResult {
    const EARLY: &str = "finishing a queue does not wait for every command";
    let delay = Delay::new(rig)?;
    in_each_queue(rig, &MODES, |queue| {
        rig.urQueueFinish(queue)?.ok()?;
        let first = quick(rig, queue)?;
        let write = LateWrite::enqueue(&delay, queue)?;
        let last = quick(rig, queue)?;
        rig.urQueueFinish(queue)?.ok()?;
        write.is_done(EARLY)?;
        [first, last].iter().try_for_each(|event| has_ended(rig, **event, EARLY))?;

        let write = LateWrite::enqueue(&delay, queue)?;
        let (host, waits) = (rig.blank(SIZE), [*write.event]);
        rig.urEnqueueMemBufferRead(queue, write.buffer, false, 0, SIZE, host, 1, &waits[..], Null)?
            .ok()?;
        rig.urQueueFinish(queue)?.ok()?;
        has_arrived(EARLY, &host.checked_bytes()?)
    })
}

/// Afterwards the commands complete with no wait, in any kind of queue. An idle queue
/// may be flushed too.
#[case(urQueueFlush, Spec)]
fn issues_every_command(rig: &Rig) -> CaseResult {
    in_each_queue(rig, &MODES, |queue| {
        rig.urQueueFlush(queue)?.ok()?;
        let events = [quick(rig, queue)?, quick(rig, queue)?];
        rig.urQueueFlush(queue)?.ok()?;
        events.iter().try_for_each(|event| watch(rig, **event))
    })
}

/// The last release issues the commands in flight, and they still run.
#[case(urQueueRelease, Spec)]
fn lets_commands_finish(rig: &Rig) -> CaseResult {
    let delay = Delay::new(rig)?;
    MODES.into_iter().try_for_each(|mode| {
        let Some(queue) = rig.new_queue(rig.context, mode).unless_skipped()? else { return Ok(()) };
        let write = LateWrite::enqueue(&delay, *queue)?;
        queue.release()?;
        watch(rig, *write.event)
            .and_then(|()| write.is_done("releasing a queue drops its commands"))
            .during(format_args!("in a queue with flags {mode:?}"))
    })
}

/// Releasing the event of a command in flight cancels neither that command nor
/// another's wait for it.
#[case(urEventRelease, Analogue)]
fn leaves_the_command_running(rig: &Rig) -> CaseResult {
    let (busy, delay) = (rig.add_queue(IN_ORDER)?, Delay::long(rig)?);
    let write = LateWrite::enqueue(&delay, busy)?;
    rig.urQueueFlush(busy)?.ok()?;
    let (read, host) = write.read(rig.queue, &[*write.event])?;
    write.event.release()?;
    read.release()?;
    // An adapter that recycles events too early now reuses those two.
    let _others = [quick(rig, busy)?, quick(rig, rig.queue)?];
    rig.finish()?;
    has_arrived("releasing an event disturbs the commands in flight", &host.checked_bytes()?)
}

fn is_empty(cx: &Cx, queue: ur_queue_handle_t) -> Step<bool> {
    Ok(cx.number(queue, ur_queue_info_t::EMPTY)? != 0)
}

/// A new queue is empty, and so is a finished one, whether or not its last command
/// had an event.
#[case(urQueueGetInfo, Spec)]
fn idle_queue_is_empty(rig: &Rig) -> CaseResult {
    let buffer = rig.new_buffer(SIZE)?;
    in_each_queue(rig, &MODES, |queue| {
        // An answer that rests on a race is wrong only some of the time.
        let empty = |when| {
            (0..16)
                .try_for_each(|_| {
                    ensure_eq("an idle queue is not empty", true, is_empty(rig, queue)?)
                })
                .during(when)
        };
        empty("when it is new")?;
        let _event = quick(rig, queue)?;
        rig.urQueueFinish(queue)?.ok()?;
        empty("after a command with an event")?;
        rig.urEnqueueMemBufferFill(queue, buffer, &DATA[..4], 4, 0, SIZE, 0, Null, Null)?.ok()?;
        rig.urQueueFinish(queue)?.ok()?;
        empty("after a command with no event")
    })
}

/// A queue is not empty while any command is unfinished, even if its last one is
/// done.
#[case(urQueueGetInfo, Spec)]
fn busy_queue_is_not_empty(rig: &Rig) -> CaseResult {
    let delay = Delay::new(rig)?;
    let attempt = |queue, mode| {
        let write = LateWrite::enqueue(&delay, queue)?;
        let check = || match is_empty(rig, queue)? {
            true => is_complete(rig, *write.event, "a queue with an unfinished command is empty"),
            false => Ok(()),
        };
        check()?;
        // In order, the wait that follows outlasts any delay. Only a delay's first gauge counts.
        if mode != OUT_OF_ORDER {
            delay.gauge_now()?;
        }
        rig.wait(&[*quick(rig, queue)?])?;
        check()?;
        delay.gauge_now()?;
        rig.wait(&[*write.event])
    };
    in_each_mode(rig, &MODES, |queue, mode| delay.until_telling(|| attempt(queue, mode)))
}
