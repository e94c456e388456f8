//! The USM that a context knows of.

use std::{ffi::c_void, os::fd::OwnedFd, sync::Arc};

use urcts_api::{ur_device_info_t as Info, ur_result_t as Code, *};

use crate::{
    Backend, Context, Error, Result, Usm, UsmKind, context::ContextState, device::DeviceObject,
    lock, pool::PoolObject,
};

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

impl<B: Backend> ContextState<B> {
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
