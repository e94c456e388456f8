//! Beginning and ending a capture, and what goes into it.

use super::fixtures::{Counter, WORDS, is_capturing};
use crate::{
    exp::prelude::*,
    fixtures::{
        rig::{
            host::poke,
            kernel::{KernelArg, words},
        },
        work::{IN_ORDER, MAY_DEFER, in_each_queue},
    },
};

const NOT_REPLAYED: &str = "a graph does not do what was captured";

/// In any queue, a captured command runs only when its graph does.
#[case(urQueueBeginGraphCaptureExp, Spec)]
fn defers_its_commands(rig: &Rig) -> CaseResult {
    in_each_queue(rig, &MAY_DEFER, |queue| {
        let counter = Counter::new(rig)?;
        let graph = rig.capture(queue, || counter.add(queue, 5))?;
        rig.urQueueFinish(queue)?.ok()?;
        counter.is(0, "a captured command runs at once")?;
        let instance = rig.instantiate(graph)?;
        counter.is(0, "instantiating a graph runs it")?;
        rig.replay(instance)?;
        counter.is(5, NOT_REPLAYED)
    })
}

/// Fills, launches, barriers and copies are captured in their order. A fill's pattern is copied at the call.
#[case(urQueueBeginGraphCaptureExp, Spec)]
fn keeps_the_order(rig: &Rig) -> CaseResult {
    let (first, second, queue) = (Counter::new(rig)?, Counter::new(rig)?, rig.add_queue(IN_ORDER)?);
    let (unit, size) = (rig.host(&words([100])), 4 * WORDS);
    let graph = rig.capture(queue, || {
        rig.urEnqueueUSMFill(queue, first.start, 4, unit, size, 0, Null, Null)?.ok()?;
        first.add(queue, 20)?;
        rig.urEnqueueEventsWaitWithBarrier(queue, 0, Null, Null)?.ok()?;
        rig.urEnqueueUSMMemcpy(queue, false, second.start, first.start, size, 0, Null, Null)?
            .ok()?;
        second.add(queue, 3)
    })?;
    // SAFETY: it has that many bytes, in cells. A target that still reads them is at fault.
    unsafe { poke(unit.at(0), &words([900])) };
    rig.replay(rig.instantiate(graph)?)?;
    first.is(120, NOT_REPLAYED)?;
    second.is(123, NOT_REPLAYED)
}

/// Other queues go on running their commands, which stay out of the graph.
#[case(urQueueBeginGraphCaptureExp, Spec)]
fn leaves_other_queues_alone(rig: &Rig) -> CaseResult {
    let (own, other, queue) = (Counter::new(rig)?, Counter::new(rig)?, rig.add_queue(IN_ORDER)?);
    let graph = rig.capture(queue, || own.add(queue, 1).and_then(|()| other.add(rig.queue, 2)))?;
    other.is(2, "a capture holds back another queue's command")?;
    rig.replay(rig.instantiate(graph)?)?;
    other.is(2, "a graph has another queue's command")
}

/// The commands go into the given graph, which the end of the capture names.
#[case(urQueueBeginCaptureIntoGraphExp, Spec)]
fn fills_that_graph(rig: &Rig) -> CaseResult {
    in_each_queue(rig, &MAY_DEFER, |queue| {
        let (counter, graph) = (Counter::new(rig)?, rig.graph()?);
        let named = rig.capture_into((queue, graph), || counter.add(queue, 5))?;
        listing::same("a capture ends with another graph than it was given", &[*graph], &[named])?;
        rig.replay(rig.instantiate(graph)?)?;
        counter.is(5, NOT_REPLAYED)
    })
}

/// Afterwards the queue runs its commands again, and can be captured anew.
#[case(urQueueEndGraphCaptureExp, Spec)]
fn frees_the_queue(rig: &Rig) -> CaseResult {
    let (counter, queue) = (Counter::new(rig)?, rig.add_queue(IN_ORDER)?);
    let first = rig.capture(queue, || counter.add(queue, 1))?;
    counter.add(queue, 10)?;
    rig.urQueueFinish(queue)?.ok()?;
    counter.is(10, "a command after the end of a capture does not run")?;
    let second = rig.capture(queue, || counter.add(queue, 100))?;
    rig.replay(rig.instantiate(first)?)?;
    counter.is(11, "a graph has commands from after its capture")?;
    rig.replay(rig.instantiate(second)?)?;
    counter.is(111, "a graph has commands from an earlier capture")
}

/// A queue that waits for a captured event joins the capture, until the first queue has waited for it and
/// ends that. The graph keeps the order of those events. Only the spec's error codes speak of such forks;
/// this is what they mean in CUDA and Level Zero.
#[case(urQueueEndGraphCaptureExp, Inference)]
fn joins_a_fork(rig: &Rig) -> CaseResult {
    let (counter, main, side) =
        (Counter::new(rig)?, rig.add_queue(IN_ORDER)?, rig.add_queue(IN_ORDER)?);
    let (words, mut has_joined) = ((counter.start, WORDS), false);
    rig.slow_rounds()?;
    let graph = rig.capture(main, || {
        let fork = rig.slow(main, KernelArg::Pointer(counter.start), WORDS as u32, 100, &[])?;
        let branch = rig.add_at(side, words, 20, &[*fork])?;
        has_joined = is_capturing(rig, side)?;
        rig.add_at(main, words, 3, &[*branch]).map(drop)
    })?;
    if !has_joined {
        return inferred(Err(fail("a queue that waits for a captured event is not captured")));
    }
    let message = "a forked queue is still captured after the end";
    inferred(ensure_eq(message, false, is_capturing(rig, side)?))?;
    counter.is(0, "a command of a forked queue runs at once")?;
    rig.replay(rig.instantiate(graph)?)?;
    counter.is(123, "a graph does not keep the order of a fork and a join")
}

/// It says yes from the beginning of a capture to its end, and only of that queue.
#[case(urQueueIsGraphCaptureEnabledExp, Spec)]
fn follows_the_capture(rig: &Rig) -> CaseResult {
    rig.require_for("urQueueIsGraphCaptureEnabledExp")?;
    let says = |queue, expected| {
        ensure_eq("the answer does not follow the capture", expected, is_capturing(rig, queue)?)
    };
    in_each_queue(rig, &MAY_DEFER, |queue| {
        says(queue, false).during("before it")?;
        rig.capture(queue, || {
            says(queue, true).and_then(|()| says(rig.queue, false).during("of another queue"))
        })?;
        says(queue, false).during("after it")
    })
}

/// During a capture it gives the graph that the end gives, whoever has created that.
#[case(urQueueGetGraphExp, Spec)]
fn names_the_capture(rig: &Rig) -> CaseResult {
    let (graph, queue, named) = (rig.graph()?, rig.add_queue(IN_ORDER)?, [Out::new(), Out::new()]);
    let ask = |at: usize| rig.urQueueGetGraphExp(queue, &named[at])?.ok_if_supported();
    rig.capture_into((queue, graph), || ask(0))?;
    let made = rig.capture(queue, || ask(1))?;
    let named = [named[0].get("phGraph")?, named[1].get("phGraph")?];
    listing::same("a queue names another graph than it captures", &[*graph, *made], &named)
}

/// Before a capture and after it, it gives `INVALID_OPERATION` and null.
#[case(urQueueGetGraphExp, Spec)]
fn needs_a_capture(rig: &Rig) -> CaseResult {
    rig.require_for("urQueueGetGraphExp")?;
    let (queue, code) = (rig.add_queue(IN_ORDER)?, Code::ERROR_INVALID_OPERATION);
    let has_none = || {
        let out = Out::<ur_exp_graph_handle_t>::new();
        let reply = rig.urQueueGetGraphExp(queue, &out)?;
        if reply.code != code {
            return reply
                .returns(code, "a queue that is not captured is not refused as the spec says");
        }
        let is_null = out.elements() == [Some(ur_exp_graph_handle_t::NULL)];
        ensure(is_null, "without a capture, the graph is not set to null", "NULL", "something else")
    };
    has_none()?;
    rig.capture(queue, || Ok(()))?;
    has_none().during("after a capture")
}
