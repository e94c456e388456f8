//! Copies that keep their place in a stream.
//!
//! The drivers' asynchronous copies are so only between a device and memory that they know. They may
//! read pageable memory before earlier work has written it, or block until that work is done. So the
//! host's part of a copy is a callback in the stream, which hands over in pinned memory.

use std::{ffi::c_uint, ptr};

use urcts_adapter_core::{Result, UsmKind};

use crate::{
    calls::{Bits, both, call},
    device::GpuDevice,
    driver::Driver,
    status::{INVALID_VALUE, Outcome},
    stream::Stream,
    usm::Allocation,
};

/// The size of a queue's pinned memory.
const STAGING: usize = 2 << 20;

/// Where memory is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Residence {
    /// In the host, and unknown to the driver.
    Pageable,
    Pinned,
    Device,
}

impl Residence {
    pub(crate) fn of<D: Driver>(driver: &D, address: usize) -> Result<Self> {
        let attribute = both!(CU_POINTER_ATTRIBUTE_MEMORY_TYPE, HIP_POINTER_ATTRIBUTE_MEMORY_TYPE);
        let mut kind: c_uint = 0;
        let place = (&raw mut kind).cast();
        // SAFETY: the attribute is an `unsigned`, and any address may be asked about.
        let known =
            unsafe { call!(driver, pointer_attribute(place, attribute, Bits::of(address))) };
        known.unless(&[INVALID_VALUE])?.map_or(Ok(Self::Pageable), |()| driver.residence(kind))
    }
}

/// A copy of `count` rows of `width` bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Rows {
    pub(crate) to: usize,
    pub(crate) to_pitch: usize,
    pub(crate) from: usize,
    pub(crate) from_pitch: usize,
    pub(crate) width: usize,
    pub(crate) count: usize,
}

impl Rows {
    pub(crate) fn line(to: usize, from: usize, width: usize) -> Self {
        Self { to, to_pitch: width, from, from_pitch: width, width, count: 1 }
    }

    /// The same copy, in pieces of at most `limit` bytes.
    fn pieces(self, limit: usize) -> impl Iterator<Item = Self> {
        let step = (limit / self.width).max(1);
        (0..self.count).step_by(step).flat_map(move |row| {
            (0..self.width).step_by(limit).map(move |column| Self {
                to: self.to + row * self.to_pitch + column,
                from: self.from + row * self.from_pitch + column,
                width: limit.min(self.width - column),
                count: step.min(self.count - row),
                ..self
            })
        })
    }

    /// The copy to packed memory at `middle`, and the one from there.
    fn through(self, middle: usize) -> (Self, Self) {
        let first = Self { to: middle, to_pitch: self.width, ..self };
        (first, Self { from: middle, from_pitch: self.width, ..self })
    }

    /// # Safety
    /// The host can reach both sides until the stream has come this far.
    unsafe fn on_host<D: Driver>(self, stream: &Stream<D>) -> Result<()> {
        stream.on_host(move || {
            for row in 0..self.count {
                let (to, from) = (self.to + row * self.to_pitch, self.from + row * self.from_pitch);
                // SAFETY: the caller vouches for the rows.
                unsafe { ptr::copy(from as *const u8, to as *mut u8, self.width) };
            }
        })
    }
}

/// One stream's pinned memory, made at first need. The stream's order keeps its uses apart.
pub struct Staging<D: Driver>(Option<Allocation<D>>);

impl<D: Driver> Staging<D> {
    pub(crate) fn new() -> Self {
        Self(None)
    }

    fn start(&mut self, device: GpuDevice<D>) -> Result<usize> {
        let memory =
            self.0.take().map_or_else(|| Allocation::new(device, UsmKind::Host, STAGING), Ok)?;
        Ok(self.0.insert(memory).start)
    }

    /// Enqueues a copy that is not empty. The device must be current.
    ///
    /// # Safety
    /// Both sides and `self` last until the stream has come this far.
    pub(crate) unsafe fn copy(
        &mut self,
        device: GpuDevice<D>,
        stream: &Stream<D>,
        mut rows: Rows,
    ) -> Result<()> {
        if rows.to_pitch == rows.width && rows.from_pitch == rows.width {
            rows = Rows::line(rows.to, rows.from, rows.width * rows.count);
        }
        let (driver, on_device) = (device.driver, Residence::Device);
        // SAFETY: the caller vouches for the memory, and the host touches only its own.
        unsafe {
            let direct = |rows| driver.copy(rows, stream.raw);
            if Residence::of(driver, rows.to)? == on_device {
                self.upload(device, stream, rows, direct)
            } else if Residence::of(driver, rows.from)? == on_device {
                self.download(device, stream, rows, direct)
            } else {
                rows.on_host(stream)
            }
        }
    }

    /// A copy to the device, for which `direct` is given only sources that the driver knows.
    ///
    /// # Safety
    /// As for [`Self::copy`].
    pub(crate) unsafe fn upload(
        &mut self,
        device: GpuDevice<D>,
        stream: &Stream<D>,
        rows: Rows,
        direct: impl Fn(Rows) -> Result<()>,
    ) -> Result<()> {
        if Residence::of(device.driver, rows.from)? != Residence::Pageable {
            return direct(rows);
        }
        let middle = self.start(device)?;
        rows.pieces(STAGING).map(|piece| piece.through(middle)).try_for_each(|(first, second)| {
            // SAFETY: both sides of the first step are the host's, and the caller vouches for them.
            unsafe { first.on_host(stream) }.and_then(|()| direct(second))
        })
    }

    /// A copy from the device, for which `direct` is given only destinations that the driver knows.
    ///
    /// # Safety
    /// As for [`Self::copy`].
    pub(crate) unsafe fn download(
        &mut self,
        device: GpuDevice<D>,
        stream: &Stream<D>,
        rows: Rows,
        direct: impl Fn(Rows) -> Result<()>,
    ) -> Result<()> {
        if Residence::of(device.driver, rows.to)? != Residence::Pageable {
            return direct(rows);
        }
        let middle = self.start(device)?;
        rows.pieces(STAGING).map(|piece| piece.through(middle)).try_for_each(|(first, second)| {
            // SAFETY: both sides of the second step are the host's, and the caller vouches for them.
            direct(first).and_then(|()| unsafe { second.on_host(stream) })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bytes(rows: Rows) -> impl Iterator<Item = (usize, usize)> {
        (0..rows.count).flat_map(move |row| {
            let (to, from) = (rows.to + row * rows.to_pitch, rows.from + row * rows.from_pitch);
            (to..to + rows.width).zip(from..)
        })
    }

    #[test]
    fn pieces_fit_and_copy_each_byte_once() {
        for (width, count) in (1..20).flat_map(|width| (1..10).map(move |count| (width, count))) {
            let whole = Rows { to: 1000, to_pitch: 23, from: 7, from_pitch: 31, width, count };
            assert!(whole.pieces(8).all(|piece| piece.width * piece.count <= 8), "{whole:?}");
            assert!(whole.pieces(8).flat_map(bytes).eq(bytes(whole)), "{whole:?}");
        }
    }
}
