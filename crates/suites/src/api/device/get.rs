//! Listing devices.

use urcts_api::ur_device_type_t as Type;

use super::fixtures::of_type;
use crate::fixtures::prelude::*;

fn list(cx: &Cx) -> Box<listing::List<'_, ur_device_handle_t>> {
    Box::new(|entries, handles, count| {
        cx.urDeviceGet(cx.platform, Type::ALL, entries, handles, count)
    })
}

/// An array of just the count gets that many different handles.
#[case(urDeviceGet, Spec)]
fn exact_entries(cx: &Cx) -> CaseResult {
    listing::exact_entries(&list(cx)).map(drop)
}

/// A shorter array gets only that many handles, and the count is still the total.
#[case(urDeviceGet, Spec)]
fn fewer_entries(cx: &Cx) -> CaseResult {
    listing::fewer_entries(&list(cx)).map(drop)
}

/// A longer array gets no more handles than there are.
#[case(urDeviceGet, Analogue)]
fn more_entries(cx: &Cx) -> CaseResult {
    listing::more_entries(&list(cx)).map(drop)
}

/// Every call gives identical handles in the same order.
#[case(urDeviceGet, Spec)]
fn stable_order(cx: &Cx) -> CaseResult {
    listing::stable_order(&list(cx))
}

/// Each type lists just the devices that report that type. Where there is none, the
/// call succeeds with a count of 0.
#[case(urDeviceGet, Spec)]
fn type_filters(cx: &Cx) -> CaseResult {
    let all = cx.devices(cx.platform, Type::ALL)?;
    for &(_, kind) in
        Type::VALUES.iter().filter(|(_, kind)| ![Type::ALL, Type::DEFAULT].contains(kind))
    {
        let expected = of_type(cx, &all, kind)?;
        let Some(mut listed) = cx.devices(cx.platform, kind).unless_skipped()? else { continue };
        listed.sort_by_key(|device| all.iter().position(|other| other == device));
        listing::same("a type lists other devices than those that report it", &expected, &listed)?;
    }
    Ok(())
}

/// `DEFAULT` lists one of the platform's devices, as in its analogue
/// `clGetDeviceIDs`.
#[case(urDeviceGet, Analogue)]
fn default_is_one_device(cx: &Cx) -> CaseResult {
    let (all, default) =
        (cx.devices(cx.platform, Type::ALL)?, cx.devices(cx.platform, Type::DEFAULT)?);
    ensure_eq(
        "DEFAULT does not list exactly one device, as its OpenCL analogue does",
        1,
        default.len(),
    )?;
    ensure(
        all.contains(&default[0]),
        "the default device is not among all devices",
        "one of them",
        "another",
    )
}

/// It may be called from simultaneous threads, the first time included.
#[case(urDeviceGet, Spec)]
fn simultaneous_calls(FirstCall(process): &FirstCall) -> CaseResult {
    let platform = process.platform(process.adapter()?)?;
    threads::agree(|| process.devices(platform, Type::ALL))
}

/// Each handle starts with a pointer to the adapter's `ur_dditable_t`. No text says so, but
/// upstream's loader dispatches through it.
#[case(urDeviceGet, Inference)]
fn can_be_dispatched(cx: &Cx) -> CaseResult {
    cx.devices(cx.platform, Type::ALL)?.into_iter().try_for_each(|device| cx.can_dispatch(device))
}
