//! What an adapter's answers mean.

use crate::fixtures::prelude::*;

/// Versions start at 1.
#[case(urAdapterGetInfo, Spec)]
fn version_is_positive(cx: &Cx) -> CaseResult {
    let version = cx.number(cx.adapter, ur_adapter_info_t::VERSION)?;
    ensure(version >= 1, "the adapter's version is below its initial value", "at least 1", version)
}

/// The count includes the reference that the caller holds.
#[case(urAdapterGetInfo, Spec)]
fn held_reference_is_counted(cx: &Cx) -> CaseResult {
    let count = cx.number(cx.adapter, ur_adapter_info_t::REFERENCE_COUNT)?;
    ensure(count >= 1, "a held adapter has no references", "at least 1", count)
}

/// It may be called from simultaneous threads.
#[case(urAdapterGetInfo, Spec)]
fn simultaneous_calls(cx: &Cx) -> CaseResult {
    threads::agree(|| cx.steady_answers(cx.adapter))
}
