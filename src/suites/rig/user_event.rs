//! An event that ends when the case says so. UR has none, so it is imported from OpenCL.

use std::cell::Cell;

use urcts_api::*;

use super::{
    Event, Rig,
    lifetime::Native,
    opencl::{accepted, function},
};
use crate::{
    outcome::{NotApplicable, Step, Verdict, require},
    target::{Null, Out},
    trace::OpenCl,
};

/// It completes when dropped, so that a case that ends early leaves no queue stuck.
pub struct UserEvent {
    native: ur_native_handle_t,
    ended: Cell<bool>,
}

impl UserEvent {
    /// The native event, and a UR event that borrows it.
    pub fn new(rig: &Rig) -> Step<(Self, Event)> {
        require(
            rig.backend()? == ur_backend_t::OPENCL,
            NotApplicable,
            "only OpenCL has user events",
        )?;
        let context = Out::new();
        rig.urContextGetNativeHandle(rig.context, &context)?.ok_if_supported()?;
        let (context, name, mut status) = (context.get("phNativeContext")?, "clCreateUserEvent", 0);
        type Create = unsafe extern "C" fn(usize, *mut i32) -> usize;
        // SAFETY: that is its signature. A wrong handle ends only this worker.
        let native = unsafe { function::<Create>(name)?(context, &mut status) };
        accepted(name, status, || OpenCl::UserEvent { context, made: native })?;
        let (this, event) = (Self { native, ended: Cell::new(false) }, Out::new());
        rig.urEventCreateWithNativeHandle(native, rig.context, Null, &event)?.ok_if_supported()?;
        Ok((this, rig.made(&event, "phEvent")?))
    }

    pub fn complete(&self) -> Verdict {
        self.end(0)
    }

    /// Ends it abnormally.
    pub fn abort(&self) -> Verdict {
        self.end(-1)
    }

    fn end(&self, status: i32) -> Verdict {
        if self.ended.replace(true) {
            return Ok(());
        }
        type Set = unsafe extern "C" fn(usize, i32) -> i32;
        let name = "clSetUserEventStatus";
        // SAFETY: that is its signature, and the event is still held.
        let returned = unsafe { function::<Set>(name)?(self.native, status) };
        accepted(name, returned, || OpenCl::Status { event: self.native, status })
    }
}

impl Drop for UserEvent {
    fn drop(&mut self) {
        // The case has its verdict by now.
        let _ = self.complete();
        let _ = ur_event_handle_t::OPENCL.release(self.native);
    }
}
