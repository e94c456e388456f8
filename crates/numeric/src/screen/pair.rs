//! Arithmetic to about 100 bits, without a branch, so that a loop over it can be vectorised.
//!
//! Only a sum is settled, which makes its first part the rounded whole: the processor would wait on that
//! at every step. Whatever overflows or is undefined has a NaN as its second part, and is unknown.

use std::ops::{Add, Div, Mul, Neg, Sub};

use crate::exact::power_of_two;

/// Adding a small whole number to this puts it in the low bits.
const WHOLE: f64 = power_of_two(52);

/// A double, and what rounding to it has lost.
#[derive(Debug, Clone, Copy)]
pub struct Pair(pub f64, pub f64);

/// Two to a whole `power`, from -1022 to 1023.
#[inline(always)]
pub fn two_to(power: f64) -> f64 {
    f64::from_bits((power + (WHOLE + 1023.0)).to_bits() << 52)
}

/// That of a normal double.
#[inline(always)]
pub fn exponent(value: f64) -> f64 {
    f64::from_bits(value.abs().to_bits() >> 52 | WHOLE.to_bits()) - (WHOLE + 1023.0)
}

/// `then` or `otherwise`, both already computed.
#[inline(always)]
pub fn choose(condition: bool, then: Pair, otherwise: Pair) -> Pair {
    Pair(if condition { then.0 } else { otherwise.0 }, if condition { then.1 } else { otherwise.1 })
}

#[inline(always)]
pub const fn exactly(value: f64) -> Pair {
    Pair(value, 0.0)
}

/// `large` has the larger exponent, or is zero.
#[inline(always)]
fn settle(large: f64, small: f64) -> Pair {
    let sum = large + small;
    Pair(sum, small - (sum - large))
}

impl Pair {
    /// No estimate.
    pub const UNKNOWN: Self = Self(f64::NAN, f64::NAN);
    /// A result that must be a NaN.
    pub const NAN: Self = exactly(f64::NAN);
    pub const ONE: Self = exactly(1.0);

    /// An exact zero or infinity stays as it is.
    #[inline(always)]
    pub fn settled(self) -> Self {
        choose(self.1 == 0.0, self, settle(self.0, self.1))
    }

    /// The sum with a number that is smaller in magnitude, and unsettled.
    #[inline(always)]
    pub fn plus(self, smaller: Self) -> Self {
        let Self(sum, lost) = settle(self.0, smaller.0);
        Self(sum, (lost + self.1) + smaller.1)
    }

    #[inline(always)]
    pub fn sqrt(self) -> Self {
        let root = self.0.sqrt();
        Self(root, ((-root).mul_add(root, self.0) + self.1) / (2.0 * root))
    }

    /// For a `factor` that is a power of two, or the negative of one.
    #[inline(always)]
    pub fn by(self, factor: f64) -> Self {
        Self(self.0 * factor, self.1 * factor)
    }

    /// Negated if `other` is negative.
    #[inline(always)]
    pub fn signed_as(self, other: f64) -> Self {
        self.by(1f64.copysign(other))
    }

    /// A number near 1, times two to any whole `power`. It is unknown close to the ends of a double's
    /// range, where the second part would underflow or the rounding decide.
    #[inline(always)]
    pub fn scaled(self, power: f64) -> Self {
        let is_inside = (power > -950.0) & (power < 1020.0);
        let is_beyond = !(-1080.0..=1028.0).contains(&power) & self.0.is_finite();
        let end = exactly(if power < 0.0 { 0.0 } else { f64::INFINITY });
        let inside = self.by(two_to(if is_inside { power } else { 0.0 }));
        choose(is_inside, inside, choose(is_beyond, end.signed_as(self.0), Self::UNKNOWN))
    }

    /// Zero if it is nothing beside 1. Products of such numbers would underflow, which is slow.
    #[inline(always)]
    pub fn or_nothing(self) -> Self {
        choose(self.0.abs() < const { power_of_two(-150) }, exactly(0.0), self)
    }
}

impl Neg for Pair {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        self.by(-1.0)
    }
}

impl Add for Pair {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        let sum = self.0 + other.0;
        let theirs = sum - self.0;
        settle(sum, (self.0 - (sum - theirs)) + (other.0 - theirs) + (self.1 + other.1))
    }
}

impl Sub for Pair {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Pair {
    type Output = Self;
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let product = self.0 * other.0;
        let lost = self.0.mul_add(other.0, -product);
        Self(product, self.0.mul_add(other.1, self.1.mul_add(other.0, lost)))
    }
}

impl Div for Pair {
    type Output = Self;
    #[inline(always)]
    fn div(self, other: Self) -> Self {
        let quotient = self.0 / other.0;
        let left = (-quotient).mul_add(other.0, self.0) + (-quotient).mul_add(other.1, self.1);
        Self(quotient, left / other.0)
    }
}
