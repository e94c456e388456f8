//! What a device needs for graphs, and their valid calls.

use super::fixtures::{end_capture, is_capturing};
use crate::{
    exp::prelude::*,
    fixtures::work::{IN_ORDER, SIZE},
};

#[distributed_slice(FEATURES)]
static FEATURE: Feature = Feature {
    callable: All,
    object,
    adjust,
    spending: &[
        "urQueueBeginGraphCaptureExp",
        "urQueueBeginCaptureIntoGraphExp",
        "urQueueEndGraphCaptureExp",
        "urGraphDestroyExp",
        "urGraphExecutableGraphDestroyExp",
    ],
    undoing: &[
        ("urGraphCreateExp", "urGraphDestroyExp", &["phGraph"]),
        ("urGraphInstantiateGraphExp", "urGraphExecutableGraphDestroyExp", &["phExecGraph"]),
    ],
    ..Feature::new(
        "exp_graph",
        &[(queried("graphs", Info::GRAPH_RECORD_AND_REPLAY_SUPPORT_EXP), All)],
    )
};

#[distributed_slice(EXPERIMENTAL_COMMANDS)]
static REPLAY: Command = Command {
    function: "urEnqueueGraphExp",
    kind: ur_command_t::ENQUEUE_GRAPH_EXP,
    reads: Memory::Usm(UsmKind::Device),
    writes: Memory::Usm(UsmKind::Device),
    enqueue: |s, c| {
        let (rig, to, from) = (s.rig, s.to.pointer.get(), s.from.pointer.get());
        let side = rig.add_queue(IN_ORDER)?;
        let copy = || rig.urEnqueueUSMMemcpy(side, false, to, from, SIZE, 0, Null, Null)?.ok();
        let instance = rig.instantiate(rig.capture(side, copy)?)?;
        rig.urEnqueueGraphExp(c.queue, *instance, c.count, c.waits, c.event)
    },
};

static EMPTY: Object = Object(|calls| Ok(calls.rig()?.graph()?.0 as u64));
/// For a case to destroy.
static SPARE: Object = Object(|calls| calls.output("urGraphCreateExp", "phGraph"));
/// With a fill in it.
static CAPTURED: Object = Object(|calls| {
    calls.cx.require_for("urGraphCreateExp")?;
    let rig = calls.rig()?;
    let (queue, to) = (rig.add_queue(IN_ORDER)?, rig.new_usm(UsmKind::Device, SIZE)?.pointer);
    let fill = || rig.urEnqueueUSMFill(queue, to, 1, &[0u8][..], SIZE, 0, Null, Null)?.ok();
    Ok(rig.capture(queue, fill)?.0 as u64)
});
static INSTANCE: Object = Object(|calls| calls.output("urGraphInstantiateGraphExp", "phExecGraph"));
/// A queue whose capture is ended with the case, and its graph destroyed unless that is [`EMPTY`].
static CAPTURABLE: Object = Object(|calls| {
    let own = calls.object(&EMPTY).unless_skipped()?;
    let queue = calls.rig()?.add_queue(IN_ORDER)?;
    calls.rig()?.until_the_end(queue, move |cx, queue| {
        require(own.is_some() && is_capturing(&cx, queue)?, NotApplicable, "there is no capture")?;
        let graph = end_capture(&cx, queue)?;
        require(own != Some(graph.0 as u64), NotApplicable, "the graph has an owner")?;
        cx.urGraphDestroyExp(graph)
    });
    Ok(queue.0 as u64)
});
/// Its graph is [`EMPTY`].
static CAPTURING: Object = Object(|calls| match calls.cx.require_for("urGraphCreateExp") {
    Ok(()) => calls.output("urQueueBeginCaptureIntoGraphExp", "hQueue"),
    // It still serves the probes that need no capture.
    Err(_) => calls.object(&CAPTURABLE),
});

fn object(_: &mut ValidCalls<'_>, param: HandleParam<'_>) -> Step<Option<&'static Object>> {
    Ok(Some(match (param.type_name, param.function) {
        ("ur_exp_graph_handle_t", "urGraphDestroyExp") => &SPARE,
        ("ur_exp_graph_handle_t", "urQueueBeginCaptureIntoGraphExp") => &EMPTY,
        ("ur_exp_graph_handle_t", _) => &CAPTURED,
        ("ur_exp_executable_graph_handle_t", _) => &INSTANCE,
        (
            "ur_queue_handle_t",
            "urQueueBeginGraphCaptureExp" | "urQueueBeginCaptureIntoGraphExp",
        ) => &CAPTURABLE,
        ("ur_queue_handle_t", "urQueueEndGraphCaptureExp" | "urQueueGetGraphExp") => &CAPTURING,
        _ => return Ok(None),
    }))
}

fn adjust(calls: &mut ValidCalls<'_>, param: &Field, valid: &mut ValidCall) -> CaseResult {
    if param.name == "filePath" {
        let path = super::objects::scratch_file(calls.rig()?)?;
        valid.arguments.set("filePath", calls.hold(path.as_bytes_with_nul())?.0);
    }
    Ok(())
}
