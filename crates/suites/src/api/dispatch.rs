//! What a loader relies on: the getters of tables, and the dispatch-table pointers of queues and events.

use crate::fixtures::prelude::*;

/// Each `urGet*ProcAddrTable` gives `UNSUPPORTED_VERSION` for a far later version, whose table it cannot
/// know. `ur_ddi.h` lists that code, without a condition.
#[case(urAdapterGet, Inference)]
fn getters_check_the_version(cx: &Cx) -> CaseResult {
    cx.getters_check_the_version()
}

/// The handle starts with a pointer to the adapter's `ur_dditable_t`. No text says so, but
/// upstream's loader dispatches through it.
#[case(urQueueCreate, Inference)]
fn queue_can_be_dispatched(rig: &Rig) -> CaseResult {
    rig.can_dispatch(rig.queue)
}

/// An event's handle starts with a pointer to the adapter's `ur_dditable_t`. No text says so, but
/// upstream's loader dispatches through it.
#[case(urEventWait, Inference)]
fn event_can_be_dispatched(rig: &Rig) -> CaseResult {
    let event = rig.past_event()?;
    rig.can_dispatch(*event)?;
    rig.wait(&[*event])
}
