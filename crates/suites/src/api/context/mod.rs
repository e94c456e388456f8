//! `api/context`.

mod create;
mod deleter;
mod fixtures;
mod native;
mod references;

use crate::fixtures::prelude::*;

/// Sees that data goes into a buffer of `context` and back.
fn works(cx: &Cx, context: ur_context_handle_t) -> CaseResult {
    let (rig, bytes) = (Rig::in_context(cx, context)?, pattern(1, 64));
    let read = rig.read_buffer(rig.buffer(&bytes)?, bytes.len())?;
    same_bytes("a buffer of the context loses its data", &bytes, &read)
}
