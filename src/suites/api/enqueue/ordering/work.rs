//! Small commands, the queues to put them in, and ways to see that they are done.

use std::sync::{Mutex, PoisonError};

use urcts_api::{ur_event_status_t as Status, ur_queue_flags_t as Flags};

pub use super::delay::Delay;
use super::poll::{Patience, eventually};
use crate::{
    suites::{
        api::prelude::*,
        rig::{Event, standard::racing},
    },
    target::Fenced,
};

pub const IN_ORDER: Flags = Flags(0);
pub const OUT_OF_ORDER: Flags = Flags::OUT_OF_ORDER_EXEC_MODE_ENABLE;
/// The ways in which a queue may schedule its commands.
pub const MODES: [Flags; 4] =
    [IN_ORDER, OUT_OF_ORDER, Flags::SUBMISSION_BATCHED, Flags::SUBMISSION_IMMEDIATE];

/// The size of the memory that a quick command works on.
pub const SIZE: usize = 256;
/// What that memory holds when all went in order.
pub const DATA: [u8; SIZE] = [0x5c; SIZE];
/// What it holds at first.
pub const STALE: [u8; SIZE] = [0x17; SIZE];

pub type Waits<'a> = &'a [ur_event_handle_t];

/// A wait list as its two arguments.
pub fn list(waits: Waits<'_>) -> (u32, Option<Waits<'_>>) {
    (waits.len() as u32, (!waits.is_empty()).then_some(waits))
}

/// Runs `check` on a new queue for each of `modes` that the device has.
pub fn in_each_queue(
    rig: &Rig,
    modes: &[Flags],
    check: impl Fn(ur_queue_handle_t) -> Verdict,
) -> Verdict {
    in_each_mode(rig, modes, |queue, _| check(queue))
}

/// As [`in_each_queue`], for a check that must know the queue's mode.
pub fn in_each_mode(
    rig: &Rig,
    modes: &[Flags],
    check: impl Fn(ur_queue_handle_t, Flags) -> Verdict,
) -> Verdict {
    let mut ran = false;
    for &mode in modes {
        let Some(queue) = rig.add_queue(mode).unless_skipped()? else { continue };
        check(queue, mode).during(format_args!("in a queue with flags {mode:?}"))?;
        ran = true;
    }
    require(ran, Optional, "the device has no such queue")
}

pub fn status(target: &Target, event: ur_event_handle_t) -> Step<Status> {
    target.named(event, ur_event_info_t::COMMAND_EXECUTION_STATUS)
}

/// `message` says what it means if the event is not complete.
pub fn is_complete(target: &Target, event: ur_event_handle_t, message: &str) -> Verdict {
    ensure_eq(message, Status::COMPLETE, status(target, event)?)
}

/// As [`is_complete`], where an unfinished command shows that another has overtaken it.
pub fn has_ended(target: &Target, event: ur_event_handle_t, message: &str) -> Verdict {
    ensure_eq(message, Status::COMPLETE, status(target, event)?).harming(Harm::WrongData)
}

/// The memory must hold [`DATA`] by now; `message` says what it means if not.
pub fn has_arrived(message: &str, actual: &[u8]) -> Verdict {
    racing(same_bytes(message, &DATA, actual))
}

/// Asks for the status of an issued command until it is final or `is_enough`, and sees that it only
/// advances. No call here waits or flushes.
pub fn watch_until(
    target: &Target,
    event: ur_event_handle_t,
    is_enough: impl Fn() -> bool,
) -> Verdict {
    const STAGES: [Status; 4] =
        [Status::QUEUED, Status::SUBMITTED, Status::RUNNING, Status::COMPLETE];
    let mut ahead = &STAGES[..];
    let has_ended = eventually(target, Patience::COMMAND, || {
        let now = status(target, event)?;
        ensure(
            STAGES.contains(&now),
            "a valid command has no regular status",
            "QUEUED to COMPLETE",
            now,
        )?;
        let passed = ahead.iter().position(|&stage| stage == now).ok_or_else(|| {
            let expected = format!("{:?} or later", ahead[0]);
            mismatch("an event's status goes backwards", expected, format!("{now:?}"))
        })?;
        ahead = &ahead[passed..];
        Ok(now == Status::COMPLETE || is_enough())
    })?;
    let message = "the event of an issued command never becomes complete while it is polled";
    let expected = format_args!("COMPLETE within {:?}", Patience::COMMAND.most);
    ensure(has_ended, message, expected, ahead[0])
}

/// As [`watch_until`], to the command's end.
pub fn watch(target: &Target, event: ur_event_handle_t) -> Verdict {
    watch_until(target, event, || false)?;
    is_complete(target, event, "an event's status goes backwards")
}

/// Simultaneous threads do `work` on the items, of which each goes to one thread. The spec lets threads
/// call any function at once, as long as their handles differ.
pub fn share_out<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> Step<R> + Sync,
) -> Step<Vec<R>> {
    let waiting = Mutex::new(Vec::from_iter(items).into_iter());
    let next = || waiting.lock().unwrap_or_else(PoisonError::into_inner).next();
    let each = threads::at_once(|| std::iter::from_fn(next).map(&work).collect::<Step<Vec<_>>>())?;
    Ok(each.into_iter().flatten().collect())
}

/// Enqueues a fill of a small buffer with the byte that `bytes` repeats.
pub fn fill(
    rig: &Rig,
    queue: ur_queue_handle_t,
    buffer: ur_mem_handle_t,
    bytes: &[u8; SIZE],
    waits: Waits<'_>,
) -> Step<Event> {
    let (count, waits) = list(waits);
    rig.event(|event| {
        rig.urEnqueueMemBufferFill(queue, buffer, &bytes[..4], 4, 0, SIZE, count, waits, event)
    })
}

/// Enqueues a command that is soon done, and shares no memory with any other.
pub fn quick(rig: &Rig, queue: ur_queue_handle_t) -> Step<Event> {
    fill(rig, queue, rig.new_buffer(SIZE)?, &DATA, &[])
}

/// A buffer that slow work changes from [`STALE`] to [`DATA`].
pub struct LateWrite<'a> {
    rig: &'a Rig,
    pub buffer: ur_mem_handle_t,
    pub event: Event,
}

impl<'a> LateWrite<'a> {
    pub fn enqueue(delay: &Delay<'a>, queue: ur_queue_handle_t) -> Step<Self> {
        let (rig, buffer) = (delay.rig, delay.rig.buffer(&STALE)?);
        let event = fill(rig, queue, buffer, &DATA, &[*delay.enqueue(queue)?])?;
        Ok(Self { rig, buffer, event })
    }

    /// Enqueues a read of the buffer that does not block.
    pub fn read(&self, queue: ur_queue_handle_t, waits: Waits<'_>) -> Step<(Event, &'a Fenced)> {
        let (rig, host, (count, waits)) = (self.rig, self.rig.blank(SIZE), list(waits));
        let event = rig.event(|event| {
            rig.urEnqueueMemBufferRead(
                queue,
                self.buffer,
                false,
                0,
                SIZE,
                host,
                count,
                waits,
                event,
            )
        })?;
        Ok((event, host))
    }

    /// The write must be done by now; `message` says what it means if not. This looks through the
    /// rig's own queue, so the work belongs in another.
    pub fn is_done(&self, message: &str) -> Verdict {
        has_ended(self.rig, *self.event, message)?;
        has_arrived(message, &self.rig.read_buffer(self.buffer, SIZE)?)
    }
}
