//! Buffers and sub-buffers, and what images share with them.

use std::{ffi::c_void, ptr};

use urcts_adapter_core::{Error, Foreign, HostData, Memory, Result};
use urcts_api::{ur_mem_flags_t as Flags, ur_result_t};

use crate::{
    context::OpenClContext, convert, handle::Handle, loader::create, query::Query, sys::*,
};

pub type OpenClMemory = Handle<_cl_mem>;

/// The size of `double16`.
pub const WIDEST_VECTOR: usize = 128;

/// OpenCL's flags and host pointer for a new object.
pub fn storage(flags: Flags, host: Option<HostData>) -> (cl_mem_flags, *mut c_void) {
    let pinned = if flags.contains(Flags::ALLOC_HOST_POINTER) { CL_MEM_ALLOC_HOST_PTR } else { 0 };
    let pointer = host.map_or(ptr::null_mut(), |host| host.pointer);
    // Drivers for CPUs run kernels on the host memory as it is, however it is aligned.
    let usable =
        flags.contains(Flags::USE_HOST_POINTER) && (pointer as usize).is_multiple_of(WIDEST_VECTOR);
    let place = match host {
        None => pinned,
        Some(_) if usable => CL_MEM_USE_HOST_PTR,
        Some(_) => pinned | CL_MEM_COPY_HOST_PTR,
    };
    (convert::ACCESS.native_flags(flags) | cl_mem_flags::from(place), pointer.cast())
}

/// # Safety
/// `host` has `size` bytes, as [`HostData`] says.
pub unsafe fn buffer(
    context: &OpenClContext,
    flags: Flags,
    size: usize,
    host: Option<HostData>,
) -> Result<OpenClMemory> {
    let (flags, host) = storage(flags, host);
    // SAFETY: the context is alive, and the caller vouches for the host memory.
    unsafe { Ok(Handle::new(create!(clCreateBuffer(context.raw(), flags, size, host))?)) }
}

/// Wraps the application's object, which must be of `kind`, and gives its size.
pub fn adopt(memory: Foreign, kind: cl_mem_object_type) -> Result<(OpenClMemory, usize)> {
    Handle::adopt(memory, |memory| {
        if memory.number(CL_MEM_TYPE)? != u64::from(kind) {
            let why = "the native memory object is of another type";
            return Err(Error::new(ur_result_t::ERROR_INVALID_MEM_OBJECT, why));
        }
        let size = memory.number(CL_MEM_SIZE)? as usize;
        Ok((memory, size))
    })
}

impl Memory for OpenClMemory {
    fn part(&self, flags: Flags, origin: usize, size: usize) -> Result<Self> {
        let (access, kind) = (convert::ACCESS.native_flags(flags), CL_BUFFER_CREATE_TYPE_REGION);
        let region = cl_buffer_region { origin, size };
        let region = ptr::from_ref(&region).cast();
        // SAFETY: the buffer is alive, and the region is what this kind of part takes.
        unsafe { Ok(Self::new(create!(clCreateSubBuffer(self.raw(), access, kind, region))?)) }
    }
}
