//! Estimates of the maths functions for any arguments, each within [`ERROR`] of the true result.

use urcts_kernel::Scalar;

use super::{
    elementary::{
        LN_2, LN_10, PI, Reduced, angle, exp, exp_parts, expm1, ln, log1p, quarters, square,
    },
    lanes::{Column, LENGTH},
    pair::{Pair, choose, exactly, exponent, two_to},
    simd::each_lane,
};
use crate::exact::power_of_two;

/// The relative error that no estimate exceeds. That is at most 2^-8 of a double's ULP.
pub const ERROR: f64 = power_of_two(-61);
/// Arguments and results that are nearer zero are left to the oracle.
pub const TINY: f64 = power_of_two(-950);
const HUGE: f64 = power_of_two(1019);

/// Takes two arguments for each lane, and gives both parts of a [`Pair`].
pub type Estimator = fn(&[Column; 2], &mut [Column; 2]);

/// No estimate is needed for zeros, infinities and NaNs, whose results are mostly prescribed.
#[inline(always)]
fn is_usual(x: f64) -> bool {
    (x.abs() > TINY) & (x.abs() < HUGE)
}

macro_rules! estimator {
    (|$x:ident $(, $y:ident)?| $estimate:expr) => {
        |[xs, _ys], [heads, tails]| {
            each_lane!(at < LENGTH => {
                let $x = xs[at];
                $(let $y = _ys[at];)?
                let is_usual = is_usual($x) $(& is_usual($y))?;
                Pair(heads[at], tails[at]) = choose(is_usual, $estimate.settled(), Pair::UNKNOWN);
            })
        }
    };
    (|$angle:ident in radians| $estimate:expr) => {
        |[xs, _], [heads, tails]| {
            let [first, second, third] = &quarters(xs);
            each_lane!(at < LENGTH => {
                let $angle = Reduced::from_radians(xs[at], [first[at], second[at], third[at]]);
                Pair(heads[at], tails[at]) = choose(is_usual(xs[at]), $estimate.settled(), Pair::UNKNOWN);
            })
        }
    };
}

/// That of the function `name` on `scalar`. Where results are correctly rounded, it gives a double that
/// rounds as they do.
pub fn estimator(name: &str, scalar: Scalar) -> Option<Estimator> {
    let is_double = scalar == Scalar::F64;
    Some(match name {
        "add" => estimator!(|x, y| exactly(x + y)),
        "subtract" => estimator!(|x, y| exactly(x - y)),
        "multiply" => estimator!(|x, y| exactly(x * y)),
        "divide" => estimator!(|x, y| exactly(x / y)),
        "reciprocal" => estimator!(|x| exactly(1.0 / x)),
        "sqrt" => estimator!(|x| exactly(x.sqrt())),
        "ceil" => estimator!(|x| exactly(x.ceil())),
        "floor" => estimator!(|x| exactly(x.floor())),
        "trunc" => estimator!(|x| exactly(x.trunc())),
        "rint" => estimator!(|x| exactly(x.round_ties_even())),
        "round" => estimator!(|x| exactly(x.round())),
        "fabs" => estimator!(|x| exactly(x.abs())),
        "logb" => estimator!(|x| exactly(exponent(x))),
        "copysign" => estimator!(|x, y| exactly(x.copysign(y))),
        "fdim" => estimator!(|x, y| exactly(if x > y { x - y } else { 0.0 })),
        "fmax" => estimator!(|x, y| exactly(x.max(y))),
        "fmin" => estimator!(|x, y| exactly(x.min(y))),
        "maxmag" => estimator!(|x, y| by_magnitude(x, y, x.abs() > y.abs())),
        "minmag" => estimator!(|x, y| by_magnitude(x, y, x.abs() < y.abs())),
        "ldexp" => estimator!(|x, n| exactly(x * two_to(-exponent(x))).scaled(exponent(x) + n)),
        "fmod" => |arguments, estimates| remainders(arguments, estimates, false),
        "remainder" => |arguments, estimates| remainders(arguments, estimates, true),
        "exp" => estimator!(|x| exp(exactly(x))),
        "exp2" => estimator!(|x| exp(exactly(x).or_nothing() * LN_2)),
        "exp10" => estimator!(|x| exp(exactly(x).or_nothing() * LN_10)),
        "expm1" => estimator!(|x| expm1(x)),
        "log" => estimator!(|x| ln(x)),
        "log2" => estimator!(|x| or_nan(x > 0.0, ln(x) * (Pair::ONE / LN_2))),
        "log10" => estimator!(|x| or_nan(x > 0.0, ln(x) * (Pair::ONE / LN_10))),
        "log1p" => estimator!(|x| or_nan(x >= -1.0, log1p(exactly(x)))),
        "pow" | "pown" => estimator!(|x, y| with_parity(x, y, power(x.abs(), y))),
        "powr" => estimator!(|x, y| or_nan(x > 0.0, power(x.abs(), y))),
        // For doubles the oracle's reference is not correctly rounded, so its errors are not these.
        "rootn" if !is_double => estimator!(|x, n| or_nan((x > 0.0) | is_odd(n), root(x, n))),
        "cbrt" => estimator!(|x| root(x, 3.0)),
        "rsqrt" => estimator!(|x| or_nan(x > 0.0, Pair::ONE / exactly(x).sqrt())),
        "hypot" => estimator!(|x, y| hypot(x, y)),
        "sinh" => estimator!(|x| hyperbolic(x).0.signed_as(x)),
        "cosh" => estimator!(|x| hyperbolic(x).1),
        "tanh" => estimator!(|x| tanh(x.abs()).signed_as(x)),
        "asinh" => estimator!(|x| asinh(x.abs()).signed_as(x)),
        "acosh" => estimator!(|x| or_nan(x >= 1.0, acosh(x))),
        "atanh" => estimator!(|x| or_nan(x.abs() <= 1.0, atanh(x.abs()).signed_as(x))),
        "atan" => estimator!(|x| atan2(x, 1.0, Pair::ONE)),
        "atanpi" => estimator!(|x| atan2(x, 1.0, Pair::ONE / PI)),
        "atan2" => estimator!(|y, x| atan2(y, x, Pair::ONE)),
        "atan2pi" => estimator!(|y, x| atan2(y, x, Pair::ONE / PI)),
        "asin" => estimator!(|x| asin(x, Pair::ONE)),
        "asinpi" => estimator!(|x| asin(x, Pair::ONE / PI)),
        "acos" => estimator!(|x| acos(x, Pair::ONE)),
        "acospi" => estimator!(|x| acos(x, Pair::ONE / PI)),
        "sin" => estimator!(|angle in radians| angle.sincos().0),
        "cos" => estimator!(|angle in radians| angle.sincos().1),
        "tan" => estimator!(|angle in radians| tan(angle)),
        "sinpi" => estimator!(|x| Reduced::from_half_turns(x).sincos().0),
        "cospi" => estimator!(|x| Reduced::from_half_turns(x).sincos().1),
        "tanpi" => estimator!(|x| tan(Reduced::from_half_turns(x))),
        _ => return None,
    })
}

#[inline(always)]
fn or_nan(is_defined: bool, estimate: Pair) -> Pair {
    choose(is_defined, estimate, Pair::NAN)
}

#[inline(always)]
fn by_magnitude(x: f64, y: f64, is_first: bool) -> Pair {
    choose(x.abs() == y.abs(), Pair::UNKNOWN, exactly(if is_first { x } else { y }))
}

#[inline(always)]
fn is_odd(n: f64) -> bool {
    n - 2.0 * (n / 2.0).floor() == 1.0
}

/// A power of 1 is prescribed.
#[inline(always)]
fn power(x: f64, y: f64) -> Pair {
    choose(x == 1.0, Pair::UNKNOWN, exp(ln(x) * exactly(y).or_nothing()))
}

/// The power of `x`, from that of its `magnitude`.
#[inline(always)]
fn with_parity(x: f64, y: f64, magnitude: Pair) -> Pair {
    or_nan((x > 0.0) | (y.floor() == y), magnitude.signed_as(if is_odd(y) { x } else { 1.0 }))
}

#[inline(always)]
fn root(x: f64, n: f64) -> Pair {
    exp(ln(x.abs()) / exactly(n)).signed_as(x)
}

#[inline(always)]
fn hypot(x: f64, y: f64) -> Pair {
    let power = exponent(x).max(exponent(y));
    let (x, y) = (exactly(x).by(two_to(-power)), exactly(y).by(two_to(-power)));
    (square(x) + square(y)).sqrt().scaled(power)
}

/// The hyperbolic sine and cosine of the magnitude of `x`.
#[inline(always)]
fn hyperbolic(x: f64) -> (Pair, Pair) {
    let (excess, power) = exp_parts(exactly(x.abs()));
    let rising = Pair::ONE.plus(excess);
    let falling = (Pair::ONE / rising).by(two_to(-2.0 * power.min(100.0)));
    let difference = choose(power == 0.0, excess + excess * falling, rising - falling);
    (difference.scaled(power - 1.0), (rising + falling).scaled(power - 1.0))
}

#[inline(always)]
fn tanh(x: f64) -> Pair {
    let excess = expm1(2.0 * x.min(40.0));
    excess / (excess + exactly(2.0))
}

/// From here on, the inverse hyperbolic sine and cosine are the logarithm of twice their argument.
const FAR: f64 = power_of_two(70);

#[inline(always)]
fn asinh(x: f64) -> Pair {
    let squared = square(exactly(x.min(FAR)));
    let near = exactly(x) + squared / ((squared + Pair::ONE).sqrt() + Pair::ONE);
    log1p(choose(x > FAR, exactly(2.0 * x), near))
}

#[inline(always)]
fn acosh(x: f64) -> Pair {
    let less_one = exactly(x.min(FAR)) - Pair::ONE;
    let near = less_one + (less_one * (less_one + exactly(2.0))).sqrt();
    log1p(choose(x > FAR, exactly(2.0 * x), near))
}

#[inline(always)]
fn atanh(x: f64) -> Pair {
    log1p(exactly(2.0 * x) / (Pair::ONE - exactly(x).or_nothing())).by(0.5)
}

#[inline(always)]
fn atan2(y: f64, x: f64, per_radian: Pair) -> Pair {
    (angle(exactly(y.abs()), exactly(x)) * per_radian).signed_as(y)
}

/// The other side of a right triangle whose longest is 1.
#[inline(always)]
fn other_side(x: f64) -> Pair {
    (Pair::ONE - square(exactly(x))).sqrt()
}

#[inline(always)]
fn asin(x: f64, per_radian: Pair) -> Pair {
    or_nan(x.abs() <= 1.0, (angle(exactly(x.abs()), other_side(x)) * per_radian).signed_as(x))
}

#[inline(always)]
fn acos(x: f64, per_radian: Pair) -> Pair {
    or_nan(x.abs() <= 1.0, angle(other_side(x), exactly(x)) * per_radian)
}

#[inline(always)]
fn tan(angle: Reduced) -> Pair {
    let (sine, cosine) = angle.sincos();
    sine / cosine
}

/// Exact, by long division with 42 bits of the quotient at a time. That is rounded toward zero, or to
/// `nearest`.
fn remainders([xs, ys]: &[Column; 2], [lefts, tails]: &mut [Column; 2], nearest: bool) {
    const BITS: f64 = 42.0;
    let mut inverses = [0.0; LENGTH];
    each_lane!(at < LENGTH => {
        let (x, y) = (xs[at].abs(), ys[at].abs());
        (lefts[at], tails[at]) = if is_usual(x) & is_usual(y) { (x, y) } else { (f64::NAN, f64::NAN) };
        inverses[at] = 1.0 / tails[at];
    });
    let bits = |(x, y): (&f64, &f64)| {
        ((x.to_bits() >> 52) as i32).wrapping_sub((y.to_bits() >> 52) as i32)
    };
    let longest = lefts.iter().zip(&*tails).map(bits).fold(0, i32::max);
    for step in (0..=longest / BITS as i32).rev() {
        // The shift may be beyond a double's range, and so is applied in halves.
        let half = f64::from(step) * BITS / 2.0;
        let (up, down) = (two_to(half), two_to(-half));
        each_lane!(at < LENGTH => {
            let divisor = tails[at] * up * up;
            let is_due = divisor <= 2.0 * lefts[at].abs();
            let (divisor, down) = if is_due { (divisor, down) } else { (0.0, 0.0) };
            let count = (lefts[at] * down * (inverses[at] * down)).round_ties_even();
            lefts[at] = (-count).mul_add(divisor, lefts[at]);
        });
    }
    each_lane!(at < LENGTH => {
        let (left, divisor) = (lefts[at], tails[at]);
        let is_settled = 2.0 * left.abs() < divisor;
        let left = if !nearest & (left < 0.0) { left + divisor } else { left };
        Pair(lefts[at], tails[at]) = choose(is_settled, exactly(left).signed_as(xs[at]), Pair::UNKNOWN);
    });
}
