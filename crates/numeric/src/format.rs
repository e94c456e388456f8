//! The number types, as bits and as values.

use urcts_kernel::{Rounding, Scalar};

use crate::exact::{exponent, power_of_two};

/// How a device treats one floating-point type.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Mode {
    /// If not, it may flush them to zero.
    pub denormals: bool,
    /// If not, it rounds toward zero.
    pub rounds_to_nearest: bool,
}

/// What the bounds depend on. Doubles have denormals and round to nearest everywhere.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Modes {
    /// The mode that the device has chosen for halves.
    pub f16: Mode,
    /// Likewise for floats.
    pub f32: Mode,
    /// Whether kernels are built from OpenCL C, which bounds less than the SPIR-V environment does.
    pub opencl_c: bool,
    /// Whether the device has OpenCL's embedded profile.
    pub embedded: bool,
}

impl Mode {
    /// That of IEEE 754.
    pub const IEEE: Self = Self { denormals: true, rounds_to_nearest: true };
}

impl Modes {
    /// Those of IEEE 754, for SPIR-V in the full profile.
    pub const IEEE: Self =
        Self { f16: Mode::IEEE, f32: Mode::IEEE, opencl_c: false, embedded: false };

    pub(crate) fn format(self, scalar: Scalar) -> Format {
        let mode = match scalar {
            Scalar::F16 => self.f16,
            Scalar::F32 => self.f32,
            _ => Mode::IEEE,
        };
        let rounding = if mode.rounds_to_nearest { Rounding::Nearest } else { Rounding::Zero };
        Format { scalar, flushes: !mode.denormals, rounding }
    }
}

/// A type as one operation on one device has it. Its bits are extended with zeros.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Format {
    pub scalar: Scalar,
    pub flushes: bool,
    pub rounding: Rounding,
}

impl From<Scalar> for Format {
    fn from(scalar: Scalar) -> Self {
        Modes::IEEE.format(scalar)
    }
}

impl Format {
    pub fn bits(self) -> u32 {
        self.scalar.size() as u32 * 8
    }

    pub fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits())
    }

    pub fn sign_bit(self) -> u64 {
        1 << (self.bits() - 1)
    }

    pub fn integer(self, bits: u64) -> i128 {
        let negative = self.scalar.is_signed() && bits & self.sign_bit() != 0;
        i128::from(bits) - (i128::from(negative) << self.bits())
    }

    pub fn wrap(self, value: i128) -> u64 {
        value as u64 & self.mask()
    }

    pub fn least(self) -> i128 {
        -(i128::from(self.scalar.is_signed()) << (self.bits() - 1))
    }

    pub fn greatest(self) -> i128 {
        self.least() + i128::from(self.mask())
    }

    pub fn saturate(self, value: i128) -> i128 {
        value.clamp(self.least(), self.greatest())
    }

    /// The bits of a significand, the hidden one included.
    pub fn precision(self) -> i32 {
        match self.scalar {
            Scalar::F16 => 11,
            Scalar::F32 => 24,
            _ => 53,
        }
    }

    pub fn max_exponent(self) -> i32 {
        (1 << (self.bits() as i32 - self.precision() - 1)) - 1
    }

    pub fn epsilon(self) -> f64 {
        power_of_two(1 - self.precision())
    }

    pub fn min_normal(self) -> f64 {
        power_of_two(1 - self.max_exponent())
    }

    pub fn max_finite(self) -> f64 {
        (2.0 - self.epsilon()) * power_of_two(self.max_exponent())
    }

    pub fn is_denormal(self, value: f64) -> bool {
        value != 0.0 && value.abs() < self.min_normal()
    }

    pub fn is_signalling(self, bits: u64) -> bool {
        self.scalar.is_float()
            && self.value(bits).is_nan()
            && bits >> (self.precision() - 2) & 1 == 0
    }

    /// The spacing of the type just above the magnitude of `value`, and past its end that at its end.
    pub fn ulp(self, value: f64) -> f64 {
        let limit = self.max_exponent();
        power_of_two(exponent(value).clamp(1 - limit, limit) + 1 - self.precision())
    }

    /// The number that `bits` stand for. A NaN comes out quiet, and a long integer rounded.
    pub fn value(self, bits: u64) -> f64 {
        let sign = if bits & self.sign_bit() == 0 { 1.0 } else { -1.0 };
        let value = match self.scalar {
            Scalar::F64 => f64::from_bits(bits),
            Scalar::F32 => f32::from_bits(bits as u32).into(),
            Scalar::F16 => {
                let (biased, fraction) = ((bits >> 10 & 31) as i32, (bits & 1023) as f64);
                sign * match biased {
                    0 => fraction * power_of_two(-24),
                    31 if fraction == 0.0 => f64::INFINITY,
                    31 => f64::NAN,
                    _ => (1024.0 + fraction) * power_of_two(biased - 25),
                }
            }
            _ => self.integer(bits) as f64,
        };
        if value.is_nan() { f64::NAN.copysign(sign) } else { value }
    }

    /// The bits of `value`, rounded to nearest if the type is floating-point and to zero if not.
    pub fn encode(self, value: f64) -> u64 {
        match self.scalar {
            Scalar::F64 => value.to_bits(),
            Scalar::F32 => (value as f32).to_bits().into(),
            Scalar::F16 => {
                let magnitude = self.round_with(value, Rounding::Nearest).abs();
                let bits = match magnitude {
                    _ if magnitude.is_nan() => 0x7e00,
                    f64::INFINITY => 0x7c00,
                    _ => {
                        let binade = (exponent(magnitude).max(-14) + 14) as u64;
                        (binade << 10) + (magnitude / self.ulp(magnitude)) as u64
                    }
                };
                bits | u64::from(value.is_sign_negative()) << 15
            }
            _ => self.wrap(self.saturate(value as i128)),
        }
    }

    /// As the device rounds by default.
    pub fn round(self, value: f64) -> f64 {
        self.round_with(value, self.rounding)
    }

    pub fn round_with(self, value: f64, rounding: Rounding) -> f64 {
        if self.scalar == Scalar::F64 || !value.is_finite() {
            return value;
        }
        if self.scalar == Scalar::F32 && rounding == Rounding::Nearest {
            return (value as f32).into();
        }
        let (ulp, max) = (self.ulp(value), self.max_finite());
        let rounded = to_integer(value / ulp, rounding) * ulp;
        let inward = if value < 0.0 { Rounding::Up } else { Rounding::Down };
        match rounded.abs() > max {
            false => rounded,
            true if rounding == Rounding::Zero || rounding == inward => max.copysign(value),
            true => f64::INFINITY.copysign(value),
        }
    }

    /// The next value of the type above or below `value`, which is one of them.
    pub fn step(self, value: f64, up: bool) -> f64 {
        match up {
            true => self.round_with(value.next_up(), Rounding::Up),
            false => self.round_with(value.next_down(), Rounding::Down),
        }
    }

    /// A hex float, or an integer in decimal.
    pub fn show(self, bits: u64) -> String {
        match self.scalar.is_float() {
            true if self.value(bits).is_nan() => format!("nan({bits:#x})"),
            true => hex(self.value(bits)),
            false => self.integer(bits).to_string(),
        }
    }
}

pub fn to_integer(value: f64, rounding: Rounding) -> f64 {
    match rounding {
        Rounding::Nearest => value.round_ties_even(),
        Rounding::Zero => value.trunc(),
        Rounding::Up => value.ceil(),
        Rounding::Down => value.floor(),
    }
}

/// As C's `%a`, with denormals normalized.
pub fn hex(value: f64) -> String {
    let sign = if value.is_sign_negative() { "-" } else { "" };
    match value.abs() {
        0.0 => format!("{sign}0x0p+0"),
        f64::INFINITY => format!("{sign}inf"),
        magnitude if magnitude.is_nan() => "nan".to_owned(),
        magnitude => {
            let (fraction, exponent) = crate::exact::split(magnitude);
            let digits = format!(".{:013x}", fraction.to_bits() & ((1 << 52) - 1));
            format!(
                "{sign}0x1{}p{:+}",
                digits.trim_end_matches('0').trim_end_matches('.'),
                exponent - 1
            )
        }
    }
}

#[cfg(test)]
mod tests {
    use half::f16;

    use super::*;

    #[test]
    fn halves_agree_with_another_implementation() {
        let format = Format::from(Scalar::F16);
        for bits in (0..=u16::MAX).filter(|&bits| !f16::from_bits(bits).is_nan()) {
            let value = f16::from_bits(bits).to_f64();
            assert_eq!(format.value(bits.into()).to_bits(), value.to_bits());
            assert_eq!(format.encode(value), bits.into());
            let tie = (value + (format.ulp(value) / 2.0).copysign(value)) as f32;
            for near in
                [tie.next_down(), tie, tie.next_up()].into_iter().filter(|it| it.is_finite())
            {
                assert_eq!(format.encode(near.into()), f16::from_f32(near).to_bits().into());
            }
        }
    }

    #[test]
    fn overflow_follows_the_rounding_mode() {
        let rounded = |value: f64| {
            [Rounding::Nearest, Rounding::Zero, Rounding::Up, Rounding::Down]
                .map(|rounding| Format::from(Scalar::F16).round_with(value, rounding))
        };
        let (max, inf) = (65504.0, f64::INFINITY);
        assert_eq!(rounded(65505.0), [max, max, inf, max]);
        assert_eq!(rounded(-65520.0), [-inf, -max, -max, -inf]);
        assert_eq!(rounded(1e-30), [0.0, 0.0, power_of_two(-24), 0.0]);
    }

    #[test]
    fn hex_floats_read_as_in_c() {
        let shown = [1.0, -0.0, 0.1, -3.5, 5e-324].map(hex);
        assert_eq!(shown, ["0x1p+0", "-0x0p+0", "0x1.999999999999ap-4", "-0x1.cp+1", "0x1p-1074"]);
    }
}
