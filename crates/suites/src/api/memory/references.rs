//! A memory object's reference count, and what outlives it.

use super::{RELEASED, owned_buffer, release_and_reuse};
use crate::fixtures::{
    prelude::*,
    rig::{
        image::{Image, has_images},
        lifetime,
    },
    script::{backlog, partition, try_partition},
};

/// Checks a buffer, a sub-buffer and, if the device has them, an image. No command has used them,
/// since a command may hold a reference for a while.
fn each_object(rig: &Rig, check: fn(&Cx, ur_mem_handle_t) -> CaseResult) -> CaseResult {
    let check = |object, kind| check(rig, object).during(kind);
    check(rig.new_buffer(64)?, "for a buffer")?;
    check(partition(rig, rig.new_buffer(64)?, 0, 32)?, "for a sub-buffer")?;
    if has_images(rig)? {
        check(Image::PLANE.create(rig, ur_mem_flags_t::READ_WRITE)?, "for an image")?;
    }
    Ok(())
}

/// The count of a buffer, a sub-buffer or an image goes up by one.
#[case(urMemRetain, Spec)]
fn adds_a_reference(rig: &Rig) -> CaseResult {
    each_object(rig, lifetime::adds_a_reference)
}

/// The count of a buffer, a sub-buffer or an image goes down by one.
#[case(urMemRelease, Spec)]
fn removes_a_reference(rig: &Rig) -> CaseResult {
    each_object(rig, lifetime::counts_releases)
}

/// Simultaneous threads may retain and release objects of their own, and no count is lost.
#[case(urMemRelease, Spec)]
fn simultaneous_calls(rig: &Rig) -> CaseResult {
    lifetime::keeps_own_counts_among_threads(rig, || rig.new_buffer(64))
}

/// A buffer keeps its data while a reference is left, and the last can be released.
#[case(urMemRelease, Spec)]
fn deletes_only_at_zero(rig: &Rig) -> CaseResult {
    let bytes = pattern(1, RELEASED);
    let buffer = owned_buffer(rig, &bytes)?;
    rig.urMemRetain(*buffer)?.ok()?;
    release_and_reuse(rig, bytes.len(), || rig.urMemRelease(*buffer)?.ok())?;
    let message = "releasing a spare reference changes the buffer";
    lifetime::outlasts(message, &bytes, &rig.read_buffer(*buffer, bytes.len())?)?;
    buffer.release()
}

/// A command that was enqueued before the last release still has its buffer, as
/// with `clReleaseMemObject`.
#[case(urMemRelease, Analogue)]
fn spares_commands_in_flight(rig: &Rig) -> CaseResult {
    let bytes = pattern(1, RELEASED);
    let (source, target) = (owned_buffer(rig, &bytes)?, rig.new_buffer(bytes.len())?);
    let elsewhere = Rig::new(rig)?;
    backlog(rig)?;
    rig.urEnqueueMemBufferCopy(rig.queue, *source, target, 0, 0, bytes.len(), 0, Null, Null)?
        .ok()?;
    release_and_reuse(&elsewhere, bytes.len(), || source.release())?;
    let message = "a command loses its buffer to a release, unlike with clReleaseMemObject";
    lifetime::outlasts(message, &bytes, &rig.read_buffer(target, bytes.len())?)
}

/// Simultaneous threads may each release the last references of some sub-buffers, while another thread
/// goes on using their parent.
#[case(urMemRelease, Spec)]
fn last_references_among_threads(rig: &Rig) -> CaseResult {
    let (cx, bytes) = (rig.cx, pattern(1, RELEASED));
    let parent = rig.buffer(&bytes)?;
    let part = || {
        let out = Out::new();
        try_partition(&cx, parent, ur_mem_flags_t::READ_WRITE, [0, 64], &out)?.ok()?;
        cx.made(&out, "phMem")
    };
    let parts = (0..500).map(|_| part()).collect::<Step<_>>()?;
    lifetime::go_among_threads(
        rig,
        parts,
        |_| Ok(()),
        || (0..50).try_for_each(|_| part()?.release()),
    )?;
    let message = "releasing sub-buffers changes their parent";
    lifetime::outlasts(message, &bytes, &rig.read_buffer(parent, bytes.len())?)
}
