//! The formats, sizes and levels of bindless images.

use std::fmt;

use fastrand::Rng;
use urcts_api::{ur_image_channel_order_t as Order, *};

use crate::{
    outcome::Step,
    suites::{
        Cx,
        rig::image::{CHANNELS, Image},
    },
};

/// An image and its number of levels.
#[derive(Clone, Copy)]
pub struct Shape {
    /// The first level.
    pub image: Image,
    pub levels: u32,
}

/// 1, 2 or 3.
pub fn dimensions(image: &Image) -> usize {
    match image.kind {
        ur_mem_type_t::IMAGE1D => 1,
        ur_mem_type_t::IMAGE2D => 2,
        _ => 3,
    }
}

impl From<Image> for Shape {
    fn from(image: Image) -> Self {
        Self { image, levels: 1 }
    }
}

impl Shape {
    /// An image of each format like each of `kinds`, with random sizes. Half of the mipmaps go down
    /// to one pixel.
    pub fn spread(kinds: &[Image], mipmaps: bool, numbers: &mut Rng) -> Vec<Self> {
        let mut all = Vec::new();
        for kind in kinds {
            let used = dimensions(kind);
            for (order, count) in [(Order::R, 1), (Order::RG, 2), (Order::RGBA, 4)] {
                for (channel, bytes) in CHANNELS {
                    let mut image = kind.with_format(order, channel, count * bytes);
                    image.extent[..used].fill_with(|| numbers.usize(2..=[150, 36, 12][used - 1]));
                    let most = image.extent.iter().fold(1, |most, it| most.max(it.ilog2() + 1));
                    let levels = if numbers.bool() { most } else { numbers.u32(2..=most) };
                    all.push(Self { image, levels: if mipmaps { levels } else { 1 } });
                }
            }
        }
        all
    }

    /// Each size is halved and rounded down, but not below 1, as in CUDA and OpenCL.
    pub fn level(&self, level: u32) -> Image {
        Image { extent: self.image.extent.map(|size| (size >> level).max(1)), ..self.image }
    }

    pub(super) fn describe(&self, cx: &Cx) -> Step<([ur_image_format_t; 1], [ur_image_desc_t; 1])> {
        let (format, [it]) = self.image.describe(cx, [0; 2])?;
        let size = |at: usize| self.image.extent[at] * usize::from(at < dimensions(&self.image));
        let (height, depth, levels) = (size(1), size(2), self.levels);
        Ok((format, [ur_image_desc_t { height, depth, arraySize: 0, numMipLevel: levels, ..it }]))
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.levels {
            1 => self.image.fmt(f),
            levels => write!(f, "{}, {levels} levels", self.image),
        }
    }
}
