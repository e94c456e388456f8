//! What a driver that has command buffers of its own provides.

use super::{Command, Context};
use crate::Result;

/// Makes the driver's command buffers. The core enqueues what it does not take, in its turn.
pub trait Recorder<C: Context> {
    /// Whether the driver can record `command`.
    fn takes(&self, command: &Command<'_, C>) -> Result<bool>;

    /// Records commands that it takes, to run one after another.
    ///
    /// # Safety
    /// The commands' objects outlive the recording, and their pointers are good whenever it runs.
    unsafe fn record(
        &self,
        device: &C::Device,
        commands: Vec<Command<'_, C>>,
    ) -> Result<Box<dyn Recording<C>>>;
}

/// A driver's finished command buffer. The core keeps it until its runs are over.
pub trait Recording<C: Context>: Send + Sync {
    /// Enqueues a run, as [`super::Queue::enqueue`] does one command. The queue is on its device.
    fn enqueue(&self, queue: &C::Queue, after: &[&C::Event]) -> Result<C::Event>;
}
