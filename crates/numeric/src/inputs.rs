//! Special values, and random ones that are likely to matter.

use std::{
    f64::consts::{E, FRAC_PI_2, FRAC_PI_4, LN_2, LOG10_2, PI, TAU},
    iter,
    ops::Range,
};

use fastrand::Rng;

use crate::{
    exact::power_of_two,
    format::Format,
    operation::{Operation, Tuple},
};

/// The bits of one element of an array.
#[inline]
pub fn element(bytes: &[u8], format: Format, at: usize) -> u64 {
    match format.scalar.size() {
        1 => bytes[at].into(),
        2 => u16::from_le_bytes(bytes.as_chunks().0[at]).into(),
        4 => u32::from_le_bytes(bytes.as_chunks().0[at]).into(),
        _ => u64::from_le_bytes(bytes.as_chunks().0[at]),
    }
}

/// The values that an argument takes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Domain {
    All,
    Finite,
    /// Both ends included.
    Between(f64, f64),
}

impl Domain {
    /// From `-limit` to `limit`.
    pub const fn within(limit: f64) -> Self {
        Self::Between(-limit, limit)
    }

    pub fn holds(self, value: f64) -> bool {
        match self {
            Self::All => true,
            Self::Finite => value.is_finite(),
            Self::Between(low, high) => (low..=high).contains(&value),
        }
    }

    /// The bits of its floats, in order. The ends may be a float too far out.
    pub fn spans(self, format: Format) -> Vec<Range<u64>> {
        let (low, high) = match self {
            Self::All => return iter::once(0..format.mask() + 1).collect(),
            Self::Finite => (-format.max_finite(), format.max_finite()),
            Self::Between(low, high) => (low, high),
        };
        let span = |sign: u64, near: f64, far: f64| {
            let bits = |value: f64| sign | format.encode(value.max(0.0).abs());
            (far >= 0.0).then(|| bits(near)..bits(far) + 1)
        };
        [span(0, low, high), span(format.sign_bit(), -high, -low)].into_iter().flatten().collect()
    }

    /// The most telling come first.
    fn specials(self, format: Format) -> Vec<u64> {
        let mut all = match self {
            Self::Between(low, high) => vec![format.encode(low), format.encode(high)],
            _ => Vec::new(),
        };
        let usual = if format.scalar.is_float() { floats(format) } else { integers(format) };
        for bits in usual.into_iter().filter(|&bits| self.holds(format.value(bits))) {
            if !all.contains(&bits) {
                all.push(bits);
            }
        }
        all
    }

    fn draw(self, format: Format, numbers: &mut Rng) -> u64 {
        loop {
            let bits = match self {
                Self::Between(low, high) if numbers.u8(..8) > 0 => {
                    let end = if format.scalar.is_float() { high } else { high + 1.0 };
                    let value = low + (end - low) * numbers.f64();
                    format.encode(if format.scalar.is_float() { value } else { value.floor() })
                }
                _ if format.scalar.is_float() => float(format, numbers),
                _ => integer(format, numbers),
            };
            if self.holds(format.value(bits)) {
                return bits;
            }
        }
    }
}

fn floats(format: Format) -> Vec<u64> {
    let (max, normal) = (format.max_finite(), format.min_normal());
    let (tiny, whole) = (normal * format.epsilon(), 1.0 / format.epsilon());
    let bits =
        |values: &[f64]| values.iter().map(|&value| format.encode(value)).collect::<Vec<_>>();
    let around = |values: &[f64]| bits(values).into_iter().flat_map(|it| [it, it - 1, it + 1]);
    let (top, bottom) =
        (f64::from(format.max_exponent() + 1), f64::from(1 - format.max_exponent()));
    let last = bottom - f64::from(format.precision());
    let mut all =
        bits(&[0.0, 1.0, f64::INFINITY, f64::NAN, tiny, max, normal, 0.5, 2.0, 3.0, 1.5, 2.5]);
    all.extend(around(&[1.0, normal, 0.5, whole, 2.0 * whole]));
    // A signalling NaN.
    all.push(format.encode(f64::INFINITY) + 1);
    all.extend(bits(&[whole / 2.0 + 0.5, 0.25, 0.75, 4.0, 10.0, 100.0, 3.0 * tiny, max / 2.0]));
    all.extend(around(&[1.5, 2.0, 2.5, FRAC_PI_4, FRAC_PI_2, PI, 3.0 * FRAC_PI_2, TAU, E]));
    all.extend(around(&[max.sqrt(), normal.sqrt()]));
    // Where the exponentials overflow, turn denormal and vanish.
    for unit in [1.0, LN_2, LOG10_2] {
        all.extend(around(&[top, -bottom, -last].map(|exponent| exponent * unit)));
    }
    // The ends of the integer types and of the narrower floats.
    for power in [7, 8, 15, 16, 31, 32, 63, 64, 128, -14, -24, -25, -126, -149, -150] {
        let end = power_of_two(power);
        let near = [
            end,
            end - 0.5,
            end - 1.0,
            end + 0.5,
            end + 1.0,
            end * (1.0 - power_of_two(-12)),
            end * (1.0 - power_of_two(-25)),
        ];
        all.extend(around(
            &near.into_iter().filter(|it| (tiny..max).contains(it)).collect::<Vec<_>>(),
        ));
    }
    all.into_iter().flat_map(|bits| [bits, bits ^ format.sign_bit()]).collect()
}

fn integers(format: Format) -> Vec<u64> {
    let (bits, half) = (i128::from(format.bits()), 1 << (format.bits() - 1));
    let mut all = vec![0, 1, -1, half, half - 1, 2, -2, half + 1, 3, -3, bits, bits - 1, bits + 1];
    all.extend([
        0x5555_5555_5555_5555,
        0xaaaa_aaaa_aaaa_aaaa,
        1 << (bits / 2),
        (1 << (bits / 2)) - 1,
    ]);
    for power in [7, 8, 10, 11, 15, 16, 23, 24, 31, 32, 53].into_iter().chain(2..bits) {
        let near = [0, -1, 1].map(|offset| (1 << power) + offset);
        all.extend(near.into_iter().flat_map(|value| [value, -value]));
    }
    // Where halves overflow.
    all.extend([65504, 65505, 65519, 65520, -65519, -65520]);
    all.into_iter().map(|value| format.wrap(value)).collect()
}

/// Makes the low bits a tie for whatever would round there, or nearly one.
fn tie(bits: u64, place: u32, numbers: &mut Rng) -> u64 {
    ((bits >> place | 1) << place).wrapping_add_signed(numbers.i64(-1..=1))
}

fn float(format: Format, numbers: &mut Rng) -> u64 {
    let random = numbers.u64(..) & format.mask();
    let mut scaled = |low: i32, high: i32| {
        let exponent = numbers.i32(
            low.max(-format.max_exponent() - format.precision() + 2)
                ..=high.min(format.max_exponent()),
        );
        format.encode((1.0 + numbers.f64()) * power_of_two(exponent)) | random & format.sign_bit()
    };
    let bits = match random % 16 {
        0..5 => numbers.u64(..),
        5..10 => scaled(-3, 6),
        10..12 => scaled(-26, 64),
        12 => scaled(i32::MIN, 2 - format.max_exponent()),
        13 => {
            let bits = scaled(-26, 32);
            tie(bits, numbers.u32(..format.precision() as u32 - 1), numbers)
        }
        14 => {
            // A tie for a narrower type, within its range.
            let (precision, bits) =
                if random & 16 == 0 { (11, scaled(-26, 16)) } else { (24, scaled(-150, 128)) };
            tie(bits, (format.precision() - precision - 1).max(0) as u32, numbers)
        }
        _ => format
            .encode(f64::from(numbers.i16(-400..=400)) / 4.0)
            .wrapping_add_signed(numbers.i64(-1..=1)),
    };
    bits & format.mask()
}

fn integer(format: Format, numbers: &mut Rng) -> u64 {
    let random = numbers.u64(..) & format.mask();
    let short = random >> numbers.u32(..format.bits());
    let magnitude = match numbers.u8(..8) {
        0..3 => return random,
        3..5 => short,
        5 => numbers.u64(..40),
        _ => {
            let precision = [11, 24, 53][numbers.usize(..3)];
            tie(short, (64 - short.leading_zeros()).saturating_sub(precision + 1), numbers)
        }
    };
    (if numbers.bool() { magnitude } else { magnitude.wrapping_neg() }) & format.mask()
}

/// Random bits. In half of the calls the exponents, or the integers, are all within 4, 16 or 64 of zero,
/// since most functions are trivial for most bits.
fn scatter(format: Format, bytes: &mut [u8], numbers: &mut Rng) {
    numbers.fill(bytes);
    let Some(&reach) = [3u32, 5, 7].get(numbers.usize(..6)) else { return };
    let (kept, added) = if format.scalar.is_float() {
        let place = format.precision() as u32 - 1;
        let reach = reach.min(format.bits() - place - 2);
        let least = format.max_exponent() as u64 - (1 << (reach - 1));
        (format.sign_bit() | ((1 << (place + reach)) - 1), least << place)
    } else {
        ((1 << reach) - 1, format.wrap(-1 << (reach - 1)))
    };
    let [kept, added] = [kept, added].map(|lane| lane * (u64::MAX / format.mask()));
    for word in bytes.as_chunks_mut().0 {
        *word = (u64::from_le_bytes(*word) & kept).wrapping_add(added).to_le_bytes();
    }
}

/// The arguments of an operation: a fixed start, and then as many random ones as are wanted.
pub struct Supply<'a> {
    operation: &'a Operation,
    formats: &'a [Format],
    specials: Vec<Vec<u64>>,
    fixed: Vec<Tuple>,
}

impl<'a> Supply<'a> {
    /// With `every_value`, a lone argument of up to 16 bits takes all of its values.
    pub fn new(operation: &'a Operation, formats: &'a [Format], every_value: bool) -> Self {
        let specials: Vec<_> = formats
            .iter()
            .zip(operation.domains)
            .map(|(&it, domain)| domain.specials(it))
            .collect();
        let (mut crossed, each) = (vec![[0; 3]], [usize::MAX, 64, 16][formats.len() - 1]);
        for (index, values) in specials.iter().enumerate() {
            let with = |mut tuple: Tuple| {
                values.iter().take(each).map(move |&value| {
                    tuple[index] = value;
                    tuple
                })
            };
            crossed = crossed.into_iter().flat_map(with).collect();
        }
        if let [format] = *formats
            && (format.bits() == 8 || (every_value && format.bits() == 16))
        {
            let all =
                (0..=format.mask()).filter(|&bits| operation.domains[0].holds(format.value(bits)));
            crossed.extend(all.map(|bits| [bits, 0, 0]));
        }
        Self { operation, formats, specials, fixed: [&operation.examples[..], &crossed].concat() }
    }

    /// Fills an array for each argument with the lanes from `start` on.
    pub fn fill(&self, arrays: &mut [&mut [u8]], start: usize, numbers: &mut Rng) {
        for at in 0..arrays[0].len() / self.formats[0].scalar.size() {
            let tuple = self.fixed.get(start + at).copied().unwrap_or_else(|| self.draw(numbers));
            self.put(arrays, at, tuple);
        }
    }

    /// As [`Self::fill`] and many times faster, but with no special values, ties or domains.
    pub fn fill_plainly(&self, arrays: &mut [&mut [u8]], numbers: &mut Rng) {
        for (array, &format) in arrays.iter_mut().zip(self.formats) {
            scatter(format, array, numbers);
        }
        if self.operation.tidy.is_some() {
            for at in 0..arrays[0].len() / self.formats[0].scalar.size() {
                let mut tuple = [0; 3];
                for (bits, (array, it)) in tuple.iter_mut().zip(arrays.iter().zip(self.formats)) {
                    *bits = element(array, *it, at);
                }
                self.put(arrays, at, tuple);
            }
        }
    }

    #[inline]
    fn put(&self, arrays: &mut [&mut [u8]], at: usize, mut tuple: Tuple) {
        if let Some(tidy) = &self.operation.tidy {
            tidy(&mut tuple);
        }
        for ((array, format), bits) in arrays.iter_mut().zip(self.formats).zip(tuple) {
            match format.scalar.size() {
                1 => array[at] = bits as u8,
                2 => array.as_chunks_mut().0[at] = (bits as u16).to_le_bytes(),
                4 => array.as_chunks_mut().0[at] = (bits as u32).to_le_bytes(),
                _ => array.as_chunks_mut().0[at] = bits.to_le_bytes(),
            }
        }
    }

    fn draw(&self, numbers: &mut Rng) -> Tuple {
        let mut tuple: Tuple = [0; 3];
        for (index, (&format, domain)) in
            self.formats.iter().zip(self.operation.domains).enumerate()
        {
            let specials = &self.specials[index];
            let likeness = (index > 0 && self.formats[index - 1] == format).then(|| {
                let sign = if numbers.u8(..4) == 0 { format.sign_bit() } else { 0 };
                (tuple[index - 1] ^ sign).wrapping_add_signed(numbers.i64(-1..=1)) & format.mask()
            });
            tuple[index] = match (numbers.u8(..16), likeness) {
                (0, _) => specials[numbers.usize(..specials.len())],
                (1 | 2, Some(like)) if domain.holds(format.value(like)) => like,
                _ => domain.draw(format, numbers),
            };
        }
        tuple
    }
}
