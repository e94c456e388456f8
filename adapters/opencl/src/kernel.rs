//! Kernels and their arguments.

use std::{
    ffi::c_void,
    ptr,
    sync::{Mutex, MutexGuard},
};

use urcts_adapter_core::{Answer, Argument, Foreign, Kernel, Limits, Result, lock};
use urcts_api::{
    ur_kernel_exec_info_t as Setting, ur_kernel_group_info_t as Group, ur_kernel_info_t as Info,
    ur_kernel_sub_group_info_t as SubGroup,
};

use crate::{
    context::OpenClContext,
    device::OpenClDevice,
    extensions::{REQUIRED_SIZE, USM},
    handle::{Handle, native},
    loader::{call, counted, get_info},
    query::{Query, unless_unknown},
    spirv::is_from_opencl_2,
    sys::*,
};

pub struct OpenClKernel {
    handle: Handle<_cl_kernel>,
    parameters: usize,
    context: OpenClContext,
}

native!(OpenClKernel);

fn triple(words: &[u64], unused: usize) -> [usize; 3] {
    [0, 1, 2].map(|at| words.get(at).map_or(unused, |&word| word as usize))
}

impl OpenClKernel {
    pub(crate) fn wrap(context: &OpenClContext, handle: Handle<_cl_kernel>) -> Result<Self> {
        let parameters = handle.number(CL_KERNEL_NUM_ARGS)? as usize;
        Ok(Self { handle, parameters, context: context.clone() })
    }

    /// Keeps other threads from the state that OpenCL holds in the kernel. The lock goes by its
    /// address, since through native handles it can have several wrappers.
    fn lock(&self) -> MutexGuard<'static, ()> {
        static LOCKS: [Mutex<()>; 61] = [const { Mutex::new(()) }; _];
        lock(&LOCKS[self.handle.raw() as usize % LOCKS.len()])
    }

    /// Gives `launch` the kernel while it has these arguments.
    pub(crate) fn with_arguments<T>(
        &self,
        arguments: &[Argument<'_, OpenClContext>],
        launch: impl FnOnce(cl_kernel) -> Result<T>,
    ) -> Result<T> {
        // OpenCL would fill a gap with an earlier launch's argument, which may have been freed.
        Argument::check_count(arguments, self.parameters)?;
        let _alone = self.lock();
        (0..).zip(arguments).try_for_each(|(index, argument)| self.set(index, argument))?;
        launch(self.handle.raw())
    }

    /// Called under the lock.
    fn set(&self, index: cl_uint, argument: &Argument<'_, OpenClContext>) -> Result<()> {
        let (kernel, usm) = (self.handle.raw(), self.context.extensions());
        // SAFETY: the kernel is alive and locked, and each value below is null or has its size.
        let value = |size, value| unsafe { call!(clSetKernelArg(kernel, index, size, value)) };
        let object = |raw: *mut c_void| value(size_of_val(&raw), ptr::from_ref(&raw).cast());
        match *argument {
            Argument::Value(bytes) => value(bytes.len(), counted(bytes).1.cast()),
            Argument::Local(size) => value(size, ptr::null()),
            Argument::Memory(memory) => object(memory.map_or(ptr::null_mut(), |m| m.raw().cast())),
            Argument::Sampler(sampler) => object(sampler.raw().cast()),
            // A null buffer is a null pointer, and needs no extension.
            Argument::Pointer(pointer) if pointer.is_null() => object(ptr::null_mut()),
            // SAFETY: the kernel is alive and locked.
            Argument::Pointer(pointer) => unsafe {
                call!(clSetKernelArgMemPointerINTEL(kernel, index, pointer) in usm)
            },
        }
    }

    fn groups_on(&self, device: &OpenClDevice) -> impl Query {
        // SAFETY: the kernel and the device are alive.
        |name, value: &mut [u8]| unsafe {
            get_info!(clGetKernelWorkGroupInfo(self.handle.raw(), device.id.raw(), name), value)
        }
    }

    /// `local` is the work-group that the query is about, if it is about one.
    fn sub_groups_on(&self, device: &OpenClDevice, local: &[usize]) -> impl Query {
        let (kernel, device) = (self.handle.raw(), device.id.raw());
        let (size, local) = (size_of_val(local), counted(local).1.cast());
        // SAFETY: the kernel and the device are alive, and the work-group has that size.
        move |name, value: &mut [u8]| unsafe {
            get_info!(clGetKernelSubGroupInfo(kernel, device, name, size, local), value)
        }
    }
}

impl Kernel<OpenClContext> for OpenClKernel {
    fn info(&self, query: Info) -> Result<Option<Answer>> {
        Ok(Some(match query {
            Info::FUNCTION_NAME => self.handle.text(CL_KERNEL_FUNCTION_NAME)?.into(),
            Info::NUM_ARGS => self.parameters.into(),
            Info::ATTRIBUTES => self.handle.text(CL_KERNEL_ATTRIBUTES)?.into(),
            _ => return Ok(None),
        }))
    }

    fn limits(&self, device: &OpenClDevice) -> Result<Limits> {
        let groups = self.groups_on(device);
        let required = triple(&groups.words(CL_KERNEL_COMPILE_WORK_GROUP_SIZE)?, 0);
        Ok(Limits {
            group: groups.number(CL_KERNEL_WORK_GROUP_SIZE)? as usize,
            dimensions: triple(&device.id.words(CL_DEVICE_MAX_WORK_ITEM_SIZES)?, 1),
            required: (required != [0; 3]).then_some(required),
        })
    }

    fn runs_non_uniform_groups(&self, device: &OpenClDevice) -> Result<bool> {
        let has_them = match device.abilities.version.0 {
            ..2 => false,
            2 => true,
            _ => device.id.flag(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT)?,
        };
        if !has_them || !device.abilities.overruns_ranges {
            return Ok(has_them);
        }
        // The driver judges source rightly. What a binary or a linked program came from is not known.
        let native = self.handle.number(CL_KERNEL_PROGRAM)? as usize;
        // SAFETY: a kernel keeps its program alive.
        let program = unsafe { Foreign::new(native, false) };
        Handle::<_cl_program>::adopt(program, |program| {
            let has_source = !program.text(CL_PROGRAM_SOURCE).unwrap_or_default().is_empty();
            Ok(has_source || is_from_opencl_2(&program.bytes(CL_PROGRAM_IL).unwrap_or_default()))
        })
    }

    fn group_info(&self, device: &OpenClDevice, query: Group) -> Result<Option<Answer>> {
        let name = match query {
            Group::LOCAL_MEM_SIZE => CL_KERNEL_LOCAL_MEM_SIZE,
            Group::PRIVATE_MEM_SIZE => CL_KERNEL_PRIVATE_MEM_SIZE,
            Group::PREFERRED_WORK_GROUP_SIZE_MULTIPLE => {
                CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE
            }
            _ => return Ok(None),
        };
        // The local memory counts that of the arguments.
        let _alone = self.lock();
        Ok(Some(self.groups_on(device).number(name)?.into()))
    }

    /// Without sub-groups there are 0 of them, of size 0.
    fn sub_group_info(&self, device: &OpenClDevice, query: SubGroup) -> Result<Option<Answer>> {
        if device.abilities.version < (2, 1) || !device.id.flag(CL_DEVICE_MAX_NUM_SUB_GROUPS)? {
            return Ok(Some(0u32.into()));
        }
        let ask = |name, local| self.sub_groups_on(device, local).number(name);
        let number = match query {
            SubGroup::MAX_SUB_GROUP_SIZE => {
                let Limits { group, dimensions, required } = self.limits(device)?;
                let widest = required.unwrap_or([group.min(dimensions[0]), 1, 1]);
                self.sub_groups_on(device, &widest)
                    .number(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE)?
            }
            SubGroup::MAX_NUM_SUB_GROUPS => ask(CL_KERNEL_MAX_NUM_SUB_GROUPS, &[])?,
            SubGroup::COMPILE_NUM_SUB_GROUPS => ask(CL_KERNEL_COMPILE_NUM_SUB_GROUPS, &[])?,
            SubGroup::SUB_GROUP_SIZE_INTEL if !device.abilities.has(REQUIRED_SIZE) => 0,
            // PoCL has the extension without its query.
            SubGroup::SUB_GROUP_SIZE_INTEL => {
                let size = ask(CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL, &[]);
                return size.map(|size| Some(size.into())).or_else(unless_unknown);
            }
            _ => return Ok(None),
        };
        Ok(Some(number.into()))
    }

    fn set_exec_info(&self, setting: Setting, value: &[u8]) -> Result<()> {
        let (kernel, _alone) = (self.handle.raw(), self.lock());
        // SAFETY: the kernel is alive and locked, and the value has that size.
        let set = |name, value: &[u8]| unsafe {
            call!(clSetKernelExecInfo(kernel, name, value.len(), value.as_ptr().cast()))
        };
        let allow_all = || {
            let yes = cl_bool::from(true).to_ne_bytes();
            set(CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL, &yes)?;
            set(CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL, &yes)?;
            set(CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL, &yes)
        };
        match setting {
            _ if !self.context.has(USM) => Ok(()),
            // Intel's CPU driver refuses a launch with listed pointers unless indirect access is
            // allowed too. So that is never taken back, and costs only time where it is not needed.
            Setting::USM_PTRS => set(CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL, value).and(allow_all()),
            Setting::USM_INDIRECT_ACCESS if value.iter().any(|&byte| byte != 0) => allow_all(),
            // The cache's configuration is a hint, for which OpenCL has no place.
            _ => Ok(()),
        }
    }
}
