//! A queue's reference count and native handle.

use urcts_target::Reply;

use super::fixtures::{belongs_to, works};
use crate::fixtures::{
    prelude::*,
    profiling::Times,
    rig::{
        lifetime::{self, Native, keep_their_counts},
        opencl::Class,
    },
    work::{Delay, IN_ORDER, LateWrite, MODES, has_arrived, quick},
};

fn create_with_native(
    cx: &Cx,
    owner: ur_queue_handle_t,
    native: ur_native_handle_t,
    device: ur_device_handle_t,
    owned: Option<bool>,
    created: &Out<ur_queue_handle_t>,
) -> Step<Reply> {
    // Level Zero has two kinds of native queue, and says which through the descriptor.
    let mut kind = 0i32;
    let mut descriptor = descriptor(cx, &mut kind)?;
    cx.urQueueGetNativeHandle(owner, std::slice::from_ref(&descriptor), &Out::new())?.ok()?;
    let properties = [cx.tagged(ur_queue_native_properties_t {
        pNext: (&raw mut descriptor).cast(),
        isNativeHandleOwned: owned == Some(true),
        ..Default::default()
    })?];
    // Simultaneous threads come here, and may not ask one queue for its context.
    let context = cx.shared_context()?;
    let properties = (owned.is_some() || kind != 0).then_some(&properties[..]);
    cx.urQueueCreateWithNativeHandle(native, context, device, properties, created)
}

fn descriptor(cx: &Cx, data: &mut i32) -> Step<ur_queue_native_desc_t> {
    cx.tagged(ur_queue_native_desc_t { pNativeData: (&raw mut *data).cast(), ..Default::default() })
}

impl Native for ur_queue_handle_t {
    const OPENCL: Class = Class("CommandQueue", 0x1092);

    fn get_native(self, cx: &Cx, native: &Out<ur_native_handle_t>) -> Step<Reply> {
        cx.urQueueGetNativeHandle(self, Null, native)
    }

    fn create_with_native(
        self,
        cx: &Cx,
        native: ur_native_handle_t,
        owned: Option<bool>,
        created: &Out<Self>,
    ) -> Step<Reply> {
        create_with_native(cx, self, native, cx.device, owned, created)
    }
}

/// The count goes up by one.
#[case(urQueueRetain, Spec)]
fn adds_a_reference(rig: &Rig) -> CaseResult {
    lifetime::adds_a_reference(rig, rig.queue)
}

/// The count goes down by one, the queue works while a reference is left, and its
/// last reference can be released.
#[case(urQueueRelease, Spec)]
fn removes_a_reference(rig: &Rig) -> CaseResult {
    let queue = rig.new_queue(rig.context, IN_ORDER)?;
    lifetime::removes_a_reference(rig, queue, |queue| works(rig, queue))
}

/// Simultaneous threads may retain and release queues of one context, each thread its own, and no
/// count is lost.
#[case(urQueueRelease, Spec)]
fn simultaneous_releases(rig: &Rig) -> CaseResult {
    keep_their_counts(rig, &(0..8).map(|_| rig.add_queue(IN_ORDER)).collect::<Step<Vec<_>>>()?)
}

/// A new queue has its own order and its own profiling, whatever kind of queue was released before it.
/// Adapters reuse the native queues and events of released ones.
#[case(urQueueCreate, Spec)]
fn takes_nothing_from_earlier_queues(rig: &Rig) -> CaseResult {
    const PROFILING: ur_queue_flags_t = ur_queue_flags_t::PROFILING_ENABLE;
    let delay = Delay::new(rig)?;
    let check = |earlier, flags| {
        let old = rig.new_queue(rig.context, earlier)?;
        (0..8).try_for_each(|_| quick(rig, *old).map(drop))?;
        rig.urQueueFinish(*old)?.ok()?;
        old.release()?;

        let queue = rig.new_queue(rig.context, flags)?;
        let write = LateWrite::enqueue(&delay, *queue)?;
        let (read, host) = write.read(*queue, &[])?;
        rig.wait(&[*read])?;
        has_arrived("a command overtakes another in an in-order queue", &host.checked_bytes()?)?;
        if flags == PROFILING {
            Times::of(rig, *read)?.follow(&Times::of(rig, *write.event)?)?;
        }
        rig.urQueueFinish(*queue)?.ok()
    };
    for earlier in MODES.into_iter().chain([PROFILING]) {
        for flags in [IN_ORDER, PROFILING] {
            let checked = check(earlier, flags).unless_skipped();
            checked.during(format_args!("with flags {flags:?}, after a queue with {earlier:?}"))?;
        }
    }
    Ok(())
}

/// A released queue keeps no reference to its context.
#[case(urQueueRelease, Spec)]
fn lets_go_of_its_context(cx: &Cx) -> CaseResult {
    let context = cx.new_context(&[cx.device])?;
    lifetime::lets_go_of_parent(cx, *context, || cx.new_queue(*context, IN_ORDER))
}

/// An in-order queue gives the same native handle each time, from any
/// thread, and another queue gives another. We infer this, since native commands must keep their order.
#[case(urQueueGetNativeHandle, Inference)]
fn is_stable(rig: &Rig) -> CaseResult {
    lifetime::native(rig, rig.queue)?;
    inferred(lifetime::native_is_stable(rig, rig.queue))?;
    let other = lifetime::native(rig, rig.add_queue(IN_ORDER)?)?;
    let differ = lifetime::native(rig, rig.queue)? != other;
    inferred(ensure(differ, "two queues have one native handle", "two handles", "one"))
}

/// A queue that borrows a native handle works and names its context
/// and device, and the owner works after its release.
#[case(urQueueCreateWithNativeHandle, Spec)]
fn round_trip(rig: &Rig) -> CaseResult {
    lifetime::native_round_trip(rig, rig.queue, |queue| {
        belongs_to(rig, queue)?;
        works(rig, queue)
    })
}

/// The device may be left out, and is then that of the native queue.
#[case(urQueueCreateWithNativeHandle, Spec)]
fn device_is_optional(rig: &Rig) -> CaseResult {
    let (native, out) = (lifetime::native(rig, rig.queue)?, Out::new());
    create_with_native(rig, rig.queue, native, ur_device_handle_t::NULL, Some(false), &out)?
        .ok_if_supported()?;
    let queue = rig.made(&out, "phQueue")?;
    belongs_to(rig, *queue)?;
    works(rig, *queue)
}

/// The new queue is the same native queue, so its commands follow
/// those that the in-order owner has issued. We infer this, since it is what the handle is shared for.
#[case(urQueueCreateWithNativeHandle, Inference)]
fn shares_the_owners_order(rig: &Rig) -> CaseResult {
    let is_ordered = rig.backend()? != ur_backend_t::LEVEL_ZERO;
    require(is_ordered, NotApplicable, "a native queue of Level Zero need not be in order")?;
    let owner = rig.add_queue(IN_ORDER)?;
    let wrapped = lifetime::wrap(rig, owner, Some(false))?;
    // A queue's first command may be too slow to overtake anything.
    rig.wait(&[*quick(rig, *wrapped)?])?;
    let write = LateWrite::enqueue(&Delay::long(rig)?, owner)?;
    rig.urQueueFlush(owner)?.ok()?;
    rig.wait(&[*quick(rig, *wrapped)?])?;
    inferred(write.is_done("a queue made from a native handle does not share its order"))
}

/// The queue releases its native handle if it owns it, and only then.
#[case(urQueueCreateWithNativeHandle, Spec)]
fn honours_ownership(rig: &Rig) -> CaseResult {
    lifetime::native_ownership(rig, rig.queue)
}

/// It may be called from simultaneous threads.
#[case(urQueueCreateWithNativeHandle, Spec)]
fn simultaneous_calls(rig: &Rig) -> CaseResult {
    lifetime::wraps_among_threads(rig, rig.queue)
}
