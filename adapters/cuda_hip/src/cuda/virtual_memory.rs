//! CUDA's virtual memory management.

use std::ffi::c_int;

use urcts_adapter_core::{Change, Result};
use urcts_api::ur_virtual_mem_access_flags_t as Access;

use super::CudaDriver;
use crate::{
    calls::{call, entry},
    sys::cuda::*,
    virtual_memory::{Physical, VirtualMemory},
};

fn location(device: c_int) -> CUmemLocation {
    CUmemLocation { type_: CU_MEM_LOCATION_TYPE_DEVICE, id: device }
}

fn properties(device: c_int) -> CUmemAllocationProp {
    let (type_, location) = (CU_MEM_ALLOCATION_TYPE_PINNED, location(device));
    CUmemAllocationProp { type_, location, ..Default::default() }
}

fn protection(access: Access) -> CUmemAccess_flags {
    if access.contains(Access::READ_WRITE) {
        CU_MEM_ACCESS_FLAGS_PROT_READWRITE
    } else if access.contains(Access::READ_ONLY) {
        CU_MEM_ACCESS_FLAGS_PROT_READ
    } else {
        CU_MEM_ACCESS_FLAGS_PROT_NONE
    }
}

impl VirtualMemory for CudaDriver {
    fn granularity(&self, device: c_int) -> Result<(usize, usize)> {
        let get = |which| {
            let (library, mut bytes) = (&self.library, 0);
            let get = entry!(library.cuMemGetAllocationGranularity);
            // SAFETY: `bytes` is writable.
            unsafe { call!(self, [get](&mut bytes, &properties(device), which)) }.map(|()| bytes)
        };
        Ok((get(CU_MEM_ALLOC_GRANULARITY_MINIMUM)?, get(CU_MEM_ALLOC_GRANULARITY_RECOMMENDED)?))
    }

    fn create(&self, device: c_int, size: usize) -> Result<u64> {
        let (library, mut handle) = (&self.library, 0);
        // SAFETY: `handle` is writable.
        unsafe {
            call!(self, [entry!(library.cuMemCreate)](&mut handle, size, &properties(device), 0))
        }?;
        Ok(handle)
    }

    unsafe fn release(&self, physical: u64) {
        // SAFETY: the caller vouches for the handle.
        unsafe { self.library.cuMemRelease(physical) };
    }

    fn reserve(&self, hint: usize, size: usize) -> Result<usize> {
        let (library, mut start) = (&self.library, 0);
        let reserve = entry!(library.cuMemAddressReserve);
        // SAFETY: `start` is writable.
        unsafe { call!(self, [reserve](&mut start, size, 0, hint as CUdeviceptr, 0)) }?;
        Ok(start as usize)
    }

    unsafe fn change(
        &self,
        devices: &[c_int],
        start: usize,
        size: usize,
        change: Change<'_, Physical>,
    ) -> Result<()> {
        let (library, start) = (&self.library, start as CUdeviceptr);
        // SAFETY: the caller vouches for the range, and the array has its count.
        unsafe {
            match change {
                Change::Map(physical, offset, access) => {
                    let (page, handles) = physical.pages(offset, size)?;
                    (0..size).step_by(page).zip(handles).try_for_each(|(done, &handle)| {
                        let at = start + done as CUdeviceptr;
                        let undo = |_: &_| _ = (done > 0).then(|| library.cuMemUnmap(start, done));
                        call!(self, [entry!(library.cuMemMap)](at, page, 0, handle, 0))
                            .inspect_err(undo)
                    })?;
                    let access = Change::Access(physical, offset, access);
                    self.change(devices, start as usize, size, access)
                        .inspect_err(|_| _ = library.cuMemUnmap(start, size))
                }
                Change::Access(_, _, access) => {
                    let flags = protection(access);
                    let grant = |&device| CUmemAccessDesc { location: location(device), flags };
                    let all: Vec<_> = devices.iter().map(grant).collect();
                    call!(
                        self,
                        [entry!(library.cuMemSetAccess)](start, size, all.as_ptr(), all.len())
                    )
                }
                Change::Unmap => call!(self, [entry!(library.cuMemUnmap)](start, size)),
                Change::Free => call!(self, [entry!(library.cuMemAddressFree)](start, size)),
            }
        }
    }
}
