//! The dispatch-table pointers of command buffers and their commands.

use super::fixtures::{Kind, Updates};
use crate::fixtures::{
    prelude::*,
    rig::{kernel::Launch, standard::STANDARD},
};

/// The handle starts with a pointer to the adapter's `ur_dditable_t`. No text says so, but
/// upstream's loader dispatches through it.
#[case(urCommandBufferCreateExp, Inference)]
fn buffer_can_be_dispatched(rig: &Rig) -> CaseResult {
    rig.can_dispatch(rig.command_buffer(Kind::InOrder)?.handle)
}

/// A command's handle starts with a pointer to the adapter's `ur_dditable_t`. No text says so, but
/// upstream's loader dispatches through it.
#[case(urCommandBufferUpdateSignalEventExp, Inference)]
fn command_can_be_dispatched(rig: &Rig) -> CaseResult {
    let buffer = rig.command_buffer(Kind::Updatable(Updates::EVENTS))?;
    let launch =
        Launch { local: Some(&[1]), ..Launch::new(rig.kernel(&STANDARD, c"nothing")?, &[1], &[]) };
    rig.can_dispatch(buffer.named(|links| buffer.launch(launch, &[], links))?)
}
