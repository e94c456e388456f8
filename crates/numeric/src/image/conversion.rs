//! Between the channels of a pixel and the lanes of a texel.

use std::fmt;

use fastrand::Rng;
use urcts_kernel::{Rounding, Scalar};

use super::pixel::{Field, Meaning, Order, PixelFormat};
use crate::format::{Format, hex};

/// The values that a lane or a channel may have.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Accepted {
    /// With `high`, a closed interval in which -0 is below +0. A NaN stands for every NaN.
    pub(super) low: f64,
    pub(super) high: f64,
    /// Whether it may be flushed to a zero of either sign.
    or_zero: bool,
    is_integer: bool,
}

impl Accepted {
    fn exactly(value: f64) -> Self {
        Self { low: value, high: value, or_zero: false, is_integer: false }
    }

    /// A computed interval, whose zero has no sign.
    pub(super) fn between(low: f64, high: f64) -> Self {
        Self { high, or_zero: low <= 0.0 && 0.0 <= high, ..Self::exactly(low) }
    }

    fn integers(low: f64, high: f64) -> Self {
        Self { is_integer: true, ..Self::between(low.ceil(), high.floor()) }
    }

    fn flushed_if(self, may: bool) -> Self {
        Self { or_zero: self.or_zero || may, ..self }
    }

    /// Whether `value` is among them.
    pub fn holds(self, value: f64) -> bool {
        match self.low.is_nan() || value.is_nan() {
            true => self.low.is_nan() && value.is_nan(),
            false if value == 0.0 && self.or_zero => true,
            false => self.low.total_cmp(&value).is_le() && value.total_cmp(&self.high).is_le(),
        }
    }

    /// A value, written as these are.
    pub fn show(self, value: f64) -> String {
        if self.is_integer { (value as i64).to_string() } else { hex(value) }
    }
}

impl fmt::Display for Accepted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [low, high] = [self.low, self.high].map(|it| self.show(it));
        let flushed = self.or_zero && !(self.low..=self.high).contains(&0.0);
        let flushed = if flushed { " or 0" } else { "" };
        if low == high {
            write!(f, "{low}{flushed}")
        } else {
            write!(f, "[{low}, {high}]{flushed}")
        }
    }
}

/// How a kernel on one device sees the pixels of one format.
#[derive(Debug, Clone, Copy)]
pub struct Texels {
    /// That of the image.
    pub format: PixelFormat,
    /// The type of a texel's lanes.
    pub lane: Scalar,
    /// Whether the device has the embedded profile, whose bounds are wider.
    pub embedded: bool,
}

fn linear_light(srgb: f64) -> f64 {
    let srgb = srgb.clamp(0.0, 1.0);
    if srgb <= 0.04045 { srgb / 12.92 } else { ((srgb + 0.055) / 1.055).powf(2.4) }
}

impl Texels {
    /// The number that the bits of a lane stand for.
    pub fn value(self, bits: u32) -> f64 {
        Format::from(self.lane).value(bits.into())
    }

    /// The same as a hex float, or an integer.
    pub fn show(self, bits: u32) -> String {
        Format::from(self.lane).show(bits.into())
    }

    /// What reading `pixel` gives.
    pub fn read(self, pixel: u128) -> [Accepted; 4] {
        let mut texel = [0.0, 0.0, 0.0, 1.0].map(|it| self.constant(it));
        for field in self.format.fields() {
            texel[field.lane] = self.read_channel(field, field.code(pixel));
        }
        let first = texel[0];
        texel[..self.format.repeats()].fill(first);
        texel
    }

    /// What lies outside the image, with `CLAMP`.
    pub(super) fn border(self) -> [Accepted; 4] {
        let opaque =
            matches!(self.format.order, Order::R | Order::Rg | Order::Rgb | Order::Luminance);
        [0.0, 0.0, 0.0, opaque.into()].map(|it| self.constant(it))
    }

    fn constant(self, value: f64) -> Accepted {
        Accepted { is_integer: self.lane.is_integer(), ..Accepted::between(value, value) }
    }

    fn read_channel(self, field: Field, code: u32) -> Accepted {
        match self.format.channel.meaning() {
            Meaning::Integer { signed } => self.constant(field.integer(code, signed)),
            Meaning::Real(stored) => {
                let value = Format::from(stored).value(code.into());
                let is_denormal = Format::from(stored).is_denormal(value);
                Accepted::exactly(value).flushed_if(stored == Scalar::F32 && is_denormal)
            }
            Meaning::Normalized { .. } if self.format.order == Order::Srgba && field.lane < 3 => {
                let [low, high] =
                    [-0.5, 0.5].map(|it| linear_light((f64::from(code) + it) / 255.0));
                Accepted::between(low, high)
            }
            Meaning::Normalized { signed } => {
                let value = (field.integer(code, signed) / field.greatest(signed)).max(-1.0);
                let (lane, ulps) = (Format::from(self.lane), if self.embedded { 2.0 } else { 1.5 });
                let error = match value.fract() {
                    0.0 => 0.0,
                    // With no bound, it need only be nearer to its own code than to another.
                    _ if self.format.channel.is_short() => 0.499 / field.greatest(signed),
                    _ => ulps * lane.ulp(value),
                };
                Accepted::between(value - error, value + error).flushed_if(lane.is_denormal(value))
            }
        }
    }

    /// The bits of a texel to write: limits, values beyond them, and values beside a tie.
    pub fn input(self, numbers: &mut Rng) -> [u32; 4] {
        let mut texel = [0; 4].map(|_| self.any_bits(numbers));
        for field in self.format.fields() {
            texel[field.lane] = self.input_for(field, numbers);
        }
        // No rule says which lane the one channel takes.
        let first = texel[0];
        texel[..self.format.repeats()].fill(first);
        texel
    }

    fn any_bits(self, numbers: &mut Rng) -> u32 {
        numbers.u32(..) & Format::from(self.lane).mask() as u32
    }

    fn input_for(self, field: Field, numbers: &mut Rng) -> u32 {
        let (lane, code) = (Format::from(self.lane), numbers.u32(..) & field.mask());
        let (kind, any) = (numbers.u8(..8), self.any_bits(numbers));
        let mut one_of = |values: &[f64]| values[numbers.usize(..values.len())];
        let value = match (self.format.channel.meaning(), kind) {
            (Meaning::Integer { .. } | Meaning::Real(_), 0) => return any,
            (Meaning::Integer { signed }, 1 | 2) => {
                let most = field.greatest(signed);
                one_of(&[0.0, most, most + 1.0, -most - 1.0, -most - 2.0, 5e9, -5e9])
            }
            (Meaning::Integer { signed }, _) => field.integer(code, signed),
            (Meaning::Real(stored), 1) => {
                let [least, most] =
                    [Format::min_normal, Format::max_finite].map(|it| it(stored.into()));
                one_of(&[0.0, least, least / 2.0, most, 2.0 * most, f64::INFINITY, f64::NAN])
                    * one_of(&[1.0, -1.0])
            }
            (Meaning::Real(stored), _) => {
                let value = Format::from(stored).value(code.into());
                value + Format::from(stored).ulp(value) * one_of(&[0.0, 0.25, 0.5, 0.75])
            }
            // What a NaN or an infinity becomes is the implementation's choice.
            (Meaning::Normalized { .. }, 0) => {
                one_of(&[0.0, 1.0, 1.001, 2.0, 1e-4, lane.max_finite()]) * one_of(&[1.0, -1.0])
            }
            (Meaning::Normalized { signed }, _) => {
                let beside = one_of(&[0.0, 0.38, 0.5, 0.62]);
                (field.integer(code, signed) + beside) / field.greatest(signed)
            }
        };
        lane.encode(value) as u32
    }

    /// Each channel of a `pixel` to which `texel` was written: its lane, what it may hold, and what it does.
    pub fn written(
        self,
        texel: [u32; 4],
        pixel: u128,
    ) -> impl Iterator<Item = (usize, Accepted, f64)> {
        self.format.fields().map(move |field| {
            let (value, code) = (self.value(texel[field.lane]), field.code(pixel));
            let (accepted, actual) = match self.format.channel.meaning() {
                Meaning::Integer { signed } => {
                    let most = field.greatest(signed);
                    let value = value.clamp(if signed { -most - 1.0 } else { 0.0 }, most);
                    (Accepted::integers(value, value), field.integer(code, signed))
                }
                Meaning::Normalized { signed } => {
                    let most = field.greatest(signed);
                    let value = value.clamp(if signed { -1.0 } else { 0.0 }, 1.0) * most;
                    // With no bound, either neighbour will do.
                    let error =
                        if self.embedded || self.format.channel.is_short() { 0.999 } else { 0.6 };
                    let accepted = Accepted::integers(value - error, value + error);
                    (accepted, field.integer(code, signed).max(-most))
                }
                Meaning::Real(stored) => {
                    let format = Format::from(stored);
                    let [a, b] =
                        [Rounding::Nearest, Rounding::Zero].map(|it| format.round_with(value, it));
                    let may_flush = self.lane == Scalar::F32 && format.is_denormal(value);
                    let (low, high) = if a.total_cmp(&b).is_le() { (a, b) } else { (b, a) };
                    let accepted =
                        Accepted { high, ..Accepted::exactly(low) }.flushed_if(may_flush);
                    (accepted, format.value(code.into()))
                }
            };
            (field.lane, accepted, actual)
        })
    }
}
