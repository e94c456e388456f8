//! The maths functions in multiple precision, for the few doubles that a rounded reference cannot judge.

use dashu_float::{FBig, round::mode::HalfEven};

use crate::exact::{gap, power_of_two};

type Big = FBig<HalfEven, 2>;

/// A power loses up to 10 of these bits, which leaves it 100 beyond a double's.
const BITS: usize = 168;

/// How far the function's true result lies from `value`, its finite reference, in the ULP of that.
pub fn excess(name: &str, [x, y]: [f64; 2], value: f64) -> f64 {
    if value == 0.0 {
        // It has underflowed, perhaps from very far away. Against a whole bound only the side counts.
        return power_of_two(-30).copysign(value);
    }
    let found = function(name, x, y);
    let magnitude = if found < Big::ZERO { -found } else { found };
    ((magnitude - big(value.abs())) / big(gap(value))).to_f64().value() * value.signum()
}

/// An infinity becomes a number beside which every double vanishes.
fn big(value: f64) -> Big {
    let exact = if value.is_infinite() {
        big(value.signum()) << 3000
    } else {
        Big::try_from(value).expect("a NaN has a prescribed result")
    };
    exact.with_precision(BITS).value()
}

/// The result but for its sign, where it is finite and not zero.
fn function(name: &str, x: f64, y: f64) -> Big {
    let (wide, pi) = (big(x), || Big::pi(BITS));
    // Beyond this, the functions that level off have done so.
    let moderate = || big(x.clamp(-128.0, 1024.0));
    match name {
        "acos" => wide.acos(),
        "acosh" => wide.acosh(),
        "asin" => wide.asin(),
        "asinh" => wide.asinh(),
        "atan" => wide.atan(),
        "atan2" if x == 0.0 => pi(),
        "atan2" => wide.atan2(&big(y)),
        "acospi" | "asinpi" | "atanpi" | "atan2pi" => {
            function(name.trim_end_matches("pi"), x, y) / pi()
        }
        "atanh" => wide.atanh(),
        "cbrt" => function("rootn", x, 3.0),
        "cos" => wide.cos(),
        "cosh" => wide.cosh(),
        "cospi" => big(x % 2.0).cos_pi(),
        "erf" => erf(x.abs().min(12.0), BITS),
        "erfc" => {
            // The difference cancels this many bits.
            let bits = BITS + (1.45 * x.max(0.0).powi(2)) as usize;
            Big::ONE - erf(x.max(-12.0), bits)
        }
        "exp" => wide.exp(),
        "exp10" => function("pow", 10.0, x),
        "exp2" => function("pow", 2.0, x),
        "expm1" => moderate().exp_m1(),
        "hypot" => wide.hypot(&big(y)),
        "log" => wide.ln(),
        "log10" => wide.log10(),
        "log1p" => wide.ln_1p(),
        "log2" => wide.log2(),
        "pow" | "pown" | "powr" => (big(x.abs()).ln() * big(y)).exp(),
        "rootn" => (big(x.abs()).ln() / big(y)).exp(),
        "rsqrt" => Big::ONE / wide.sqrt(),
        "sin" => wide.sin(),
        "sinh" => wide.sinh(),
        "sinpi" => big(x % 2.0).sin_pi(),
        "tan" => wide.tan(),
        "tanh" => moderate().tanh(),
        "tanpi" => big(x % 2.0).tan_pi(),
        "tgamma" if x < 0.0 => pi() / (function("sinpi", x, y) * gamma(Big::ONE - wide)),
        "tgamma" => gamma(wide),
        _ => unreachable!("{name} has no bound in ULP for doubles"),
    }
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
fn erf(x: f64, bits: usize) -> Big {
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
