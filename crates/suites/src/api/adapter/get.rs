//! Listing adapters.

use crate::fixtures::prelude::*;

fn list(cx: &Cx) -> Box<listing::List<'_, ur_adapter_handle_t>> {
    Box::new(|entries, handles, count| cx.urAdapterGet(entries, handles, count))
}

/// An array of just the count gets that many different handles.
#[case(urAdapterGet, Spec)]
fn exact_entries(cx: &Cx) -> CaseResult {
    listing::exact_entries(&list(cx)).map(drop)
}

/// A shorter array gets only that many handles, and the count is still the total.
#[case(urAdapterGet, Spec)]
fn fewer_entries(cx: &Cx) -> CaseResult {
    listing::fewer_entries(&list(cx)).map(drop)
}

/// A longer array gets no more handles than there are.
#[case(urAdapterGet, Spec)]
fn more_entries(cx: &Cx) -> CaseResult {
    listing::more_entries(&list(cx)).map(drop)
}

/// Each call gives further references to the same handles.
#[case(urAdapterGet, Spec)]
fn same_handles(cx: &Cx) -> CaseResult {
    let (first, second) = (cx.adapters()?, cx.adapters()?);
    let same = first.len() == second.len() && first.iter().all(|adapter| second.contains(adapter));
    ensure(
        same && first.contains(&cx.adapter),
        "a later call lists other adapters",
        "the same",
        "others",
    )
}

/// An adapter library lists exactly one adapter.
#[case(urAdapterGet, Spec)]
fn exactly_one(cx: &Cx) -> CaseResult {
    require(!cx.is_loader(), NotApplicable, "a loader may list several adapters")?;
    ensure_eq("an adapter library does not list exactly one adapter", 1, listing::count(&list(cx))?)
}

/// The handle starts with a pointer to the adapter's `ur_dditable_t`. No text says so, but
/// upstream's loader dispatches through it.
#[case(urAdapterGet, Inference)]
fn can_be_dispatched(cx: &Cx) -> CaseResult {
    cx.can_dispatch(cx.adapter)
}
