//! A recorded command, which owns what a [`Command`] only borrows.

use std::{ffi::c_void, sync::Arc};

use urcts_api::{ur_result_t as Code, *};

use crate::{
    Argument, Backend, Command, Place, Range, Result, Strided, launch::Kept, layout::Layout,
    memory::MemoryObject, program::KernelObject, staging::Staging,
};

pub(crate) enum Step<B: Backend> {
    Marker,
    Copy { to: Spot<B>, from: Spot<B>, size: usize },
    CopyBox { to: (Spot<B>, Layout), from: (Spot<B>, Layout), extent: [usize; 3] },
    Fill { to: Spot<B>, pattern: Vec<u8>, size: usize },
    Prefetch { start: usize, size: usize, flags: ur_usm_migration_flags_t },
    Advise { start: usize, size: usize, advice: ur_usm_advice_flags_t },
    Launch(Launch<B>),
}

/// Where bytes start.
pub(crate) enum Spot<B: Backend> {
    Buffer(Arc<MemoryObject<B>>, usize),
    Address(usize),
    Staged(Arc<Staging>),
}

pub(crate) struct Launch<B: Backend> {
    pub kernel: Arc<KernelObject<B>>,
    /// Those that an update may choose, the first one included.
    pub choices: Vec<Arc<KernelObject<B>>>,
    pub range: Range,
    pub arguments: Vec<Arc<Kept<B>>>,
}

impl<B: Backend> Spot<B> {
    pub fn range(buffer: &MemoryObject<B>, offset: usize, size: usize) -> Result<Self> {
        buffer.range(offset, size).map(|_| Self::Buffer(buffer.share(), offset))
    }

    fn place(&self) -> Place<'_, B::Context> {
        match self {
            Self::Buffer(buffer, offset) => Place::Buffer(&buffer.driver, *offset),
            Self::Address(address) => Place::Pointer(*address as *mut u8),
            Self::Staged(staging) => Place::Pointer(staging.pointer()),
        }
    }
}

fn strided<B: Backend>((spot, layout): &(Spot<B>, Layout)) -> Strided<'_, B::Context> {
    Strided { start: spot.place(), row_pitch: layout.row_pitch, slice_pitch: layout.slice_pitch }
}

impl<B: Backend> Step<B> {
    /// The queue is not known yet, so only what every back end can fill stays a fill.
    pub fn fill(to: Spot<B>, pattern: &[u8], size: usize) -> Result<Self> {
        if pattern.is_empty() || !size.is_multiple_of(pattern.len()) {
            return Err(Code::ERROR_INVALID_SIZE.into());
        }
        let start = match to.place() {
            Place::Buffer(_, offset) => offset,
            Place::Pointer(pointer) => pointer as usize,
        };
        Ok(match pattern.len() {
            unit @ (1 | 2 | 4) if start.is_multiple_of(unit) => {
                Self::Fill { to, pattern: pattern.to_vec(), size }
            }
            _ => Self::Copy { to, from: Spot::Staged(Staging::repeating(pattern, size)?), size },
        })
    }

    /// What [`Self::command`] needs to borrow.
    pub fn arguments(&self) -> Vec<Argument<'_, B::Context>> {
        let Self::Launch(launch) = self else { return Vec::new() };
        launch.arguments.iter().map(|kept| kept.lend()).collect()
    }

    pub fn command<'a>(
        &'a self,
        arguments: &'a [Argument<'a, B::Context>],
    ) -> Command<'a, B::Context> {
        match *self {
            Self::Marker | Self::Copy { size: 0, .. } | Self::Fill { size: 0, .. } => {
                Command::Marker
            }
            Self::Copy { ref to, ref from, size } => {
                Command::Copy { to: to.place(), from: from.place(), size }
            }
            Self::CopyBox { ref to, ref from, extent } => {
                Command::CopyBox { to: strided(to), from: strided(from), extent }
            }
            Self::Fill { ref to, ref pattern, size } => {
                Command::Fill { to: to.place(), pattern, size }
            }
            Self::Prefetch { start, size, flags } => {
                Command::Prefetch { start: start as *const c_void, size, flags }
            }
            Self::Advise { start, size, advice } => {
                Command::Advise { start: start as *const c_void, size, advice }
            }
            Self::Launch(Launch { ref kernel, range, .. }) => {
                Command::Launch { kernel: &kernel.driver, range, arguments, cooperative: false }
            }
        }
    }
}
