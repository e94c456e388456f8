//! The order of commands within a command buffer, and of its runs among other work. Slow work comes
//! first, so that what fails to wait for it gets ahead.

use super::{
    WORDS, ends_as,
    fixtures::{CommandBuffer, Kind, Links, SyncPoint, append},
    holds, kinds, late,
    revisions::require_order,
    zeros,
};
use crate::fixtures::prelude::*;

fn copy(
    buffer: CommandBuffer,
    [from, to]: [ur_mem_handle_t; 2],
    after: &[SyncPoint],
) -> Step<SyncPoint> {
    buffer.record(after, |links| {
        append!(buffer, urCommandBufferAppendMemBufferCopyExp(from, to, 0, 0, 4 * WORDS), links)
    })
}

/// A diamond: a slow launch, two copies of its result, and a launch that needs both.
fn diamond(rig: &Rig, kind: Kind) -> CaseResult {
    let buffer = rig.command_buffer(kind)?;
    let [top, left, right] = [zeros(rig)?, zeros(rig)?, zeros(rig)?];
    let first = buffer.slow(top, 7, &[])?;
    let sides = [copy(buffer, [top, left], &[first])?, copy(buffer, [top, right], &[first])?];
    buffer.add(top, 100, &sides)?;
    buffer.add(left, 10, &sides[..1])?;
    buffer.finalize()?;
    buffer.run()?;
    [(top, 107), (left, 17), (right, 7)].into_iter().try_for_each(|(data, value)| {
        ends_as(rig, data, |_| value, "a recorded command runs before one that it must follow")
    })
}

/// A command starts only after those whose sync points it lists.
#[case(urEnqueueCommandBufferExp, Spec)]
fn follows_sync_points(rig: &Rig) -> CaseResult {
    diamond(rig, Kind::Graph)
}

/// In an in-order command buffer, commands need no sync points.
#[case(urEnqueueCommandBufferExp, Spec)]
fn keeps_the_recorded_order(rig: &Rig) -> CaseResult {
    require_order(rig)?;
    diamond(rig, Kind::InOrder)
}

/// In an in-order command buffer, a command of any kind ignores its sync points, even one that does not exist.
#[case(urCommandBufferCreateExp, Spec)]
fn ignores_sync_points_in_order(rig: &Rig) -> CaseResult {
    require_order(rig)?;
    let (buffer, data) = (rig.command_buffer(Kind::InOrder)?, zeros(rig)?);
    for append in kinds::all(rig)? {
        let reply = append(buffer, Links { after: &[0xdead], ..Links::default() });
        reply.and_then(|reply| reply.ok_if_supported()).unless_skipped()?;
    }
    buffer.add(data, 10, &[])?;
    buffer.finalize()?;
    buffer.run()?;
    holds(rig, data, |_| 10, "a command does not run after others with stray sync points")
}

/// A finalized command buffer that adds 10 to the words of a new buffer.
fn adding(rig: &Rig) -> Step<(CommandBuffer<'_>, ur_mem_handle_t)> {
    let (buffer, data) = (rig.command_buffer(Kind::InOrder)?, zeros(rig)?);
    buffer.add(data, 10, &[])?;
    buffer.finalize().map(|()| (buffer, data))
}

/// A run starts only after its wait list.
#[case(urEnqueueCommandBufferExp, Spec)]
fn waits_for_its_list(rig: &Rig) -> CaseResult {
    let ((buffer, data), other) = (adding(rig)?, rig.add_queue(ur_queue_flags_t(0))?);
    let slow = late(rig, other, data, 7)?;
    rig.urEnqueueCommandBufferExp(rig.queue, buffer.handle, 1, &[*slow][..], Null)?.ok()?;
    rig.wait(&[*slow])?;
    ends_as(rig, data, |_| 17, "a command buffer runs before its wait list")
}

/// Each later run waits for its own wait list too, whether or not it has an event.
#[case(urEnqueueCommandBufferExp, Spec)]
fn waits_in_every_run(rig: &Rig) -> CaseResult {
    let ((buffer, data), other) = (adding(rig)?, rig.add_queue(ur_queue_flags_t(0))?);
    buffer.run()?;
    for (value, has_event) in [(100, true), (200, false)] {
        let slow = late(rig, other, data, value)?;
        let enqueue = |event: Option<&Out<_>>| {
            rig.urEnqueueCommandBufferExp(rig.queue, buffer.handle, 1, &[*slow][..], event)
        };
        let _run = match has_event {
            true => Some(rig.event(|event| enqueue(Some(event)))?),
            false => enqueue(None)?.ok().map(|()| None)?,
        };
        rig.wait(&[*slow])?;
        ends_as(rig, data, |_| value + 10, "a command buffer runs before its wait list")?;
    }
    Ok(())
}

/// A run's event has the type `ENQUEUE_COMMAND_BUFFER_EXP`, and names the queue of that run.
#[case(urEnqueueCommandBufferExp, Spec)]
fn event_describes_it(rig: &Rig) -> CaseResult {
    let (buffer, _) = adding(rig)?;
    [rig.queue, rig.add_queue(ur_queue_flags_t(0))?].into_iter().try_for_each(|queue| {
        let run =
            rig.event(|out| rig.urEnqueueCommandBufferExp(queue, buffer.handle, 0, Null, out))?;
        rig.wait(&[*run])?;
        let kind = rig.named(*run, ur_event_info_t::COMMAND_TYPE)?;
        ensure_eq(
            "an event has another command's type",
            ur_command_t::ENQUEUE_COMMAND_BUFFER_EXP,
            kind,
        )?;
        let named = rig.number(*run, ur_event_info_t::COMMAND_QUEUE)?;
        ensure(named == queue.0 as u64, "an event names another queue", "its own", "another")
    })
}

/// In an in-order queue, a run follows the commands before it and
/// precedes those after it.
#[case(urEnqueueCommandBufferExp, Spec)]
fn keeps_its_place(rig: &Rig) -> CaseResult {
    let (buffer, data) = adding(rig)?;
    let _slow = rig.slow(rig.queue, data, WORDS as u32, 7, &[])?;
    buffer.enqueue(rig.queue)?;
    ends_as(rig, data, |_| 17, "a command buffer leaves its place in an in-order queue")
}

/// Its event completes only when every recorded command has, the
/// slowest of several unrelated ones included.
#[case(urEnqueueCommandBufferExp, Spec)]
fn event_covers_every_command(rig: &Rig) -> CaseResult {
    let (buffer, other) = (rig.command_buffer(Kind::Graph)?, rig.add_queue(ur_queue_flags_t(0))?);
    let [slow, quick] = [zeros(rig)?, zeros(rig)?];
    buffer.slow(slow, 7, &[])?;
    buffer.add(quick, 10, &[])?;
    buffer.finalize()?;
    let run =
        rig.event(|event| rig.urEnqueueCommandBufferExp(other, buffer.handle, 0, Null, event))?;
    rig.wait(&[*run])?;
    [(slow, 7), (quick, 10)].into_iter().try_for_each(|(data, value)| {
        ends_as(rig, data, |_| value, "the event completes before a recorded command")
    })
}

/// It may be enqueued again while a run is pending, and the later run
/// follows the earlier even in another queue.
#[case(urEnqueueCommandBufferExp, Spec)]
fn follows_earlier_runs(rig: &Rig) -> CaseResult {
    require_order(rig)?;
    let (buffer, other) = (rig.command_buffer(Kind::InOrder)?, rig.add_queue(ur_queue_flags_t(0))?);
    let [count, seen, idle] = [zeros(rig)?, zeros(rig)?, zeros(rig)?];
    // Runs that overlap both read the same count.
    copy(buffer, [count, seen], &[])?;
    buffer.slow(idle, 0, &[])?;
    buffer.add(seen, 1, &[])?;
    copy(buffer, [seen, count], &[])?;
    buffer.finalize()?;
    let queues = [rig.queue, other, other, rig.queue];
    for queue in queues {
        buffer.enqueue(queue)?;
        rig.urQueueFlush(queue)?.ok()?;
    }
    queues.into_iter().try_for_each(|queue| rig.urQueueFinish(queue)?.ok())?;
    ends_as(rig, count, |_| 4, "runs of one command buffer do not follow each other")
}
