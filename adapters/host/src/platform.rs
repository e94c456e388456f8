//! The one platform.

use std::{ffi::CStr, sync::Arc};

use urcts_adapter_core::{Answer, Platform, Result};
use urcts_api::{ur_native_handle_t, ur_platform_info_t as Info};

use crate::{device::HostDevice, machine::Machine};

pub struct HostPlatform {
    machine: Arc<Machine>,
}

impl HostPlatform {
    pub(crate) fn new() -> Self {
        Self { machine: Arc::new(Machine::read()) }
    }
}

impl Platform for HostPlatform {
    type Device = HostDevice;

    fn devices(&self) -> Result<Vec<HostDevice>> {
        Ok(vec![HostDevice::whole(self.machine.clone())])
    }

    fn info(&self, query: Info) -> Result<Option<Answer>> {
        Ok(Some(match query {
            Info::NAME => "urcts host".into(),
            Info::VENDOR_NAME => "urcts".into(),
            Info::VERSION => env!("CARGO_PKG_VERSION").into(),
            Info::EXTENSIONS => "".into(),
            Info::PROFILE => "FULL_PROFILE".into(),
            _ => return Ok(None),
        }))
    }

    fn native(&self) -> Option<ur_native_handle_t> {
        Some(Arc::as_ptr(&self.machine) as usize)
    }

    /// There is no optimiser to tell.
    fn backend_option(&self, frontend: &str) -> Option<&'static CStr> {
        matches!(frontend, "-O0" | "-O1" | "-O2" | "-O3").then_some(c"")
    }
}
