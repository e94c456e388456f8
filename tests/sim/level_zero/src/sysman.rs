//! The `zes` functions. A component's handle is that of the card or tile that it is on.

use std::{
    env, iter, slice,
    sync::{
        OnceLock,
        atomic::{AtomicBool, Ordering},
    },
};

use crate::{
    abi::{Array, entry_points},
    machine::{Device, MACHINE, Machine},
    sys::*,
};

static LEGACY: OnceLock<bool> = OnceLock::new();
static STARTED: AtomicBool = AtomicBool::new(false);

/// Sysman starts through `zesInit` or, before Xe2, with the core if the variable is set by then.
pub fn start_if_legacy() {
    let asked = || env::var("ZES_ENABLE_SYSMAN").is_ok_and(|value| value == "1");
    if *LEGACY.get_or_init(|| asked() && MACHINE.cards.iter().all(|card| card.model.ip[0] < 20)) {
        STARTED.store(true, Ordering::Relaxed);
    }
}

/// Sysman answers for the whole card, whichever of its handles it is given.
fn card(device: &Device) -> Result<&'static Device, ze_result_t> {
    let started = STARTED.load(Ordering::Relaxed);
    started.then(|| &MACHINE.cards[device.card]).ok_or(ZE_RESULT_ERROR_UNINITIALIZED)
}

fn each_tile(card: &Device) -> &[Device] {
    if card.tiles.is_empty() { slice::from_ref(card) } else { &card.tiles }
}

fn place(device: &Device) -> (ze_bool_t, u32) {
    (device.tile.is_some().into(), device.tile.unwrap_or(0))
}

entry_points! {
    fn zesInit(_flags: u32) {
        if MACHINE.old || LEGACY.get() == Some(&true) {
            return Err(ZE_RESULT_ERROR_UNSUPPORTED_FEATURE);
        }
        STARTED.store(true, Ordering::Relaxed);
        Ok(())
    }

    fn zesDriverGet(count: &mut u32, out: Array<*const Machine>) {
        out.handles(count, [&*MACHINE])
    }

    fn zesDriverGetDeviceByUuidExp(
        driver: &Machine,
        uuid: ze_device_uuid_t,
        out: &mut *const Device,
        on_tile: &mut ze_bool_t,
        tile: &mut u32,
    ) {
        let mut all = driver.cards.iter().flat_map(|card| iter::once(card).chain(&card.tiles));
        let device = all.find(|device| device.uuid() == uuid.id);
        let device = device.ok_or(ZE_RESULT_ERROR_INVALID_ARGUMENT)?;
        (*out, (*on_tile, *tile)) = (card(device)?, place(device));
        Ok(())
    }

    fn zesDeviceEnumMemoryModules(device: &Device, count: &mut u32, out: Array<*const Device>) {
        out.handles(count, each_tile(card(device)?))
    }

    fn zesMemoryGetProperties(memory: &Device, out: &mut zes_mem_properties_t) {
        let shared = memory.model.flags & ZE_DEVICE_PROPERTY_FLAG_INTEGRATED != 0;
        (out.onSubdevice, out.subdeviceId) = place(memory);
        out.location = if shared { ZES_MEM_LOC_SYSTEM } else { ZES_MEM_LOC_DEVICE };
        (out.type_, out.physicalSize) = (ZES_MEM_TYPE_DDR, memory.model.memory);
        (out.busWidth, out.numChannels) = (-1, -1);
        Ok(())
    }

    fn zesMemoryGetState(memory: &Device, out: &mut zes_mem_state_t) {
        // Half of the first tile is in use, and a quarter of the second.
        let size = memory.model.memory;
        (out.health, out.size) = (ZES_MEM_HEALTH_OK, size);
        out.free = size - (size >> (1 + place(memory).1));
        Ok(())
    }

    fn zesDeviceEnumFrequencyDomains(device: &Device, count: &mut u32, out: Array<*const Device>) {
        out.handles(count, each_tile(card(device)?))
    }

    fn zesFrequencyGetProperties(domain: &Device, out: &mut zes_freq_properties_t) {
        (out.onSubdevice, out.subdeviceId) = place(domain);
        (out.type_, out.canControl, out.isThrottleEventSupported) = (ZES_FREQ_DOMAIN_GPU, 1, 0);
        (out.min, out.max) = (300.0, domain.model.megahertz.into());
        Ok(())
    }

    fn zesFrequencyGetState(domain: &Device, out: &mut zes_freq_state_t) {
        [out.request, out.tdp, out.efficient, out.actual] = [domain.model.megahertz.into(); 4];
        out.currentVoltage = -1.0;
        // A second tile runs hot.
        let hot = domain.tile == Some(1);
        out.throttleReasons = if hot { ZES_FREQ_THROTTLE_REASON_FLAG_THERMAL_LIMIT } else { 0 };
        Ok(())
    }

    fn zesDeviceEnumFans(device: &Device, count: &mut u32, out: Array<*const Device>) {
        out.handles(count, iter::repeat_n(card(device)?, device.model.fans))
    }

    fn zesFanGetState(_fan: &Device, units: zes_fan_speed_units_t, out: &mut i32) {
        *out = if units == ZES_FAN_SPEED_UNITS_PERCENT { 35 } else { 1200 };
        Ok(())
    }

    fn zesDeviceGetCardPowerDomain(device: &Device, out: &mut *const Device) {
        device.model.milliwatts.ok_or(ZE_RESULT_ERROR_UNSUPPORTED_FEATURE)?;
        *out = card(device)?;
        Ok(())
    }

    fn zesPowerGetProperties(domain: &Device, out: &mut zes_power_properties_t) {
        let most = domain.model.milliwatts.ok_or(ZE_RESULT_ERROR_INVALID_ARGUMENT)?;
        (out.onSubdevice, out.subdeviceId) = place(domain);
        (out.canControl, out.isEnergyThresholdSupported) = (1, 0);
        (out.defaultLimit, out.minLimit, out.maxLimit) = (most, most / 2, most);
        Ok(())
    }
}
