//! USM. Each allocation has pages of its own, so that a use after it is freed faults.

use std::{ffi::c_void, ptr};

use crate::{
    abi::{Outcome, entry_points, require},
    context::Context,
    machine::{Device, MACHINE},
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

pub struct Allocation {
    pages: Pages,
    /// The size that was asked for.
    size: usize,
    kind: ze_memory_type_t,
    device: Option<&'static Device>,
}

impl Context {
    /// Looks at the allocation that holds `address`.
    fn holding<T>(&self, address: usize, look: impl FnOnce(&Allocation) -> T) -> Option<T> {
        let allocations = self.allocations.lock().unwrap();
        let (first, allocation) = allocations.range(..=address).next_back()?;
        (address - first < allocation.size).then(|| look(allocation))
    }
}

fn allocate(
    context: &Context,
    kind: ze_memory_type_t,
    device: Option<&'static Device>,
    size: usize,
    alignment: usize,
    out: &mut usize,
) -> Outcome {
    let holds = |device: &Device| size as u64 <= device.model.largest_allocation();
    let fits = device.map_or_else(|| MACHINE.cards.iter().any(holds), holds);
    require(fits, ZE_RESULT_ERROR_UNSUPPORTED_SIZE)?;
    let possible = alignment == 0 || (alignment.is_power_of_two() && alignment <= PAGE);
    require(possible, ZE_RESULT_ERROR_UNSUPPORTED_ALIGNMENT)?;
    let pages = Pages::new(size, libc::PROT_READ | libc::PROT_WRITE)?;
    *out = pages.start();
    // New memory is not promised to be zero.
    // SAFETY: the pages are new, and have that many bytes.
    unsafe { (*out as *mut u8).write_bytes(0xcd, size.min(PAGE)) };
    context.allocations.lock().unwrap().insert(*out, Allocation { pages, size, kind, device });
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
        allocate(context, ZE_MEMORY_TYPE_HOST, None, size, alignment, out)
    }

    fn zeMemAllocDevice(
        context: &Context,
        _on_device: &c_void,
        size: usize,
        alignment: usize,
        device: &'static Device,
        out: &mut usize,
    ) {
        allocate(context, ZE_MEMORY_TYPE_DEVICE, Some(device), size, alignment, out)
    }

    fn zeMemAllocShared(
        context: &Context,
        _on_device: &c_void,
        _on_host: &c_void,
        size: usize,
        alignment: usize,
        device: Option<&'static Device>,
        out: &mut usize,
    ) {
        allocate(context, ZE_MEMORY_TYPE_SHARED, device, size, alignment, out)
    }

    fn zeMemFree(context: &Context, start: usize) {
        let freed = context.allocations.lock().unwrap().remove(&start);
        require(freed.is_some(), ZE_RESULT_ERROR_INVALID_ARGUMENT)
    }

    fn zeMemFreeExt(context: &Context, _policy: &c_void, start: usize) {
        let result = zeMemFree(context, start);
        require(result == ZE_RESULT_SUCCESS, result)
    }

    fn zeMemGetAllocProperties(
        context: &Context,
        address: usize,
        out: &mut ze_memory_allocation_properties_t,
        device: Option<&mut Option<&'static Device>>,
    ) {
        let is_mapped = context.access.lock().unwrap().contains_key(&(address / PAGE));
        let other = if is_mapped { ZE_MEMORY_TYPE_DEVICE } else { ZE_MEMORY_TYPE_UNKNOWN };
        let found = context.holding(address, |it| (it.kind, it.pages.start(), it.device));
        let (kind, start, owner) = found.unwrap_or((other, 0, None));
        (out.type_, out.id, out.pageSize) = (kind, start as u64, PAGE as u64);
        *device.unwrap_or(&mut None) = owner;
        Ok(())
    }

    fn zeMemGetAddressRange(
        context: &Context,
        address: usize,
        start: Option<&mut usize>,
        size: Option<&mut usize>,
    ) {
        let found = context.holding(address, |it| (it.pages.start(), it.size));
        let (first, length) = found.ok_or(ZE_RESULT_ERROR_UNKNOWN)?;
        *start.unwrap_or(&mut 0) = first;
        *size.unwrap_or(&mut 0) = length;
        Ok(())
    }
}
