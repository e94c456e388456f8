//! The three floating-point formats, each named by its number of bits, and rounding to them.

use spirv::FPRoundingMode::{self, RTE, RTN, RTP, RTZ};

use super::ones;

pub fn fraction_bits(bits: u8) -> u8 {
    match bits {
        16 => 10,
        32 => 23,
        _ => 52,
    }
}

/// The exponent of the least normal number.
pub fn least_exponent(bits: u8) -> i32 {
    match bits {
        16 => -14,
        32 => -126,
        _ => -1022,
    }
}

pub fn infinity(bits: u8) -> u64 {
    ones(bits) >> 1 & !ones(fraction_bits(bits))
}

pub fn quiet_nan(bits: u8) -> u64 {
    infinity(bits) | 1 << (fraction_bits(bits) - 1)
}

/// For the exponents of normal numbers.
pub const fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

#[inline]
pub fn widen(lane: u64, bits: u8) -> f64 {
    match bits {
        16 => {
            let (exponent, fraction) = ((lane >> 10 & 31) as i32, lane & 0x3ff);
            let magnitude = match exponent {
                0 => fraction as f64 * power_of_two(-24),
                31 => f64::from_bits(infinity(64) | fraction << 42),
                _ => (fraction | 0x400) as f64 * power_of_two(exponent - 25),
            };
            if lane & 0x8000 == 0 { magnitude } else { -magnitude }
        }
        32 => f32::from_bits(lane as u32).into(),
        _ => f64::from_bits(lane),
    }
}

#[inline]
pub fn narrow(value: f64, bits: u8, mode: FPRoundingMode) -> u64 {
    match (bits, mode) {
        (32, RTE) => (value as f32).to_bits().into(),
        (16 | 32, _) => narrow_by_hand(value, bits, mode),
        _ => value.to_bits(),
    }
}

fn narrow_by_hand(value: f64, bits: u8, mode: FPRoundingMode) -> u64 {
    let (negative, raw) = (value.is_sign_negative(), value.to_bits());
    let (sign, fraction) = (u64::from(negative) << (bits - 1), raw & ones(52));
    match (raw >> 52 & 0x7ff) as i32 {
        0x7ff => sign | if value.is_nan() { quiet_nan(bits) } else { infinity(bits) },
        0 => round(negative, fraction, -1074, bits, mode),
        exponent => round(negative, fraction | 1 << 52, exponent - 1075, bits, mode),
    }
}

/// Rounds `magnitude * 2^scale` once.
pub fn round(negative: bool, magnitude: u64, scale: i32, bits: u8, mode: FPRoundingMode) -> u64 {
    let sign = u64::from(negative) << (bits - 1);
    let Some(highest) = magnitude.checked_ilog2() else { return sign };
    let (fraction, least) = (fraction_bits(bits), least_exponent(bits));
    let exponent = (scale + highest as i32).max(least);
    // The magnitude in units of the last place, with 64 bits after the point. Bits are lost only
    // from what is far less than half a unit, and not all of them.
    let shift = 64 + scale - (exponent - i32::from(fraction));
    let units = if shift < 0 { 1 } else { u128::from(magnitude) << shift };
    let (kept, rest) = ((units >> 64) as u64, units as u64);
    let away = match mode {
        RTE => None,
        RTZ => Some(false),
        RTP => Some(!negative),
        RTN => Some(negative),
    };
    let up = away.map_or(rest | kept & 1 > 1 << 63, |away| away && rest != 0);
    // The leading one, and any carry out of the fraction, add to the exponent.
    let rounded = (((exponent - least) as u64) << fraction) + kept + u64::from(up);
    sign | rounded.min(infinity(bits).saturating_sub((away == Some(false)).into()))
}

/// The neighbour of `x` in the direction of `y`.
pub fn next_after(x: u64, y: u64, bits: u8) -> u64 {
    let (from, toward) = (widen(x, bits), widen(y, bits));
    if from.is_nan() || toward.is_nan() {
        quiet_nan(bits)
    } else if from == toward {
        y
    } else if from == 0.0 {
        y & 1 << (bits - 1) | 1
    } else if (from < toward) == (from > 0.0) {
        x + 1
    } else {
        x - 1
    }
}
