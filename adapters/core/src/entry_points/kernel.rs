//! A kernel's entry points.

use super::*;
use crate::launch::{triple, work_group};

impl<B: Backend, const CHECKS: bool> KernelEntryPoints for Adapter<B, CHECKS> {
    unsafe fn urKernelRetain(handle: KernelHandle<'_>) -> Result<()> {
        retain::<KernelState<B>>(handle)
    }

    unsafe fn urKernelRelease(handle: KernelHandle<'_>) -> Result<()> {
        release::<KernelState<B>>(handle)
    }

    unsafe fn urKernelCreate(
        program: ProgramHandle<'_>,
        name: &CStr,
        out: Out<'_, ur_kernel_handle_t>,
    ) -> Result<()> {
        let program = ProgramObject::<B>::of(program).share();
        create(KernelState { driver: program.driver.kernel(name)?, program }, out)
    }

    unsafe fn urKernelGetInfo(
        kernel: KernelHandle<'_>,
        query: ur_kernel_info_t,
        _: usize,
        value: Bytes<'_>,
        size: Size<'_>,
    ) -> Result<()> {
        let kernel = KernelObject::<B>::of(kernel);
        Reply { value, size }.send(query, || match query {
            ur_kernel_info_t::REFERENCE_COUNT => Ok(Some(kernel.references().into())),
            ur_kernel_info_t::CONTEXT => Ok(Some(Answer::handle(kernel.program.context.handle()))),
            ur_kernel_info_t::PROGRAM => Ok(Some(Answer::handle(kernel.program.handle()))),
            _ => kernel.driver.info(query),
        })
    }

    unsafe fn urKernelGetGroupInfo(
        kernel: KernelHandle<'_>,
        device: DeviceHandle<'_>,
        query: ur_kernel_group_info_t,
        _: usize,
        value: Bytes<'_>,
        size: Size<'_>,
    ) -> Result<()> {
        let (kernel, device) =
            (&KernelObject::<B>::of(kernel).driver, &DeviceObject::<B>::of(device).driver);
        Reply { value, size }.send(query, || match query {
            ur_kernel_group_info_t::WORK_GROUP_SIZE => {
                Ok(Some(kernel.limits(device)?.group.into()))
            }
            ur_kernel_group_info_t::COMPILE_WORK_GROUP_SIZE => Ok(Some(Answer::list(
                kernel.limits(device)?.required.unwrap_or_default().map(|size| size as u64),
            ))),
            _ => kernel.group_info(device, query),
        })
    }

    unsafe fn urKernelGetSubGroupInfo(
        kernel: KernelHandle<'_>,
        device: DeviceHandle<'_>,
        query: ur_kernel_sub_group_info_t,
        _: usize,
        value: Bytes<'_>,
        size: Size<'_>,
    ) -> Result<()> {
        let (kernel, device) =
            (&KernelObject::<B>::of(kernel).driver, &DeviceObject::<B>::of(device).driver);
        Reply { value, size }.send(query, || kernel.sub_group_info(device, query))
    }

    unsafe fn urKernelSetExecInfo(
        kernel: KernelHandle<'_>,
        setting: ur_kernel_exec_info_t,
        size: usize,
        _: Option<&ur_kernel_exec_info_properties_t>,
        value: *const c_void,
    ) -> Result<()> {
        // SAFETY: the spec has `pPropValue` hold `propSize` bytes.
        KernelObject::<B>::of(kernel)
            .driver
            .set_exec_info(setting, unsafe { entry::slice(value.cast(), size) })
    }

    unsafe fn urKernelGetNativeHandle(kernel: KernelHandle<'_>, out: NativeOut<'_>) -> Result<()> {
        native(KernelObject::<B>::of(kernel).driver.native(), out)
    }

    unsafe fn urKernelCreateWithNativeHandle(
        native: ur_native_handle_t,
        _: ContextHandle<'_>,
        program: Option<ProgramHandle<'_>>,
        properties: Option<&ur_kernel_native_properties_t>,
        out: Out<'_, ur_kernel_handle_t>,
    ) -> Result<()> {
        let program =
            ProgramObject::<B>::of(program.ok_or(Code::ERROR_INVALID_NULL_HANDLE)?).share();
        // SAFETY: the spec has the application pass a live object of this kind.
        let driver = unsafe {
            program.driver.adopt_kernel(foreign(native, properties, |p| p.isNativeHandleOwned))
        }?;
        create(KernelState { driver, program }, out)
    }

    unsafe fn urKernelGetSuggestedLocalWorkSize(
        kernel: KernelHandle<'_>,
        queue: QueueHandle<'_>,
        dimensions: u32,
        _: *const usize,
        global: *const usize,
        out: OutSlice<'_, usize>,
    ) -> Result<()> {
        let (kernel, device) =
            (KernelObject::<B>::of(kernel), &QueueObject::<B>::of(queue).device.driver);
        // SAFETY: the spec has one size per dimension there.
        let global = unsafe { triple(global, dimensions, 1) }?.unwrap_or([1; 3]);
        out.fill(work_group(kernel, device, global, None)?);
        Ok(())
    }

    unsafe fn urKernelGetSuggestedLocalWorkSizeWithArgs(
        kernel: KernelHandle<'_>,
        queue: QueueHandle<'_>,
        dimensions: u32,
        offset: *const usize,
        global: *const usize,
        _: u32,
        _: &[ur_exp_kernel_arg_properties_t],
        out: OutSlice<'_, usize>,
    ) -> Result<()> {
        // SAFETY: the two functions ask the same of these arguments.
        unsafe {
            Self::urKernelGetSuggestedLocalWorkSize(kernel, queue, dimensions, offset, global, out)
        }
    }

    unsafe fn urKernelSuggestMaxCooperativeGroupCount(
        kernel: KernelHandle<'_>,
        device: DeviceHandle<'_>,
        dimensions: u32,
        local: *const usize,
        local_memory: usize,
        out: Out<'_, u32>,
    ) -> Result<()> {
        let device = DeviceObject::<B>::of(device);
        if !cooperates(device)? {
            return Err(Code::ERROR_UNSUPPORTED_FEATURE.into());
        }
        // SAFETY: the spec has one size per dimension there.
        let local = unsafe { triple(local, dimensions, 1) }?.unwrap_or([1; 3]);
        out.set(KernelObject::<B>::of(kernel).driver.cooperative_groups(
            &device.driver,
            local,
            local_memory,
        )?);
        Ok(())
    }
}

pub(super) fn cooperates<B: Backend>(device: &DeviceObject<B>) -> Result<bool> {
    let capabilities = device.number(ur_device_info_t::KERNEL_LAUNCH_CAPABILITIES)?;
    Ok(capabilities as u32 & ur_kernel_launch_properties_flags_t::COOPERATIVE.0 != 0)
}
