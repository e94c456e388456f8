//! An adapter's reference count.

use std::sync::OnceLock;

use urcts_target::{os, outcome::internal};

use crate::fixtures::{
    prelude::*,
    rig::lifetime::{self, references},
};

/// Each handle that it gives out carries one new reference.
#[case(urAdapterGet, Spec)]
fn takes_a_reference(cx: &Cx) -> CaseResult {
    let (total, before) = (cx.adapters()?.len(), references(cx, cx.adapter)?);
    cx.urAdapterGet(total as u32, &Out::array(total), Null)?.ok()?;
    ensure_eq(
        "getting the adapter does not add one reference",
        before + 1,
        references(cx, cx.adapter)?,
    )
    .harming(Harm::Memory)
}

/// Asking only for the count gives out no handle, and so takes no reference. We infer that: the
/// spec lets an adapter change its own count.
#[case(urAdapterGet, Inference)]
fn counting_takes_no_reference(cx: &Cx) -> CaseResult {
    let before = references(cx, cx.adapter)?;
    cx.urAdapterGet(0, Null, &Out::new())?.ok()?;
    inferred(ensure_eq(
        "asking for the count changes the reference count",
        before,
        references(cx, cx.adapter)?,
    ))
}

/// It adds one reference.
#[case(urAdapterRetain, Spec)]
fn adds_a_reference(cx: &Cx) -> CaseResult {
    lifetime::adds_a_reference(cx, cx.adapter)
}

/// It removes one reference, and the adapter works while one is left.
#[case(urAdapterRelease, Spec)]
fn removes_a_reference(cx: &Cx) -> CaseResult {
    lifetime::counts_releases(cx, cx.adapter)?;
    let listed = cx.platforms(cx.adapter)?.contains(&cx.platform);
    ensure(listed, "releasing a spare reference loses the platform", "it is listed", "it is not")
}

/// The last reference can be released, and the process then exits cleanly.
#[case(urAdapterRelease, Spec)]
fn last_reference(process: &FreshProcess) -> CaseResult {
    process.urAdapterRelease(process.open()?.adapter)?.ok()
}

/// A reference is good until it is released, even in an exit handler that was
/// registered before the adapter was first used. That is where C++ destroys a static owner.
#[case(urAdapterRelease, Spec)]
fn in_exit_handler(process: &FreshProcess) -> CaseResult {
    static HELD: OnceLock<Cx> = OnceLock::new();

    extern "C" fn release() {
        let Some(cx) = HELD.get() else { return };
        if let Err(stop) = cx.urAdapterRelease(cx.adapter).and_then(|reply| reply.ok()) {
            eprintln!(
                "in an exit handler, urAdapterRelease gives {}",
                stop.actual.unwrap_or_default()
            );
            os::exit_at_once();
        }
    }

    if !os::at_exit(release) {
        return Err(internal("it cannot register an exit handler"));
    }
    let cx = process.open()?;
    HELD.get_or_init(|| cx);
    Ok(())
}
