//! What the cases of queues share.

use urcts_api::ur_queue_info_t as Info;

use crate::fixtures::{
    prelude::*,
    work::{DATA, SIZE, STALE},
};

/// Sees that `queue` names the rig's context and device.
pub fn belongs_to(rig: &Rig, queue: ur_queue_handle_t) -> CaseResult {
    listing::same(
        "a queue names another context",
        &[rig.context],
        &[rig.get(queue, Info::CONTEXT)?],
    )?;
    listing::same("a queue names another device", &[rig.device], &[rig.get(queue, Info::DEVICE)?])
}

/// Sees that `queue` runs a command.
pub fn works(rig: &Rig, queue: ur_queue_handle_t) -> CaseResult {
    let buffer = rig.buffer(&STALE)?;
    rig.urEnqueueMemBufferFill(queue, buffer, &DATA[..4], 4, 0, SIZE, 0, Null, Null)?.ok()?;
    rig.urQueueFinish(queue)?.ok()?;
    same_bytes("a queue does not run its commands", &DATA, &rig.read_buffer(buffer, SIZE)?)
}
