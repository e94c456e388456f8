//! Graphs, which capture the commands of queues. A replay runs them in the order of their capture, and
//! that honours every dependency.

use std::{
    fmt::Write,
    mem,
    sync::{
        Arc, Mutex, Weak,
        atomic::{AtomicU64, Ordering},
    },
};

use urcts_api::{entry::Given, ur_result_t as Code, *};

use crate::{
    Backend, Error, Event, Result, Task,
    context::{ContextObject, Deleter},
    event::{EventObject, EventState},
    lock,
    object::{Object, exposed},
    queue::{Held, Order, QueueObject},
};

pub(crate) type GraphObject<B> = Object<GraphState<B>>;

pub(crate) struct GraphState<B: Backend> {
    content: Mutex<Content<B>>,
    pub id: u64,
    pub callbacks: Mutex<Vec<Deleter>>,
    pub context: Arc<ContextObject<B>>,
}

struct Content<B: Backend> {
    nodes: Vec<Arc<Node>>,
    /// The queues that it is capturing, each with its latest node. The first began the capture.
    queues: Vec<(Weak<QueueObject<B>>, Option<usize>)>,
}

/// One command.
struct Node {
    kind: ur_command_t,
    task: Task,
    /// The earlier nodes that it depends on.
    after: Vec<usize>,
    _held: Vec<Held>,
}

pub(crate) struct ExecutableState<B: Backend> {
    pub task: Task,
    pub context: Arc<ContextObject<B>>,
}

exposed!(GraphState, ur_exp_graph_handle_t);
exposed!(ExecutableState, ur_exp_executable_graph_handle_t);

impl<B: Backend> GraphState<B> {
    pub fn new(context: &ContextObject<B>) -> Result<Self> {
        static IDS: AtomicU64 = AtomicU64::new(1);
        context.require(ur_device_info_t::GRAPH_RECORD_AND_REPLAY_SUPPORT_EXP)?;
        Ok(Self {
            content: Mutex::new(Content { nodes: Vec::new(), queues: Vec::new() }),
            id: IDS.fetch_add(1, Ordering::Relaxed),
            callbacks: Mutex::default(),
            context: context.share(),
        })
    }

    pub fn is_empty(&self) -> bool {
        lock(&self.content).nodes.is_empty()
    }

    pub fn instantiate(&self) -> Result<ExecutableState<B>> {
        let content = lock(&self.content);
        if !content.queues.is_empty() {
            return Err(Error::new(Code::ERROR_INVALID_GRAPH, "the graph is being captured"));
        }
        let nodes = content.nodes.clone();
        let task = Arc::new(move || nodes.iter().try_for_each(|node| (node.task)()));
        Ok(ExecutableState { task, context: self.context.clone() })
    }

    /// In Graphviz's language.
    pub fn drawing(&self) -> String {
        let mut text = String::from("digraph {\n");
        for (index, node) in lock(&self.content).nodes.iter().enumerate() {
            let _ = writeln!(text, "  {index} [label=\"{}\"]", node.kind);
            text.extend(node.after.iter().map(|earlier| format!("  {earlier} -> {index}\n")));
        }
        text + "}\n"
    }
}

impl<B: Backend> GraphObject<B> {
    pub fn begin(&self, queue: &QueueObject<B>) -> Result<()> {
        let (mut content, mut capture) = (lock(&self.content), lock(&queue.capture));
        if capture.is_some() {
            return Err(Error::new(Code::ERROR_INVALID_OPERATION, "the queue is being captured"));
        }
        if !content.nodes.is_empty()
            || !content.queues.is_empty()
            || !self.context.is(&queue.context)
        {
            let why = "the graph is in use, or of another context";
            return Err(Error::new(Code::ERROR_INVALID_ARGUMENT, why));
        }
        content.queues.push((Arc::downgrade(&queue.share()), None));
        *capture = Some(self.share());
        Ok(())
    }

    /// Ends the capture on every queue that has joined it, even if one has not been waited for.
    pub fn end(&self, queue: &QueueObject<B>) -> Result<()> {
        let mut content = lock(&self.content);
        if content.queues.first().is_none_or(|(first, _)| !std::ptr::eq(first.as_ptr(), queue)) {
            let why = "the capture began on another queue";
            return Err(Error::new(Code::ERROR_INVALID_OPERATION, why));
        }
        let queues = mem::take(&mut content.queues);
        let mut is_joined = vec![false; content.nodes.len()];
        queues[0].1.inspect(|&last| is_joined[last] = true);
        for (index, node) in content.nodes.iter().enumerate().rev() {
            node.after.iter().for_each(|&earlier| is_joined[earlier] |= is_joined[index]);
        }
        drop(content);
        for queue in queues.iter().filter_map(|(queue, _)| queue.upgrade()) {
            lock(&queue.capture).take();
        }
        is_joined.iter().all(|&it| it).then_some(()).ok_or(Code::ERROR_GRAPH_UNJOINED_FORKS.into())
    }

    /// The graph that takes a command: its queue's, or that of a captured event which it waits for.
    pub fn capturing(
        queue: &QueueObject<B>,
        after: &[Option<Given<'_, ur_event_handle_t>>],
    ) -> Result<Option<Arc<Self>>> {
        let mut found = lock(&queue.capture).clone();
        let graphs = after.iter().flatten().filter_map(|&event| {
            let graph = EventObject::<B>::of(event).node.as_ref()?.0.upgrade()?;
            let is_open = !lock(&graph.content).queues.is_empty();
            is_open.then_some(graph)
        });
        for graph in graphs {
            if !found.get_or_insert(graph.clone()).is(&graph) {
                return Err(Code::ERROR_GRAPH_CAPTURE_MERGE_ATTEMPT.into());
            }
        }
        Ok(found)
    }

    /// Adds a command, and has its queue join the capture.
    pub fn record(&self, queue: &QueueObject<B>, task: Task, order: Order<'_>) -> Result<()> {
        if order.blocking {
            let why = "a captured command cannot block";
            return Err(Error::new(Code::ERROR_GRAPH_CAPTURE_UNSUPPORTED, why));
        }
        let (mut after, mut outside) = (Vec::new(), Vec::new());
        for handle in order.after {
            let event = EventObject::<B>::of(handle.ok_or(Code::ERROR_INVALID_EVENT_WAIT_LIST)?);
            match &event.node {
                Some((graph, node)) if std::ptr::eq(graph.as_ptr(), self) => after.push(*node),
                _ => outside.extend(event.signal()?.map(|signal| signal.driver.clone())),
            }
        }
        let task =
            Arc::new(move || outside.iter().try_for_each(|it| it.wait()).and_then(|()| task()));
        let mut content = lock(&self.content);
        let index = content.nodes.len();
        match content.queues.iter_mut().find(|(own, _)| std::ptr::eq(own.as_ptr(), queue)) {
            Some((_, latest)) => after.extend(latest.replace(index)),
            None => {
                content.queues.push((Arc::downgrade(&queue.share()), Some(index)));
                *lock(&queue.capture) = Some(self.share());
            }
        }
        content.nodes.push(Arc::new(Node { kind: order.kind, task, after, _held: order.held }));
        if order.event.is_wanted() {
            order.event.set(Object::new(EventState::captured(self, index, order.kind)).retain());
        }
        Ok(())
    }
}
