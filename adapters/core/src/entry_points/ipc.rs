//! The entry points that share memory, physical memory and events with other processes.

use ur_device_info_t as Info;

use super::*;
use crate::{
    context::PhysicalState,
    ipc::{SharedEvent, Ticket},
    reusable_event,
    usm::Origin,
};

type PhysicalHandle<'a> = Given<'a, ur_physical_mem_handle_t>;

fn give(data: *mut c_void, out: PointerOut<'_>, size: Size<'_>) -> Result<()> {
    out.set(data);
    size.set(size_of::<Ticket>());
    Ok(())
}

impl<B: Backend, const CHECKS: bool> IpcEntryPoints for Adapter<B, CHECKS> {
    unsafe fn urIPCGetMemHandleExp(
        context: ContextHandle<'_>,
        pointer: *mut c_void,
        out: PointerOut<'_>,
        size: Size<'_>,
    ) -> Result<()> {
        let context = having::<B>(context, Info::IPC_MEMORY_SUPPORT_EXP)?;
        let (file, offset, length) = context.share_usm(pointer, Origin::Allocated)?;
        give(context.tickets.issue(file, offset, length), out, size)
    }

    unsafe fn urIPCPutMemHandleExp(context: ContextHandle<'_>, data: *mut c_void) -> Result<()> {
        having::<B>(context, Info::IPC_MEMORY_SUPPORT_EXP)?.tickets.take_back(data)
    }

    unsafe fn urIPCOpenMemHandleExp(
        context: ContextHandle<'_>,
        device: DeviceHandle<'_>,
        data: *mut c_void,
        size: usize,
        out: PointerOut<'_>,
    ) -> Result<()> {
        let context = having::<B>(context, Info::IPC_MEMORY_SUPPORT_EXP)?;
        let device = context.member(DeviceObject::of(device))?;
        // SAFETY: the spec has the data hold its size.
        let ticket = unsafe { Ticket::read(data, size) }?;
        let memory = context.sharing()?.map(&ticket.open(context)?, ticket.offset, ticket.size)?;
        out.set(context.list(memory, Origin::Opened, device, ticket.size));
        Ok(())
    }

    unsafe fn urIPCCloseMemHandleExp(
        context: ContextHandle<'_>,
        pointer: *mut c_void,
    ) -> Result<()> {
        having::<B>(context, Info::IPC_MEMORY_SUPPORT_EXP)?.free(pointer, Origin::Opened)
    }

    unsafe fn urIPCGetPhysMemHandleExp(
        context: ContextHandle<'_>,
        physical: PhysicalHandle<'_>,
        out: PointerOut<'_>,
        size: Size<'_>,
    ) -> Result<()> {
        let context = having::<B>(context, Info::IPC_PHYSICAL_MEMORY_SUPPORT_EXP)?;
        let physical = Object::<PhysicalState<B>>::of(physical);
        if !physical.flags.contains(ur_physical_mem_flags_t::ENABLE_IPC) {
            let why = "the physical memory was created without ENABLE_IPC";
            return Err(Error::new(Code::ERROR_INVALID_ARGUMENT, why));
        }
        let file = context.sharing()?.export(&physical.driver)?;
        give(context.tickets.issue(file, 0, physical.size), out, size)
    }

    unsafe fn urIPCPutPhysMemHandleExp(
        context: ContextHandle<'_>,
        data: *const c_void,
    ) -> Result<()> {
        having::<B>(context, Info::IPC_PHYSICAL_MEMORY_SUPPORT_EXP)?.tickets.take_back(data)
    }

    unsafe fn urIPCOpenPhysMemHandleExp(
        context: ContextHandle<'_>,
        device: DeviceHandle<'_>,
        data: *const c_void,
        size: usize,
        out: Out<'_, ur_physical_mem_handle_t>,
    ) -> Result<()> {
        let context = having::<B>(context, Info::IPC_PHYSICAL_MEMORY_SUPPORT_EXP)?.share();
        let device = context.member(DeviceObject::of(device))?.share();
        // SAFETY: the spec has the data hold its size.
        let ticket = unsafe { Ticket::read(data, size) }?;
        let (driver, flags) = (Arc::new(ticket.open(&context)?), ur_physical_mem_flags_t(0));
        create(PhysicalState { driver, size: ticket.size, flags, device, context }, out)
    }

    unsafe fn urIPCClosePhysMemHandleExp(
        context: ContextHandle<'_>,
        physical: PhysicalHandle<'_>,
    ) -> Result<()> {
        having::<B>(context, Info::IPC_PHYSICAL_MEMORY_SUPPORT_EXP)?;
        release::<PhysicalState<B>>(physical)
    }

    unsafe fn urIPCGetEventHandleExp(
        event: EventHandle<'_>,
        out: PointerOut<'_>,
        size: Size<'_>,
    ) -> Result<()> {
        let event = EventObject::<B>::of(event);
        event.context.require(Info::IPC_EVENT_SUPPORT_EXP)?;
        let private = || Error::new(Code::ERROR_INVALID_EVENT, "the event was not created for IPC");
        let file = event.shared.as_ref().ok_or_else(private)?.export(&event.context)?;
        give(event.context.tickets.issue(file, 0, 0), out, size)
    }

    unsafe fn urIPCPutEventHandleExp(context: ContextHandle<'_>, data: *mut c_void) -> Result<()> {
        having::<B>(context, Info::IPC_EVENT_SUPPORT_EXP)?.tickets.take_back(data)
    }

    unsafe fn urIPCOpenEventHandleExp(
        context: ContextHandle<'_>,
        data: *const c_void,
        size: usize,
        out: EventOut<'_>,
    ) -> Result<()> {
        let context = having::<B>(context, Info::IPC_EVENT_SUPPORT_EXP)?;
        // SAFETY: the spec has the data hold its size.
        let shared = SharedEvent::open(context, unsafe { Ticket::read(data, size) }?)?;
        let flags = ur_exp_event_flags_t::IPC_EXP;
        out.set(reusable_event::register(EventState::unsignalled(
            context.share(),
            flags,
            Some(shared),
        )));
        Ok(())
    }
}
