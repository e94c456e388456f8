//! An event's reference count and native handle.

use urcts_target::{Reply, os::spoiling_freed_memory};

use crate::fixtures::{
    prelude::*,
    profiling::Times,
    rig::{
        Event,
        lifetime::{self, Native, keep_their_counts},
        opencl::Class,
    },
    work::{Delay, IN_ORDER, LateWrite, has_arrived, has_ended, is_complete, quick},
};

impl Native for ur_event_handle_t {
    const OPENCL: Class = Class("Event", 0x11d2);

    fn get_native(self, cx: &Cx, native: &Out<ur_native_handle_t>) -> Step<Reply> {
        cx.urEventGetNativeHandle(self, native)
    }

    fn create_with_native(
        self,
        cx: &Cx,
        native: ur_native_handle_t,
        owned: Option<bool>,
        created: &Out<Self>,
    ) -> Step<Reply> {
        let properties = [cx.tagged(ur_event_native_properties_t {
            isNativeHandleOwned: owned == Some(true),
            ..Default::default()
        })?];
        // Simultaneous threads come here, and may not ask one event for its context.
        let context = cx.shared_context()?;
        cx.urEventCreateWithNativeHandle(native, context, owned.map(|_| &properties[..]), created)
    }
}

/// The event of a finished command. It is not its queue's latest, which the queue may hold.
fn settled(rig: &Rig) -> Step<Event> {
    let event = quick(rig, rig.queue)?;
    quick(rig, rig.queue)?;
    rig.finish().map(|()| event)
}

fn works(rig: &Rig, event: ur_event_handle_t) -> CaseResult {
    rig.wait(&[event])?;
    is_complete(rig, event, "an event is not complete after a wait for it")?;
    let context = rig.get(event, ur_event_info_t::CONTEXT)?;
    listing::same("an event names another context", &[rig.context], &[context])
}

/// The count goes up by one.
#[case(urEventRetain, Spec)]
fn adds_a_reference(rig: &Rig) -> CaseResult {
    lifetime::adds_a_reference(rig, *settled(rig)?)
}

/// The count goes down by one, the event works while a reference is left, and its
/// last reference can be released.
#[case(urEventRelease, Spec)]
fn removes_a_reference(rig: &Rig) -> CaseResult {
    lifetime::removes_a_reference(rig, settled(rig)?, |event| works(rig, event))
}

/// Simultaneous threads may retain and release events of one queue, each thread its own, and no
/// count is lost.
#[case(urEventRelease, Spec)]
fn simultaneous_releases(rig: &Rig) -> CaseResult {
    let events = (0..8).map(|_| settled(rig)).collect::<Step<Vec<_>>>()?;
    keep_their_counts(rig, &Vec::from_iter(events.iter().map(|event| **event)))
}

/// An event that is held stays as it is while later events come and go, and after
/// its queue is released.
#[case(urEventRetain, Analogue)]
fn outlives_its_queue(rig: &Rig) -> CaseResult {
    let queue = rig.new_queue(rig.context, IN_ORDER)?;
    let held = lifetime::retain(rig, *quick(rig, *queue)?)?;
    for _ in 0..8 {
        rig.urQueueFinish(*queue)?.ok()?;
        let fresh = *quick(rig, *queue)? != *held;
        ensure(fresh, "a held event is given out again", "a new handle", "the same")
            .harming(Harm::Memory)?;
    }
    rig.urQueueFinish(*queue)?.ok()?;
    queue.release()?;
    works(rig, *held)?;
    held.release()
}

/// An event keeps its profiling times after its queue is released, whether or not they were read before.
#[case(urEventGetProfilingInfo, Analogue)]
fn times_outlast_the_queue(rig: &Rig) -> CaseResult {
    let profiling = || rig.new_queue(rig.context, ur_queue_flags_t::PROFILING_ENABLE);
    let queue = profiling()?;
    let (read, unread) = (quick(rig, *queue)?, quick(rig, *queue)?);
    rig.wait(&[*unread])?;
    let before = Times::of(rig, *read)?;
    spoiling_freed_memory(|| queue.release())?;
    let successor = profiling()?;
    rig.wait(&[*quick(rig, *successor)?])?;
    let after = Times::of(rig, *read).during("after the queue's release")?;
    ensure_eq("an event's times change with its queue's release", &before.times, &after.times)
        .harming(Harm::Memory)?;
    Times::of(rig, *unread).and_then(|it| it.follow(&before)).during("after the queue's release")
}

/// Simultaneous threads may each wait for some events and release their last references, while another thread goes
/// on using their queue.
#[case(urEventRelease, Spec)]
fn last_references_among_threads(rig: &Rig) -> CaseResult {
    const EVENTS: usize = 1000;
    let (cx, queue) = (rig.cx, rig.queue);
    let marker = || {
        let event = Out::<ur_event_handle_t>::new();
        cx.urEnqueueEventsWait(queue, 0, Null, &event)?.ok()?;
        cx.made(&event, "phEvent")
    };
    for _ in 0..10 {
        let events = (0..EVENTS).map(|_| marker()).collect::<Step<Vec<_>>>()?;
        // One call for many events keeps the threads inside the adapter together.
        let wait = |own: &[_]| cx.urEventWait(own.len() as u32, own)?.ok();
        let more = || (0..EVENTS / 8).try_for_each(|_| marker()?.release());
        lifetime::go_among_threads(rig, events, wait, more)?;
        works(rig, *settled(rig)?)?;
    }
    Ok(())
}

/// Every call gives the same native handle, from any thread, and another
/// event gives another. We infer this, since native code tells events apart by their handles.
#[case(urEventGetNativeHandle, Inference)]
fn is_stable(rig: &Rig) -> CaseResult {
    let (event, other) = (settled(rig)?, settled(rig)?);
    lifetime::native_is_stable(rig, *event)?;
    let differ = lifetime::native(rig, *event)? != lifetime::native(rig, *other)?;
    inferred(ensure(differ, "two events have one native handle", "two handles", "one"))
}

/// An event that borrows a native handle works and names its
/// context, and the owner works after its release.
#[case(urEventCreateWithNativeHandle, Spec)]
fn round_trip(rig: &Rig) -> CaseResult {
    lifetime::native_round_trip(rig, *settled(rig)?, |event| works(rig, event))
}

/// The new event names a queue with the native handle of its command's queue. We infer this, since
/// `COMMAND_QUEUE` is not an optional query.
#[case(urEventCreateWithNativeHandle, Inference)]
fn names_its_queue(rig: &Rig) -> CaseResult {
    let event = rig.past_event()?;
    let wrapped = lifetime::wrap(rig, *event, Some(false))?;
    let own = lifetime::native(rig, rig.queue)?;
    let has_queue = || {
        let queue: ur_queue_handle_t = rig.get(*wrapped, ur_event_info_t::COMMAND_QUEUE)?;
        let message = "an event made from a native handle does not name its queue";
        ensure(!queue.0.is_null(), message, "a queue", queue)?;
        listing::same(message, &[own], &[lifetime::native(rig, queue)?])
    };
    inferred(has_queue())
}

/// The new event stands for the command in flight, both in
/// `urEventWait` and in a wait list.
#[case(urEventCreateWithNativeHandle, Spec)]
fn follows_the_command(rig: &Rig) -> CaseResult {
    const EARLY: &str = "an event made from a native handle does not wait for its command";
    let (busy, delay) = (rig.add_queue(IN_ORDER)?, Delay::long(rig)?);
    [false, true].into_iter().try_for_each(|in_list| {
        let write = LateWrite::enqueue(&delay, busy)?;
        rig.urQueueFlush(busy)?.ok()?;
        let wrapped = lifetime::wrap(rig, *write.event, Some(false))?;
        let waits =
            if in_list { vec![*wrapped] } else { rig.wait(&[*wrapped]).map(|()| vec![])? };
        let (read, host) = write.read(rig.queue, &waits)?;
        rig.wait(&[*read])?;
        has_arrived(EARLY, &host.checked_bytes()?).during(if in_list {
            "in a wait list"
        } else {
            "in urEventWait"
        })
    })
}

/// A wait list may have several such events, and the command waits for each.
#[case(urEventCreateWithNativeHandle, Spec)]
fn several_in_one_list(rig: &Rig) -> CaseResult {
    const EARLY: &str = "an event made from a native handle does not wait for its command";
    let (delay, busy, queue) =
        (Delay::new(rig)?, rig.add_queue(IN_ORDER)?, rig.add_queue(IN_ORDER)?);
    (0..2).try_for_each(|position| {
        delay.until_telling(|| {
            let (done, write) = (settled(rig)?, LateWrite::enqueue(&delay, busy)?);
            rig.urQueueFlush(busy)?.ok()?;
            let wrap = |event| lifetime::wrap(rig, event, Some(false));
            let (past, late) = (wrap(*done)?, wrap(*write.event)?);
            let mut waits = vec![*past];
            waits.insert(position, *late);
            let (read, host) = write.read(queue, &waits)?;
            delay.gauge()?;
            rig.wait(&[*read])?;
            has_ended(rig, *write.event, EARLY)?;
            has_arrived(EARLY, &host.checked_bytes()?)
        })
    })
}

/// The event releases its native handle if it owns it, and only then.
#[case(urEventCreateWithNativeHandle, Spec)]
fn honours_ownership(rig: &Rig) -> CaseResult {
    lifetime::native_ownership(rig, *settled(rig)?)
}

/// It may be called from simultaneous threads.
#[case(urEventCreateWithNativeHandle, Spec)]
fn simultaneous_calls(rig: &Rig) -> CaseResult {
    lifetime::wraps_among_threads(rig, *settled(rig)?)
}
