//! The events that tie single commands to work outside their command buffer.
//!
//! The spec does not say what a command's event is before its run is enqueued, so no case waits for
//! one until then.

use super::{
    WORDS, ends_as,
    fixtures::{CommandBuffer, CommandHandle, Kind, Links, Updates, plain_launch},
    kinds, late, zeros,
};
use crate::fixtures::{prelude::*, rig::Event};

const SUPPORT: ur_device_info_t = ur_device_info_t::COMMAND_BUFFER_EVENT_SUPPORT_EXP;
const UPDATABLE: Kind = Kind::Updatable(Updates::EVENTS);
const NO_COMMAND: &str = "no command takes the events that the device advertises";
const EARLY: &str = "a command's event completes before the command";

/// A skip unless its commands can have events.
fn with_events(rig: &Rig, kind: Kind) -> Step<CommandBuffer<'_>> {
    let buffer = rig.command_buffer(kind)?;
    rig.require_feature(SUPPORT, "events in command buffers").map(|()| buffer)
}

fn new_queue(rig: &Rig) -> Step<ur_queue_handle_t> {
    rig.add_queue(ur_queue_flags_t(0))
}

impl CommandBuffer<'_> {
    /// Enqueues it, and waits for `event` alone.
    fn run_until(&self, queue: ur_queue_handle_t, event: &Event) -> CaseResult {
        self.enqueue(queue)?;
        self.rig.urQueueFlush(queue)?.ok()?;
        self.rig.wait(&[**event])
    }

    /// Appends a launch of nothing that waits for these events, and has none of its own.
    fn waiting(&self, waits: &[ur_event_handle_t]) -> Step<CommandHandle> {
        self.named(|links| plain_launch(*self, Links { waits, ..links }))
    }
}

/// A command takes a wait list and gives an event if the device
/// advertises that. Otherwise each gives `UNSUPPORTED_FEATURE`.
#[case(urCommandBufferAppendKernelLaunchExp, Spec)]
fn agrees_with_event_support(rig: &Rig) -> CaseResult {
    let (buffer, waits, out) =
        (rig.command_buffer(Kind::Graph)?, [**rig.keep(rig.past_event()?)], Out::new());
    plain_launch(buffer, Links::default())?.ok_if_supported()?;
    let is_advertised = rig.advertises(SUPPORT)?;
    let none = Links::default();
    for links in [Links { waits: &waits, ..none }, Links { event: Some(&out), ..none }] {
        let reply = plain_launch(buffer, links)?;
        match is_advertised {
            true => reply.ok(),
            false => reply.returns(
                Code::ERROR_UNSUPPORTED_FEATURE,
                "a command's events are not refused, although the device has none",
            ),
        }?;
    }
    if is_advertised { rig.made(&out, "phEvent").map(drop) } else { Ok(()) }
}

/// A command of any kind starts only after the events that it was recorded
/// with, so its own event completes after those.
#[case(urEnqueueCommandBufferExp, Spec)]
fn commands_wait_for_events(rig: &Rig) -> CaseResult {
    with_events(rig, Kind::Graph)?;
    let (producer, consumer, data) = (new_queue(rig)?, new_queue(rig)?, zeros(rig)?);
    let (first, mut ran) = (rig.past_event()?, false);
    for (append, value) in kinds::all(rig)?.into_iter().zip(1..) {
        let (buffer, out) = (rig.command_buffer(Kind::Graph)?, Out::new());
        let slow = late(rig, producer, data, value)?;
        let links = Links { waits: &[*first, *slow], event: Some(&out), ..Links::default() };
        let Some(reply) = append(buffer, links).unless_skipped()? else { continue };
        if reply.ok_if_supported().unless_skipped()?.is_none() {
            continue;
        }
        let own = rig.made(&out, "phEvent")?;
        buffer.finalize()?;
        buffer.run_until(consumer, &own)?;
        ends_as(rig, data, |_| value, "a recorded command runs before its wait list")
            .during(format_args!("running {}", reply.function))?;
        ran = true;
    }
    ensure(ran, NO_COMMAND, "one", "none")
}

/// A finalized command buffer whose launch slowly sets `data` to 7, and that launch's event.
fn signalling<'a>(
    rig: &'a Rig,
    kind: Kind,
    data: ur_mem_handle_t,
    command: Option<&Out<CommandHandle>>,
) -> Step<(CommandBuffer<'a>, Event)> {
    let buffer = with_events(rig, kind)?;
    let event = rig.event(|event| {
        buffer.slow_launch(data, 7, Links { event: Some(event), command, ..Links::default() })
    })?;
    buffer.finalize().map(|()| (buffer, event))
}

/// A command's event completes only when the command has.
#[case(urEnqueueCommandBufferExp, Spec)]
fn commands_signal_events(rig: &Rig) -> CaseResult {
    let (data, queue) = (zeros(rig)?, new_queue(rig)?);
    let (buffer, event) = signalling(rig, Kind::Graph, data, None)?;
    buffer.run_until(queue, &event)?;
    ends_as(rig, data, |_| 7, EARLY)
}

/// The new event completes only with the command's next run.
#[case(urCommandBufferUpdateSignalEventExp, Spec)]
fn signals_the_next_run(rig: &Rig) -> CaseResult {
    let (data, queue, command) = (zeros(rig)?, new_queue(rig)?, Out::new());
    let (buffer, _first) = signalling(rig, UPDATABLE, data, Some(&command))?;
    let command = command.get("phCommand")?;
    buffer.run()?;
    rig.urEnqueueMemBufferFill(rig.queue, data, &[0u8][..], 1, 0, 4 * WORDS, 0, Null, Null)?
        .ok()?;
    rig.finish()?;
    let next = rig.event(|event| rig.urCommandBufferUpdateSignalEventExp(command, event))?;
    buffer.run_until(queue, &next)?;
    ends_as(rig, data, |_| 7, EARLY)
}

/// It gives `INVALID_OPERATION` before finalization, and for a
/// command that was recorded without an event.
#[case(urCommandBufferUpdateSignalEventExp, Spec)]
fn needs_a_recorded_event(rig: &Rig) -> CaseResult {
    let buffer = with_events(rig, UPDATABLE)?;
    let with = buffer.named_with_event(|links| plain_launch(buffer, links))?;
    let without = buffer.waiting(&[])?;
    let refuses = |command, message| {
        rig.urCommandBufferUpdateSignalEventExp(command, &Out::new())?
            .returns(Code::ERROR_INVALID_OPERATION, message)
    };
    refuses(with, "an update before finalization is not refused as the spec says")?;
    buffer.finalize()?;
    refuses(without, "a command without an event is not refused as the spec says")
}

/// The command's next run waits for the new events.
#[case(urCommandBufferUpdateWaitEventsExp, Spec)]
fn changes_the_events(rig: &Rig) -> CaseResult {
    let (buffer, data, producer) = (with_events(rig, UPDATABLE)?, zeros(rig)?, new_queue(rig)?);
    let old = [rig.past_event()?, rig.past_event()?];
    let command = buffer.waiting(&[*old[0], *old[1]])?;
    buffer.finalize()?;
    buffer.run()?;
    let slow = late(rig, producer, data, 7)?;
    rig.urCommandBufferUpdateWaitEventsExp(command, 2, &[*old[0], *slow][..])?.ok()?;
    buffer.run()?;
    ends_as(rig, data, |_| 7, "a recorded command runs before its new wait list")
}

/// A command of any kind can be given new events to wait for, and a new event to signal after those.
#[case(urCommandBufferUpdateWaitEventsExp, Spec)]
fn serves_every_kind(rig: &Rig) -> CaseResult {
    let (buffer, data) = (with_events(rig, UPDATABLE)?, zeros(rig)?);
    let (producer, consumer, past) = (new_queue(rig)?, new_queue(rig)?, rig.past_event()?);
    let mut commands = Vec::new();
    for append in kinds::all(rig)? {
        let command =
            buffer.named_with_event(|links| append(buffer, Links { waits: &[*past], ..links }));
        commands.extend(command.unless_skipped()?);
    }
    ensure(!commands.is_empty(), NO_COMMAND, "one", "none")?;
    buffer.finalize()?;
    buffer.run()?;
    commands.into_iter().zip(1..).try_for_each(|(command, value)| {
        let own = rig.event(|event| rig.urCommandBufferUpdateSignalEventExp(command, event))?;
        let slow = rig.keep(late(rig, producer, data, value)?);
        rig.urCommandBufferUpdateWaitEventsExp(command, 1, &[**slow][..])?.ok()?;
        buffer.run_until(consumer, rig.keep(own))?;
        ends_as(rig, data, |_| value, "a recorded command runs before its new wait list")
            .during(format_args!("in command {value}"))?;
        rig.urQueueFinish(consumer)?.ok()
    })
}

/// Before finalization it gives `INVALID_OPERATION`. A list of
/// another length than the recorded one gives `INVALID_EVENT_WAIT_LIST`.
#[case(urCommandBufferUpdateWaitEventsExp, Spec)]
fn keeps_the_length(rig: &Rig) -> CaseResult {
    let (buffer, events) = (with_events(rig, UPDATABLE)?, [rig.past_event()?, rig.past_event()?]);
    let both = [*events[0], *events[1]];
    let command = buffer.waiting(&both[..1])?;
    rig.urCommandBufferUpdateWaitEventsExp(command, 1, &both[1..])?.returns(
        Code::ERROR_INVALID_OPERATION,
        "an update before finalization is not refused as the spec says",
    )?;
    buffer.finalize()?;
    rig.urCommandBufferUpdateWaitEventsExp(command, 2, &both[..])?.returns(
        Code::ERROR_INVALID_EVENT_WAIT_LIST,
        "a wait list of another length is not refused as the spec says",
    )
}
