//! What a device measures.

use urcts_adapter_core::{Answer, Result};
use urcts_api::{ur_device_info_t as Info, ur_device_throttle_reasons_flags_t as Reason};

use super::{flags, known, memory};
use crate::{device::ZeDevice, sys::*, sysman::Sysman};

const REASONS: &[(u32, Reason)] = &[
    (ZES_FREQ_THROTTLE_REASON_FLAG_AVE_PWR_CAP, Reason::POWER_CAP),
    (ZES_FREQ_THROTTLE_REASON_FLAG_BURST_PWR_CAP, Reason::POWER_CAP),
    (ZES_FREQ_THROTTLE_REASON_FLAG_CURRENT_LIMIT, Reason::CURRENT_LIMIT),
    (ZES_FREQ_THROTTLE_REASON_FLAG_THERMAL_LIMIT, Reason::THERMAL_LIMIT),
    (ZES_FREQ_THROTTLE_REASON_FLAG_PSU_ALERT, Reason::PSU_ALERT),
    (ZES_FREQ_THROTTLE_REASON_FLAG_SW_RANGE, Reason::SW_RANGE),
    (ZES_FREQ_THROTTLE_REASON_FLAG_HW_RANGE, Reason::HW_RANGE),
    (!(2 * ZES_FREQ_THROTTLE_REASON_FLAG_HW_RANGE - 1), Reason::OTHER),
];

pub fn answer(device: &ZeDevice, query: Info) -> Result<Option<Answer>> {
    let sysman = || Sysman::of(device);
    let limit = |milliwatts: i32| (milliwatts >= 0).then(|| milliwatts.into());
    Ok(match query {
        // Sysman also counts memory that the driver keeps back from applications.
        Info::GLOBAL_MEM_FREE => {
            Some(known!(known!(sysman()).free_memory()?).min(memory::total(device)?).into())
        }
        Info::CURRENT_CLOCK_THROTTLE_REASONS => {
            known!(sysman()).throttle_reasons()?.map(|set| flags(set, REASONS).into())
        }
        Info::FAN_SPEED => known!(sysman()).fan_speed()?.map(Answer::from),
        Info::MIN_POWER_LIMIT => limit(known!(known!(sysman()).power()?).minLimit),
        Info::MAX_POWER_LIMIT => limit(known!(known!(sysman()).power()?).maxLimit),
        _ => None,
    })
}
