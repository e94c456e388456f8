//! Listing platforms.

use crate::suites::api::prelude::*;

fn list(cx: &Cx) -> Box<listing::List<'_, ur_platform_handle_t>> {
    Box::new(|entries, handles, count| cx.urPlatformGet(cx.adapter, entries, handles, count))
}

/// `urPlatformGet`: An array of just the count gets that many different handles.
pub fn exact_entries(cx: &Cx) -> Verdict {
    listing::exact_entries(&list(cx)).map(drop)
}

/// `urPlatformGet`: A shorter array gets only that many handles, and the count is still the total.
pub fn fewer_entries(cx: &Cx) -> Verdict {
    listing::fewer_entries(&list(cx)).map(drop)
}

/// `urPlatformGet`: A longer array gets no more handles than there are.
pub fn more_entries(cx: &Cx) -> Verdict {
    listing::more_entries(&list(cx)).map(drop)
}

/// `urPlatformGet`: Every call gives identical handles in the same order.
pub fn stable_order(cx: &Cx) -> Verdict {
    listing::stable_order(&list(cx))
}

/// `urPlatformGet`: No driver is listed twice: the platforms have different native handles.
pub fn each_driver_once(cx: &Cx) -> Verdict {
    let platforms = cx.platforms(cx.adapter)?;
    require(platforms.len() > 1, "there is only one to list")?;
    let natives = platforms.into_iter().map(|platform| cx.native_platform(platform));
    listing::distinct("two platforms have one native handle", &natives.collect::<Step<Vec<_>>>()?)
}

/// `urPlatformGet`: It may be called from simultaneous threads, the first time included.
pub fn simultaneous_calls(pristine: &Pristine) -> Verdict {
    let adapter = pristine.adapter()?;
    threads::agree(|| pristine.platforms(adapter))
}
