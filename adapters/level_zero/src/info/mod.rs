//! A device's answers. Each group gives `None` for another's query, and for what it cannot tell.

mod execution;
mod identity;
mod memory;
mod numbers;
mod sensors;

use urcts_adapter_core::{Answer, Result};
use urcts_api::{Enumeration, ur_device_info_t as Info};

use crate::device::ZeDevice;

/// The value in an option. With none, the driver cannot tell, and the group returns.
macro_rules! known {
    ($option:expr) => {
        match $option {
            Some(value) => value,
            None => return Ok(None),
        }
    };
}

use known;

pub fn answer(device: &ZeDevice, query: Info) -> Result<Option<Answer>> {
    [identity::answer, execution::answer, numbers::answer, memory::answer, sensors::answer]
        .into_iter()
        .find_map(|group| group(device, query).transpose())
        .transpose()
}

/// The UR flags that stand for the Level Zero flags in `set`.
fn flags(set: u32, pairs: &[(u32, impl Enumeration)]) -> u32 {
    pairs.iter().filter(|(ze, _)| set & ze != 0).fold(0, |all, (_, ur)| all | ur.raw())
}
