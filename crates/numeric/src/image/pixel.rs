//! Pixel formats, and where their channels lie.

use std::fmt;

use urcts_kernel::Scalar;

/// Which channels a pixel has, numbered as in SPIR-V. `Rx` and `RGx` are missing, since
/// implementations disagree on whether their `x` takes room.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "named as in OpenCL")]
pub enum Order {
    R = 0,
    A = 1,
    Rg = 2,
    Ra = 3,
    Rgb = 4,
    Rgba = 5,
    Bgra = 6,
    Argb = 7,
    Intensity = 8,
    Luminance = 9,
    Rgbx = 12,
    Srgba = 17,
    Abgr = 19,
}

/// How a channel is stored, numbered as in SPIR-V.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "named as in OpenCL")]
pub enum Channel {
    Snorm8,
    Snorm16,
    Unorm8,
    Unorm16,
    Unorm565,
    Unorm555,
    Unorm101010,
    Signed8,
    Signed16,
    Signed32,
    Unsigned8,
    Unsigned16,
    Unsigned32,
    Half,
    Float,
}

/// What a channel's bits stand for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Meaning {
    Normalized { signed: bool },
    Integer { signed: bool },
    Real(Scalar),
}

/// One channel of a pixel.
#[derive(Debug, Clone, Copy)]
pub(super) struct Field {
    /// Where it goes in a texel: red, green, blue or alpha.
    pub lane: usize,
    pub shift: u32,
    pub bits: u32,
}

impl Field {
    pub fn mask(self) -> u32 {
        u32::MAX >> (32 - self.bits)
    }

    pub fn code(self, pixel: u128) -> u32 {
        (pixel >> self.shift) as u32 & self.mask()
    }

    pub fn greatest(self, signed: bool) -> f64 {
        (self.mask() >> u32::from(signed)).into()
    }

    pub fn integer(self, code: u32, signed: bool) -> f64 {
        let is_negative = signed && code > self.mask() >> 1;
        f64::from(code) - if is_negative { f64::from(self.mask()) + 1.0 } else { 0.0 }
    }
}

impl Channel {
    /// Whether the three colours share one word.
    pub fn is_packed(self) -> bool {
        matches!(self, Self::Unorm565 | Self::Unorm555 | Self::Unorm101010)
    }

    /// Whether they share 16 bits. The specification has no rule for converting those.
    pub(super) fn is_short(self) -> bool {
        matches!(self, Self::Unorm565 | Self::Unorm555)
    }

    /// The type of a texel's lanes, unless the kernel asks for halves.
    pub fn lane(self) -> Scalar {
        match self.meaning() {
            Meaning::Integer { signed: true } => Scalar::I32,
            Meaning::Integer { signed: false } => Scalar::U32,
            _ => Scalar::F32,
        }
    }

    pub(super) fn meaning(self) -> Meaning {
        use Channel::*;
        match self {
            Snorm8 | Snorm16 => Meaning::Normalized { signed: true },
            Signed8 | Signed16 | Signed32 => Meaning::Integer { signed: true },
            Unsigned8 | Unsigned16 | Unsigned32 => Meaning::Integer { signed: false },
            Half => Meaning::Real(Scalar::F16),
            Float => Meaning::Real(Scalar::F32),
            _ => Meaning::Normalized { signed: false },
        }
    }

    /// Those of one channel, or of all if they are packed.
    fn bytes(self) -> usize {
        use Channel::*;
        match self {
            Snorm8 | Unorm8 | Signed8 | Unsigned8 => 1,
            Unorm101010 | Signed32 | Unsigned32 | Float => 4,
            _ => 2,
        }
    }
}

/// An order and a type of channels.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "named after their types")]
pub struct PixelFormat {
    pub order: Order,
    pub channel: Channel,
}

impl PixelFormat {
    /// Each pair that OpenCL allows, those of four plain channels first.
    pub fn all() -> impl Iterator<Item = Self> {
        use {Channel::*, Order::*};
        const ORDERS: [Order; 13] =
            [Rgba, R, A, Rg, Ra, Bgra, Argb, Abgr, Intensity, Luminance, Rgb, Rgbx, Srgba];
        const CHANNELS: [Channel; 15] = [
            Unorm8,
            Unorm16,
            Snorm8,
            Snorm16,
            Unorm565,
            Unorm555,
            Unorm101010,
            Signed8,
            Signed16,
            Signed32,
            Unsigned8,
            Unsigned16,
            Unsigned32,
            Half,
            Float,
        ];
        let pairs = ORDERS.into_iter().flat_map(|order| CHANNELS.map(|channel| (order, channel)));
        let exists = |&(order, channel): &(Order, Channel)| match order {
            Rgb | Rgbx => channel.is_packed(),
            _ if channel.is_packed() => false,
            Srgba => channel == Unorm8,
            Bgra | Argb | Abgr => channel.bytes() == 1,
            Intensity | Luminance => channel.lane() == Scalar::F32,
            _ => true,
        };
        pairs.filter(exists).map(|(order, channel)| Self { order, channel })
    }

    /// The bytes in a pixel.
    pub fn size(self) -> usize {
        self.channel.bytes() * if self.channel.is_packed() { 1 } else { self.lanes().len() }
    }

    /// Whether two pixels stand for the same colour. A packed word has undefined bits, and a signed
    /// normalized channel has two codes for -1.
    pub fn agree(self, a: u128, b: u128) -> bool {
        let is_snorm = self.channel.meaning() == Meaning::Normalized { signed: true };
        self.fields().all(|field| {
            let least = field.mask() / 2 + 1;
            let plain = |code| if is_snorm && code == least { code + 1 } else { code };
            plain(field.code(a)) == plain(field.code(b))
        })
    }

    /// The lane of each channel, in the order of memory.
    fn lanes(self) -> &'static [usize] {
        match self.order {
            Order::R | Order::Intensity | Order::Luminance => &[0],
            Order::A => &[3],
            Order::Rg => &[0, 1],
            Order::Ra => &[0, 3],
            // Red has the highest bits of a packed word.
            Order::Rgb | Order::Rgbx => &[2, 1, 0],
            Order::Rgba | Order::Srgba => &[0, 1, 2, 3],
            Order::Bgra => &[2, 1, 0, 3],
            Order::Argb => &[3, 0, 1, 2],
            Order::Abgr => &[3, 2, 1, 0],
        }
    }

    pub(super) fn fields(self) -> impl Iterator<Item = Field> {
        self.lanes().iter().scan(0, move |shift, &lane| {
            let bits = match self.channel {
                Channel::Unorm565 if lane == 1 => 6,
                Channel::Unorm565 | Channel::Unorm555 => 5,
                Channel::Unorm101010 => 10,
                channel => 8 * channel.bytes() as u32,
            };
            *shift += bits;
            Some(Field { lane, shift: *shift - bits, bits })
        })
    }

    /// How many lanes, from red on, repeat the one channel.
    pub(super) fn repeats(self) -> usize {
        match self.order {
            Order::Intensity => 4,
            Order::Luminance => 3,
            _ => 0,
        }
    }
}

impl fmt::Display for PixelFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let order = format!("{:?}", self.order).to_uppercase();
        write!(f, "{order}/{}", format!("{:?}", self.channel).to_lowercase())
    }
}
