//! One driver, and what is fixed about it.

use std::{ffi::CStr, ptr};

use urcts_adapter_core::Result;

use crate::{
    error::working,
    loader::{blank, call, filled, list, text},
    sys::*,
};

pub struct Driver {
    pub(crate) loader: &'static Loader,
    pub(crate) handle: ze_driver_handle_t,
    pub(crate) api_version: ze_api_version_t,
    /// Level Zero says only that a newer driver has a higher one.
    pub(crate) version: u32,
    pub(crate) extensions: Vec<String>,
}

// SAFETY: a driver's handle lasts as long as the process, and any thread may use it at any time.
unsafe impl Send for Driver {}
// SAFETY: as for `Send`.
unsafe impl Sync for Driver {}

impl Driver {
    pub(crate) fn all(loader: &'static Loader) -> Result<Vec<Self>> {
        // SAFETY: the loader is started, and `list` gives room for `count` items.
        let handles =
            list(ptr::null_mut(), |count, out| unsafe { call!(loader, zeDriverGet(count, out)) })?;
        let drivers = handles.into_iter().map(|handle| Self::read(loader, handle));
        working(drivers, "the Level Zero loader lists no GPU driver")
    }

    fn read(loader: &'static Loader, handle: ze_driver_handle_t) -> Result<Self> {
        let properties = blank!(ze_driver_properties_t, ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES);
        // SAFETY: the handle is the loader's, and `filled` and `list` give room for each output.
        let (api_version, properties, extensions) = unsafe {
            (
                filled(0, |out| call!(loader, zeDriverGetApiVersion(handle, out)))?,
                filled(properties, |out| call!(loader, zeDriverGetProperties(handle, out)))?,
                list(Default::default(), |count, out| {
                    call!(loader, zeDriverGetExtensionProperties(handle, count, out))
                })?,
            )
        };
        let extensions = extensions.iter().map(|extension| text(&extension.name)).collect();
        Ok(Self { loader, handle, api_version, version: properties.driverVersion, extensions })
    }

    pub(crate) fn has(&self, extension: &CStr) -> bool {
        self.extensions.iter().any(|name| name.as_bytes() == extension.to_bytes())
    }

    pub(crate) fn devices(&self) -> Result<Vec<ze_device_handle_t>> {
        // SAFETY: the handle is the loader's, and `list` gives room for `count` items.
        list(ptr::null_mut(), |count, out| unsafe {
            call!(self.loader, zeDeviceGet(self.handle, count, out))
        })
    }
}
