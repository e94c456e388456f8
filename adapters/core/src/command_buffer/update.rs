//! What an update makes of a recorded launch.

use std::sync::Arc;

use urcts_api::{
    entry::{Given, slice},
    ur_result_t as Code, *,
};

use super::Launch;
use crate::{
    Backend, Error, Range, Result,
    launch::{Kept, triple, work_group},
    memory::MemoryObject,
};

pub(crate) type Update = ur_exp_command_buffer_update_kernel_launch_desc_t;

impl<B: Backend> Launch<B> {
    /// # Safety
    /// The update's handles are alive, and its pointers are as the spec says.
    pub unsafe fn updated(&self, update: &Update, device: &B::Device) -> Result<Self> {
        let invalid = |why| Error::new(Code::ERROR_INVALID_VALUE, why);
        let dimensions = update.newWorkDim;
        // SAFETY: the caller vouches that each array has one number per dimension.
        let (offset, global, local) = unsafe {
            (
                triple(update.pNewGlobalWorkOffset, dimensions, 0)?,
                triple(update.pNewGlobalWorkSize, dimensions, 1)?,
                triple(update.pNewLocalWorkSize, dimensions, 1)?,
            )
        };
        if dimensions != self.range.dimensions && (offset.is_none() || global.is_none()) {
            return Err(invalid("other dimensions need a new global size and offset"));
        }
        let kernel = match update.hNewKernel {
            new if new.0.is_null() => &self.kernel,
            new => (self.choices.iter().find(|choice| choice.handle() == new))
                .ok_or_else(|| invalid("the kernel is not among the command's alternatives"))?,
        };
        let local = local.or(global.is_none().then_some(self.range.local));
        let global = global.unwrap_or(self.range.global);
        let local = work_group(kernel, device, global, local)?;
        let range =
            Range { dimensions, offset: offset.unwrap_or(self.range.offset), global, local };

        // Another kernel gets all its arguments anew.
        let mut arguments =
            if kernel.is(&self.kernel) { self.arguments.clone() } else { Vec::new() };
        let may_grow = !kernel.is(&self.kernel);
        // SAFETY: the caller vouches for the lists.
        for (index, argument) in unsafe { new_arguments(update) } {
            let is_next = may_grow && index == arguments.len();
            match arguments.get_mut(index) {
                Some(old) => *old = Arc::new(argument),
                None if is_next => arguments.push(Arc::new(argument)),
                None => return Err(Code::ERROR_INVALID_KERNEL_ARGUMENT_INDEX.into()),
            }
        }
        Ok(Self { kernel: kernel.clone(), choices: self.choices.clone(), range, arguments })
    }
}

/// Sorted by index.
///
/// # Safety
/// As for [`Launch::updated`].
unsafe fn new_arguments<B: Backend>(update: &Update) -> Vec<(usize, Kept<B>)> {
    let mut all = Vec::new();
    // SAFETY: the caller vouches for each list, handle and value.
    unsafe {
        for new in slice(update.pNewMemObjArgList, update.numNewMemObjArgs as usize) {
            let memory = Given::new(new.hNewMemObjArg).map(|it| MemoryObject::<B>::of(it).share());
            all.push((new.argIndex as usize, Kept::Memory(memory)));
        }
        for new in slice(update.pNewPointerArgList, update.numNewPointerArgs as usize) {
            // It points to the pointer.
            let address = new.pNewPointerArg.cast::<usize>();
            let address = if address.is_null() { 0 } else { address.read_unaligned() };
            all.push((new.argIndex as usize, Kept::Pointer(address)));
        }
        for new in slice(update.pNewValueArgList, update.numNewValueArgs as usize) {
            let argument = match new.pNewValueArg.is_null() {
                true => Kept::Local(new.argSize),
                false => Kept::Value(slice(new.pNewValueArg.cast::<u8>(), new.argSize).to_vec()),
            };
            all.push((new.argIndex as usize, argument));
        }
    }
    all.sort_by_key(|(index, _)| *index);
    all
}
