//! Queues.

use urcts_adapter_core::{Command, Error, Event, Foreign, Queue, Result};
use urcts_api::{ur_queue_flags_t, ur_result_t};

use crate::{
    command::Submission,
    context::OpenClContext,
    convert,
    device::OpenClDevice,
    event::OpenClEvent,
    handle::{Handle, native},
    loader::{call, create},
    memory::WIDEST_VECTOR,
    query::Query,
    sys::*,
};

pub struct OpenClQueue {
    handle: Handle<_cl_command_queue>,
    context: OpenClContext,
}

native!(OpenClQueue);

impl OpenClQueue {
    pub(crate) fn new(
        context: &OpenClContext,
        device: &OpenClDevice,
        flags: ur_queue_flags_t,
    ) -> Result<Self> {
        let (device, flags) = (device.id.raw(), convert::QUEUE.native_flags(flags));
        // SAFETY: the context and the device are alive.
        let handle =
            unsafe { Handle::new(create!(clCreateCommandQueue(context.raw(), device, flags))?) };
        Ok(Self { handle, context: context.clone() })
    }

    pub(crate) fn raw(&self) -> cl_command_queue {
        self.handle.raw()
    }

    pub(crate) fn adopt(
        context: &OpenClContext,
        queue: Foreign,
        device: &OpenClDevice,
    ) -> Result<(Self, ur_queue_flags_t)> {
        Handle::adopt(queue, |handle| {
            if handle.number(CL_QUEUE_DEVICE)? != device.id.native() as u64 {
                let why = "the native queue is on another device; name that one";
                return Err(Error::new(ur_result_t::ERROR_INVALID_DEVICE, why));
            }
            let flags = ur_queue_flags_t(convert::QUEUE.bits(handle.number(CL_QUEUE_PROPERTIES)?));
            Ok((Self { handle, context: context.clone() }, flags))
        })
    }
}

impl Queue<OpenClContext> for OpenClQueue {
    /// Each command is flushed at once: OpenCL may hold it back until then, however often its
    /// status is asked for, and even if another queue waits for it.
    unsafe fn enqueue(
        &self,
        command: Command<'_, OpenClContext>,
        after: &[&OpenClEvent],
    ) -> Result<OpenClEvent> {
        let submission = Submission::new(&self.handle, &self.context, after);
        // SAFETY: the caller vouches for the command.
        let event = unsafe { submission.enqueue(command) }?;
        // After a failure nothing keeps the command's memory alive.
        self.flush().inspect_err(|_| drop(self.finish()))?;
        Ok(event)
    }

    fn fills(&self, pattern_size: usize) -> bool {
        pattern_size.is_power_of_two() && pattern_size <= WIDEST_VECTOR
    }

    fn flush(&self) -> Result<()> {
        // SAFETY: the queue is alive.
        unsafe { call!(clFlush(self.handle.raw())) }
    }

    fn finish(&self) -> Result<()> {
        // rusticl 22's `clFinish` waits only for what is not flushed yet, so a marker waits too.
        // SAFETY: a marker has no pointer.
        let marker =
            unsafe { Submission::new(&self.handle, &self.context, &[]).enqueue(Command::Marker) };
        // SAFETY: the queue is alive.
        unsafe { call!(clFinish(self.handle.raw())) }?;
        // After a failed command the marker may fail too, and the queue is still finished.
        let _ = marker.and_then(|marker| marker.wait());
        Ok(())
    }
}
