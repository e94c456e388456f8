//! Appending a command to a list.

use std::{ffi::c_void, ptr};

use urcts_adapter_core::{self as core, Command, Result};
use urcts_api::{ur_result_t, ur_usm_advice_flags_t as Advice, ur_usm_migration_flags_t};

use crate::{
    context::ZeContext, device::ZeDevice, error::recoded, image::region, loader::call, sys::*,
};

type Place<'a> = core::Place<'a, ZeContext>;
type Strided<'a> = core::Strided<'a, ZeContext>;
type Pixel<'a> = core::Pixel<'a, ZeContext>;

const ADVICE: [(Advice, ze_memory_advice_t); 8] = [
    (Advice::SET_READ_MOSTLY, ZE_MEMORY_ADVICE_SET_READ_MOSTLY),
    (Advice::CLEAR_READ_MOSTLY, ZE_MEMORY_ADVICE_CLEAR_READ_MOSTLY),
    (Advice::SET_PREFERRED_LOCATION, ZE_MEMORY_ADVICE_SET_PREFERRED_LOCATION),
    (Advice::CLEAR_PREFERRED_LOCATION, ZE_MEMORY_ADVICE_CLEAR_PREFERRED_LOCATION),
    (Advice::SET_NON_ATOMIC_MOSTLY, ZE_MEMORY_ADVICE_SET_NON_ATOMIC_MOSTLY),
    (Advice::CLEAR_NON_ATOMIC_MOSTLY, ZE_MEMORY_ADVICE_CLEAR_NON_ATOMIC_MOSTLY),
    (Advice::BIAS_CACHED, ZE_MEMORY_ADVICE_BIAS_CACHED),
    (Advice::BIAS_UNCACHED, ZE_MEMORY_ADVICE_BIAS_UNCACHED),
];

/// Where a command goes, what it waits for and what it signals.
#[derive(Clone, Copy)]
pub struct Appender<'a> {
    pub list: ze_command_list_handle_t,
    pub device: &'a ZeDevice,
    pub signal: ze_event_handle_t,
    pub waits: &'a [ze_event_handle_t],
}

/// Calls a function with the list before these arguments and the events after. It is `unsafe`.
macro_rules! append {
    ($to:expr, $function:ident($($argument:expr),*)) => {{
        let Appender { list, device, signal, waits } = $to;
        let (count, first) = (waits.len() as u32, waits.as_ptr().cast_mut());
        let first = if count == 0 { ptr::null_mut() } else { first };
        call!(device.driver.loader, $function(list, $($argument,)* signal, count, first))
    }};
}

fn address(place: &Place) -> *mut c_void {
    match *place {
        Place::Buffer(buffer, offset) => buffer.raw().wrapping_byte_add(offset),
        Place::Pointer(pointer) => pointer.cast(),
    }
}

fn row(of: &Strided, y: usize, z: usize) -> *mut c_void {
    address(&of.start).wrapping_byte_add(y * of.row_pitch + z * of.slice_pitch)
}

impl Appender<'_> {
    /// # Safety
    /// No other thread uses the list. The events and the command's memory last until it completes.
    pub unsafe fn append(self, command: Command<'_, ZeContext>) -> Result<()> {
        let (loader, list) = (self.device.driver.loader, self.list);
        // SAFETY: the caller vouches for the list, the events and the memory.
        unsafe {
            match command {
                Command::Marker | Command::Barrier => self.barrier(),
                Command::Copy { to, from, size } => {
                    append!(self, zeCommandListAppendMemoryCopy(address(&to), address(&from), size))
                }
                Command::CopyBox { to, from, extent } => self.copy_box(&to, &from, extent),
                Command::Fill { to, pattern, size } => {
                    let (to, first, length) =
                        (address(&to), pattern.as_ptr().cast(), pattern.len());
                    append!(self, zeCommandListAppendMemoryFill(to, first, length, size))
                }
                Command::ReadImage { to, from, extent } => {
                    self.pixels(&from, &to, extent, |piece, image, host, part| {
                        append!(piece, zeCommandListAppendImageCopyToMemory(host, image, part))
                    })
                }
                Command::WriteImage { to, from, extent } => {
                    self.pixels(&to, &from, extent, |piece, image, host, part| {
                        append!(piece, zeCommandListAppendImageCopyFromMemory(image, host, part))
                    })
                }
                Command::CopyImage { to, from, extent } => {
                    let (into, out_of) = (region(to.origin, extent), region(from.origin, extent));
                    let (to, from) = (to.image.raw().cast(), from.image.raw().cast());
                    append!(self, zeCommandListAppendImageCopyRegion(to, from, &into, &out_of))
                }
                // Hints take no events, and the driver refuses them for memory that cannot move.
                Command::Prefetch { start, size, flags } => {
                    if !flags.contains(ur_usm_migration_flags_t::DEVICE_TO_HOST) {
                        let _ = call!(loader, zeCommandListAppendMemoryPrefetch(list, start, size));
                    }
                    self.barrier()
                }
                Command::Advise { start, size, advice } => {
                    let device = self.device.handle;
                    for (_, hint) in ADVICE.into_iter().filter(|(flag, _)| advice.contains(*flag)) {
                        let _ = call!(
                            loader,
                            zeCommandListAppendMemAdvise(list, device, start, size, hint)
                        );
                    }
                    self.barrier()
                }
                Command::Launch { kernel, range, arguments, .. } => kernel
                    .launch(self.device, &range, arguments, |kernel, groups| {
                        append!(self, zeCommandListAppendLaunchKernel(kernel, groups))
                    })
                    .map_err(|error| {
                        use ur_result_t as Code;
                        recoded(
                            error,
                            Code::ERROR_OUT_OF_DEVICE_MEMORY,
                            Code::ERROR_OUT_OF_RESOURCES,
                        )
                    }),
            }
        }
    }

    /// # Safety
    /// As for [`Self::append`], here and below.
    unsafe fn barrier(self) -> Result<()> {
        // SAFETY: the caller vouches for the list and the events.
        unsafe { append!(self, zeCommandListAppendBarrier()) }
    }

    /// Appends a piece for each row and slice, and signals after them all.
    unsafe fn by_rows(
        self,
        [_, rows, slices]: [usize; 3],
        append: impl Fn(Self, usize, usize) -> Result<()>,
    ) -> Result<()> {
        let piece = Self { signal: ptr::null_mut(), ..self };
        let appended = (0..rows * slices).try_for_each(|at| append(piece, at % rows, at / rows));
        // SAFETY: the caller vouches for the list and the event.
        unsafe {
            Self { waits: &[], ..self }.barrier()?;
            if appended.is_err() {
                // The caller of a failed command may free what the earlier pieces use.
                call!(self.device.driver.loader, zeEventHostSynchronize(self.signal, u64::MAX))?;
            }
        }
        appended
    }

    unsafe fn copy_box(self, to: &Strided, from: &Strided, extent: [usize; 3]) -> Result<()> {
        let pitches = [to.row_pitch, to.slice_pitch, from.row_pitch, from.slice_pitch];
        // SAFETY: the caller vouches for both boxes.
        unsafe {
            if pitches.iter().chain(&extent).any(|&number| u32::try_from(number).is_err()) {
                return self.by_rows(extent, |piece, y, z| {
                    let (to, from) = (row(to, y, z), row(from, y, z));
                    append!(piece, zeCommandListAppendMemoryCopy(to, from, extent[0]))
                });
            }
            let [to_row, to_slice, from_row, from_slice] = pitches.map(|pitch| pitch as u32);
            let [width, height, depth] = extent.map(|size| size as u32);
            let all = &ze_copy_region_t { width, height, depth, ..Default::default() };
            let (to, from) = (address(&to.start), address(&from.start));
            append!(
                self,
                zeCommandListAppendMemoryCopyRegion(
                    to, all, to_row, to_slice, from, all, from_row, from_slice
                )
            )
        }
    }

    /// Copies between an image and host memory, in which the driver leaves no gaps.
    unsafe fn pixels(
        self,
        first: &Pixel,
        host: &Strided,
        extent @ [width, rows, slices]: [usize; 3],
        copy: impl Fn(Self, ze_image_handle_t, *mut c_void, &ze_image_region_t) -> Result<()>,
    ) -> Result<()> {
        let (image, bytes) = (first.image.raw().cast(), width * first.description.pixel);
        if (rows == 1 || host.row_pitch == bytes)
            && (slices == 1 || host.slice_pitch == bytes * rows)
        {
            return copy(self, image, address(&host.start), &region(first.origin, extent));
        }
        let [left, top, front] = first.origin;
        let piece = |piece, y, z| {
            copy(piece, image, row(host, y, z), &region([left, top + y, front + z], [width, 1, 1]))
        };
        // SAFETY: the caller vouches for the list and the events.
        unsafe { self.by_rows(extent, piece) }
    }
}
