//! Contexts, the USM and virtual ranges that they own, and their samplers and physical memory.

use std::{
    collections::BTreeMap,
    ffi::c_void,
    os::fd::OwnedFd,
    sync::{Arc, Mutex},
};

use urcts_api::{ur_device_info_t as Info, ur_result_t as Code, *};

use crate::{
    Backend, Context, Error, Result, Sampling, Sharing, Usm, UsmKind,
    bindless::Images,
    device::DeviceObject,
    ipc::Tickets,
    lock,
    object::{Object, exposed},
    pool::{DevicePools, PoolObject},
    queue::Queues,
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
    pub queues: Queues<B>,
    /// Held from looking for a default queue until a new one is listed.
    pub making_default_queue: Mutex<()>,
    pub deleters: Mutex<Vec<Deleter>>,
    pub driver: B::Context,
    pub devices: Vec<Arc<DeviceObject<B>>>,
}

pub(crate) struct Allocation<B: Backend> {
    pub memory: Box<dyn Usm>,
    pub origin: Origin,
    /// The handle of the pool that it came from, as a number.
    pub pool: Option<usize>,
    pub kind: UsmKind,
    pub size: usize,
    pub device: Arc<DeviceObject<B>>,
}

/// Where an allocation comes from, which decides the function that frees it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    Allocated,
    Exportable,
    /// The application's own memory.
    Registered,
    /// Another process's.
    Opened,
    /// Another API's.
    External,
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
            pools: Mutex::default(),
            tickets: Tickets::default(),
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

    pub fn allocate(
        &self,
        kind: UsmKind,
        device: &DeviceObject<B>,
        pool: Option<&PoolObject<B>>,
        size: usize,
        alignment: u32,
    ) -> Result<*mut c_void> {
        Ok(self.insert(self.new_allocation(kind, device, pool, size, alignment as usize)?))
    }

    /// An allocation that is not yet [listed](Self::insert).
    pub fn new_allocation(
        &self,
        kind: UsmKind,
        device: &DeviceObject<B>,
        pool: Option<&PoolObject<B>>,
        size: usize,
        alignment: usize,
    ) -> Result<Allocation<B>> {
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
            Some(pool) => Box::new(pool.allocate(&self.driver, kind, device, size, alignment)?),
            None => Box::new(self.driver.allocate(kind, &device.driver, size, alignment)?),
        };
        let pool = pool.map(|pool| pool.handle().as_ptr() as usize);
        Ok(Allocation {
            memory,
            origin: Origin::Allocated,
            pool,
            kind,
            size,
            device: device.share(),
        })
    }

    /// Gives its start.
    pub fn insert(&self, allocation: Allocation<B>) -> *mut c_void {
        let pointer = allocation.memory.pointer();
        lock(&self.allocations).insert(pointer as usize, allocation);
        pointer
    }

    /// Takes memory that the driver has not allocated for USM, and gives its start.
    pub fn list(
        &self,
        memory: Box<dyn Usm>,
        origin: Origin,
        device: &DeviceObject<B>,
        size: usize,
    ) -> *mut c_void {
        let kind = if origin == Origin::Registered { UsmKind::Host } else { UsmKind::Device };
        self.insert(Allocation { memory, origin, pool: None, kind, size, device: device.share() })
    }

    /// Takes the allocation that starts at `pointer` off the list.
    pub fn remove(&self, pointer: *const c_void, origin: Origin) -> Result<Allocation<B>> {
        let (mut allocations, start) = (lock(&self.allocations), pointer as usize);
        let found = allocations
            .extract_if(start..=start, |_, it| it.origin == origin)
            .next()
            .map(|it| it.1);
        let code = match origin {
            Origin::Allocated => Code::ERROR_INVALID_MEM_OBJECT,
            _ => Code::ERROR_INVALID_VALUE,
        };
        found.ok_or_else(|| Error::new(code, "no such allocation of the context starts there"))
    }

    /// Frees an allocation, once no command can be using it.
    pub fn free(&self, pointer: *const c_void, origin: Origin) -> Result<()> {
        self.queues.finish()?;
        self.remove(pointer, origin).map(drop)
    }

    /// A file that holds the device USM at `pointer`, with its offset there and the bytes that follow it.
    pub fn share_usm(
        &self,
        pointer: *const c_void,
        origin: Origin,
    ) -> Result<(OwnedFd, usize, usize)> {
        self.queues.finish()?;
        let shared = self.allocation(pointer, |start, it| {
            let skipped = pointer as usize - start;
            (it.origin == origin && it.kind == UsmKind::Device).then(|| {
                it.memory.share().map(|(file, at)| (file, at + skipped, it.size - skipped))
            })
        });
        let stray = || Error::new(Code::ERROR_INVALID_VALUE, "the context has no such device USM");
        shared.flatten().ok_or_else(stray)?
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
