//! Shows, input by input, that the first pass over all floats accepts nothing wrong.
//!
//! It accepts a result within `limit` small ULP of an estimate, where `limit` is the bound less twice
//! the uncertainty. So it is enough that each estimate is within the uncertainty of the exact reference,
//! that the small ULP is no larger than the true one, and that the result is not one that must be exact.
//! Whatever else it accepts, the oracle must accept too.

use rayon::prelude::*;

use super::{
    SCREENFUL, Screen, UNCERTAINTY,
    pieces::{Piece, survey},
    simd::Grid,
    sweep::QUIET_NAN,
    wave::{Turns, Wave},
};
use crate::{
    Battery, Function, Modes,
    claim::Claim,
    exact::power_of_two,
    format::{Format, hex},
    functions,
    operation::{Operation, Oracle},
};

/// How many inputs have been tried, and how many of those have an estimate for every result.
#[derive(Debug, Clone, Copy, Default)]
pub struct Coverage {
    /// Within the function's domain.
    pub tried: u64,
    /// Each of these is sound.
    pub estimated: u64,
}

impl std::ops::Add for Coverage {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self { tried: self.tried + other.tried, estimated: self.estimated + other.estimated }
    }
}

fn swept(battery: &Battery) -> impl Iterator<Item = (&Operation, Option<Wave>)> {
    battery.operations.iter().filter_map(|operation| match operation.screen? {
        Screen::Sweep(wave) => Some((operation, wave)),
        _ => None,
    })
}

/// The functions whose first pass rests on this proof.
pub fn screened() -> Vec<Function> {
    functions().into_iter().filter(|it| swept(&it.battery(Modes::IEEE)).next().is_some()).collect()
}

/// Checks one screenful in `stride`, and so with a stride of 1 every float.
///
/// # Errors
/// Names an input for which a wrong result could pass.
pub fn prove(function: &Function, stride: usize) -> Result<Coverage, String> {
    let battery = function.battery(Modes::IEEE);
    swept(&battery).try_fold(Coverage::default(), |sum, (operation, wave)| {
        let firsts = (0..u32::MAX).into_par_iter().step_by(SCREENFUL * stride);
        let each = firsts.map_init(Turns::default, |turns, first| {
            screenful(&battery.results, operation, wave, first, turns).map_err(|bits| {
                format!("{}({}) is misjudged", operation.name, hex(f32::from_bits(bits).into()))
            })
        });
        Ok(sum + each.try_reduce(Coverage::default, |a, b| Ok(a + b))?)
    })
}

/// The error is the bits of a float.
fn screenful(
    results: &[Format],
    operation: &Operation,
    wave: Option<Wave>,
    first: u32,
    turns: &mut Turns,
) -> Result<Coverage, u32> {
    let Oracle::Lane(oracle) = &operation.oracle else { return Err(first) };
    let is_tried = operation.domains[0].holds(f32::from_bits(first).into());
    let (tried, mut estimated, mut misjudged) = (u64::from(is_tried) * SCREENFUL as u64, 0, None);
    survey(operation, wave, first, turns, &mut |run, pieces| {
        let Some(pieces) = pieces else { return };
        for at in 0..run.len() {
            let bits = first + (run.start + at) as u32;
            let claims = &oracle([bits.into(), 0, 0]);
            let mut is_estimated = true;
            for ((piece, claim), &format) in pieces.iter().zip(claims).zip(results) {
                match is_sound(piece, at, claim, format) {
                    Some(true) => (),
                    Some(false) => misjudged = misjudged.or(Some(bits)),
                    None => is_estimated = false,
                }
            }
            estimated += u64::from(is_estimated);
        }
    });
    misjudged.map_or(Ok(Coverage { tried, estimated }), Err)
}

/// `None` if the piece has no estimate there.
#[inline(always)]
fn is_sound(piece: &Piece<'_>, at: usize, claim: &Claim, format: Format) -> Option<bool> {
    let (estimate, bound) = match *piece {
        Piece::Anything => return Some(*claim == Claim::Any),
        Piece::Nan => {
            let takes_any = matches!(claim, Claim::Any | Claim::Rounded(_) | Claim::QuietNan);
            return Some(takes_any && claim.check(format, QUIET_NAN.into()).0);
        }
        Piece::Line(line) => {
            let (holds, error) = claim.check(format, line.bits(at).into());
            return Some(holds && error.is_none_or(|error| error <= UNCERTAINTY));
        }
        Piece::Band(cubic, reach) => {
            let &Claim::Within(value, tolerance) = claim else { return Some(false) };
            return Some((cubic.value(at) - value).abs() + reach < tolerance);
        }
        Piece::Cubic(cubic, ulps) => (cubic.value(at), ulps),
        Piece::Rotation(rotation, ulps) => (rotation.value(at), ulps),
    };
    (!estimate.is_nan()).then(|| is_close(estimate, bound, claim))
}

#[inline(always)]
fn is_close(estimate: f64, bound: f64, claim: &Claim) -> bool {
    let &Claim::Near(truth, ulps) = claim else { return false };
    let ulp = Grid::FLOAT.least_ulp(estimate);
    // The reference's own ULP is at least this.
    let is_small = ulp == power_of_two(-149)
        || (ulp <= power_of_two(104) && ulp * power_of_two(23) < truth.value.abs());
    ulps == bound && is_small && (estimate - truth.value).abs() <= UNCERTAINTY * ulp
}

#[cfg(test)]
mod tests {
    use urcts_kernel::Scalar;

    use super::*;

    #[test]
    fn a_sample_of_the_proof_holds_and_leaves_little_to_the_oracle() {
        for function in screened() {
            let Coverage { tried, estimated } = prove(&function, 16411).unwrap();
            assert!(
                estimated * 100 > tried * 85,
                "{}/{}: {estimated} of {tried}",
                function.family,
                function.name
            );
        }
    }

    #[test]
    fn the_proof_notices_an_estimate_that_is_slightly_out() {
        let claim = Claim::near(1.5, 3.0);
        assert!(is_close(1.5, 3.0, &claim));
        assert!(!is_close(1.5 + f64::from(f32::EPSILON) / 1000.0, 3.0, &claim));
        assert!(!is_close(1.5, 4.0, &claim) && !is_close(1.0, 3.0, &Claim::Rounded(1.0)));
    }

    #[test]
    fn the_proof_notices_one_exception_between_the_nodes() {
        let odd = 1f32.to_bits() + 777;
        for (usual, exception) in [
            (Claim::Rounded(2.0), Claim::Rounded(3.0)),
            (Claim::near(2.5, 3.0), Claim::Rounded(2.5)),
            (Claim::Rounded(f64::NAN), Claim::Rounded(1.0)),
            (Claim::Any, Claim::Bits(0)),
            (Claim::Within(2.5, 0.5), Claim::Within(2.5, 0.25)),
        ] {
            let oracle = move |[x, ..]: [u64; 3]| if x == odd.into() { exception } else { usual };
            let operation = Operation::lanewise("f", |_| (), oracle);
            let (results, turns) = ([Scalar::F32.into()], &mut Turns::default());
            assert_eq!(screenful(&results, &operation, None, odd - 777, turns).err(), Some(odd));
        }
    }
}
