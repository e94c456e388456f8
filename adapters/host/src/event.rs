//! Events.

use std::sync::OnceLock;

use urcts_adapter_core::{Event, Result, host_time};
use urcts_api::{ur_event_status_t as Status, ur_profiling_info_t as Time, ur_result_t};

use crate::native::Shared;

pub type HostEvent = Shared<Progress>;

/// When a command was enqueued, began and ended, and how it went.
pub struct Progress {
    queued: u64,
    started: OnceLock<u64>,
    ended: OnceLock<(u64, Result<()>)>,
}

impl Progress {
    pub(crate) fn queued() -> HostEvent {
        Shared::new(Self { queued: host_time(), started: OnceLock::new(), ended: OnceLock::new() })
    }

    /// Runs the command.
    pub(crate) fn run(&self, command: impl FnOnce() -> Result<()>) {
        self.started.get_or_init(host_time);
        let result = command();
        self.ended.get_or_init(|| (host_time(), result));
    }
}

impl Event for HostEvent {
    fn status(&self) -> Result<Status> {
        Ok(match (self.ended.get(), self.started.get()) {
            (Some((_, Ok(()))), _) => Status::COMPLETE,
            (Some((_, Err(_))), _) => Status::ERROR,
            (None, Some(_)) => Status::RUNNING,
            (None, None) => Status::SUBMITTED,
        })
    }

    fn wait(&self) -> Result<()> {
        self.ended.wait().1.clone()
    }

    fn time(&self, query: Time) -> Result<Option<u64>> {
        let time = match query {
            Time::COMMAND_QUEUED | Time::COMMAND_SUBMIT => Some(self.queued),
            Time::COMMAND_START => self.started.get().copied(),
            _ => self.ended.get().map(|(time, _)| *time),
        };
        Ok(Some(time.ok_or(ur_result_t::ERROR_PROFILING_INFO_NOT_AVAILABLE)?))
    }
}
