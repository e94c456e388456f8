//! The maths functions that `libm` lacks, or that OpenCL defines otherwise than C does.

use std::f64::consts::PI;

/// `|x|` as a number of quarter turns, modulo 4, and an angle in radians of at most an eighth of
/// a turn. All is exact up to the multiplication by pi. The angle is a NaN unless `x` is finite.
fn reduce(x: f64) -> (u8, f64) {
    let within_turn = x.abs() - 2.0 * libm::floor(x.abs() / 2.0);
    let quarters = libm::rint(2.0 * within_turn);
    (quarters as u8 % 4, PI * (within_turn - quarters / 2.0))
}

/// An odd function's value at `x`, given that at `|x|`.
fn odd(value: f64, x: f64) -> f64 {
    if x.is_sign_negative() { -value } else { value }
}

/// A zero is positive.
fn sine(quarters: u8, angle: f64) -> f64 {
    let value = if quarters.is_multiple_of(2) { libm::sin(angle) } else { libm::cos(angle) };
    if quarters % 4 < 2 { value } else { 0.0 - value }
}

pub fn sinpi(x: f64) -> f64 {
    let (quarters, angle) = reduce(x);
    odd(sine(quarters, angle), x)
}

pub fn cospi(x: f64) -> f64 {
    let (quarters, angle) = reduce(x);
    sine(quarters + 1, angle)
}

pub fn tanpi(x: f64) -> f64 {
    let value = match reduce(x) {
        (quarters, 0.0) => [0.0, f64::INFINITY, -0.0, f64::NEG_INFINITY][usize::from(quarters)],
        (0 | 2, angle) => libm::tan(angle),
        (_, angle) => -1.0 / libm::tan(angle),
    };
    odd(value, x)
}

pub fn powr(x: f64, y: f64) -> f64 {
    let indeterminate =
        (y == 0.0 && (x == 0.0 || x.is_infinite())) || (x == 1.0 && y.is_infinite());
    if x < 0.0 || x.is_nan() || y.is_nan() || indeterminate {
        return f64::NAN;
    }
    libm::pow(x.abs(), y)
}

pub fn rootn(x: f64, n: i32) -> f64 {
    let (even, n) = (n % 2 == 0, f64::from(n));
    if n == 0.0 || (even && x < 0.0) {
        return f64::NAN;
    }
    let mut root = libm::pow(x.abs(), 1.0 / n);
    if root.is_normal() {
        // The logarithm magnifies what was lost in rounding 1 / n to hundreds of ULP.
        let lost = libm::fma(-1.0 / n, n, 1.0) / n;
        root = libm::fma(root, lost * libm::log(x.abs()), root);
    }
    if even { root } else { odd(root, x) }
}

pub fn fract(x: f64, below_one: f64) -> f64 {
    if x.is_nan() {
        x
    } else if x == 0.0 || x.is_infinite() {
        0f64.copysign(x)
    } else {
        fmin(x - libm::floor(x), below_one)
    }
}

pub fn ilogb(x: f64) -> i32 {
    if x.is_nan() { i32::MAX } else { libm::ilogb(x) }
}

pub fn logb(x: f64) -> f64 {
    match x {
        0.0 => f64::NEG_INFINITY,
        _ if x.is_finite() => libm::ilogb(x).into(),
        _ => x.abs(),
    }
}

pub fn fmax(x: f64, y: f64) -> f64 {
    if x < y || x.is_nan() { y } else { x }
}

pub fn fmin(x: f64, y: f64) -> f64 {
    if y < x || x.is_nan() { y } else { x }
}

/// The lesser in magnitude and the greater, if they differ in it.
pub fn by_magnitude(x: f64, y: f64) -> Option<[f64; 2]> {
    let order = x.abs().partial_cmp(&y.abs()).filter(|it| it.is_ne())?;
    Some(if order.is_lt() { [x, y] } else { [y, x] })
}

pub fn clamp(x: f64, least: f64, greatest: f64) -> f64 {
    fmin(fmax(x, least), greatest)
}

pub fn smoothstep(low: f64, high: f64, x: f64) -> f64 {
    let t = clamp((x - low) / (high - low), 0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

pub fn sign(x: f64) -> f64 {
    match x {
        0.0 => x,
        _ if x.is_nan() => 0.0,
        _ => x.signum(),
    }
}
