//! Events, and the pools that hold them.

use std::{
    ptr,
    sync::{Arc, Mutex},
};

use urcts_adapter_core::{Device, Event, Foreign, Native, Result, lock};
use urcts_api::{ur_event_status_t, ur_profiling_info_t as Time, ur_result_t};

use crate::{
    context::Shared,
    device::ZeDevice,
    error::{check, missing},
    handle::{Handle, adopt, create},
    loader::{call, filled},
    sys::*,
};

const POOL_SIZE: u32 = 256;

/// A pool, and an index in it.
type Slot = (Arc<Handle<_ze_event_pool_handle_t>>, u32);

/// A context's free slots: those without timestamps, and those with.
#[derive(Default)]
pub struct Pools([Mutex<Vec<Slot>>; 2]);

/// A slot that is in use.
struct Lease {
    slot: Slot,
    timed: bool,
    context: Arc<Shared>,
}

impl Lease {
    fn new(context: &Arc<Shared>, timed: bool) -> Result<Self> {
        let mut free = lock(&context.pools.0[usize::from(timed)]);
        if let Some(slot) = free.pop() {
            return Ok(Self { slot, timed, context: context.clone() });
        }
        let timestamps = if timed { ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP } else { 0 };
        let description = ze_event_pool_desc_t {
            stype: ZE_STRUCTURE_TYPE_EVENT_POOL_DESC,
            pNext: ptr::null(),
            flags: ZE_EVENT_POOL_FLAG_HOST_VISIBLE | timestamps,
            count: POOL_SIZE,
        };
        let mut devices: Vec<_> = context.devices.iter().map(|device| device.handle).collect();
        let (count, devices) = (devices.len() as u32, devices.as_mut_ptr());
        // SAFETY: the handles are live, and the description is tagged.
        let pool = Arc::new(unsafe {
            create!(
                context.loader,
                zeEventPoolCreate(context.handle.raw, &description, count, devices),
                zeEventPoolDestroy
            )
        }?);
        free.extend((1..POOL_SIZE).map(|index| (pool.clone(), index)));
        Ok(Self { slot: (pool, 0), timed, context: context.clone() })
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        lock(&self.context.pools.0[usize::from(self.timed)]).push(self.slot.clone());
    }
}

/// The driver's event must outlive every command that signals it or waits for it.
#[derive(Clone)]
pub struct ZeEvent(Arc<Inner>);

/// Members are dropped in this order.
struct Inner {
    handle: Handle<_ze_event_handle_t>,
    _lease: Option<Lease>,
    loader: &'static Loader,
    /// With profiling, the device and its time when the command was appended.
    submitted: Option<(ZeDevice, u64)>,
}

impl ZeEvent {
    /// The event of a command that is about to be appended, with timestamps if `timer` is given.
    pub(crate) fn new(context: &Arc<Shared>, timer: Option<&ZeDevice>) -> Result<Self> {
        let (lease, loader) = (Lease::new(context, timer.is_some())?, context.loader);
        let description = ze_event_desc_t {
            stype: ZE_STRUCTURE_TYPE_EVENT_DESC,
            pNext: ptr::null(),
            index: lease.slot.1,
            // What the command wrote is seen by the host and by other devices.
            signal: ZE_EVENT_SCOPE_FLAG_HOST,
            wait: ZE_EVENT_SCOPE_FLAG_HOST,
        };
        // SAFETY: the pool is live, and no other event has this index.
        let handle = unsafe {
            create!(loader, zeEventCreate(lease.slot.0.raw, &description), zeEventDestroy)
        }?;
        let now = |device: &ZeDevice| device.timestamps().map(|now| (device.clone(), now.device));
        let submitted = timer.map(now).transpose()?;
        Ok(Self(Arc::new(Inner { handle, _lease: Some(lease), loader, submitted })))
    }

    pub(crate) fn adopt(context: &Shared, event: Foreign) -> Result<Self> {
        // SAFETY: the application says that this is an event.
        let handle = unsafe { adopt!(context.loader, event, zeEventDestroy) }?;
        Ok(Self(Arc::new(Inner { handle, _lease: None, loader: context.loader, submitted: None })))
    }

    pub(crate) fn raw(&self) -> ze_event_handle_t {
        self.0.handle.raw
    }

    pub(crate) fn is_complete(&self) -> bool {
        self.status() == Ok(ur_event_status_t::COMPLETE)
    }
}

impl Native for ZeEvent {
    fn native(&self) -> Option<usize> {
        self.0.handle.native()
    }
}

impl Event for ZeEvent {
    fn status(&self) -> Result<ur_event_status_t> {
        let query = self.0.loader.zeEventQueryStatus.as_ref();
        let query = query.map_err(|_| missing("zeEventQueryStatus"))?;
        // SAFETY: the event is live.
        match unsafe { query(self.raw()) } {
            // An immediate list submits at once, and does not tell when a command starts.
            ZE_RESULT_NOT_READY => Ok(ur_event_status_t::SUBMITTED),
            result => check("zeEventQueryStatus", result).map(|()| ur_event_status_t::COMPLETE),
        }
    }

    fn wait(&self) -> Result<()> {
        // SAFETY: the event is live.
        unsafe { call!(self.0.loader, zeEventHostSynchronize(self.raw(), u64::MAX)) }
    }

    fn time(&self, query: Time) -> Result<Option<u64>> {
        let unavailable = || ur_result_t::ERROR_PROFILING_INFO_NOT_AVAILABLE.into();
        let Some((device, submitted)) = &self.0.submitted else { return Err(unavailable()) };
        let Some(clock) = &device.clock else { return Ok(None) };
        if matches!(query, Time::COMMAND_QUEUED | Time::COMMAND_SUBMIT) {
            return Ok(Some(*submitted));
        }
        if self.status()? != ur_event_status_t::COMPLETE {
            return Err(unavailable());
        }
        // SAFETY: the event is live and from a pool with timestamps, and the output is writable.
        let ticks = filled(ze_kernel_timestamp_result_t::default(), |out| unsafe {
            call!(self.0.loader, zeEventQueryKernelTimestamp(self.raw(), out))
        })?;
        let bits = device.core.kernelTimestampValidBits;
        let start = clock.next(*submitted, ticks.global.kernelStart, bits);
        Ok(Some(match query {
            Time::COMMAND_START => start,
            _ => clock.next(start, ticks.global.kernelEnd, bits),
        }))
    }
}
