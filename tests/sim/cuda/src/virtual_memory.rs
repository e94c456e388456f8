//! Virtual memory. Physical memory is a file in memory, and all devices share one access to it.

use std::{
    ffi::{c_int, c_uint},
    fs::File,
    os::fd::{AsRawFd, FromRawFd},
    sync::Arc,
};

use crate::{
    device::card,
    handles::Table,
    memory::{Kind, Region},
    status::*,
};

const PAGE: usize = 2 << 20;

static PHYSICAL: Table<Arc<File>> = Table::new();

/// The start of a `CUmemAllocationProp`.
#[repr(C)]
struct Properties {
    kind: c_uint,
    handle_types: c_uint,
    location: c_uint,
    device: c_int,
}

/// A `CUmemAccessDesc`.
#[repr(C)]
struct Access {
    location: c_uint,
    device: c_int,
    flags: c_int,
}

fn device(properties: Option<&Properties>) -> Result<c_int> {
    let pinned_on_a_device = properties.filter(|it| it.kind == 1 && it.location == 1);
    Ok(pinned_on_a_device.ok_or(INVALID_VALUE)?.device)
}

fn whole_pages(start: usize, size: usize) -> Result {
    require(size > 0 && (start | size).is_multiple_of(PAGE), INVALID_VALUE)
}

fn reserved(start: usize, size: usize) -> Result {
    whole_pages(start, size)?;
    require(Region::around(start, size)?.is_some_and(|it| it.kind == Kind::Reserved), INVALID_VALUE)
}

/// Leaves the range with no access.
fn replace(start: usize, size: usize, flags: c_int, file: c_int) -> Result {
    reserved(start, size)?;
    // SAFETY: the range is reserved for such mappings.
    let got = unsafe {
        libc::mmap(start as *mut _, size, libc::PROT_NONE, flags | libc::MAP_FIXED, file, 0)
    };
    require(got != libc::MAP_FAILED, OUT_OF_MEMORY)
}

export! {
    fn cuMemGetAllocationGranularity(bytes: Out<usize>, properties: Option<&Properties>, which: c_uint) {
        card(device(properties)?)?;
        require(which <= 1, INVALID_VALUE).and_then(|()| put(bytes, PAGE))
    }

    fn cuMemAddressReserve(start: Out<usize>, size: usize, _alignment: usize, hint: usize, _flags: u64) {
        whole_pages(hint, size)?;
        Region::create(start, Kind::Reserved, size, PAGE)
    }

    fn cuMemAddressFree(start: usize, size: usize) {
        reserved(start, size)?;
        Region::free(start, &[Kind::Reserved])
    }

    fn cuMemCreate(handle: Out<usize>, size: usize, properties: Option<&Properties>, _flags: u64) {
        whole_pages(0, size)?;
        require(size <= card(device(properties)?)?.free_memory(), OUT_OF_MEMORY)?;
        // SAFETY: the name is a string.
        let descriptor = unsafe { libc::memfd_create(c"physical".as_ptr(), libc::MFD_CLOEXEC) };
        require(descriptor >= 0, OUT_OF_MEMORY)?;
        // SAFETY: nothing else has the new descriptor.
        let file = unsafe { File::from_raw_fd(descriptor) };
        file.set_len(size as u64).map_err(|_| OUT_OF_MEMORY)?;
        PHYSICAL.create(handle, Arc::new(file))
    }

    fn cuMemRelease(handle: usize) {
        PHYSICAL.destroy(handle)
    }

    fn cuMemMap(start: usize, size: usize, offset: usize, handle: usize, _flags: u64) {
        let file = PHYSICAL.get(handle)?;
        let whole = file.metadata().is_ok_and(|it| it.len() == size as u64);
        require(offset == 0 && whole, NOT_SUPPORTED)?;
        replace(start, size, libc::MAP_SHARED, file.as_raw_fd())
    }

    fn cuMemUnmap(start: usize, size: usize) {
        replace(start, size, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS, -1)
    }

    fn cuMemSetAccess(start: usize, size: usize, first: Option<&Access>, count: usize) {
        reserved(start, size)?;
        let access = first.filter(|it| count > 0 && it.location == 1).ok_or(INVALID_VALUE)?;
        card(access.device)?;
        // SAFETY: the range is reserved. The driver's flags are numbered as the system's are.
        require(unsafe { libc::mprotect(start as *mut _, size, access.flags) } == 0, INVALID_VALUE)
    }
}
