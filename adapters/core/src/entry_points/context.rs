//! A context's entry points.

use super::*;
use crate::{context::Deleter, lock};

impl<B: Backend, const CHECKS: bool> ContextEntryPoints for Adapter<B, CHECKS> {
    unsafe fn urContextRetain(handle: ContextHandle<'_>) -> Result<()> {
        retain::<ContextState<B>>(handle)
    }

    unsafe fn urContextRelease(handle: ContextHandle<'_>) -> Result<()> {
        release::<ContextState<B>>(handle)
    }

    unsafe fn urContextCreate(
        _: u32,
        devices: &[Option<DeviceHandle<'_>>],
        _: Option<&ur_context_properties_t>,
        out: Out<'_, ur_context_handle_t>,
    ) -> Result<()> {
        let devices: Vec<&DeviceObject<B>> = each(devices, Code::ERROR_INVALID_NULL_HANDLE)?;
        if devices.iter().any(|device| !device.platform.is(&devices[0].platform)) {
            return Err(Error::new(
                Code::ERROR_INVALID_DEVICE,
                "the devices are of several platforms",
            ));
        }
        let drivers: Vec<_> = devices.iter().map(|device| &device.driver).collect();
        // SAFETY: the core checks what it passes on, and keeps alive what an object depends on.
        let driver = unsafe { B::Context::new(&drivers) }?;
        create(
            ContextState::<B>::new(driver, devices.iter().map(|device| device.share()).collect()),
            out,
        )
    }

    unsafe fn urContextGetInfo(
        context: ContextHandle<'_>,
        query: ur_context_info_t,
        _: usize,
        value: Bytes<'_>,
        size: Size<'_>,
    ) -> Result<()> {
        let context = ContextObject::<B>::of(context);
        Reply { value, size }.send(query, || {
            Ok(Some(match query {
                ur_context_info_t::NUM_DEVICES => context.devices.len().into(),
                ur_context_info_t::DEVICES => handles(&context.devices),
                ur_context_info_t::REFERENCE_COUNT => context.references().into(),
                ur_context_info_t::USM_MEMCPY2D_SUPPORT | ur_context_info_t::USM_FILL2D_SUPPORT => {
                    (context.least(ur_device_info_t::USM_DEVICE_SUPPORT)? != 0).into()
                }
                _ => return Ok(None),
            }))
        })
    }

    unsafe fn urContextGetNativeHandle(
        context: ContextHandle<'_>,
        out: NativeOut<'_>,
    ) -> Result<()> {
        native(ContextObject::<B>::of(context).driver.native(), out)
    }

    unsafe fn urContextCreateWithNativeHandle(
        native: ur_native_handle_t,
        _: AdapterHandle<'_>,
        _: u32,
        devices: &[Option<DeviceHandle<'_>>],
        properties: Option<&ur_context_native_properties_t>,
        out: Out<'_, ur_context_handle_t>,
    ) -> Result<()> {
        let devices: Vec<&DeviceObject<B>> = each(devices, Code::ERROR_INVALID_NULL_HANDLE)?;
        let drivers: Vec<_> = devices.iter().map(|device| &device.driver).collect();
        // SAFETY: the spec has the application pass a live object of this kind.
        let (driver, natives) = unsafe {
            B::Context::adopt(foreign(native, properties, |p| p.isNativeHandleOwned), &drivers)
        }?;
        // SAFETY: these are the devices of a live context.
        let device = |native| unsafe { DeviceObject::<B>::from_native(native, false) };
        let devices = natives.into_iter().map(device);
        let devices = devices.collect::<Result<Vec<_>>>()?;
        if devices.is_empty() {
            return Err(Error::new(
                Code::ERROR_INVALID_VALUE,
                "the context's devices are not known",
            ));
        }
        create(ContextState::<B>::new(driver, devices), out)
    }

    unsafe fn urContextSetExtendedDeleter(
        context: ContextHandle<'_>,
        deleter: ur_context_extended_deleter_t,
        data: *mut c_void,
    ) -> Result<()> {
        lock(&ContextObject::<B>::of(context).deleters).push(Deleter(deleter, data as usize));
        Ok(())
    }
}
