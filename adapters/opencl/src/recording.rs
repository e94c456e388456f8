//! Command buffers, through `cl_khr_command_buffer`.

use std::{ffi::c_void, ptr};

use urcts_adapter_core::{Command, Place, Queue, Range, Recorder, Recording, Result};
use urcts_api::ur_queue_flags_t;

use crate::{
    context::OpenClContext as C,
    device::OpenClDevice,
    event::OpenClEvent,
    handle::Handle,
    loader::{call, counted, create},
    query::Query,
    queue::OpenClQueue,
    sys::*,
};

pub const EXTENSION: &str = "cl_khr_command_buffer";

/// The extension as it has been since version 0.9.5. The headers behind `sys` have an earlier one.
#[rustfmt::skip]
pub mod declared {
    use super::*;

    pub type Buffer = *mut c_void;
    type Properties = *const u64;
    type Sizes = *const usize;

    macro_rules! command {
        ($($own:ty),*) => {
            Option<unsafe extern "C" fn(
                Buffer, cl_command_queue, Properties, $($own,)*
                cl_uint, *const cl_uint, *mut cl_uint, *mut *mut c_void,
            ) -> cl_int>
        };
    }

    pub type Create = Option<
        unsafe extern "C" fn(cl_uint, *const cl_command_queue, Properties, *mut cl_int) -> Buffer>;
    pub type Unary = Option<unsafe extern "C" fn(Buffer) -> cl_int>;
    pub type Enqueue = Option<unsafe extern "C" fn(
        cl_uint, *mut cl_command_queue, Buffer, cl_uint, *const cl_event, *mut cl_event) -> cl_int>;
    pub type CopyBuffer = command!(cl_mem, cl_mem, usize, usize, usize);
    pub type FillBuffer = command!(cl_mem, *const c_void, usize, usize, usize);
    pub type Launch = command!(cl_kernel, cl_uint, Sizes, Sizes, Sizes);

    pub const EXTENSIONS_WITH_VERSION: cl_uint = 0x1060;
    pub const CAPABILITIES: cl_uint = 0x12a9;
    pub const CAN_BE_SIMULTANEOUS: u64 = 1 << 2;
    /// `CL_COMMAND_BUFFER_FLAGS_KHR`, with `CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR`.
    pub const SIMULTANEOUS: [u64; 3] = [0x1293, 1, 0];
}

/// Whether the device has those signatures, and lets a pending command buffer be enqueued again.
pub fn is_usable(device: &dyn Query) -> bool {
    const OLDEST: u32 = 9 << 12 | 5;
    // Each is a `cl_name_version`: 4 bytes of version, and 64 of name.
    let listed = device.bytes(declared::EXTENSIONS_WITH_VERSION).unwrap_or_default();
    let is_recent = listed.as_chunks::<68>().0.iter().any(|&[a, b, c, d, ref name @ ..]| {
        name.split(|&byte| byte == 0).next() == Some(EXTENSION.as_bytes())
            && u32::from_le_bytes([a, b, c, d]) >= OLDEST
    });
    let capabilities = || device.number(declared::CAPABILITIES).unwrap_or(0);
    is_recent && capabilities() & declared::CAN_BE_SIMULTANEOUS != 0
}

/// OpenCL ties a command buffer to a queue's properties, so it runs on an in-order queue of its own.
struct Recorded {
    raw: declared::Buffer,
    own: OpenClQueue,
    context: C,
}

// SAFETY: OpenCL's functions may be called from any thread.
unsafe impl Send for Recorded {}
// SAFETY: as above, at the same time too.
unsafe impl Sync for Recorded {}

impl Recorder<C> for C {
    /// The extension has no commands for host memory or USM.
    fn takes(&self, command: &Command<'_, C>) -> Result<bool> {
        use Place::Buffer;
        Ok(matches!(
            command,
            Command::Launch { .. }
                | Command::Fill { to: Buffer(..), .. }
                | Command::Copy { to: Buffer(..), from: Buffer(..), .. }
        ))
    }

    unsafe fn record(
        &self,
        device: &OpenClDevice,
        commands: Vec<Command<'_, C>>,
    ) -> Result<Box<dyn Recording<C>>> {
        let own = OpenClQueue::new(self, device, ur_queue_flags_t(0))?;
        let (functions, flags) = (self.extensions(), declared::SIMULTANEOUS);
        // SAFETY: the queue is alive, and the properties are terminated.
        let raw = unsafe {
            create!(clCreateCommandBufferKHR(1, &own.raw(), flags.as_ptr()) in functions)
        }?;
        let recorded = Recorded { raw, own, context: self.clone() };
        let mut last = None;
        for command in commands {
            last = Some(recorded.append(command, last.as_slice())?);
        }
        // SAFETY: the command buffer is alive.
        unsafe { call!(clFinalizeCommandBufferKHR(raw) in functions) }?;
        Ok(Box::new(recorded))
    }
}

impl Recorded {
    /// Gives the command's sync point.
    fn append(&self, command: Command<'_, C>, after: &[cl_uint]) -> Result<cl_uint> {
        let (functions, (count, after), mut point) = (self.context.extensions(), counted(after), 0);
        macro_rules! append {
            ($name:ident($($own:expr),*)) => {
                call!($name(
                    self.raw, ptr::null_mut(), ptr::null(), $($own,)*
                    count, after, &raw mut point, ptr::null_mut()
                ) in functions)
            };
        }
        // SAFETY: the objects are alive, and the driver copies the pattern, sizes and arguments.
        unsafe {
            match command {
                Command::Copy {
                    to: Place::Buffer(to, to_at),
                    from: Place::Buffer(from, at),
                    size,
                } => {
                    append!(clCommandCopyBufferKHR(from.raw(), to.raw(), at, to_at, size))
                }
                Command::Fill { to: Place::Buffer(to, at), pattern, size } => {
                    let (unit, pattern) = (pattern.len(), pattern.as_ptr().cast());
                    append!(clCommandFillBufferKHR(to.raw(), pattern, unit, at, size))
                }
                Command::Launch { kernel, range, arguments, .. } => {
                    let Range { dimensions, offset, global, local } = &range;
                    let [offset, global, local] = [offset, global, local].map(|it| it.as_ptr());
                    kernel.with_arguments(arguments, |raw| {
                        append!(clCommandNDRangeKernelKHR(raw, *dimensions, offset, global, local))
                    })
                }
                _ => unreachable!("the core records only what `takes` accepts"),
            }
        }?;
        Ok(point)
    }
}

impl Recording<C> for Recorded {
    /// Two markers stand for the run in the application's queue.
    fn enqueue(&self, queue: &OpenClQueue, after: &[&OpenClEvent]) -> Result<OpenClEvent> {
        // SAFETY: a marker has no pointer.
        let marker = |after: &[&OpenClEvent]| unsafe { queue.enqueue(Command::Marker, after) };
        let (start, functions, mut run) =
            (marker(after)?, self.context.extensions(), ptr::null_mut());
        // SAFETY: the command buffer and the event are alive, and the new event is this call's own.
        let run = unsafe {
            call!(clEnqueueCommandBufferKHR(0, ptr::null_mut(), self.raw, 1, &start.raw(), &mut run) in functions)?;
            Handle::new(run)
        };
        // After a failure nothing keeps the run's memory alive.
        self.own.flush().and_then(|()| marker(&[&run])).inspect_err(|_| drop(self.own.finish()))
    }
}

impl Drop for Recorded {
    fn drop(&mut self) {
        // SAFETY: it is alive, and this is its last use.
        let _ = unsafe { call!(clReleaseCommandBufferKHR(self.raw) in self.context.extensions()) };
    }
}
