//! Events and their pools. Destroying one that is in use, which is undefined, stops the process.

use std::{
    collections::HashSet,
    ffi::c_void,
    sync::{Arc, Condvar, Mutex, OnceLock},
    time::Duration,
};

use crate::{
    abi::{New, Outcome, entry_points, give, require},
    context::Context,
    sys::*,
};

/// Whether a kernel has faulted, which loses every device. Events are signalled under this lock.
pub static LOST: Mutex<bool> = Mutex::new(false);
/// Wakes whoever waits, with [`LOST`], for an event or for a command.
pub static PROGRESS: Condvar = Condvar::new();

/// Once it is signalled, the ticks at which its command started and ended.
pub type Signal = Arc<OnceLock<[u64; 2]>>;

pub struct Pool {
    description: ze_event_pool_desc_t,
    used: Mutex<HashSet<u32>>,
}

pub struct Event {
    pub signal: Signal,
    pool: &'static Pool,
    index: u32,
}

impl Event {
    fn wait(&self, nanoseconds: u64) -> Outcome {
        let open = |lost: &mut bool| !*lost && self.signal.get().is_none();
        let limit = Duration::from_nanos(nanoseconds);
        let (lost, _) = PROGRESS.wait_timeout_while(LOST.lock().unwrap(), limit, open).unwrap();
        require(!*lost, ZE_RESULT_ERROR_DEVICE_LOST)?;
        require(self.signal.get().is_some(), ZE_RESULT_NOT_READY)
    }
}

entry_points! {
    fn zeEventPoolCreate(
        _context: &Context,
        description: &ze_event_pool_desc_t,
        _count: u32,
        _devices: *const c_void,
        out: New<Pool>,
    ) {
        give(Pool { description: *description, used: Mutex::default() }, out)
    }

    fn zeEventPoolDestroy(pool: Box<Pool>) {
        assert!(pool.used.lock().unwrap().is_empty(), "a pool is destroyed before its events");
        Ok(())
    }

    fn zeEventCreate(pool: &'static Pool, description: &ze_event_desc_t, out: New<Event>) {
        let index = description.index;
        let free = index < pool.description.count && pool.used.lock().unwrap().insert(index);
        require(free, ZE_RESULT_ERROR_INVALID_ARGUMENT)?;
        give(Event { signal: Signal::default(), pool, index }, out)
    }

    fn zeEventDestroy(event: Box<Event>) {
        let _lock = LOST.lock().unwrap();
        assert!(Arc::strong_count(&event.signal) == 1, "an event is destroyed while it is in use");
        event.pool.used.lock().unwrap().remove(&event.index);
        Ok(())
    }

    fn zeEventHostSignal(event: &Event) {
        let _lock = LOST.lock().unwrap();
        event.signal.get_or_init(|| [0; 2]);
        PROGRESS.notify_all();
        Ok(())
    }

    fn zeEventHostSynchronize(event: &Event, nanoseconds: u64) {
        event.wait(nanoseconds)
    }

    fn zeEventQueryStatus(event: &Event) {
        let lost = LOST.lock().unwrap();
        require(!*lost, ZE_RESULT_ERROR_DEVICE_LOST)?;
        require(event.signal.get().is_some(), ZE_RESULT_NOT_READY)
    }

    fn zeEventQueryKernelTimestamp(event: &Event, out: &mut ze_kernel_timestamp_result_t) {
        let timed = event.pool.description.flags & ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP != 0;
        require(timed, ZE_RESULT_ERROR_INVALID_SYNCHRONIZATION_OBJECT)?;
        let &[start, end] = event.signal.get().ok_or(ZE_RESULT_NOT_READY)?;
        out.global = ze_kernel_timestamp_data_t { kernelStart: start, kernelEnd: end };
        out.context = out.global;
        Ok(())
    }
}
