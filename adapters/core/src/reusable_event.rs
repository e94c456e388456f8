//! Events that the application creates, and that the extended barrier signals again and again.

use std::{
    any::Any,
    collections::HashMap,
    sync::{Arc, LazyLock, Mutex, Weak},
};

use urcts_api::{entry::Given, ur_exp_event_flags_t as Flags, ur_result_t as Code, *};

use crate::{
    Backend, Command, Error, Queue, Result,
    context::ContextObject,
    device::DeviceObject,
    event::{EventObject, EventState, Signal},
    ipc::SharedEvent,
    lock,
    object::Object,
    queue::{DriverEvent, Order, QueueObject, unwanted},
};

/// The reusable events, by their handles. The barrier's `phEvent` may hold anything else, such as a
/// released event, so its content is looked up and never followed.
static CREATED: LazyLock<Mutex<HashMap<usize, Weak<dyn Any + Send + Sync>>>> =
    LazyLock::new(Mutex::default);

pub(crate) fn create<B: Backend>(
    context: &ContextObject<B>,
    device: &DeviceObject<B>,
    flags: Flags,
) -> Result<ur_event_handle_t> {
    let device = context.member(device)?;
    if flags.contains(Flags::IPC_EXP | Flags::ENABLE_PROFILING) {
        return Err(Error::new(Code::ERROR_INVALID_VALUE, "a shared event cannot be profiled"));
    }
    if flags.contains(Flags::ENABLE_PROFILING) {
        device.require(ur_device_info_t::PER_EVENT_PROFILING_SUPPORT_EXP)?;
    }
    let shared = flags.contains(Flags::IPC_EXP).then(|| SharedEvent::create(context, device));
    Ok(register(EventState::unsignalled(context.share(), flags, shared.transpose()?)))
}

/// Gives the application its first reference to a reusable event.
pub(crate) fn register<B: Backend>(event: EventState<B>) -> ur_event_handle_t {
    let event = Object::new(event);
    let mut created = lock(&CREATED);
    if created.len() == created.capacity() {
        created.retain(|_, event| event.strong_count() > 0);
    }
    created.insert(event.handle().as_ptr() as usize, Arc::<EventObject<B>>::downgrade(&event));
    event.retain()
}

/// The reusable event that `handle` is, if the application holds such a one.
pub(crate) fn find<B: Backend>(handle: ur_event_handle_t) -> Option<Arc<EventObject<B>>> {
    let event = lock(&CREATED).get(&(handle.as_ptr() as usize))?.upgrade()?;
    event.downcast::<EventObject<B>>().ok().filter(|event| event.references() > 0)
}

/// Enqueues a barrier, and makes `event` stand for it.
pub(crate) fn signal<B: Backend>(
    event: &EventObject<B>,
    queue: &QueueObject<B>,
    after: &[Option<Given<'_, ur_event_handle_t>>],
) -> Result<()> {
    if !event.context.is(&queue.context) {
        return Err(Error::new(Code::ERROR_INVALID_EVENT, "the event is of another context"));
    }
    if let Some(shared) = &event.shared {
        return shared.signal(queue, eventless(after));
    }
    // A driver times only the commands of a profiling queue, so the barrier takes a detour through
    // one. That is new each time, or a signal would wait for the one before it.
    let profiling = ur_queue_flags_t::PROFILING_ENABLE;
    let wants_times = event.reusable.is_some_and(|flags| flags.contains(Flags::ENABLE_PROFILING));
    let detour = (wants_times && !queue.flags.contains(profiling))
        .then(|| QueueObject::create(&queue.context, &queue.device, profiling))
        .transpose()?;

    let barrier = queue.submit_with(eventless(after), |after, _| {
        // SAFETY: a barrier has no pointer.
        unsafe { queue.driver.enqueue(Command::Barrier, after) }
    })?;
    event.set_signal(match detour {
        None => Signal::new(barrier, Some(queue)),
        Some(detour) => {
            let timed = relay(&detour, Command::Marker, &barrier, eventless(&[]))?;
            let back = relay(queue, Command::Barrier, &timed, eventless(&[]).holding(detour))?;
            Signal { timed: Some(timed), ..Signal::new(back, Some(queue)) }
        }
    });
    Ok(())
}

fn eventless<'a>(after: &'a [Option<Given<'a, ur_event_handle_t>>]) -> Order<'a> {
    Order::new(ur_command_t::EVENTS_WAIT_WITH_BARRIER, after, unwanted())
}

/// Enqueues `wait`, a marker or a barrier, behind one of the driver's events.
fn relay<B: Backend>(
    queue: &QueueObject<B>,
    wait: Command<'_, B::Context>,
    after: &Arc<DriverEvent<B>>,
    order: Order<'_>,
) -> Result<Arc<DriverEvent<B>>> {
    // SAFETY: neither command has a pointer.
    queue.submit_with(order.holding(after.clone()), |_, _| unsafe {
        queue.driver.enqueue(wait, &[after])
    })
}
