//! Images and samplers, as the OpenCL SPIR-V environment defines them.
//!
//! An image's register holds its index among the launch's images, or a bindless image's handle.

mod bindless;
mod format;
mod sampler;
#[cfg(test)]
mod tests;

use std::{array, ptr};

pub use bindless::{Bindless, HANDLE, Mipmap};
pub use format::{Format, Swizzle};
pub use sampler::Sampler;
use spirv::FPRoundingMode::RTE;

use crate::{Error, Result, code::Register, operations::float, types::Data};

/// Red, green, blue and alpha. Every channel's value fits exactly, an integer's too.
type Colour = [f64; 4];

/// What is read where the value is undefined: nothing that a kernel could be counting on.
const UNDEFINED: Colour = [77.0; 4];

/// An image's type.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shape {
    /// 1, 2 or 3, without an array's layers.
    pub dimensions: u8,
    /// Whether it is an array.
    pub layered: bool,
}

impl Shape {
    /// How many coordinates name a pixel.
    pub(crate) fn coordinates(self) -> u8 {
        self.dimensions + u8::from(self.layered)
    }
}

/// An image in memory.
#[derive(Debug, Clone, Copy)]
pub struct Image {
    /// Its type.
    pub shape: Shape,
    /// What a pixel holds.
    pub format: Format,
    /// Its size, which has no 0. An array's layers follow its last dimension, and what is unused is 1.
    pub extent: [usize; 3],
    /// The address of its first pixel.
    pub start: usize,
    /// The bytes of one step in the second coordinate, and in the third.
    pub pitches: [usize; 2],
}

impl Image {
    fn pixel(&self, at: [i64; 3]) -> Option<*mut u8> {
        let [x, y, z] = at.map(|it| it as usize);
        (x < self.extent[0] && y < self.extent[1] && z < self.extent[2]).then(|| {
            let offset = x * self.format.size() + y * self.pitches[0] + z * self.pitches[1];
            ptr::with_exposed_provenance_mut(self.start + offset)
        })
    }

    /// # Safety
    /// Its memory is valid.
    unsafe fn read(&self, at: [i64; 3]) -> Option<Colour> {
        // SAFETY: the pixel lies within the image, for which the caller vouches.
        self.pixel(at).map(|pixel| unsafe { self.format.read(pixel) })
    }
}

#[derive(Debug, Clone, Copy)]
pub enum Action {
    /// The operand is a sampled image: see [`join`].
    Sample,
    Read,
    Write,
    Size,
    ChannelType,
    ChannelOrder,
}

/// One instruction on an image.
#[derive(Debug, Clone, Copy)]
pub struct Use {
    pub action: Action,
    pub image: Register,
    pub shape: Shape,
    /// The coordinates, of which there are as many as the image has.
    pub at: Register,
    pub float_coordinates: bool,
    /// The level of detail, which only a bindless image has a use for.
    pub level: Register,
    /// The result, or what is written.
    pub value: Register,
    pub data: Data,
}

/// The register of a sampled image, from those of an image and a sampler.
pub fn join(image: u64, sampler: u64) -> u64 {
    image << 8 | sampler
}

impl Use {
    /// # Safety
    /// The memory of each image is valid, and so is a handle.
    #[inline(never)]
    pub unsafe fn run(&self, registers: &mut [u64], images: &[Image]) -> Result<()> {
        let operand = registers[self.image as usize];
        let level = f32::from_bits(registers[self.level as usize] as u32);
        let samples = matches!(self.action, Action::Sample);
        let (image, mipmap) = if operand & HANDLE == 0 {
            let index = if samples { operand >> 8 } else { operand };
            (images.get(index as usize).ok_or(Error::Fault("an image that is none"))?, None)
        } else {
            // SAFETY: the caller vouches for the handle.
            unsafe { Bindless::open(operand, samples) }?
        };
        if image.shape != self.shape {
            return Err(Error::Fault("an image handle of other dimensions"));
        }
        let (format, count) = (&image.format, usize::from(image.shape.coordinates()));
        let mut at = [0; 3];
        let given = registers[self.at as usize..].iter().take(count);
        at.iter_mut().zip(given).for_each(|(to, &from)| *to = from as u32);
        let whole = at.map(|it| i64::from(it.cast_signed()));
        let value = &mut registers[self.value as usize..][..self.data.lanes.into()];
        let colour = match self.action {
            Action::Size => {
                value.iter_mut().zip(image.extent).for_each(|(to, size)| *to = size as u64);
                return Ok(());
            }
            Action::ChannelType | Action::ChannelOrder => {
                let order = matches!(self.action, Action::ChannelOrder);
                value[0] = if order { format.order as u64 } else { format.channel as u64 };
                return Ok(());
            }
            _ if self.data.float == format.is_integer() => {
                return Err(Error::Fault("a colour whose type does not suit the image's format"));
            }
            Action::Write => {
                let pixel = image.pixel(whole).ok_or(Error::Fault("a write outside an image"))?;
                let colour = array::from_fn(|lane| match self.data.float {
                    true => float::widen(value[lane], self.data.bits),
                    false if format.is_signed() => (value[lane] as i32).into(),
                    false => (value[lane] as u32).into(),
                });
                // SAFETY: the pixel lies within the image, for which the caller vouches.
                unsafe { format.write(pixel, colour) };
                return Ok(());
            }
            // SAFETY: the caller vouches for the image.
            Action::Read => unsafe { image.read(whole) }.unwrap_or(UNDEFINED),
            Action::Sample => {
                let sampler = mipmap.map_or_else(|| Sampler::from_bits(operand), |it| it.sampler);
                sampler.check(format, self.float_coordinates)?;
                let at = match self.float_coordinates {
                    true => at.map(f32::from_bits),
                    // What this rounds is outside every image, before and after.
                    false => whole.map(|it| it as f32),
                };
                // SAFETY: the caller vouches for the image.
                unsafe {
                    mipmap.map_or_else(|| sampler.sample(image, at), |it| it.sample(at, level))
                }
            }
        };
        for (to, lane) in value.iter_mut().zip(colour) {
            *to = match self.data.float {
                true => float::narrow(lane, self.data.bits, RTE),
                false => (lane as i64 as u32).into(),
            };
        }
        Ok(())
    }
}
