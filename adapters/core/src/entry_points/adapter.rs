//! The adapter's entry points.

use super::*;

impl<B: Backend, const CHECKS: bool> AdapterEntryPoints for Adapter<B, CHECKS> {
    unsafe fn urAdapterGet(
        _: u32,
        handles: OutSlice<'_, ur_adapter_handle_t>,
        count: Out<'_, u32>,
    ) -> Result<()> {
        list([B::state().adapter()].into_iter().map(Object::retain), handles, count)
    }

    unsafe fn urAdapterRetain(adapter: AdapterHandle<'_>) -> Result<()> {
        retain::<AdapterState<B>>(adapter)
    }

    unsafe fn urAdapterRelease(adapter: AdapterHandle<'_>) -> Result<()> {
        release::<AdapterState<B>>(adapter)
    }

    unsafe fn urAdapterGetLastError(
        _: AdapterHandle<'_>,
        message: Out<'_, *const c_char>,
        code: Out<'_, i32>,
    ) -> Result<()> {
        let (native, text) = error::last();
        message.set(text);
        code.set(native);
        Ok(())
    }

    unsafe fn urAdapterGetInfo(
        adapter: AdapterHandle<'_>,
        query: ur_adapter_info_t,
        _: usize,
        value: OutSlice<'_, u8>,
        size: Out<'_, usize>,
    ) -> Result<()> {
        Reply { value, size }.send(query, || Ok(AdapterObject::<B>::of(adapter).info(query)))
    }

    unsafe fn urAdapterSetLoggerCallback(
        _: AdapterHandle<'_>,
        callback: ur_logger_callback_t,
        data: *mut c_void,
        level: ur_logger_level_t,
    ) -> Result<()> {
        B::state().logger.set_callback(callback, data);
        B::state().logger.set_level(level);
        Ok(())
    }

    unsafe fn urAdapterSetLoggerCallbackLevel(
        _: AdapterHandle<'_>,
        level: ur_logger_level_t,
    ) -> Result<()> {
        B::state().logger.set_level(level);
        Ok(())
    }
}
