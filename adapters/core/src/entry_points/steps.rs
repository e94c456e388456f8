//! The parts of a command buffer's steps, from the arguments of the appending functions.

use super::*;
use crate::{
    command_buffer::{CommandBufferObject, Launch, Spot, Step},
    launch::{arguments, work_items},
    layout::{Layout, extent, origin},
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
    let arguments = unsafe { arguments(given) }?.into_iter().map(Arc::new).collect();
    Ok(Step::Launch(Launch { kernel: kernel.share(), choices, range, arguments }))
}
