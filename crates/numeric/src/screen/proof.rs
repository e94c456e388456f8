//! Shows, input by input, that the first pass over a sweep accepts nothing wrong.
//!
//! It accepts a result within `limit` small ULP of an estimate, where `limit` is the bound less twice
//! the uncertainty. So it is enough that each estimate is within the uncertainty of the exact reference,
//! that the small ULP is no larger than the true one, and that the result is not one that must be exact.

use rayon::prelude::*;
use urcts_kernel::Scalar;

use super::{Estimate, Estimator, SCREENFUL, UNCERTAINTY, least_ulp};
use crate::{
    Modes, battery,
    claim::Claim,
    exact::Truth,
    format::{Format, hex},
    operation::Oracle,
};

/// The functions that have a first pass. Each has been proved with a stride of 1.
pub const SCREENED: &[&str] = &["exp", "sin", "cos", "exp2"];

/// Checks one screenful in `stride`, and so with a stride of 1 every float. Gives how many of those
/// have an estimate.
///
/// # Errors
/// Names an input for which a wrong result could pass.
pub fn prove(function: &str, stride: usize) -> Result<u64, String> {
    let battery = battery(&format!("math/{function}/f32"), Modes::IEEE);
    let operation = battery.as_ref().map(|it| &it.operations[0]);
    let Some((Some(screen), Oracle::Lane(oracle))) = operation.map(|it| (&it.screen, &it.oracle))
    else {
        return Err(format!("{function} has no first pass"));
    };
    let firsts = (0..u32::MAX).into_par_iter().step_by(SCREENFUL * stride);
    let counts = firsts.map_init(Estimator::default, |estimator, first| {
        let estimate = estimator.estimate(screen.method, first);
        let has_one = |&at: &usize| match estimate {
            Estimate::Unknown => false,
            Estimate::Values(values) => !values[at].is_nan(),
            _ => true,
        };
        (0..SCREENFUL).filter(has_one).try_fold(0, |count, at| {
            let bits = first + at as u32;
            match is_sound(&estimate, at, &oracle([bits.into(), 0, 0])[0], screen.ulps) {
                true => Ok(count + 1),
                false => {
                    Err(format!("{function}({}) is misjudged", hex(f32::from_bits(bits).into())))
                }
            }
        })
    });
    counts.sum()
}

fn is_sound(estimate: &Estimate<'_>, at: usize, claim: &Claim, bound: f64) -> bool {
    let format = Format::from(Scalar::F32);
    let accepts = |seen: f32| {
        let (holds, error) = claim.check(format, seen.to_bits().into());
        holds && error.is_none_or(|error| error <= UNCERTAINTY)
    };
    match (estimate, claim) {
        (Estimate::Nan, _) => accepts(f32::NAN),
        (Estimate::Constant(right), _) => accepts(*right),
        (Estimate::Values(values), &Claim::Near(Truth { value: exact, .. }, ulps)) => {
            let ulp = least_ulp(values[at]);
            ulps == bound
                && ulp <= format.ulp(exact.abs().next_down())
                && (values[at] - exact).abs() <= UNCERTAINTY * ulp
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::{super::Screener, *};

    #[test]
    fn a_sample_of_the_proof_holds() {
        for function in SCREENED {
            let estimated = prove(function, 4099).unwrap();
            assert!(estimated > 1_000_000, "{function} has only {estimated} estimates");
        }
    }

    #[test]
    fn the_proof_notices_an_estimate_that_is_slightly_out() {
        let claim = Claim::near(1.5, 3.0);
        let sound = |value: f64| is_sound(&Estimate::Values(&[value; SCREENFUL]), 0, &claim, 3.0);
        assert!(sound(1.5) && !sound(1.5 + f64::from(f32::EPSILON) / 100.0));
        assert!(!is_sound(&Estimate::Values(&[1.0; SCREENFUL]), 0, &Claim::Rounded(1.0), 3.0));
    }

    #[test]
    fn the_nearest_wrong_results_are_doubted_and_right_ones_are_not() {
        let format = Format::from(Scalar::F32);
        for function in SCREENED {
            let battery = battery(&format!("math/{function}/f32"), Modes::IEEE).unwrap();
            let (Some(screen), Oracle::Lane(oracle)) =
                (&battery.operations[0].screen, &battery.operations[0].oracle)
            else {
                panic!("{function} has no first pass");
            };
            for first in [1e-20f32, 0.3, 20.0].map(|it| it.to_bits() & !1023) {
                let doubted = |pick: &dyn Fn([f64; 2]) -> f64| {
                    let results = std::array::from_fn(|at| {
                        let claim = oracle([u64::from(first) + at as u64, 0, 0])[0];
                        (pick(claim.interval(format).unwrap()) as f32).to_le_bytes()
                    });
                    let mut count = 0;
                    Screener::default()
                        .sift(screen, first, &results, f64::INFINITY, |_| count += 1);
                    count
                };
                assert_eq!(doubted(&|[low, _]| format.step(low, false)), SCREENFUL);
                assert_eq!(doubted(&|[_, high]| format.step(high, true)), SCREENFUL);
                assert_eq!(doubted(&|[low, high]| low.midpoint(high)), 0, "{function}");
            }
        }
    }
}
