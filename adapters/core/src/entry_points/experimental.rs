//! The experimental entry points that the core API needs: the only kernel launch, and a barrier.

use super::kernel::{cooperates, triple};
use super::*;
use crate::context::SamplerState;

impl<B: Backend, const CHECKS: bool> ExperimentalEntryPoints for Adapter<B, CHECKS> {
    fn urEnqueueEventsWaitWithBarrierExt(
        queue: QueueHandle<'_>,
        _: Option<&ur_exp_enqueue_ext_properties_t>,
        count: u32,
        after: WaitList<'_>,
        event: EventOut<'_>,
    ) -> Result<()> {
        Self::urEnqueueEventsWaitWithBarrier(queue, count, after, event)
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
        let (offset, global, local) = unsafe {
            (
                triple(offset, dimensions, 0)?,
                triple(global, dimensions, 1)?,
                triple(local, dimensions, 1)?,
            )
        };
        let global = global.unwrap_or([1; 3]);
        let local = kernel.driver.limits(&queue.device.driver)?.choose(global, local)?;
        let range = Range { dimensions, offset: offset.unwrap_or_default(), global, local };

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

        let mut order =
            Order::new(ur_command_t::KERNEL_LAUNCH, after, event).holding(kernel.share());
        let mut sorted: Vec<_> = given.iter().collect();
        sorted.sort_by_key(|argument| argument.index);
        if sorted.iter().zip(0..).any(|(argument, index)| argument.index != index) {
            return Err(Code::ERROR_INVALID_KERNEL_ARGUMENT_INDEX.into());
        }
        // SAFETY: the spec has each argument's value be of its type, and its pointers be good for the launch.
        unsafe {
            let arguments = sorted
                .into_iter()
                .map(|given| argument::<B>(given, &mut order))
                .collect::<Result<Vec<_>>>()?;
            queue.submit(
                Command::Launch {
                    kernel: &kernel.driver,
                    range,
                    arguments: &arguments,
                    cooperative,
                },
                order,
            )
        }
    }
}

/// # Safety
/// The argument's value is of its type, and lives as long as the argument.
unsafe fn argument<'a, B: Backend>(
    given: &'a ur_exp_kernel_arg_properties_t,
    order: &mut Order<'_>,
) -> Result<Argument<'a, B::Context>> {
    use ur_exp_kernel_arg_type_t as Type;
    // SAFETY: the caller vouches for the member that the type selects.
    Ok(unsafe {
        match given.r#type {
            Type::VALUE => Argument::Value(entry::slice(given.value.value.cast(), given.size)),
            Type::POINTER => Argument::Pointer(given.value.pointer),
            Type::LOCAL => Argument::Local(given.size),
            Type::MEM_OBJ => {
                let memory = Given::new(given.value.memObjTuple.hMem).map(MemoryObject::<B>::of);
                order.held.extend(memory.map(|memory| memory.share() as _));
                Argument::Memory(memory.map(|memory| &memory.driver))
            }
            Type::SAMPLER => {
                let sampler = Object::<SamplerState<B>>::of(
                    Given::new(given.value.sampler).ok_or(Code::ERROR_INVALID_SAMPLER)?,
                );
                order.held.push(sampler.share());
                Argument::Sampler(&sampler.driver)
            }
            _ => return Err(Code::ERROR_INVALID_ENUMERATION.into()),
        }
    })
}
