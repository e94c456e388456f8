//! Allocations: device memory, pinned host memory and managed memory.

use std::{ffi::c_void, ptr};

use urcts_adapter_core::{Error, Result, Usm, UsmKind};
use urcts_api::ur_result_t;

use crate::{
    calls::{Bits, both, call},
    device::GpuDevice,
    driver::Driver,
    status::{OUT_OF_MEMORY, Outcome},
};

/// A device's large page.
const LARGEST_ALIGNMENT: usize = 2 << 20;

pub struct Allocation<D: Driver> {
    device: GpuDevice<D>,
    kind: UsmKind,
    /// What the driver gave.
    base: usize,
    /// The first aligned address.
    pub(crate) start: usize,
}

impl<D: Driver> Allocation<D> {
    pub(crate) fn new(device: GpuDevice<D>, kind: UsmKind, size: usize) -> Result<Self> {
        let (driver, mut address, mut host) = (device.driver, D::Address::of(0), ptr::null_mut());
        let pinned = both!(CU_MEMHOSTALLOC_PORTABLE, hipHostMallocPortable)
            | both!(CU_MEMHOSTALLOC_DEVICEMAP, hipHostMallocMapped);
        let global = both!(CU_MEM_ATTACH_GLOBAL, hipMemAttachGlobal);
        // SAFETY: both places are writable.
        device.while_current(|| unsafe {
            match kind {
                UsmKind::Host => call!(driver, host_allocate(&mut host, size, pinned))
                    .reporting(OUT_OF_MEMORY, ur_result_t::ERROR_OUT_OF_HOST_MEMORY),
                UsmKind::Device => call!(driver, device_allocate(&mut address, size)),
                UsmKind::Shared => call!(driver, managed_allocate(&mut address, size, global)),
            }
        })?;
        let base = if kind == UsmKind::Host { host as usize } else { address.bits() };
        Ok(Self { device, kind, base, start: base })
    }

    /// Neither API takes an alignment, so one beyond its own is met with room to spare.
    pub(crate) fn aligned(
        device: GpuDevice<D>,
        kind: UsmKind,
        size: usize,
        alignment: usize,
    ) -> Result<Self> {
        if alignment > LARGEST_ALIGNMENT {
            let why = format!("the alignment {alignment} is over {LARGEST_ALIGNMENT}");
            return Err(Error::new(ur_result_t::ERROR_INVALID_VALUE, why));
        }
        if alignment <= D::FAMILY.allocation_alignment as usize {
            return Self::new(device, kind, size);
        }
        let mut roomy = Self::new(device, kind, size + alignment - 1)?;
        roomy.start = roomy.base.next_multiple_of(alignment);
        Ok(roomy)
    }

    /// Takes over the application's device memory.
    pub(crate) fn adopt(device: GpuDevice<D>, base: usize) -> Self {
        Self { device, kind: UsmKind::Device, base, start: base }
    }
}

impl<D: Driver> Usm for Allocation<D> {
    fn pointer(&self) -> *mut c_void {
        self.start as *mut c_void
    }
}

impl<D: Driver> Drop for Allocation<D> {
    fn drop(&mut self) {
        let driver = self.device.driver;
        // SAFETY: the driver gave the address, and this is its last use.
        let _ = self.device.while_current(|| unsafe {
            match self.kind {
                UsmKind::Host => call!(driver, host_free(Bits::of(self.base))),
                _ => call!(driver, device_free(Bits::of(self.base))),
            }
        });
    }
}
