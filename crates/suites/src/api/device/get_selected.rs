//! Listing devices through the loader's `ONEAPI_DEVICE_SELECTOR`.

use std::env;

use urcts_api::ur_device_type_t as Type;

use super::fixtures::of_type;
use crate::fixtures::prelude::*;

const SELECTOR: &str = "ONEAPI_DEVICE_SELECTOR";

fn list(
    target: &Target,
    platform: ur_platform_handle_t,
) -> Box<listing::List<'_, ur_device_handle_t>> {
    Box::new(move |entries, handles, count| {
        target.urDeviceGetSelected(platform, Type::ALL, entries, handles, count)
    })
}

/// An array of just the count gets that many different handles.
#[case(urDeviceGetSelected, Spec)]
fn exact_entries(cx: &Cx) -> CaseResult {
    listing::exact_entries(&list(cx, cx.platform)).map(drop)
}

/// A shorter array gets only that many handles, and the count is still the
/// total.
#[case(urDeviceGetSelected, Spec)]
fn fewer_entries(cx: &Cx) -> CaseResult {
    listing::fewer_entries(&list(cx, cx.platform)).map(drop)
}

/// A longer array gets no more handles than there are.
#[case(urDeviceGetSelected, Spec)]
fn more_entries(cx: &Cx) -> CaseResult {
    listing::more_entries(&list(cx, cx.platform)).map(drop)
}

/// Every call gives identical handles in the same order.
#[case(urDeviceGetSelected, Spec)]
fn stable_order(cx: &Cx) -> CaseResult {
    listing::stable_order(&list(cx, cx.platform))
}

/// An array with no entries gives `INVALID_VALUE`, as the description of
/// `NumEntries` says.
#[case(urDeviceGetSelected, Spec)]
fn no_entries(cx: &Cx) -> CaseResult {
    let reply = list(cx, cx.platform)(0, Some(&Out::new()), Some(&Out::new()))?;
    reply.returns(
        Code::ERROR_INVALID_VALUE,
        "an array with no entries is not refused as the spec says",
    )
}

/// With no selector set, it lists what `urDeviceGet` lists.
#[case(urDeviceGetSelected, Spec)]
fn selects_all_by_default(cx: &Cx) -> CaseResult {
    require(env::var_os(SELECTOR).is_none(), NotApplicable, "ONEAPI_DEVICE_SELECTOR is set")?;
    let (all, selected) =
        (cx.devices(cx.platform, Type::ALL)?, listing::all(&list(cx, cx.platform))?);
    listing::same("without a selector, the selected devices are not all devices", &all, &selected)
}

fn selects(process: &FreshProcess, selector: &str, kind: Type) -> CaseResult {
    // SAFETY: the target has not been started, and the worker's one other thread only waits.
    unsafe { env::set_var(SELECTOR, selector) };
    process.start()?;
    let mut platforms = Vec::new();
    for adapter in process.adapters()? {
        platforms.extend(process.platforms(adapter)?);
    }
    require(!platforms.is_empty(), NotApplicable, "the selector leaves no platform")?;
    platforms.into_iter().try_for_each(|platform| {
        let expected = of_type(process, &process.devices(platform, Type::ALL)?, kind)?;
        let selected = listing::all(&list(process, platform))?;
        listing::same("the selector's type does not decide the devices", &expected, &selected)
            .during(format_args!("with {SELECTOR}={selector}"))
    })
}

/// The selector `*:cpu` leaves just the CPUs.
#[case(urDeviceGetSelected, Spec)]
fn selects_cpus(process: &FreshProcess) -> CaseResult {
    selects(process, "*:cpu", Type::CPU)
}

/// The selector `*:gpu` leaves just the GPUs.
#[case(urDeviceGetSelected, Spec)]
fn selects_gpus(process: &FreshProcess) -> CaseResult {
    selects(process, "*:gpu", Type::GPU)
}

/// It may be called from simultaneous threads.
#[case(urDeviceGetSelected, Spec)]
fn simultaneous_calls(cx: &Cx) -> CaseResult {
    threads::agree(|| listing::all(&list(cx, cx.platform)))
}
