//! The experimental entry points that stand alone: the only kernel launch, a barrier, reusable events,
//! host tasks, native commands, timestamps and the wait for a device.

use super::{kernel::cooperates, *};
use crate::{
    launch::{Kept, arguments, work_items},
    reusable_event,
};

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

    unsafe fn urEnqueueHostTaskExp(
        queue: QueueHandle<'_>,
        function: ur_exp_host_task_function_t,
        data: *mut c_void,
        _: Option<&ur_exp_host_task_properties_t>,
        _: u32,
        after: WaitList<'_>,
        event: EventOut<'_>,
    ) -> Result<()> {
        let (queue, data) = (QueueObject::<B>::of(queue), data as usize);
        queue.device.require(ur_device_info_t::ENQUEUE_HOST_TASK_SUPPORT_EXP)?;
        let function = function.ok_or(Code::ERROR_INVALID_NULL_POINTER)?;
        let task = Arc::new(move || {
            // SAFETY: the application gave this function to be called with this data, on any thread.
            unsafe { function(data as *mut c_void) };
            Ok(())
        });
        queue.call(task, Order::new(ur_command_t::HOST_TASK_EXP, after, event))
    }

    /// Whatever the function gives the driver's queue comes between two barriers.
    unsafe fn urEnqueueNativeCommandExp(
        queue: QueueHandle<'_>,
        function: ur_exp_enqueue_native_command_function_t,
        data: *mut c_void,
        _: u32,
        buffers: &[Option<MemoryHandle<'_>>],
        _: Option<&ur_exp_enqueue_native_command_properties_t>,
        _: u32,
        after: WaitList<'_>,
        event: EventOut<'_>,
    ) -> Result<()> {
        let (queue, kind) = (QueueObject::<B>::of(queue), ur_command_t::ENQUEUE_NATIVE_EXP);
        queue.device.require(ur_device_info_t::ENQUEUE_NATIVE_COMMAND_SUPPORT_EXP)?;
        let function = function.ok_or(Code::ERROR_INVALID_NULL_POINTER)?;
        let buffers = each::<MemoryState<B>>(buffers, Code::ERROR_INVALID_MEM_OBJECT)?;
        queue.barrier(Order::new(kind, after, unwanted()))?;
        // SAFETY: the application gave this function to be called now, with this data.
        unsafe { function(queue.handle(), data) };
        let order = Order::new(kind, &[], event);
        queue.barrier(buffers.iter().fold(order, |order, buffer| order.holding(buffer.share())))
    }

    unsafe fn urEnqueueTimestampRecordingExp(
        queue: QueueHandle<'_>,
        blocking: bool,
        _: u32,
        after: WaitList<'_>,
        event: EventOut<'_>,
    ) -> Result<()> {
        let queue = QueueObject::<B>::of(queue);
        queue.device.require(ur_device_info_t::TIMESTAMP_RECORDING_SUPPORT_EXP)?;
        let order = Order::new(ur_command_t::TIMESTAMP_RECORDING_EXP, after, event);
        queue.marker(Order { is_timed: true, ..order.blocking(blocking) })
    }

    unsafe fn urDeviceWaitExp(device: DeviceHandle<'_>) -> Result<()> {
        let device = DeviceObject::<B>::of(device);
        device.require(ur_device_info_t::DEVICE_WAIT_SUPPORT_EXP)?;
        device.queues.finish()
    }
}
