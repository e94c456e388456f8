//! USM allocations, which buffers are made of too.

use std::ffi::c_void;

use urcts_adapter_core::{Result, Usm, UsmKind};

use crate::{
    context::Shared,
    device::ZeDevice,
    handle::{Handle, create},
    loader::blank,
    sys::*,
};

pub struct ZeUsm(pub(crate) Handle<c_void>);

impl ZeUsm {
    pub(crate) fn new(
        context: &Shared,
        kind: UsmKind,
        device: &ZeDevice,
        size: usize,
        alignment: usize,
    ) -> Result<Self> {
        let (loader, context, device) = (context.loader, context.handle.raw, device.handle);
        let host = &blank!(ze_host_mem_alloc_desc_t, ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC);
        let local = &blank!(ze_device_mem_alloc_desc_t, ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC);
        // SAFETY: the descriptions are tagged, and the core keeps the context for the allocation.
        let memory = unsafe {
            match kind {
                UsmKind::Host => {
                    create!(
                        loader,
                        zeMemAllocHost(context, host, size, alignment),
                        zeMemFree(context)
                    )
                }
                UsmKind::Device => create!(
                    loader,
                    zeMemAllocDevice(context, local, size, alignment, device),
                    zeMemFree(context)
                ),
                UsmKind::Shared => create!(
                    loader,
                    zeMemAllocShared(context, local, host, size, alignment, device),
                    zeMemFree(context)
                ),
            }
        };
        memory.map(Self)
    }
}

impl Usm for ZeUsm {
    fn pointer(&self) -> *mut c_void {
        self.0.raw
    }
}
