//! Streams and events. A stream has no work, so an event completes as it is recorded.

use std::{
    collections::BTreeMap,
    ffi::{c_int, c_uint},
    sync::{
        Mutex,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::Instant,
};

use crate::{context::current, status::*};

#[derive(Clone, Copy)]
struct Object {
    device: c_int,
    /// When an event was last recorded.
    time: Option<Instant>,
}

/// Live handles. None is used twice, so that a stale one is an error.
struct Table(Mutex<BTreeMap<usize, Object>>);

static STREAMS: Table = Table(Mutex::new(BTreeMap::new()));
static EVENTS: Table = Table(Mutex::new(BTreeMap::new()));

impl Table {
    fn create(&self, out: Out<'_, usize>, flags: c_uint, known_flags: c_uint) -> Result {
        static NEXT: AtomicUsize = AtomicUsize::new(0x10000);
        let device = current()?;
        require(flags & !known_flags == 0, INVALID_VALUE)?;
        let handle = NEXT.fetch_add(1, Relaxed);
        put(out, handle)?;
        self.set(handle, Object { device, time: None });
        Ok(())
    }

    fn set(&self, handle: usize, object: Object) {
        self.0.lock().unwrap().insert(handle, object);
    }

    fn get(&self, handle: usize) -> Result<Object> {
        started()?;
        self.0.lock().unwrap().get(&handle).copied().ok_or(INVALID_HANDLE)
    }

    fn destroy(&self, handle: usize) -> Result {
        started()?;
        require(self.0.lock().unwrap().remove(&handle).is_some(), INVALID_HANDLE)
    }
}

/// Not the driver's: how many streams and events are alive, for tests of leaks.
#[unsafe(no_mangle)]
extern "C" fn urctsSimLiveObjects() -> usize {
    [&STREAMS, &EVENTS].iter().map(|table| table.0.lock().unwrap().len()).sum()
}

export! {
    fn cuStreamCreate(stream: Out<usize>, flags: c_uint) {
        STREAMS.create(stream, flags, 0b1)
    }

    fn cuStreamDestroy_v2(stream: usize) {
        STREAMS.destroy(stream)
    }

    fn cuEventCreate(event: Out<usize>, flags: c_uint) {
        EVENTS.create(event, flags, 0b111)
    }

    fn cuEventDestroy_v2(event: usize) {
        EVENTS.destroy(event)
    }

    fn cuEventRecord(event: usize, stream: usize) {
        let device = if stream == 0 { current()? } else { STREAMS.get(stream)?.device };
        require(EVENTS.get(event)?.device == device, INVALID_HANDLE)?;
        EVENTS.set(event, Object { device, time: Some(Instant::now()) });
        Ok(())
    }

    fn cuEventSynchronize(event: usize) {
        EVENTS.get(event).map(drop)
    }

    fn cuEventElapsedTime(milliseconds: Out<f32>, start: usize, end: usize) {
        let (start, end) = (EVENTS.get(start)?, EVENTS.get(end)?);
        require(milliseconds.is_some() && start.device == end.device, INVALID_HANDLE)?;
        let (start, end) = start.time.zip(end.time).ok_or(INVALID_HANDLE)?;
        // One of the two differences saturates at zero.
        let seconds = (end - start).as_secs_f64() - (start - end).as_secs_f64();
        put(milliseconds, (seconds * 1e3) as f32)
    }
}
