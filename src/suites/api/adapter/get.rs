//! Listing adapters.

use crate::suites::api::prelude::*;

fn list(cx: &Cx) -> Box<listing::List<'_, ur_adapter_handle_t>> {
    Box::new(|entries, handles, count| cx.urAdapterGet(entries, handles, count))
}

/// `urAdapterGet`: An array of just the count gets that many different handles.
pub fn exact_entries(cx: &Cx) -> Verdict {
    listing::exact_entries(&list(cx)).map(drop)
}

/// `urAdapterGet`: A shorter array gets only that many handles, and the count is still the total.
pub fn fewer_entries(cx: &Cx) -> Verdict {
    listing::fewer_entries(&list(cx)).map(drop)
}

/// `urAdapterGet`: A longer array gets no more handles than there are.
pub fn more_entries(cx: &Cx) -> Verdict {
    listing::more_entries(&list(cx)).map(drop)
}

/// `urAdapterGet`: Each call gives further references to the same handles.
pub fn same_handles(cx: &Cx) -> Verdict {
    let (first, second) = (cx.adapters()?, cx.adapters()?);
    let same = first.len() == second.len() && first.iter().all(|adapter| second.contains(adapter));
    ensure(
        same && first.contains(&cx.adapter),
        "a later call lists other adapters",
        "the same",
        "others",
    )
}

/// `urAdapterGet`: An adapter library lists exactly one adapter.
pub fn exactly_one(cx: &Cx) -> Verdict {
    require(!cx.is_loader(), "a loader may list several adapters")?;
    ensure_eq("an adapter library does not list exactly one adapter", 1, listing::count(&list(cx))?)
}
