//! Virtual ranges, and the physical memory behind them.

use std::ffi::c_int;

use urcts_adapter_core::{Change, Error, Result};
use urcts_api::ur_result_t;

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

/// The driver maps an allocation only as a whole, so each page is one.
pub struct Physical {
    calls: &'static dyn VirtualMemory,
    page: usize,
    handles: Vec<u64>,
}

impl Physical {
    pub(crate) fn new(
        calls: &'static dyn VirtualMemory,
        device: c_int,
        size: usize,
    ) -> Result<Self> {
        let mut physical = Self { calls, page: calls.granularity(device)?.0, handles: Vec::new() };
        for _ in 0..size / physical.page {
            physical.handles.push(calls.create(device, physical.page)?);
        }
        Ok(physical)
    }

    /// The size of a page, and the handles of those in a range that lies within it.
    pub(crate) fn pages(&self, offset: usize, size: usize) -> Result<(usize, &[u64])> {
        if size == 0 || !offset.is_multiple_of(self.page) || !size.is_multiple_of(self.page) {
            let why = format!("the range is not whole pages of {} bytes", self.page);
            return Err(Error::new(ur_result_t::ERROR_INVALID_VALUE, why));
        }
        Ok((self.page, &self.handles[offset / self.page..][..size / self.page]))
    }
}

impl Drop for Physical {
    fn drop(&mut self) {
        // SAFETY: this is the handles' last use.
        self.handles.iter().for_each(|&handle| unsafe { self.calls.release(handle) });
    }
}
