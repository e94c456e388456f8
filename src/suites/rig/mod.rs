//! A context and a queue on the device under test, and the objects that a case makes in them.

pub mod bindless;
pub mod command_buffer;
pub mod host;
pub mod image;
pub mod kernel;
pub mod lifetime;
mod memory;
pub mod opencl;
pub mod program;
pub mod sampler;
pub mod standard;
pub mod user_event;

use std::{any::Any, cell::RefCell, ops::Deref, sync::OnceLock};

pub use memory::{Usm, UsmKind, pattern, same_bytes};
use urcts_api::*;

use super::{Cx, context::Owned};
use crate::{
    outcome::{Optional, Step, Verdict, ensure, require},
    target::{Null, Out, Reply, Word},
};

/// The setting of a case that needs a context. It reads as a [`Cx`] too.
///
/// Whatever a command in flight may touch lives until the rig is dropped, which first finishes its
/// queues. So a case can end early at any point.
pub struct Rig {
    pub cx: Cx,
    /// Shared by the worker's cases, since drivers are slow to make one. Its reference count and its
    /// deleters are not a case's to change: use [`Cx::new_context`] for those.
    pub context: ur_context_handle_t,
    /// In order, and new for each case.
    pub queue: ur_queue_handle_t,
    queues: RefCell<Vec<Owned<'static, ur_queue_handle_t>>>,
    kept: RefCell<Vec<Box<dyn Any>>>,
}

/// The context of [`Rig::new`]. A worker serves one device.
static SHARED: OnceLock<ur_context_handle_t> = OnceLock::new();

pub type Event = Owned<'static, ur_event_handle_t>;

impl Deref for Rig {
    type Target = Cx;

    fn deref(&self) -> &Cx {
        &self.cx
    }
}

impl Cx {
    /// The handle that a successful call has stored in `out`, whose parameter is `name`.
    pub fn made<H: Handle + Word>(&self, out: &Out<H>, name: &str) -> Step<Owned<'static, H>> {
        let handle = out.get(name)?;
        ensure(
            !handle.as_ptr().is_null(),
            "the call succeeds with a null handle",
            "a handle",
            handle,
        )?;
        Ok(self.target.own(handle))
    }

    pub fn new_context(
        &self,
        devices: &[ur_device_handle_t],
    ) -> Step<Owned<'static, ur_context_handle_t>> {
        let context = Out::new();
        self.urContextCreate(devices.len() as u32, devices, Null, &context)?.ok()?;
        self.made(&context, "phContext")
    }

    /// The context that the worker's cases share.
    pub fn shared_context(&self) -> Step<ur_context_handle_t> {
        if let Some(context) = SHARED.get() {
            return Ok(*context);
        }
        let context = std::mem::ManuallyDrop::new(self.new_context(&[self.device])?);
        Ok(*SHARED.get_or_init(|| **context))
    }

    /// A skip if the device refuses flags other than none.
    pub fn new_queue(
        &self,
        context: ur_context_handle_t,
        flags: ur_queue_flags_t,
    ) -> Step<Owned<'static, ur_queue_handle_t>> {
        let flags = ur_queue_flags_t(self.translate(ur_queue_flags_t::NAME, flags.0)?);
        let (properties, queue) =
            ([self.tagged(ur_queue_properties_t { flags, ..Default::default() })?], Out::new());
        let reply = self.urQueueCreate(context, self.device, &properties[..], &queue)?;
        let refused =
            [ur_result_t::ERROR_INVALID_QUEUE_PROPERTIES, ur_result_t::ERROR_UNSUPPORTED_FEATURE];
        require(
            flags.0 == 0 || !refused.contains(&reply.code),
            Optional,
            "the device has no such queue",
        )?;
        reply.ok()?;
        self.made(&queue, "phQueue")
    }
}

impl Rig {
    pub fn new(cx: &Cx) -> Step<Self> {
        Self::in_context(cx, cx.shared_context()?)
    }

    /// A rig in a context that the caller keeps alive.
    pub fn in_context(cx: &Cx, context: ur_context_handle_t) -> Step<Self> {
        let queue = cx.new_queue(context, ur_queue_flags_t(0))?;
        Ok(Self {
            cx: *cx,
            context,
            queue: *queue,
            queues: RefCell::new(vec![queue]),
            kept: RefCell::default(),
        })
    }

    /// Another queue, which lasts as long as the rig.
    pub fn add_queue(&self, flags: ur_queue_flags_t) -> Step<ur_queue_handle_t> {
        let queue = self.new_queue(self.context, flags)?;
        let handle = *queue;
        self.queues.borrow_mut().push(queue);
        Ok(handle)
    }

    /// Keeps `value` until the rig's queues have finished.
    pub fn keep<T: 'static>(&self, value: T) -> &T {
        let mut kept = self.kept.borrow_mut();
        kept.push(Box::new(value));
        let place: *const T = kept[kept.len() - 1].downcast_ref().expect("it was just pushed");
        // SAFETY: the box's content never moves, and is dropped only with the rig that is borrowed.
        unsafe { &*place }
    }

    pub fn finish(&self) -> Verdict {
        self.urQueueFinish(self.queue)?.ok()
    }

    /// Waits for each of its queues, whatever comes of that.
    fn finish_all(&self) {
        for queue in self.queues.borrow().iter() {
            let _ = self.cx.urQueueFinish(**queue);
        }
    }

    /// Enqueues a command that must succeed, and returns its event.
    pub fn event(
        &self,
        enqueue: impl FnOnce(&Out<ur_event_handle_t>) -> Step<Reply>,
    ) -> Step<Event> {
        let event = Out::new();
        enqueue(&event)?.ok()?;
        self.made(&event, "phEvent")
    }

    /// An event that is complete.
    pub fn past_event(&self) -> Step<Event> {
        let event = self.event(|event| self.urEnqueueEventsWait(self.queue, 0, Null, event))?;
        self.finish().map(|()| event)
    }

    pub fn wait(&self, events: &[ur_event_handle_t]) -> Verdict {
        self.urEventWait(events.len() as u32, events)?.ok()
    }
}

impl Drop for Rig {
    fn drop(&mut self) {
        // After an accepted call that broke a rule, a queue may never finish, and the worker is
        // about to be replaced anyway.
        if self.trail.is_breaking() {
            std::mem::forget((self.queues.take(), self.kept.take()));
            return;
        }
        self.finish_all();
        while self.kept.get_mut().pop().is_some() {}
    }
}
