//! The entry points of memory that another API can import.

use std::os::fd::IntoRawFd;

use super::*;
use crate::usm::{Allocation, Origin};

/// The context, if it can export such handles.
fn exporting<B: Backend>(
    context: ContextHandle<'_>,
    kind: ur_exp_external_mem_type_t,
) -> Result<&ContextObject<B>> {
    let context = ContextObject::<B>::of(context);
    context.require(ur_device_info_t::MEMORY_EXPORT_EXPORTABLE_DEVICE_MEM_EXP)?;
    let other = || Error::new(Code::ERROR_INVALID_ENUMERATION, "only an opaque file is exported");
    (kind == ur_exp_external_mem_type_t::OPAQUE_FD).then_some(context).ok_or_else(other)
}

impl<B: Backend, const CHECKS: bool> MemoryExportEntryPoints for Adapter<B, CHECKS> {
    unsafe fn urMemoryExportAllocExportableMemoryExp(
        context: ContextHandle<'_>,
        device: DeviceHandle<'_>,
        alignment: usize,
        size: usize,
        kind: ur_exp_external_mem_type_t,
        out: PointerOut<'_>,
    ) -> Result<()> {
        let context = exporting::<B>(context, kind)?;
        let device = context.member(DeviceObject::of(device))?;
        if size as u64 > device.number(ur_device_info_t::MAX_MEM_ALLOC_SIZE)? {
            return Err(Code::ERROR_UNSUPPORTED_SIZE.into());
        }
        let allocation = context.new_allocation(UsmKind::Device, device, None, size, alignment)?;
        out.set(context.insert(Allocation { origin: Origin::Exportable, ..allocation }));
        Ok(())
    }

    unsafe fn urMemoryExportFreeExportableMemoryExp(
        context: ContextHandle<'_>,
        _: DeviceHandle<'_>,
        pointer: *mut c_void,
    ) -> Result<()> {
        exporting::<B>(context, ur_exp_external_mem_type_t::OPAQUE_FD)?
            .free(pointer, Origin::Exportable)
    }

    unsafe fn urMemoryExportExportMemoryHandleExp(
        context: ContextHandle<'_>,
        _: DeviceHandle<'_>,
        kind: ur_exp_external_mem_type_t,
        pointer: *mut c_void,
        out: *mut c_void,
    ) -> Result<()> {
        let (file, 0, _) = exporting::<B>(context, kind)?.share_usm(pointer, Origin::Exportable)?
        else {
            return Err(Error::new(Code::ERROR_INVALID_VALUE, "no allocation starts there"));
        };
        // SAFETY: for this type of handle, the application gives room for a descriptor.
        unsafe { out.cast::<i32>().write_unaligned(file.into_raw_fd()) };
        Ok(())
    }
}
