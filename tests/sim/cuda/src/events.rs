//! Events. One that was never recorded is complete.

use std::ffi::{c_int, c_uint};

use crate::{
    context::current,
    handles::Table,
    status::*,
    streams::{Mark, STREAMS, Stream},
};

#[derive(Clone)]
struct Event {
    device: c_int,
    timed: bool,
    /// Its latest record.
    mark: Option<Mark>,
}

impl Event {
    fn wait(&self) {
        self.mark.iter().for_each(|mark| _ = mark.wait());
    }
}

static EVENTS: Table<Event> = Table::new();

/// Not the driver's: how many streams and events are alive, for tests of leaks.
#[unsafe(no_mangle)]
extern "C" fn urctsSimLiveObjects() -> usize {
    STREAMS.all().len() + EVENTS.all().len()
}

export! {
    fn cuEventCreate(event: Out<usize>, flags: c_uint) {
        const DISABLE_TIMING: c_uint = 2;
        let device = current()?;
        require(flags & !0b111 == 0, INVALID_VALUE)?;
        EVENTS.create(event, Event { device, timed: flags & DISABLE_TIMING == 0, mark: None })
    }

    fn cuEventDestroy_v2(event: usize) {
        EVENTS.destroy(event)
    }

    fn cuEventRecord(handle: usize, stream: usize) {
        let (stream, event) = (Stream::of(stream)?, EVENTS.get(handle)?);
        require(event.device == stream.device, INVALID_HANDLE)?;
        EVENTS.set(handle, Event { mark: Some(stream.mark()), ..event });
        Ok(())
    }

    fn cuEventQuery(event: usize) {
        require(EVENTS.get(event)?.mark.is_none_or(|mark| mark.get().is_some()), NOT_READY)
    }

    fn cuEventSynchronize(event: usize) {
        EVENTS.get(event).map(|event| event.wait())
    }

    fn cuStreamWaitEvent(stream: usize, event: usize, flags: c_uint) {
        require(flags == 0, INVALID_VALUE)?;
        let event = EVENTS.get(event)?;
        Stream::of(stream).map(|stream| stream.push(move || event.wait()))
    }

    fn cuEventElapsedTime(milliseconds: Out<f32>, start: usize, end: usize) {
        let (start, end) = (EVENTS.get(start)?, EVENTS.get(end)?);
        let comparable = start.device == end.device && start.timed && end.timed;
        require(milliseconds.is_some() && comparable, INVALID_HANDLE)?;
        let (start, end) = start.mark.zip(end.mark).ok_or(INVALID_HANDLE)?;
        let (&start, &end) = start.get().zip(end.get()).ok_or(NOT_READY)?;
        // One of the two differences saturates at zero.
        let seconds = (end - start).as_secs_f64() - (start - end).as_secs_f64();
        put(milliseconds, (seconds * 1e3) as f32)
    }
}
