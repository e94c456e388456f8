//! Queues.

use std::{
    any::Any,
    collections::VecDeque,
    mem,
    sync::{Arc, Mutex, Weak},
};

use urcts_api::{
    entry::{Given, Out},
    ur_queue_flags_t as Flags, ur_result_t as Code, *,
};

use crate::{
    Backend, Command, Context, Error, Event, Queue, Result,
    context::ContextObject,
    device::DeviceObject,
    event::{EventObject, EventState, Signal},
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

/// What every enqueueing function is given beside its command.
pub(crate) struct Order<'a> {
    pub kind: ur_command_t,
    pub after: &'a [Option<Given<'a, ur_event_handle_t>>],
    pub event: Out<'a, ur_event_handle_t>,
    pub blocking: bool,
    pub held: Vec<Held>,
}

impl<'a> Order<'a> {
    pub fn new(
        kind: ur_command_t,
        after: &'a [Option<Given<'a, ur_event_handle_t>>],
        event: Out<'a, ur_event_handle_t>,
    ) -> Self {
        Self { kind, after, event, blocking: false, held: Vec::new() }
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
        let queue =
            Object::new(QueueState { in_flight: Mutex::default(), driver, flags, device, context });
        let mut queues = lock(&queue.context.queues);
        queues.retain(|queue| queue.strong_count() > 0);
        queues.push(Arc::downgrade(&queue));
        drop(queues);
        queue
    }

    /// The queue to which the device's kernels enqueue by default.
    pub fn default_of(context: &ContextObject<B>, device: &DeviceObject<B>) -> Option<Arc<Self>> {
        // Dropping a queue waits for it, so the lock goes first.
        let queues: Vec<_> = lock(&context.queues).iter().filter_map(Weak::upgrade).collect();
        queues
            .into_iter()
            .find(|queue| queue.flags.contains(Flags::ON_DEVICE_DEFAULT) && queue.device.is(device))
    }

    /// # Safety
    /// As for [`Queue::enqueue`]. What `order` holds lasts that long.
    pub unsafe fn submit(&self, command: Command<'_, B::Context>, order: Order<'_>) -> Result<()> {
        // SAFETY: the caller vouches for the command.
        self.submit_with(order, |after, _| unsafe { self.driver.enqueue(command, after) }).map(drop)
    }

    /// Has `enqueue` put work behind the order's wait list, and add to what the order holds.
    pub fn submit_with(
        &self,
        mut order: Order<'_>,
        enqueue: impl FnOnce(&[&DriverEvent<B>], &mut Vec<Held>) -> Result<DriverEvent<B>>,
    ) -> Result<Arc<DriverEvent<B>>> {
        let mut signals = Vec::new();
        for handle in order.after {
            let event = EventObject::<B>::of(handle.ok_or(Code::ERROR_INVALID_EVENT_WAIT_LIST)?);
            let Some(signal) = event.signal() else { continue };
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
            let signal = Signal::new(event.clone(), Some(self));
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
