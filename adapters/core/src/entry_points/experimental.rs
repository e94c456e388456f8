//! The experimental entry points: the only kernel launch, a barrier, reusable events, command buffers
//! and bindless images.

use super::{
    kernel::cooperates,
    steps::{in_buffer, in_host, launch, layout, range, usm},
    *,
};
use crate::{
    bindless::{Access, Side},
    command_buffer::{CommandBufferObject, CommandBufferState, CommandState, Links, Spot, Step},
    launch::{Kept, arguments, work_items},
    layout::extent,
    reusable_event,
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

/// Defines the queries for support of bindless images, given the access that each asks about.
macro_rules! supporting {
    ($($name:ident: $access:expr,)*) => {$(
        unsafe fn $name(
            context: ContextHandle<'_>,
            device: DeviceHandle<'_>,
            description: &ur_image_desc_t,
            format: &ur_image_format_t,
            memory: ur_exp_image_mem_type_t,
            out: Out<'_, ur_bool_t>,
        ) -> Result<()> {
            let (context, device) = (ContextObject::<B>::of(context), Object::of(device));
            out.set(context.supports_image(device, (format, description), memory, $access)?.into());
            Ok(())
        }
    )*};
}

impl<B: Backend, const CHECKS: bool> ExperimentalEntryPoints for Adapter<B, CHECKS> {
    unsafe fn urEnqueueEventsWaitWithBarrierExt(
        queue: QueueHandle<'_>,
        _: Option<&ur_exp_enqueue_ext_properties_t>,
        count: u32,
        after: WaitList<'_>,
        event: EventOut<'_>,
    ) -> Result<()> {
        // SAFETY: the parameter is an input too, so the application has given it a value.
        match unsafe { event.read() }.and_then(reusable_event::find::<B>) {
            Some(event) => reusable_event::signal(&event, QueueObject::of(queue), after),
            // SAFETY: the two functions ask the same of these arguments.
            None => unsafe { Self::urEnqueueEventsWaitWithBarrier(queue, count, after, event) },
        }
    }

    unsafe fn urEventCreateExp(
        context: ContextHandle<'_>,
        device: DeviceHandle<'_>,
        description: &ur_exp_event_desc_t,
        out: EventOut<'_>,
    ) -> Result<()> {
        let (context, device) = (ContextObject::<B>::of(context), DeviceObject::of(device));
        out.set(reusable_event::create(context, device, description.flags)?);
        Ok(())
    }

    unsafe fn urEnqueueKernelLaunchWithArgsExp(
        queue: QueueHandle<'_>,
        kernel: KernelHandle<'_>,
        dimensions: u32,
        offset: *const usize,
        global: *const usize,
        local: *const usize,
        _: u32,
        given: &[ur_exp_kernel_arg_properties_t],
        properties: Option<&ur_kernel_launch_ext_properties_t>,
        _: u32,
        after: WaitList<'_>,
        event: EventOut<'_>,
    ) -> Result<()> {
        let (queue, kernel) = (QueueObject::<B>::of(queue), KernelObject::<B>::of(kernel));
        // SAFETY: the spec has each array that is not null hold one number per dimension.
        let range =
            unsafe { work_items(kernel, &queue.device, dimensions, [offset, global, local]) }?;

        let flags = properties.map_or(ur_kernel_launch_flags_t(0), |properties| properties.flags);
        let cooperative =
            flags == ur_kernel_launch_flags_t::COOPERATIVE && cooperates(&queue.device)?;
        if (flags.0 != 0 && !cooperative)
            || properties.is_some_and(|properties| !properties.pNext.is_null())
        {
            return Err(Error::new(
                Code::ERROR_INVALID_OPERATION,
                "the device lacks a launch property",
            ));
        }

        // SAFETY: the spec has each argument's value be of its type.
        let kept = Arc::new(unsafe { arguments::<B>(given) }?);
        let arguments = &Vec::from_iter(kept.iter().map(Kept::lend));
        let launch = Command::Launch { kernel: &kernel.driver, range, arguments, cooperative };
        let order = Order::new(ur_command_t::KERNEL_LAUNCH, after, event);
        // SAFETY: the spec has the arguments' pointers be good for the launch.
        unsafe { queue.submit(launch, order.holding(kernel.share()).holding(kept.clone())) }
    }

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
        release::<CommandBufferState<B>>(handle)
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

    supporting! {
        urBindlessImagesGetImageMemoryHandleTypeSupportExp: None,
        urBindlessImagesGetImageUnsampledHandleSupportExp: Some(Access::Unsampled),
        urBindlessImagesGetImageSampledHandleSupportExp: Some(Access::Sampled),
    }

    unsafe fn urBindlessImagesImageAllocateExp(
        context: ContextHandle<'_>,
        device: DeviceHandle<'_>,
        format: &ur_image_format_t,
        description: &ur_image_desc_t,
        out: Out<'_, usize>,
    ) -> Result<()> {
        let context = ContextObject::<B>::of(context);
        context.allocate_image(Object::of(device), format, description).map(|it| out.set(it))
    }

    unsafe fn urBindlessImagesImageFreeExp(
        context: ContextHandle<'_>,
        device: DeviceHandle<'_>,
        memory: usize,
    ) -> Result<()> {
        ContextObject::<B>::of(context).free_image(Object::of(device), memory, false)
    }

    unsafe fn urBindlessImagesMipmapFreeExp(
        context: ContextHandle<'_>,
        device: DeviceHandle<'_>,
        memory: usize,
    ) -> Result<()> {
        ContextObject::<B>::of(context).free_image(Object::of(device), memory, true)
    }

    unsafe fn urBindlessImagesMipmapGetLevelExp(
        context: ContextHandle<'_>,
        device: DeviceHandle<'_>,
        memory: usize,
        level: u32,
        out: Out<'_, usize>,
    ) -> Result<()> {
        let context = ContextObject::<B>::of(context);
        context.mipmap_level(Object::of(device), memory, level as usize).map(|it| out.set(it))
    }

    unsafe fn urBindlessImagesImageGetInfoExp(
        context: ContextHandle<'_>,
        memory: usize,
        query: ur_image_info_t,
        value: *mut c_void,
        size: Size<'_>,
    ) -> Result<()> {
        let memory = ContextObject::<B>::of(context).image_memory(memory)?;
        // SAFETY: the function has no size, so the application gives room for the whole answer,
        // and no more than that is written.
        let value = unsafe {
            OutSlice::new(value.cast(), query.declared().map_or(0, |it| it.element_size))
        };
        Reply { value, size }.send(query, || Ok(memory.info(query).map(Answer::from)))
    }

    unsafe fn urBindlessImagesUnsampledImageCreateExp(
        context: ContextHandle<'_>,
        device: DeviceHandle<'_>,
        memory: usize,
        format: &ur_image_format_t,
        description: &ur_image_desc_t,
        out: Out<'_, usize>,
    ) -> Result<()> {
        let (context, image) = (ContextObject::<B>::of(context), (format, description));
        // SAFETY: there is no sampler.
        out.set(unsafe { context.create_image_handle(Object::of(device), memory, image, None) }?);
        Ok(())
    }

    unsafe fn urBindlessImagesSampledImageCreateExp(
        context: ContextHandle<'_>,
        device: DeviceHandle<'_>,
        memory: usize,
        format: &ur_image_format_t,
        description: &ur_image_desc_t,
        sampler: &ur_sampler_desc_t,
        out: Out<'_, usize>,
    ) -> Result<()> {
        let (context, device) = (ContextObject::<B>::of(context), Object::of(device));
        let image = (format, description);
        // SAFETY: the spec has each struct of a chain be what its tag says.
        out.set(unsafe { context.create_image_handle(device, memory, image, Some(sampler)) }?);
        Ok(())
    }

    unsafe fn urBindlessImagesUnsampledImageHandleDestroyExp(
        context: ContextHandle<'_>,
        device: DeviceHandle<'_>,
        handle: usize,
    ) -> Result<()> {
        let context = ContextObject::<B>::of(context);
        context.destroy_image_handle(Object::of(device), Access::Unsampled, handle)
    }

    unsafe fn urBindlessImagesSampledImageHandleDestroyExp(
        context: ContextHandle<'_>,
        device: DeviceHandle<'_>,
        handle: usize,
    ) -> Result<()> {
        let context = ContextObject::<B>::of(context);
        context.destroy_image_handle(Object::of(device), Access::Sampled, handle)
    }

    /// The direction adds nothing: the back ends find out for themselves where memory is.
    unsafe fn urBindlessImagesImageCopyExp(
        queue: QueueHandle<'_>,
        from: *const c_void,
        to: *mut c_void,
        from_description: &ur_image_desc_t,
        to_description: &ur_image_desc_t,
        from_format: &ur_image_format_t,
        to_format: &ur_image_format_t,
        region: &ur_exp_image_copy_region_t,
        _: ur_exp_image_copy_flags_t,
        types: ur_exp_image_copy_input_types_t,
        _: u32,
        after: WaitList<'_>,
        event: EventOut<'_>,
    ) -> Result<()> {
        let side = |place, format, description, offset| Side { place, format, description, offset };
        let sides = [
            side(to.cast_const(), to_format, to_description, region.dstOffset),
            side(from, from_format, from_description, region.srcOffset),
        ];
        let order = Order::new(ur_command_t::MEM_IMAGE_COPY, after, event);
        // SAFETY: the spec has the application's memory last until the command completes.
        unsafe { QueueObject::<B>::of(queue).copy_bindless(sides, region.copyExtent, types, order) }
    }
}
