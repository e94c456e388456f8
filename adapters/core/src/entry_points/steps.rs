//! The parts of a command buffer's steps, from the arguments of the appending functions.

use super::{
    kernel::{in_order, work_items},
    *,
};
use crate::{
    command_buffer::{CommandBufferObject, Kept, Launch, Spot, Step},
    context::SamplerState,
    memory::{Layout, extent, origin},
};

pub(super) fn usm<B: Backend>(
    owner: &CommandBufferObject<B>,
    start: *const c_void,
    size: usize,
) -> Result<Spot<B>> {
    owner.context.within_allocation(start, size).map(|()| Spot::Address(start as usize))
}

pub(super) fn range<B: Backend>(
    buffer: MemoryHandle<'_>,
    offset: usize,
    size: usize,
) -> Result<Spot<B>> {
    Spot::range(MemoryObject::<B>::of(buffer), offset, size)
}

pub(super) fn layout(
    at: ur_rect_offset_t,
    region: ur_rect_region_t,
    row: usize,
    slice: usize,
) -> Result<Layout> {
    if extent(region).contains(&0) {
        return Err(Code::ERROR_INVALID_SIZE.into());
    }
    Layout::new(origin(at), extent(region), row, slice)
}

pub(super) fn in_buffer<B: Backend>(
    buffer: MemoryHandle<'_>,
    layout: Layout,
) -> Result<(Spot<B>, Layout)> {
    Ok((range(buffer, layout.offset, layout.span)?, layout))
}

pub(super) fn in_host<B: Backend>(start: *mut c_void, layout: Layout) -> (Spot<B>, Layout) {
    (Spot::Address((start as usize).wrapping_add(layout.offset)), layout)
}

/// # Safety
/// Each of the `sizes` is null or has one number per dimension, and each argument's value is of its type.
pub(super) unsafe fn launch<B: Backend>(
    owner: &CommandBufferObject<B>,
    kernel: KernelHandle<'_>,
    others: &[Option<KernelHandle<'_>>],
    dimensions: u32,
    sizes: [*const usize; 3],
    given: &[ur_exp_kernel_arg_properties_t],
) -> Result<Step<B>> {
    let kernel = KernelObject::<B>::of(kernel);
    let others = each::<KernelState<B>>(others, Code::ERROR_INVALID_KERNEL)?;
    if others.iter().any(|other| other.is(kernel)) {
        return Err(Error::new(Code::ERROR_INVALID_VALUE, "the kernel is among its alternatives"));
    }
    let choices = others.into_iter().chain([kernel]).map(Object::share).collect();
    // SAFETY: the caller vouches for the sizes.
    let range = unsafe { work_items(kernel, &owner.device, dimensions, sizes) }?;
    // SAFETY: the caller vouches for the values.
    let arguments = in_order(given)?.into_iter().map(|given| unsafe { kept(given) }.map(Arc::new));
    let arguments = arguments.collect::<Result<_>>()?;
    Ok(Step::Launch(Launch { kernel: kernel.share(), choices, range, arguments }))
}

/// # Safety
/// The argument's value is of its type.
unsafe fn kept<B: Backend>(given: &ur_exp_kernel_arg_properties_t) -> Result<Kept<B>> {
    use ur_exp_kernel_arg_type_t as Type;
    // SAFETY: the caller vouches for the member that the type selects.
    Ok(unsafe {
        match given.r#type {
            Type::VALUE => {
                Kept::Value(entry::slice(given.value.value.cast::<u8>(), given.size).to_vec())
            }
            Type::POINTER => Kept::Pointer(given.value.pointer as usize),
            Type::LOCAL => Kept::Local(given.size),
            Type::MEM_OBJ => {
                let memory = Given::new(given.value.memObjTuple.hMem);
                Kept::Memory(memory.map(|memory| MemoryObject::<B>::of(memory).share()))
            }
            Type::SAMPLER => {
                let sampler = Given::new(given.value.sampler).ok_or(Code::ERROR_INVALID_SAMPLER)?;
                Kept::Sampler(Object::<SamplerState<B>>::of(sampler).share())
            }
            _ => return Err(Code::ERROR_INVALID_ENUMERATION.into()),
        }
    })
}
