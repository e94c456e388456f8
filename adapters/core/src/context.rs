//! Contexts, and what they hold.

use std::{
    collections::BTreeMap,
    ffi::c_void,
    sync::{Arc, Mutex},
};

use urcts_api::{ur_device_info_t as Info, ur_result_t as Code, *};

use crate::{
    Backend, Context, Error, Result, Sampling, Sharing,
    bindless::Images,
    device::DeviceObject,
    device_pools::DevicePools,
    event::LentEvents,
    ipc::Tickets,
    object::{Object, exposed},
    queue::Queues,
    usm::Allocation,
};

pub(crate) type ContextObject<B> = Object<ContextState<B>>;

/// Members are dropped in this order.
pub(crate) struct ContextState<B: Backend> {
    /// By their start.
    pub allocations: Mutex<BTreeMap<usize, Allocation<B>>>,
    /// The sizes of the virtual ranges, by their start.
    pub reservations: Mutex<BTreeMap<usize, usize>>,
    /// The mapped parts of those, by their start.
    pub mappings: Mutex<BTreeMap<usize, Mapping<B>>>,
    pub images: Mutex<Images<B>>,
    pub pools: Mutex<Vec<DevicePools<B>>>,
    pub tickets: Tickets,
    pub lent_events: LentEvents<B>,
    pub queues: Queues<B>,
    /// Held from looking for a default queue until a new one is listed.
    pub making_default_queue: Mutex<()>,
    pub deleters: Mutex<Vec<Deleter>>,
    pub driver: B::Context,
    pub devices: Vec<Arc<DeviceObject<B>>>,
}

pub(crate) struct Mapping<B: Backend> {
    pub size: usize,
    /// The access of each part, by the part's start.
    pub access: BTreeMap<usize, ur_virtual_mem_access_flags_t>,
    /// It lasts while it is mapped, even if the application releases it.
    pub physical: Arc<<B::Context as Context>::Physical>,
    /// Where it starts in the physical memory.
    pub offset: usize,
}

/// Calls the application's function when it is dropped.
pub(crate) struct Deleter(pub ur_context_extended_deleter_t, pub usize);

impl Drop for Deleter {
    fn drop(&mut self) {
        if let Some(deleter) = self.0 {
            // SAFETY: the application gave this function to be called once, with this data.
            unsafe { deleter(self.1 as *mut c_void) };
        }
    }
}

pub(crate) struct SamplerState<B: Backend> {
    pub driver: <B::Context as Context>::Sampler,
    pub settings: Sampling,
    pub context: Arc<ContextObject<B>>,
}

pub(crate) struct PhysicalState<B: Backend> {
    pub driver: Arc<<B::Context as Context>::Physical>,
    pub size: usize,
    pub flags: ur_physical_mem_flags_t,
    pub device: Arc<DeviceObject<B>>,
    pub context: Arc<ContextObject<B>>,
}

exposed!(ContextState, ur_context_handle_t);
exposed!(SamplerState, ur_sampler_handle_t);
exposed!(PhysicalState, ur_physical_mem_handle_t);

impl<B: Backend> ContextState<B> {
    pub fn new(driver: B::Context, devices: Vec<Arc<DeviceObject<B>>>) -> Self {
        Self {
            allocations: Mutex::default(),
            reservations: Mutex::default(),
            mappings: Mutex::default(),
            images: Mutex::default(),
            pools: Mutex::default(),
            tickets: Tickets::default(),
            lent_events: LentEvents::default(),
            queues: Queues::default(),
            making_default_queue: Mutex::default(),
            deleters: Mutex::default(),
            driver,
            devices,
        }
    }

    /// `device`, if it is one of the context's or a part of one.
    pub fn member<'a>(&self, device: &'a DeviceObject<B>) -> Result<&'a DeviceObject<B>> {
        let foreign = || Error::new(Code::ERROR_INVALID_DEVICE, "the device is not in the context");
        device
            .lineage()
            .any(|device| self.devices.iter().any(|own| own.is(device)))
            .then_some(device)
            .ok_or_else(foreign)
    }

    /// Fails as unsupported unless every device answers `query` with yes.
    pub fn require(&self, query: Info) -> Result<()> {
        self.devices.iter().try_for_each(|device| device.require(query))
    }

    pub fn sharing(&self) -> Result<&dyn Sharing<B::Context>> {
        Ok(self.driver.sharing().ok_or(Code::ERROR_UNSUPPORTED_FEATURE)?)
    }

    /// The least answer of its devices to `query`.
    pub fn least(&self, query: Info) -> Result<u64> {
        self.devices.iter().try_fold(u64::MAX, |least, device| Ok(least.min(device.number(query)?)))
    }
}
