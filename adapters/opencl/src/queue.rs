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
    /// Only kernels enqueue to such a queue, so the host has nothing to flush or finish.
    on_device: bool,
}

native!(OpenClQueue);

impl OpenClQueue {
    pub(crate) fn new(
        context: &OpenClContext,
        device: &OpenClDevice,
        flags: ur_queue_flags_t,
    ) -> Result<Self> {
        let on_device = flags.contains(ur_queue_flags_t::ON_DEVICE);
        let (device, flags) = (device.id.raw(), convert::QUEUE.native_flags(flags));
        let list = [CL_QUEUE_PROPERTIES.into(), flags, 0];
        // SAFETY: the context and the device are alive, and the list is terminated.
        let handle = unsafe {
            Handle::new(match on_device {
                true => create!(clCreateCommandQueueWithProperties(
                    context.raw(),
                    device,
                    list.as_ptr()
                )),
                false => create!(clCreateCommandQueue(context.raw(), device, flags)),
            }?)
        };
        Ok(Self { handle, context: context.clone(), on_device })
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
            let on_device = flags.contains(ur_queue_flags_t::ON_DEVICE);
            Ok((Self { handle, context: context.clone(), on_device }, flags))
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
        if self.on_device {
            let why = "only kernels enqueue to a queue on the device";
            return Err(Error::new(ur_result_t::ERROR_INVALID_QUEUE, why));
        }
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

    fn size(&self) -> Result<u64> {
        self.handle.number(CL_QUEUE_SIZE)
    }

    fn flush(&self) -> Result<()> {
        if self.on_device {
            return Ok(());
        }
        // SAFETY: the queue is alive.
        unsafe { call!(clFlush(self.handle.raw())) }
    }

    fn finish(&self) -> Result<()> {
        if self.on_device {
            return Ok(());
        }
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
