//! Reference counts: a sub-device has one, and a root device's never changes.

use crate::fixtures::{
    partition::sub_devices,
    prelude::*,
    rig::lifetime::{self, references},
};

/// A root device's count stays as it is.
#[case(urDeviceRetain, Spec)]
fn root_is_not_counted(cx: &Cx) -> CaseResult {
    let before = references(cx, cx.device)?;
    cx.urDeviceRetain(cx.device)?.ok()?;
    let _retained = cx.own(cx.device);
    ensure_eq("retaining a root device changes its count", before, references(cx, cx.device)?)
}

/// A sub-device's count goes up by one.
#[case(urDeviceRetain, Spec)]
fn adds_a_reference(cx: &Cx) -> CaseResult {
    lifetime::adds_a_reference(cx, *sub_devices(cx, cx.device)?[0])
}

/// A root device's count stays as it is, and the device stays listed.
#[case(urDeviceRelease, Spec)]
fn root_outlives_release(cx: &Cx) -> CaseResult {
    let before = references(cx, cx.device)?;
    for _ in 0..before.min(100) + 2 {
        cx.urDeviceRelease(cx.device)?.ok()?;
        ensure_eq("releasing a root device changes its count", before, references(cx, cx.device)?)?;
    }
    let listed = cx.devices(cx.platform, ur_device_type_t::ALL)?.contains(&cx.device);
    ensure(listed, "a released root device is no longer listed", "it is listed", "it is not")
}

/// A sub-device's count goes down by one, it works while a reference is left,
/// and its last reference can be released.
#[case(urDeviceRelease, Spec)]
fn removes_a_reference(cx: &Cx) -> CaseResult {
    let part = sub_devices(cx, cx.device)?.swap_remove(0);
    let units = cx.number(*part, ur_device_info_t::MAX_COMPUTE_UNITS)?;
    lifetime::counts_releases(cx, *part)?;
    let after = cx.number(*part, ur_device_info_t::MAX_COMPUTE_UNITS)?;
    ensure_eq("releasing a spare reference changes the sub-device", units, after)?;
    part.release()
}

/// Simultaneous threads may retain and release one device, and no count is lost.
#[case(urDeviceRelease, Spec)]
fn simultaneous_calls(cx: &Cx) -> CaseResult {
    let parts = sub_devices(cx, cx.device).unless_skipped()?;
    let device = parts.as_ref().map_or(cx.device, |parts| *parts[0]);
    lifetime::keeps_count_among_threads(cx, device)
}
