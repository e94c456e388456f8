//! Arithmetic on doubles that loses nothing, or says what it lost.

use std::ops::{Add, Div, Mul, Neg};

/// For exponents from -1074 to 1023.
#[inline]
pub const fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(match exponent {
        ..-1022 => 1 << (exponent + 1074),
        _ => ((exponent + 1023) as u64) << 52,
    })
}

/// The exponent field without its bias: -1023 for zero and denormals.
pub fn exponent(value: f64) -> i32 {
    (value.to_bits() >> 52 & 0x7ff) as i32 - 1023
}

/// The ULP of a double, which at a power of two is the gap above it.
#[inline]
pub fn gap(value: f64) -> f64 {
    power_of_two(exponent(value).max(-1022) - 52)
}

/// Whether it is a normal power of two, or the negative of one.
#[inline]
pub fn is_power_of_two(value: f64) -> bool {
    value.to_bits() << 12 == 0 && value.is_normal()
}

/// As C's `frexp`, with an exponent of zero for infinities and NaNs.
pub fn split(value: f64) -> (f64, i32) {
    if value.is_subnormal() {
        let (fraction, exponent) = split(value * power_of_two(64));
        return (fraction, exponent - 64);
    }
    if !value.is_normal() {
        return (value, 0);
    }
    (f64::from_bits(value.to_bits() & !(0x7ff << 52) | 1022 << 52), exponent(value) + 1)
}

/// `value` times two to the `power`, rounded once.
pub fn scale(value: f64, power: i32) -> f64 {
    let (fraction, own) = split(value);
    let total = own.saturating_add(power).clamp(-2000, 2000);
    fraction * power_of_two(total / 2) * power_of_two(total - total / 2)
}

/// What is left of `|x|` after whole multiples of `|y|`, and their number modulo 128. Both are finite,
/// and `y` is not zero.
pub fn divide(x: f64, y: f64) -> (f64, u32) {
    if x.abs() < y.abs() {
        return (x.abs(), 0);
    }
    let whole = |value: f64| {
        let (fraction, exponent) = split(value.abs());
        ((fraction * power_of_two(53)) as u128, exponent - 53)
    };
    let ((mut left, from), (divisor, to)) = (whole(x), whole(y));
    let mut shift = from - to;
    while shift > 0 {
        left = (left << shift.min(64)) % (divisor * 128);
        shift -= 64;
    }
    (scale((left % divisor) as f64, to), (left / divisor) as u32)
}

/// A sum of two doubles, of which the second is what rounding the first has lost.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Wide(pub f64, pub f64);

impl From<f64> for Wide {
    fn from(value: f64) -> Self {
        Self(value, 0.0)
    }
}

impl Wide {
    fn new(head: f64, tail: f64) -> Self {
        Self(head, if tail.is_finite() { tail } else { 0.0 })
    }

    pub fn sum(a: f64, b: f64) -> Self {
        let sum = a + b;
        let from_b = sum - a;
        Self::new(sum, (a - (sum - from_b)) + (b - from_b))
    }

    pub fn product(a: f64, b: f64) -> Self {
        Self::new(a * b, a.mul_add(b, -(a * b)))
    }

    /// Adds a small correction, and leaves the sign of a zero alone.
    pub fn plus(self, correction: f64) -> Self {
        let tail = self.1 + correction;
        if tail == 0.0 || !tail.is_finite() { self.0.into() } else { Self::sum(self.0, tail) }
    }

    pub fn sqrt(self) -> Self {
        let root = self.0.sqrt();
        Self::from(root).plus(((-root).mul_add(root, self.0) + self.1) / (2.0 * root))
    }

    pub fn scale(self, power: i32) -> Self {
        Self::new(scale(self.0, power), scale(self.1, power))
    }

    /// Rounded to odd, so that rounding it again to a narrower type is as rounding once.
    pub fn sticky(self) -> f64 {
        match self {
            Self(head, tail) if tail == 0.0 || head.to_bits() & 1 == 1 => head,
            Self(head, tail) if tail > 0.0 => head.next_up(),
            Self(head, _) => head.next_down(),
        }
    }
}

/// A true result, as a double and what that leaves out.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Truth {
    pub value: f64,
    /// In units of the value's [`gap`], so that it cannot underflow.
    pub excess: f64,
    /// Whether the excess may be up to half a unit out.
    pub is_rounded: bool,
}

/// From a correctly rounded double.
impl From<f64> for Truth {
    fn from(value: f64) -> Self {
        Self { value, excess: 0.0, is_rounded: true }
    }
}

impl Truth {
    /// An excess that shows only on which side of a power of two the result lies.
    pub const TRACE: f64 = power_of_two(-60);

    /// `wide` times two to the `power`.
    pub fn scaled(Wide(head, tail): Wide, power: i32) -> Self {
        let value = scale(head, power);
        let excess = (head - scale(value, -power) + tail) / scale(gap(value), -power);
        Self { value, excess: if excess.is_finite() { excess } else { 0.0 }, is_rounded: false }
    }

    /// For a result that may be larger in magnitude than it seems, by too little to show.
    pub fn or_just_above(self) -> Self {
        let excess =
            if self.excess == 0.0 { Self::TRACE.copysign(self.value) } else { self.excess };
        Self { excess, ..self }
    }
}

impl Neg for Wide {
    type Output = Self;
    fn neg(self) -> Self {
        Self(-self.0, -self.1)
    }
}

impl Add for Wide {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::sum(self.0, other.0).plus(self.1 + other.1)
    }
}

impl Mul for Wide {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        Self::product(self.0, other.0).plus(self.0 * other.1 + self.1 * other.0)
    }
}

impl Div for Wide {
    type Output = Self;
    fn div(self, other: Self) -> Self {
        let quotient = self.0 / other.0;
        Self::from(quotient).plus((self + -(other * quotient.into())).0 / other.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn division_agrees_with_the_language() {
        let mut numbers = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let [x, y] =
                [(); 2].map(|()| f64::from_bits(numbers.u64(1..0x7f00 << 48) >> numbers.u8(..2)));
            let (left, count) = divide(x, y);
            assert_eq!(left, x % y);
            if y > 1e-290 {
                assert_eq!(f64::from(count), ((x % (y * 128.0) - left) / y).round());
            }
        }
    }

    #[test]
    fn scaling_rounds_once() {
        // Rounded in two steps, this would be a tie, and then go down to zero.
        assert_eq!(scale(1f64.next_up(), -1075), 5e-324);
        assert_eq!(scale(1.0, -1075), 0.0);
        assert_eq!(scale(5e-324, 2097), power_of_two(1023));
        assert_eq!(scale(-1.0, i32::MAX), f64::NEG_INFINITY);
    }

    #[test]
    fn wide_numbers_hold_a_hundred_bits() {
        let root = Wide::from(2.0).sqrt();
        assert!((root * root + Wide::from(-2.0)).0.abs() < 1e-30);
        assert!((Wide::from(2.0) / root + -root).0.abs() < 1e-30);
    }
}
