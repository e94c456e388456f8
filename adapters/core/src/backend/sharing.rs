//! What a back end provides that shares memory with other processes and APIs.

use std::os::fd::{BorrowedFd, OwnedFd};

use super::{Context, Usm};
use crate::Result;

/// Turns physical memory into a file and back.
pub trait Sharing<C: Context> {
    /// A new descriptor of the file that holds `physical`.
    fn export(&self, physical: &C::Physical) -> Result<OwnedFd>;

    /// The memory in a file that has at least `size` bytes. It keeps a descriptor of its own.
    fn import(&self, file: BorrowedFd<'_>, size: usize) -> Result<C::Physical>;

    /// A part of `physical`, which lies within it, as USM that the host can use too. It may outlive
    /// `physical`, and is aligned as `offset` is, up to a page.
    fn map(&self, physical: &C::Physical, offset: usize, size: usize) -> Result<Box<dyn Usm>>;
}
