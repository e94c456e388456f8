//! The dispatch-table pointers of queues, events and command buffers.

use super::prelude::*;
use crate::suites::rig::{
    command_buffer::{Kind, Updates},
    kernel::Launch,
    standard::STANDARD,
};

/// The handle starts with a pointer to the adapter's `ur_dditable_t`. No text says so, but
/// upstream's loader dispatches through it.
#[case(urQueueCreate, Inference)]
pub fn queue_can_be_dispatched(rig: &Rig) -> Verdict {
    rig.can_dispatch(rig.queue)
}

/// An event's handle starts with a pointer to the adapter's `ur_dditable_t`. No text says so, but
/// upstream's loader dispatches through it.
#[case(urEventWait, Inference)]
pub fn event_can_be_dispatched(rig: &Rig) -> Verdict {
    let event = rig.past_event()?;
    rig.can_dispatch(*event)?;
    rig.wait(&[*event])
}

/// The handle starts with a pointer to the adapter's `ur_dditable_t`. No text says so, but
/// upstream's loader dispatches through it.
#[case(urCommandBufferCreateExp, Inference)]
pub fn buffer_can_be_dispatched(rig: &Rig) -> Verdict {
    rig.can_dispatch(rig.command_buffer(Kind::InOrder)?.handle)
}

/// A command's handle starts with a pointer to the adapter's `ur_dditable_t`. No text says so, but
/// upstream's loader dispatches through it.
#[case(urCommandBufferUpdateSignalEventExp, Inference)]
pub fn command_can_be_dispatched(rig: &Rig) -> Verdict {
    let buffer = rig.command_buffer(Kind::Updatable(Updates::EVENTS))?;
    let launch =
        Launch { local: Some(&[1]), ..Launch::new(rig.kernel(&STANDARD, c"nothing")?, &[1], &[]) };
    rig.can_dispatch(buffer.named(|links| buffer.launch(launch, &[], links))?)
}
