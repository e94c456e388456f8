//! Instances of a graph, and their runs.

use super::fixtures::{Counter, WORDS};
use crate::{
    exp::prelude::*,
    fixtures::{
        rig::kernel::words,
        work::{MAY_DEFER, in_each_queue},
    },
};

/// An instance can be enqueued again and again, with no wait between, and each run counts.
#[case(urEnqueueGraphExp, Spec)]
fn repeats(rig: &Rig) -> CaseResult {
    const RUNS: u32 = 20;
    let counter = Counter::new(rig)?;
    let instance = rig.instantiate(counter.adding(3)?)?;
    (0..RUNS).try_for_each(|_| rig.urEnqueueGraphExp(rig.queue, *instance, 0, Null, Null)?.ok())?;
    counter.is(3 * RUNS, "a run of a graph is lost or repeated")
}

/// In each kind of queue, a run works on what the memory holds then, and not at the capture.
#[case(urEnqueueGraphExp, Spec)]
fn sees_new_data(rig: &Rig) -> CaseResult {
    let counter = Counter::new(rig)?;
    let instance = rig.instantiate(counter.adding(3)?)?;
    in_each_queue(rig, &MAY_DEFER, |queue| {
        [40, 500].into_iter().try_for_each(|value| {
            rig.write_at(counter.start, &words([value; WORDS]))?;
            rig.urEnqueueGraphExp(queue, *instance, 0, Null, Null)?.ok()?;
            rig.urQueueFinish(queue)?.ok()?;
            counter.is(value + 3, "a graph does not work on the memory's present content")
        })
    })
}

/// A graph with no command can be instantiated and run.
#[case(urGraphInstantiateGraphExp, Spec)]
fn takes_an_empty_capture(rig: &Rig) -> CaseResult {
    let queue = rig.add_queue(ur_queue_flags_t(0))?;
    rig.replay(rig.instantiate(rig.capture(queue, || Ok(()))?)?)
}

/// A graph may have several instances, and each is that of its own graph.
#[case(urGraphInstantiateGraphExp, Spec)]
fn makes_several(rig: &Rig) -> CaseResult {
    let counter = Counter::new(rig)?;
    let (ones, tens) = (counter.adding(1)?, counter.adding(10)?);
    let instances = [rig.instantiate(ones)?, rig.instantiate(tens)?, rig.instantiate(ones)?];
    listing::distinct("two instances have one handle", &instances.map(|it| *it))?;
    instances.into_iter().try_for_each(|instance| rig.replay(instance))?;
    counter.is(12, "an instance does not run its own graph")
}

/// The graph's other instances still run, and it can have new ones.
#[case(urGraphExecutableGraphDestroyExp, Spec)]
fn leaves_its_graph(rig: &Rig) -> CaseResult {
    let counter = Counter::new(rig)?;
    let graph = counter.adding(1)?;
    let (first, second) = (rig.instantiate(graph)?, rig.instantiate(graph)?);
    rig.replay(first)?;
    first.give_back()?;
    rig.replay(second)?;
    rig.replay(rig.instantiate(graph)?)?;
    counter.is(3, "destroying an instance spoils its graph")
}

/// Another graph of the same commands still runs.
#[case(urGraphDestroyExp, Spec)]
fn leaves_other_graphs(rig: &Rig) -> CaseResult {
    let counter = Counter::new(rig)?;
    let (first, second) = (counter.adding(1)?, counter.adding(1)?);
    first.give_back()?;
    rig.replay(rig.instantiate(second)?)?;
    counter.is(1, "destroying a graph spoils another")
}
