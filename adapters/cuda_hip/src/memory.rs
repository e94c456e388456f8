//! Buffers and sub-buffers.

use urcts_adapter_core::{Foreign, Memory, Native, Result, UsmKind};
use urcts_api::{ur_mem_flags_t, ur_native_handle_t, ur_result_t};

use crate::{
    calls::{Bits, call},
    device::GpuDevice,
    driver::Driver,
    status::{INVALID_VALUE, NOT_FOUND, Outcome},
    stream::Stream,
    transfer::Rows,
    usm::Allocation,
};

pub struct Buffer<D: Driver> {
    pub start: usize,
    /// `None` for a part of another buffer, and for borrowed memory.
    _allocation: Option<Allocation<D>>,
}

impl<D: Driver> Buffer<D> {
    /// # Safety
    /// `content` has `size` bytes.
    pub unsafe fn new(
        device: GpuDevice<D>,
        kind: UsmKind,
        size: usize,
        content: Option<*mut u8>,
    ) -> Result<Self> {
        let allocation = Allocation::new(device, kind, size)?;
        let start = allocation.start;
        if let Some(content) = content {
            device.while_current(|| {
                let stream = Stream::new(device.driver)?;
                // SAFETY: both last until the stream is finished.
                unsafe {
                    device.driver.copy(Rows::line(start, content as usize, size), stream.raw)
                }?;
                stream.finish()
            })?;
        }
        Ok(Self { start, _allocation: Some(allocation) })
    }

    /// The buffer reaches from the application's address to the end of its allocation.
    pub fn adopt(device: GpuDevice<D>, memory: Foreign) -> Result<(Self, usize)> {
        let (start, mut base, mut size) = (memory.native, D::Address::of(0), 0);
        let invalid = ur_result_t::ERROR_INVALID_MEM_OBJECT;
        // SAFETY: both are writable, and the driver checks the address.
        device.while_current(|| unsafe {
            call!(device.driver, address_range(&mut base, &mut size, Bits::of(start)))
                .reporting(NOT_FOUND, invalid)
                .reporting(INVALID_VALUE, invalid)
        })?;
        let _allocation = memory.owned.then(|| Allocation::adopt(device, base.bits()));
        Ok((Self { start, _allocation }, base.bits() + size - start))
    }
}

impl<D: Driver> Native for Buffer<D> {
    fn native(&self) -> Option<ur_native_handle_t> {
        Some(self.start)
    }
}

impl<D: Driver> Memory for Buffer<D> {
    fn part(&self, _: ur_mem_flags_t, origin: usize, _: usize) -> Result<Self> {
        Ok(Self { start: self.start + origin, _allocation: None })
    }
}
