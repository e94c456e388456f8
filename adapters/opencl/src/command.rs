//! The core's commands as OpenCL's.

use std::ptr;

use urcts_adapter_core::{Command, Event, Place, Range, Result, Strided};
use urcts_api::ur_result_t;

use crate::{
    context::OpenClContext as C,
    event::OpenClEvent,
    extensions::USM,
    handle::Handle,
    image,
    loader::{call, counted, lacking},
    sys::*,
};

/// Says that a transfer does not block.
const LATER: cl_bool = 0;

/// Where a command goes, and what it waits for.
pub struct Submission<'a> {
    queue: &'a Handle<_cl_command_queue>,
    context: &'a C,
    after: Vec<cl_event>,
}

/// Calls a `clEnqueue*` function with the queue before these arguments, and the wait list and the
/// event after them.
macro_rules! enqueue {
    ($submission:expr, $name:ident($($argument:expr),* $(,)?) $(in $extensions:expr)?) => {{
        let (queue, (count, after)) = ($submission.queue.raw(), counted(&$submission.after));
        let mut event = ptr::null_mut();
        call!($name(queue, $($argument,)* count, after, &mut event) $(in $extensions)?)
            .map(|()| Handle::new(event))
    }};
}

impl<'a> Submission<'a> {
    pub fn new(
        queue: &'a Handle<_cl_command_queue>,
        context: &'a C,
        after: &[&'a OpenClEvent],
    ) -> Self {
        Self { queue, context, after: after.iter().map(|event| event.raw()).collect() }
    }

    /// # Safety
    /// Each pointer in the command is good for the bytes that it names until the command completes.
    pub unsafe fn enqueue(&self, command: Command<'_, C>) -> Result<OpenClEvent> {
        // SAFETY: the objects are alive, each array has three numbers, and the caller vouches for
        // the pointers.
        unsafe {
            match command {
                Command::Marker => enqueue!(self, clEnqueueMarkerWithWaitList()),
                // Drivers move shared USM on demand, and the extension defines no advice.
                Command::Prefetch { .. } | Command::Advise { .. } => match self.context.has(USM) {
                    true => self.enqueue(Command::Marker),
                    false => Err(lacking("USM")),
                },
                Command::Barrier => enqueue!(self, clEnqueueBarrierWithWaitList()),
                Command::Copy { to, from, size } => self.copy(to, from, size),
                Command::CopyBox { to, from, extent } => self.copy_box(&to, &from, extent),
                Command::Fill { to, pattern, size } => self.fill(to, pattern, size),
                Command::ReadImage { to, from, extent } => {
                    let (row, slice) =
                        image::pitches(from.description, to.row_pitch, to.slice_pitch);
                    let (image, at, to) = (from.image.raw(), from.origin.as_ptr(), pointer(&to)?);
                    let extent = extent.as_ptr();
                    enqueue!(self, clEnqueueReadImage(image, LATER, at, extent, row, slice, to))
                }
                Command::WriteImage { to, from, extent } => {
                    let (row, slice) =
                        image::pitches(to.description, from.row_pitch, from.slice_pitch);
                    let (image, at, from) = (to.image.raw(), to.origin.as_ptr(), pointer(&from)?);
                    let extent = extent.as_ptr();
                    enqueue!(self, clEnqueueWriteImage(image, LATER, at, extent, row, slice, from))
                }
                Command::CopyImage { to, from, extent } => {
                    let [from_at, to_at, extent] = [&from.origin, &to.origin, &extent].map(start);
                    let (from, to) = (from.image.raw(), to.image.raw());
                    enqueue!(self, clEnqueueCopyImage(from, to, from_at, to_at, extent))
                }
                Command::Launch { kernel, range, arguments, .. } => {
                    let Range { dimensions, offset, global, local } = &range;
                    let [offset, global, local] = [offset, global, local].map(start);
                    kernel.with_arguments(arguments, |raw| {
                        enqueue!(
                            self,
                            clEnqueueNDRangeKernel(raw, *dimensions, offset, global, local)
                        )
                    })
                }
            }
        }
    }

    unsafe fn fill(&self, to: Place<'_, C>, pattern: &[u8], size: usize) -> Result<OpenClEvent> {
        let (length, pattern, usm) =
            (pattern.len(), pattern.as_ptr().cast(), self.context.extensions());
        // SAFETY: as in `enqueue`. The driver copies the pattern.
        unsafe {
            match to {
                Place::Buffer(to, at) => {
                    enqueue!(self, clEnqueueFillBuffer(to.raw(), pattern, length, at, size))
                }
                Place::Pointer(to) => {
                    enqueue!(self, clEnqueueMemFillINTEL(to.cast(), pattern, length, size) in usm)
                }
            }
        }
    }

    unsafe fn copy(
        &self,
        to: Place<'_, C>,
        from: Place<'_, C>,
        size: usize,
    ) -> Result<OpenClEvent> {
        use Place::{Buffer, Pointer};
        let usm = self.context.extensions();
        // SAFETY: as in `enqueue`.
        unsafe {
            match (to, from) {
                (Buffer(to, to_at), Buffer(from, at)) => {
                    enqueue!(self, clEnqueueCopyBuffer(from.raw(), to.raw(), at, to_at, size))
                }
                (Buffer(to, at), Pointer(from)) => {
                    enqueue!(self, clEnqueueWriteBuffer(to.raw(), LATER, at, size, from.cast()))
                }
                (Pointer(to), Buffer(from, at)) => {
                    enqueue!(self, clEnqueueReadBuffer(from.raw(), LATER, at, size, to.cast()))
                }
                (Pointer(to), Pointer(from)) => {
                    enqueue!(self, clEnqueueMemcpyINTEL(LATER, to.cast(), from.cast(), size) in usm)
                }
            }
        }
    }

    unsafe fn copy_box(
        &self,
        to: &Strided<'_, C>,
        from: &Strided<'_, C>,
        extent: [usize; 3],
    ) -> Result<OpenClEvent> {
        use Place::{Buffer, Pointer};
        let (to_origin, from_origin) = (origin(to), origin(from));
        let [to_at, from_at, region] = [&to_origin, &from_origin, &extent].map(start);
        let [(to_row, to_slice), (from_row, from_slice)] =
            [to, from].map(|side| (side.row_pitch, side.slice_pitch));
        let alike = (to_row, to_slice) == (from_row, from_slice);
        let trusted = self.context.devices().iter().all(|device| device.copies_boxes);
        // SAFETY: as in `enqueue`.
        unsafe {
            match (&to.start, &from.start) {
                (Buffer(to, _), Pointer(from)) => enqueue!(
                    self,
                    clEnqueueWriteBufferRect(
                        to.raw(),
                        LATER,
                        to_at,
                        from_at,
                        region,
                        to_row,
                        to_slice,
                        from_row,
                        from_slice,
                        from.cast()
                    )
                ),
                (Pointer(to), Buffer(from, _)) => enqueue!(
                    self,
                    clEnqueueReadBufferRect(
                        from.raw(),
                        LATER,
                        from_at,
                        to_at,
                        region,
                        from_row,
                        from_slice,
                        to_row,
                        to_slice,
                        to.cast()
                    )
                ),
                (Buffer(to, _), Buffer(from, _))
                    if trusted && (to.raw() != from.raw() || alike) =>
                {
                    enqueue!(
                        self,
                        clEnqueueCopyBufferRect(
                            from.raw(),
                            to.raw(),
                            from_at,
                            to_at,
                            region,
                            from_row,
                            from_slice,
                            to_row,
                            to_slice
                        )
                    )
                }
                // OpenCL has no boxes of USM, and none of two layouts within one buffer.
                _ => self.copy_rows(to, from, extent),
            }
        }
    }

    unsafe fn copy_rows(
        &self,
        to: &Strided<'_, C>,
        from: &Strided<'_, C>,
        [width, height, depth]: [usize; 3],
    ) -> Result<OpenClEvent> {
        // Rows with no gap between them are one.
        let packed = to.row_pitch == width && from.row_pitch == width;
        let (width, height) = if packed { (width * height, 1) } else { (width, height) };
        let mut rows = Vec::new();
        let mut steps = (0..depth).flat_map(|z| (0..height).map(move |y| (y, z)));
        let copied = steps.try_for_each(|(y, z)| {
            // SAFETY: each row is within its box, for which the caller vouches.
            unsafe { self.copy(row(to, y, z), row(from, y, z), width) }.map(|row| rows.push(row))
        });
        let all = copied.and_then(|()| {
            let join = Submission::new(self.queue, self.context, &Vec::from_iter(&rows));
            // SAFETY: a marker has no pointer.
            unsafe { join.enqueue(Command::Marker) }
        });
        // After a failure nothing keeps the rows' memory alive.
        all.inspect_err(|_| rows.iter().for_each(|row| drop(row.wait())))
    }
}

fn start(numbers: &[usize; 3]) -> *const usize {
    numbers.as_ptr()
}

/// The host's side of a transfer of pixels.
fn pointer(side: &Strided<'_, C>) -> Result<*mut std::ffi::c_void> {
    match side.start {
        Place::Pointer(pointer) => Ok(pointer.cast()),
        Place::Buffer(..) => Err(ur_result_t::ERROR_UNSUPPORTED_FEATURE.into()),
    }
}

/// The byte, the row and the slice at which a box starts.
fn origin(side: &Strided<'_, C>) -> [usize; 3] {
    let Place::Buffer(_, offset) = side.start else { return [0; 3] };
    let rest = offset % side.slice_pitch;
    [rest % side.row_pitch, rest / side.row_pitch, offset / side.slice_pitch]
}

fn row<'a>(side: &Strided<'a, C>, y: usize, z: usize) -> Place<'a, C> {
    let step = z * side.slice_pitch + y * side.row_pitch;
    match side.start {
        Place::Buffer(buffer, offset) => Place::Buffer(buffer, offset + step),
        Place::Pointer(pointer) => Place::Pointer(pointer.wrapping_add(step)),
    }
}
