//! A command buffer's states, and its reference count.

use crate::suites::{
    api::prelude::*,
    rig::{command_buffer::Kind, lifetime::retain},
};

fn references(rig: &Rig, buffer: ur_exp_command_buffer_handle_t) -> Step<u64> {
    rig.number(buffer, ur_exp_command_buffer_info_t::REFERENCE_COUNT)
}

/// `urCommandBufferRetainExp`: The count goes up by one.
pub fn adds_a_reference(rig: &Rig) -> Verdict {
    let buffer = rig.command_buffer(Kind::InOrder)?.handle;
    let before = references(rig, buffer)?;
    // A reference that was not counted is not given back.
    let spare = std::mem::ManuallyDrop::new(retain(rig, buffer)?);
    ensure_eq("retaining does not add one reference", before + 1, references(rig, buffer)?)?;
    std::mem::ManuallyDrop::into_inner(spare).release()
}

/// `urCommandBufferReleaseExp`: The count goes down by one, and the command buffer lasts while a
/// reference is left.
pub fn removes_a_reference(rig: &Rig) -> Verdict {
    let buffer = rig.command_buffer(Kind::InOrder)?;
    let spare = retain(rig, buffer.handle)?;
    let before = references(rig, buffer.handle)?;
    spare.release()?;
    ensure_eq(
        "releasing does not remove one reference",
        before,
        references(rig, buffer.handle)? + 1,
    )?;
    buffer.finalize()
}

/// `urCommandBufferFinalizeExp`: A second call gives `INVALID_OPERATION`.
pub fn only_once(rig: &Rig) -> Verdict {
    let buffer = rig.command_buffer(Kind::InOrder)?;
    buffer.finalize()?;
    let reply = rig.urCommandBufferFinalizeExp(buffer.handle)?;
    reply.returns(
        Code::ERROR_INVALID_OPERATION,
        "a second finalization is not refused as the spec says",
    )
}
