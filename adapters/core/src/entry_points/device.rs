//! The device's entry points.

use super::*;

impl<B: Backend, const CHECKS: bool> DeviceEntryPoints for Adapter<B, CHECKS> {
    unsafe fn urDeviceGet(
        platform: PlatformHandle<'_>,
        kind: ur_device_type_t,
        _: u32,
        handles: OutSlice<'_, ur_device_handle_t>,
        count: Out<'_, u32>,
    ) -> Result<()> {
        let devices = PlatformObject::<B>::of(platform).devices(kind);
        list(devices.iter().map(|device| device.lend()), handles, count)
    }

    unsafe fn urDeviceGetInfo(
        device: DeviceHandle<'_>,
        query: ur_device_info_t,
        _: usize,
        value: OutSlice<'_, u8>,
        size: Out<'_, usize>,
    ) -> Result<()> {
        Reply { value, size }.send(query, || DeviceObject::<B>::of(device).info(query))
    }

    unsafe fn urDeviceRetain(device: DeviceHandle<'_>) -> Result<()> {
        DeviceObject::<B>::of(device).lend();
        Ok(())
    }

    unsafe fn urDeviceRelease(device: DeviceHandle<'_>) -> Result<()> {
        DeviceObject::<B>::take_back(device)
    }

    unsafe fn urDevicePartition(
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

    unsafe fn urDeviceSelectBinary(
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

    unsafe fn urDeviceGetNativeHandle(
        device: DeviceHandle<'_>,
        out: Out<'_, ur_native_handle_t>,
    ) -> Result<()> {
        native(DeviceObject::<B>::of(device).driver.native(), out)
    }

    unsafe fn urDeviceCreateWithNativeHandle(
        native: ur_native_handle_t,
        _: AdapterHandle<'_>,
        properties: Option<&ur_device_native_properties_t>,
        out: Out<'_, ur_device_handle_t>,
    ) -> Result<()> {
        let owned = properties.is_some_and(|properties| properties.isNativeHandleOwned);
        // SAFETY: the spec has the application pass a live device.
        out.set(unsafe { DeviceObject::<B>::from_native(native, owned) }?.lend());
        Ok(())
    }

    unsafe fn urDeviceGetGlobalTimestamps(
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
