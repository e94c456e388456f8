//! Virtual memory, which is the kernel's.

use std::{
    ffi::c_void,
    fs::File,
    io,
    os::fd::{AsRawFd, FromRawFd},
};

use libc::{
    MAP_ANONYMOUS, MAP_FAILED, MAP_FIXED, MAP_NORESERVE, MAP_PRIVATE, MAP_SHARED, PROT_NONE,
    PROT_READ, PROT_WRITE,
};
use urcts_adapter_core::{Change, Error, Result};
use urcts_api::{ur_result_t, ur_virtual_mem_access_flags_t as Access};

const RESERVED: i32 = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

/// Physical memory: a file that exists only in memory.
pub struct Pages(pub(crate) File);

impl Pages {
    pub(crate) fn new(size: usize) -> Result<Self> {
        // SAFETY: the name is a terminated string.
        let descriptor = unsafe { libc::memfd_create(c"urcts-host".as_ptr(), libc::MFD_CLOEXEC) };
        succeeded(descriptor >= 0)?;
        // SAFETY: the descriptor is new, and nothing else owns it.
        let file = unsafe { File::from_raw_fd(descriptor) };
        file.set_len(size as u64).map_err(failure)?;
        Ok(Self(file))
    }
}

pub fn page_size() -> usize {
    // SAFETY: asking for a setting has no precondition.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
}

pub fn reserve(hint: *const c_void, size: usize) -> Result<*mut c_void> {
    // SAFETY: without MAP_FIXED, the kernel takes only addresses that are free.
    let start = unsafe { libc::mmap(hint.cast_mut(), size, PROT_NONE, RESERVED, -1, 0) };
    succeeded(start != MAP_FAILED).map(|()| start)
}

/// # Safety
/// The range lies within one that [`reserve`] gave, and nothing uses it as the change forbids.
pub unsafe fn change(start: *mut c_void, size: usize, change: Change<'_, Pages>) -> Result<()> {
    // SAFETY: the caller vouches that the range is ours to change.
    succeeded(unsafe {
        match change {
            Change::Map(Pages(file), offset, access) => {
                libc::mmap(
                    start,
                    size,
                    protection(access),
                    MAP_SHARED | MAP_FIXED,
                    file.as_raw_fd(),
                    offset as i64,
                ) != MAP_FAILED
            }
            Change::Access(_, _, access) => libc::mprotect(start, size, protection(access)) == 0,
            Change::Unmap => {
                libc::mmap(start, size, PROT_NONE, RESERVED | MAP_FIXED, -1, 0) != MAP_FAILED
            }
            Change::Free => libc::munmap(start, size) == 0,
        }
    })
}

fn protection(access: Access) -> libc::c_int {
    match access {
        _ if access.contains(Access::READ_WRITE) => PROT_READ | PROT_WRITE,
        _ if access.contains(Access::READ_ONLY) => PROT_READ,
        _ => PROT_NONE,
    }
}

pub(crate) fn succeeded(success: bool) -> Result<()> {
    if success { Ok(()) } else { Err(failure(io::Error::last_os_error())) }
}

pub(crate) fn failure(error: io::Error) -> Error {
    let code = match error.kind() {
        io::ErrorKind::InvalidInput => ur_result_t::ERROR_INVALID_VALUE,
        _ => ur_result_t::ERROR_OUT_OF_RESOURCES,
    };
    Error::driver(code, error.raw_os_error().unwrap_or(0), error.to_string())
}
