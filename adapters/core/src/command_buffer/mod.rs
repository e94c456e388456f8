//! Command buffers. Commands run in the order of their recording, which honours every sync point.

mod replay;
mod step;
mod update;

use std::{
    marker::PhantomData,
    sync::{Arc, Mutex},
};

use replay::Replay;
pub(crate) use step::{Launch, Spot, Step};
pub(crate) use update::Update;
use urcts_api::{
    entry::{Given, Out},
    ur_result_t as Code, *,
};

use crate::{
    Backend, Error, Result,
    context::ContextObject,
    device::DeviceObject,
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
    /// Those that were asked for, each with its step's index.
    handles: Vec<(Arc<Object<CommandState<B>>>, usize)>,
    /// Of the latest submission, which the next must follow.
    latest: Option<Arc<DriverEvent<B>>>,
}

/// A command's handle is only ever compared.
struct CommandState<B>(PhantomData<fn() -> B>);

exposed!(CommandBufferState, ur_exp_command_buffer_handle_t);
exposed!(CommandState, ur_exp_command_buffer_command_handle_t);

/// What every appending function is given beside its command.
pub(crate) struct Links<'a> {
    pub after: &'a [ur_exp_command_buffer_sync_point_t],
    pub events: &'a [Option<Given<'a, ur_event_handle_t>>],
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
        if device.number(ur_device_info_t::COMMAND_BUFFER_SUPPORT_EXP)? == 0 {
            return Err(Code::ERROR_UNSUPPORTED_FEATURE.into());
        }
        let content =
            Content { replay: None, steps: Vec::new(), handles: Vec::new(), latest: None };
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

    pub fn append(&self, step: Step<B>, links: Links<'_>) -> Result<()> {
        if !links.events.is_empty() || links.event.is_wanted() {
            return Err(Error::new(Code::ERROR_UNSUPPORTED_FEATURE, "commands have no events"));
        }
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
        content.steps.push(Arc::new(step));
        links.sync_point.set(index as u32);
        if links.handle.is_wanted() {
            let command = Object::new(CommandState(PhantomData));
            links.handle.set(command.handle());
            content.handles.push((command, index));
        }
        Ok(())
    }

    fn replay(&self, steps: &[Arc<Step<B>>]) -> Result<Option<Arc<Replay<B>>>> {
        Replay::new(&self.context.driver, &self.device.driver, steps).map(|it| Some(Arc::new(it)))
    }

    pub fn finalize(&self) -> Result<()> {
        let mut content = lock(&self.content);
        if content.replay.is_some() {
            return Err(misplaced("is finalized already"));
        }
        content.replay = self.replay(&content.steps)?;
        Ok(())
    }

    /// After an error nothing has changed.
    ///
    /// # Safety
    /// As for [`Launch::updated`].
    pub unsafe fn update(&self, updates: &[Update]) -> Result<()> {
        let mut content = lock(&self.content);
        if !self.is_updatable || content.replay.is_none() {
            return Err(misplaced("is not both updatable and finalized"));
        }
        let (mut steps, foreign) =
            (content.steps.clone(), Code::ERROR_INVALID_COMMAND_BUFFER_COMMAND_HANDLE_EXP);
        for update in updates {
            let own = content.handles.iter().find(|(own, _)| own.handle() == update.hCommand);
            let index = own.ok_or(foreign)?.1;
            let Step::Launch(launch) = &*steps[index] else { return Err(foreign.into()) };
            // SAFETY: the caller vouches for the update.
            let launch = unsafe { launch.updated(update, &self.device.driver) }?;
            steps[index] = Arc::new(Step::Launch(launch));
        }
        content.replay = self.replay(&steps)?;
        content.steps = steps;
        Ok(())
    }

    pub fn enqueue(&self, queue: &QueueObject<B>, order: Order<'_>) -> Result<()> {
        if !queue.device.is(&self.device) || !queue.context.is(&self.context) {
            let why = "the queue has another device or context than the command buffer";
            return Err(Error::new(Code::ERROR_INVALID_QUEUE, why));
        }
        let mut content = lock(&self.content);
        let replay = content.replay.clone().ok_or_else(|| misplaced("is not finalized"))?;
        let earlier = content.latest.clone().filter(|event| !is_over(&**event));
        let event = queue.submit_with(order.holding(replay.clone()), |after, held| {
            held.extend(earlier.clone().map(|event| event as _));
            let after: Vec<_> = after.iter().copied().chain(earlier.as_deref()).collect();
            replay.enqueue(&queue.driver, &after, held)
        })?;
        content.latest = Some(event);
        Ok(())
    }
}
