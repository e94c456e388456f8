//! Command buffers as graphs. A graph is captured from the very calls that a queue would make.

use std::ffi::c_void;

use urcts_adapter_core::{Command, Recorder, Recording, Result};

use crate::{
    context::GpuContext,
    device::GpuDevice,
    driver::Driver,
    event::GpuEvent,
    queue::{GpuQueue, address},
    stream::Stream,
    transfer::{Residence, Staging},
};

/// The calls behind executable graphs. The graph's device is current in each.
pub trait Graphs<D: Driver> {
    /// A graph of the work that `issue` puts into `stream`, none of which runs now.
    ///
    /// # Safety
    /// The stream is alive, and nothing else uses it.
    unsafe fn capture(
        &self,
        stream: *mut D::Stream,
        issue: Box<dyn FnOnce() -> Result<()> + '_>,
    ) -> Result<*mut c_void>;

    /// # Safety
    /// Both are alive, and so is all that the graph uses until the run is over.
    unsafe fn launch(&self, graph: *mut c_void, stream: *mut D::Stream) -> Result<()>;

    /// # Safety
    /// This is the graph's last use.
    unsafe fn destroy(&self, graph: *mut c_void) -> Result<()>;
}

struct Graph<D: Driver> {
    device: GpuDevice<D>,
    address: usize,
}

impl<D: Driver> Recorder<GpuContext<D>> for GpuContext<D> {
    /// A copy that needs the host has a stream callback, which cannot be captured.
    fn takes(&self, command: &Command<'_, Self>) -> Result<bool> {
        let device = self.first();
        let residence = |place| {
            let address = address(place)?;
            device.while_current(|| Residence::of(device.driver, address))
        };
        Ok(match command {
            Command::Launch { .. } => true,
            Command::Fill { to, .. } => residence(to)? == Residence::Device,
            Command::Copy { to, from, .. } => {
                let sides = [residence(to)?, residence(from)?];
                sides.contains(&Residence::Device) && !sides.contains(&Residence::Pageable)
            }
            _ => false,
        })
    }

    unsafe fn record(
        &self,
        &device: &GpuDevice<D>,
        commands: Vec<Command<'_, Self>>,
    ) -> Result<Box<dyn Recording<Self>>> {
        let graph = device.while_current(|| {
            let stream = Stream::new(device.driver)?;
            let (raw, queue) = (stream.raw, GpuQueue::new(device, stream, false));
            // SAFETY: the stream is new, the caller vouches for the commands, and none of those
            // that are taken uses staging memory.
            unsafe {
                let issue = |command| queue.issue(command, &mut Staging::new());
                let all = Box::new(|| commands.into_iter().try_for_each(issue));
                device.driver.graphs()?.capture(raw, all)
            }
        })?;
        Ok(Box::new(Graph { device, address: graph as usize }))
    }
}

impl<D: Driver> Recording<GpuContext<D>> for Graph<D> {
    fn enqueue(&self, queue: &GpuQueue<D>, after: &[&GpuEvent<D>]) -> Result<GpuEvent<D>> {
        let graphs = self.device.driver.graphs()?;
        // SAFETY: the core keeps the graph and what it uses, and launches it one call at a time.
        queue.in_turn(after, |stream, _| unsafe { graphs.launch(self.address as _, stream.raw) })
    }
}

impl<D: Driver> Drop for Graph<D> {
    fn drop(&mut self) {
        // SAFETY: this is its last use.
        let destroy = || unsafe { self.device.driver.graphs()?.destroy(self.address as _) };
        let _ = self.device.while_current(destroy);
    }
}
