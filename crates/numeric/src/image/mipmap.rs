//! What a sampler gives at a level of detail.

use std::array;

use fastrand::Rng;
use urcts_kernel::Sampling;

use super::{Accepted, Picture, Point, Texels};

/// How far the weight of a level may be from the fraction of the level of detail.
const WEIGHT_ERROR: f64 = 1.0 / 256.0;

/// An image's levels, and a sampler with normalized coordinates.
#[derive(Debug, Clone, Copy)]
pub struct Mipmap<'a> {
    /// The largest first.
    pub levels: &'a [Picture],
    /// What is done within a level.
    pub settings: Sampling,
    /// Whether two levels are blended, for which the content is tame.
    pub linear: bool,
    /// The least and the greatest level of detail.
    pub clamps: [f32; 2],
}

impl Mipmap<'_> {
    /// The one or two levels that make up a sample, and the weight of the second.
    fn choose(&self, detail: f32) -> ([&Picture; 2], f64) {
        let last = (self.levels.len() - 1) as f32;
        let detail = detail.clamp(self.clamps[0], self.clamps[1]).clamp(0.0, last);
        let detail = if self.linear { detail } else { detail.round() };
        ([detail.floor(), detail.ceil()].map(|it| &self.levels[it as usize]), detail.fract().into())
    }

    /// What the sampler must give, unless that is undefined.
    pub fn sample(&self, texels: Texels, point: Point, detail: f32) -> Option<[Accepted; 4]> {
        let (levels, weight) = self.choose(detail);
        let [finer, coarser] = levels.map(|level| level.sample(texels, self.settings, point));
        let (finer, coarser) = (finer?, coarser?);
        if !self.linear {
            return Some(finer);
        }
        let weights = [-WEIGHT_ERROR, WEIGHT_ERROR].map(|it| (weight + it).clamp(0.0, 1.0));
        let mix = |a: f64, b: f64| weights.map(|weight| (1.0 - weight) * a + weight * b);
        let step = levels[0].blending_error(self.settings, point);
        Some(array::from_fn(|lane| {
            let (a, b) = (finer[lane], coarser[lane]);
            let (low, high) = (mix(a.low, b.low), mix(a.high, b.high));
            Accepted::between(low[0].min(low[1]) - step, high[0].max(high[1]) + step)
        }))
    }

    /// Up to `count` points at which a sample is defined, and does not hang on how it is rounded.
    pub fn points(&self, detail: f32, count: usize, numbers: &mut Rng) -> Vec<Point> {
        let ([finer, coarser], _) = self.choose(detail);
        let is_clear = |point: &Point| {
            let within = |axis: usize| (point[axis] * coarser.extent[axis] as f32).rem_euclid(1.0);
            (0..coarser.shape.axes().into()).all(|axis| (0.1..0.9).contains(&within(axis)))
        };
        let mut points = finer.points(self.settings, false, count, numbers);
        points.retain(|point| self.settings.linear || is_clear(point));
        points
    }
}

#[cfg(test)]
mod tests {
    use urcts_kernel::{Addressing, Scalar, Shape};

    use super::*;
    use crate::image::{Channel, Order, PixelFormat};

    #[test]
    fn a_level_of_detail_is_clamped_and_then_rounded_or_blended() {
        let format = PixelFormat { order: Order::R, channel: Channel::Float };
        let levels = [(4, -1f32), (2, 0.0), (1, 1.0)].map(|(width, value)| {
            let bytes = value.to_le_bytes().repeat(width);
            Picture { format, shape: Shape::Line, extent: [width, 1, 1], bytes }
        });
        let texels = Texels { format, lane: Scalar::F32, embedded: false };
        let settings = Sampling { normalized: true, addressing: Addressing::Repeat, linear: false };
        for (linear, clamps, detail, value) in [
            (false, [0.0, 2.0], 0.625, 0.0),
            (false, [0.0, 3.0], 9.0, 1.0),
            (false, [1.0, 2.0], -1.0, 0.0),
            (true, [0.0, 2.0], 0.25, -0.75),
            (true, [0.0, 1.5], 2.0, 0.5),
        ] {
            let mipmap = Mipmap { levels: &levels, settings, linear, clamps };
            let [red, ..] = mipmap.sample(texels, [0.3, 0.0, 0.0], detail).unwrap();
            let held = [-0.02, 0.0, 0.02].map(|it| red.holds(value + it));
            assert_eq!(held, [false, true, false], "{red} at {detail}");
        }
    }
}
