//! What can be asked of a graph, and its end.

use std::{
    ffi::CString,
    fs,
    sync::atomic::{AtomicU32, Ordering::SeqCst},
};

use urcts_target::{outcome::internal, trace};

use super::fixtures::{Counter, Graph, truth};
use crate::{
    exp::prelude::*,
    fixtures::{
        rig::lifetime::have_own_natives,
        work::{
            IN_ORDER,
            poll::{Patience, eventually},
        },
    },
};

/// The path of a file that does not exist yet, in a folder that lasts as long as the rig.
pub fn scratch_file(rig: &Rig) -> Step<CString> {
    let folder =
        tempfile::tempdir().map_err(|why| internal(format!("it cannot make a folder: {why}")))?;
    let path = rig.keep(folder).path().join("graph.dot");
    CString::new(path.into_os_string().into_encoded_bytes()).map_err(internal)
}

/// The handles of a graph and of its instance start with a pointer to the adapter's `ur_dditable_t`. No
/// text says so, but upstream's loader dispatches through it.
#[case(urGraphCreateExp, Inference)]
fn can_be_dispatched(rig: &Rig) -> CaseResult {
    rig.can_dispatch(*rig.graph()?)?;
    let captured = Counter::new(rig)?.adding(1)?;
    rig.can_dispatch(*captured)?;
    rig.can_dispatch(*rig.instantiate(captured)?)
}

/// A graph is empty when it is new and after a capture of nothing, and not once it has a command.
#[case(urGraphIsEmptyExp, Spec)]
fn follows_its_content(rig: &Rig) -> CaseResult {
    let says = |graph: Graph<'_>, expected| {
        let answer = truth(|out| rig.urGraphIsEmptyExp(*graph, out.as_bool()))?;
        ensure_eq("the answer does not follow the graph's content", expected, answer)
    };
    says(rig.graph()?, true).during("of a new graph")?;
    says(rig.capture(rig.add_queue(IN_ORDER)?, || Ok(()))?, true)
        .during("after an empty capture")?;
    says(Counter::new(rig)?.adding(1)?, false).during("with a launch in it")
}

/// A graph keeps its ID. A later graph has a greater one, even where it takes a destroyed one's place.
#[case(urGraphGetIdExp, Spec)]
fn increases(rig: &Rig) -> CaseResult {
    let id = |graph: Graph<'_>| {
        let out = Out::<u64>::new();
        rig.urGraphGetIdExp(*graph, &out)?.ok_if_supported()?;
        out.get("pGraphId")
    };
    let (first, queue) = (rig.graph()?, rig.add_queue(IN_ORDER)?);
    let (own, mut latest) = (id(first)?, id(first)?);
    for round in 0..6 {
        let graph = if round % 3 == 2 { rig.capture(queue, || Ok(()))? } else { rig.graph()? };
        let earlier = std::mem::replace(&mut latest, id(graph)?);
        ensure(latest > earlier, "a later graph's ID is not greater", "a greater ID", "none")?;
        graph.give_back()?;
    }
    ensure(id(first)? == own, "a graph's ID changes", "the same ID", "another")
}

/// Each callback is called once with its own data, when its graph is destroyed and no sooner.
#[case(urGraphSetDestructionCallbackExp, Spec)]
fn is_called_at_the_end(rig: &Rig) -> CaseResult {
    static CALLS: [AtomicU32; 3] = [const { AtomicU32::new(0) }; 3];
    extern "C" fn count(data: *mut c_void) {
        trace::called_back(&[data as u64]);
        CALLS[data.addr().min(2)].fetch_add(1, SeqCst);
    }
    CALLS.iter().for_each(|calls| calls.store(0, SeqCst));
    let calls = || CALLS.each_ref().map(|calls| calls.load(SeqCst));
    let (graph, other) = (Counter::new(rig)?.adding(1)?, rig.graph()?);
    for data in [0, 1].map(std::ptr::without_provenance_mut::<c_void>) {
        rig.urGraphSetDestructionCallbackExp(*graph, Some(count), data)?.ok_if_supported()?;
    }
    rig.instantiate(graph)?.give_back()?;
    other.give_back()?;
    ensure_eq("a callback comes before its graph is destroyed", [0; 3], calls())?;
    graph.give_back()?;
    eventually(rig, Patience::DESTRUCTION, || Ok(calls().iter().sum::<u32>() >= 2))?;
    ensure_eq("a graph's callbacks are not called once each, with their data", [1, 1, 0], calls())
}

/// It writes the file. The spec gives no format, but a graph with a command must read otherwise than an
/// empty one.
#[case(urGraphDumpContentsExp, Spec)]
fn writes_its_content(rig: &Rig) -> CaseResult {
    let dump = |graph: Graph<'_>| {
        let path = scratch_file(rig)?;
        rig.urGraphDumpContentsExp(*graph, &*path)?.ok()?;
        fs::read(&*path.to_string_lossy())
            .map_err(|_| fail("the call succeeds, and writes no file"))
    };
    let (empty, full) = (dump(rig.graph()?)?, dump(Counter::new(rig)?.adding(1)?)?);
    ensure(
        empty != full,
        "a dump does not show the graph's commands",
        "other text",
        "that of an empty graph",
    )
}

/// Each graph has a native handle of its own, which does not change.
#[case(urGraphGetNativeHandleExp, Spec)]
fn is_the_graphs_own(rig: &Rig) -> CaseResult {
    let ask = |graph, out: &_| rig.urGraphGetNativeHandleExp(graph, out);
    have_own_natives([*rig.graph()?, *rig.graph()?], ("phNativeGraph", ask))
}

/// Each instance has a native handle of its own, which does not change.
#[case(urGraphExecutableGraphGetNativeHandleExp, Spec)]
fn is_the_instances_own(rig: &Rig) -> CaseResult {
    let graph = Counter::new(rig)?.adding(1)?;
    let ask = |instance, out: &_| rig.urGraphExecutableGraphGetNativeHandleExp(instance, out);
    have_own_natives(
        [*rig.instantiate(graph)?, *rig.instantiate(graph)?],
        ("phNativeExecutableGraph", ask),
    )
}
