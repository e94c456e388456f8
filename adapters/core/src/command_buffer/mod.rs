//! Command buffers. Commands run in the order of their recording, which honours every sync point.

mod events;
mod replay;
mod step;
mod update;

use std::sync::{Arc, Mutex, Weak};

use events::Events;
use replay::Replay;
pub(crate) use step::{Launch, Spot, Step};
pub(crate) use update::Update;
use urcts_api::{entry::Out, ur_result_t as Code, *};

use crate::{
    Backend, Error, Event, Result,
    context::ContextObject,
    device::DeviceObject,
    event::{EventObject, Signal},
    lock,
    object::{Object, exposed},
    queue::{DriverEvent, Order, QueueObject, is_over},
};

pub(crate) type CommandBufferObject<B> = Object<CommandBufferState<B>>;

pub(crate) struct CommandBufferState<B: Backend> {
    content: Mutex<Content<B>>,
    pub is_updatable: bool,
    is_in_order: bool,
    pub device: Arc<DeviceObject<B>>,
    pub context: Arc<ContextObject<B>>,
}

struct Content<B: Backend> {
    /// Present once it is finalized.
    replay: Option<Arc<Replay<B>>>,
    /// A step's index is its sync point.
    steps: Vec<Arc<Step<B>>>,
    /// Of each step.
    events: Vec<Events<B>>,
    /// Those that were asked for.
    handles: Vec<Arc<Object<CommandState<B>>>>,
    /// Of the latest submission, which the next must follow.
    latest: Option<Arc<DriverEvent<B>>>,
}

pub(crate) struct CommandState<B: Backend> {
    owner: Weak<CommandBufferObject<B>>,
    /// Of its step.
    index: usize,
}

exposed!(CommandBufferState, ur_exp_command_buffer_handle_t);
exposed!(CommandState, ur_exp_command_buffer_command_handle_t);

/// What every appending function is given beside its command.
pub(crate) struct Links<'a, B: Backend> {
    pub kind: ur_command_t,
    pub after: &'a [ur_exp_command_buffer_sync_point_t],
    pub events: &'a [&'a EventObject<B>],
    pub sync_point: Out<'a, ur_exp_command_buffer_sync_point_t>,
    pub event: Out<'a, ur_event_handle_t>,
    pub handle: Out<'a, ur_exp_command_buffer_command_handle_t>,
}

fn misplaced(why: &str) -> Error {
    Error::new(Code::ERROR_INVALID_OPERATION, format!("the command buffer {why}"))
}

impl<B: Backend> CommandBufferState<B> {
    pub fn new(
        context: &ContextObject<B>,
        device: &DeviceObject<B>,
        description: &ur_exp_command_buffer_desc_t,
    ) -> Result<Self> {
        device.require(ur_device_info_t::COMMAND_BUFFER_SUPPORT_EXP)?;
        let content = Content {
            replay: None,
            steps: Vec::new(),
            events: Vec::new(),
            handles: Vec::new(),
            latest: None,
        };
        Ok(Self {
            content: Mutex::new(content),
            is_updatable: description.isUpdatable != 0,
            is_in_order: description.isInOrder != 0,
            device: device.share(),
            context: context.share(),
        })
    }

    /// The bytes of its descriptor. Profiling is ignored, as the spec allows.
    pub fn description(&self) -> Vec<u8> {
        use std::mem::offset_of;
        type Description = ur_exp_command_buffer_desc_t;
        let mut bytes = vec![0; size_of::<Description>()];
        bytes[..4].copy_from_slice(&ur_structure_type_t::EXP_COMMAND_BUFFER_DESC.0.to_ne_bytes());
        bytes[offset_of!(Description, isUpdatable)] = self.is_updatable.into();
        bytes[offset_of!(Description, isInOrder)] = self.is_in_order.into();
        bytes
    }
}

impl<B: Backend> CommandBufferObject<B> {
    pub fn append(&self, step: Step<B>, links: Links<'_, B>) -> Result<()> {
        if matches!(step, Step::Launch(_)) && links.handle.is_wanted() && !self.is_updatable {
            return Err(misplaced("is not updatable"));
        }
        let mut content = lock(&self.content);
        let index = content.steps.len();
        if content.replay.is_some() {
            return Err(misplaced("is finalized"));
        }
        if !self.is_in_order && links.after.iter().any(|&point| point as usize >= index) {
            return Err(Code::ERROR_INVALID_COMMAND_BUFFER_SYNC_POINT_EXP.into());
        }
        let signals = links.event.is_wanted();
        let mut events = Events::new(self, links.events, signals.then_some(links.kind))?;
        if signals {
            events.promise(self, links.event)?;
        }
        content.steps.push(Arc::new(step));
        content.events.push(events);
        links.sync_point.set(index as u32);
        if links.handle.is_wanted() {
            let command = Object::new(CommandState { owner: Arc::downgrade(&self.share()), index });
            links.handle.set(command.handle());
            content.handles.push(command);
        }
        Ok(())
    }

    fn replay(&self, steps: &[Arc<Step<B>>], events: &[Events<B>]) -> Result<Arc<Replay<B>>> {
        let has_events = |at: usize| events[at].are_any();
        Replay::new(&self.context.driver, &self.device.driver, steps, has_events).map(Arc::new)
    }

    fn takes_updates(&self, content: &Content<B>) -> Result<()> {
        let can = self.is_updatable && content.replay.is_some();
        can.then_some(()).ok_or_else(|| misplaced("is not both updatable and finalized"))
    }

    pub fn finalize(&self) -> Result<()> {
        let mut content = lock(&self.content);
        if content.replay.is_some() {
            return Err(misplaced("is finalized already"));
        }
        content.replay = Some(self.replay(&content.steps, &content.events)?);
        Ok(())
    }

    /// After an error nothing has changed.
    ///
    /// # Safety
    /// As for [`Launch::updated`].
    pub unsafe fn update(&self, updates: &[Update]) -> Result<()> {
        let mut content = lock(&self.content);
        self.takes_updates(&content)?;
        let (mut steps, foreign) =
            (content.steps.clone(), Code::ERROR_INVALID_COMMAND_BUFFER_COMMAND_HANDLE_EXP);
        for update in updates {
            let own = content.handles.iter().find(|own| own.handle() == update.hCommand);
            let index = own.ok_or(foreign)?.index;
            let Step::Launch(launch) = &*steps[index] else { return Err(foreign.into()) };
            // SAFETY: the caller vouches for the update.
            let launch = unsafe { launch.updated(update, &self.device.driver) }?;
            steps[index] = Arc::new(Step::Launch(launch));
        }
        content.replay = Some(self.replay(&steps, &content.events)?);
        content.steps = steps;
        Ok(())
    }

    /// A run that fails has ended too, and its event tells of that.
    pub fn wait_for_runs(&self) {
        let latest = lock(&self.content).latest.clone();
        let _ = latest.map(|event| event.wait());
    }

    pub fn enqueue(&self, queue: &QueueObject<B>, order: Order<'_>) -> Result<()> {
        if !queue.device.is(&self.device) || !queue.context.is(&self.context) {
            let why = "the queue has another device or context than the command buffer";
            return Err(Error::new(Code::ERROR_INVALID_QUEUE, why));
        }
        let mut content = lock(&self.content);
        let replay = content.replay.clone().ok_or_else(|| misplaced("is not finalized"))?;
        let earlier = content.latest.clone().filter(|event| !is_over(&**event));
        let awaited = |events: &Events<B>| -> Result<Vec<_>> {
            let signals = events.waits.iter().filter_map(|event| event.signal().transpose());
            signals.map(|signal| Ok(signal?.driver.clone())).collect()
        };
        let waits = content.events.iter().map(awaited).collect::<Result<Vec<_>>>()?;
        let mut ends = Vec::new();
        let event = queue.submit_with(order.holding(replay.clone()), |after, held| {
            held.extend(earlier.clone().map(|event| event as _));
            let after: Vec<_> = after.iter().copied().chain(earlier.as_deref()).collect();
            let last = replay.enqueue(&queue.driver, &after, &waits, &mut ends)?;
            held.extend(waits.iter().flatten().map(|event| event.clone() as _));
            held.extend(ends.iter().map(|(_, event)| event.clone() as _));
            Ok(last)
        })?;
        for (step, end) in ends {
            for event in content.events[step].due.drain(..) {
                event.set_signal(Signal::new(end.clone(), Some(queue)));
            }
        }
        content.latest = Some(event);
        Ok(())
    }
}
