//! The host's model of an image.

use std::ops::Range;

use fastrand::Rng;
use urcts_kernel::Shape;

use super::pixel::{Field, Meaning, PixelFormat};
use crate::format::Format;

/// A pixel's coordinates. An array's layer comes after its last dimension, and the rest are 0.
pub type Coordinates = [usize; 3];

/// What floating-point channels hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Content {
    /// Any bits.
    Wild,
    /// Normal numbers from -1 to 1, which any device blends and moves alike.
    Tame,
}

/// An image's pixels, with no room between rows or slices.
#[derive(Debug, Clone)]
#[allow(missing_docs, reason = "named after what they hold")]
pub struct Picture {
    pub format: PixelFormat,
    pub shape: Shape,
    pub extent: [usize; 3],
    pub bytes: Vec<u8>,
}

fn random_code(meaning: Meaning, field: Field, content: Content, numbers: &mut Rng) -> u32 {
    let (drawn, all, top) = (numbers.u64(..), field.mask(), field.mask() / 2 + 1);
    let mut one_of = |codes: &[u32]| codes[numbers.usize(..codes.len())];
    match (meaning, content) {
        (Meaning::Real(stored), Content::Tame) => {
            let magnitude = 0.01 + 0.99 * f64::from(drawn as u32) / f64::from(u32::MAX);
            Format::from(stored).encode(magnitude) as u32 | one_of(&[0, top])
        }
        _ if drawn >> 61 != 0 => drawn as u32 & all,
        (Meaning::Real(stored), _) => {
            let infinity = Format::from(stored).encode(f64::INFINITY) as u32;
            one_of(&[0, 1, infinity - 1, infinity, top - 1]) | one_of(&[0, top])
        }
        _ => one_of(&[0, 1, top - 1, top, top + 1, all]),
    }
}

impl Picture {
    /// Random channels, of which some are the limits and special values of their type.
    pub fn random(
        format: PixelFormat,
        shape: Shape,
        extent: [usize; 3],
        content: Content,
        numbers: &mut Rng,
    ) -> Self {
        let (size, meaning) = (format.size(), format.channel.meaning());
        let fields = Vec::from_iter(format.fields());
        let mut bytes = vec![0; extent.iter().product::<usize>() * size];
        for place in bytes.chunks_exact_mut(size) {
            let code =
                |&it: &Field| u128::from(random_code(meaning, it, content, numbers)) << it.shift;
            place.copy_from_slice(&fields.iter().map(code).sum::<u128>().to_le_bytes()[..size]);
        }
        Self { format, shape, extent, bytes }
    }

    /// The number of pixels.
    pub fn count(&self) -> usize {
        self.extent.iter().product()
    }

    /// The place of the pixel that is so many from the first.
    pub fn place(&self, index: usize) -> Coordinates {
        let [width, height, _] = self.extent;
        [index % width, index / width % height, index / width / height]
    }

    /// Where a pixel is among the bytes.
    pub fn span(&self, [x, y, z]: Coordinates) -> Range<usize> {
        let start = (x + self.extent[0] * (y + self.extent[1] * z)) * self.format.size();
        start..start + self.format.size()
    }

    /// A pixel's bits.
    pub fn pixel(&self, at: Coordinates) -> u128 {
        let (mut bytes, span) = ([0; 16], self.span(at));
        bytes[..span.len()].copy_from_slice(&self.bytes[span]);
        u128::from_le_bytes(bytes)
    }

    /// Every pixel if there are no more than `most`, and otherwise the corners and about so many others.
    /// Each comes once, in a random order.
    pub fn places(&self, most: usize, numbers: &mut Rng) -> Vec<Coordinates> {
        let mut places = Vec::from_iter(match self.count() {
            count if count <= most => (0..count).map(|it| self.place(it)).collect(),
            count => {
                let corner = |n: usize| [0, 1, 2].map(|d| (n >> d & 1) * (self.extent[d] - 1));
                let others = (0..most).map(|_| self.place(numbers.usize(..count)));
                std::collections::BTreeSet::from_iter((0..8).map(corner).chain(others))
            }
        });
        numbers.shuffle(&mut places);
        places
    }

    /// Copies a box of `region` pixels from `source` at `from`, to `to`.
    pub fn paste(&mut self, to: Coordinates, source: &Self, from: Coordinates, region: [usize; 3]) {
        let length = region[0] * self.format.size();
        for (y, z) in (0..region[2]).flat_map(|z| (0..region[1]).map(move |y| (y, z))) {
            let start = |it: &Self, at: Coordinates| it.span([at[0], at[1] + y, at[2] + z]).start;
            let (to, from) = (start(self, to), start(source, from));
            self.bytes[to..][..length].copy_from_slice(&source.bytes[from..][..length]);
        }
    }

    /// The places at which `other`, of the same format and extent, has another colour.
    pub fn differences(&self, other: &Self) -> impl Iterator<Item = Coordinates> {
        let suspects = if self.bytes == other.bytes { 0 } else { self.count() };
        let places = (0..suspects).map(|index| self.place(index));
        places.filter(|&at| !self.format.agree(self.pixel(at), other.pixel(at)))
    }
}
