//! A platform: one OpenCL driver.

use std::ffi::CStr;

use urcts_adapter_core::{Adopted, Answer, Error, Platform, Result};
use urcts_api::{ur_native_handle_t, ur_platform_info_t as Info, ur_result_t};

use crate::{
    device::OpenClDevice,
    driver::{DeviceId, PlatformId},
    partition,
    query::Query,
    sys::*,
};

pub struct OpenClPlatform {
    id: PlatformId,
}

impl OpenClPlatform {
    pub(crate) fn new(id: PlatformId) -> Self {
        Self { id }
    }

    /// OpenCL's "all" leaves custom devices out, though some drivers list them there too.
    fn roots(&self) -> Result<Vec<DeviceId>> {
        let mut all = self.id.devices(CL_DEVICE_TYPE_ALL)?;
        let mut custom = self.id.devices(CL_DEVICE_TYPE_CUSTOM)?;
        custom.retain(|device| all.iter().all(|listed| listed.native() != device.native()));
        all.append(&mut custom);
        Ok(all)
    }
}

impl Platform for OpenClPlatform {
    type Device = OpenClDevice;

    fn devices(&self) -> Result<Vec<OpenClDevice>> {
        let roots = self.roots()?;
        if roots.is_empty() {
            let name = self.id.text(CL_PLATFORM_NAME)?;
            let hint = if name == "rusticl" { "; RUSTICL_ENABLE chooses its devices" } else { "" };
            let why = format!("the OpenCL driver {name:?} has no device{hint}");
            return Err(Error::driver(
                ur_result_t::ERROR_DEVICE_NOT_FOUND,
                CL_DEVICE_NOT_FOUND,
                why,
            ));
        }
        roots.into_iter().map(OpenClDevice::new).collect()
    }

    /// The driver's choice, or the first device where it makes none.
    fn default_device(&self) -> usize {
        let position = || {
            let chosen = self.id.devices(CL_DEVICE_TYPE_DEFAULT).ok()?.first()?.native();
            self.roots().ok()?.iter().position(|device| device.native() == chosen)
        };
        position().unwrap_or(0)
    }

    fn info(&self, query: Info) -> Result<Option<Answer>> {
        let name = match query {
            Info::NAME => CL_PLATFORM_NAME,
            Info::VENDOR_NAME => CL_PLATFORM_VENDOR,
            Info::VERSION => CL_PLATFORM_VERSION,
            Info::EXTENSIONS => CL_PLATFORM_EXTENSIONS,
            Info::PROFILE => CL_PLATFORM_PROFILE,
            _ => return Ok(None),
        };
        Ok(Some(self.id.text(name)?.into()))
    }

    fn native(&self) -> Option<ur_native_handle_t> {
        Some(self.id.native())
    }

    /// OpenCL optimises unless told not to, and has no levels and no fast mode.
    fn backend_option(&self, frontend: &str) -> Option<&'static CStr> {
        match frontend {
            "-O0" => Some(c"-cl-opt-disable"),
            "-O1" | "-O2" | "-O3" | "-ftarget-compile-fast" => Some(c""),
            "-foffload-fp32-prec-div" | "-foffload-fp32-prec-sqrt" => {
                Some(c"-cl-fp32-correctly-rounded-divide-sqrt")
            }
            _ => None,
        }
    }

    unsafe fn adopt(&self, native: ur_native_handle_t) -> Result<Option<Adopted<OpenClDevice>>> {
        // SAFETY: the caller vouches for the device and its ancestors, which not every driver keeps
        // alive.
        let Some(id) = (unsafe { self.id.sub_device(native) })? else { return Ok(None) };
        Ok(Some(Adopted {
            parent: id.number(CL_DEVICE_PARENT_DEVICE)? as ur_native_handle_t,
            partition: partition::decode(&id.words(CL_DEVICE_PARTITION_TYPE)?),
            device: OpenClDevice::new(id)?,
        }))
    }
}
