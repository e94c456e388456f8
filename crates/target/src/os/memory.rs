//! Looking at addresses that may be anything.

use std::{
    ffi::c_void,
    io::{self, PipeReader, PipeWriter, Read},
    mem::MaybeUninit,
    os::fd::AsRawFd,
};

/// Reads words at addresses that may be anything. The kernel copies them, so a bad one is only an error.
pub struct Memory(PipeReader, PipeWriter);

impl Memory {
    pub fn new() -> io::Result<Self> {
        io::pipe().map(|(reader, writer)| Self(reader, writer))
    }

    pub fn word(&self, address: usize) -> io::Result<Option<usize>> {
        let mut bytes = [0; size_of::<usize>()];
        // An aligned word lies in one page, so it is written whole or not at all.
        if !address.is_multiple_of(bytes.len()) {
            return Ok(None);
        }
        // SAFETY: `write` only reads the memory, and gives `EFAULT` where it cannot.
        if unsafe { libc::write(self.1.as_raw_fd(), address as *const c_void, bytes.len()) } < 0 {
            let error = io::Error::last_os_error();
            let is_unreadable = error.raw_os_error() == Some(libc::EFAULT);
            return if is_unreadable { Ok(None) } else { Err(error) };
        }
        (&self.0).read_exact(&mut bytes)?;
        Ok(Some(usize::from_ne_bytes(bytes)))
    }
}

pub fn is_in_a_library(address: usize) -> bool {
    // SAFETY: `dladdr` only looks the address up, and has room for its answer.
    unsafe { libc::dladdr(address as *const c_void, MaybeUninit::uninit().as_mut_ptr()) != 0 }
}
