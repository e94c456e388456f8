//! USM. Each allocation has pages of its own, so that a use after it is freed faults.

use std::{ffi::c_void, ptr};

use crate::{
    abi::{Outcome, entry_points, require},
    context::Context,
    machine::Device,
    sys::*,
};

/// Of a device, and also the largest alignment.
pub const PAGE: usize = 64 << 10;

/// Address space that starts on a device's page.
pub struct Pages {
    mapping: usize,
    length: usize,
}

pub const ANONYMOUS: i32 = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;

impl Pages {
    pub fn new(size: usize, protection: i32) -> Result<Self, ze_result_t> {
        require(size > 0, ZE_RESULT_ERROR_UNSUPPORTED_SIZE)?;
        let length = size.saturating_add(PAGE);
        // SAFETY: a new mapping displaces nothing.
        let mapping = unsafe { libc::mmap(ptr::null_mut(), length, protection, ANONYMOUS, -1, 0) };
        require(mapping != libc::MAP_FAILED, ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY)?;
        Ok(Self { mapping: mapping as usize, length })
    }

    pub fn start(&self) -> usize {
        self.mapping.next_multiple_of(PAGE)
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        // SAFETY: the mapping is this object's alone.
        unsafe { libc::munmap(self.mapping as _, self.length) };
    }
}

fn allocate(
    context: &Context,
    device: Option<&Device>,
    size: usize,
    alignment: usize,
    out: &mut usize,
) -> Outcome {
    let fits = device.is_none_or(|device| size as u64 <= device.model.largest_allocation());
    require(fits, ZE_RESULT_ERROR_UNSUPPORTED_SIZE)?;
    let possible = alignment == 0 || (alignment.is_power_of_two() && alignment <= PAGE);
    require(possible, ZE_RESULT_ERROR_UNSUPPORTED_ALIGNMENT)?;
    let pages = Pages::new(size, libc::PROT_READ | libc::PROT_WRITE)?;
    *out = pages.start();
    // New memory is not promised to be zero.
    // SAFETY: the pages are new, and have that many bytes.
    unsafe { (*out as *mut u8).write_bytes(0xcd, size.min(PAGE)) };
    context.allocations.lock().unwrap().insert(*out, (pages, size));
    Ok(())
}

entry_points! {
    fn zeMemAllocHost(
        context: &Context,
        _on_host: &c_void,
        size: usize,
        alignment: usize,
        out: &mut usize,
    ) {
        allocate(context, None, size, alignment, out)
    }

    fn zeMemAllocDevice(
        context: &Context,
        _on_device: &c_void,
        size: usize,
        alignment: usize,
        device: &Device,
        out: &mut usize,
    ) {
        allocate(context, Some(device), size, alignment, out)
    }

    fn zeMemAllocShared(
        context: &Context,
        _on_device: &c_void,
        _on_host: &c_void,
        size: usize,
        alignment: usize,
        device: Option<&Device>,
        out: &mut usize,
    ) {
        allocate(context, device, size, alignment, out)
    }

    fn zeMemFree(context: &Context, start: usize) {
        let freed = context.allocations.lock().unwrap().remove(&start);
        require(freed.is_some(), ZE_RESULT_ERROR_INVALID_ARGUMENT)
    }

    fn zeMemGetAddressRange(
        context: &Context,
        address: usize,
        start: Option<&mut usize>,
        size: Option<&mut usize>,
    ) {
        let allocations = context.allocations.lock().unwrap();
        let (&first, &(_, length)) = (allocations.range(..=address).next_back())
            .filter(|(first, (_, length))| address - *first < *length)
            .ok_or(ZE_RESULT_ERROR_UNKNOWN)?;
        *start.unwrap_or(&mut 0) = first;
        *size.unwrap_or(&mut 0) = length;
        Ok(())
    }
}
