//! Queues.

use std::{
    any::Any,
    collections::VecDeque,
    mem, ptr,
    sync::{Arc, Mutex, Weak},
};

use urcts_api::{
    entry::{Given, Out},
    ur_queue_flags_t as Flags, ur_result_t as Code, *,
};

use crate::{
    Backend, Command, Context, Error, Event, Queue, Result, Task,
    context::ContextObject,
    device::DeviceObject,
    event::{EventObject, EventState, Signal},
    graph::GraphObject,
    lock,
    object::{Object, exposed},
};

pub(crate) type QueueObject<B> = Object<QueueState<B>>;
pub(crate) type DriverEvent<B> = <<B as Backend>::Context as Context>::Event;
/// Something that a command uses.
pub(crate) type Held = Arc<dyn Any + Send + Sync>;

pub(crate) struct QueueState<B: Backend> {
    /// Commands that may not have completed, oldest first, with what they use.
    in_flight: Mutex<VecDeque<Flight<B>>>,
    /// The graph that takes its commands in place of the driver.
    pub capture: Mutex<Option<Arc<GraphObject<B>>>>,
    pub driver: <B::Context as Context>::Queue,
    pub flags: Flags,
    pub device: Arc<DeviceObject<B>>,
    pub context: Arc<ContextObject<B>>,
}

struct Flight<B: Backend> {
    event: Arc<DriverEvent<B>>,
    _held: Vec<Held>,
}

exposed!(QueueState, ur_queue_handle_t);

/// The queues of a context or of a device, which does not keep them alive.
pub(crate) struct Queues<B: Backend>(Mutex<Vec<Weak<QueueObject<B>>>>);

impl<B: Backend> Default for Queues<B> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<B: Backend> Queues<B> {
    fn add(&self, queue: &Arc<QueueObject<B>>) {
        let mut queues = lock(&self.0);
        queues.retain(|queue| queue.strong_count() > 0);
        queues.push(Arc::downgrade(queue));
    }

    /// Dropping a queue waits for it, so they are given out without the lock.
    fn alive(&self) -> Vec<Arc<QueueObject<B>>> {
        lock(&self.0).iter().filter_map(Weak::upgrade).collect()
    }

    /// Waits for every command of each.
    pub fn finish(&self) -> Result<()> {
        self.alive().iter().try_for_each(|queue| queue.finish())
    }
}

/// An output that nobody has asked for.
pub(crate) fn unwanted<'a, T>() -> Out<'a, T> {
    // SAFETY: an output may be null.
    unsafe { Out::new(ptr::null_mut()) }
}

/// What every enqueueing function is given beside its command.
pub(crate) struct Order<'a> {
    pub kind: ur_command_t,
    pub after: &'a [Option<Given<'a, ur_event_handle_t>>],
    pub event: Out<'a, ur_event_handle_t>,
    pub blocking: bool,
    /// Whether its event has times even in a queue without profiling.
    pub is_timed: bool,
    pub held: Vec<Held>,
}

impl<'a> Order<'a> {
    pub fn new(
        kind: ur_command_t,
        after: &'a [Option<Given<'a, ur_event_handle_t>>],
        event: Out<'a, ur_event_handle_t>,
    ) -> Self {
        Self { kind, after, event, blocking: false, is_timed: false, held: Vec::new() }
    }

    pub fn blocking(self, blocking: bool) -> Self {
        Self { blocking, ..self }
    }

    /// Keeps `used` alive until the command completes.
    pub fn holding(mut self, used: Held) -> Self {
        self.held.push(used);
        self
    }
}

pub(crate) fn is_over(event: &impl Event) -> bool {
    matches!(event.status(), Ok(ur_event_status_t::COMPLETE | ur_event_status_t::ERROR))
}

impl<B: Backend> QueueObject<B> {
    pub fn create(
        context: &ContextObject<B>,
        device: &DeviceObject<B>,
        flags: Flags,
    ) -> Result<Arc<Self>> {
        let (query, suits) = match flags.contains(Flags::ON_DEVICE) {
            true => (
                ur_device_info_t::QUEUE_ON_DEVICE_PROPERTIES,
                flags.contains(Flags::OUT_OF_ORDER_EXEC_MODE_ENABLE),
            ),
            false => (
                ur_device_info_t::QUEUE_ON_HOST_PROPERTIES,
                !flags.contains(Flags::ON_DEVICE_DEFAULT),
            ),
        };
        let features = Flags::OUT_OF_ORDER_EXEC_MODE_ENABLE | Flags::PROFILING_ENABLE;
        if !suits || flags.0 & features.0 & !(device.number(query)? as u32) != 0 {
            let why = format!("the device has no queue with {flags}");
            return Err(Error::new(Code::ERROR_INVALID_QUEUE_PROPERTIES, why));
        }
        let new =
            || Ok(Self::wrap(context, device, context.driver.queue(&device.driver, flags)?, flags));
        if !flags.contains(Flags::ON_DEVICE_DEFAULT) {
            return new();
        }
        // As in OpenCL, whoever asks for a second default queue gets the first.
        let _alone = lock(&context.making_default_queue);
        Self::default_of(context, device).map_or_else(new, Ok)
    }

    pub fn wrap(
        context: &ContextObject<B>,
        device: &DeviceObject<B>,
        driver: <B::Context as Context>::Queue,
        flags: Flags,
    ) -> Arc<Self> {
        let (context, device) = (context.share(), device.share());
        let (in_flight, capture) = Default::default();
        let queue = Object::new(QueueState { in_flight, capture, driver, flags, device, context });
        queue.context.queues.add(&queue);
        queue.device.lineage().for_each(|device| device.queues.add(&queue));
        queue
    }

    /// The queue to which the device's kernels enqueue by default.
    pub fn default_of(context: &ContextObject<B>, device: &DeviceObject<B>) -> Option<Arc<Self>> {
        context
            .queues
            .alive()
            .into_iter()
            .find(|queue| queue.flags.contains(Flags::ON_DEVICE_DEFAULT) && queue.device.is(device))
    }

    /// # Safety
    /// As for [`Queue::enqueue`]. What `order` holds lasts that long.
    pub unsafe fn submit(&self, command: Command<'_, B::Context>, order: Order<'_>) -> Result<()> {
        if let Some(graph) = GraphObject::capturing(self, order.after)? {
            // SAFETY: the graph keeps what the order holds, and the spec has the application keep its
            // pointers good whenever the graph runs.
            return graph.record(self, unsafe { self.driver.task(command) }?, order);
        }
        // SAFETY: the caller vouches for the command.
        self.send(order, |after, _| unsafe { self.driver.enqueue(command, after) }).map(drop)
    }

    pub fn marker(&self, order: Order<'_>) -> Result<()> {
        // SAFETY: a marker has no pointer.
        unsafe { self.submit(Command::Marker, order) }
    }

    pub fn barrier(&self, order: Order<'_>) -> Result<()> {
        // SAFETY: a barrier has no pointer.
        unsafe { self.submit(Command::Barrier, order) }
    }

    pub fn call(&self, task: Task, order: Order<'_>) -> Result<()> {
        match GraphObject::capturing(self, order.after)? {
            Some(graph) => graph.record(self, task, order),
            None => self.send(order, |after, _| self.driver.call(task, after)).map(drop),
        }
    }

    /// As [`Self::send`], for work that no graph can hold.
    pub fn submit_with(
        &self,
        order: Order<'_>,
        enqueue: impl FnOnce(&[&DriverEvent<B>], &mut Vec<Held>) -> Result<DriverEvent<B>>,
    ) -> Result<Arc<DriverEvent<B>>> {
        if GraphObject::capturing(self, order.after)?.is_some() {
            let why = format!("a graph cannot hold {}", order.kind);
            return Err(Error::new(Code::ERROR_GRAPH_CAPTURE_UNSUPPORTED, why));
        }
        self.send(order, enqueue)
    }

    /// Has `enqueue` put work behind the order's wait list, and add to what the order holds.
    fn send(
        &self,
        mut order: Order<'_>,
        enqueue: impl FnOnce(&[&DriverEvent<B>], &mut Vec<Held>) -> Result<DriverEvent<B>>,
    ) -> Result<Arc<DriverEvent<B>>> {
        let mut signals = Vec::new();
        for handle in order.after {
            let event = EventObject::<B>::of(handle.ok_or(Code::ERROR_INVALID_EVENT_WAIT_LIST)?);
            let Some(signal) = event.signal()? else { continue };
            if signal.driver.status()? == ur_event_status_t::ERROR {
                return Err(Code::ERROR_IN_EVENT_LIST_EXEC_STATUS.into());
            }
            order.held.push(signal.driver.clone());
            signals.push(signal);
        }
        let after: Vec<_> = signals.iter().map(|signal| &*signal.driver).collect();
        let event = Arc::new(enqueue(&after, &mut order.held)?);
        self.forget_completed();
        lock(&self.in_flight).push_back(Flight { event: event.clone(), _held: order.held });
        if order.blocking {
            event.wait()?;
        }
        if order.event.is_wanted() {
            let mut signal = Signal::new(event.clone(), Some(self));
            signal.timed = signal.timed.or_else(|| order.is_timed.then(|| event.clone()));
            let state = EventState::new(self.context.clone(), order.kind, signal);
            order.event.set(Object::new(state).retain());
        }
        Ok(event)
    }
}

impl<B: Backend> QueueState<B> {
    /// Lets go of what the oldest commands have finished with, and says whether that was all.
    pub fn forget_completed(&self) -> bool {
        let mut in_flight = lock(&self.in_flight);
        let over = in_flight.iter().take_while(|flight| is_over(&*flight.event)).count();
        let (over, empty) = (in_flight.drain(..over).collect::<Vec<_>>(), in_flight.is_empty());
        // Freeing may wait for the driver, so the lock goes first.
        drop(in_flight);
        drop(over);
        empty
    }

    pub fn finish(&self) -> Result<()> {
        self.driver.finish()?;
        self.forget_completed();
        Ok(())
    }
}

impl<B: Backend> Drop for QueueState<B> {
    fn drop(&mut self) {
        // If the driver cannot say that its commands are over, what they use must stay.
        if self.driver.finish().is_err() {
            mem::forget(mem::take(&mut *lock(&self.in_flight)));
        }
    }
}
