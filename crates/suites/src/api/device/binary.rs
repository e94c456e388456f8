//! Binary selection.

use std::ffi::CStr;

use crate::fixtures::{
    binaries::{TARGETS, runnable, select},
    prelude::*,
};

const FOREIGN: &CStr = c"urcts-no-such-target";

/// A binary is found wherever it stands in the list. That it is always the same one is our inference,
/// since two may be equally appropriate.
#[case(urDeviceSelectBinary, Spec)]
fn ignores_order(cx: &Cx) -> CaseResult {
    let best = runnable(cx)?;
    let mut targets = TARGETS;
    for _ in 0..TARGETS.len() {
        targets.rotate_left(1);
        let chosen = select(cx, &targets)?;
        let same = ensure_eq("the choice depends on the order of the binaries", Some(best), chosen);
        if chosen.is_some() { inferred(same) } else { same }?;
    }
    Ok(())
}

/// A suitable binary is found alone, and among ones that no device runs.
#[case(urDeviceSelectBinary, Spec)]
fn finds_the_suitable_one(cx: &Cx) -> CaseResult {
    let best = runnable(cx)?;
    for targets in [&[best][..], &[FOREIGN, best], &[best, FOREIGN], &[FOREIGN, FOREIGN, best]] {
        ensure_eq("the one suitable binary is not selected", Some(best), select(cx, targets)?)?;
    }
    Ok(())
}

/// With no suitable binary it gives `INVALID_BINARY`.
#[case(urDeviceSelectBinary, Spec)]
fn none_suitable(cx: &Cx) -> CaseResult {
    ensure_eq("a binary for no known target is selected", None, select(cx, &[FOREIGN, FOREIGN])?)
}

/// It may be called from simultaneous threads.
#[case(urDeviceSelectBinary, Spec)]
fn simultaneous_calls(cx: &Cx) -> CaseResult {
    threads::agree(|| select(cx, &TARGETS))
}
