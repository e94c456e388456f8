//! Events, and the commands that they stand for.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, Weak},
};

use urcts_api::*;

use crate::{
    Backend, Native, Result,
    context::ContextObject,
    graph::GraphObject,
    ipc::SharedEvent,
    lock,
    object::{Object, exposed},
    queue::{DriverEvent, QueueObject},
};

pub(crate) type EventObject<B> = Object<EventState<B>>;

pub(crate) struct EventState<B: Backend> {
    /// Only that of a reusable event or of a recorded command changes, or may be absent.
    signal: Mutex<Option<Arc<Signal<B>>>>,
    /// The flags of a reusable event.
    pub reusable: Option<ur_exp_event_flags_t>,
    /// The state of a reusable event that other processes can have too. It stands in for `signal`.
    pub shared: Option<SharedEvent<B>>,
    /// The graph that has captured its command, and the command's index there.
    pub node: Option<(Weak<GraphObject<B>>, usize)>,
    pub command: ur_command_t,
    pub context: Arc<ContextObject<B>>,
}

exposed!(EventState, ur_event_handle_t);

/// The command that an event stands for.
pub(crate) struct Signal<B: Backend> {
    pub driver: Arc<DriverEvent<B>>,
    /// The event that has its profiling times, if any has.
    pub timed: Option<Arc<DriverEvent<B>>>,
    /// `None` for an event that was made outside the adapter.
    pub queue: Option<Arc<QueueObject<B>>>,
}

impl<B: Backend> Signal<B> {
    pub fn new(driver: Arc<DriverEvent<B>>, queue: Option<&QueueObject<B>>) -> Self {
        let timed = queue.is_none_or(|it| it.flags.contains(ur_queue_flags_t::PROFILING_ENABLE));
        Self { timed: timed.then(|| driver.clone()), driver, queue: queue.map(Object::share) }
    }
}

/// The commands whose native events the application has been given. Not every driver can name the queue
/// of such an event when it comes back.
pub(crate) struct LentEvents<B: Backend>(Mutex<BTreeMap<usize, Weak<Signal<B>>>>);

impl<B: Backend> Default for LentEvents<B> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<B: Backend> LentEvents<B> {
    /// The native handle of `signal`, if it has one.
    pub fn lend(&self, signal: &Arc<Signal<B>>) -> Option<usize> {
        let (native, mut lent) = (signal.driver.native()?, lock(&self.0));
        lent.retain(|_, signal| signal.strong_count() > 0);
        lent.entry(native).or_insert_with(|| Arc::downgrade(signal));
        Some(native)
    }

    pub fn queue(&self, native: usize) -> Option<Arc<QueueObject<B>>> {
        let signal = lock(&self.0).get(&native)?.upgrade()?;
        signal.queue.clone()
    }
}

impl<B: Backend> EventState<B> {
    /// The event of one command.
    pub fn new(context: Arc<ContextObject<B>>, command: ur_command_t, signal: Signal<B>) -> Self {
        Self { signal: Mutex::new(Some(Arc::new(signal))), ..Self::promised(context, command) }
    }

    /// A reusable event. Until it is signalled there is nothing to wait for, so it is complete.
    pub fn unsignalled(
        context: Arc<ContextObject<B>>,
        flags: ur_exp_event_flags_t,
        shared: Option<SharedEvent<B>>,
    ) -> Self {
        let command = ur_command_t::EVENTS_WAIT_WITH_BARRIER;
        Self { reusable: Some(flags), shared, ..Self::promised(context, command) }
    }

    /// The event of a recorded command. It is likewise complete until the run is enqueued.
    pub fn promised(context: Arc<ContextObject<B>>, command: ur_command_t) -> Self {
        Self {
            signal: Mutex::default(),
            reusable: None,
            shared: None,
            node: None,
            command,
            context,
        }
    }

    /// The event of a captured command, which only orders other commands of its graph.
    pub fn captured(graph: &GraphObject<B>, node: usize, command: ur_command_t) -> Self {
        let node = Some((Arc::downgrade(&graph.share()), node));
        Self { node, ..Self::promised(graph.context.clone(), command) }
    }

    /// What it stands for now. Whoever waits for that is unaffected by a later signal.
    pub fn signal(&self) -> Result<Option<Arc<Signal<B>>>> {
        match &self.shared {
            Some(shared) => shared.latest(&self.context),
            None => Ok(lock(&self.signal).clone()),
        }
    }

    pub fn set_signal(&self, signal: Signal<B>) {
        // Dropping the earlier one may wait for its queue, so the lock goes first.
        let earlier = lock(&self.signal).replace(Arc::new(signal));
        drop(earlier);
    }
}
