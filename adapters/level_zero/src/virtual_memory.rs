//! Virtual ranges and physical memory.

use std::{ffi::c_void, ptr};

use urcts_adapter_core::{Change, Result};
use urcts_api::ur_virtual_mem_access_flags_t as Access;

use crate::{
    context::Shared,
    device::ZeDevice,
    handle::{Handle, create},
    loader::{blank, call, filled},
    sys::*,
};

const LARGEST_PAGE: usize = 2 << 20;

pub type Physical = Handle<_ze_physical_mem_handle_t>;

/// What an allocation of `size` must be a multiple of.
pub fn page_size(context: &Shared, device: &ZeDevice, size: usize) -> Result<usize> {
    let (loader, context) = (context.loader, context.handle.raw);
    // SAFETY: the handles are live, and the output is writable.
    filled(0, |out| unsafe {
        call!(loader, zeVirtualMemQueryPageSize(context, device.handle, size.max(1), out))
    })
}

pub fn physical(context: &Shared, device: &ZeDevice, size: usize) -> Result<Physical> {
    let (loader, context) = (context.loader, context.handle.raw);
    let mut description = blank!(ze_physical_mem_desc_t, ZE_STRUCTURE_TYPE_PHYSICAL_MEM_DESC);
    description.size = size;
    // SAFETY: the description is tagged, and the core keeps the context for the memory.
    unsafe {
        create!(
            loader,
            zePhysicalMemCreate(context, device.handle, &mut description),
            zePhysicalMemDestroy(context)
        )
    }
}

pub fn reserve(context: &Shared, hint: *const c_void, size: usize) -> Result<*mut c_void> {
    let near = |hint: *const c_void| {
        // SAFETY: the context is live, the hint is not read, and the output is writable.
        filled(ptr::null_mut(), |out| unsafe {
            call!(context.loader, zeVirtualMemReserve(context.handle.raw, hint, size, out))
        })
    };
    // The validation layer of loader 1.8 refuses null. An address that is taken means the same.
    near(hint).or_else(|error| match error.native() as ze_result_t {
        ZE_RESULT_ERROR_INVALID_NULL_POINTER => {
            near(ptr::from_ref(context).map_addr(|at| at & !(LARGEST_PAGE - 1)).cast())
        }
        _ => Err(error),
    })
}

/// # Safety
/// The range is reserved, and nothing uses it in a way that the change forbids.
pub unsafe fn change(
    context: &Shared,
    start: *const c_void,
    size: usize,
    change: Change<'_, Physical>,
) -> Result<()> {
    let (loader, context) = (context.loader, context.handle.raw);
    // SAFETY: the handles are live, and the caller vouches for the range.
    unsafe {
        match change {
            Change::Map(memory, offset, flags) => {
                let access = attribute(flags);
                call!(loader, zeVirtualMemMap(context, start, size, memory.raw, offset, access))
            }
            Change::Access(_, 0, flags) => {
                call!(
                    loader,
                    zeVirtualMemSetAccessAttribute(context, start, size, attribute(flags))
                )
            }
            // Intel's driver changes the access by mapping again, and forgets the offset.
            Change::Access(memory, offset, flags) => {
                let access = attribute(flags);
                call!(loader, zeVirtualMemUnmap(context, start, size))?;
                call!(loader, zeVirtualMemMap(context, start, size, memory.raw, offset, access))
            }
            Change::Unmap => call!(loader, zeVirtualMemUnmap(context, start, size)),
            Change::Free => call!(loader, zeVirtualMemFree(context, start, size)),
        }
    }
}

fn attribute(flags: Access) -> ze_memory_access_attribute_t {
    match flags {
        _ if flags.contains(Access::READ_WRITE) => ZE_MEMORY_ACCESS_ATTRIBUTE_READWRITE,
        _ if flags.contains(Access::READ_ONLY) => ZE_MEMORY_ACCESS_ATTRIBUTE_READONLY,
        _ => ZE_MEMORY_ACCESS_ATTRIBUTE_NONE,
    }
}
