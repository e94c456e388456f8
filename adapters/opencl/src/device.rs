//! A device or a sub-device.

use std::{ffi::CStr, sync::Mutex};

use urcts_adapter_core::{Answer, Device, Error, Partition, Result, Timestamps, lock};
use urcts_api::{ur_device_info_t as Info, ur_device_type_t, ur_native_handle_t, ur_result_t};

use crate::{
    abilities::{Abilities, version},
    driver::DeviceId,
    error::meaning,
    info, partition,
    query::{Query, unless_unknown},
    sys::*,
};

pub struct OpenClDevice {
    pub(crate) id: DeviceId,
    pub(crate) abilities: Abilities,
    /// Kept once known, since finding out takes a context.
    srgb: Mutex<Option<bool>>,
}

impl OpenClDevice {
    pub(crate) fn new(id: DeviceId) -> Result<Self> {
        Ok(Self { abilities: Abilities::read(&id.platform(), &id)?, id, srgb: Mutex::default() })
    }

    fn reads_srgb(&self) -> Result<bool> {
        let mut known = lock(&self.srgb);
        if let Some(srgb) = *known {
            return Ok(srgb);
        }
        let srgb = self.id.flag(CL_DEVICE_IMAGE_SUPPORT)?
            && self.id.image_formats()?.iter().any(|format| format.image_channel_order == CL_sRGBA);
        Ok(*known.insert(srgb))
    }

    /// The timer came with OpenCL 2.1, and since 3.0 a resolution of 0 means that there is none.
    fn has_timer(&self) -> Result<bool> {
        let platform = self.id.platform();
        Ok(self.abilities.version >= (2, 1)
            && version(&platform.text(CL_PLATFORM_VERSION)?)? >= (2, 1)
            && platform.flag(CL_PLATFORM_HOST_TIMER_RESOLUTION)?)
    }
}

impl Device for OpenClDevice {
    fn kind(&self) -> ur_device_type_t {
        self.abilities.kind
    }

    fn info(&self, query: Info) -> Result<Option<Answer>> {
        match query {
            Info::IMAGE_SRGB => Ok(Some(self.reads_srgb()?.into())),
            _ => info::answer(&self.id, &self.abilities, query).or_else(unless_unknown),
        }
    }

    fn native(&self) -> Option<ur_native_handle_t> {
        Some(self.id.native())
    }

    unsafe fn release_native(&self) {
        // SAFETY: the caller owns this reference.
        unsafe { self.id.release() };
    }

    fn binary_targets(&self) -> Vec<&'static CStr> {
        self.abilities.binary_targets.clone()
    }

    fn timestamps(&self) -> Result<Timestamps> {
        let unsupported = ur_result_t::ERROR_UNSUPPORTED_FEATURE;
        if !self.has_timer()? {
            return Err(Error::new(unsupported, "the OpenCL driver has no host timer"));
        }
        self.id.timers().map_err(meaning(CL_INVALID_OPERATION, unsupported))
    }

    fn partition(&self, how: &Partition) -> Result<Vec<Self>> {
        let failed = ur_result_t::ERROR_DEVICE_PARTITION_FAILED;
        // A driver that offers no partitions may not have `clCreateSubDevices` at all.
        let offered = partition::supported(&self.id, &self.abilities)?;
        let Some((_, properties)) = partition::encode(how).filter(|(k, _)| offered.contains(k))
        else {
            return Err(Error::new(failed, format!("the device does not offer {how:?}")));
        };
        // The list is well formed, so an invalid value is one that the device cannot satisfy.
        let parts = self.id.split(&properties).map_err(meaning(CL_INVALID_VALUE, failed))?;
        parts.into_iter().map(Self::new).collect()
    }
}
