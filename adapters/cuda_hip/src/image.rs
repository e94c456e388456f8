//! Images and samplers, in the conventions of SYCL compilers.
//!
//! An image is one of the driver's arrays, which a kernel gets as a surface object. A sampler is a
//! word of settings, which the kernel's own code applies.

use std::ffi::c_int;

use urcts_adapter_core::{self as core, Error, Native, Result, Sampling};
use urcts_api::{
    ur_image_channel_order_t as Order, ur_image_channel_type_t as Channel, ur_mem_type_t,
    ur_result_t,
};

use crate::{
    device::GpuDevice,
    driver::Driver,
    stream::Stream,
    transfer::{Rows, Staging},
};

/// A driver's calls. The device is current.
pub trait Arrays: Sync {
    /// The handles of a new array and of its surface.
    fn create(&self, shape: &Shape) -> Result<(usize, u64)>;

    /// # Safety
    /// This is the last use of the handles from [`Self::create`].
    unsafe fn destroy(&self, array: usize, surface: u64);

    /// Enqueues a copy of `count` rows of `width` bytes.
    ///
    /// # Safety
    /// The stream is alive, and both sides last until the copy is done.
    unsafe fn copy(
        &self,
        to: Side,
        from: Side,
        width: usize,
        count: usize,
        stream: usize,
    ) -> Result<()>;
}

/// Where rows start.
#[derive(Clone, Copy)]
pub enum Side {
    /// In an array, at a byte, a row and a slice or layer.
    Array(usize, [usize; 3]),
    /// At an address that the driver knows, with a pitch.
    Linear(usize, usize),
}

#[derive(Clone, Copy)]
pub enum Number {
    Unsigned,
    Signed,
    Float,
}

/// An array's format and size.
pub struct Shape {
    pub(crate) number: Number,
    /// Whether a texture turns its integers into fractions.
    pub(crate) normalized: bool,
    pub(crate) channel_bytes: usize,
    pub(crate) channels: usize,
    /// 0 where it has no such dimension. Layers are the last.
    pub(crate) extent: [usize; 3],
    pub(crate) layered: bool,
}

impl Shape {
    /// A surface is read and written raw, so a normalized channel is stored as its integer.
    pub(crate) fn of(image: &core::Image) -> Result<Self> {
        let refused = || {
            let why = "an image has the channels R, RG or RGBA, each of 8, 16 or 32 bits";
            Error::new(ur_result_t::ERROR_UNSUPPORTED_IMAGE_FORMAT, why)
        };
        let channels = match image.format.channelOrder {
            Order::R => 1,
            Order::RG => 2,
            Order::RGBA => 4,
            _ => return Err(refused()),
        };
        let number = match image.format.channelType {
            Channel::UNORM_INT8
            | Channel::UNORM_INT16
            | Channel::UNSIGNED_INT8
            | Channel::UNSIGNED_INT16
            | Channel::UNSIGNED_INT32 => Number::Unsigned,
            Channel::SNORM_INT8
            | Channel::SNORM_INT16
            | Channel::SIGNED_INT8
            | Channel::SIGNED_INT16
            | Channel::SIGNED_INT32 => Number::Signed,
            Channel::HALF_FLOAT | Channel::FLOAT => Number::Float,
            _ => return Err(refused()),
        };
        let [width, second, _] = image.extent;
        let (extent, layered) = match image.kind {
            ur_mem_type_t::IMAGE1D => ([width, 0, 0], false),
            ur_mem_type_t::IMAGE1D_ARRAY => ([width, 0, second], true),
            ur_mem_type_t::IMAGE2D => ([width, second, 0], false),
            kind => (image.extent, kind == ur_mem_type_t::IMAGE2D_ARRAY),
        };
        let normalized = matches!(
            image.format.channelType,
            Channel::UNORM_INT8 | Channel::UNORM_INT16 | Channel::SNORM_INT8 | Channel::SNORM_INT16
        );
        let channel_bytes = image.pixel / channels;
        Ok(Self { number, normalized, channel_bytes, channels, extent, layered })
    }
}

pub struct Image<D: Driver> {
    device: GpuDevice<D>,
    calls: &'static dyn Arrays,
    pub(crate) array: usize,
    /// `None` for a level of a mipmap, which owns the array.
    pub(crate) surface: Option<u64>,
    pixel: usize,
    /// Whether the rows of its commands are layers, which the driver copies one by one.
    row_layers: bool,
}

/// A box of host memory.
#[derive(Clone, Copy)]
pub struct Host {
    pub(crate) start: usize,
    pub(crate) row_pitch: usize,
    pub(crate) slice_pitch: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Read,
    Write,
}

/// The first row and slice of each run of rows that one call copies, and how many rows that is.
fn runs(
    [_, rows, slices]: [usize; 3],
    singly: bool,
) -> impl Iterator<Item = (usize, usize, usize)> {
    let count = if singly { 1 } else { rows };
    (0..slices).flat_map(move |slice| (0..rows).step_by(count).map(move |row| (row, slice, count)))
}

impl<D: Driver> Image<D> {
    pub(crate) fn new(device: GpuDevice<D>, image: &core::Image) -> Result<Self> {
        let (calls, shape) = (device.driver.arrays()?, Shape::of(image)?);
        let (array, surface) = device.while_current(|| calls.create(&shape))?;
        let row_layers = image.kind == ur_mem_type_t::IMAGE1D_ARRAY;
        Ok(Self { device, calls, array, surface: Some(surface), pixel: image.pixel, row_layers })
    }

    /// A level of a mipmap, for copies.
    pub(crate) fn borrowing(
        device: GpuDevice<D>,
        image: &core::Image,
        array: usize,
    ) -> Result<Self> {
        let calls = device.driver.arrays()?;
        Ok(Self { device, calls, array, surface: None, pixel: image.pixel, row_layers: false })
    }

    /// The number of the one device that can reach it.
    pub(crate) fn device(&self) -> c_int {
        self.device.handle
    }

    fn at(&self, [x, y, z]: [usize; 3], byte: usize, row: usize, slice: usize) -> Side {
        let (x, y, z) = (x * self.pixel + byte, y + row, z + slice);
        Side::Array(self.array, if self.row_layers { [x, 0, y] } else { [x, y, z] })
    }

    /// # Safety
    /// The device is current. The image, the memory and the staging last until the copy is done.
    pub(crate) unsafe fn transfer(
        &self,
        (stream, staging): (&Stream<D>, &mut Staging<D>),
        direction: Direction,
        host: Host,
        origin: [usize; 3],
        extent: [usize; 3],
    ) -> Result<()> {
        let (width, raw) = (extent[0] * self.pixel, stream.raw as usize);
        runs(extent, self.row_layers).try_for_each(|(row, slice, count)| {
            let start = host.start + slice * host.slice_pitch + row * host.row_pitch;
            // The image's side of the rows has addresses that count its bytes from 0.
            let inside = |at: usize| self.at(origin, at % width, row + at / width, slice);
            let write = Rows {
                to: 0,
                to_pitch: width,
                from: start,
                from_pitch: host.row_pitch,
                width,
                count,
            };
            let read = Rows {
                to: start,
                to_pitch: host.row_pitch,
                from: 0,
                from_pitch: width,
                width,
                count,
            };
            // SAFETY: the caller vouches for both sides.
            unsafe {
                match direction {
                    Direction::Write => staging.upload(self.device, stream, write, |it| {
                        let from = Side::Linear(it.from, it.from_pitch);
                        self.calls.copy(inside(it.to), from, it.width, it.count, raw)
                    }),
                    Direction::Read => staging.download(self.device, stream, read, |it| {
                        let to = Side::Linear(it.to, it.to_pitch);
                        self.calls.copy(to, inside(it.from), it.width, it.count, raw)
                    }),
                }
            }
        })
    }

    /// # Safety
    /// The device is current, and both images last until the copy is done.
    pub(crate) unsafe fn copy(
        &self,
        stream: &Stream<D>,
        origin: [usize; 3],
        (from, from_origin): (&Self, [usize; 3]),
        extent: [usize; 3],
    ) -> Result<()> {
        runs(extent, self.row_layers || from.row_layers).try_for_each(|(row, slice, count)| {
            let (to, from) = (self.at(origin, 0, row, slice), from.at(from_origin, 0, row, slice));
            // SAFETY: the caller vouches for both images.
            unsafe { self.calls.copy(to, from, extent[0] * self.pixel, count, stream.raw as usize) }
        })
    }
}

impl<D: Driver> Drop for Image<D> {
    fn drop(&mut self) {
        let Some(surface) = self.surface else { return };
        let _ = self.device.while_current(|| {
            // SAFETY: this is the handles' last use.
            unsafe { self.calls.destroy(self.array, surface) };
            Ok(())
        });
    }
}

/// Bit 0 is whether coordinates are normalized, bit 1 the filter, and the rest the addressing mode.
pub struct Sampler(pub(crate) u32);

impl From<Sampling> for Sampler {
    fn from(Sampling { normalized, addressing, filter }: Sampling) -> Self {
        Self(u32::from(normalized) | filter.0 << 1 | addressing.0 << 2)
    }
}

impl Native for Sampler {}
