//! Contexts, the USM and virtual ranges that they own, and their samplers and physical memory.

use std::{
    collections::BTreeMap,
    ffi::c_void,
    sync::{Arc, Mutex, Weak},
};

use urcts_api::{ur_device_info_t as Info, ur_result_t as Code, *};

use crate::{
    Backend, Context, Error, Result, Sampling, Usm, UsmKind,
    bindless::Images,
    device::DeviceObject,
    lock,
    object::{Object, exposed},
    pool::PoolObject,
    queue::QueueObject,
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
    pub queues: Mutex<Vec<Weak<QueueObject<B>>>>,
    /// Held from looking for a default queue until a new one is listed.
    pub making_default_queue: Mutex<()>,
    pub deleters: Mutex<Vec<Deleter>>,
    pub driver: B::Context,
    pub devices: Vec<Arc<DeviceObject<B>>>,
}

pub(crate) struct Allocation<B: Backend> {
    pub _memory: Box<dyn Usm>,
    /// The handle of the pool that it came from, as a number.
    pub pool: Option<usize>,
    pub kind: UsmKind,
    pub size: usize,
    pub device: Arc<DeviceObject<B>>,
}

pub(crate) struct Mapping<B: Backend> {
    pub size: usize,
    /// The access of each part, by the part's start.
    pub access: BTreeMap<usize, ur_virtual_mem_access_flags_t>,
    /// It lasts while it is mapped, even if the application releases it.
    pub _physical: Arc<<B::Context as Context>::Physical>,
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
            queues: Mutex::default(),
            making_default_queue: Mutex::default(),
            deleters: Mutex::default(),
            driver,
            devices,
        }
    }

    /// `device`, if it is one of the context's or a part of one.
    pub fn member<'a>(&self, device: &'a DeviceObject<B>) -> Result<&'a DeviceObject<B>> {
        let mut line = std::iter::successors(Some(device), |device| device.parent.as_deref());
        let foreign = || Error::new(Code::ERROR_INVALID_DEVICE, "the device is not in the context");
        line.any(|device| self.devices.iter().any(|own| own.is(device)))
            .then_some(device)
            .ok_or_else(foreign)
    }

    /// Fails as unsupported unless every device answers `query` with yes.
    pub fn require(&self, query: Info) -> Result<()> {
        for device in &self.devices {
            if device.number(query)? == 0 {
                return Err(Code::ERROR_UNSUPPORTED_FEATURE.into());
            }
        }
        Ok(())
    }

    /// The least answer of its devices to `query`.
    pub fn least(&self, query: Info) -> Result<u64> {
        self.devices.iter().try_fold(u64::MAX, |least, device| Ok(least.min(device.number(query)?)))
    }

    /// Waits for every command of every queue.
    pub fn finish(&self) -> Result<()> {
        let queues: Vec<_> = lock(&self.queues).iter().filter_map(Weak::upgrade).collect();
        queues.iter().try_for_each(|queue| queue.finish())
    }

    pub fn allocate(
        &self,
        kind: UsmKind,
        device: &DeviceObject<B>,
        pool: Option<&PoolObject<B>>,
        size: usize,
        alignment: u32,
    ) -> Result<*mut c_void> {
        let (support, largest) = match kind {
            UsmKind::Host => {
                (self.least(Info::USM_HOST_SUPPORT)?, self.least(Info::MAX_MEM_ALLOC_SIZE)?)
            }
            UsmKind::Device => {
                (device.number(Info::USM_DEVICE_SUPPORT)?, device.number(Info::MAX_MEM_ALLOC_SIZE)?)
            }
            UsmKind::Shared => (
                device.number(Info::USM_SINGLE_SHARED_SUPPORT)?,
                device.number(Info::MAX_MEM_ALLOC_SIZE)?,
            ),
        };
        if support == 0 {
            return Err(Error::new(
                Code::ERROR_INVALID_OPERATION,
                format!("there is no {kind:?} USM here"),
            ));
        }
        if size as u64 > largest {
            return Err(Code::ERROR_INVALID_USM_SIZE.into());
        }
        let memory: Box<dyn Usm> = match pool {
            Some(pool) => Box::new(pool.allocate(kind, device, size, alignment as usize)?),
            None => {
                Box::new(self.driver.allocate(kind, &device.driver, size, alignment as usize)?)
            }
        };
        let (pointer, pool) = (memory.pointer(), pool.map(|pool| pool.handle().as_ptr() as usize));
        lock(&self.allocations).insert(
            pointer as usize,
            Allocation { _memory: memory, pool, kind, size, device: device.share() },
        );
        Ok(pointer)
    }

    /// Looks at the allocation that holds `pointer`, given with its start.
    pub fn allocation<T>(
        &self,
        pointer: *const c_void,
        look: impl FnOnce(usize, &Allocation<B>) -> T,
    ) -> Option<T> {
        let allocations = lock(&self.allocations);
        let (&start, allocation) = allocations.range(..=pointer as usize).next_back()?;
        (pointer as usize - start < allocation.size).then(|| look(start, allocation))
    }

    /// Refuses a range that runs out of its allocation. Other memory cannot be checked.
    pub fn within_allocation(&self, pointer: *const c_void, size: usize) -> Result<()> {
        match self
            .allocation(pointer, |start, allocation| start + allocation.size - pointer as usize)
        {
            Some(room) if size > room => Err(Code::ERROR_INVALID_SIZE.into()),
            _ => Ok(()),
        }
    }
}
