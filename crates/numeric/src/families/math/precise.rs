//! The maths functions in multiple precision, for the few doubles that a rounded reference cannot judge.

use dashu_float::{FBig, round::mode::HalfEven};

use crate::exact::{gap, power_of_two};

pub type Big = FBig<HalfEven, 2>;
/// A function's result but for its sign, where that is finite and not zero.
pub type Precise = fn(f64, f64) -> Big;

/// A power loses up to 10 of these bits, which leaves it 100 beyond a double's.
const BITS: usize = 168;

/// How far the function's true result lies from `value`, its finite reference, in the ULP of that.
pub fn excess(function: Precise, [x, y]: [f64; 2], value: f64) -> f64 {
    if value == 0.0 {
        // It has underflowed, perhaps from very far away. Against a whole bound only the side counts.
        return power_of_two(-30).copysign(value);
    }
    let found = function(x, y);
    let magnitude = if found < Big::ZERO { -found } else { found };
    ((magnitude - big(value.abs())) / big(gap(value))).to_f64().value() * value.signum()
}

/// An infinity becomes a number beside which every double vanishes.
pub fn big(value: f64) -> Big {
    let exact = if value.is_infinite() {
        big(value.signum()) << 3000
    } else {
        Big::try_from(value).expect("a NaN has a prescribed result")
    };
    exact.with_precision(BITS).value()
}

pub fn pi() -> Big {
    Big::pi(BITS)
}

/// `x`, or a number beyond which the functions that level off have done so.
pub fn moderate(x: f64) -> Big {
    big(x.clamp(-128.0, 1024.0))
}

pub fn atan2(x: f64, y: f64) -> Big {
    if x == 0.0 { pi() } else { big(x).atan2(&big(y)) }
}

pub fn power(x: f64, y: f64) -> Big {
    (big(x.abs()).ln() * big(y)).exp()
}

pub fn root(x: f64, n: f64) -> Big {
    (big(x.abs()).ln() / big(n)).exp()
}

pub fn erf(x: f64, _: f64) -> Big {
    erf_to(x.abs().min(12.0), BITS)
}

pub fn erfc(x: f64, _: f64) -> Big {
    // The difference cancels this many bits.
    let bits = BITS + (1.45 * x.max(0.0).powi(2)) as usize;
    Big::ONE - erf_to(x.max(-12.0), bits)
}

pub fn tgamma(x: f64, _: f64) -> Big {
    if x < 0.0 { pi() / (big(x % 2.0).sin_pi() * gamma(Big::ONE - big(x))) } else { gamma(big(x)) }
}

/// The sum of a series whose terms have one sign. `ratio` gives the n-th over the one before.
fn series(first: Big, ratio: impl Fn(u32) -> Big) -> Big {
    let (mut term, mut sum) = (first.clone(), first);
    for n in 1.. {
        term *= ratio(n);
        let next = &sum + &term;
        if next == sum {
            break;
        }
        sum = next;
    }
    sum
}

/// 2/√π e^(-x²) Σ 2^n x^(2n+1) / (2n+1)!!
fn erf_to(x: f64, bits: usize) -> Big {
    let x = big(x).with_precision(bits).value();
    let square = &x * &x;
    let sum = series(x, |n| &square * 2 / (2 * n + 1));
    sum * 2 * (-square).exp() / Big::pi(bits).sqrt()
}

/// The lower incomplete gamma function of a positive `x`, up to where the rest is below 2^-190 of it.
fn gamma(x: Big) -> Big {
    let end = &x * 2 + 150;
    let sum = series(Big::ONE / &x, |n| &end / (&x + n));
    sum * (Big::ln(&end) * x - end).exp()
}
