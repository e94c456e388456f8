//! A kernel: one of the driver's for each device.

use std::{ffi::CStr, ptr, sync::Mutex};

use urcts_adapter_core::{
    Answer, Argument, Error, Foreign, Kernel, Limits, Native, Range, Result, lock,
};
use urcts_api::{
    ur_kernel_cache_config_t as Cache, ur_kernel_exec_info_t as Setting,
    ur_kernel_group_info_t as Group, ur_kernel_info_t as Info,
    ur_kernel_sub_group_info_t as SubGroup, ur_result_t as Code,
};

use crate::{
    context::ZeContext,
    device::ZeDevice,
    error::if_known,
    handle::{Handle, adopt, create},
    loader::{blank, call, filled, string},
    per_device::PerDevice,
    program::Modules,
    sys::*,
};

/// The driver's kernel holds the settings of the next launch. Two objects can wrap one such kernel,
/// so the lock is not theirs.
static SETTING: Mutex<()> = Mutex::new(());

/// Members are dropped in this order.
pub struct ZeKernel {
    handles: PerDevice<Handle<_ze_kernel_handle_t>>,
    /// They last even if the program is built again.
    _modules: Modules,
    loader: &'static Loader,
}

fn narrow(what: &str, numbers: [usize; 3]) -> Result<[u32; 3]> {
    match numbers.map(u32::try_from) {
        [Ok(x), Ok(y), Ok(z)] => Ok([x, y, z]),
        _ => Err(Error::new(
            Code::ERROR_INVALID_VALUE,
            format!("the {what} {numbers:?} does not fit in 32 bits"),
        )),
    }
}

impl ZeKernel {
    pub(crate) fn new(modules: Modules, name: &CStr) -> Result<Self> {
        let loader = modules.first()[0].loader;
        let mut description = blank!(ze_kernel_desc_t, ZE_STRUCTURE_TYPE_KERNEL_DESC);
        description.pKernelName = name.as_ptr();
        let handles = modules.map(|modules| {
            let module = modules.iter().find(|module| module.has_kernel(name));
            let module = module.ok_or(Code::ERROR_INVALID_KERNEL_NAME)?.handle.raw;
            // SAFETY: the module is live, and the description is tagged.
            unsafe { create!(loader, zeKernelCreate(module, &description), zeKernelDestroy) }
        })?;
        Ok(Self { handles, _modules: modules, loader })
    }

    /// A kernel does not tell its device, which is taken to be the program's first.
    pub(crate) fn adopt(modules: Modules, kernel: Foreign) -> Result<Self> {
        let device = modules.0[0].0.clone();
        let loader = device.driver.loader;
        // SAFETY: the application says that this is a kernel.
        let handle = unsafe { adopt!(loader, kernel, zeKernelDestroy) }?;
        Ok(Self { handles: PerDevice(vec![(device, handle)]), _modules: modules, loader })
    }

    fn properties(&self, kernel: &Handle<_ze_kernel_handle_t>) -> Result<ze_kernel_properties_t> {
        // SAFETY: the kernel is live, and the output is writable and tagged.
        filled(blank!(ze_kernel_properties_t, ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES), |out| unsafe {
            call!(self.loader, zeKernelGetProperties(kernel.raw, out))
        })
    }

    fn attributes(&self) -> Result<String> {
        /// Far more than a kernel's few attributes take.
        const AMPLE: u32 = 4096;
        string(|size, mut out| {
            // The driver writes to the array that `out` points to.
            let to = if out.is_null() { ptr::null_mut() } else { &raw mut out };
            let (kernel, mut count) = (self.handles.first().raw, *size as u32);
            // SAFETY: the kernel is live, and `string` gives room for the size.
            match unsafe { call!(self.loader, zeKernelGetSourceAttributes(kernel, &mut count, to)) }
            {
                // The validation layer of loader 1.8 refuses to pass on a query of the size.
                Err(error) if error.native() as u32 == ZE_RESULT_ERROR_INVALID_NULL_POINTER => {
                    count = AMPLE
                }
                result => result?,
            }
            *size = count as usize;
            Ok(())
        })
    }

    /// Sets the kernel up, and has `append` put it on a list with a count of groups.
    pub(crate) fn launch(
        &self,
        device: &ZeDevice,
        range: &Range,
        arguments: &[Argument<'_, ZeContext>],
        append: impl FnOnce(ze_kernel_handle_t, &ze_group_count_t) -> Result<()>,
    ) -> Result<()> {
        let handle = self.handles.on(device)?;
        let (loader, kernel) = (self.loader, handle.raw);
        // The driver would fill a gap with the last launch's argument.
        Argument::check_count(arguments, self.properties(handle)?.numKernelArgs as usize)?;
        let groups = narrow("group count", [0, 1, 2].map(|at| range.global[at] / range.local[at]))?;
        let (local, offset) = (narrow("group size", range.local)?, narrow("offset", range.offset)?);

        let _setting = lock(&SETTING);
        for (index, argument) in (0..).zip(arguments) {
            let pointer = match *argument {
                Argument::Pointer(pointer) => pointer,
                Argument::Memory(Some(memory)) => memory.raw(),
                Argument::Sampler(sampler) => sampler.0.on(device)?.raw.cast(),
                _ => ptr::null(),
            };
            let (size, value) = match *argument {
                Argument::Value(bytes) => (bytes.len(), bytes.as_ptr().cast()),
                Argument::Local(size) => (size, ptr::null()),
                _ => (size_of_val(&pointer), ptr::from_ref(&pointer).cast()),
            };
            // SAFETY: the kernel is live and locked, and the value is null or of that size.
            unsafe { call!(loader, zeKernelSetArgumentValue(kernel, index, size, value)) }?;
        }
        // SAFETY: the kernel is live and locked.
        unsafe {
            call!(loader, zeKernelSetGroupSize(kernel, local[0], local[1], local[2]))?;
            if device.driver.has(ZE_GLOBAL_OFFSET_EXP_NAME) {
                call!(loader, zeKernelSetGlobalOffsetExp(kernel, offset[0], offset[1], offset[2]))?;
            } else if offset != [0; 3] {
                let why = "the Level Zero driver has no global offsets";
                return Err(Error::new(Code::ERROR_UNSUPPORTED_FEATURE, why));
            }
        }
        let [x, y, z] = groups;
        append(kernel, &ze_group_count_t { groupCountX: x, groupCountY: y, groupCountZ: z })
    }
}

impl Native for ZeKernel {
    fn native(&self) -> Option<usize> {
        self.handles.first().native()
    }
}

impl Kernel<ZeContext> for ZeKernel {
    fn info(&self, query: Info) -> Result<Option<Answer>> {
        let (loader, first) = (self.loader, self.handles.first());
        Ok(Some(match query {
            Info::FUNCTION_NAME => {
                // SAFETY: the kernel is live, and `string` gives room for the size.
                string(|size, out| unsafe { call!(loader, zeKernelGetName(first.raw, size, out)) })?
                    .into()
            }
            Info::ATTRIBUTES => self.attributes()?.into(),
            Info::NUM_ARGS => self.properties(first)?.numKernelArgs.into(),
            _ => return Ok(None),
        }))
    }

    fn limits(&self, device: &ZeDevice) -> Result<Limits> {
        let (own, compute) = (self.properties(self.handles.on(device)?)?, device.compute()?);
        let wide = |numbers: [u32; 3]| numbers.map(|number| number as usize);
        let required = [own.requiredGroupSizeX, own.requiredGroupSizeY, own.requiredGroupSizeZ];
        // A kernel that was compiled narrow, or with many registers, has smaller groups.
        let lanes = own.maxNumSubgroups.checked_mul(own.maxSubgroupSize).filter(|&it| it > 0);
        Ok(Limits {
            group: lanes.unwrap_or(u32::MAX).min(compute.maxTotalGroupSize) as usize,
            dimensions: wide([compute.maxGroupSizeX, compute.maxGroupSizeY, compute.maxGroupSizeZ]),
            required: (required != [0; 3]).then(|| wide(required)),
        })
    }

    fn group_info(&self, device: &ZeDevice, query: Group) -> Result<Option<Answer>> {
        let own = self.properties(self.handles.on(device)?)?;
        Ok(Some(match query {
            Group::LOCAL_MEM_SIZE => own.localMemSize.into(),
            Group::PRIVATE_MEM_SIZE => own.privateMemSize.into(),
            Group::PREFERRED_WORK_GROUP_SIZE_MULTIPLE => own.maxSubgroupSize.max(1).into(),
            _ => return Ok(None),
        }))
    }

    fn sub_group_info(&self, device: &ZeDevice, query: SubGroup) -> Result<Option<Answer>> {
        let own = self.properties(self.handles.on(device)?)?;
        Ok(Some(match query {
            SubGroup::MAX_SUB_GROUP_SIZE => own.maxSubgroupSize.into(),
            SubGroup::MAX_NUM_SUB_GROUPS => own.maxNumSubgroups.into(),
            SubGroup::COMPILE_NUM_SUB_GROUPS => own.requiredNumSubGroups.into(),
            SubGroup::SUB_GROUP_SIZE_INTEL => own.requiredSubgroupSize.into(),
            _ => return Ok(None),
        }))
    }

    fn set_exec_info(&self, setting: Setting, value: &[u8]) -> Result<()> {
        const ALL_USM: u32 = ZE_KERNEL_INDIRECT_ACCESS_FLAG_HOST
            | ZE_KERNEL_INDIRECT_ACCESS_FLAG_DEVICE
            | ZE_KERNEL_INDIRECT_ACCESS_FLAG_SHARED;
        let cache = match value.try_into().map(|bytes| Cache(u32::from_ne_bytes(bytes))) {
            Ok(Cache::DEFAULT) => Ok(0),
            Ok(Cache::LARGE_SLM) => Ok(ZE_CACHE_CONFIG_FLAG_LARGE_SLM),
            Ok(Cache::LARGE_DATA) => Ok(ZE_CACHE_CONFIG_FLAG_LARGE_DATA),
            _ => Err(Code::ERROR_INVALID_VALUE),
        };
        let (loader, _setting) = (self.loader, lock(&SETTING));
        // SAFETY: each kernel is live and locked.
        self.handles.each().try_for_each(|kernel| unsafe {
            match setting {
                // It is a hint, which a device with fixed caches refuses.
                Setting::CACHE_CONFIG => {
                    if_known(call!(loader, zeKernelSetCacheConfig(kernel.raw, cache?)).map(Some))
                        .map(drop)
                }
                // Access is never taken back, since `USM_PTRS` may have asked for it too.
                _ if value.iter().all(|&byte| byte == 0) => Ok(()),
                _ => call!(loader, zeKernelSetIndirectAccess(kernel.raw, ALL_USM)),
            }
        })
    }
}
