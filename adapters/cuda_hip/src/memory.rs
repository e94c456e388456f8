//! Buffers, sub-buffers, and images as memory objects.

use urcts_adapter_core::{self as core, Error, Foreign, HostData, Memory, Native, Result, UsmKind};
use urcts_api::{ur_mem_flags_t, ur_native_handle_t, ur_result_t};

use crate::{
    calls::{Bits, call},
    device::GpuDevice,
    driver::Driver,
    image::{Direction, Host, Image},
    status::{INVALID_VALUE, NOT_FOUND, Outcome},
    stream::Stream,
    transfer::{Rows, Staging},
    usm::Allocation,
};

pub enum GpuMemory<D: Driver> {
    Buffer(Buffer<D>),
    Image(Image<D>),
}

pub struct Buffer<D: Driver> {
    start: usize,
    /// `None` for a part of another buffer, and for borrowed memory.
    _allocation: Option<Allocation<D>>,
}

impl<D: Driver> Buffer<D> {
    /// # Safety
    /// `content` has `size` bytes.
    pub(crate) unsafe fn new(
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
    pub(crate) fn adopt(device: GpuDevice<D>, memory: Foreign) -> Result<(Self, usize)> {
        let (start, mut base, mut size) = (memory.native(), D::Address::of(0), 0);
        let invalid = ur_result_t::ERROR_INVALID_MEM_OBJECT;
        // SAFETY: both are writable, and the driver checks the address.
        device.while_current(|| unsafe {
            call!(device.driver, address_range(&mut base, &mut size, Bits::of(start)))
                .reporting(NOT_FOUND, invalid)
                .reporting(INVALID_VALUE, invalid)
        })?;
        let _allocation = memory.is_owned().then(|| Allocation::adopt(device, base.bits()));
        Ok((Self { start, _allocation }, base.bits() + size - start))
    }
}

impl<D: Driver> GpuMemory<D> {
    /// # Safety
    /// `content` covers the image at its pitches.
    pub(crate) unsafe fn new_image(
        device: GpuDevice<D>,
        description: &core::Image,
        content: Option<HostData>,
    ) -> Result<Self> {
        let image = Image::new(device, description)?;
        if let Some(HostData { pointer, row_pitch, slice_pitch }) = content {
            let host = Host { start: pointer as usize, row_pitch, slice_pitch };
            device.while_current(|| {
                let (stream, mut staging) = (Stream::new(device.driver)?, Staging::new());
                let (through, extent) = ((&stream, &mut staging), description.extent);
                // SAFETY: everything lasts until the stream is finished.
                unsafe { image.transfer(through, Direction::Write, host, [0; 3], extent) }
                    .and(stream.finish())
            })?;
        }
        Ok(Self::Image(image))
    }

    /// A buffer's address.
    pub(crate) fn start(&self) -> Result<usize> {
        let Self::Buffer(buffer) = self else {
            return Err(ur_result_t::ERROR_INVALID_MEM_OBJECT.into());
        };
        Ok(buffer.start)
    }

    /// The image, which only the device that holds it can use.
    pub(crate) fn image(&self, device: GpuDevice<D>) -> Result<&Image<D>> {
        match self {
            Self::Image(image) if image.device() == device.handle => Ok(image),
            Self::Image(_) => Err(Error::new(
                ur_result_t::ERROR_UNSUPPORTED_FEATURE,
                "an image is on its context's first device, and no other can use it",
            )),
            Self::Buffer(_) => Err(ur_result_t::ERROR_INVALID_MEM_OBJECT.into()),
        }
    }

    /// What a kernel gets for it.
    pub(crate) fn argument(&self, device: GpuDevice<D>) -> Result<u64> {
        match self {
            Self::Buffer(buffer) => Ok(buffer.start as u64),
            Self::Image(_) => {
                Ok(self.image(device)?.surface.ok_or(ur_result_t::ERROR_INVALID_MEM_OBJECT)?)
            }
        }
    }
}

impl<D: Driver> Native for GpuMemory<D> {
    fn native(&self) -> Option<ur_native_handle_t> {
        Some(match self {
            Self::Buffer(buffer) => buffer.start,
            Self::Image(image) => image.array,
        })
    }
}

impl<D: Driver> Memory for GpuMemory<D> {
    fn part(&self, _: ur_mem_flags_t, origin: usize, _: usize) -> Result<Self> {
        Ok(Self::Buffer(Buffer { start: self.start()? + origin, _allocation: None }))
    }
}
