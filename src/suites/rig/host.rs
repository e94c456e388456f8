//! The host's own access to memory that a target gave out or works on.
//!
//! A target that gives out a bad pointer crashes this worker, which is reported as its fault.

use std::ffi::c_void;

use super::Rig;
use crate::{
    outcome::{Step, ensure},
    target::Out,
    trace,
};

/// The address that a successful call has stored in `out`, whose parameter is `name`.
pub fn address(out: &Out<*mut c_void>, name: &str) -> Step<*mut c_void> {
    let pointer = out.get(name)?;
    ensure(!pointer.is_null(), "the call succeeds with a null pointer", "an address", "NULL")?;
    Ok(pointer)
}

/// # Safety
/// By the spec, the host may now read `length` bytes at `start`.
pub unsafe fn peek(start: *mut c_void, length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    // SAFETY: the caller vouches for the source, and the destination is as long.
    unsafe { start.cast::<u8>().copy_to(bytes.as_mut_ptr(), length) };
    trace::read(start as u64, &bytes);
    bytes
}

/// # Safety
/// By the spec, the host may now write as many bytes at `start`.
pub unsafe fn poke(start: *mut c_void, bytes: &[u8]) {
    trace::write(start as u64, bytes);
    // SAFETY: the caller vouches for the destination.
    unsafe { start.cast::<u8>().copy_from(bytes.as_ptr(), bytes.len()) };
}

/// A copy of `bytes` that the rig keeps, `past` bytes into a page. Drivers treat host memory by its
/// alignment, which a verdict must not leave to the allocator.
pub fn placed(rig: &Rig, bytes: &[u8], past: usize) -> *mut c_void {
    const PAGE: usize = 4096;
    let room = rig.blank(PAGE + past + bytes.len());
    let start = room.at(room.at(0).align_offset(PAGE) + past);
    // SAFETY: the room is new, and has a page to spare.
    unsafe { poke(start, bytes) };
    start
}
