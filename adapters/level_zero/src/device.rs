//! A device or a sub-device. The driver owns both kinds, so there is nothing to free.

use std::{
    ffi::CStr,
    ops::Deref,
    ptr,
    sync::{Arc, OnceLock},
};

use urcts_adapter_core::{Adopted, Answer, Device, Error, Partition, Result, Timestamps};
use urcts_api::{
    UR_DEVICE_BINARY_TARGET_SPIRV64, UR_DEVICE_BINARY_TARGET_SPIRV64_GEN,
    ur_device_affinity_domain_flags_t as Domain, ur_device_info_t, ur_device_type_t,
    ur_native_handle_t, ur_result_t,
};

use crate::{
    clock::Clock,
    driver::Driver,
    error::if_known,
    info,
    loader::{blank, call, filled, list},
    sys::*,
    sysman::Sysman,
};

pub const INTEL: u32 = 0x8086;

/// Level Zero splits a device one way only: into tiles, each with memory of its own.
const TILES: Partition = Partition::ByAffinityDomain(Domain::NUMA);

#[derive(Clone)]
pub struct ZeDevice(Arc<Shared>);

/// What every [`ZeDevice`] for one handle has in common.
pub struct Shared {
    pub(crate) driver: Arc<Driver>,
    pub(crate) handle: ze_device_handle_t,
    pub(crate) core: ze_device_properties_t,
    pub(crate) module: ze_device_module_properties_t,
    /// `None` if the driver describes no timer.
    pub(crate) clock: Option<Clock>,
    pub(crate) sysman: OnceLock<Option<Sysman>>,
    sub_devices: OnceLock<Vec<ZeDevice>>,
}

// SAFETY: a device's handles last as long as the process, and any thread may use them at any time.
// The other pointers are null `pNext` members.
unsafe impl Send for Shared {}
// SAFETY: as for `Send`.
unsafe impl Sync for Shared {}

impl Deref for ZeDevice {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}

impl ZeDevice {
    /// `handle` is one that `driver` listed.
    pub(crate) fn read(driver: &Arc<Driver>, handle: ze_device_handle_t) -> Result<Self> {
        // The tag picks the unit of `timerResolution`. Whole nanoseconds lose up to a few percent.
        let tag = match driver.api_version >= ZE_API_VERSION_1_2 {
            true => ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2,
            false => ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES,
        };
        let mut core = blank!(ze_device_properties_t, tag);
        let mut module =
            blank!(ze_device_module_properties_t, ZE_STRUCTURE_TYPE_DEVICE_MODULE_PROPERTIES);
        // SAFETY: the handle is the driver's, and each output is writable and tagged.
        unsafe {
            call!(driver.loader, zeDeviceGetProperties(handle, &mut core))?;
            call!(driver.loader, zeDeviceGetModuleProperties(handle, &mut module))?;
        }
        let (resolution, bits) = (core.timerResolution, core.timestampValidBits);
        let clock = match tag {
            ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES => Clock::new(resolution, 1, bits),
            _ => Clock::new(1_000_000_000, resolution, bits),
        };
        let (driver, sysman, sub_devices) = (driver.clone(), OnceLock::new(), OnceLock::new());
        Ok(Self(Arc::new(Shared { driver, handle, core, module, clock, sysman, sub_devices })))
    }

    pub(crate) fn is_integrated(&self) -> bool {
        self.core.flags & ZE_DEVICE_PROPERTY_FLAG_INTEGRATED != 0
    }

    pub(crate) fn is_intel_gpu(&self) -> bool {
        self.core.vendorId == INTEL && self.core.type_ == ZE_DEVICE_TYPE_GPU
    }

    pub(crate) fn takes_spirv(&self) -> bool {
        self.module.spirvVersionSupported != 0
    }

    fn sub_devices(&self) -> Result<&[Self]> {
        if let Some(known) = self.sub_devices.get() {
            return Ok(known);
        }
        // SAFETY: the handle is the driver's, and `list` gives room for `count` items.
        let handles = list(ptr::null_mut(), |count, out| unsafe {
            call!(self.driver.loader, zeDeviceGetSubDevices(self.handle, count, out))
        })?;
        let read = |handle| Self::read(&self.driver, handle);
        let found = handles.into_iter().map(read).collect::<Result<_>>()?;
        Ok(self.sub_devices.get_or_init(|| found))
    }

    /// Whether `other` is this device or a part of it, and so may use what was made for it.
    pub(crate) fn covers(&self, other: &Self) -> bool {
        self.handle == other.handle
            || self.sub_devices().is_ok_and(|parts| parts.iter().any(|part| part.covers(other)))
    }

    /// What it splits into. A lone sub-device, which an affinity mask can leave, is no split.
    pub(crate) fn tiles(&self) -> Result<&[Self]> {
        let all = self.sub_devices()?;
        Ok(if all.len() < 2 { &[] } else { all })
    }

    /// Looks for `native` below `parents`. It may be any number, so the driver is never given it.
    pub(crate) fn descendant(
        parents: &[Self],
        native: ur_native_handle_t,
    ) -> Result<Option<Adopted<Self>>> {
        for parent in parents {
            let children = parent.sub_devices()?;
            if let Some(device) = children.iter().find(|child| child.native() == Some(native)) {
                let (device, parent) = (device.clone(), parent.handle as usize);
                return Ok(Some(Adopted { device, parent, partition: Some(TILES) }));
            }
            if let Some(deeper) = Self::descendant(children, native)? {
                return Ok(Some(deeper));
            }
        }
        Ok(None)
    }
}

impl Device for ZeDevice {
    fn kind(&self) -> ur_device_type_t {
        match self.core.type_ {
            ZE_DEVICE_TYPE_GPU => ur_device_type_t::GPU,
            ZE_DEVICE_TYPE_CPU => ur_device_type_t::CPU,
            ZE_DEVICE_TYPE_FPGA => ur_device_type_t::FPGA,
            ZE_DEVICE_TYPE_MCA => ur_device_type_t::MCA,
            ZE_DEVICE_TYPE_VPU => ur_device_type_t::VPU,
            _ => ur_device_type_t::CUSTOM,
        }
    }

    fn info(&self, query: ur_device_info_t) -> Result<Option<Answer>> {
        if_known(info::answer(self, query))
    }

    fn native(&self) -> Option<ur_native_handle_t> {
        Some(self.handle as usize)
    }

    fn binary_targets(&self) -> Vec<&'static CStr> {
        let compiled = self.is_intel_gpu().then_some(UR_DEVICE_BINARY_TARGET_SPIRV64_GEN);
        let portable = self.takes_spirv().then_some(UR_DEVICE_BINARY_TARGET_SPIRV64);
        compiled.into_iter().chain(portable).collect()
    }

    fn timestamps(&self) -> Result<Timestamps> {
        let none = || Error::new(ur_result_t::ERROR_UNSUPPORTED_FEATURE, "the device has no timer");
        self.clock.as_ref().ok_or_else(none)?.read(|| {
            // SAFETY: the handle is the driver's, and both outputs are writable.
            filled((0, 0), |(host, ticks)| unsafe {
                call!(self.driver.loader, zeDeviceGetGlobalTimestamps(self.handle, host, ticks))
            })
        })
    }

    fn partition(&self, how: &Partition) -> Result<Vec<Self>> {
        let failed = |why| Err(Error::new(ur_result_t::ERROR_DEVICE_PARTITION_FAILED, why));
        if *how != TILES && *how != Partition::ByAffinityDomain(Domain::NEXT_PARTITIONABLE) {
            return failed("a Level Zero device splits only by the NUMA affinity domain");
        }
        match self.tiles()? {
            [] => failed("the device has no sub-devices"),
            tiles => Ok(tiles.to_vec()),
        }
    }
}
