//! The entry points of graphs.

use std::{ffi::OsStr, fs, mem, os::unix::ffi::OsStrExt};

use super::*;
use crate::{
    context::Deleter,
    graph::{ExecutableState, GraphObject, GraphState},
    lock,
};

type GraphHandle<'a> = Given<'a, ur_exp_graph_handle_t>;
type GraphOut<'a> = Out<'a, ur_exp_graph_handle_t>;
type ExecutableHandle<'a> = Given<'a, ur_exp_executable_graph_handle_t>;

/// The graph that is capturing the queue.
fn capture<B: Backend>(queue: QueueHandle<'_>) -> Result<Option<Arc<GraphObject<B>>>> {
    let queue = QueueObject::<B>::of(queue);
    queue.device.require(ur_device_info_t::GRAPH_RECORD_AND_REPLAY_SUPPORT_EXP)?;
    Ok(lock(&queue.capture).clone())
}

fn not_captured() -> Error {
    Error::new(Code::ERROR_INVALID_OPERATION, "the queue is not being captured")
}

impl<B: Backend, const CHECKS: bool> GraphEntryPoints for Adapter<B, CHECKS> {
    unsafe fn urGraphCreateExp(context: ContextHandle<'_>, out: GraphOut<'_>) -> Result<()> {
        create(GraphState::<B>::new(ContextObject::of(context))?, out)
    }

    unsafe fn urQueueBeginGraphCaptureExp(queue: QueueHandle<'_>) -> Result<()> {
        let queue = QueueObject::<B>::of(queue);
        Object::new(GraphState::new(&queue.context)?).begin(queue)
    }

    unsafe fn urQueueBeginCaptureIntoGraphExp(
        queue: QueueHandle<'_>,
        graph: GraphHandle<'_>,
    ) -> Result<()> {
        GraphObject::<B>::of(graph).begin(QueueObject::of(queue))
    }

    unsafe fn urQueueEndGraphCaptureExp(queue: QueueHandle<'_>, out: GraphOut<'_>) -> Result<()> {
        let graph = capture::<B>(queue)?.ok_or_else(not_captured)?;
        graph.end(QueueObject::of(queue))?;
        // The application destroys a graph once, whether it has created it or the capture has.
        out.set(if graph.references() == 0 { graph.retain() } else { graph.handle() });
        Ok(())
    }

    unsafe fn urQueueIsGraphCaptureEnabledExp(
        queue: QueueHandle<'_>,
        out: Out<'_, bool>,
    ) -> Result<()> {
        capture::<B>(queue).map(|graph| out.set(graph.is_some()))
    }

    unsafe fn urQueueGetGraphExp(queue: QueueHandle<'_>, out: GraphOut<'_>) -> Result<()> {
        let graph = capture::<B>(queue)?;
        out.set(graph.as_ref().map_or(ur_exp_graph_handle_t::NULL, |graph| graph.handle()));
        graph.map(drop).ok_or_else(not_captured)
    }

    unsafe fn urGraphInstantiateGraphExp(
        graph: GraphHandle<'_>,
        out: Out<'_, ur_exp_executable_graph_handle_t>,
    ) -> Result<()> {
        create(GraphObject::<B>::of(graph).instantiate()?, out)
    }

    unsafe fn urEnqueueGraphExp(
        queue: QueueHandle<'_>,
        graph: ExecutableHandle<'_>,
        _: u32,
        after: WaitList<'_>,
        event: EventOut<'_>,
    ) -> Result<()> {
        let (queue, graph) = (QueueObject::<B>::of(queue), Object::<ExecutableState<B>>::of(graph));
        if !queue.context.is(&graph.context) {
            return Err(Error::new(Code::ERROR_INVALID_QUEUE, "the graph is of another context"));
        }
        queue.call(graph.task.clone(), Order::new(ur_command_t::ENQUEUE_GRAPH_EXP, after, event))
    }

    unsafe fn urGraphDestroyExp(graph: GraphHandle<'_>) -> Result<()> {
        let callbacks = mem::take(&mut *lock(&GraphObject::<B>::of(graph).callbacks));
        release::<GraphState<B>>(graph).map(|()| drop(callbacks))
    }

    unsafe fn urGraphExecutableGraphDestroyExp(graph: ExecutableHandle<'_>) -> Result<()> {
        release::<ExecutableState<B>>(graph)
    }

    unsafe fn urGraphIsEmptyExp(graph: GraphHandle<'_>, out: Out<'_, bool>) -> Result<()> {
        out.set(GraphObject::<B>::of(graph).is_empty());
        Ok(())
    }

    unsafe fn urGraphGetIdExp(graph: GraphHandle<'_>, out: Out<'_, u64>) -> Result<()> {
        out.set(GraphObject::<B>::of(graph).id);
        Ok(())
    }

    unsafe fn urGraphSetDestructionCallbackExp(
        graph: GraphHandle<'_>,
        callback: ur_exp_graph_destruction_callback_t,
        data: *mut c_void,
    ) -> Result<()> {
        lock(&GraphObject::<B>::of(graph).callbacks).push(Deleter(callback, data as usize));
        Ok(())
    }

    unsafe fn urGraphDumpContentsExp(graph: GraphHandle<'_>, path: &CStr) -> Result<()> {
        fs::write(OsStr::from_bytes(path.to_bytes()), GraphObject::<B>::of(graph).drawing())
            .map_err(|why| Error::new(Code::ERROR_UNKNOWN, format!("cannot write {path:?}: {why}")))
    }

    unsafe fn urGraphGetNativeHandleExp(graph: GraphHandle<'_>, out: NativeOut<'_>) -> Result<()> {
        own_address(GraphObject::<B>::of(graph), out)
    }

    unsafe fn urGraphExecutableGraphGetNativeHandleExp(
        graph: ExecutableHandle<'_>,
        out: NativeOut<'_>,
    ) -> Result<()> {
        own_address(Object::<ExecutableState<B>>::of(graph), out)
    }
}
