//! Buffers, sub-buffers and images.

mod buffer;
mod host_pointer;
mod image;
mod native;
mod partition;
mod references;

use urcts_api::ur_mem_flags_t as Flags;
use urcts_target::Owned;

use crate::fixtures::prelude::*;

const ACCESS: [Flags; 3] = [Flags::READ_WRITE, Flags::WRITE_ONLY, Flags::READ_ONLY];

/// Sees that a buffer reports the size that it was made with, and the rig's context.
fn is_described(rig: &Rig, buffer: ur_mem_handle_t, size: usize) -> CaseResult {
    let reported: usize = rig.get(buffer, ur_mem_info_t::SIZE)?;
    ensure_eq("a buffer reports another size than it was made with", size, reported)?;
    is_in_context(rig, buffer)
}

fn is_in_context(rig: &Rig, object: ur_mem_handle_t) -> CaseResult {
    let context = rig.get(object, ur_mem_info_t::CONTEXT)?;
    listing::same("an object reports another context than its own", &[rig.context], &[context])
}

/// A buffer that holds `bytes`, and that the case releases when it chooses.
fn owned_buffer(rig: &Rig, bytes: &[u8]) -> Step<Owned<'static, ur_mem_handle_t>> {
    let (buffer, size) = (rig.create_buffer(rig.context, bytes.len())?, bytes.len());
    rig.urEnqueueMemBufferWrite(rig.queue, *buffer, true, 0, size, rig.host(bytes), 0, Null, Null)?
        .ok()?;
    rig.finish().map(|()| buffer)
}

/// A size for [`release_and_reuse`]. glibc keeps smaller blocks in a cache, as they are.
const RELEASED: usize = 2000;

/// Makes a `release`, and then spoils any memory of `size` that it has freed too early: the heap's at once,
/// and a device's by filling new buffers.
fn release_and_reuse(rig: &Rig, size: usize, release: impl FnOnce() -> CaseResult) -> CaseResult {
    rig.crash_log.leave_to_chance();
    urcts_target::os::spoiling_freed_memory(release)?;
    (0..4).try_for_each(|_| rig.buffer(&vec![0; size]).map(drop))
}
