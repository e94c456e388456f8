//! Which pixels a sampler takes, and how it mixes them.

use spirv::SamplerAddressingMode as Addressing;

use super::{Colour, Format, Image, UNDEFINED};
use crate::{Error, Result};

/// A sampler's settings.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Sampler {
    /// What lies outside the image.
    pub addressing: Addressing,
    /// Whether coordinates run from 0 to 1.
    pub normalized: bool,
    /// Whether it mixes pixels, rather than take the nearest.
    pub linear: bool,
}

impl Sampler {
    /// What its register holds, which fits in a byte.
    pub(crate) fn bits(self) -> u64 {
        (self.addressing as u64) << 2 | u64::from(self.normalized) << 1 | u64::from(self.linear)
    }

    pub(super) fn from_bits(bits: u64) -> Self {
        let addressing = Addressing::from_u32(bits as u32 >> 2 & 7).unwrap_or(Addressing::None);
        Self { addressing, normalized: bits & 2 != 0, linear: bits & 1 != 0 }
    }

    /// Refuses the uses that are undefined.
    pub(super) fn check(self, format: &Format, float_coordinates: bool) -> Result<()> {
        let repeats = matches!(self.addressing, Addressing::Repeat | Addressing::RepeatMirrored);
        if repeats && !self.normalized {
            Err(Error::Fault("a sampler that repeats without normalized coordinates"))
        } else if !float_coordinates && (self.normalized || self.linear) {
            Err(Error::Fault("integer coordinates for a normalized or linear sampler"))
        } else if self.linear && format.is_integer() {
            Err(Error::Fault("a linear filter on integers"))
        } else {
            Ok(())
        }
    }

    /// The two pixels around a coordinate, and the weight of the second.
    fn neighbours(self, coordinate: f32, size: usize) -> ([i64; 2], f64) {
        let folded = match self.addressing {
            Addressing::Repeat => coordinate - coordinate.floor(),
            Addressing::RepeatMirrored => {
                (coordinate - 2.0 * (0.5 * coordinate).round_ties_even()).abs()
            }
            _ => coordinate,
        };
        let scaled = if self.normalized { folded * size as f32 } else { folded };
        let position = f64::from(scaled) - if self.linear { 0.5 } else { 0.0 };
        let (first, size) = (position.floor(), size as i64);
        let pixels = [first as i64, (first as i64).saturating_add(1)];
        let pixels = pixels.map(|pixel| match self.addressing {
            Addressing::Repeat if pixel < 0 => pixel + size,
            Addressing::Repeat if pixel >= size => pixel - size,
            Addressing::ClampToEdge | Addressing::RepeatMirrored => pixel.clamp(0, size - 1),
            _ => pixel,
        });
        (pixels, position - first)
    }

    /// # Safety
    /// The image's memory is valid.
    pub(super) unsafe fn sample(self, image: &Image, at: [f32; 3]) -> Colour {
        let dimensions = usize::from(image.shape.dimensions);
        let mut axes = [([0; 2], 0.0); 3];
        for axis in 0..dimensions {
            axes[axis] = self.neighbours(at[axis], image.extent[axis]);
        }
        if image.shape.layered {
            let last = image.extent[dimensions] as i64 - 1;
            axes[dimensions].0[0] = (at[dimensions].round_ties_even() as i64).clamp(0, last);
        }
        // Each bit of a corner chooses between the neighbours on one axis.
        let colour = |corner: usize| {
            let pixel = [0, 1, 2].map(|axis| axes[axis].0[corner >> axis & 1]);
            // SAFETY: the caller vouches for the image.
            unsafe { image.read(pixel) }.unwrap_or_else(|| match self.addressing {
                Addressing::Clamp => image.format.border(),
                _ => UNDEFINED,
            })
        };
        if !self.linear {
            return colour(0);
        }
        let mut sum = [0.0; 4];
        for corner in 0..1 << dimensions {
            let share = |axis: usize| [1.0 - axes[axis].1, axes[axis].1][corner >> axis & 1];
            let weight: f64 = (0..dimensions).map(share).product();
            sum.iter_mut().zip(colour(corner)).for_each(|(sum, lane)| *sum += weight * lane);
        }
        sum
    }
}
