//! The device's answers.

mod derived;
mod direct;
#[cfg(test)]
mod tests;

use urcts_adapter_core::{Answer, Result};
use urcts_api::ur_device_info_t as Info;

use crate::{abilities::Abilities, query::Query};

const INTEL_ATTRIBUTES: &str = "cl_intel_device_attribute_query";
const NVIDIA_ATTRIBUTES: &str = "cl_nv_device_attribute_query";

/// The answer to `query`. The driver is asked only what its version and extensions define.
pub fn answer(device: &impl Query, abilities: &Abilities, query: Info) -> Result<Option<Answer>> {
    match direct::source(abilities, query) {
        Some(source) => source.read(device).map(Some),
        None => derived::answer(device, abilities, query),
    }
}
