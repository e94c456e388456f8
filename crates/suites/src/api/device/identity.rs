//! The answers that say what a device is and where it belongs.

use urcts_api::{ur_device_info_t as Info, ur_device_type_t as Type};

use crate::fixtures::{answers, partition::sub_devices, prelude::*};

/// `TYPE` is a kind of device, never `ALL`.
#[case(urDeviceGetInfo, Spec)]
fn type_is_not_all(cx: &Cx) -> CaseResult {
    let kind: Type = cx.named(cx.device, Info::TYPE)?;
    ensure(
        kind != Type::ALL,
        "the device's type is one that only selects",
        "a kind of device",
        kind,
    )
}

/// `PLATFORM` is the platform that listed the device.
#[case(urDeviceGetInfo, Spec)]
fn platform_is_its_own(cx: &Cx) -> CaseResult {
    let platform = cx.get(cx.device, Info::PLATFORM)?;
    listing::same(
        "the device names another platform than the one that lists it",
        &[cx.platform],
        &[platform],
    )
}

/// A root device has no parent, and no `urDevicePartition` call to report.
#[case(urDeviceGetInfo, Analogue)]
fn root_is_unpartitioned(cx: &Cx) -> CaseResult {
    let parent: ur_device_handle_t = cx.get(cx.device, Info::PARENT_DEVICE)?;
    ensure(parent.0.is_null(), "a root device has a parent", "NULL", "a handle")?;
    ensure_eq(
        "a root device reports partition properties",
        0,
        cx.bytes(cx.device, Info::PARTITION_TYPE)?.len(),
    )
}

/// A composite device and its components name each other.
#[case(urDeviceGetInfo, Spec)]
fn composite_contains_it(cx: &Cx) -> CaseResult {
    let composite: ur_device_handle_t = cx.get(cx.device, Info::COMPOSITE_DEVICE)?;
    require(!composite.0.is_null(), NotApplicable, "the device is not a component")?;
    let components: Vec<ur_device_handle_t> = cx.array(composite, Info::COMPONENT_DEVICES)?;
    ensure(
        components.contains(&cx.device),
        "a composite device omits a component",
        "it is listed",
        "it is not",
    )
}

/// Every query that is right for a device is right for its sub-devices.
#[case(urDeviceGetInfo, Spec)]
fn sub_device_answers(cx: &Cx) -> CaseResult {
    let parts = sub_devices(cx, cx.device)?;
    for ((whole, query), (part, _)) in cx.queries(cx.device).zip(cx.queries(*parts[0])) {
        if answers::check(&whole, query).is_ok() {
            answers::check(&part, query).during("on a sub-device").unless_skipped()?;
        }
    }
    Ok(())
}

/// It may be called from simultaneous threads, the first time included.
#[case(urDeviceGetInfo, Spec)]
fn simultaneous_calls(FirstCall(process): &FirstCall) -> CaseResult {
    let cx = process.open()?;
    threads::agree_once(|| cx.steady_answers(cx.device))
}
