//! The entry points: each finds its objects, calls one method and stores the outputs.

#![allow(non_snake_case, reason = "the functions keep their C names")]

use std::{
    ffi::{CStr, c_char, c_void},
    marker::PhantomData,
};

use urcts_api::{
    entry::{self, Boundary, EntryPoints, Given, Out, OutSlice},
    *,
};

use crate::{
    Backend, Device, Error, Partition, Platform, Result, adapter::AdapterState, answer::Reply,
    device::DeviceObject, error, object::Object, platform::PlatformState,
};

/// The Unified Runtime adapter over the back end `B`.
///
/// `CHECKS` is false only to measure what the generated checks cost.
pub struct Adapter<B, const CHECKS: bool = true>(PhantomData<B>);

impl<B: Backend, const CHECKS: bool> Boundary for Adapter<B, CHECKS> {
    type Error = Error;

    const CHECKS: bool = CHECKS;

    fn failed(function: &'static str, error: Error) -> ur_result_t {
        let level = match error.code {
            ur_result_t::ERROR_UNSUPPORTED_ENUMERATION => ur_logger_level_t::INFO,
            _ => ur_logger_level_t::ERROR,
        };
        // The callback runs first, so that its own calls cannot displace this error.
        B::state().log(level, format_args!("{function}: {error}"));
        error.remember();
        error.code
    }

    fn panicked(message: &str) -> Error {
        Error::new(ur_result_t::ERROR_ADAPTER_SPECIFIC, format!("the adapter panicked: {message}"))
    }
}

type AdapterObject<B> = Object<AdapterState<B>>;
type PlatformObject<B> = Object<PlatformState<B>>;
type AdapterHandle<'a> = Given<'a, ur_adapter_handle_t>;
type PlatformHandle<'a> = Given<'a, ur_platform_handle_t>;
type DeviceHandle<'a> = Given<'a, ur_device_handle_t>;

/// The protocol of the listing functions: as many handles as fit, and the count of all.
fn list<H>(
    all: impl ExactSizeIterator<Item = H>,
    handles: OutSlice<'_, H>,
    count: Out<'_, u32>,
) -> Result<()> {
    count.set(all.len() as u32);
    handles.fill(all);
    Ok(())
}

fn native(handle: Option<ur_native_handle_t>, out: Out<'_, ur_native_handle_t>) -> Result<()> {
    out.set(handle.ok_or(ur_result_t::ERROR_UNSUPPORTED_FEATURE)?);
    Ok(())
}

impl<B: Backend, const CHECKS: bool> EntryPoints for Adapter<B, CHECKS> {
    fn urAdapterGet(
        _: u32,
        handles: OutSlice<'_, ur_adapter_handle_t>,
        count: Out<'_, u32>,
    ) -> Result<()> {
        list([B::state().adapter()].into_iter().map(Object::retain), handles, count)
    }

    fn urAdapterRetain(adapter: AdapterHandle<'_>) -> Result<()> {
        AdapterObject::<B>::of(adapter).retain();
        Ok(())
    }

    fn urAdapterRelease(adapter: AdapterHandle<'_>) -> Result<()> {
        let spent =
            || Error::new(ur_result_t::ERROR_INVALID_VALUE, "the adapter has no reference left");
        AdapterObject::<B>::release(adapter).then_some(()).ok_or_else(spent)
    }

    fn urAdapterGetLastError(
        _: AdapterHandle<'_>,
        message: Out<'_, *const c_char>,
        code: Out<'_, i32>,
    ) -> Result<()> {
        let (native, text) = error::last();
        message.set(text);
        code.set(native);
        Ok(())
    }

    fn urAdapterGetInfo(
        adapter: AdapterHandle<'_>,
        query: ur_adapter_info_t,
        _: usize,
        value: OutSlice<'_, u8>,
        size: Out<'_, usize>,
    ) -> Result<()> {
        Reply { value, size }.send(query, || Ok(AdapterObject::<B>::of(adapter).info(query)))
    }

    fn urAdapterSetLoggerCallback(
        _: AdapterHandle<'_>,
        callback: ur_logger_callback_t,
        data: *mut c_void,
        level: ur_logger_level_t,
    ) -> Result<()> {
        B::state().logger.set_callback(callback, data);
        B::state().logger.set_level(level);
        Ok(())
    }

    fn urAdapterSetLoggerCallbackLevel(
        _: AdapterHandle<'_>,
        level: ur_logger_level_t,
    ) -> Result<()> {
        B::state().logger.set_level(level);
        Ok(())
    }

    fn urPlatformGet(
        adapter: AdapterHandle<'_>,
        _: u32,
        handles: OutSlice<'_, ur_platform_handle_t>,
        count: Out<'_, u32>,
    ) -> Result<()> {
        list(AdapterObject::<B>::of(adapter).platforms().iter().map(|p| p.handle()), handles, count)
    }

    fn urPlatformGetInfo(
        platform: PlatformHandle<'_>,
        query: ur_platform_info_t,
        _: usize,
        value: OutSlice<'_, u8>,
        size: Out<'_, usize>,
    ) -> Result<()> {
        Reply { value, size }.send(query, || PlatformObject::<B>::of(platform).info(query))
    }

    fn urPlatformGetApiVersion(
        _: PlatformHandle<'_>,
        version: Out<'_, ur_api_version_t>,
    ) -> Result<()> {
        version.set(ur_api_version_t::CURRENT);
        Ok(())
    }

    fn urPlatformGetNativeHandle(
        platform: PlatformHandle<'_>,
        out: Out<'_, ur_native_handle_t>,
    ) -> Result<()> {
        native(PlatformObject::<B>::of(platform).driver.native(), out)
    }

    fn urPlatformCreateWithNativeHandle(
        native: ur_native_handle_t,
        adapter: AdapterHandle<'_>,
        _: Option<&ur_platform_native_properties_t>,
        out: Out<'_, ur_platform_handle_t>,
    ) -> Result<()> {
        out.set(AdapterObject::<B>::of(adapter).platform_from(native)?.handle());
        Ok(())
    }

    fn urPlatformGetBackendOption(
        platform: PlatformHandle<'_>,
        option: &CStr,
        out: Out<'_, *const c_char>,
    ) -> Result<()> {
        out.set(PlatformObject::<B>::of(platform).backend_option(option)?.as_ptr());
        Ok(())
    }

    fn urDeviceGet(
        platform: PlatformHandle<'_>,
        kind: ur_device_type_t,
        _: u32,
        handles: OutSlice<'_, ur_device_handle_t>,
        count: Out<'_, u32>,
    ) -> Result<()> {
        let devices = PlatformObject::<B>::of(platform).devices(kind);
        list(devices.iter().map(|device| device.lend()), handles, count)
    }

    fn urDeviceGetInfo(
        device: DeviceHandle<'_>,
        query: ur_device_info_t,
        _: usize,
        value: OutSlice<'_, u8>,
        size: Out<'_, usize>,
    ) -> Result<()> {
        Reply { value, size }.send(query, || DeviceObject::<B>::of(device).info(query))
    }

    fn urDeviceRetain(device: DeviceHandle<'_>) -> Result<()> {
        DeviceObject::<B>::of(device).lend();
        Ok(())
    }

    fn urDeviceRelease(device: DeviceHandle<'_>) -> Result<()> {
        DeviceObject::<B>::take_back(device)
    }

    fn urDevicePartition(
        device: DeviceHandle<'_>,
        properties: &ur_device_partition_properties_t,
        _: u32,
        handles: OutSlice<'_, ur_device_handle_t>,
        count: Out<'_, u32>,
    ) -> Result<()> {
        // SAFETY: the spec has `pProperties` point to `PropCount` properties.
        let properties = unsafe { entry::slice(properties.pProperties, properties.PropCount) };
        let parts = DeviceObject::<B>::of(device).partition(&Partition::read(properties)?)?;
        list(parts.iter().map(|part| part.lend()), handles, count)
    }

    fn urDeviceSelectBinary(
        device: DeviceHandle<'_>,
        binaries: &[ur_device_binary_t],
        _: u32,
        index: Out<'_, u32>,
    ) -> Result<()> {
        // SAFETY: the spec has each binary name its target with a terminated string.
        let target =
            |binary: &ur_device_binary_t| unsafe { entry::string(binary.pDeviceTargetSpec) };
        let targets: Vec<_> = binaries.iter().map(target).collect();
        index.set(DeviceObject::<B>::of(device).select_binary(&targets)?);
        Ok(())
    }

    fn urDeviceGetNativeHandle(
        device: DeviceHandle<'_>,
        out: Out<'_, ur_native_handle_t>,
    ) -> Result<()> {
        native(DeviceObject::<B>::of(device).driver.native(), out)
    }

    fn urDeviceCreateWithNativeHandle(
        native: ur_native_handle_t,
        _: AdapterHandle<'_>,
        properties: Option<&ur_device_native_properties_t>,
        out: Out<'_, ur_device_handle_t>,
    ) -> Result<()> {
        let owned = properties.is_some_and(|properties| properties.isNativeHandleOwned);
        out.set(DeviceObject::<B>::from_native(native, owned)?);
        Ok(())
    }

    fn urDeviceGetGlobalTimestamps(
        device: DeviceHandle<'_>,
        device_time: Out<'_, u64>,
        host_time: Out<'_, u64>,
    ) -> Result<()> {
        let now = DeviceObject::<B>::of(device).driver.timestamps()?;
        device_time.set(now.device);
        host_time.set(now.host);
        Ok(())
    }
}
