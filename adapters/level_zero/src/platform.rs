//! A platform: one driver.

use std::{
    ffi::CStr,
    sync::{Arc, LazyLock, OnceLock},
};

use urcts_adapter_core::{Adopted, Answer, Platform, Result};
use urcts_api::{ur_native_handle_t, ur_platform_info_t as Info};

use crate::{
    device::ZeDevice,
    driver::Driver,
    error::working,
    loader::{open, version},
};

/// Every driver, found once.
pub static ALL: LazyLock<Result<Vec<ZePlatform>>> =
    LazyLock::new(|| Ok(Driver::all(open()?)?.into_iter().map(ZePlatform::new).collect()));

#[derive(Clone)]
pub struct ZePlatform {
    driver: Arc<Driver>,
    roots: OnceLock<Result<Vec<ZeDevice>>>,
}

impl ZePlatform {
    fn new(driver: Driver) -> Self {
        Self { driver: Arc::new(driver), roots: OnceLock::new() }
    }

    fn roots(&self) -> &Result<Vec<ZeDevice>> {
        self.roots.get_or_init(|| {
            let read = |handle| ZeDevice::read(&self.driver, handle);
            let devices = self.driver.devices()?.into_iter().map(read);
            working(devices, "the Level Zero driver lists no device")
        })
    }
}

impl Platform for ZePlatform {
    type Device = ZeDevice;

    fn devices(&self) -> Result<Vec<ZeDevice>> {
        self.roots().clone()
    }

    /// The first discrete device, if there is one.
    fn default_device(&self) -> usize {
        self.roots().iter().flatten().position(|device| !device.is_integrated()).unwrap_or(0)
    }

    fn info(&self, query: Info) -> Result<Option<Answer>> {
        Ok(Some(match query {
            // A driver has neither a name nor a vendor, so these are the adapter's.
            Info::NAME => "urcts over Level Zero".into(),
            Info::VENDOR_NAME => "urcts".into(),
            Info::VERSION => version(self.driver.api_version).into(),
            Info::EXTENSIONS => self.driver.extensions.join(" ").into(),
            Info::PROFILE => "FULL_PROFILE".into(),
            _ => return Ok(None),
        }))
    }

    fn native(&self) -> Option<ur_native_handle_t> {
        Some(self.driver.handle as usize)
    }

    /// Options for `ze_module_desc_t`, whose highest level is 2.
    fn backend_option(&self, frontend: &str) -> Option<&'static CStr> {
        Some(match frontend {
            "-O0" => c"-ze-opt-disable",
            "-O1" | "-ftarget-compile-fast" => c"-ze-opt-level=1",
            "-O2" | "-O3" => c"-ze-opt-level=2",
            "-foffload-fp32-prec-div" | "-foffload-fp32-prec-sqrt" => {
                c"-ze-fp32-correctly-rounded-divide-sqrt"
            }
            _ => return None,
        })
    }

    unsafe fn adopt(&self, native: ur_native_handle_t) -> Result<Option<Adopted<ZeDevice>>> {
        ZeDevice::descendant(self.roots().as_deref().unwrap_or_default(), native)
    }
}
