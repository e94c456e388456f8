//! Events and their pools. Destroying one that is in use, which is undefined, stops the process.
//!
//! An ordinary event is a flag that is set and reset. A counter-based one stands for the last
//! command that was submitted to signal it, so it may be reused or destroyed at any time.

use std::{
    collections::HashSet,
    sync::{Arc, Condvar, Mutex},
    time::Duration,
};

use crate::{
    abi::{New, Outcome, chained, entry_points, give, items, require},
    context::Context,
    machine::{Device, MACHINE},
    output::Output,
    sys::*,
};

/// Whether a kernel has faulted, which loses every device. Events are signalled under this lock.
pub static LOST: Mutex<bool> = Mutex::new(false);
/// Wakes whoever waits, with [`LOST`], for an event or for a command.
pub static PROGRESS: Condvar = Condvar::new();

/// Waits until `is_done`, which is asked under [`LOST`].
pub fn wait(nanoseconds: u64, is_done: impl Fn() -> bool) -> Outcome {
    let (open, limit) = (|lost: &mut bool| !*lost && !is_done(), Duration::from_nanos(nanoseconds));
    let (lost, _) = PROGRESS.wait_timeout_while(LOST.lock().unwrap(), limit, open).unwrap();
    require(!*lost, ZE_RESULT_ERROR_DEVICE_LOST)?;
    require(is_done(), ZE_RESULT_NOT_READY)
}

/// While it is signalled, the ticks at which its command started and ended, and what that has printed.
#[derive(Clone, Default)]
pub struct Signal(Arc<Mutex<Option<Ended>>>);

type Ended = ([u64; 2], Option<Output>);

impl Signal {
    pub fn times(&self) -> Option<[u64; 2]> {
        self.0.lock().unwrap().as_ref().map(|(times, _)| *times)
    }

    pub fn set(&self, times: Option<[u64; 2]>) {
        *self.0.lock().unwrap() = times.map(|times| (times, None));
    }

    pub fn end(&self, times: [u64; 2], output: Output) {
        *self.0.lock().unwrap() = Some((times, Some(output)));
    }

    fn print(&self) {
        if let Some((_, Some(output))) = &*self.0.lock().unwrap() {
            output.print();
        }
    }
}

/// The part of an event or a fence that a recorded command refers to.
pub struct Slot {
    is_counter_based: bool,
    current: Mutex<Signal>,
}

impl Slot {
    pub fn new(is_counter_based: bool) -> Arc<Self> {
        let signal = Signal::default();
        signal.set(is_counter_based.then_some([0; 2]));
        Arc::new(Self { is_counter_based, current: signal.into() })
    }

    pub fn current(&self) -> Signal {
        self.current.lock().unwrap().clone()
    }

    /// What a command that is submitted now will signal.
    pub fn next(&self) -> Signal {
        if self.is_counter_based {
            *self.current.lock().unwrap() = Signal::default();
        }
        self.current()
    }

    pub fn wait(&self, nanoseconds: u64) -> Outcome {
        wait(nanoseconds, || self.current().times().is_some())
    }

    /// Only an ordinary event can be set or reset at will.
    pub fn require_ordinary(&self) -> Outcome {
        require(!self.is_counter_based, ZE_RESULT_ERROR_UNSUPPORTED_FEATURE)
    }

    pub fn set(&self, times: Option<[u64; 2]>) -> Outcome {
        self.require_ordinary()?;
        let _lock = LOST.lock().unwrap();
        self.current().set(times);
        PROGRESS.notify_all();
        Ok(())
    }
}

pub struct Pool {
    description: ze_event_pool_desc_t,
    device: &'static Device,
    is_counter_based: bool,
    used: Mutex<HashSet<u32>>,
}

pub struct Event {
    slot: Arc<Slot>,
    is_timed: bool,
    /// Its pool and its index there.
    home: Option<(&'static Pool, u32)>,
}

impl Event {
    pub fn slot(&self) -> Arc<Slot> {
        self.slot.clone()
    }

    /// # Safety
    /// `first` has `count` events.
    pub unsafe fn slots(first: *const &Self, count: u32) -> Vec<Arc<Slot>> {
        // SAFETY: the caller vouches for the events.
        unsafe { items(first, count as usize) }.iter().map(|event| event.slot()).collect()
    }
}

/// Everything takes at least a tick. Intel's adapters read equal times as a whole turn of the counter.
pub fn span(start: u64, end: u64) -> [u64; 2] {
    [start, end.wrapping_add((end == start).into())]
}

pub fn timestamps([start, end]: [u64; 2]) -> ze_kernel_timestamp_result_t {
    let global = ze_kernel_timestamp_data_t { kernelStart: start, kernelEnd: end };
    ze_kernel_timestamp_result_t { global, context: global }
}

entry_points! {
    fn zeEventPoolCreate(
        _context: &Context,
        description: &ze_event_pool_desc_t,
        count: u32,
        devices: *const &'static Device,
        out: New<Pool>,
    ) {
        let tag = ZE_STRUCTURE_TYPE_COUNTER_BASED_EVENT_POOL_EXP_DESC;
        // SAFETY: the chain is the caller's, and every struct starts as the base one does.
        let counters = unsafe { chained::<ze_base_properties_t>(description.pNext.cast_mut(), tag) };
        let is_counter_based = counters.is_some();
        // SAFETY: Level Zero has the caller give that many devices.
        let device = unsafe { items(devices, count as usize) }.first().map_or(&MACHINE.cards[0], |it| it);
        give(Pool { description: *description, device, is_counter_based, used: Mutex::default() }, out)
    }

    fn zeEventPoolDestroy(pool: Box<Pool>) {
        assert!(pool.used.lock().unwrap().is_empty(), "a pool is destroyed before its events");
        Ok(())
    }

    fn zeEventCreate(pool: &'static Pool, description: &ze_event_desc_t, out: New<Event>) {
        let index = description.index;
        let free = index < pool.description.count && pool.used.lock().unwrap().insert(index);
        require(free, ZE_RESULT_ERROR_INVALID_ARGUMENT)?;
        let is_timed = pool.description.flags & ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP != 0;
        give(Event { slot: Slot::new(pool.is_counter_based), is_timed, home: Some((pool, index)) }, out)
    }

    fn zexCounterBasedEventCreate2(
        _context: &Context,
        _device: &Device,
        description: &zex_counter_based_event_desc_t,
        out: New<Event>,
    ) {
        let is_timed = description.flags & ZEX_COUNTER_BASED_EVENT_FLAG_KERNEL_TIMESTAMP != 0;
        give(Event { slot: Slot::new(true), is_timed, home: None }, out)
    }

    fn zeEventDestroy(event: Box<Event>) {
        let _lock = LOST.lock().unwrap();
        let is_unused = Arc::strong_count(&event.slot.current.lock().unwrap().0) == 1;
        assert!(is_unused || event.slot.is_counter_based, "an event is destroyed while it is in use");
        if let Some((pool, index)) = event.home {
            pool.used.lock().unwrap().remove(&index);
        }
        Ok(())
    }

    fn zeEventHostSignal(event: &Event) {
        let now = || event.home.map(|(pool, _)| span(pool.device.kernel_ticks(), pool.device.kernel_ticks()));
        event.slot.set(event.slot.current().times().or_else(now))
    }

    fn zeEventHostReset(event: &Event) {
        event.slot.set(None)
    }

    fn zeEventHostSynchronize(event: &Event, nanoseconds: u64) {
        event.slot.wait(nanoseconds).map(|()| event.slot.current().print())
    }

    fn zeEventQueryStatus(event: &Event) {
        event.slot.wait(0)
    }

    fn zeEventQueryKernelTimestamp(event: &Event, out: &mut ze_kernel_timestamp_result_t) {
        require(event.is_timed, ZE_RESULT_ERROR_INVALID_SYNCHRONIZATION_OBJECT)?;
        *out = timestamps(event.slot.current().times().ok_or(ZE_RESULT_NOT_READY)?);
        Ok(())
    }
}
