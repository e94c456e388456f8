//! Estimates of the periodic functions, where floats are too sparse for a polynomial. The angle sum
//! formulas turn the first float's sine and cosine into those of the rest.

use super::SCREENFUL;
use crate::exact::power_of_two;

#[derive(Clone, Copy, PartialEq)]
enum Unit {
    Radian,
    HalfTurn,
}

#[derive(Clone, Copy)]
enum Part {
    Sine,
    Cosine,
    Tangent,
}

/// A periodic function: the unit of its argument, and what each result is.
#[derive(Clone, Copy)]
pub struct Wave(Unit, &'static [Part]);

impl Wave {
    pub fn of(function: &str) -> Option<Self> {
        use {Part::*, Unit::*};
        Some(match function {
            "sin" => Self(Radian, &[Sine]),
            "cos" => Self(Radian, &[Cosine]),
            "tan" => Self(Radian, &[Tangent]),
            "sincos" => Self(Radian, &[Sine, Cosine]),
            "sinpi" => Self(HalfTurn, &[Sine]),
            "cospi" => Self(HalfTurn, &[Cosine]),
            "tanpi" => Self(HalfTurn, &[Tangent]),
            _ => return None,
        })
    }

    /// Nearer zero a polynomial serves, and at whole half turns the results are constant.
    pub fn covers(self, x: f64) -> bool {
        let end = if self.0 == Unit::Radian { f64::INFINITY } else { power_of_two(23) };
        (1.0..end).contains(&x.abs())
    }

    /// Each result, for a screenful of floats from `first` on.
    pub fn rotations(
        self,
        first: f64,
        spacing: f64,
        turns: &mut Turns,
    ) -> impl Iterator<Item = Rotation<'_>> {
        let (Self(unit, parts), steps) = (self, &mut turns.steps);
        if turns.spacing.replace((spacing, unit)) != Some((spacing, unit)) {
            let [sines, cosines] = steps;
            for (at, (sine, cosine)) in sines.iter_mut().zip(cosines).enumerate() {
                (*sine, *cosine) = unit.sincos(at as f64 * spacing);
            }
        }
        let (steps, (sine, cosine)) = (&*steps, unit.sincos(first));
        parts.iter().map(move |part| {
            let (sines, cosines) = ([cosine, sine], [-sine, cosine]);
            let (wave, divisor) = match part {
                Part::Sine => (sines, None),
                Part::Cosine => (cosines, None),
                Part::Tangent => (sines, Some(cosines)),
            };
            Rotation { steps, wave, divisor }
        })
    }
}

impl Unit {
    fn sincos(self, x: f64) -> (f64, f64) {
        match self {
            Self::Radian => core_math::sincos(x),
            Self::HalfTurn => (core_math::sinpi(x), core_math::cospi(x)),
        }
    }
}

/// The sines and the cosines of the multiples of one spacing of floats.
pub struct Turns {
    spacing: Option<(f64, Unit)>,
    steps: [[f64; SCREENFUL]; 2],
}

impl Default for Turns {
    fn default() -> Self {
        Self { spacing: None, steps: [[0.0; SCREENFUL]; 2] }
    }
}

/// A sinusoid or a quotient of two, each as its slope and its value at the first float.
#[derive(Clone, Copy)]
pub struct Rotation<'a> {
    steps: &'a [[f64; SCREENFUL]; 2],
    wave: [f64; 2],
    divisor: Option<[f64; 2]>,
}

impl Rotation<'_> {
    /// NaN where there is no estimate.
    #[inline(always)]
    pub fn value(self, at: usize) -> f64 {
        match self.divisor {
            None => self.sinusoid(self.wave, at),
            Some(divisor) => self.sinusoid(self.wave, at) / self.sinusoid(divisor, at),
        }
    }

    #[inline(always)]
    fn sinusoid(self, [slope, value]: [f64; 2], at: usize) -> f64 {
        let sum = slope * self.steps[0][at % SCREENFUL] + value * self.steps[1][at % SCREENFUL];
        // Its error is absolute, so a small sum has too few good bits.
        if sum.abs() > const { power_of_two(-13) } { sum } else { f64::NAN }
    }
}
