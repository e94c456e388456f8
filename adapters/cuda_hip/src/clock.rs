//! A device's clock.
//!
//! Neither API can read it. They give the time between two events, as a `float`, which an hour from
//! a fixed origin would tick in quarters of a millisecond. So each reading is measured from the one
//! before, and the first is set to the host's time.

use std::sync::{Arc, Mutex};

use urcts_adapter_core::{Result, Timestamps, host_time, lock};

use crate::{
    driver::Driver,
    stream::{Event, Stream},
};

pub struct Clock<D: Driver>(Mutex<Readings<D>>);

struct Readings<D: Driver> {
    stream: Option<Stream<D>>,
    latest: Option<Reading<D>>,
}

/// A completed event, and when it was.
pub struct Reading<D: Driver> {
    event: Arc<Event<D>>,
    pub(crate) times: Timestamps,
}

impl<D: Driver> Reading<D> {
    /// The time of an event that completed later.
    pub(crate) fn time_of(&self, event: &Event<D>) -> Result<u64> {
        Ok(self.times.device + event.nanoseconds_since(&self.event)?)
    }
}

impl<D: Driver> Clock<D> {
    pub fn new() -> Self {
        Self(Mutex::new(Readings { stream: None, latest: None }))
    }

    /// The device must be current. A failure leaves the clock as it was.
    pub fn read(&self, driver: &'static D) -> Result<Reading<D>> {
        let mut readings = lock(&self.0);
        let stream = readings.stream.take().map_or_else(|| Stream::new(driver), Ok)?;
        let event = readings.stream.insert(stream).record(true)?;
        event.wait()?;
        let host = host_time();
        let device = match &readings.latest {
            Some(earlier) => earlier.time_of(&event)?,
            None => host,
        };
        let (event, times) = (Arc::new(event), Timestamps { device, host });
        readings.latest = Some(Reading { event: event.clone(), times });
        Ok(Reading { event, times })
    }
}
