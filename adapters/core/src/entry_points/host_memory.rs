//! The entry points that copy without a queue, and that take the application's memory for USM.

use super::*;
use crate::{lock, usm::Origin};

/// The application's memory, which it frees itself.
struct Borrowed(usize);

impl Usm for Borrowed {
    fn pointer(&self) -> *mut c_void {
        self.0 as *mut c_void
    }
}

/// The context, if its devices reach the application's memory.
fn registering<B: Backend>(context: ContextHandle<'_>) -> Result<&ContextObject<B>> {
    having(context, ur_device_info_t::USM_HOST_ALLOC_REGISTER_SUPPORT_EXP)
}

fn register<B: Backend>(context: &ContextObject<B>, start: usize, size: usize) -> Result<()> {
    let end = start.saturating_add(size);
    let last = lock(&context.allocations).range(..end).next_back().map(|(at, it)| at + it.size);
    if last.is_some_and(|last| last > start) {
        return Err(Error::new(Code::ERROR_INVALID_VALUE, "a part of the range is USM already"));
    }
    context.list(Box::new(Borrowed(start)), Origin::Registered, &context.devices[0], size);
    Ok(())
}

impl<B: Backend, const CHECKS: bool> HostMemoryEntryPoints for Adapter<B, CHECKS> {
    unsafe fn urUSMContextMemcpyExp(
        context: ContextHandle<'_>,
        to: *mut c_void,
        from: *const c_void,
        size: usize,
    ) -> Result<()> {
        let context = ContextObject::<B>::of(context);
        context.require(ur_device_info_t::USM_CONTEXT_MEMCPY_SUPPORT_EXP)?;
        context.within_allocation(to, size)?;
        context.within_allocation(from, size)?;
        let queue = context.driver.queue(&context.devices[0].driver, ur_queue_flags_t(0))?;
        let (to, from) = (Place::Pointer(to.cast()), Place::Pointer(from.cast_mut().cast()));
        // SAFETY: the spec has both ranges be good during the call, and that waits for the copy.
        let _event = unsafe { queue.enqueue(Command::Copy { to, from, size }, &[]) }?;
        queue.finish()
    }

    unsafe fn urUSMHostAllocRegisterExp(
        context: ContextHandle<'_>,
        start: *mut c_void,
        size: usize,
        _: Option<&ur_exp_usm_host_alloc_register_properties_t>,
    ) -> Result<()> {
        register(registering::<B>(context)?, start as usize, size)
    }

    unsafe fn urUSMHostAllocUnregisterExp(
        context: ContextHandle<'_>,
        start: *mut c_void,
    ) -> Result<()> {
        registering::<B>(context)?.free(start, Origin::Registered)
    }

    unsafe fn urUSMImportExp(
        context: ContextHandle<'_>,
        start: *mut c_void,
        size: usize,
    ) -> Result<()> {
        let context = registering::<B>(context)?;
        if size == 0 {
            return Err(Code::ERROR_INVALID_SIZE.into());
        }
        register(context, start as usize, size)
    }

    unsafe fn urUSMReleaseExp(context: ContextHandle<'_>, start: *mut c_void) -> Result<()> {
        registering::<B>(context)?.free(start, Origin::Registered)
    }
}
