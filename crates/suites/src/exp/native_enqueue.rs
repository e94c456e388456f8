//! Enqueueing work through the back end's own API.

use std::sync::{Mutex, PoisonError};

use urcts_target::trace;

use super::prelude::*;
use crate::fixtures::work::{Delay, IN_ORDER, LateWrite};

#[distributed_slice(FEATURES)]
static FEATURE: Feature = Feature {
    callable: All,
    adjust,
    ..Feature::new("exp_native_enqueue", &[(NATIVE_COMMANDS, All)])
};

fn adjust(_: &mut ValidCalls<'_>, param: &Field, valid: &mut ValidCall) -> CaseResult {
    if param.name == "numMemsInMemList" {
        valid.arguments.set(&param.name, Value::Scalar(0));
    }
    Ok(())
}

/// The queue and the data of each call of [`note`].
static CALLS: Mutex<Vec<[usize; 2]>> = Mutex::new(Vec::new());

fn calls() -> Vec<[usize; 2]> {
    std::mem::take(&mut CALLS.lock().unwrap_or_else(PoisonError::into_inner))
}

extern "C" fn note(queue: ur_queue_handle_t, data: *mut c_void) {
    trace::called_back(&[queue.0 as u64, data as u64]);
    CALLS.lock().unwrap_or_else(PoisonError::into_inner).push([queue.0.addr(), data.addr()]);
}

/// Its function enqueues nothing, since only the driver's own API could.
#[distributed_slice(EXPERIMENTAL_COMMANDS)]
static NATIVE: Command = Command {
    function: "urEnqueueNativeCommandExp",
    kind: ur_command_t::ENQUEUE_NATIVE_EXP,
    reads: Memory::Nothing,
    writes: Memory::Nothing,
    enqueue: |s, c| {
        s.rig.urEnqueueNativeCommandExp(
            c.queue,
            Some(note),
            Null,
            0,
            Null,
            Null,
            c.count,
            c.waits,
            c.event,
        )
    },
};

/// The function is called once before the call returns, with the queue and the data, even behind slow
/// work. A buffer in the list keeps what that work writes.
#[case(urEnqueueNativeCommandExp, Spec)]
fn calls_its_function_at_once(rig: &Rig) -> CaseResult {
    rig.require_for("urEnqueueNativeCommandExp")?;
    let (queue, data) = (rig.add_queue(IN_ORDER)?, rig.blank(1).at(0));
    let write = LateWrite::enqueue(&Delay::new(rig)?, queue)?;
    let properties = [rig.tagged(ur_exp_enqueue_native_command_properties_t::default())?];
    calls();
    rig.urEnqueueNativeCommandExp(
        queue,
        Some(note),
        data,
        1,
        &[write.buffer][..],
        &properties[..],
        0,
        Null,
        Null,
    )?
    .ok()?;
    let at_once = calls();
    ensure_eq("the function is not called once during the call", 1, at_once.len())?;
    listing::same(
        "the function gets another queue or other data",
        &[queue.0.addr(), data.addr()],
        &at_once[0],
    )?;
    rig.urQueueFinish(queue)?.ok()?;
    ensure_eq("the function is called again later", 0, calls().len())?;
    write.is_done("a native command loses a write to a buffer in its list")
}
