//! The commands that a queue runs. Every function of the API that enqueues comes down to one.

use std::{cmp::Ordering, ffi::c_void};

use urcts_api::{ur_result_t, ur_usm_advice_flags_t, ur_usm_migration_flags_t};

use super::Context;
use crate::{Error, Result};

/// One command. Its ranges are within their objects, and none is empty.
#[allow(missing_docs, reason = "the members' names say what they are")]
pub enum Command<'a, C: Context> {
    /// Completes after its wait list or, if that is empty, after every earlier command.
    Marker,
    /// A marker for which every later command waits.
    Barrier,
    /// Copies bytes.
    Copy { to: Place<'a, C>, from: Place<'a, C>, size: usize },
    /// Copies a box of bytes, rows and slices.
    CopyBox { to: Strided<'a, C>, from: Strided<'a, C>, extent: [usize; 3] },
    /// Repeats a pattern, which is good only during the call.
    Fill { to: Place<'a, C>, pattern: &'a [u8], size: usize },
    /// Copies pixels to host memory. The pitches are steps of the extent's second and third number.
    ReadImage { to: Strided<'a, C>, from: Pixel<'a, C>, extent: [usize; 3] },
    /// Copies pixels from host memory.
    WriteImage { to: Pixel<'a, C>, from: Strided<'a, C>, extent: [usize; 3] },
    /// Copies pixels between images.
    CopyImage { to: Pixel<'a, C>, from: Pixel<'a, C>, extent: [usize; 3] },
    /// A hint. Where it does not apply, it still waits for its list and does nothing.
    Prefetch { start: *const c_void, size: usize, flags: ur_usm_migration_flags_t },
    /// A hint, as `Prefetch` is.
    Advise { start: *const c_void, size: usize, advice: ur_usm_advice_flags_t },
    /// Runs a kernel. The arguments are good only during the call.
    Launch {
        kernel: &'a C::Kernel,
        range: Range,
        arguments: &'a [Argument<'a, C>],
        cooperative: bool,
    },
}

/// Where bytes start.
pub enum Place<'a, C: Context> {
    /// In a buffer, at an offset.
    Buffer(&'a C::Memory, usize),
    /// In ordinary host memory, in USM or in a mapped virtual range.
    Pointer(*mut u8),
}

/// Where a box starts, and how it is laid out.
pub struct Strided<'a, C: Context> {
    /// Its first byte.
    pub start: Place<'a, C>,
    /// The bytes from one row to the next.
    pub row_pitch: usize,
    /// The bytes from one slice to the next.
    pub slice_pitch: usize,
}

/// A pixel of an image.
pub struct Pixel<'a, C: Context> {
    /// The image.
    pub image: &'a C::Memory,
    /// Its description.
    pub description: &'a super::Image,
    /// The pixel's coordinates.
    pub origin: [usize; 3],
}

/// A kernel's argument. They come in the order of its parameters.
pub enum Argument<'a, C: Context> {
    /// A value.
    Value(&'a [u8]),
    /// A USM pointer.
    Pointer(*const c_void),
    /// A buffer or an image; `None` for a null pointer.
    Memory(Option<&'a C::Memory>),
    /// So many bytes of local memory.
    Local(usize),
    /// A sampler.
    Sampler(&'a C::Sampler),
}

impl<C: Context> Argument<'_, C> {
    /// Refuses a launch that has not one argument for each of so many `parameters`.
    pub fn check_count(arguments: &[Self], parameters: usize) -> Result<()> {
        let code = match arguments.len().cmp(&parameters) {
            Ordering::Less => ur_result_t::ERROR_INVALID_KERNEL_ARGS,
            Ordering::Equal => return Ok(()),
            Ordering::Greater => ur_result_t::ERROR_INVALID_KERNEL_ARGUMENT_INDEX,
        };
        Err(Error::new(
            code,
            format!("the kernel has {parameters} arguments, not {}", arguments.len()),
        ))
    }
}

/// The work-items of a launch. In an unused dimension the offset is 0 and the sizes are 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Range {
    /// 1, 2 or 3.
    pub dimensions: u32,
    /// The first global ID.
    pub offset: [usize; 3],
    /// The number of work-items, a multiple of `local` unless the kernel
    /// [runs non-uniform groups](super::Kernel::runs_non_uniform_groups).
    pub global: [usize; 3],
    /// The size of a work-group, within the kernel's [`Limits`].
    pub local: [usize; 3],
}

/// What work-groups a kernel can have on a device.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limits {
    /// The most work-items in one.
    pub group: usize,
    /// The most in each dimension.
    pub dimensions: [usize; 3],
    /// The size that the kernel requires.
    pub required: Option<[usize; 3]>,
}
