//! How a pixel's bytes stand for a colour.

use std::{array, sync::LazyLock};

use spirv::{FPRoundingMode::RTE, ImageChannelDataType as Channel, ImageChannelOrder as Order};

use super::Colour;
use crate::operations::{float, signed};

/// Where one of red, green, blue and alpha comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Swizzle {
    /// The pixel's channel of this index.
    Channel(u8),
    /// Always 0.
    Zero,
    /// Always 1.
    One,
}

/// Each order's number of channels, and its swizzles. Of two that are alike, the plainer is first.
const ORDERS: [(Order, u8, [Swizzle; 4]); 15] = {
    use Swizzle::{One, Zero};
    const fn c(index: u8) -> Swizzle {
        Swizzle::Channel(index)
    }
    [
        (Order::R, 1, [c(0), Zero, Zero, One]),
        (Order::RG, 2, [c(0), c(1), Zero, One]),
        (Order::RGB, 3, [c(0), c(1), c(2), One]),
        (Order::RGBA, 4, [c(0), c(1), c(2), c(3)]),
        (Order::A, 1, [Zero, Zero, Zero, c(0)]),
        (Order::RA, 2, [c(0), Zero, Zero, c(1)]),
        (Order::BGRA, 4, [c(2), c(1), c(0), c(3)]),
        (Order::ARGB, 4, [c(1), c(2), c(3), c(0)]),
        (Order::ABGR, 4, [c(3), c(2), c(1), c(0)]),
        (Order::Intensity, 1, [c(0); 4]),
        (Order::Luminance, 1, [c(0), c(0), c(0), One]),
        (Order::Rx, 2, [c(0), Zero, Zero, One]),
        (Order::RGx, 3, [c(0), c(1), Zero, One]),
        (Order::RGBx, 4, [c(0), c(1), c(2), One]),
        (Order::sRGBA, 4, [c(0), c(1), c(2), c(3)]),
    ]
};

/// The linear value of each sRGB byte.
static LINEAR: LazyLock<[f64; 256]> = LazyLock::new(|| {
    array::from_fn(|byte| match byte as f64 / 255.0 {
        dark @ ..=0.04045 => dark / 12.92,
        light => libm::pow((light + 0.055) / 1.055, 2.4),
    })
});

fn to_srgb(linear: f64) -> f64 {
    match linear {
        0.003_130_8.. => 1.055 * libm::pow(linear, 1.0 / 2.4) - 0.055,
        _ => 12.92 * linear,
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Number {
    Unorm,
    Snorm,
    Unsigned,
    Signed,
    Float,
}

/// What a pixel holds.
#[derive(Debug, Clone, Copy)]
pub struct Format {
    pub(super) order: Order,
    pub(super) channel: Channel,
    swizzles: [Swizzle; 4],
    number: Number,
    /// In bytes.
    size: u8,
    /// The lowest bit of each channel in the pixel, and how many bits it has.
    fields: [(u8, u8); 4],
}

impl Format {
    /// `None` for a pair that OpenCL gives no meaning.
    pub fn new(order: Order, channel: Channel) -> Option<Self> {
        let &(_, channels, swizzles) = ORDERS.iter().find(|it| it.0 == order)?;
        let plain = |number, bits: u8| {
            Some((number, bits / 8 * channels, [0, 1, 2, 3].map(|index| (index * bits, bits))))
        };
        let packed = |size, [red, green, blue]: [u8; 3]| {
            let fields = [(green + blue, red), (blue, green), (0, blue), (0, 0)];
            matches!(order, Order::RGB | Order::RGBx).then_some((Number::Unorm, size, fields))
        };
        let (number, size, fields) = match channel {
            Channel::SnormInt8 => plain(Number::Snorm, 8),
            Channel::SnormInt16 => plain(Number::Snorm, 16),
            Channel::UnormInt8 => plain(Number::Unorm, 8),
            Channel::UnormInt16 => plain(Number::Unorm, 16),
            Channel::UnormShort565 => packed(2, [5, 6, 5]),
            Channel::UnormShort555 => packed(2, [5; 3]),
            Channel::UnormInt101010 => packed(4, [10; 3]),
            Channel::SignedInt8 => plain(Number::Signed, 8),
            Channel::SignedInt16 => plain(Number::Signed, 16),
            Channel::SignedInt32 => plain(Number::Signed, 32),
            Channel::UnsignedInt8 => plain(Number::Unsigned, 8),
            Channel::UnsignedInt16 => plain(Number::Unsigned, 16),
            Channel::UnsignedInt32 => plain(Number::Unsigned, 32),
            Channel::HalfFloat => plain(Number::Float, 16),
            Channel::Float => plain(Number::Float, 32),
            _ => None,
        }?;
        let format = Self { order, channel, swizzles, number, size, fields };
        match order {
            Order::sRGBA => channel == Channel::UnormInt8,
            Order::Intensity | Order::Luminance => !format.is_integer(),
            _ => true,
        }
        .then_some(format)
    }

    /// A format of one to four channels, given by its swizzles as Level Zero gives it. A channel
    /// that the pixel lacks is 0, or 1 if it is the fourth.
    pub fn swizzled(channels: u8, channel: Channel, swizzles: [Swizzle; 4]) -> Option<Self> {
        let swizzles = swizzles.map(|swizzle| match swizzle {
            Swizzle::Channel(3) if channels < 4 => Swizzle::One,
            Swizzle::Channel(index) if index >= channels => Swizzle::Zero,
            _ => swizzle,
        });
        let mut orders = ORDERS.iter().filter(|it| it.1 == channels);
        let plain = Self::new(orders.clone().next()?.0, channel)?;
        let order = orders.find(|it| it.2 == swizzles).map_or(plain.order, |it| it.0);
        Some(Self { order, swizzles, ..plain })
    }

    /// The bytes in a pixel.
    pub fn size(&self) -> usize {
        self.size.into()
    }

    pub(super) fn is_integer(&self) -> bool {
        matches!(self.number, Number::Unsigned | Number::Signed)
    }

    pub(super) fn is_signed(&self) -> bool {
        self.number == Number::Signed
    }

    /// The colour outside the image. It is transparent if there is alpha, or a channel in its place.
    pub(super) fn border(&self) -> Colour {
        let padded = matches!(self.order, Order::Rx | Order::RGx | Order::RGBx);
        [0.0, 0.0, 0.0, u8::from(self.swizzles[3] == Swizzle::One && !padded).into()]
    }

    /// # Safety
    /// A pixel can be read there.
    pub(super) unsafe fn read(&self, pixel: *const u8) -> Colour {
        let mut bytes = [0; 16];
        // SAFETY: the caller vouches for the pixel, and none is larger than the array.
        unsafe { pixel.copy_to_nonoverlapping(bytes.as_mut_ptr(), self.size()) };
        let whole = u128::from_le_bytes(bytes);
        self.swizzles.map(|swizzle| {
            let Swizzle::Channel(index) = swizzle else {
                return u8::from(swizzle == Swizzle::One).into();
            };
            let (shift, bits) = self.fields[usize::from(index)];
            let largest = u32::MAX >> (32 - bits);
            let raw = (whole >> shift) as u32 & largest;
            let negative_too = || signed(raw.into(), bits) as f64;
            match self.number {
                _ if self.order == Order::sRGBA && index < 3 => LINEAR[raw as usize],
                Number::Unorm => f64::from(raw) / f64::from(largest),
                Number::Snorm => (negative_too() / f64::from(largest >> 1)).max(-1.0),
                Number::Unsigned => raw.into(),
                Number::Signed => negative_too(),
                Number::Float => float::widen(raw.into(), bits),
            }
        })
    }

    /// A channel takes the first lane that is read from it. Bits that no lane reads become 0.
    ///
    /// # Safety
    /// A pixel can be written there.
    pub(super) unsafe fn write(&self, pixel: *mut u8, colour: Colour) {
        let mut whole = 0;
        for (lane, (swizzle, value)) in self.swizzles.into_iter().zip(colour).enumerate() {
            let Swizzle::Channel(index) = swizzle else { continue };
            if self.swizzles[..lane].contains(&swizzle) {
                continue;
            }
            let (shift, bits) = self.fields[usize::from(index)];
            let mask = u32::MAX >> (32 - bits);
            let (all, half) = (f64::from(mask), f64::from(mask >> 1));
            // NaN becomes 0.
            let fit = |value: f64, least, most| value.clamp(least, most).round_ties_even() as i64;
            let raw = match self.number {
                _ if self.order == Order::sRGBA && index < 3 => fit(to_srgb(value) * all, 0.0, all),
                Number::Unorm => fit(value * all, 0.0, all),
                Number::Snorm => fit(value * half, -half - 1.0, half),
                Number::Unsigned => fit(value, 0.0, all),
                Number::Signed => fit(value, -half - 1.0, half),
                Number::Float => float::narrow(value, bits, RTE).cast_signed(),
            };
            whole |= u128::from(raw as u32 & mask) << shift;
        }
        // SAFETY: the caller vouches for the pixel, and none is larger than the array.
        unsafe { pixel.copy_from_nonoverlapping(whole.to_le_bytes().as_ptr(), self.size()) };
    }
}
