//! Buffers that use host memory beside other users of it. Drivers register such memory by the page.

use std::ffi::c_void;

use urcts_api::ur_mem_flags_t as Flags;

use crate::fixtures::{
    prelude::*,
    rig::host::{placed, poke},
    script::{create_buffer, partition},
};

const SIZE: usize = 1024;

/// A buffer over the host's bytes at `start`, which lasts as long as `owner`.
fn over(owner: &Rig, start: *mut c_void) -> Step<ur_mem_handle_t> {
    create_buffer(owner, Flags::READ_WRITE | Flags::USE_HOST_POINTER, SIZE, Some(start))
}

/// Sees that the buffer holds `bytes`, through a copy that the device makes.
fn holds(rig: &Rig, buffer: ur_mem_handle_t, bytes: &[u8]) -> CaseResult {
    let copy = rig.new_buffer(SIZE)?;
    rig.urEnqueueMemBufferCopy(rig.queue, buffer, copy, 0, 0, SIZE, 0, Null, Null)?.ok()?;
    let read = rig.read_buffer(copy, SIZE)?;
    same_bytes("a buffer does not hold the host memory that it uses", bytes, &read)
}

/// Two buffers may use parts of one page. Each keeps its data when the other is released, or a
/// sub-buffer of its own, as with `CL_MEM_USE_HOST_PTR`.
#[case(urMemBufferCreate, Analogue)]
fn shares_a_host_page(rig: &Rig) -> CaseResult {
    let (bytes, owner) = (pattern(1, 2 * SIZE), Rig::new(rig)?);
    let (start, (front, back)) = (placed(rig, &bytes, 0), bytes.split_at(SIZE));
    let (first, second) = (over(&owner, start)?, over(rig, start.wrapping_byte_add(SIZE))?);
    holds(rig, first, front)?;
    holds(rig, second, back)?;
    partition(&owner, second, 0, SIZE / 2)?;
    drop(owner);
    holds(rig, second, back).during("after the release of its neighbour and of a sub-buffer")
}

/// Once a buffer is released, its host memory is the application's again: a new buffer over the same
/// address starts with the new bytes.
#[case(urMemBufferCreate, Spec)]
fn reuses_host_memory(rig: &Rig) -> CaseResult {
    let start = placed(rig, &[0; SIZE], 0);
    (1..4).try_for_each(|seed| {
        let (bytes, owner) = (pattern(seed, SIZE), Rig::new(rig)?);
        // SAFETY: this is the case's own memory, and no buffer uses it now.
        unsafe { poke(start, &bytes) };
        holds(&owner, over(&owner, start)?, &bytes)
    })
}

/// The host memory may be host USM, which still works after the buffer's release. We infer this, since
/// it is memory of the host like any other.
#[case(urMemBufferCreate, Inference)]
fn uses_host_usm(rig: &Rig) -> CaseResult {
    let (bytes, owner) = (pattern(1, SIZE), Rig::new(rig)?);
    let usm = rig.usm(UsmKind::Host, &bytes)?;
    let buffer = match over(&owner, usm.pointer) {
        Err(refusal) => return inferred(Err(refusal)),
        Ok(buffer) => buffer,
    };
    holds(&owner, buffer, &bytes)?;
    drop(owner);
    same_bytes("a buffer's release changes the USM that it used", &bytes, &rig.read_usm(usm)?)
}
