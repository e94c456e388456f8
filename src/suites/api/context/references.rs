//! A context's reference count, and what outlives it.

use super::works;
use crate::suites::{
    api::{kernel::iota_fills, prelude::*},
    rig::{lifetime, standard},
};

/// `urContextRetain`: The count goes up by one.
pub fn adds_a_reference(cx: &Cx) -> Verdict {
    lifetime::adds_a_reference(cx, *cx.new_context(&[cx.device])?)
}

/// `urContextRelease`: The count goes down by one, and the context works while a reference is left.
pub fn removes_a_reference(cx: &Cx) -> Verdict {
    lifetime::removes_a_reference(cx, cx.new_context(&[cx.device])?, |context| works(cx, context))
}

/// `urContextRelease`: Simultaneous threads may retain and release one context.
pub fn simultaneous_calls(cx: &Cx) -> Verdict {
    lifetime::keeps_count_among_threads(cx, *cx.new_context(&[cx.device])?)
}

/// `urContextRelease`: As with `clReleaseContext`, its queues, buffers and programs work until they
/// are released themselves.
pub fn children_outlive_it(pristine: &Pristine) -> Verdict {
    let cx = &pristine.open()?;
    let context = cx.new_context(&[cx.device])?;
    let (rig, bytes) = (Rig::in_context(cx, *context)?, pattern(2, 256));
    let buffer = rig.buffer(&bytes)?;
    let image = cx.image(standard::iota).unless_skipped()?;
    let program = image.map(|image| cx.built_program(*context, &image)).transpose()?;
    context.release()?;

    let after = "after the context's release, which clReleaseContext allows";
    let read = rig.read_buffer(buffer, bytes.len()).during(after)?;
    same_bytes("a buffer loses its data with its context", &bytes, &read).during(after)?;
    let Some(program) = program else { return Ok(()) };
    let kernel = cx.new_kernel(*program, c"iota").during(after)?;
    iota_fills(&rig, *kernel, buffer).during(after)
}
