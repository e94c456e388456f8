//! A vectorised first pass over the results of a full run.
//!
//! It accepts only results that are right, and whose error is below the largest so far. Every other
//! goes to the oracle, so the verdict and the largest error are the same as without it.
//!
//! [`sweep`] is for all floats in their order, and [`lanes`] for arguments that have no order.

mod elementary;
mod functions;
mod lanes;
mod pair;
mod pieces;
pub mod proof;
mod simd;
mod sweep;
#[cfg(test)]
mod tests;
mod wave;

use std::ops::Range;

use urcts_kernel::{Rounding, Scalar};

use self::{functions::Estimator, lanes::Lanes, wave::Turns, wave::Wave};
use crate::{Battery, Inputs, exact::power_of_two, format::Format, operation::Operation};

/// How many consecutive floats are screened at a time.
pub const SCREENFUL: usize = 1024;
/// No estimate of a half or a float is further than this from the reference, in ULP.
const UNCERTAINTY: f64 = power_of_two(-11);

/// How an operation's results are estimated.
#[derive(Clone, Copy)]
pub enum Screen {
    /// From a few claims of its oracle. It has one `f32` argument. Only [`proof`] shows this to be sound.
    Sweep(Option<Wave>),
    /// From the arguments of each lane, for a bound in ULP. Zero is correctly rounded.
    Function(Estimator, f64),
    /// As a conversion with this rounding, which may saturate.
    Conversion(Rounding, bool),
}

impl Screen {
    /// What every function of one float gets, unless it has another. Its results have 32 bits.
    pub fn of_one_float(battery: &Battery) -> Option<Self> {
        let suits = battery.arguments().eq([Scalar::F32])
            && battery.results().all(|it| matches!(it, Scalar::F32 | Scalar::I32));
        suits.then_some(Self::Sweep(None))
    }

    /// For the maths function `name`, if it has one on such `arguments`.
    pub fn of_function(name: &str, arguments: &[Format], ulps: f64) -> Option<Self> {
        match *arguments {
            // The argument of `nan` is the bits of a float.
            [Format { scalar: Scalar::F32 | Scalar::U32, .. }] => Some(Self::Sweep(Wave::of(name))),
            // All halves are too few to need it.
            [Format { scalar: Scalar::F16, .. }] | [] => None,
            [first, ..] => Self::of_lanes(name, first.scalar, ulps),
        }
    }

    /// Likewise, but always from the arguments of each lane.
    pub fn of_lanes(name: &str, scalar: Scalar, ulps: f64) -> Option<Self> {
        Some(Self::Function(functions::estimator(name, scalar)?, ulps))
    }

    /// For a conversion from any type that a double can hold.
    pub fn of_conversion(
        [from, to]: [Format; 2],
        rounding: Option<Rounding>,
        saturates: bool,
    ) -> Option<Self> {
        let usual = if to.scalar.is_float() { to.rounding } else { Rounding::Zero };
        (from.scalar.is_float() || from.bits() < 64)
            .then_some(Self::Conversion(rounding.unwrap_or(usual), saturates))
    }
}

/// The largest error of earlier rounds, and the bits of the first argument that gave it.
#[derive(Clone, Copy, Default)]
pub struct Record {
    pub error: f64,
    pub argument: u64,
}

impl Record {
    /// How far from its estimate a half or a float may be, in ULP, and still be of no interest.
    fn limit(self, ulps: f64) -> f64 {
        ulps.min(self.error) - 2.0 * UNCERTAINTY
    }
}

/// The results of one launch, and what they answer.
pub struct Sample<'a> {
    pub battery: &'a Battery,
    pub operation: &'a Operation,
    pub inputs: &'a Inputs<'a>,
    pub results: &'a [&'a [u8]],
    pub record: Record,
}

/// One thread's working memory.
#[derive(Default)]
pub struct Screener {
    turns: Turns,
    lanes: Lanes,
}

impl Screener {
    /// Visits those of the `lanes` that may be wrong, or may beat the record.
    pub fn sift(&mut self, sample: &Sample<'_>, lanes: Range<usize>, mut visit: impl FnMut(usize)) {
        // The estimates know only the claims that hold where arithmetic rounds to nearest.
        let is_usual = sample.battery.results.iter().all(|it| it.rounding == Rounding::Nearest);
        let mut start = lanes.start;
        while let Some(screen) = sample.operation.screen
            && is_usual
            && sample.operation.ignores_width()
            && start + SCREENFUL <= lanes.end
        {
            let mut doubts = [false; SCREENFUL];
            match screen {
                Screen::Sweep(wave) => {
                    sweep::doubt(sample, wave, start, &mut self.turns, &mut doubts);
                }
                Screen::Function(estimator, ulps) => {
                    self.lanes.doubt_function(sample, (estimator, ulps), start, &mut doubts);
                }
                Screen::Conversion(rounding, saturates) => {
                    self.lanes.doubt_conversion(sample, (rounding, saturates), start, &mut doubts);
                }
            }
            for (some, first) in doubts.as_chunks::<16>().0.iter().zip((start..).step_by(16)) {
                if u128::from_le_bytes(some.map(u8::from)) != 0 {
                    (0..16).filter(|&at| some[at]).for_each(|at| visit(first + at));
                }
            }
            start += SCREENFUL;
        }
        (start..lanes.end).for_each(visit);
    }
}
