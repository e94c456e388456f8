//! The one platform: a started driver that has a device.

use std::ffi::{CStr, c_int};

use urcts_adapter_core::{Answer, Error, Platform, Result};
use urcts_api::{ur_native_handle_t, ur_platform_info_t as Info, ur_result_t};

use crate::{calls::call, device::GpuDevice, driver::Driver};

pub struct GpuPlatform<D: Driver> {
    driver: &'static D,
    device_count: c_int,
}

impl<D: Driver> GpuPlatform<D> {
    pub(crate) fn start() -> Result<Self> {
        // A driver has threads and exit handlers even if it fails to start, so it stays loaded.
        let driver: &D = Box::leak(Box::new(D::open()?));
        let mut device_count = 0;
        // SAFETY: 0 is the only flag value, and the count is writable.
        let started = unsafe {
            call!(driver, init(0)).and_then(|()| call!(driver, device_count(&mut device_count)))
        };
        match started {
            Ok(()) if device_count > 0 => Ok(Self { driver, device_count }),
            Ok(()) => Err(Error::new(
                ur_result_t::ERROR_DEVICE_NOT_FOUND,
                format!("{} finds no GPU", D::FAMILY.name),
            )),
            Err(error) => {
                let what = match error.code {
                    // With no GPU, HIP 5.2 fails to start for an invalid device.
                    ur_result_t::ERROR_DEVICE_NOT_FOUND | ur_result_t::ERROR_INVALID_DEVICE => {
                        "finds no GPU"
                    }
                    _ => "does not start",
                };
                let message = format!("{} {what}: {error}", D::FAMILY.name);
                Err(Error::driver(error.code, error.native(), message))
            }
        }
    }
}

/// The version of the API that the driver implements.
pub(crate) fn version<D: Driver>(driver: &D) -> Result<String> {
    let mut number = 0;
    // SAFETY: `number` is writable.
    unsafe { call!(driver, version(&mut number)) }?;
    Ok(D::spell_version(number))
}

impl<D: Driver> Platform for GpuPlatform<D> {
    type Device = GpuDevice<D>;

    fn devices(&self) -> Result<Vec<GpuDevice<D>>> {
        let devices = (0..self.device_count).map(|ordinal| GpuDevice::new(self.driver, ordinal));
        let devices = devices.collect::<Result<_>>()?;
        Ok(D::devices().get_or_init(|| devices).clone())
    }

    fn info(&self, query: Info) -> Result<Option<Answer>> {
        Ok(Some(match query {
            Info::NAME => format!("urcts {}", D::FAMILY.name).into(),
            Info::VENDOR_NAME => D::FAMILY.vendor.into(),
            Info::VERSION => format!("{} {}", D::FAMILY.name, version(self.driver)?).into(),
            Info::EXTENSIONS => "".into(),
            Info::PROFILE => "FULL_PROFILE".into(),
            _ => return Ok(None),
        }))
    }

    /// Neither API has platforms.
    fn native(&self) -> Option<ur_native_handle_t> {
        None
    }

    /// Both drivers load code that was optimised beforehand, and take no option as text.
    fn backend_option(&self, frontend: &str) -> Option<&'static CStr> {
        matches!(frontend, "-O0" | "-O1" | "-O2" | "-O3").then_some(c"")
    }
}
