//! A command's event.

use urcts_adapter_core::{Event, Foreign, Result};
use urcts_api::{ur_command_t, ur_event_status_t as Status, ur_profiling_info_t};

use crate::{
    convert,
    handle::Handle,
    loader::{call, get_info},
    query::{Query, unless_unknown},
    sys::*,
};

/// Its command has been flushed, so it completes with no further call.
pub type OpenClEvent = Handle<_cl_event>;

pub fn adopt(event: Foreign) -> Result<(OpenClEvent, ur_command_t)> {
    Handle::adopt(event, |event: OpenClEvent| {
        // Only a command that is still queued is sure to have a queue.
        if event.status()? == Status::QUEUED {
            let queue = event.number(CL_EVENT_COMMAND_QUEUE)? as cl_command_queue;
            // SAFETY: releasing a queue flushes it, so the application still holds this one.
            unsafe { call!(clFlush(queue)) }?;
        }
        // What has no counterpart, such as a user event, is only something to wait for.
        let command = convert::COMMAND.enumerator(event.number(CL_EVENT_COMMAND_TYPE)?);
        Ok((event, command.unwrap_or(ur_command_t::EVENTS_WAIT)))
    })
}

impl Event for OpenClEvent {
    /// A failed command's status is a negative error code.
    fn status(&self) -> Result<Status> {
        let status = self.number(CL_EVENT_COMMAND_EXECUTION_STATUS)?;
        Ok(convert::STATUS.enumerator(status).unwrap_or(Status::ERROR))
    }

    fn wait(&self) -> Result<()> {
        // SAFETY: the list is of one live event.
        unsafe { call!(clWaitForEvents(1, &self.raw())) }
    }

    fn time(&self, query: ur_profiling_info_t) -> Result<Option<u64>> {
        // SAFETY: the event is alive.
        let times = |name, value: &mut [u8]| unsafe {
            get_info!(clGetEventProfilingInfo(self.raw(), name), value)
        };
        let time = convert::TIME.native(query).map(|name| times.number(name));
        time.transpose().or_else(unless_unknown)
    }
}
