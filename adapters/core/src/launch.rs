//! A launch's work-items and arguments, whether it is enqueued or recorded.

use std::{ffi::c_void, sync::Arc};

use urcts_api::{
    entry::{self, Given},
    ur_exp_kernel_arg_properties_t, ur_exp_kernel_arg_type_t, ur_result_t as Code,
};

use crate::{
    Argument, Backend, Error, Kernel, Range, Result, context::SamplerState, device::DeviceObject,
    memory::MemoryObject, object::Object, program::KernelObject,
};

/// One number per dimension, with `unused` in the others; `None` for a null pointer.
///
/// # Safety
/// `numbers` is null, or has `dimensions` numbers if that is 1, 2 or 3.
pub(crate) unsafe fn triple(
    numbers: *const usize,
    dimensions: u32,
    unused: usize,
) -> Result<Option<[usize; 3]>> {
    if !(1..=3).contains(&dimensions) {
        return Err(Code::ERROR_INVALID_WORK_DIMENSION.into());
    }
    // SAFETY: the caller vouches for the numbers.
    let given = unsafe { entry::slice(numbers, dimensions as usize) };
    Ok((!given.is_empty()).then(|| [0, 1, 2].map(|at| given.get(at).copied().unwrap_or(unused))))
}

/// The work-items of a launch, from its offset, its global size and its local size.
///
/// # Safety
/// Each of those is null, or has one number per dimension.
pub(crate) unsafe fn work_items<B: Backend>(
    kernel: &KernelObject<B>,
    device: &DeviceObject<B>,
    dimensions: u32,
    [offset, global, local]: [*const usize; 3],
) -> Result<Range> {
    // SAFETY: the caller vouches for the numbers.
    let read = |numbers, unused| unsafe { triple(numbers, dimensions, unused) };
    let (offset, global) =
        (read(offset, 0)?.unwrap_or_default(), read(global, 1)?.unwrap_or([1; 3]));
    let local = work_group(kernel, &device.driver, global, read(local, 1)?)?;
    Ok(Range { dimensions, offset, global, local })
}

/// The work-group for a launch: the one that is asked for, if it is legal, or else a large one
/// that divides `global`.
pub(crate) fn work_group<B: Backend>(
    kernel: &KernelObject<B>,
    device: &B::Device,
    global: [usize; 3],
    asked: Option<[usize; 3]>,
) -> Result<[usize; 3]> {
    /// Larger groups gain little, and leave fewer to spread over a device.
    const PREFERRED: usize = 256;
    let limits = kernel.driver.limits(device)?;
    let mut room = limits.group.clamp(1, PREFERRED);
    let largest = |at: usize| {
        let mut sizes = (1..=room.min(limits.dimensions[at])).rev();
        let size = sizes.find(|size| global[at].is_multiple_of(*size)).unwrap_or(1);
        room /= size;
        size
    };
    let local = asked.or(limits.required).unwrap_or_else(|| [0, 1, 2].map(largest));
    let items = local.iter().try_fold(1usize, |items, size| items.checked_mul(*size));
    let why = if limits.required.is_some_and(|required| required != local) {
        "is not the one that the kernel requires"
    } else if items.is_none_or(|items| items > limits.group)
        || (0..3).any(|at| local[at] > limits.dimensions[at])
    {
        "is larger than the kernel can have on this device"
    } else if local.contains(&0)
        || (0..3).any(|at| !global[at].is_multiple_of(local[at]))
            && !kernel.driver.runs_non_uniform_groups(device)?
    {
        "does not divide the global size"
    } else {
        return Ok(local);
    };
    Err(Error::new(
        Code::ERROR_INVALID_WORK_GROUP_SIZE,
        format!("the work-group size {local:?} {why}"),
    ))
}

/// A kernel's argument, which owns what an [`Argument`] only borrows.
pub(crate) enum Kept<B: Backend> {
    Value(Vec<u8>),
    Pointer(usize),
    Memory(Option<Arc<MemoryObject<B>>>),
    Local(usize),
    Sampler(Arc<Object<SamplerState<B>>>),
}

impl<B: Backend> Kept<B> {
    /// # Safety
    /// The argument's value is of its type.
    unsafe fn read(given: &ur_exp_kernel_arg_properties_t) -> Result<Self> {
        use ur_exp_kernel_arg_type_t as Type;
        // SAFETY: the caller vouches for the member that the type selects.
        Ok(unsafe {
            match given.r#type {
                Type::VALUE => {
                    Self::Value(entry::slice(given.value.value.cast::<u8>(), given.size).to_vec())
                }
                Type::POINTER => Self::Pointer(given.value.pointer as usize),
                Type::LOCAL => Self::Local(given.size),
                Type::MEM_OBJ => {
                    let memory = Given::new(given.value.memObjTuple.hMem);
                    Self::Memory(memory.map(|memory| MemoryObject::<B>::of(memory).share()))
                }
                Type::SAMPLER => {
                    let sampler =
                        Given::new(given.value.sampler).ok_or(Code::ERROR_INVALID_SAMPLER)?;
                    Self::Sampler(Object::<SamplerState<B>>::of(sampler).share())
                }
                _ => return Err(Code::ERROR_INVALID_ENUMERATION.into()),
            }
        })
    }

    pub fn lend(&self) -> Argument<'_, B::Context> {
        match self {
            Self::Value(bytes) => Argument::Value(bytes),
            Self::Pointer(address) => Argument::Pointer(*address as *const c_void),
            Self::Memory(memory) => Argument::Memory(memory.as_ref().map(|it| &it.driver)),
            Self::Local(size) => Argument::Local(*size),
            Self::Sampler(sampler) => Argument::Sampler(&sampler.driver),
        }
    }
}

/// A launch's arguments by index, of which none may be missing.
///
/// # Safety
/// Each one's value is of its type.
pub(crate) unsafe fn arguments<B: Backend>(
    given: &[ur_exp_kernel_arg_properties_t],
) -> Result<Vec<Kept<B>>> {
    let mut sorted: Vec<_> = given.iter().collect();
    sorted.sort_by_key(|argument| argument.index);
    if let Some((stray, index)) = sorted.iter().zip(0..).find(|(it, index)| it.index != *index) {
        return Err(match stray.index < index {
            true => Error::new(
                Code::ERROR_INVALID_VALUE,
                format!("argument {} is given twice", stray.index),
            ),
            false => {
                Error::new(Code::ERROR_INVALID_KERNEL_ARGS, format!("argument {index} is missing"))
            }
        });
    }
    // SAFETY: the caller vouches for the values.
    sorted.into_iter().map(|given| unsafe { Kept::read(given) }).collect()
}
