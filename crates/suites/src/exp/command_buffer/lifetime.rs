//! A command buffer's states, and its reference count.

use super::fixtures::Kind;
use crate::fixtures::{prelude::*, rig::lifetime};

/// The count goes up by one.
#[case(urCommandBufferRetainExp, Spec)]
fn adds_a_reference(rig: &Rig) -> CaseResult {
    lifetime::adds_a_reference(rig, rig.command_buffer(Kind::InOrder)?.handle)
}

/// The count goes down by one, and the command buffer lasts while a
/// reference is left.
#[case(urCommandBufferReleaseExp, Spec)]
fn removes_a_reference(rig: &Rig) -> CaseResult {
    let buffer = rig.command_buffer(Kind::InOrder)?;
    lifetime::counts_releases(rig, buffer.handle)?;
    buffer.finalize()
}

/// A second call gives `INVALID_OPERATION`.
#[case(urCommandBufferFinalizeExp, Spec)]
fn only_once(rig: &Rig) -> CaseResult {
    let buffer = rig.command_buffer(Kind::InOrder)?;
    buffer.finalize()?;
    let reply = rig.urCommandBufferFinalizeExp(buffer.handle)?;
    reply.returns(
        Code::ERROR_INVALID_OPERATION,
        "a second finalization is not refused as the spec says",
    )
}
