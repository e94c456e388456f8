//! The events that tie a recorded command to work outside its command buffer.

use std::sync::Arc;

use urcts_api::{entry::Out, ur_result_t as Code, *};

use super::{CommandBufferObject, CommandState, misplaced};
use crate::{
    Backend, Error, Result,
    event::{EventObject, EventState},
    lock,
    object::Object,
};

/// The events of one command.
pub(super) struct Events<B: Backend> {
    pub waits: Vec<Arc<EventObject<B>>>,
    /// The command's type, if it was recorded with an event to signal.
    signals: Option<ur_command_t>,
    /// What the next run signals. Each run takes them.
    pub due: Vec<Arc<EventObject<B>>>,
}

impl<B: Backend> Events<B> {
    pub fn new(
        owner: &CommandBufferObject<B>,
        waits: &[&EventObject<B>],
        signals: Option<ur_command_t>,
    ) -> Result<Self> {
        if waits.iter().any(|event| !event.context.is(&owner.context)) {
            let why = "an event is of another context";
            return Err(Error::new(Code::ERROR_INVALID_EVENT_WAIT_LIST, why));
        }
        Ok(Self { waits: waits.iter().map(|it| it.share()).collect(), signals, due: Vec::new() })
    }

    /// No update changes the answer.
    pub fn are_any(&self) -> bool {
        !self.waits.is_empty() || self.signals.is_some()
    }

    /// Gives the application an event that the next run signals.
    pub fn promise(
        &mut self,
        owner: &CommandBufferObject<B>,
        out: Out<'_, ur_event_handle_t>,
    ) -> Result<()> {
        let kind = self.signals.ok_or_else(|| misplaced("has no event for that command"))?;
        let event = Object::new(EventState::promised(owner.context.share(), kind));
        out.set(event.retain());
        self.due.push(event);
        Ok(())
    }
}

impl<B: Backend> CommandState<B> {
    fn update(
        &self,
        change: impl FnOnce(&CommandBufferObject<B>, &mut Events<B>) -> Result<()>,
    ) -> Result<()> {
        let gone = Code::ERROR_INVALID_COMMAND_BUFFER_COMMAND_HANDLE_EXP;
        let owner = self.owner.upgrade().ok_or(gone)?;
        let mut content = lock(&owner.content);
        owner.takes_updates(&content)?;
        change(&owner, &mut content.events[self.index])
    }

    pub fn signal_anew(&self, out: Out<'_, ur_event_handle_t>) -> Result<()> {
        self.update(|owner, events| events.promise(owner, out))
    }

    pub fn wait_for(&self, waits: &[&EventObject<B>]) -> Result<()> {
        self.update(|owner, events| {
            if waits.len() != events.waits.len() {
                let why = format!("the command was recorded with {} events", events.waits.len());
                return Err(Error::new(Code::ERROR_INVALID_EVENT_WAIT_LIST, why));
            }
            events.waits = Events::new(owner, waits, None)?.waits;
            Ok(())
        })
    }
}
