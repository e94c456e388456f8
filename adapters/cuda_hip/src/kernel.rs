//! Kernels and their launches, in the conventions of SYCL compilers.
//!
//! A local argument is a 32-bit offset into dynamic shared memory. Neither API has a global offset:
//! a kernel that can take one has a twin, whose last parameter is three 32-bit offsets.

use std::{
    ffi::{CStr, CString, c_int, c_uint, c_void},
    ptr,
    sync::Arc,
};

use urcts_adapter_core::{Answer, Argument, Error, Kernel, Limits, Native, Range, Result};
use urcts_api::{
    ur_kernel_group_info_t as Group, ur_kernel_info_t as Info,
    ur_kernel_sub_group_info_t as SubGroup, ur_native_handle_t, ur_result_t as Code,
};

use crate::{
    calls::{both, call},
    context::GpuContext,
    device::GpuDevice,
    driver::{
        Attribute::{self, *},
        Driver,
    },
    module::Module,
    status::unsupported,
    stream::Stream,
};

/// The end of a twin's name.
pub const TWIN: &str = "_with_offset";
/// That of the widest vector.
const LOCAL_ALIGNMENT: usize = 128;

const THREADS: c_uint =
    both!(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
const SHARED: c_uint =
    both!(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
const PRIVATE: c_uint =
    both!(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES);
const REGISTERS: c_uint = both!(CU_FUNC_ATTRIBUTE_NUM_REGS, HIP_FUNC_ATTRIBUTE_NUM_REGS);

/// The shape of a launch.
#[derive(Clone, Copy)]
pub struct Grid {
    pub(crate) groups: [c_uint; 3],
    pub(crate) items: [c_uint; 3],
    /// The bytes of dynamic shared memory.
    pub(crate) shared: c_uint,
}

pub struct GpuKernel<D: Driver> {
    name: CString,
    /// One for each device of the program.
    functions: Vec<Function<D>>,
}

/// A kernel on one device.
pub struct Function<D: Driver> {
    module: Arc<Module<D>>,
    pub(crate) plain: *mut D::Function,
    twin: Option<*mut D::Function>,
    /// Their sizes, if the driver or the binary tells them.
    parameters: Option<Vec<usize>>,
    limits: Limits,
    most_groups: [usize; 3],
    /// What the kernel's own shared memory leaves for local arguments.
    local_room: usize,
}

// SAFETY: both drivers let any threads use a function, at the same time too.
unsafe impl<D: Driver> Send for Function<D> {}
// SAFETY: as above.
unsafe impl<D: Driver> Sync for Function<D> {}

/// # Safety
/// The function's module is loaded on `device`.
unsafe fn attribute<D: Driver>(
    device: GpuDevice<D>,
    function: *mut D::Function,
    which: c_uint,
) -> Result<usize> {
    let mut value = 0;
    // SAFETY: `value` is writable, and the caller vouches for the function.
    device.while_current(|| unsafe {
        call!(device.driver, function_attribute(&mut value, which, function))
    })?;
    Ok(value.cast_unsigned() as usize)
}

impl<D: Driver> Function<D> {
    /// The module's device must be current.
    fn new(module: Arc<Module<D>>, name: &CStr, required: Option<[usize; 3]>) -> Result<Self> {
        let missing =
            || Error::new(Code::ERROR_INVALID_KERNEL_NAME, format!("there is no kernel {name:?}"));
        let plain =
            if name.is_empty() { None } else { module.function(name)? }.ok_or_else(missing)?;
        let twin =
            CString::new([name.to_bytes(), TWIN.as_bytes()].concat()).map_err(|_| missing())?;
        let (device, twin) = (module.device, module.function(&twin)?);
        let get = |which: Attribute| device.attribute(which).map(|value| value as usize);
        // SAFETY: both functions are the module's.
        let of_both = |which| unsafe {
            Result::Ok([
                attribute(device, plain, which)?,
                attribute(device, twin.unwrap_or(plain), which)?,
            ])
        };
        let (threads, shared) = (of_both(THREADS)?, of_both(SHARED)?);
        let (group, dimensions) =
            (threads[0].min(threads[1]), [get(BlockX)?, get(BlockY)?, get(BlockZ)?]);
        Ok(Self {
            // SAFETY: as above.
            parameters: unsafe { device.driver.parameters(plain) }?
                .or_else(|| module.signatures.as_ref()?.get(name.to_str().ok()?).cloned()),
            limits: Limits { group, dimensions, required },
            most_groups: [get(GridX)?, get(GridY)?, get(GridZ)?],
            local_room: get(BlockSharedMemory)?.saturating_sub(shared[0].max(shared[1])),
            module,
            plain,
            twin,
        })
    }

    fn attribute(&self, which: c_uint) -> Result<usize> {
        // SAFETY: the function keeps its module loaded.
        unsafe { attribute(self.module.device, self.plain, which) }
    }

    /// The bytes of each argument, and how much shared memory they take.
    fn values(&self, arguments: &[Argument<'_, GpuContext<D>>]) -> Result<(Vec<Vec<u8>>, usize)> {
        let (mut values, mut shared) = (Vec::new(), 0usize);
        for argument in arguments {
            values.push(match *argument {
                Argument::Value(bytes) => bytes.to_vec(),
                Argument::Pointer(pointer) => (pointer as usize).to_ne_bytes().into(),
                Argument::Memory(None) => 0u64.to_ne_bytes().into(),
                Argument::Memory(Some(memory)) => {
                    memory.argument(self.module.device)?.to_ne_bytes().into()
                }
                Argument::Local(size) => {
                    let offset =
                        shared.next_multiple_of(size.min(LOCAL_ALIGNMENT).next_power_of_two());
                    shared = offset.saturating_add(size);
                    if shared > self.local_room {
                        let why = format!("local arguments can have {} bytes", self.local_room);
                        return Err(Error::new(Code::ERROR_OUT_OF_RESOURCES, why));
                    }
                    (offset as u32).to_ne_bytes().into()
                }
                Argument::Sampler(sampler) => sampler.0.to_ne_bytes().into(),
            });
        }
        let given: Vec<_> = values.iter().map(Vec::len).collect();
        let Some(wanted) = self.parameters.as_ref().filter(|wanted| **wanted != given) else {
            return Ok((values, shared));
        };
        Argument::check_count(arguments, wanted.len())?;
        let why = format!("the arguments have {given:?} bytes, and not {wanted:?}");
        Err(Error::new(Code::ERROR_INVALID_KERNEL_ARGUMENT_SIZE, why))
    }

    /// # Safety
    /// The device is current, and the arguments suit the kernel.
    pub(crate) unsafe fn launch(
        &self,
        stream: &Stream<D>,
        range: Range,
        arguments: &[Argument<'_, GpuContext<D>>],
        cooperative: bool,
    ) -> Result<()> {
        let (mut values, shared) = self.values(arguments)?;
        let groups = [0, 1, 2].map(|at| range.global[at] / range.local[at]);
        if groups.contains(&0) {
            return Ok(());
        }
        fits(groups, self.most_groups, "work-groups")?;
        fits(range.global, [D::FAMILY.most_items; 3], "work-items")?;
        let mut function = self.plain;
        if range.offset != [0; 3] {
            let Some(twin) = self.twin else {
                return unsupported("the kernel has no twin that takes a global offset");
            };
            if range.offset.iter().any(|&offset| u32::try_from(offset).is_err()) {
                return unsupported("a global offset has more than 32 bits");
            }
            values.push(range.offset.iter().flat_map(|&at| (at as u32).to_ne_bytes()).collect());
            function = twin;
        }
        let narrow = |sizes: [usize; 3]| sizes.map(|size| size as c_uint);
        let grid =
            Grid { groups: narrow(groups), items: narrow(range.local), shared: shared as c_uint };
        let Grid { groups: [x, y, z], items: [i, j, k], shared } = grid;
        let mut pointers: Vec<*mut c_void> =
            values.iter_mut().map(|it| it.as_mut_ptr().cast()).collect();
        let values = if pointers.is_empty() { ptr::null_mut() } else { pointers.as_mut_ptr() };
        let (driver, stream, extra) = (stream.driver, stream.raw, ptr::null_mut());
        // SAFETY: the handles are alive, and the driver copies the values during the call.
        unsafe {
            match cooperative {
                true => driver.launch_cooperative(function, grid, stream, values),
                false => {
                    call!(driver, launch(function, x, y, z, i, j, k, shared, stream, values, extra))
                }
            }
        }
    }
}

impl<D: Driver> GpuKernel<D> {
    pub(crate) fn new(
        name: &CStr,
        modules: Vec<Arc<Module<D>>>,
        required: Option<[usize; 3]>,
    ) -> Result<Self> {
        let find = |module: Arc<Module<D>>| {
            let device = module.device;
            device.while_current(|| Function::new(module, name, required))
        };
        Ok(Self {
            name: name.into(),
            functions: modules.into_iter().map(find).collect::<Result<_>>()?,
        })
    }

    pub(crate) fn on(&self, device: &GpuDevice<D>) -> Result<&Function<D>> {
        let foreign = || Error::new(Code::ERROR_INVALID_DEVICE, "the kernel is not for the device");
        self.functions.iter().find(|function| function.module.device == *device).ok_or_else(foreign)
    }
}

impl<D: Driver> Native for GpuKernel<D> {
    fn native(&self) -> Option<ur_native_handle_t> {
        let [function] = &self.functions[..] else { return None };
        Some(function.plain as usize)
    }
}

impl<D: Driver> Kernel<GpuContext<D>> for GpuKernel<D> {
    fn info(&self, query: Info) -> Result<Option<Answer>> {
        let first = &self.functions[0];
        Ok(match query {
            Info::FUNCTION_NAME => Some(self.name.to_string_lossy().into_owned().into()),
            Info::NUM_ARGS => first.parameters.as_ref().map(|sizes| sizes.len().into()),
            Info::ATTRIBUTES => Some("".into()),
            Info::NUM_REGS => Some(first.attribute(REGISTERS)?.into()),
            _ => None,
        })
    }

    fn limits(&self, device: &GpuDevice<D>) -> Result<Limits> {
        Ok(self.on(device)?.limits)
    }

    fn group_info(&self, device: &GpuDevice<D>, query: Group) -> Result<Option<Answer>> {
        let function = self.on(device)?;
        Ok(Some(match query {
            Group::LOCAL_MEM_SIZE => function.attribute(SHARED)?.into(),
            Group::PRIVATE_MEM_SIZE => function.attribute(PRIVATE)?.into(),
            Group::PREFERRED_WORK_GROUP_SIZE_MULTIPLE => device.attribute(WarpSize)?.into(),
            _ => return Ok(None),
        }))
    }

    fn sub_group_info(&self, device: &GpuDevice<D>, query: SubGroup) -> Result<Option<Answer>> {
        let (group, warp) = (self.on(device)?.limits.group, device.attribute(WarpSize)? as usize);
        Ok(Some(match query {
            SubGroup::MAX_SUB_GROUP_SIZE => warp.into(),
            SubGroup::MAX_NUM_SUB_GROUPS => group.div_ceil(warp.max(1)).into(),
            // A kernel cannot ask for either.
            SubGroup::COMPILE_NUM_SUB_GROUPS | SubGroup::SUB_GROUP_SIZE_INTEL => 0u32.into(),
            _ => return Ok(None),
        }))
    }

    fn cooperative_groups(
        &self,
        device: &GpuDevice<D>,
        local: [usize; 3],
        shared: usize,
    ) -> Result<u32> {
        let function = self.on(device)?;
        let items = local.into_iter().fold(1, usize::saturating_mul);
        if items == 0 || items > function.limits.group || shared > function.local_room {
            return Ok(0);
        }
        // A launch may turn out to need the twin.
        let resident = |which| {
            // SAFETY: the function keeps its module loaded.
            device.while_current(|| unsafe {
                device.driver.resident_groups(which, items as c_int, shared)
            })
        };
        let each =
            resident(function.plain)?.min(resident(function.twin.unwrap_or(function.plain))?);
        Ok(each * device.attribute(Multiprocessors)?)
    }
}

fn fits(sizes: [usize; 3], most: [usize; 3], what: &str) -> Result<()> {
    if (0..3).any(|at| sizes[at] > most[at]) {
        let why = format!("{sizes:?} {what} are more than {most:?}");
        return Err(Error::new(Code::ERROR_INVALID_WORK_GROUP_SIZE, why));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{cuda::CudaDriver, hip::HipDriver};

    #[test]
    fn only_hip_refuses_2_to_the_32_work_items() {
        let takes = |items, most| fits([items, 1, 1], [most; 3], "work-items").is_ok();
        assert!(takes((1 << 32) - 1, HipDriver::FAMILY.most_items));
        assert!(!takes(1 << 32, HipDriver::FAMILY.most_items));
        assert!(takes(1 << 32, CudaDriver::FAMILY.most_items));
    }
}
