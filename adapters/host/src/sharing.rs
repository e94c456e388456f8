//! Memory that other processes can map, since it lies in a file.

use std::{
    ffi::c_void,
    fs::File,
    os::{
        fd::{AsRawFd, BorrowedFd, OwnedFd},
        unix::fs::FileExt,
    },
    ptr, slice,
    sync::Mutex,
};

use libc::{MAP_ANONYMOUS, MAP_FAILED, MAP_FIXED, MAP_PRIVATE, MAP_SHARED, PROT_READ, PROT_WRITE};
use urcts_adapter_core::{Device, Error, Result, Sharing, Usm, lock};
use urcts_api::ur_result_t;

use crate::{
    context::HostContext,
    memory::Block,
    virtual_memory::{Pages, failure, page_size, succeeded},
};

const READ_WRITE: i32 = PROT_READ | PROT_WRITE;

/// A USM allocation. Device USM has whole pages, which move into a file when it is first shared.
pub struct Shareable {
    file: Mutex<Option<Pages>>,
    block: Block,
}

impl Shareable {
    pub(crate) fn new(block: Block) -> Self {
        Self { file: Mutex::default(), block }
    }
}

impl Usm for Shareable {
    fn pointer(&self) -> *mut c_void {
        self.block.pointer()
    }

    fn share(&self) -> Result<(OwnedFd, usize)> {
        let (start, size, mut file) = (self.pointer(), self.block.size(), lock(&self.file));
        let pages = match &mut *file {
            Some(pages) => pages,
            None => {
                let pages = Pages::new(size)?;
                // SAFETY: the block is that large, no command is running, and only the kernel looks
                // at the bytes.
                let bytes = unsafe { slice::from_raw_parts(start.cast(), size) };
                pages.0.write_all_at(bytes, 0).map_err(failure)?;
                let (flags, file_number) = (MAP_SHARED | MAP_FIXED, pages.0.as_raw_fd());
                // SAFETY: the pages are the block's alone, and keep their content.
                let mapped = unsafe { libc::mmap(start, size, READ_WRITE, flags, file_number, 0) };
                succeeded(mapped != MAP_FAILED)?;
                file.insert(pages)
            }
        };
        Ok((pages.0.try_clone().map_err(failure)?.into(), 0))
    }
}

impl Drop for Shareable {
    /// The allocator must not get pages that another process can still write.
    fn drop(&mut self) {
        if lock(&self.file).is_some() {
            let flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED;
            // SAFETY: the pages are the block's alone, and nothing uses them any more.
            unsafe { libc::mmap(self.pointer(), self.block.size(), READ_WRITE, flags, -1, 0) };
        }
    }
}

/// A mapped part of a file.
struct Window {
    start: usize,
    length: usize,
    /// The bytes before the part, which only fill its first page.
    skipped: usize,
}

impl Usm for Window {
    fn pointer(&self) -> *mut c_void {
        (self.start + self.skipped) as *mut c_void
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        // SAFETY: `map` made this mapping, and the core keeps it while it is in use.
        unsafe { libc::munmap(self.start as *mut c_void, self.length) };
    }
}

impl<D: Device> Sharing<Self> for HostContext<D> {
    fn export(&self, Pages(file): &Pages) -> Result<OwnedFd> {
        Ok(file.try_clone().map_err(failure)?.into())
    }

    fn import(&self, file: BorrowedFd<'_>, size: usize) -> Result<Pages> {
        let file = File::from(file.try_clone_to_owned().map_err(failure)?);
        let found = file.metadata().map_err(failure)?;
        if !found.is_file() || found.len() < size as u64 {
            let why = format!("the descriptor is not that of {size} bytes of memory");
            return Err(Error::new(ur_result_t::ERROR_INVALID_VALUE, why));
        }
        Ok(Pages(file))
    }

    fn map(&self, Pages(file): &Pages, offset: usize, size: usize) -> Result<Box<dyn Usm>> {
        let skipped = offset % page_size();
        let (length, first) = (skipped + size, (offset - skipped) as i64);
        // SAFETY: without MAP_FIXED, the kernel takes only addresses that are free.
        let start = unsafe {
            libc::mmap(ptr::null_mut(), length, READ_WRITE, MAP_SHARED, file.as_raw_fd(), first)
        };
        succeeded(start != MAP_FAILED)?;
        Ok(Box::new(Window { start: start as usize, length, skipped }))
    }
}
