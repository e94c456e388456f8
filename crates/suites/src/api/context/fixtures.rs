//! What the cases of contexts share.

use crate::fixtures::prelude::*;

/// The spec promises no order.
pub fn has_devices(
    cx: &Cx,
    context: ur_context_handle_t,
    devices: &[ur_device_handle_t],
) -> CaseResult {
    let count = cx.number(context, ur_context_info_t::NUM_DEVICES)?;
    ensure_eq("the context has another number of devices", devices.len() as u64, count)?;
    let mut listed: Vec<ur_device_handle_t> = cx.array(context, ur_context_info_t::DEVICES)?;
    listed.sort_by_key(|device| devices.iter().position(|given| given == device));
    listing::same("the context lists other devices than it was given", devices, &listed)
}
