//! Buffers, images and USM, all of which are plain memory.

use std::{
    alloc::{self, Layout},
    ffi::c_void,
    sync::Arc,
};

use urcts_adapter_core::{HostData, Memory, Result};
use urcts_api::{ur_mem_flags_t, ur_result_t};

use crate::{image::Pixels, native::Shared};

/// An allocation.
pub struct Block {
    start: usize,
    layout: Layout,
}

impl Block {
    /// The size of the widest vector.
    pub(crate) const ALIGNMENT: usize = 128;

    pub(crate) fn new(size: usize) -> Result<Self> {
        Self::in_units(size, Self::ALIGNMENT)
    }

    /// It starts and ends at a multiple of `unit`, a power of two.
    pub(crate) fn in_units(size: usize, unit: usize) -> Result<Self> {
        let exhausted = ur_result_t::ERROR_OUT_OF_HOST_MEMORY;
        let layout =
            Layout::from_size_align(size.max(1), unit).map_err(|_| exhausted)?.pad_to_align();
        // SAFETY: the size is not zero.
        let start = unsafe { alloc::alloc(layout) } as usize;
        if start == 0 { Err(exhausted.into()) } else { Ok(Self { start, layout }) }
    }

    pub(crate) fn size(&self) -> usize {
        self.layout.size()
    }

    pub(crate) fn pointer(&self) -> *mut c_void {
        self.start as *mut c_void
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        // SAFETY: `new` allocated it with this layout.
        unsafe { alloc::dealloc(self.start as *mut u8, self.layout) };
    }
}

/// The start and the layout of a box of bytes.
#[derive(Clone, Copy)]
pub struct Rows {
    pub(crate) start: usize,
    pub(crate) row_pitch: usize,
    pub(crate) slice_pitch: usize,
}

impl Rows {
    /// The same layout from another byte, row and slice.
    pub(crate) fn at(self, [byte, row, slice]: [usize; 3]) -> Self {
        Self { start: self.start + byte + row * self.row_pitch + slice * self.slice_pitch, ..self }
    }

    /// # Safety
    /// Both hold a box of `extent`, and nothing else is writing either.
    pub(crate) unsafe fn copy_from(self, from: Self, [bytes, rows, slices]: [usize; 3]) {
        for line in (0..slices).flat_map(|slice| (0..rows).map(move |row| [0, row, slice])) {
            // SAFETY: the caller vouches for each row, and the copy allows an overlap.
            unsafe {
                std::ptr::copy(
                    from.at(line).start as *const u8,
                    self.at(line).start as *mut u8,
                    bytes,
                )
            };
        }
    }
}

pub type HostMemory = Shared<Region>;

/// The bytes of a buffer or an image.
pub struct Region {
    pub(crate) rows: Rows,
    /// What a kernel needs to know of an image.
    pub(crate) pixels: Option<Pixels>,
    /// `None` if they are the application's.
    block: Option<Arc<Block>>,
}

impl Region {
    /// # Safety
    /// `host` holds a box of `extent`, as [`HostData`] says.
    pub(crate) unsafe fn create(
        flags: ur_mem_flags_t,
        extent: [usize; 3],
        pixels: Option<Pixels>,
        host: Option<HostData>,
    ) -> Result<HostMemory> {
        let host = host.map(|HostData { pointer, row_pitch, slice_pitch }| Rows {
            start: pointer as usize,
            row_pitch,
            slice_pitch,
        });
        let (row_pitch, slice_pitch) = (extent[0], extent[0] * extent[1]);
        // A kernel may count on a buffer's alignment, so other host memory is only a copy.
        if let Some(rows) = host.filter(|rows| rows.start.is_multiple_of(Block::ALIGNMENT))
            && flags.contains(ur_mem_flags_t::USE_HOST_POINTER)
        {
            return Ok(Shared::new(Self { rows, pixels, block: None }));
        }
        let block = Block::new(slice_pitch * extent[2])?;
        let rows = Rows { start: block.start, row_pitch, slice_pitch };
        if let Some(host) = host {
            // SAFETY: the block is new and of that size, and the caller vouches for the rest.
            unsafe { rows.copy_from(host, extent) };
        }
        Ok(Shared::new(Self { rows, pixels, block: Some(Arc::new(block)) }))
    }
}

impl Memory for HostMemory {
    fn part(&self, _: ur_mem_flags_t, origin: usize, size: usize) -> Result<Self> {
        if !origin.is_multiple_of(Block::ALIGNMENT) {
            return Err(ur_result_t::ERROR_MISALIGNED_SUB_BUFFER_OFFSET.into());
        }
        let rows = Rows { start: self.rows.start + origin, row_pitch: size, slice_pitch: size };
        Ok(Shared::new(Region { rows, pixels: None, block: self.block.clone() }))
    }
}
