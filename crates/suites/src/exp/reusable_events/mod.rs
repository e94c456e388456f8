//! Reusable events: `urEventCreateExp` makes one, the extended barrier signals it, and wait lists take it.
//!
//! The spec does not say what an event is before its first signal, nor what becomes of a signal or
//! a wait that is pending at the next signal. So no case waits for a new event, and each signals
//! again only once the earlier signal and its waits have completed.

mod feature;
mod lifetime;
mod ordering;
mod profiling;

use urcts_target::Reply;

use crate::fixtures::{
    prelude::*,
    rig::Event,
    work::{Waits, list},
};

const PLAIN: ur_exp_event_flags_t = ur_exp_event_flags_t(0);

/// A skip unless the device advertises reusable events.
fn advertised(rig: &Rig) -> CaseResult {
    rig.require_feature(ur_device_info_t::REUSABLE_EVENTS_SUPPORT_EXP, "reusable events")
}

fn try_create(rig: &Rig, flags: ur_exp_event_flags_t, out: &Out<ur_event_handle_t>) -> Step<Reply> {
    advertised(rig)?;
    let flags = ur_exp_event_flags_t(rig.translate(ur_exp_event_flags_t::NAME, flags.0)?);
    let description = [rig.tagged(ur_exp_event_desc_t { flags, ..Default::default() })?];
    rig.urEventCreateExp(rig.context, rig.device, &description[..], out)
}

fn create(rig: &Rig, flags: ur_exp_event_flags_t) -> Step<Event> {
    rig.event(|event| try_create(rig, flags, event))
}

/// Enqueues a signal of `event` and flushes it, so that another queue may wait for it.
fn signal(
    rig: &Rig,
    queue: ur_queue_handle_t,
    event: ur_event_handle_t,
    waits: Waits<'_>,
) -> CaseResult {
    let (place, (count, waits)) = (Out::holding(event.as_ptr() as u64), list(waits));
    rig.urEnqueueEventsWaitWithBarrierExt(queue, Null, count, waits, &place)?.ok()?;
    let message = "a signal replaces the reusable event with another";
    listing::same(message, &[event], &[place.get("phEvent")?])?;
    rig.urQueueFlush(queue)?.ok()
}
