//! Listing platforms.

use crate::fixtures::prelude::*;

fn list(cx: &Cx) -> Box<listing::List<'_, ur_platform_handle_t>> {
    Box::new(|entries, handles, count| cx.urPlatformGet(cx.adapter, entries, handles, count))
}

/// An array of just the count gets that many different handles.
#[case(urPlatformGet, Spec)]
fn exact_entries(cx: &Cx) -> CaseResult {
    listing::exact_entries(&list(cx)).map(drop)
}

/// A shorter array gets only that many handles, and the count is still the total.
#[case(urPlatformGet, Spec)]
fn fewer_entries(cx: &Cx) -> CaseResult {
    listing::fewer_entries(&list(cx)).map(drop)
}

/// A longer array gets no more handles than there are.
#[case(urPlatformGet, Analogue)]
fn more_entries(cx: &Cx) -> CaseResult {
    listing::more_entries(&list(cx)).map(drop)
}

/// Every call gives identical handles in the same order.
#[case(urPlatformGet, Spec)]
fn stable_order(cx: &Cx) -> CaseResult {
    listing::stable_order(&list(cx))
}

/// No driver is listed twice: the platforms have different native handles. We infer that from a
/// platform being the devices of one driver.
#[case(urPlatformGet, Inference)]
fn each_driver_once(cx: &Cx) -> CaseResult {
    let platforms = cx.platforms(cx.adapter)?;
    require(platforms.len() > 1, NotApplicable, "there is only one to list")?;
    let natives = platforms.into_iter().map(|platform| cx.native_platform(platform));
    inferred(listing::distinct(
        "two platforms have one native handle",
        &natives.collect::<Step<Vec<_>>>()?,
    ))
}

/// It may be called from simultaneous threads, the first time included.
#[case(urPlatformGet, Spec)]
fn simultaneous_calls(FirstCall(process): &FirstCall) -> CaseResult {
    let adapter = process.adapter()?;
    threads::agree(|| process.platforms(adapter))
}

/// Each handle starts with a pointer to the adapter's `ur_dditable_t`. No text says so, but
/// upstream's loader dispatches through it.
#[case(urPlatformGet, Inference)]
fn can_be_dispatched(cx: &Cx) -> CaseResult {
    cx.platforms(cx.adapter)?.into_iter().try_for_each(|platform| cx.can_dispatch(platform))
}
