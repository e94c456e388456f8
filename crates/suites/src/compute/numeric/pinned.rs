//! Host memory that the device can copy to at full speed.

use std::ffi::c_void;

use urcts_api::*;
use urcts_target::{Null, Out, outcome::Step};

use crate::fixtures::{
    Cx,
    rig::{Rig, UsmKind, host::address},
};

struct Mapping {
    cx: Cx,
    queue: ur_queue_handle_t,
    buffer: ur_mem_handle_t,
    pointer: *mut c_void,
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // The cases of these functions judge their codes.
        let _ = self.cx.urEnqueueMemUnmap(self.queue, self.buffer, self.pointer, 0, Null, Null);
        let _ = self.cx.urQueueFinish(self.queue);
    }
}

/// `size` bytes that last as long as the rig: host USM, or else a mapped buffer in host memory.
pub fn allocate(rig: &Rig, size: usize) -> Step<*mut c_void> {
    if rig.advertises(UsmKind::Host.query())? {
        return Ok(rig.new_usm(UsmKind::Host, size)?.pointer);
    }
    let (flags, buffer) =
        (ur_mem_flags_t::READ_WRITE | ur_mem_flags_t::ALLOC_HOST_POINTER, Out::new());
    rig.urMemBufferCreate(rig.context, flags, size, Null, &buffer)?.ok()?;
    let buffer = **rig.keep(rig.made(&buffer, "phBuffer")?);
    let (access, mapped) =
        (ur_map_flags_t::READ | ur_map_flags_t::WRITE, Out::<*mut c_void>::new());
    rig.urEnqueueMemBufferMap(rig.queue, buffer, true, access, 0, size, 0, Null, Null, &mapped)?
        .ok()?;
    let pointer = address(&mapped, "ppRetMap")?;
    Ok(rig.keep(Mapping { cx: rig.cx, queue: rig.queue, buffer, pointer }).pointer)
}
