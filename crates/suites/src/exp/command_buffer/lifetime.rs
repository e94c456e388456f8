//! A command buffer's states, and its reference count.

use super::{ends_as, fixtures::Kind, holds, revisions::require_order, zeros};
use crate::fixtures::{
    prelude::*,
    rig::lifetime,
    work::{IN_ORDER, MAY_DEFER},
};

/// The count goes up by one.
#[case(urCommandBufferRetainExp, Spec)]
fn adds_a_reference(rig: &Rig) -> CaseResult {
    lifetime::adds_a_reference(rig, rig.command_buffer(Kind::InOrder)?.handle)
}

/// The count goes down by one, and the command buffer lasts while a
/// reference is left.
#[case(urCommandBufferReleaseExp, Spec)]
fn removes_a_reference(rig: &Rig) -> CaseResult {
    let buffer = rig.command_buffer(Kind::InOrder)?;
    lifetime::counts_releases(rig, buffer.handle)?;
    buffer.finalize()
}

/// A second call gives `INVALID_OPERATION`.
#[case(urCommandBufferFinalizeExp, Spec)]
fn only_once(rig: &Rig) -> CaseResult {
    let buffer = rig.command_buffer(Kind::InOrder)?;
    buffer.finalize()?;
    let reply = rig.urCommandBufferFinalizeExp(buffer.handle)?;
    reply.returns(
        Code::ERROR_INVALID_OPERATION,
        "a second finalization is not refused as the spec says",
    )
}

/// The last release blocks until every run has ended.
#[case(urCommandBufferReleaseExp, Spec)]
fn waits_for_its_runs(rig: &Rig) -> CaseResult {
    require_order(rig)?;
    let queue = rig.add_queue(IN_ORDER)?;
    (1..=2).try_for_each(|runs| {
        let ((buffer, reference), [idle, count]) =
            (rig.owned_command_buffer(Kind::InOrder)?, [zeros(rig)?, zeros(rig)?]);
        buffer.slow(idle, 0, &[])?;
        buffer.add(count, 1, &[])?;
        buffer.finalize()?;
        (0..runs).try_for_each(|_| buffer.enqueue(queue))?;
        rig.urQueueFlush(queue)?.ok()?;
        reference.release()?;
        ends_as(rig, count, |_| runs, "the last release returns before a run has ended")
    })
}

/// It can run in a new queue after the queue of its last run has been released, and can itself be
/// released after all its queues.
#[case(urEnqueueCommandBufferExp, Spec)]
fn outlives_its_queues(rig: &Rig) -> CaseResult {
    let ((buffer, reference), data) = (rig.owned_command_buffer(Kind::InOrder)?, zeros(rig)?);
    buffer.add(data, 1, &[])?;
    buffer.finalize()?;
    let mut runs = 0;
    for mode in MAY_DEFER.repeat(2) {
        let Some(queue) = rig.new_queue(rig.context, mode).unless_skipped()? else { continue };
        buffer.enqueue(*queue)?;
        rig.urQueueFinish(*queue)?.ok()?;
        queue.release()?;
        runs += 1;
    }
    reference.release()?;
    holds(rig, data, |_| runs, "a command buffer does not run once in each new queue")
}

/// A new command buffer has none of the commands of a released one, whether or not that has run.
#[case(urCommandBufferCreateExp, Spec)]
fn starts_empty(rig: &Rig) -> CaseResult {
    let kinds = [Kind::InOrder, Kind::InOrder, Kind::Graph, Kind::Graph, Kind::InOrder];
    let (kinds, data) = (kinds.repeat(2).into_iter().zip(0..), zeros(rig)?);
    let mut sum = 0;
    for (kind, bit) in kinds {
        let (buffer, reference) = rig.owned_command_buffer(kind)?;
        buffer.add(data, 1 << bit, &[])?;
        if bit % 3 != 2 {
            buffer.finalize()?;
            buffer.run()?;
            sum += 1 << bit;
        }
        reference.release()?;
    }
    holds(rig, data, |_| sum, "a command buffer runs other commands than its own")
}
