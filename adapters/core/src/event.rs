//! Events, and the commands that they stand for.

use std::sync::{Arc, Mutex};

use urcts_api::*;

use crate::{
    Backend,
    context::ContextObject,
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

impl<B: Backend> EventState<B> {
    /// The event of one command.
    pub fn new(context: Arc<ContextObject<B>>, command: ur_command_t, signal: Signal<B>) -> Self {
        Self { signal: Mutex::new(Some(Arc::new(signal))), reusable: None, command, context }
    }

    /// A reusable event. Until it is signalled there is nothing to wait for, so it is complete.
    pub fn unsignalled(context: Arc<ContextObject<B>>, flags: ur_exp_event_flags_t) -> Self {
        let command = ur_command_t::EVENTS_WAIT_WITH_BARRIER;
        Self { signal: Mutex::default(), reusable: Some(flags), command, context }
    }

    /// The event of a recorded command. It is likewise complete until the run is enqueued.
    pub fn promised(context: Arc<ContextObject<B>>, command: ur_command_t) -> Self {
        Self { signal: Mutex::default(), reusable: None, command, context }
    }

    /// What it stands for now. Whoever waits for that is unaffected by a later signal.
    pub fn signal(&self) -> Option<Arc<Signal<B>>> {
        lock(&self.signal).clone()
    }

    pub fn set_signal(&self, signal: Signal<B>) {
        // Dropping the earlier one may wait for its queue, so the lock goes first.
        let earlier = lock(&self.signal).replace(Arc::new(signal));
        drop(earlier);
    }
}
