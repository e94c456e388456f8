//! What a sampler gives at a point, and the points at which to ask.

use std::array;

use fastrand::Rng;
use urcts_kernel::{Addressing, Sampling};

use super::{
    conversion::{Accepted, Texels},
    picture::Picture,
    pixel::Meaning,
};

/// Coordinates as a kernel gives them. An array's layer comes after its last dimension.
pub type Point = [f32; 3];

/// The specification leaves the precision of blending open. Hardware has weights of eight bits.
const WEIGHT_ERROR: f64 = 1.0 / 256.0;

/// A pixel along one axis.
#[derive(Clone, Copy)]
enum Tap {
    Inside(usize),
    Border,
    Undefined,
}

fn tap(index: i64, size: usize, addressing: Addressing) -> Tap {
    let size = size as i64;
    let inside = match addressing {
        _ if (0..size).contains(&index) => index,
        Addressing::None => return Tap::Undefined,
        Addressing::Clamp => return Tap::Border,
        Addressing::ClampToEdge => index.clamp(0, size - 1),
        Addressing::Repeat => index.rem_euclid(size),
        Addressing::MirroredRepeat => {
            index.rem_euclid(2 * size).min((-1 - index).rem_euclid(2 * size))
        }
    };
    Tap::Inside(inside as usize)
}

impl Picture {
    /// The axes that a sampler applies to.
    fn dimensions(&self) -> usize {
        usize::from(self.shape.axes()) - usize::from(self.shape.is_array())
    }

    /// The pixels along `axis` that make up a sample, with their weights.
    fn taps(&self, settings: Sampling, axis: usize, coordinate: f32) -> [(Tap, f64); 2] {
        let (size, coordinate) = (self.extent[axis], f64::from(coordinate));
        if axis >= self.dimensions() {
            let layer = tap(coordinate.round_ties_even() as i64, size, Addressing::ClampToEdge);
            return [(layer, 1.0), (layer, 0.0)];
        }
        let pixels = if settings.normalized { coordinate * size as f64 } else { coordinate };
        let at = |index: f64| tap(index as i64, size, settings.addressing);
        if !settings.linear {
            return [(at(pixels.floor()), 1.0), (at(pixels.floor()), 0.0)];
        }
        let first = (pixels - 0.5).floor();
        let weight = pixels - 0.5 - first;
        [(at(first), 1.0 - weight), (at(first + 1.0), weight)]
    }

    /// What a sampler must give at `point`, unless that is undefined. For a linear one the content is tame.
    pub fn sample(
        &self,
        texels: Texels,
        settings: Sampling,
        point: Point,
    ) -> Option<[Accepted; 4]> {
        let taps: [_; 3] = array::from_fn(|axis| self.taps(settings, axis, point[axis]));
        let corner = |n: usize| {
            let (mut place, mut weight, mut is_border) = ([0; 3], 1.0, false);
            for axis in 0..3 {
                let (tap, share) = taps[axis][n >> axis & 1];
                weight *= share;
                match tap {
                    Tap::Inside(index) => place[axis] = index,
                    Tap::Border => is_border = true,
                    Tap::Undefined => return None,
                }
            }
            Some((if is_border { texels.border() } else { texels.read(self.pixel(place)) }, weight))
        };
        if !settings.linear {
            return corner(0).map(|(texel, _)| texel);
        }
        let error = self.blending_error(settings, point);
        let mut sums = [[-error, error]; 4];
        for n in 0..1 << self.dimensions() {
            let (texel, weight) = corner(n)?;
            for ([low, high], lane) in sums.iter_mut().zip(texel) {
                (*low, *high) = (*low + weight * lane.low, *high + weight * lane.high);
            }
        }
        Some(sums.map(|[low, high]| Accepted::between(low, high)))
    }

    /// What wrong weights can do over the range of the channels, and one step of the coarsest.
    pub(super) fn blending_error(&self, settings: Sampling, point: Point) -> f64 {
        let coarsest =
            self.format.fields().min_by_key(|field| field.bits).expect("it has channels");
        let (range, step) = match self.format.channel.meaning() {
            Meaning::Normalized { signed } => {
                (1.0 + f64::from(signed), 1.0 / coarsest.greatest(signed))
            }
            _ => (2.0, 1.0 / 1024.0),
        };
        let weight_error = |axis: usize| {
            let scale = if settings.normalized { self.extent[axis] as f64 } else { 1.0 };
            WEIGHT_ERROR + (f64::from(point[axis]).abs() + 1.0) * scale * f64::from(f32::EPSILON)
        };
        range * (0..self.dimensions()).map(weight_error).sum::<f64>() + step
    }

    /// Up to `count` points at which a sample is defined: inside, at each edge, and beyond. With
    /// `whole`, they are integers.
    pub fn points(
        &self,
        settings: Sampling,
        whole: bool,
        count: usize,
        numbers: &mut Rng,
    ) -> Vec<Point> {
        let mut point = || array::from_fn(|axis| self.coordinate(settings, whole, axis, numbers));
        let is_defined = |point: &Point| {
            let mut taps = (0..3).flat_map(|axis| self.taps(settings, axis, point[axis]));
            taps.all(|(tap, _)| !matches!(tap, Tap::Undefined))
        };
        (0..4 * count).map(|_| point()).filter(is_defined).take(count).collect()
    }

    /// A point in an array, moved to halfway between two layers.
    pub fn halfway(&self, mut point: Point) -> Point {
        point[self.dimensions()] = point[self.dimensions()].round() + 0.5;
        point
    }

    fn coordinate(&self, settings: Sampling, whole: bool, axis: usize, numbers: &mut Rng) -> f32 {
        if axis >= self.shape.axes().into() {
            return 0.0;
        }
        let size = self.extent[axis] as i64;
        let pixel = match numbers.u8(..8) {
            0 => numbers.i64(-2..2),
            1 => size + numbers.i64(-2..2),
            2 => numbers.i64(-2 * size..3 * size),
            _ => numbers.i64(0..size),
        };
        let is_layer = axis == self.dimensions();
        if whole {
            pixel as f32
        } else if is_layer {
            // Never a tie, so that a fault in those stands apart: see `halfway`.
            pixel as f32 + [0.0, 0.25, 0.4375, -0.4375][numbers.usize(..4)]
        } else if !settings.normalized && !settings.linear && numbers.u8(..4) == 0 {
            // Only here must a device be exact, so only here do points touch a pixel's sides.
            if numbers.bool() {
                pixel as f32
            } else {
                (pixel as f32).next_down().min(pixel as f32 - 1e-6)
            }
        } else {
            // Keep a quarter of a pixel from where the nearest one changes, and off the centres,
            // where the pair to blend does.
            let sixteenths =
                if settings.linear { (9 + numbers.u8(..15)) % 16 } else { numbers.u8(4..=12) };
            let pixels = pixel as f64 + f64::from(sixteenths) / 16.0;
            (if settings.normalized { pixels / size as f64 } else { pixels }) as f32
        }
    }
}
