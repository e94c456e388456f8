//! Compares each lane's result with an estimate from that lane's arguments, all as doubles.

use urcts_kernel::{Rounding, Scalar};

use super::{
    Record, SCREENFUL, Sample,
    functions::{ERROR, Estimator, TINY},
    simd::{Grid, binade, each_lane},
};
use crate::{FILL, Inputs, exact::power_of_two, format::Format};

/// So few lanes that all their columns fit in the nearest cache.
pub const LENGTH: usize = 256;

pub type Column = [f64; LENGTH];
type Doubts = [bool; LENGTH];

pub struct Lanes {
    arguments: [Column; 2],
    estimates: [Column; 2],
    /// The results. Only those that are 64-bit integers need the second column, which is added.
    seen: [Column; 2],
}

impl Default for Lanes {
    fn default() -> Self {
        let columns = [[0.0; LENGTH]; 2];
        Self { arguments: columns, estimates: columns, seen: columns }
    }
}

impl Lanes {
    /// Marks the doubtful lanes of the screenful from `start` on.
    pub fn doubt_function(
        &mut self,
        sample: &Sample<'_>,
        (estimator, ulps): (Estimator, f64),
        start: usize,
        doubts: &mut [bool; SCREENFUL],
    ) {
        let format = sample.battery.results[0];
        for (doubts, start) in doubts.as_chunks_mut().0.iter_mut().zip((start..).step_by(LENGTH)) {
            self.load(sample, start);
            estimator(&self.arguments, &mut self.estimates);
            match format.scalar {
                _ if ulps == 0.0 => self.unless_rounded(format, Rounding::Nearest, doubts),
                Scalar::F64 => self.unless_near_double(ulps, sample.record, doubts),
                _ => self.unless_near(format, sample.record.limit(ulps), doubts),
            }
        }
    }

    /// Likewise.
    pub fn doubt_conversion(
        &mut self,
        sample: &Sample<'_>,
        (rounding, saturates): (Rounding, bool),
        start: usize,
        doubts: &mut [bool; SCREENFUL],
    ) {
        let (from, to) = (sample.battery.arguments[0], sample.battery.results[0]);
        for (doubts, start) in doubts.as_chunks_mut().0.iter_mut().zip((start..).step_by(LENGTH)) {
            self.load(sample, start);
            if to.scalar.is_float() {
                self.estimates = [self.arguments[0], [0.0; LENGTH]];
                self.unless_rounded(to, rounding, doubts);
            } else if saturates || from.scalar.is_float() {
                self.unless_clamped(to, rounding, saturates, doubts);
            } else {
                self.unless_wrapped(to, doubts);
            }
        }
    }

    fn load(&mut self, sample: &Sample<'_>, start: usize) {
        let (mut shift, mut counted) = (0, [0; 4 * LENGTH]);
        for (index, format) in sample.battery.arguments.iter().enumerate() {
            let size = format.scalar.size();
            let bytes = match *sample.inputs {
                Inputs::Arrays(ref arrays) => &arrays[index][start * size..],
                Inputs::Count(first) => {
                    count(first + start as u32, shift, size, &mut counted);
                    &counted[..]
                }
            };
            decode(format.scalar, bytes, &mut self.arguments[index]);
            shift += format.bits();
        }
        let scalar = sample.battery.results[0].scalar;
        let (bytes, [high, low]) = (&sample.results[0][start * scalar.size()..], &mut self.seen);
        decode(scalar, bytes, high);
        if matches!(scalar, Scalar::I64 | Scalar::U64) {
            let words = words::<8>(bytes);
            each_lane!(at < LENGTH => low[at] = (u64::from_le_bytes(words[at]) as u32).into());
        }
    }

    fn unless_rounded(&self, format: Format, rounding: Rounding, doubts: &mut Doubts) {
        let ([heads, tails], [seen, _]) = (&self.estimates, &self.seen);
        if format.scalar == Scalar::F64 {
            return each_lane!(at < LENGTH => {
                doubts[at] = tails[at].is_nan() | !is_same(seen[at], heads[at]);
            });
        }
        let grid = Grid::from(format);
        let overflows = [-f64::MAX, f64::MAX].map(|far| format.round_with(far, rounding));
        each_lane!(at < LENGTH => {
            let (value, ulp) = (heads[at], grid.ulp(heads[at]));
            let per_ulp = f64::from_bits((0x7fe_u64 << 52).wrapping_sub(ulp.to_bits()));
            let rounded = whole(value * per_ulp, rounding) * ulp;
            let overflow = if value < 0.0 { overflows[0] } else { overflows[1] };
            let is_beyond = (rounded.abs() > grid.max_finite) & value.is_finite();
            let right = if is_beyond { overflow } else { rounded };
            doubts[at] = tails[at].is_nan() | !is_same(seen[at], right);
        });
    }

    /// For halves and floats, beside whose ULP the first part of an estimate is exact.
    fn unless_near(&self, format: Format, limit: f64, doubts: &mut Doubts) {
        let ([heads, tails], [seen, _]) = (&self.estimates, &self.seen);
        let (grid, unwritten) =
            (Grid::from(format), format.value(u64::from_le_bytes([FILL; 8]) & format.mask()));
        each_lane!(at < LENGTH => {
            let (value, seen) = (heads[at], seen[at]);
            let is_beyond = value.abs() > 2.0 * grid.max_finite;
            let exact = if is_beyond { value * f64::INFINITY } else { value };
            let is_near = grid.is_near(seen, value, limit) & (seen != unwritten);
            // A zero may be prescribed.
            let is_exact = (value == 0.0) | !exact.is_finite();
            doubts[at] = tails[at].is_nan() | !(if is_exact { is_same(seen, exact) } else { is_near });
        });
    }

    /// The oracle measures a double from the correctly rounded result. An estimate gives that result
    /// unless it is close to a tie, and so gives the very same error.
    fn unless_near_double(&self, ulps: f64, record: Record, doubts: &mut Doubts) {
        let ([heads, tails], [seen, _], [xs, _]) = (&self.estimates, &self.seen, &self.arguments);
        // Nearer its bound, the oracle would measure it again.
        let most = ulps - 0.5;
        each_lane!(at < LENGTH => {
            let (value, seen) = (heads[at], seen[at]);
            let is_usual = (value.abs() > TINY) & value.is_finite();
            // At a power of two, the ULP and a trace of error depend on the side of the true result.
            let is_power = value.abs() == binade(value);
            let ulp = if is_usual { binade(value) * f64::EPSILON } else { 1.0 };
            let to_a_tie = ulp * if is_power { 0.25 } else { 0.5 };
            let is_certain = tails[at].abs() < to_a_tie - ulp * const { ERROR * power_of_two(53) };
            let trace = if value == 0.0 { 0.0 } else { const { power_of_two(-58) } };
            let error = if is_power { trace } else { (seen - value).abs() / ulp };
            // Of equal errors, the one with the least argument is reported.
            let is_beaten = (error < record.error)
                | ((error == record.error) & (xs[at].to_bits() > record.argument));
            let is_fair = if is_power { is_same(seen, value) } else { error <= most };
            let is_finite_and_right = (is_usual | (value == 0.0)) & is_fair & is_beaten;
            let is_right = if value.is_finite() { is_finite_and_right } else { is_same(seen, value) };
            doubts[at] = !(is_certain & is_right);
        });
    }

    /// Without saturation, a float that the integer cannot hold may give anything.
    fn unless_clamped(&self, to: Format, rounding: Rounding, saturates: bool, doubts: &mut Doubts) {
        let ([xs, _], [high, low]) = (&self.arguments, &self.seen);
        let (least, greatest) = (to.least() as f64, to.greatest() as f64);
        let lost = (to.greatest() - greatest as i128) as f64;
        each_lane!(at < LENGTH => {
            let x = xs[at];
            let clamped = x.max(least).min(greatest);
            let is_inside = clamped == x;
            let right = whole(if x.is_nan() { 0.0 } else { clamped }, rounding);
            let rest = lost * f64::from(u8::from(right == greatest));
            doubts[at] = (saturates | is_inside) & ((high[at] - right) + (low[at] - rest) != 0.0);
        });
    }

    fn unless_wrapped(&self, to: Format, doubts: &mut Doubts) {
        let ([xs, _], [high, low]) = (&self.arguments, &self.seen);
        let (least, bits) = (to.least() as f64, to.bits() as i32);
        let (modulus, inverse) = (power_of_two(bits), power_of_two(-bits));
        each_lane!(at < LENGTH => {
            let laps = ((xs[at] - least) * inverse).floor();
            doubts[at] = (high[at] + laps * modulus) + (low[at] - xs[at]) != 0.0;
        });
    }
}

/// With no branch: each way is computed, and all but one are masked out.
#[inline(always)]
fn whole(value: f64, rounding: Rounding) -> f64 {
    let mask = |own: Rounding| u64::from(own == rounding).wrapping_neg();
    f64::from_bits(
        value.round_ties_even().to_bits() & mask(Rounding::Nearest)
            | value.trunc().to_bits() & mask(Rounding::Zero)
            | value.ceil().to_bits() & mask(Rounding::Up)
            | value.floor().to_bits() & mask(Rounding::Down),
    )
}

/// The sign of a zero counts, and any NaN does for a NaN.
#[inline(always)]
fn is_same(a: f64, b: f64) -> bool {
    (a.to_bits() == b.to_bits()) | (a.is_nan() & b.is_nan())
}

fn words<const N: usize>(bytes: &[u8]) -> &[[u8; N]; LENGTH] {
    bytes.as_chunks().0.first_chunk().expect("a screenful lies within its array")
}

/// The arguments of `size` bytes that a sweep takes from its count, from bit `shift` on.
fn count(first: u32, shift: u32, size: usize, bytes: &mut [u8; 4 * LENGTH]) {
    macro_rules! of {
        ($type:ty) => {{
            let words = &mut bytes.as_chunks_mut().0[..LENGTH];
            each_lane!(at < words.len() => {
                words[at] = (first.wrapping_add(at as u32).wrapping_shr(shift) as $type).to_le_bytes();
            })
        }};
    }
    match size {
        1 => of!(u8),
        2 => of!(u16),
        _ => of!(u32),
    }
}

/// A 64-bit integer loses its low half.
fn decode(scalar: Scalar, bytes: &[u8], column: &mut Column) {
    macro_rules! of {
        ($type:ty, $value:expr) => {{
            let words = words(bytes);
            each_lane!(at < LENGTH => column[at] = $value(<$type>::from_le_bytes(words[at])))
        }};
    }
    const WORD: f64 = power_of_two(32);
    match scalar {
        Scalar::F16 => of!(u16, half),
        Scalar::F32 => of!(f32, f64::from),
        Scalar::F64 => of!(f64, f64::from),
        Scalar::I8 => of!(i8, f64::from),
        Scalar::U8 | Scalar::Bool => of!(u8, f64::from),
        Scalar::I16 => of!(i16, f64::from),
        Scalar::U16 => of!(u16, f64::from),
        Scalar::I32 => of!(i32, f64::from),
        Scalar::U32 => of!(u32, f64::from),
        Scalar::I64 => of!(i64, |it: i64| f64::from((it >> 32) as i32) * WORD),
        Scalar::U64 => of!(u64, |it: u64| f64::from((it >> 32) as u32) * WORD),
    }
}

#[inline(always)]
fn half(bits: u16) -> f64 {
    let magnitude = u64::from(bits & 0x7fff);
    let bias: u64 = if magnitude < 0x7c00 { 1023 - 15 } else { 0x7ff - 31 };
    let normal = f64::from_bits((magnitude << 42).wrapping_add(bias << 52));
    let denormal = f64::from(bits & 0x3ff) * const { power_of_two(-24) };
    let value = if magnitude < 0x400 { denormal } else { normal };
    f64::from_bits(value.to_bits() | u64::from(bits >> 15) << 63)
}
