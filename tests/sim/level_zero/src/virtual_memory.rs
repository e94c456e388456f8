//! Virtual ranges, and physical memory as files in memory.

use std::{
    fs::File,
    os::fd::{AsRawFd, FromRawFd},
    sync::Arc,
};

use crate::{
    abi::{New, Outcome, entry_points, give, require},
    context::Context,
    machine::Device,
    memory::{ANONYMOUS, PAGE, Pages},
    sys::*,
};

pub type Physical = Arc<File>;

fn protection(access: ze_memory_access_attribute_t) -> i32 {
    match access {
        ZE_MEMORY_ACCESS_ATTRIBUTE_READWRITE => libc::PROT_READ | libc::PROT_WRITE,
        ZE_MEMORY_ACCESS_ATTRIBUTE_READONLY => libc::PROT_READ,
        _ => libc::PROT_NONE,
    }
}

fn whole_pages(start: usize, size: usize) -> Outcome {
    require(size > 0, ZE_RESULT_ERROR_UNSUPPORTED_SIZE)?;
    require((start | size).is_multiple_of(PAGE), ZE_RESULT_ERROR_UNSUPPORTED_ALIGNMENT)
}

/// # Safety
/// The range is a reserved one, or part of one.
unsafe fn replace(
    start: usize,
    size: usize,
    protection: i32,
    with: Option<(&File, usize)>,
) -> Outcome {
    let (flags, file, offset) = with
        .map_or((ANONYMOUS, -1, 0), |(file, offset)| (libc::MAP_SHARED, file.as_raw_fd(), offset));
    whole_pages(start | offset, size)?;
    // SAFETY: the caller vouches that only reserved pages are displaced.
    let mapped = unsafe {
        libc::mmap(start as _, size, protection, flags | libc::MAP_FIXED, file, offset as _)
    };
    require(mapped != libc::MAP_FAILED, ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY)
}

/// Records the access to a range, or that it is not mapped.
fn note(
    context: &Context,
    start: usize,
    size: usize,
    access: Option<ze_memory_access_attribute_t>,
) {
    let (mut all, pages) = (context.access.lock().unwrap(), start / PAGE..(start + size) / PAGE);
    match access {
        Some(access) => all.extend(pages.map(|page| (page, access))),
        None => all.retain(|page, _| !pages.contains(page)),
    }
}

entry_points! {
    fn zeVirtualMemQueryPageSize(
        _context: &Context,
        _device: &Device,
        _size: usize,
        out: &mut usize,
    ) {
        *out = PAGE;
        Ok(())
    }

    fn zePhysicalMemCreate(
        _context: &Context,
        device: &Device,
        description: &ze_physical_mem_desc_t,
        out: New<Physical>,
    ) {
        whole_pages(0, description.size)?;
        let size = description.size as u64;
        require(size <= device.model.memory, ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY)?;
        // SAFETY: the name is terminated.
        let descriptor = unsafe { libc::memfd_create(c"physical".as_ptr(), libc::MFD_CLOEXEC) };
        require(descriptor >= 0, ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY)?;
        // SAFETY: the descriptor is open, and nothing else has it.
        let file = unsafe { File::from_raw_fd(descriptor) };
        file.set_len(size).map_err(|_| ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY)?;
        give(Arc::new(file), out)
    }

    fn zePhysicalMemDestroy(_context: &Context, _memory: Box<Physical>) {
        Ok(())
    }

    fn zeVirtualMemReserve(context: &Context, _hint: usize, size: usize, out: &mut usize) {
        whole_pages(0, size)?;
        let pages = Pages::new(size, libc::PROT_NONE)?;
        *out = pages.start();
        context.reservations.lock().unwrap().insert(*out, pages);
        Ok(())
    }

    fn zeVirtualMemFree(context: &Context, start: usize, _size: usize) {
        let freed = context.reservations.lock().unwrap().remove(&start);
        require(freed.is_some(), ZE_RESULT_ERROR_INVALID_ARGUMENT)
    }

    fn zeVirtualMemMap(
        context: &Context,
        start: usize,
        size: usize,
        memory: &Physical,
        offset: usize,
        access: ze_memory_access_attribute_t,
    ) {
        // SAFETY: Level Zero has the caller keep within what it reserved.
        unsafe { replace(start, size, protection(access), Some((memory, offset))) }?;
        note(context, start, size, Some(access));
        context.mappings.lock().unwrap().insert(start, memory.clone());
        Ok(())
    }

    fn zeVirtualMemUnmap(context: &Context, start: usize, size: usize) {
        // SAFETY: Level Zero has the caller keep within what it reserved.
        unsafe { replace(start, size, libc::PROT_NONE, None) }?;
        note(context, start, size, None);
        context.mappings.lock().unwrap().retain(|first, _| !(start..start + size).contains(first));
        Ok(())
    }

    fn zeVirtualMemSetAccessAttribute(
        context: &Context,
        start: usize,
        size: usize,
        access: ze_memory_access_attribute_t,
    ) {
        whole_pages(start, size)?;
        let changes = context.access.lock().unwrap().get(&(start / PAGE)) != Some(&access);
        // Intel's driver maps the range again, from the start of its physical memory.
        if changes && let Some(memory) = context.mappings.lock().unwrap().get(&start) {
            // SAFETY: Level Zero has the caller keep within what it reserved.
            unsafe { replace(start, size, protection(access), Some((memory, 0))) }?;
        }
        // SAFETY: Level Zero has the caller keep within what it reserved.
        let result = unsafe { libc::mprotect(start as _, size, protection(access)) };
        require(result == 0, ZE_RESULT_ERROR_INVALID_ARGUMENT)?;
        note(context, start, size, Some(access));
        Ok(())
    }

    fn zeVirtualMemGetAccessAttribute(
        context: &Context,
        start: usize,
        size: usize,
        access: &mut ze_memory_access_attribute_t,
        alike: &mut usize,
    ) {
        let all = context.access.lock().unwrap();
        let of = |at: usize| all.get(&(at / PAGE)).copied().unwrap_or(ZE_MEMORY_ACCESS_ATTRIBUTE_NONE);
        *access = of(start);
        *alike = (0..size).step_by(PAGE).find(|at| of(start + at) != *access).unwrap_or(size);
        Ok(())
    }
}
