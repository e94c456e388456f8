//! Streams and events, which free themselves. Each belongs to the device that is current when it
//! is made.

use std::{ffi::c_uint, ptr};

use urcts_adapter_core::Result;

use crate::{calls::call, driver::Driver, sys};

/// A stream that never waits for the application's work on the default stream.
pub struct Stream<D: Driver> {
    driver: &'static D,
    raw: *mut D::Stream,
}

pub struct Event<D: Driver> {
    driver: &'static D,
    raw: *mut D::Event,
}

// SAFETY: both drivers let any thread use a stream.
unsafe impl<D: Driver> Send for Stream<D> {}
// SAFETY: both drivers let any thread use an event.
unsafe impl<D: Driver> Send for Event<D> {}

impl<D: Driver> Stream<D> {
    pub fn new(driver: &'static D) -> Result<Self> {
        const NON_BLOCKING: c_uint = sys::cuda::CU_STREAM_NON_BLOCKING;
        const { assert!(NON_BLOCKING == sys::hip::hipStreamNonBlocking) };
        let mut raw = ptr::null_mut();
        // SAFETY: `raw` is writable.
        unsafe { call!(driver, stream_create(&mut raw, NON_BLOCKING)) }?;
        Ok(Self { driver, raw })
    }

    /// An event that completes when the work so far in this stream has.
    pub fn record(&self) -> Result<Event<D>> {
        let mut raw = ptr::null_mut();
        // SAFETY: `raw` is writable. No flag is the default in both APIs, and enables timing.
        unsafe { call!(self.driver, event_create(&mut raw, 0)) }?;
        let event = Event { driver: self.driver, raw };
        // SAFETY: both handles are alive.
        unsafe { call!(self.driver, event_record(event.raw, self.raw)) }?;
        Ok(event)
    }
}

impl<D: Driver> Event<D> {
    pub fn wait(&self) -> Result<()> {
        // SAFETY: the handle is alive.
        unsafe { call!(self.driver, event_wait(self.raw)) }
    }

    /// The time between two completed events, to the 24 bits of the driver's `float`.
    pub fn nanoseconds_since(&self, earlier: &Self) -> Result<u64> {
        let mut milliseconds = 0.0;
        // SAFETY: the time is writable and both handles are alive.
        unsafe { call!(self.driver, event_elapsed(&mut milliseconds, earlier.raw, self.raw)) }?;
        Ok((f64::from(milliseconds) * 1e6).round() as u64)
    }
}

impl<D: Driver> Drop for Stream<D> {
    fn drop(&mut self) {
        // SAFETY: the handle is alive, and this is its last use.
        let _ = unsafe { call!(self.driver, stream_destroy(self.raw)) };
    }
}

impl<D: Driver> Drop for Event<D> {
    fn drop(&mut self) {
        // SAFETY: the handle is alive, and this is its last use.
        let _ = unsafe { call!(self.driver, event_destroy(self.raw)) };
    }
}
