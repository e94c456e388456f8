//! What the cases of listing devices share.

use urcts_api::ur_device_type_t as Type;

use crate::fixtures::prelude::*;

/// Those of `devices` that report the type `kind`.
pub fn of_type(
    target: &Target,
    devices: &[ur_device_handle_t],
    kind: Type,
) -> Step<Vec<ur_device_handle_t>> {
    let mut matching = Vec::new();
    for &device in devices {
        if target.named::<_, Type>(device, ur_device_info_t::TYPE)? == kind {
            matching.push(device);
        }
    }
    Ok(matching)
}
