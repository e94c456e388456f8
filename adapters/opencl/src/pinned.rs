//! Pinned host memory. OpenCL gives it only as the mapping of a buffer in host memory.

use std::{ffi::c_void, ptr};

use urcts_adapter_core::{Result, Usm};
use urcts_api::{ur_mem_flags_t as Flags, ur_queue_flags_t};

use crate::{
    context::OpenClContext,
    device::OpenClDevice,
    loader::{call, create},
    memory::{self, OpenClMemory},
    queue::OpenClQueue,
    sys::*,
};

pub struct Pinned {
    address: usize,
    buffer: OpenClMemory,
    queue: OpenClQueue,
}

impl Pinned {
    pub fn new(context: &OpenClContext, device: &OpenClDevice, size: usize) -> Result<Self> {
        let queue = OpenClQueue::new(context, device, ur_queue_flags_t(0))?;
        let (access, no_event) = ((CL_MAP_READ | CL_MAP_WRITE).into(), ptr::null_mut());
        // SAFETY: no host memory is given. The queue and the buffer are alive, and the range is the buffer's.
        unsafe {
            let buffer = memory::buffer(context, Flags::ALLOC_HOST_POINTER, size, None)?;
            let (on, all) = (queue.raw(), buffer.raw());
            let start = create!(clEnqueueMapBuffer(
                on,
                all,
                true.into(),
                access,
                0,
                size,
                0,
                ptr::null(),
                no_event
            ))?;
            Ok(Self { address: start as usize, buffer, queue })
        }
    }
}

impl Usm for Pinned {
    fn pointer(&self) -> *mut c_void {
        self.address as *mut c_void
    }
}

impl Drop for Pinned {
    fn drop(&mut self) {
        let (on, all, start) = (self.queue.raw(), self.buffer.raw(), self.pointer());
        // SAFETY: this ends the one mapping, and the driver keeps the buffer until then. A failure leaves
        // nothing to undo.
        let _ = unsafe {
            call!(clEnqueueUnmapMemObject(on, all, start, 0, ptr::null(), ptr::null_mut()))
        };
    }
}
