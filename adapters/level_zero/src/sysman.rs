//! A device's sensors, through Level Zero's management interface.

use std::{env, ptr};

use urcts_adapter_core::Result;

use crate::{
    device::ZeDevice,
    loader::{blank, call, filled, list},
    sys::*,
};

/// Sysman knows whole cards only, so a tile is a card and a number.
pub struct Sysman {
    loader: &'static Loader,
    card: zes_device_handle_t,
    tile: Option<u32>,
}

/// A struct that `function` fills for a component that the driver listed.
macro_rules! read {
    ($self:ident, $function:ident($component:expr), $type:ident, $tag:ident) => {
        // SAFETY: the component is the driver's, and the output is writable and tagged.
        filled(blank!($type, $tag), |out| unsafe {
            call!($self.loader, $function($component, out))
        })
    };
}

/// The card's components of one kind.
macro_rules! components {
    ($self:ident, $function:ident) => {
        // SAFETY: the card is the driver's, and `list` gives room for `count` items.
        list(ptr::null_mut(), |count, out| unsafe {
            call!($self.loader, $function($self.card, count, out))
        })
    };
}

impl Sysman {
    /// `None` if the loader or the driver offers no way in.
    pub(crate) fn of(device: &ZeDevice) -> Option<&Self> {
        device
            .sysman
            .get_or_init(|| Self::legacy(device).or_else(|| Self::by_uuid(device)))
            .as_ref()
    }

    fn by_uuid(device: &ZeDevice) -> Option<Self> {
        let (loader, uuid) = (device.driver.loader, device.core.uuid);
        // SAFETY: `zesInit` has no precondition, and `list` gives room for `count` items.
        let drivers = unsafe {
            call!(loader, zesInit(0)).ok()?;
            list(ptr::null_mut(), |count, out| call!(loader, zesDriverGet(count, out))).ok()?
        };
        drivers.into_iter().find_map(|driver| {
            // SAFETY: the driver is the loader's, and the three outputs are writable.
            let found = filled((ptr::null_mut(), 0, 0), |(card, on_tile, tile)| unsafe {
                call!(loader, zesDriverGetDeviceByUuidExp(driver, uuid, card, on_tile, tile))
            });
            let (card, on_tile, tile) = found.ok()?;
            Some(Self { loader, card, tile: (on_tile != 0).then_some(tile) })
        })
    }

    /// With this variable set, a device's handle serves both interfaces, and `zesInit` is barred.
    fn legacy(device: &ZeDevice) -> Option<Self> {
        let is_tile = device.core.flags & ZE_DEVICE_PROPERTY_FLAG_SUBDEVICE != 0;
        env::var_os("ZES_ENABLE_SYSMAN").filter(|value| value == "1")?;
        let tile = is_tile.then_some(device.core.subdeviceId);
        let sysman = Self { loader: device.driver.loader, card: device.handle, tile };
        // A driver may ignore the variable, or have started before it was set.
        components!(sysman, zesDeviceEnumMemoryModules).ok().map(|_| sysman)
    }

    fn covers(&self, on_tile: ze_bool_t, tile: u32) -> bool {
        on_tile == 0 || self.tile.is_none_or(|own| own == tile)
    }

    /// In bytes.
    pub(crate) fn free_memory(&self) -> Result<Option<u64>> {
        let mut free = None;
        for memory in components!(self, zesDeviceEnumMemoryModules)? {
            let place = read!(
                self,
                zesMemoryGetProperties(memory),
                zes_mem_properties_t,
                ZES_STRUCTURE_TYPE_MEM_PROPERTIES
            )?;
            if self.covers(place.onSubdevice, place.subdeviceId) {
                let state = read!(
                    self,
                    zesMemoryGetState(memory),
                    zes_mem_state_t,
                    ZES_STRUCTURE_TYPE_MEM_STATE
                )?;
                *free.get_or_insert(0) += state.free;
            }
        }
        Ok(free)
    }

    /// What holds back any of its GPU clocks.
    pub(crate) fn throttle_reasons(&self) -> Result<Option<zes_freq_throttle_reason_flags_t>> {
        let mut reasons = None;
        for domain in components!(self, zesDeviceEnumFrequencyDomains)? {
            let kind = read!(
                self,
                zesFrequencyGetProperties(domain),
                zes_freq_properties_t,
                ZES_STRUCTURE_TYPE_FREQ_PROPERTIES
            )?;
            if kind.type_ == ZES_FREQ_DOMAIN_GPU && self.covers(kind.onSubdevice, kind.subdeviceId)
            {
                let state = read!(
                    self,
                    zesFrequencyGetState(domain),
                    zes_freq_state_t,
                    ZES_STRUCTURE_TYPE_FREQ_STATE
                )?;
                *reasons.get_or_insert(0) |= state.throttleReasons;
            }
        }
        Ok(reasons)
    }

    /// The fastest fan, in percent. One that cannot be measured reads -1.
    pub(crate) fn fan_speed(&self) -> Result<Option<i32>> {
        let mut fastest = -1;
        for fan in components!(self, zesDeviceEnumFans)? {
            // SAFETY: the fan is the driver's, and the output is writable.
            fastest = fastest.max(filled(-1, |out| unsafe {
                call!(self.loader, zesFanGetState(fan, ZES_FAN_SPEED_UNITS_PERCENT, out))
            })?);
        }
        Ok((fastest >= 0).then_some(fastest))
    }

    /// The card's limits, in milliwatts. An unknown one reads -1.
    pub(crate) fn power(&self) -> Result<Option<zes_power_properties_t>> {
        // SAFETY: the card is the driver's, and the output is writable.
        let domain = filled(ptr::null_mut(), |out| unsafe {
            call!(self.loader, zesDeviceGetCardPowerDomain(self.card, out))
        })?;
        if domain.is_null() {
            return Ok(None);
        }
        read!(
            self,
            zesPowerGetProperties(domain),
            zes_power_properties_t,
            ZES_STRUCTURE_TYPE_POWER_PROPERTIES
        )
        .map(Some)
    }
}
