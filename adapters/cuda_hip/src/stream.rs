//! Streams and events, which free themselves. Each belongs to the device that is current when it
//! is made.

use std::{ffi::c_void, ptr};

use urcts_adapter_core::{Foreign, Result};

use crate::{
    calls::{both, call},
    driver::Driver,
    status::{NOT_READY, SUCCESS, Status, check},
};

/// A stream that never waits for the application's work on the default stream.
pub struct Stream<D: Driver> {
    pub(crate) driver: &'static D,
    pub(crate) raw: *mut D::Stream,
    owned: bool,
}

pub struct Event<D: Driver> {
    driver: &'static D,
    pub(crate) raw: *mut D::Event,
    owned: bool,
}

// SAFETY: both drivers let any thread use a stream.
unsafe impl<D: Driver> Send for Stream<D> {}
// SAFETY: as above, at the same time too.
unsafe impl<D: Driver> Sync for Stream<D> {}
// SAFETY: both drivers let any thread use an event.
unsafe impl<D: Driver> Send for Event<D> {}
// SAFETY: as above, at the same time too.
unsafe impl<D: Driver> Sync for Event<D> {}

impl<D: Driver> Stream<D> {
    pub(crate) fn new(driver: &'static D) -> Result<Self> {
        let (mut raw, flags) =
            (ptr::null_mut(), both!(CU_STREAM_NON_BLOCKING, hipStreamNonBlocking));
        // SAFETY: `raw` is writable.
        unsafe { call!(driver, stream_create(&mut raw, flags)) }?;
        Ok(Self { driver, raw, owned: true })
    }

    pub(crate) fn adopt(driver: &'static D, stream: Foreign) -> Self {
        Self { driver, raw: stream.native() as *mut D::Stream, owned: stream.is_owned() }
    }

    /// An event that completes when the work so far in this stream has.
    pub(crate) fn record(&self, timed: bool) -> Result<Event<D>> {
        let flags = if timed { 0 } else { both!(CU_EVENT_DISABLE_TIMING, hipEventDisableTiming) };
        let mut raw = ptr::null_mut();
        // SAFETY: `raw` is writable.
        unsafe { call!(self.driver, event_create(&mut raw, flags)) }?;
        let event = Event { driver: self.driver, raw, owned: true };
        // SAFETY: both handles are alive.
        unsafe { call!(self.driver, event_record(event.raw, self.raw)) }?;
        Ok(event)
    }

    /// Holds later work back until `event`, which may be another device's.
    pub(crate) fn follow(&self, event: &Event<D>) -> Result<()> {
        // SAFETY: both handles are alive.
        unsafe { call!(self.driver, stream_wait(self.raw, event.raw, 0)) }
    }

    /// Runs `work` on the host in its turn, unless the device has failed. It must not call the driver.
    pub(crate) fn on_host<F: FnOnce() + Send + 'static>(&self, work: F) -> Result<()> {
        unsafe extern "C" fn run<S, F: FnOnce()>(_: *mut S, status: Status, work: *mut c_void) {
            // SAFETY: it is the box below, and the driver calls back exactly once.
            let work = unsafe { Box::from_raw(work.cast::<F>()) };
            if status == SUCCESS {
                work();
            }
        }
        let (run, work) = (run::<D::Stream, F>, Box::into_raw(Box::new(work)));
        // SAFETY: the stream is alive. If the call fails, the driver has not taken the box.
        unsafe {
            call!(self.driver, stream_callback(self.raw, Some(run), work.cast(), 0))
                .inspect_err(|_| drop(Box::from_raw(work)))
        }
    }

    pub(crate) fn finish(&self) -> Result<()> {
        // SAFETY: the handle is alive.
        unsafe { call!(self.driver, stream_finish(self.raw)) }
    }
}

impl<D: Driver> Event<D> {
    pub(crate) fn adopt(driver: &'static D, event: Foreign) -> Self {
        Self { driver, raw: event.native() as *mut D::Event, owned: event.is_owned() }
    }

    pub(crate) fn is_complete(&self) -> Result<bool> {
        let query = &self.driver.calls().event_query;
        // SAFETY: the handle is alive.
        match unsafe { (query.function)(self.raw) } {
            NOT_READY => Ok(false),
            status => check(self.driver, query.name, status).map(|()| true),
        }
    }

    pub(crate) fn wait(&self) -> Result<()> {
        // SAFETY: the handle is alive.
        unsafe { call!(self.driver, event_wait(self.raw)) }
    }

    /// The time between two completed events, to the 24 bits of the driver's `float`.
    pub(crate) fn nanoseconds_since(&self, earlier: &Self) -> Result<u64> {
        let mut milliseconds = 0.0;
        // SAFETY: the time is writable and both handles are alive.
        unsafe { call!(self.driver, event_elapsed(&mut milliseconds, earlier.raw, self.raw)) }?;
        Ok((f64::from(milliseconds) * 1e6).round() as u64)
    }
}

impl<D: Driver> Drop for Stream<D> {
    fn drop(&mut self) {
        if self.owned {
            // SAFETY: the handle is alive, and this is its last use.
            let _ = unsafe { call!(self.driver, stream_destroy(self.raw)) };
        }
    }
}

impl<D: Driver> Drop for Event<D> {
    fn drop(&mut self) {
        if self.owned {
            // SAFETY: the handle is alive, and this is its last use.
            let _ = unsafe { call!(self.driver, event_destroy(self.raw)) };
        }
    }
}
