//! Listing devices through the loader's `ONEAPI_DEVICE_SELECTOR`.

use std::env;

use urcts_api::ur_device_type_t as Type;

use super::get::of_type;
use crate::suites::api::prelude::*;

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
pub fn exact_entries(cx: &Cx) -> Verdict {
    listing::exact_entries(&list(cx, cx.platform)).map(drop)
}

/// A shorter array gets only that many handles, and the count is still the
/// total.
#[case(urDeviceGetSelected, Spec)]
pub fn fewer_entries(cx: &Cx) -> Verdict {
    listing::fewer_entries(&list(cx, cx.platform)).map(drop)
}

/// A longer array gets no more handles than there are.
#[case(urDeviceGetSelected, Spec)]
pub fn more_entries(cx: &Cx) -> Verdict {
    listing::more_entries(&list(cx, cx.platform)).map(drop)
}

/// Every call gives identical handles in the same order.
#[case(urDeviceGetSelected, Spec)]
pub fn stable_order(cx: &Cx) -> Verdict {
    listing::stable_order(&list(cx, cx.platform))
}

/// An array with no entries gives `INVALID_VALUE`, as the description of
/// `NumEntries` says.
#[case(urDeviceGetSelected, Spec)]
pub fn no_entries(cx: &Cx) -> Verdict {
    let reply = list(cx, cx.platform)(0, Some(&Out::new()), Some(&Out::new()))?;
    reply.returns(
        Code::ERROR_INVALID_VALUE,
        "an array with no entries is not refused as the spec says",
    )
}

/// With no selector set, it lists what `urDeviceGet` lists.
#[case(urDeviceGetSelected, Spec)]
pub fn selects_all_by_default(cx: &Cx) -> Verdict {
    require(env::var_os(SELECTOR).is_none(), NotApplicable, "ONEAPI_DEVICE_SELECTOR is set")?;
    let (all, selected) =
        (cx.devices(cx.platform, Type::ALL)?, listing::all(&list(cx, cx.platform))?);
    listing::same("without a selector, the selected devices are not all devices", &all, &selected)
}

fn selects(pristine: &Pristine, selector: &str, kind: Type) -> Verdict {
    // SAFETY: the target has not been started, and the worker's one other thread only waits.
    unsafe { env::set_var(SELECTOR, selector) };
    pristine.start()?;
    let mut platforms = Vec::new();
    for adapter in pristine.adapters()? {
        platforms.extend(pristine.platforms(adapter)?);
    }
    require(!platforms.is_empty(), NotApplicable, "the selector leaves no platform")?;
    platforms.into_iter().try_for_each(|platform| {
        let expected = of_type(pristine, &pristine.devices(platform, Type::ALL)?, kind)?;
        let selected = listing::all(&list(pristine, platform))?;
        listing::same("the selector's type does not decide the devices", &expected, &selected)
            .during(format_args!("with {SELECTOR}={selector}"))
    })
}

/// The selector `*:cpu` leaves just the CPUs.
#[case(urDeviceGetSelected, Spec)]
pub fn selects_cpus(pristine: &Pristine) -> Verdict {
    selects(pristine, "*:cpu", Type::CPU)
}

/// The selector `*:gpu` leaves just the GPUs.
#[case(urDeviceGetSelected, Spec)]
pub fn selects_gpus(pristine: &Pristine) -> Verdict {
    selects(pristine, "*:gpu", Type::GPU)
}

/// It may be called from simultaneous threads.
#[case(urDeviceGetSelected, Spec)]
pub fn simultaneous_calls(cx: &Cx) -> Verdict {
    threads::agree(|| listing::all(&list(cx, cx.platform)))
}
