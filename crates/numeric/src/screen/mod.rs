//! A vectorised first pass over a sweep of a unary `f32` function.
//!
//! Consecutive floats are close together, so a few values of the exact reference give good estimates for
//! a thousand. A result that is close enough to its estimate is right, and every other goes to the
//! exact reference. Nothing but [`proof`] shows that the estimates are good, so a function is screened
//! only after that has been run on it. No step is fused or reordered, so one run holds for every processor.

mod estimate;
pub mod proof;

pub use estimate::Method;
use estimate::{Estimate, Estimator};

use crate::exact::power_of_two;

/// How many consecutive floats are screened at a time.
pub const SCREENFUL: usize = 1024;
/// No estimate is further than this from the reference, in ULP.
const UNCERTAINTY: f64 = power_of_two(-8);

type Results = [[u8; 4]; SCREENFUL];

pub struct Screen {
    pub method: Method,
    /// The function's bound.
    pub ulps: f64,
}

/// One thread's working memory.
#[derive(Default)]
pub struct Screener {
    estimator: Estimator,
}

impl Screener {
    /// Visits those of the `results`, for the floats from `first` on, that may be wrong or may have an
    /// error of `record` or more.
    pub fn sift(
        &mut self,
        screen: &Screen,
        first: u32,
        results: &Results,
        record: f64,
        mut visit: impl FnMut(usize),
    ) {
        let limit = screen.ulps.min(record) - 2.0 * UNCERTAINTY;
        let mut doubts = [true; SCREENFUL];
        if self.doubt(screen.method, first, results, limit, &mut doubts) {
            (0..SCREENFUL).filter(|&at| doubts[at]).for_each(&mut visit);
        }
    }

    fn doubt(
        &mut self,
        method: Method,
        first: u32,
        results: &Results,
        limit: f64,
        doubts: &mut [bool; SCREENFUL],
    ) -> bool {
        #[cfg(target_arch = "x86_64")]
        {
            macro_rules! with {
                ($($feature:tt),*) => {
                    if $(is_x86_feature_detected!($feature))&&* {
                        $(#[target_feature(enable = $feature)])*
                        fn wide(it: &mut Screener, method: Method, first: u32, results: &Results, limit: f64, doubts: &mut [bool; SCREENFUL]) -> bool {
                            it.compare(method, first, results, limit, doubts)
                        }
                        // SAFETY: the processor has just been seen to have these instructions.
                        return unsafe { wide(self, method, first, results, limit, doubts) };
                    }
                };
            }
            with!("avx512f", "avx512bw", "avx512dq", "avx512vl");
            with!("avx2");
        }
        self.compare(method, first, results, limit, doubts)
    }

    /// Whether there is any doubt.
    #[inline(always)]
    fn compare(
        &mut self,
        method: Method,
        first: u32,
        results: &Results,
        limit: f64,
        doubts: &mut [bool; SCREENFUL],
    ) -> bool {
        match self.estimator.estimate(method, first) {
            Estimate::Unknown => true,
            Estimate::Nan => mark(results, doubts, |_, seen| seen.is_nan()),
            Estimate::Constant(right) => {
                mark(results, doubts, |_, seen| seen.to_bits() == right.to_bits())
            }
            // An estimate that is NaN leaves the doubt.
            Estimate::Values(values) => mark(results, doubts, |at, seen| {
                (f64::from(seen) - values[at]).abs() <= limit * least_ulp(values[at])
            }),
        }
    }
}

/// Plain loops, here and in the estimates, are sure to be compiled within the caller and so with its
/// instructions. An iterator's `fold` may not be.
#[inline(always)]
fn mark(
    results: &Results,
    doubts: &mut [bool; SCREENFUL],
    is_right: impl Fn(usize, f32) -> bool,
) -> bool {
    let mut any = false;
    for at in 0..SCREENFUL {
        doubts[at] = !is_right(at, f32::from_le_bytes(results[at]));
        any |= doubts[at];
    }
    any
}

/// The smallest ULP that a reference close to `value` can have.
#[inline(always)]
fn least_ulp(value: f64) -> f64 {
    let binade = f64::from_bits((value * (1.0 - power_of_two(-30))).to_bits() & 0x7ff << 52);
    let binade = if binade > power_of_two(-126) { binade } else { power_of_two(-126) };
    (if binade < power_of_two(127) { binade } else { power_of_two(127) }) * power_of_two(-23)
}
