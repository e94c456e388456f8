//! The entry points of command buffers.

use super::{
    steps::{in_buffer, in_host, launch, layout, range, usm},
    *,
};
use crate::{
    command_buffer::{CommandBufferObject, CommandBufferState, CommandState, Links, Spot, Step},
    layout::extent,
};

type BufferHandle<'a> = Given<'a, ur_exp_command_buffer_handle_t>;
type CommandHandle<'a> = Given<'a, ur_exp_command_buffer_command_handle_t>;
type CommandOut<'a> = Out<'a, ur_exp_command_buffer_command_handle_t>;

/// Defines appending functions, given their commands' types, their own parameters and the step that
/// they make of those.
macro_rules! appending {
    ($($kind:ident: $name:ident($owner:ident, $($parameter:ident: $type:ty),*) $step:block)*) => {$(
        unsafe fn $name(
            $owner: BufferHandle<'_>,
            $($parameter: $type,)*
            count: u32,
            after: *const ur_exp_command_buffer_sync_point_t,
            _: u32,
            events: WaitList<'_>,
            sync_point: Out<'_, ur_exp_command_buffer_sync_point_t>,
            event: EventOut<'_>,
            handle: CommandOut<'_>,
        ) -> Result<()> {
            let $owner = CommandBufferObject::<B>::of($owner);
            // SAFETY: the spec has the list hold that many.
            let after = unsafe { entry::slice(after, count as usize) };
            let events = &each::<EventState<B>>(events, Code::ERROR_INVALID_EVENT_WAIT_LIST)?;
            let kind = ur_command_t::$kind;
            $owner.append($step, Links { kind, after, events, sync_point, event, handle })
        }
    )*};
}

impl<B: Backend, const CHECKS: bool> CommandBufferEntryPoints for Adapter<B, CHECKS> {
    unsafe fn urCommandBufferCreateExp(
        context: ContextHandle<'_>,
        device: DeviceHandle<'_>,
        description: &ur_exp_command_buffer_desc_t,
        out: Out<'_, ur_exp_command_buffer_handle_t>,
    ) -> Result<()> {
        let (context, device) = (ContextObject::<B>::of(context), DeviceObject::<B>::of(device));
        create(CommandBufferState::new(context, device, description)?, out)
    }

    unsafe fn urCommandBufferRetainExp(handle: BufferHandle<'_>) -> Result<()> {
        retain::<CommandBufferState<B>>(handle)
    }

    unsafe fn urCommandBufferReleaseExp(handle: BufferHandle<'_>) -> Result<()> {
        let owner = CommandBufferObject::<B>::of(handle).share();
        release::<CommandBufferState<B>>(handle)?;
        if owner.references() == 0 {
            owner.wait_for_runs();
        }
        Ok(())
    }

    unsafe fn urCommandBufferFinalizeExp(handle: BufferHandle<'_>) -> Result<()> {
        CommandBufferObject::<B>::of(handle).finalize()
    }

    unsafe fn urCommandBufferGetInfoExp(
        handle: BufferHandle<'_>,
        query: ur_exp_command_buffer_info_t,
        _: usize,
        value: Bytes<'_>,
        size: Size<'_>,
    ) -> Result<()> {
        let owner = CommandBufferObject::<B>::of(handle);
        Reply { value, size }.send(query, || {
            Ok(match query {
                ur_exp_command_buffer_info_t::REFERENCE_COUNT => Some(owner.references().into()),
                ur_exp_command_buffer_info_t::DESCRIPTOR => {
                    Some(Answer::Bytes(owner.description()))
                }
                _ => None,
            })
        })
    }

    unsafe fn urEnqueueCommandBufferExp(
        queue: QueueHandle<'_>,
        handle: BufferHandle<'_>,
        _: u32,
        after: WaitList<'_>,
        event: EventOut<'_>,
    ) -> Result<()> {
        let order = Order::new(ur_command_t::ENQUEUE_COMMAND_BUFFER_EXP, after, event);
        CommandBufferObject::<B>::of(handle).enqueue(QueueObject::<B>::of(queue), order)
    }

    unsafe fn urCommandBufferUpdateKernelLaunchExp(
        handle: BufferHandle<'_>,
        _: u32,
        updates: &[ur_exp_command_buffer_update_kernel_launch_desc_t],
    ) -> Result<()> {
        // SAFETY: the spec has the application vouch for what the descriptors point to.
        unsafe { CommandBufferObject::<B>::of(handle).update(updates) }
    }

    unsafe fn urCommandBufferUpdateSignalEventExp(
        command: CommandHandle<'_>,
        out: EventOut<'_>,
    ) -> Result<()> {
        Object::<CommandState<B>>::of(command).signal_anew(out)
    }

    unsafe fn urCommandBufferUpdateWaitEventsExp(
        command: CommandHandle<'_>,
        _: u32,
        events: WaitList<'_>,
    ) -> Result<()> {
        let events = each::<EventState<B>>(events, Code::ERROR_INVALID_EVENT_WAIT_LIST)?;
        Object::<CommandState<B>>::of(command).wait_for(&events)
    }

    /// A back end that has native commands runs on the host, where the function's work is done once it
    /// returns. So only its place among the sync points is recorded.
    unsafe fn urCommandBufferAppendNativeCommandExp(
        owner: BufferHandle<'_>,
        function: ur_exp_command_buffer_native_command_function_t,
        data: *mut c_void,
        _: Option<BufferHandle<'_>>,
        count: u32,
        after: *const ur_exp_command_buffer_sync_point_t,
        sync_point: Out<'_, ur_exp_command_buffer_sync_point_t>,
    ) -> Result<()> {
        let owner = CommandBufferObject::<B>::of(owner);
        owner.device.require(ur_device_info_t::ENQUEUE_NATIVE_COMMAND_SUPPORT_EXP)?;
        let function = function.ok_or(Code::ERROR_INVALID_NULL_POINTER)?;
        // SAFETY: the spec has the list hold that many.
        let after = unsafe { entry::slice(after, count as usize) };
        let (kind, event, handle) = (ur_command_t::ENQUEUE_NATIVE_EXP, unwanted(), unwanted());
        owner
            .append(Step::Marker, Links { kind, after, events: &[], sync_point, event, handle })?;
        // SAFETY: the application gave this function to be called now, with this data.
        unsafe { function(data) };
        Ok(())
    }

    unsafe fn urCommandBufferGetNativeHandleExp(
        handle: BufferHandle<'_>,
        out: NativeOut<'_>,
    ) -> Result<()> {
        let owner = CommandBufferObject::<B>::of(handle);
        owner.device.require(ur_device_info_t::ENQUEUE_NATIVE_COMMAND_SUPPORT_EXP)?;
        own_address(owner, out)
    }

    appending! {
        KERNEL_LAUNCH: urCommandBufferAppendKernelLaunchExp(
            owner, kernel: KernelHandle<'_>, dimensions: u32, offset: *const usize,
            global: *const usize, local: *const usize,
            _others: u32, others: &[Option<KernelHandle<'_>>]
        ) {
            // SAFETY: the spec has each array hold one number per dimension. No function of
            // this revision gives a kernel arguments beforehand.
            unsafe { launch(owner, kernel, others, dimensions, [offset, global, local], &[]) }?
        }
        KERNEL_LAUNCH: urCommandBufferAppendKernelLaunchWithArgsExp(
            owner, kernel: KernelHandle<'_>, dimensions: u32, offset: *const usize,
            global: *const usize, local: *const usize,
            _given: u32, given: &[ur_exp_kernel_arg_properties_t],
            _others: u32, others: &[Option<KernelHandle<'_>>]
        ) {
            // SAFETY: as above, and it has each argument's value be of its type.
            unsafe { launch(owner, kernel, others, dimensions, [offset, global, local], given) }?
        }
        USM_MEMCPY: urCommandBufferAppendUSMMemcpyExp(
            owner, to: *mut c_void, from: *const c_void, size: usize
        ) {
            Step::Copy { to: usm(owner, to, size)?, from: usm(owner, from, size)?, size }
        }
        USM_FILL: urCommandBufferAppendUSMFillExp(
            owner, to: *mut c_void, pattern: *const c_void, length: usize, size: usize
        ) {
            // SAFETY: the spec has the pattern hold its size.
            let pattern = unsafe { entry::slice(pattern.cast(), length) };
            Step::fill(usm(owner, to, size)?, pattern, size)?
        }
        USM_PREFETCH: urCommandBufferAppendUSMPrefetchExp(
            owner, start: *const c_void, size: usize, flags: ur_usm_migration_flags_t
        ) {
            usm(owner, start, size).map(|_| Step::Prefetch { start: start as usize, size, flags })?
        }
        USM_ADVISE: urCommandBufferAppendUSMAdviseExp(
            owner, start: *const c_void, size: usize, advice: ur_usm_advice_flags_t
        ) {
            usm(owner, start, size).map(|_| Step::Advise { start: start as usize, size, advice })?
        }
        MEM_BUFFER_COPY: urCommandBufferAppendMemBufferCopyExp(
            owner, from: MemoryHandle<'_>, to: MemoryHandle<'_>,
            from_offset: usize, to_offset: usize, size: usize
        ) {
            let (to, from) = (range(to, to_offset, size)?, range(from, from_offset, size)?);
            Step::Copy { to, from, size }
        }
        MEM_BUFFER_WRITE: urCommandBufferAppendMemBufferWriteExp(
            owner, to: MemoryHandle<'_>, offset: usize, size: usize, from: *const c_void
        ) {
            Step::Copy { to: range(to, offset, size)?, from: Spot::Address(from as usize), size }
        }
        MEM_BUFFER_READ: urCommandBufferAppendMemBufferReadExp(
            owner, from: MemoryHandle<'_>, offset: usize, size: usize, to: *mut c_void
        ) {
            Step::Copy { to: Spot::Address(to as usize), from: range(from, offset, size)?, size }
        }
        MEM_BUFFER_FILL: urCommandBufferAppendMemBufferFillExp(
            owner, to: MemoryHandle<'_>, pattern: *const c_void, length: usize,
            offset: usize, size: usize
        ) {
            // SAFETY: the spec has the pattern hold its size.
            let pattern = unsafe { entry::slice(pattern.cast(), length) };
            Step::fill(range(to, offset, size)?, pattern, size)?
        }
        MEM_BUFFER_COPY_RECT: urCommandBufferAppendMemBufferCopyRectExp(
            owner, from: MemoryHandle<'_>, to: MemoryHandle<'_>,
            from_at: ur_rect_offset_t, to_at: ur_rect_offset_t, region: ur_rect_region_t,
            from_row: usize, from_slice: usize, to_row: usize, to_slice: usize
        ) {
            Step::CopyBox {
                to: in_buffer(to, layout(to_at, region, to_row, to_slice)?)?,
                from: in_buffer(from, layout(from_at, region, from_row, from_slice)?)?,
                extent: extent(region),
            }
        }
        MEM_BUFFER_WRITE_RECT: urCommandBufferAppendMemBufferWriteRectExp(
            owner, to: MemoryHandle<'_>,
            to_at: ur_rect_offset_t, from_at: ur_rect_offset_t, region: ur_rect_region_t,
            to_row: usize, to_slice: usize, from_row: usize, from_slice: usize, from: *mut c_void
        ) {
            Step::CopyBox {
                to: in_buffer(to, layout(to_at, region, to_row, to_slice)?)?,
                from: in_host(from, layout(from_at, region, from_row, from_slice)?),
                extent: extent(region),
            }
        }
        MEM_BUFFER_READ_RECT: urCommandBufferAppendMemBufferReadRectExp(
            owner, from: MemoryHandle<'_>,
            from_at: ur_rect_offset_t, to_at: ur_rect_offset_t, region: ur_rect_region_t,
            from_row: usize, from_slice: usize, to_row: usize, to_slice: usize, to: *mut c_void
        ) {
            Step::CopyBox {
                to: in_host(to, layout(to_at, region, to_row, to_slice)?),
                from: in_buffer(from, layout(from_at, region, from_row, from_slice)?)?,
                extent: extent(region),
            }
        }
    }
}
