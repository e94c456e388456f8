//! Buffers and sub-buffers. Level Zero has neither, so a buffer is USM and its native handle is its
//! address.

use std::{ffi::c_void, ptr};

use urcts_adapter_core::{Error, Foreign, Memory, Native, Result, UsmKind};
use urcts_api::{ur_mem_flags_t, ur_result_t};

use crate::{
    context::Shared,
    handle::{Handle, adopt},
    loader::{call, filled},
    sys::*,
    usm::ZeUsm,
};

/// Of every buffer, in bytes: enough for sixteen 64-bit lanes.
pub const ALIGNMENT: usize = 128;

pub enum ZeMemory {
    Buffer(ZeUsm),
    /// An address within a buffer, which the core keeps.
    Part(usize),
    Image(Handle<_ze_image_handle_t>),
}

impl ZeMemory {
    /// Only host memory is sure to be within reach of several devices.
    pub(crate) fn buffer(context: &Shared, flags: ur_mem_flags_t, size: usize) -> Result<Self> {
        let on_host =
            context.devices.len() > 1 || flags.contains(ur_mem_flags_t::ALLOC_HOST_POINTER);
        let kind = if on_host { UsmKind::Host } else { UsmKind::Device };
        ZeUsm::new(context, kind, &context.devices[0], size, ALIGNMENT).map(Self::Buffer)
    }

    /// The buffer runs to the end of the allocation.
    pub(crate) fn adopt(context: &Shared, buffer: Foreign) -> Result<(Self, usize)> {
        let (loader, context) = (context.loader, context.handle.raw);
        // SAFETY: the driver only looks the address up, and the outputs are writable.
        let range = filled((ptr::null_mut(), 0), |(start, size)| unsafe {
            call!(loader, zeMemGetAddressRange(context, buffer.native() as _, start, size))
        });
        let invalid = |why| Error::new(ur_result_t::ERROR_INVALID_VALUE, why);
        let (start, size) =
            range.map_err(|_| invalid("the address is not of the context's USM"))?;
        let offset = buffer.native() - start as usize;
        if buffer.is_owned() && offset != 0 {
            return Err(invalid("only a whole allocation can be handed over"));
        }
        // SAFETY: it is an allocation of the context, which the core keeps for it.
        let memory = unsafe { adopt!(loader, buffer, zeMemFree(context)) }?;
        Ok((Self::Buffer(ZeUsm(memory)), size - offset))
    }

    /// A buffer's address, or an image's handle: what a kernel takes for it.
    pub(crate) fn raw(&self) -> *mut c_void {
        match self {
            Self::Buffer(usm) => usm.0.raw,
            Self::Part(address) => *address as _,
            Self::Image(image) => image.raw.cast(),
        }
    }
}

impl Native for ZeMemory {
    fn native(&self) -> Option<usize> {
        Some(self.raw() as usize)
    }
}

impl Memory for ZeMemory {
    fn part(&self, _: ur_mem_flags_t, origin: usize, _: usize) -> Result<Self> {
        Ok(Self::Part(self.raw() as usize + origin))
    }
}
