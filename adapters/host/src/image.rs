//! Images and samplers in the interpreter's terms.

use urcts_adapter_core::{Error, Image, Result, Sampling};
use urcts_api::{
    ur_image_channel_order_t as Order, ur_image_channel_type_t as Channel, ur_image_format_t,
    ur_mem_type_t as Kind, ur_result_t, ur_sampler_addressing_mode_t as Addressing,
    ur_sampler_filter_mode_t as Filter,
};
use urcts_spirv_interpreter::{
    self as interpreter, Format, ImageChannelDataType, ImageChannelOrder, Sampler,
    SamplerAddressingMode, Shape,
};

use crate::memory::Rows;

/// An image without its memory.
#[derive(Clone, Copy)]
pub struct Pixels {
    shape: Shape,
    format: Format,
    extent: [usize; 3],
}

impl Pixels {
    pub(crate) fn new(image: &Image) -> Result<Self> {
        let dimensions = match image.kind {
            Kind::IMAGE1D | Kind::IMAGE1D_ARRAY => 1,
            Kind::IMAGE2D | Kind::IMAGE2D_ARRAY => 2,
            _ => 3,
        };
        let layered = matches!(image.kind, Kind::IMAGE1D_ARRAY | Kind::IMAGE2D_ARRAY);
        let format = format(image.format).ok_or_else(|| {
            let ur_image_format_t { channelOrder: order, channelType: channel } = image.format;
            let why = format!("{order:?} cannot have channels of {channel:?}");
            Error::new(ur_result_t::ERROR_UNSUPPORTED_IMAGE_FORMAT, why)
        })?;
        Ok(Self { shape: Shape { dimensions, layered }, format, extent: image.extent })
    }

    pub(crate) fn at(self, Rows { start, row_pitch, slice_pitch }: Rows) -> interpreter::Image {
        let Self { shape, format, extent } = self;
        interpreter::Image { shape, format, extent, start, pitches: [row_pitch, slice_pitch] }
    }
}

fn format(format: ur_image_format_t) -> Option<Format> {
    let order = match format.channelOrder {
        Order::A => ImageChannelOrder::A,
        Order::R => ImageChannelOrder::R,
        Order::RG => ImageChannelOrder::RG,
        Order::RA => ImageChannelOrder::RA,
        Order::RGB => ImageChannelOrder::RGB,
        Order::RGBA => ImageChannelOrder::RGBA,
        Order::BGRA => ImageChannelOrder::BGRA,
        Order::ARGB => ImageChannelOrder::ARGB,
        Order::ABGR => ImageChannelOrder::ABGR,
        Order::INTENSITY => ImageChannelOrder::Intensity,
        Order::LUMINANCE => ImageChannelOrder::Luminance,
        Order::RX => ImageChannelOrder::Rx,
        Order::RGX => ImageChannelOrder::RGx,
        Order::RGBX => ImageChannelOrder::RGBx,
        Order::SRGBA => ImageChannelOrder::sRGBA,
        _ => return None,
    };
    let channel = match format.channelType {
        Channel::SNORM_INT8 => ImageChannelDataType::SnormInt8,
        Channel::SNORM_INT16 => ImageChannelDataType::SnormInt16,
        Channel::UNORM_INT8 => ImageChannelDataType::UnormInt8,
        Channel::UNORM_INT16 => ImageChannelDataType::UnormInt16,
        Channel::UNORM_SHORT_565 => ImageChannelDataType::UnormShort565,
        Channel::UNORM_SHORT_555 => ImageChannelDataType::UnormShort555,
        Channel::INT_101010 => ImageChannelDataType::UnormInt101010,
        Channel::SIGNED_INT8 => ImageChannelDataType::SignedInt8,
        Channel::SIGNED_INT16 => ImageChannelDataType::SignedInt16,
        Channel::SIGNED_INT32 => ImageChannelDataType::SignedInt32,
        Channel::UNSIGNED_INT8 => ImageChannelDataType::UnsignedInt8,
        Channel::UNSIGNED_INT16 => ImageChannelDataType::UnsignedInt16,
        Channel::UNSIGNED_INT32 => ImageChannelDataType::UnsignedInt32,
        Channel::HALF_FLOAT => ImageChannelDataType::HalfFloat,
        Channel::FLOAT => ImageChannelDataType::Float,
        _ => return None,
    };
    Format::new(order, channel)
}

pub fn sampler(settings: &Sampling) -> Sampler {
    let addressing = match settings.addressing {
        Addressing::CLAMP_TO_EDGE => SamplerAddressingMode::ClampToEdge,
        Addressing::CLAMP => SamplerAddressingMode::Clamp,
        Addressing::REPEAT => SamplerAddressingMode::Repeat,
        Addressing::MIRRORED_REPEAT => SamplerAddressingMode::RepeatMirrored,
        _ => SamplerAddressingMode::None,
    };
    Sampler {
        addressing,
        normalized: settings.normalized,
        linear: settings.filter == Filter::LINEAR,
    }
}
