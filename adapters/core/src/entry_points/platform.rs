//! The platform's entry points.

use super::*;

impl<B: Backend, const CHECKS: bool> PlatformEntryPoints for Adapter<B, CHECKS> {
    unsafe fn urPlatformGet(
        adapter: AdapterHandle<'_>,
        _: u32,
        handles: OutSlice<'_, ur_platform_handle_t>,
        count: Out<'_, u32>,
    ) -> Result<()> {
        list(AdapterObject::<B>::of(adapter).platforms().iter().map(|p| p.handle()), handles, count)
    }

    unsafe fn urPlatformGetInfo(
        platform: PlatformHandle<'_>,
        query: ur_platform_info_t,
        _: usize,
        value: OutSlice<'_, u8>,
        size: Out<'_, usize>,
    ) -> Result<()> {
        Reply { value, size }.send(query, || PlatformObject::<B>::of(platform).info(query))
    }

    unsafe fn urPlatformGetApiVersion(
        _: PlatformHandle<'_>,
        version: Out<'_, ur_api_version_t>,
    ) -> Result<()> {
        version.set(ur_api_version_t::CURRENT);
        Ok(())
    }

    unsafe fn urPlatformGetNativeHandle(
        platform: PlatformHandle<'_>,
        out: Out<'_, ur_native_handle_t>,
    ) -> Result<()> {
        native(PlatformObject::<B>::of(platform).driver.native(), out)
    }

    unsafe fn urPlatformCreateWithNativeHandle(
        native: ur_native_handle_t,
        adapter: AdapterHandle<'_>,
        _: Option<&ur_platform_native_properties_t>,
        out: Out<'_, ur_platform_handle_t>,
    ) -> Result<()> {
        out.set(AdapterObject::<B>::of(adapter).platform_from(native)?.handle());
        Ok(())
    }

    unsafe fn urPlatformGetBackendOption(
        platform: PlatformHandle<'_>,
        option: &CStr,
        out: Out<'_, *const c_char>,
    ) -> Result<()> {
        out.set(PlatformObject::<B>::of(platform).backend_option(option)?.as_ptr());
        Ok(())
    }
}
