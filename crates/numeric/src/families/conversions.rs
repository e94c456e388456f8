//! Explicit conversions, in each rounding mode, with and without saturation.

use urcts_kernel::{Rounding, Type};

use super::{Family, NUMBERS};
use crate::{
    Battery,
    claim::Claim,
    format::{Format, to_integer},
    kernel::Site,
    operation::{Operation, Tuple},
    screen::Screen,
};

/// With their suffixes in OpenCL C.
pub const ROUNDINGS: [(Option<Rounding>, &str); 5] = [
    (None, ""),
    (Some(Rounding::Nearest), "_rte"),
    (Some(Rounding::Zero), "_rtz"),
    (Some(Rounding::Up), "_rtp"),
    (Some(Rounding::Down), "_rtn"),
];

pub fn declare(family: &mut Family<'_>) {
    for &to in NUMBERS {
        let others = Vec::from_iter(NUMBERS.iter().copied().filter(|&from| from != to));
        family.add(&format!("to_{}", Type::of(to)), &others, move |from, modes| {
            battery(from, modes.format(to))
        });
    }
}

fn battery(from: Format, to: Format) -> Battery {
    // Between integers there is nothing to round.
    let operations = explicit(from, to, from.scalar.is_float() || to.scalar.is_float());
    let promise = "Results are correctly rounded. A float that an integer cannot hold counts only with saturation.";
    Battery::new(&[from], &[to], promise, operations)
}

/// The conversion with and without saturation, which only integers have, and if it `rounds` in each mode.
pub fn explicit(from: Format, to: Format, rounds: bool) -> Vec<Operation> {
    let roundings = &ROUNDINGS[..if rounds { 5 } else { 1 }];
    let saturations = &[(false, ""), (true, "_sat")][..if to.scalar.is_float() { 1 } else { 2 }];
    let ty = Type::of(to.scalar);
    let operation = |&(saturate, sat): &(bool, &str),
                     &(rounding, mode): &(Option<Rounding>, &str)| {
        let emit = move |site: &Site<'_>| {
            site.set(0, site.argument(0).convert_with(ty, rounding, saturate))
        };
        let oracle = move |[x, ..]: Tuple| convert(x, [from, to], rounding, saturate);
        Operation {
            sample: (3072, 0),
            screen: Screen::of_conversion([from, to], rounding, saturate),
            ..Operation::lanewise(&format!("convert_{ty}{sat}{mode}"), emit, oracle)
        }
    };
    saturations.iter().flat_map(|sat| roundings.iter().map(|mode| operation(sat, mode))).collect()
}

pub fn convert(
    bits: u64,
    [from, to]: [Format; 2],
    rounding: Option<Rounding>,
    saturate: bool,
) -> Claim {
    if to.scalar.is_float() {
        let rounding = rounding.unwrap_or(to.rounding);
        let value = match from.scalar.is_float() {
            true => from.value(bits),
            false => to_precision(from.integer(bits), to.precision(), rounding) as f64,
        };
        let rounded = to.round_with(value, rounding);
        // What is denormal before rounding may be flushed.
        return if to.flushes && to.is_denormal(value) {
            Claim::OneOf([rounded, 0.0, -0.0])
        } else {
            Claim::Rounded(rounded)
        };
    }
    if !from.scalar.is_float() {
        let value = from.integer(bits);
        return Claim::Bits(to.wrap(if saturate { to.saturate(value) } else { value }));
    }
    let rounded = to_integer(from.value(bits), rounding.unwrap_or(Rounding::Zero));
    // This cast saturates, and makes a NaN zero.
    let value = rounded as i128;
    let fits = !rounded.is_nan() && to.saturate(value) == value;
    // Whether rounding can bring a number into range is left open.
    let is_outside = !(to.least() as f64..=to.greatest() as f64).contains(&from.value(bits));
    if saturate || (fits && !is_outside) {
        Claim::Bits(to.wrap(to.saturate(value)))
    } else {
        Claim::Any
    }
}

/// Rounds to so many significant bits.
fn to_precision(value: i128, precision: i32, rounding: Rounding) -> i128 {
    let unit =
        1i128 << (128 - value.unsigned_abs().leading_zeros()).saturating_sub(precision as u32);
    let (units, rest) = (value.div_euclid(unit), value.rem_euclid(unit));
    let goes_up = match rounding {
        Rounding::Nearest => 2 * rest > unit || (2 * rest == unit && units % 2 != 0),
        Rounding::Zero => value < 0,
        Rounding::Up => true,
        Rounding::Down => false,
    };
    (units + i128::from(goes_up && rest > 0)) * unit
}

#[cfg(test)]
mod tests {
    use urcts_kernel::Scalar;

    use super::*;

    #[test]
    fn rounding_to_nearest_agrees_with_the_language() {
        let mut numbers = fastrand::Rng::with_seed(2);
        for _ in 0..20_000 {
            let value = numbers.i64(..) >> numbers.u8(..64) << numbers.u8(..40);
            let to = |scalar: Scalar| {
                convert(value as u64, [Scalar::I64.into(), scalar.into()], None, false)
            };
            assert_eq!(to(Scalar::F32), Claim::Rounded((value as f32).into()));
            assert_eq!(to(Scalar::F64), Claim::Rounded(value as f64));
        }
    }

    #[test]
    fn each_mode_rounds_its_own_way() {
        let modes = |bits, formats: [Scalar; 2], saturate| {
            ROUNDINGS
                .map(|(rounding, _)| convert(bits, formats.map(Format::from), rounding, saturate))
        };
        let odd = -16_777_219i32 as u32;
        let floats = [20.0, 20.0, 18.0, 18.0, 20.0].map(|it| Claim::Rounded(-16_777_200.0 - it));
        assert_eq!(modes(odd.into(), [Scalar::I32, Scalar::F32], false), floats);
        let bytes = [Scalar::F64, Scalar::U8];
        assert_eq!(
            modes(254.5f64.to_bits(), bytes, false),
            [254, 254, 254, 255, 254].map(Claim::Bits)
        );
        assert_eq!(modes(f64::NAN.to_bits(), bytes, true), [Claim::Bits(0); 5]);
        assert_eq!(modes(256f64.to_bits(), bytes, false), [Claim::Any; 5]);
    }
}
