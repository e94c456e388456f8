//! Kernels. Each keeps its settings from one launch to the next.

use std::{
    ffi::CStr,
    sync::{Arc, Mutex},
};

use urcts_spirv_interpreter::{self as interpreter, Argument, Parameter, Range, Sampler};

use crate::{
    abi::{Array, New, Outcome, entry_points, give, items, require},
    device::LARGEST_GROUP,
    engine::Work,
    image::Image,
    machine::Device,
    module::{Module, text},
    sys::*,
};

const SUB_GROUP: u32 = interpreter::SUB_GROUP_SIZE as u32;
const PREFERRED_GROUP: u32 = 256;

pub struct Kernel {
    code: interpreter::Kernel,
    device: &'static Device,
    settings: Mutex<Settings>,
}

#[derive(Clone)]
struct Settings {
    arguments: Vec<Option<Setting>>,
    local: [usize; 3],
    offset: [usize; 3],
}

#[derive(Clone)]
enum Setting {
    Bytes(Vec<u8>),
    Local(usize),
    Image(interpreter::Image),
    Sampler(Sampler),
}

impl Setting {
    fn argument(&self) -> Argument<'_> {
        match self {
            Self::Bytes(bytes) => Argument::Bytes(bytes),
            Self::Local(size) => Argument::Local(*size),
            Self::Image(image) => Argument::Image(image),
            Self::Sampler(sampler) => Argument::Sampler(*sampler),
        }
    }
}

/// The object whose handle is an argument's value.
///
/// # Safety
/// `value` is null or points to a handle, which is null or that of a live `T`.
unsafe fn object<'a, T>(value: *const u8) -> Result<&'a T, ze_result_t> {
    require(!value.is_null(), ZE_RESULT_ERROR_INVALID_NULL_POINTER)?;
    // SAFETY: the caller vouches for both.
    unsafe { value.cast::<*const T>().read_unaligned().as_ref() }
        .ok_or(ZE_RESULT_ERROR_INVALID_NULL_HANDLE)
}

impl Kernel {
    pub fn launch(&self, device: &Device, groups: &ze_group_count_t) -> Result<Work, ze_result_t> {
        require(self.device.covers(device), ZE_RESULT_ERROR_INVALID_ARGUMENT)?;
        let Settings { arguments, local, offset } = self.settings.lock().unwrap().clone();
        let arguments: Option<Vec<_>> = arguments.into_iter().collect();
        let arguments = arguments.ok_or(ZE_RESULT_ERROR_INVALID_ARGUMENT)?;
        let mut sizes =
            arguments.iter().map(|it| if let Setting::Local(size) = it { *size } else { 0 });
        let used = sizes.try_fold(self.code.local_memory(), usize::checked_add);
        let fits = used.is_some_and(|used| used <= device.local_memory() as usize);
        require(fits, ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY)?;

        let groups = [groups.groupCountX, groups.groupCountY, groups.groupCountZ];
        let global = [0, 1, 2].map(|at| groups[at] as usize * local[at]);
        // Level Zero is not told the dimensions, so the last one that is used gives them.
        let last = (0..3).rfind(|&at| global[at] != 1 || offset[at] != 0).unwrap_or(0);
        let range = Range { dimensions: last as u32 + 1, offset, global, local };
        let code = self.code.clone();
        Ok(Arc::new(move |output| {
            let arguments = Vec::from_iter(arguments.iter().map(Setting::argument));
            let hold = |text: &[u8]| {
                output.hold(text);
                true
            };
            // SAFETY: Level Zero has the caller keep what the kernel touches until it completes.
            unsafe { code.run_printing(&range, &arguments, 2, &hold) }
                .map_err(|fault| fault.to_string())
        }))
    }

    /// Sets the size of a group, and each argument. That of local memory is its size.
    ///
    /// # Safety
    /// `arguments` has a pointer to the value of each parameter.
    pub unsafe fn set_all(&self, size: ze_group_count_t, arguments: *const *const u8) -> Outcome {
        let done = |result| require(result == ZE_RESULT_SUCCESS, result);
        done(zeKernelSetGroupSize(self, size.groupCountX, size.groupCountY, size.groupCountZ))?;
        let parameters = self.code.parameters();
        require(
            parameters.is_empty() || !arguments.is_null(),
            ZE_RESULT_ERROR_INVALID_NULL_POINTER,
        )?;
        // SAFETY: the caller vouches for the pointers.
        let values = unsafe { items(arguments, parameters.len()) };
        (0..).zip(parameters).zip(values).try_for_each(|((index, parameter), &value)| {
            let (size, value) = match parameter {
                Parameter::Local => {
                    // SAFETY: the caller vouches for the value.
                    (unsafe { value.cast::<usize>().read_unaligned() }, std::ptr::null())
                }
                _ => (parameter.size(), value),
            };
            done(zeKernelSetArgumentValue(self, index, size, value))
        })
    }
}

entry_points! {
    fn zeKernelCreate(module: &Module, description: &ze_kernel_desc_t, out: New<Kernel>) {
        let program = module.program.get().ok_or(ZE_RESULT_ERROR_INVALID_MODULE_UNLINKED)?;
        // SAFETY: the caller names the kernel with a terminated string.
        let name = unsafe { CStr::from_ptr(description.pKernelName) };
        let own = module.names.iter().find(|own| ***own == *name);
        let code = own.and_then(|name| program.kernel(name.to_str().ok()?));
        let code = code.ok_or(ZE_RESULT_ERROR_INVALID_KERNEL_NAME)?.clone();
        let arguments = vec![None; code.parameters().len()];
        let local = code.required_size().unwrap_or([1; 3]);
        let settings = Mutex::new(Settings { arguments, local, offset: [0; 3] });
        give(Kernel { code, device: module.device, settings }, out)
    }

    fn zeKernelDestroy(_kernel: Box<Kernel>) {
        Ok(())
    }

    fn zeKernelSetArgumentValue(kernel: &Kernel, index: u32, size: usize, value: *const u8) {
        let parameter = kernel.code.parameters().get(index as usize);
        let parameter = *parameter.ok_or(ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_INDEX)?;
        let local = parameter == Parameter::Local;
        let suits = if local { value.is_null() && size > 0 } else { size == parameter.size() };
        require(suits, ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_SIZE)?;
        let setting = match parameter {
            Parameter::Local => Setting::Local(size),
            Parameter::Image(shape) => {
                // SAFETY: Level Zero has the caller give an image's handle.
                let image = unsafe { object::<Image>(value) }?.argument(kernel.device)?;
                require(image.shape == shape, ZE_RESULT_ERROR_INVALID_ARGUMENT)?;
                Setting::Image(image)
            }
            // SAFETY: Level Zero has the caller give a sampler's handle.
            Parameter::Sampler => Setting::Sampler(*unsafe { object(value) }?),
            _ if value.is_null() => Setting::Bytes(vec![0; size]),
            // SAFETY: Level Zero has the caller give a value of that size.
            _ => Setting::Bytes(unsafe { items(value, size) }.to_vec()),
        };
        kernel.settings.lock().unwrap().arguments[index as usize] = Some(setting);
        Ok(())
    }

    fn zeKernelSetGroupSize(kernel: &Kernel, x: u32, y: u32, z: u32) {
        let local = [x, y, z].map(|size| size as usize);
        let possible = (1..=LARGEST_GROUP).contains(&x.saturating_mul(y).saturating_mul(z))
            && kernel.code.required_size().is_none_or(|required| required == local);
        require(possible, ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION)?;
        kernel.settings.lock().unwrap().local = local;
        Ok(())
    }

    fn zeKernelSuggestGroupSize(
        kernel: &Kernel,
        global_x: u32,
        global_y: u32,
        global_z: u32,
        x: &mut u32,
        y: &mut u32,
        z: &mut u32,
    ) {
        let mut room = PREFERRED_GROUP;
        let largest = [global_x, global_y, global_z].map(|global| {
            let size = (1..=room).rfind(|&size| global.is_multiple_of(size)).unwrap_or(1);
            room /= size;
            size
        });
        [*x, *y, *z] = kernel.code.required_size().map_or(largest, |all| all.map(|it| it as u32));
        Ok(())
    }

    // Groups are not sure to run side by side.
    fn zeKernelSuggestMaxCooperativeGroupCount(_kernel: &Kernel, out: &mut u32) {
        *out = 1;
        Ok(())
    }

    fn zeKernelSetGlobalOffsetExp(kernel: &Kernel, x: u32, y: u32, z: u32) {
        kernel.settings.lock().unwrap().offset = [x, y, z].map(|at| at as usize);
        Ok(())
    }

    // Every kernel reaches all memory.
    fn zeKernelSetIndirectAccess(_kernel: &Kernel, _flags: u32) {
        Ok(())
    }

    fn zeKernelSetCacheConfig(_kernel: &Kernel, _flags: u32) {
        Ok(())
    }

    fn zeKernelGetProperties(kernel: &Kernel, out: &mut ze_kernel_properties_t) {
        let [x, y, z] = kernel.code.required_size().unwrap_or_default().map(|size| size as u32);
        *out = ze_kernel_properties_t {
            stype: out.stype,
            pNext: out.pNext,
            numKernelArgs: kernel.code.parameters().len() as u32,
            requiredGroupSizeX: x,
            requiredGroupSizeY: y,
            requiredGroupSizeZ: z,
            maxSubgroupSize: SUB_GROUP,
            maxNumSubgroups: LARGEST_GROUP / SUB_GROUP,
            localMemSize: kernel.code.local_memory() as u32,
            privateMemSize: kernel.code.private_memory() as u32,
            ..Default::default()
        };
        Ok(())
    }

    fn zeKernelGetName(kernel: &Kernel, size: &mut usize, out: Array<u8>) {
        text(kernel.code.name(), size, out)
    }

    fn zeKernelGetSourceAttributes(kernel: &Kernel, size: &mut u32, out: Option<&Array<u8>>) {
        let required = |[x, y, z]: [usize; 3]| format!("reqd_work_group_size({x},{y},{z})");
        let attributes = kernel.code.required_size().map(required).unwrap_or_default();
        let bytes = attributes.bytes().chain([0]);
        match out {
            Some(out) => out.fill(size, bytes, |out, byte| *out = byte)?,
            None => *size = bytes.count() as u32,
        }
        Ok(())
    }
}
