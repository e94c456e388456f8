//! Virtual ranges, and the physical memory behind them.

use std::ffi::c_int;

use urcts_adapter_core::{Change, Result};

/// A driver's calls. Addresses are shared by all its devices.
pub trait VirtualMemory: Sync {
    /// The least and the recommended.
    fn granularity(&self, device: c_int) -> Result<(usize, usize)>;

    /// The handle of new physical memory.
    fn create(&self, device: c_int, size: usize) -> Result<u64>;

    /// # Safety
    /// This is the last use of a handle from [`Self::create`].
    unsafe fn release(&self, physical: u64);

    /// The start of a new range. `hint` is 0 or a multiple of the granularity.
    fn reserve(&self, hint: usize, size: usize) -> Result<usize>;

    /// Changes a range for `devices`.
    ///
    /// # Safety
    /// Nothing uses the range in a way that the change forbids.
    unsafe fn change(
        &self,
        devices: &[c_int],
        start: usize,
        size: usize,
        change: Change<'_, Physical>,
    ) -> Result<()>;
}

pub struct Physical {
    calls: &'static dyn VirtualMemory,
    pub handle: u64,
}

impl Physical {
    pub fn new(calls: &'static dyn VirtualMemory, device: c_int, size: usize) -> Result<Self> {
        Ok(Self { calls, handle: calls.create(device, size)? })
    }
}

impl Drop for Physical {
    fn drop(&mut self) {
        // SAFETY: this is the handle's last use.
        unsafe { self.calls.release(self.handle) };
    }
}
