//! Graphs, captures and their instances. Captured commands work on device USM.

use urcts_target::Reply;

use crate::{
    exp::prelude::*,
    fixtures::rig::{
        Made,
        kernel::words,
        standard::{STANDARD, racing},
    },
};

pub type Graph<'a> = Made<'a, ur_exp_graph_handle_t>;
pub type Instance<'a> = Made<'a, ur_exp_executable_graph_handle_t>;

pub const WORDS: usize = 64;

/// Words of device USM that all have one value.
#[derive(Clone, Copy)]
pub struct Counter<'a> {
    rig: &'a Rig,
    pub start: *mut c_void,
}

impl<'a> Counter<'a> {
    /// It starts at 0. Whatever a first launch has to build is built, so that no capture sees that.
    pub fn new(rig: &'a Rig) -> Step<Self> {
        rig.require_for("urGraphCreateExp")?;
        rig.program(&STANDARD)?;
        Ok(Self { rig, start: rig.usm(UsmKind::Device, &[0; 4 * WORDS])?.pointer })
    }

    pub fn add(self, queue: ur_queue_handle_t, addend: u32) -> CaseResult {
        self.rig.add_at(queue, (self.start, WORDS), addend, &[]).map(drop)
    }

    /// `message` says what it means if the value is another.
    pub fn is(self, value: u32, message: &str) -> CaseResult {
        racing(self.rig.holds_at(self.start, &words([value; WORDS]), message))
    }

    /// A graph that adds `addend`.
    pub fn adding(self, addend: u32) -> Step<Graph<'a>> {
        let queue = self.rig.add_queue(ur_queue_flags_t(0))?;
        self.rig.capture(queue, || self.add(queue, addend))
    }
}

/// The answer of a function that says yes or no.
pub fn truth(ask: impl FnOnce(&Out<u8>) -> Step<Reply>) -> Step<bool> {
    let out = Out::new();
    ask(&out)?.ok()?;
    Ok(out.get("pResult")? != 0)
}

pub fn is_capturing(cx: &Cx, queue: ur_queue_handle_t) -> Step<bool> {
    truth(|out| cx.urQueueIsGraphCaptureEnabledExp(queue, out.as_bool()))
}

pub fn end_capture(cx: &Cx, queue: ur_queue_handle_t) -> Step<ur_exp_graph_handle_t> {
    let out = Out::new();
    cx.urQueueEndGraphCaptureExp(queue, &out)?.ok()?;
    cx.named_by(&out, "phGraph")
}

impl Rig {
    fn keep_graph(&self, graph: ur_exp_graph_handle_t) -> Graph<'_> {
        self.until_the_end(graph, |cx, graph| cx.urGraphDestroyExp(graph))
    }

    pub fn graph(&self) -> Step<Graph<'_>> {
        self.require_for("urGraphCreateExp")?;
        let out = Out::new();
        self.urGraphCreateExp(self.context, &out)?.ok()?;
        Ok(self.keep_graph(self.named_by(&out, "phGraph")?))
    }

    /// A new graph of what `record` enqueues. The capture ends whatever comes of that.
    pub fn capture(
        &self,
        queue: ur_queue_handle_t,
        record: impl FnOnce() -> CaseResult,
    ) -> Step<Graph<'_>> {
        self.require_for("urQueueBeginGraphCaptureExp")?;
        self.urQueueBeginGraphCaptureExp(queue)?.ok()?;
        let recorded = record();
        let graph = end_capture(self, queue).map(|graph| self.keep_graph(graph));
        recorded.and(graph)
    }

    /// As [`Self::capture`]. It gives the graph that the end of the capture names.
    pub fn capture_into(
        &self,
        (queue, graph): (ur_queue_handle_t, Graph<'_>),
        record: impl FnOnce() -> CaseResult,
    ) -> Step<ur_exp_graph_handle_t> {
        self.urQueueBeginCaptureIntoGraphExp(queue, *graph)?.ok()?;
        record().and(end_capture(self, queue))
    }

    pub fn instantiate(&self, graph: Graph<'_>) -> Step<Instance<'_>> {
        let out = Out::new();
        self.urGraphInstantiateGraphExp(*graph, &out)?.ok()?;
        let instance = self.named_by(&out, "phExecGraph")?;
        Ok(self.until_the_end(instance, |cx, it| cx.urGraphExecutableGraphDestroyExp(it)))
    }

    /// Runs an instance in the rig's queue, and waits for the end.
    pub fn replay(&self, instance: Instance<'_>) -> CaseResult {
        self.urEnqueueGraphExp(self.queue, *instance, 0, Null, Null)?.ok()?;
        self.finish()
    }
}
