//! What a reusable event belongs to, and its reference count.

use super::{PLAIN, advertised, create, signal};
use crate::fixtures::{
    prelude::*,
    rig::lifetime::{self, references},
    work::{Delay, IN_ORDER, LateWrite, has_arrived, quick},
};

/// Signals it and lets the queue move on, since a queue may hold its latest event.
fn settle(rig: &Rig, event: ur_event_handle_t) -> CaseResult {
    signal(rig, rig.queue, event, &[])?;
    rig.wait(&[event])?;
    quick(rig, rig.queue)?;
    rig.finish()
}

/// The event names its context from the start, and the queue of its latest signal.
#[case(urEventCreateExp, Spec)]
fn names_its_context_and_queue(rig: &Rig) -> CaseResult {
    let event = create(rig, PLAIN)?;
    let names_its_context = || {
        let context = rig.get(*event, ur_event_info_t::CONTEXT)?;
        listing::same("an event names another context", &[rig.context], &[context])
    };
    names_its_context()?;
    for queue in [rig.queue, rig.add_queue(IN_ORDER)?] {
        signal(rig, queue, *event, &[])?;
        rig.wait(&[*event])?;
        let named = rig.get(*event, ur_event_info_t::COMMAND_QUEUE)?;
        listing::same("a reusable event does not name its signal's queue", &[queue], &[named])?;
    }
    names_its_context()
}

/// Retaining and releasing count as for any event, before a signal and after, and
/// it can be signalled while a reference is left.
#[case(urEventCreateExp, Spec)]
fn counts_references(rig: &Rig) -> CaseResult {
    let unsignalled = create(rig, PLAIN)?;
    lifetime::adds_a_reference(rig, *unsignalled)?;
    unsignalled.release()?;
    let event = create(rig, PLAIN)?;
    settle(rig, *event)?;
    lifetime::adds_a_reference(rig, *event)?;
    lifetime::removes_a_reference(rig, event, |event| settle(rig, event))
}

/// A signal gives the application no reference and takes none, since it allocates
/// no event.
#[case(urEventCreateExp, Spec)]
fn signals_keep_the_count(rig: &Rig) -> CaseResult {
    // An adapter's own references come and go, so only a drift in step with the signals counts.
    const SIGNALS: u64 = 16;
    let event = create(rig, PLAIN)?;
    // With spare references, a missing one shows as a count and not as a use after free. After a
    // failure they are kept.
    (0..2 * SIGNALS).try_for_each(|_| rig.urEventRetain(*event)?.ok())?;
    let before = references(rig, *event)?;
    (0..SIGNALS).try_for_each(|_| settle(rig, *event))?;
    let after = references(rig, *event)?;
    let expected = format_args!("a count of {before} after {SIGNALS} signals");
    let message = "signals change a reusable event's reference count";
    ensure(after.abs_diff(before) < SIGNALS / 2, message, expected, after).harming(Harm::Memory)?;
    (0..2 * SIGNALS).try_for_each(|_| rig.urEventRelease(*event)?.ok())
}

/// As any event, it may be released while its signal is pending. A command that
/// waits for it still does, even if a new event is signalled meanwhile.
#[case(urEventCreateExp, Analogue)]
fn is_released_in_flight(rig: &Rig) -> CaseResult {
    advertised(rig)?;
    let delay = Delay::new(rig)?;
    let (producer, consumer) = (rig.add_queue(IN_ORDER)?, rig.add_queue(IN_ORDER)?);
    delay.until_telling(|| {
        let (event, write) = (create(rig, PLAIN)?, LateWrite::enqueue(&delay, producer)?);
        signal(rig, producer, *event, &[])?;
        let (read, host) = write.read(consumer, &[*event])?;
        event.release()?;
        let next = create(rig, PLAIN)?;
        signal(rig, rig.queue, *next, &[])?;
        rig.urQueueFlush(consumer)?.ok()?;
        delay.gauge()?;
        rig.wait(&[*read, *next])?;
        let message = "releasing a reusable event ends a wait for it";
        has_arrived(message, &host.checked_bytes()?)
    })
}
