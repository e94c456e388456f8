//! Estimates of a function at consecutive floats.

use super::SCREENFUL;
use crate::exact::power_of_two;

#[derive(Clone, Copy)]
pub enum Method {
    /// A cubic through four values of the reference.
    Smooth(fn(f64) -> f64),
    /// As `Smooth` near zero. Further out floats are too sparse, and the angle sum formulas serve.
    Sine,
    Cosine,
}

pub enum Estimate<'a> {
    Unknown,
    Nan,
    /// Every result is this zero or infinity.
    Constant(f32),
    /// NaN where there is none.
    Values(&'a [f64; SCREENFUL]),
}

pub struct Estimator {
    values: [f64; SCREENFUL],
    /// The spacing of floats for which `turns` holds.
    spacing: f64,
    /// The sines and the cosines of its multiples.
    turns: [[f64; SCREENFUL]; 2],
}

impl Default for Estimator {
    fn default() -> Self {
        Self { values: [0.0; SCREENFUL], spacing: 0.0, turns: [[0.0; SCREENFUL]; 2] }
    }
}

/// The distance between the nodes of a cubic.
const THIRD: u32 = SCREENFUL as u32 / 3;

impl Estimator {
    /// `first` is a multiple of a screenful, so they all have one sign and one exponent.
    #[inline(always)]
    pub fn estimate(&mut self, method: Method, first: u32) -> Estimate<'_> {
        let at = |offset: u32| f64::from(f32::from_bits(first + offset));
        match method {
            _ if at(0).is_nan() => Estimate::Nan,
            _ if at(0) == 0.0 || at(0).is_infinite() => Estimate::Unknown,
            Method::Smooth(reference) => self.interpolate(|offset| reference(at(offset))),
            Method::Sine if at(0).abs() < 1.0 => {
                self.interpolate(|offset| core_math::sin(at(offset)))
            }
            Method::Cosine if at(0).abs() < 1.0 => {
                self.interpolate(|offset| core_math::cos(at(offset)))
            }
            Method::Sine => {
                self.rotate(core_math::sin(at(0)), core_math::cos(at(0)), at(1) - at(0))
            }
            Method::Cosine => {
                self.rotate(core_math::cos(at(0)), -core_math::sin(at(0)), at(1) - at(0))
            }
        }
    }

    #[inline(always)]
    fn interpolate(&mut self, reference: impl Fn(u32) -> f64) -> Estimate<'_> {
        let nodes @ [a, b, c, d] = [0, 1, 2, 3].map(|node| reference(node * THIRD));
        let all = |test: fn(f64) -> bool| {
            nodes.iter().all(|&it| test(it.abs()) && (it.is_nan() || it.signum() == a.signum()))
        };
        if all(f64::is_nan) {
            return Estimate::Nan;
        }
        if all(|it| it >= power_of_two(129)) || all(|it| it < power_of_two(-170)) {
            return Estimate::Constant(a as f32);
        }
        let (first, second, third) =
            (b - a, (c - 2.0 * b + a) / 2.0, (d - a + 3.0 * (b - c)) / 6.0);
        let cubic = |offset: i32| {
            let t = f64::from(offset) * (1.0 / f64::from(THIRD));
            a + t * (first + (t - 1.0) * (second + (t - 2.0) * third))
        };
        // A cubic is furthest out between its outer nodes.
        let least = nodes.iter().fold(f64::INFINITY, |least, it| least.min(it.abs()));
        let fits = |offset: u32| {
            (cubic(offset as i32) - reference(offset)).abs() <= least * power_of_two(-35)
        };
        if !(all(|it| it > 0.0 && it < power_of_two(128))
            && fits(THIRD * 2 / 5)
            && fits(THIRD * 13 / 5))
        {
            return Estimate::Unknown;
        }
        for offset in 0..SCREENFUL {
            self.values[offset] = cubic(offset as i32);
        }
        Estimate::Values(&self.values)
    }

    /// The sinusoid with this `value` and `slope` at the first float.
    #[inline(always)]
    fn rotate(&mut self, value: f64, slope: f64, spacing: f64) -> Estimate<'_> {
        let [sines, cosines] = &mut self.turns;
        if std::mem::replace(&mut self.spacing, spacing) != spacing {
            for (offset, turn) in sines.iter_mut().zip(cosines.iter_mut()).enumerate() {
                (*turn.0, *turn.1) = core_math::sincos(offset as f64 * spacing);
            }
        }
        for at in 0..SCREENFUL {
            // Its error is absolute, so a small sum has too few good bits.
            let sum = value * cosines[at] + slope * sines[at];
            self.values[at] = if sum.abs() > power_of_two(-16) { sum } else { f64::NAN };
        }
        Estimate::Values(&self.values)
    }
}
