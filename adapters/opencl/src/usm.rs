//! USM, through `cl_intel_unified_shared_memory`.

use std::{ffi::c_void, ptr};

use urcts_adapter_core::{Error, Result, Usm, UsmKind};
use urcts_api::ur_result_t as Code;

use crate::{
    context::OpenClContext,
    device::OpenClDevice,
    error::meaning,
    loader::{call, create},
    memory::WIDEST_VECTOR,
    sys::*,
};

pub struct OpenClUsm {
    address: usize,
    context: OpenClContext,
}

impl OpenClUsm {
    pub(crate) fn new(
        context: &OpenClContext,
        kind: UsmKind,
        device: &OpenClDevice,
        size: usize,
        alignment: usize,
    ) -> Result<Self> {
        // The spec refuses it, though Intel's CPU driver does not.
        if alignment > WIDEST_VECTOR {
            let why = format!("no type of the device is aligned to {alignment} bytes");
            return Err(Error::new(Code::ERROR_INVALID_VALUE, why));
        }
        let (raw, device, usm) = (context.raw(), device.id.raw(), context.extensions());
        let (plain, align) = (ptr::null(), alignment as cl_uint);
        // SAFETY: the context and the device are alive, and the properties may be null.
        let pointer = unsafe {
            match kind {
                UsmKind::Host => create!(clHostMemAllocINTEL(raw, plain, size, align) in usm),
                UsmKind::Device => {
                    create!(clDeviceMemAllocINTEL(raw, device, plain, size, align) in usm)
                }
                UsmKind::Shared => {
                    create!(clSharedMemAllocINTEL(raw, device, plain, size, align) in usm)
                }
            }
        };
        let pointer =
            pointer.map_err(meaning(CL_INVALID_BUFFER_SIZE, Code::ERROR_INVALID_USM_SIZE))?;
        if pointer.is_null() {
            return Err(Error::new(Code::ERROR_OUT_OF_RESOURCES, "the driver allocated nothing"));
        }
        Ok(Self { address: pointer as usize, context: context.clone() })
    }
}

impl Usm for OpenClUsm {
    fn pointer(&self) -> *mut c_void {
        self.address as *mut c_void
    }
}

impl Drop for OpenClUsm {
    fn drop(&mut self) {
        let (context, usm) = (self.context.raw(), self.context.extensions());
        // SAFETY: the allocation is of this context. A failure leaves nothing to undo.
        let _ = unsafe { call!(clMemBlockingFreeINTEL(context, self.pointer()) in usm) };
    }
}
