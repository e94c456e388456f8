//! Native commands in a command buffer, and its native handle.

use std::{
    ffi::c_void,
    sync::atomic::{AtomicUsize, Ordering::SeqCst},
};

use urcts_target::trace;

use super::{ends_as, fixtures::Kind, zeros};
use crate::fixtures::{
    prelude::*,
    rig::{kernel::unless_empty, lifetime::have_own_natives},
};

/// The function is called once with its data, during the call and not when the command buffer runs. The
/// command passes the order of sync points on, although this function adds no work.
#[case(urCommandBufferAppendNativeCommandExp, Spec)]
fn calls_its_function_at_once(rig: &Rig) -> CaseResult {
    /// Of the data of all calls.
    static SUM: AtomicUsize = AtomicUsize::new(0);
    extern "C" fn add(data: *mut c_void) {
        trace::called_back(&[data as u64]);
        SUM.fetch_add(data.addr(), SeqCst);
    }
    rig.require_for("urCommandBufferAppendNativeCommandExp")?;
    let (buffer, child, data) =
        (rig.command_buffer(Kind::Graph)?, rig.command_buffer(Kind::Graph)?, zeros(rig)?);
    SUM.store(0, SeqCst);
    let (slow, given) =
        (buffer.slow(data, 100, &[])?, std::ptr::without_provenance_mut::<c_void>(7));
    let native = buffer.record(&[slow], |links| {
        let (count, after) = (links.after.len() as u32, unless_empty(links.after));
        rig.urCommandBufferAppendNativeCommandExp(
            buffer.handle,
            Some(add),
            given,
            child.handle,
            count,
            after,
            links.point,
        )
    })?;
    ensure_eq(
        "the function is not called once during the call, with its data",
        7,
        SUM.load(SeqCst),
    )?;
    buffer.add(data, 20, &[native])?;
    buffer.finalize()?;
    buffer.run()?;
    ensure_eq("the function is called again later", 7, SUM.load(SeqCst))?;
    ends_as(rig, data, |_| 120, "a native command does not pass the order of sync points on")
}

/// Each command buffer has a native handle of its own, which does not change.
#[case(urCommandBufferGetNativeHandleExp, Spec)]
fn is_the_buffers_own(rig: &Rig) -> CaseResult {
    let buffers =
        [rig.command_buffer(Kind::InOrder)?.handle, rig.command_buffer(Kind::InOrder)?.handle];
    let ask = |buffer, out: &_| rig.urCommandBufferGetNativeHandleExp(buffer, out);
    have_own_natives(buffers, ("phNativeCommandBuffer", ask))
}
