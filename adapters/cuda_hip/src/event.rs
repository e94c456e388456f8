//! A command's event.

use urcts_adapter_core::{self as core, Native, Result};
use urcts_api::{
    ur_event_status_t, ur_native_handle_t, ur_profiling_info_t as Moment, ur_result_t,
};

use crate::{clock::Reading, device::GpuDevice, driver::Driver, stream::Event};

pub struct GpuEvent<D: Driver> {
    pub(crate) device: GpuDevice<D>,
    /// Recorded after the command.
    pub(crate) end: Event<D>,
    pub(crate) profile: Option<Profile<D>>,
}

pub struct Profile<D: Driver> {
    /// The clock when the command was enqueued, which is also when the driver got it.
    pub(crate) queued: Reading<D>,
    /// Recorded between the command's waits and its work.
    pub(crate) start: Event<D>,
}

impl<D: Driver> Native for GpuEvent<D> {
    fn native(&self) -> Option<ur_native_handle_t> {
        Some(self.end.raw as usize)
    }
}

impl<D: Driver> core::Event for GpuEvent<D> {
    fn status(&self) -> Result<ur_event_status_t> {
        let complete = self.device.while_current(|| self.end.is_complete())?;
        Ok(if complete { ur_event_status_t::COMPLETE } else { ur_event_status_t::SUBMITTED })
    }

    fn wait(&self) -> Result<()> {
        self.device.while_current(|| self.end.wait())
    }

    /// Waits until the command has come that far.
    fn time(&self, query: Moment) -> Result<Option<u64>> {
        let profile =
            self.profile.as_ref().ok_or(ur_result_t::ERROR_PROFILING_INFO_NOT_AVAILABLE)?;
        let event = match query {
            Moment::COMMAND_QUEUED | Moment::COMMAND_SUBMIT => {
                return Ok(Some(profile.queued.times.device));
            }
            Moment::COMMAND_START => &profile.start,
            Moment::COMMAND_END | Moment::COMMAND_COMPLETE => &self.end,
            _ => return Ok(None),
        };
        self.device
            .while_current(|| event.wait().and_then(|()| profile.queued.time_of(event)))
            .map(Some)
    }
}
