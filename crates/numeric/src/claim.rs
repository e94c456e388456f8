//! What the specification says of one result.

use urcts_kernel::{Rounding, Scalar};

use crate::{
    FILL,
    exact::{Truth, gap, is_power_of_two},
    format::{Format, hex},
};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Claim {
    /// The result is undefined.
    Any,
    /// The kernel does not write here.
    Untouched,
    Bits(u64),
    EitherBits(u64, u64),
    /// An integer with this sign, whose magnitude has these low seven bits.
    Quotient {
        negative: bool,
        low: u32,
    },
    /// This value, correctly rounded. The sign of a zero counts, and any NaN does for a NaN.
    Rounded(f64),
    /// As `Rounded`, for any of them.
    OneOf([f64; 3]),
    QuietNan,
    /// Within so many ULP of a value. With no bound, any finite number will do.
    Near(Truth, f64),
    /// Within an absolute error of a value.
    Within(f64, f64),
}

/// The ways to be wrong, from the most to the least particular.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    Stray,
    Unwritten,
    SignOfZero,
    Flushed,
    Inaccurate,
    Wrong,
}

impl Fault {
    pub fn message(self) -> &'static str {
        match self {
            Self::Stray => "the kernel writes outside its result",
            Self::Unwritten => "a result is not written",
            Self::SignOfZero => "a zero has the wrong sign",
            Self::Flushed => "a result is zero where it must be denormal",
            Self::Inaccurate => "a result is outside its error bound",
            Self::Wrong => "a result is wrong",
        }
    }
}

fn untouched(format: Format) -> u64 {
    u64::from_le_bytes([FILL; 8]) & format.mask()
}

fn same(a: f64, b: f64) -> bool {
    a.to_bits() == b.to_bits() || (a.is_nan() && b.is_nan())
}

/// How far `seen` is from the truth, in ULP. An infinity stands for whatever lies past the type's end.
fn error(format: Format, truth: Truth, seen: f64) -> f64 {
    let Truth { value: exact, excess, .. } = truth;
    // At a power of two the ULP is the smaller gap, unless the true value is just above. Until a coarse
    // reference is sharpened, it is taken to be on the result's side.
    let is_above =
        excess * exact.signum() > 0.0 || (is_coarse(format, truth) && seen.abs() > exact.abs());
    let ulp = format.ulp(if is_above { exact } else { exact.abs().next_down() });
    let excess = if excess == 0.0 { 0.0 } else { excess * (gap(exact) / ulp) };
    if seen.is_infinite() && seen.signum() == exact.signum() {
        let to_the_end = (format.max_finite() - exact.abs()) / ulp - excess * exact.signum();
        return (to_the_end + 1.0).max(0.0);
    }
    let error = ((seen - exact) / ulp - excess).abs();
    if error.is_nan() { f64::INFINITY } else { error }
}

/// Whether the reference is rounded to the result's own type, and so can be half an ULP out.
fn is_coarse(format: Format, truth: Truth) -> bool {
    format.scalar == Scalar::F64 && truth.is_rounded
}

impl Claim {
    pub fn either(a: f64, b: f64) -> Self {
        Self::OneOf([a, b, b])
    }

    /// Within `ulps` of `exact`, which is required exactly if it is not finite or if `ulps` is zero.
    pub fn near(exact: impl Into<Truth>, ulps: f64) -> Self {
        match exact.into() {
            exact if exact.value.is_finite() && ulps > 0.0 => Self::Near(exact, ulps),
            exact => Self::Rounded(exact.value),
        }
    }

    /// This claim with the true `excess` of its reference, if the verdict on a result with such an
    /// `error` may be due to the reference's rounding.
    #[inline]
    pub fn sharpened(&self, error: f64, excess: impl FnOnce(f64) -> f64) -> Option<Self> {
        let Self::Near(truth @ Truth { value, is_rounded: true, .. }, ulps) = *self else {
            return None;
        };
        // At a power of two, the ULP may be half or twice as large.
        let factor = if is_power_of_two(value) { 2.0 } else { 1.0 };
        (error * factor + 0.5 > ulps && error / factor - 0.5 <= ulps).then(|| {
            let (excess, side) = (excess(value), truth.excess.clamp(-Truth::TRACE, Truth::TRACE));
            let excess = if excess.abs() < Truth::TRACE { side } else { excess };
            Self::Near(Truth { value, excess, is_rounded: false }, ulps)
        })
    }

    /// Whether the result `bits` is right, and its error in ULP if it has a bound in those.
    #[inline]
    pub fn check(&self, format: Format, bits: u64) -> (bool, Option<f64>) {
        let seen = || format.value(bits);
        let holds = match *self {
            Self::Any => true,
            Self::Untouched => bits == untouched(format),
            Self::Bits(right) => bits == right,
            Self::EitherBits(a, b) => bits == a || bits == b,
            Self::Quotient { negative, low } => {
                let seen = format.integer(bits);
                seen.unsigned_abs() % 128 == low.into() && (seen == 0 || (seen < 0) == negative)
            }
            Self::Rounded(value) => same(format.round(value), seen()),
            Self::OneOf(values) => values.iter().any(|&value| same(format.round(value), seen())),
            Self::QuietNan => seen().is_nan() && !format.is_signalling(bits),
            Self::Within(value, tolerance) => (seen() - value).abs() <= tolerance,
            Self::Near(exact, ulps) => {
                let error = error(format, exact, seen());
                let holds = match ulps {
                    f64::INFINITY => {
                        let may_overflow =
                            seen().is_infinite() && exact.value.abs() > format.max_finite() / 2.0;
                        // A half may equal the fill by chance.
                        let is_written = bits != untouched(format) || format.bits() <= 16;
                        (seen().is_finite() || may_overflow) && is_written
                    }
                    _ if is_coarse(format, exact) => error <= ulps + 0.5,
                    _ => error <= ulps,
                };
                // Rounded toward zero, an overflow gives the largest number.
                let clipped =
                    || format.rounding == Rounding::Zero && format.round(exact.value) == seen();
                return if !holds && clipped() { (true, None) } else { (holds, Some(error)) };
            }
        };
        (holds, None)
    }

    /// Whether a right result can be denormal before it is rounded.
    pub fn may_be_denormal(&self, format: Format) -> bool {
        match *self {
            Self::Rounded(value) => format.is_denormal(value),
            Self::OneOf(values) => values.iter().any(|&value| format.is_denormal(value)),
            Self::Near(Truth { value, .. }, ulps) => {
                value.abs() - ulps * format.ulp(value) < format.min_normal()
            }
            Self::Within(value, tolerance) => value.abs() - tolerance < format.min_normal(),
            _ => false,
        }
    }

    /// What is wrong with `bits`, which [`Self::check`] has refused.
    pub fn fault(&self, format: Format, bits: u64) -> Fault {
        let is_zero = format.scalar.is_float() && format.value(bits) == 0.0;
        match self {
            Self::Untouched => Fault::Stray,
            _ if bits == untouched(format) && format.bits() > 16 => Fault::Unwritten,
            _ if is_zero && self.check(format, bits ^ format.sign_bit()).0 => Fault::SignOfZero,
            _ if is_zero && self.may_be_denormal(format) => Fault::Flushed,
            Self::Near(..) | Self::Within(..) if format.value(bits).is_finite() => {
                Fault::Inaccurate
            }
            _ => Fault::Wrong,
        }
    }

    /// The least and the greatest right result of a `Near` with a bound.
    pub fn interval(&self, format: Format) -> Option<[f64; 2]> {
        let Self::Near(Truth { value: exact, .. }, ulps) = *self else { return None };
        let holds = |value: f64| self.check(format, format.encode(value)).0;
        let end = |up: bool| {
            // From just outside, inward.
            let reach = (ulps + 2.0) * format.ulp(exact);
            let mut end = format
                .round_with(if up { exact + reach } else { exact - reach }, Rounding::Nearest);
            while !holds(end) && (end > exact) == up && end != exact {
                end = format.step(end, !up);
            }
            end
        };
        ulps.is_finite().then(|| [end(false), end(true)])
    }

    pub fn show(&self, format: Format) -> String {
        let rounded = |value: f64| hex(format.round(value));
        match *self {
            Self::Any => "anything".to_owned(),
            Self::Untouched => "no write".to_owned(),
            Self::QuietNan => "a quiet NaN".to_owned(),
            Self::Bits(bits) => format.show(bits),
            Self::EitherBits(a, b) => format!("{} or {}", format.show(a), format.show(b)),
            Self::Quotient { negative, low } => {
                format!("{}({low} + 128n)", if negative { "-" } else { "+" })
            }
            Self::Rounded(value) => rounded(value),
            Self::OneOf(values) => {
                let mut all = values.map(rounded).to_vec();
                all.dedup();
                all.join(" or ")
            }
            Self::Within(value, tolerance) => {
                let [low, high] = [(-tolerance, Rounding::Up), (tolerance, Rounding::Down)]
                    .map(|(offset, inward)| hex(format.round_with(value + offset, inward)));
                format!("[{low}, {high}], within {tolerance:.1e} of {}", hex(value))
            }
            Self::Near(Truth { value: exact, .. }, ulps) => match self.interval(format) {
                Some([low, high]) => {
                    format!("[{}, {}], within {ulps} ULP of {}", hex(low), hex(high), hex(exact))
                }
                None => format!("a number, ideally {}", hex(exact)),
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn holds(claim: Claim, scalar: Scalar, seen: f64) -> bool {
        claim.check(scalar.into(), Format::from(scalar).encode(seen)).0
    }

    #[test]
    fn a_bound_ends_where_it_should() {
        let ulp = f64::from(f32::EPSILON);
        let claim = Claim::near(1.5 + 0.999 * ulp, 3.0);
        assert_eq!(claim.interval(Scalar::F32.into()), Some([1.5 - 2.0 * ulp, 1.5 + 3.0 * ulp]));
        assert!(!holds(claim, Scalar::F32, 1.5 + 4.0 * ulp));
        assert!(!holds(claim, Scalar::F32, f64::NAN));
        let at_one = Claim::near(1.0, 2.0).interval(Scalar::F32.into());
        assert_eq!(at_one, Some([1.0 - ulp, 1.0 + ulp]));
        let just_above =
            Claim::near(Truth::from(1.0).or_just_above(), 2.0).interval(Scalar::F32.into());
        assert_eq!(just_above, Some([1.0 - 2.0 * ulp, 1.0 + 2.0 * ulp]));
        assert!(!holds(Claim::near(1.0, f64::INFINITY), Scalar::F32, f64::INFINITY));
        let doubles = Claim::near(1.5, 3.0).interval(Scalar::F64.into());
        assert_eq!(doubles, Some([-3.0, 3.0].map(|ulps| 1.5 + ulps * f64::EPSILON)));
    }

    #[test]
    fn overflow_within_the_bound_is_allowed() {
        for scalar in [Scalar::F16, Scalar::F32, Scalar::F64] {
            let format = Format::from(scalar);
            let below = |ulps: f64| format.max_finite() - ulps * format.ulp(format.max_finite());
            assert!(holds(Claim::near(below(1.0), 2.0), scalar, f64::INFINITY));
            assert!(!holds(Claim::near(below(2.0), 2.0), scalar, f64::INFINITY));
            assert!(!holds(Claim::near(below(1.0), 2.0), scalar, f64::NEG_INFINITY));
        }
        assert!(holds(Claim::near(1e300, 2.0), Scalar::F32, f64::INFINITY));
        assert!(!holds(Claim::near(1e300, 2.0), Scalar::F32, f32::MAX.into()));
    }
}
