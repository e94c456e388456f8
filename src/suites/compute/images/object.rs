//! An image on the device, beside its model.

use fastrand::Rng;
use urcts_api::{
    ur_image_channel_order_t as UrOrder, ur_image_channel_type_t as UrChannel,
    ur_mem_flags_t as Flags, *,
};
use urcts_kernel::{Access, Shape};
use urcts_numeric::image::{Channel, Content, Order, Picture, PixelFormat, Place};

use super::{Fault, sweep::Subject};
use crate::{
    outcome::{Step, StepExt, mismatch},
    suites::rig::{Rig, image::Image, kernel::KernelArg},
    target::Fenced,
};

/// The spare pixels in a row of padded host memory, and the spare rows in a slice.
const SPARE: [usize; 2] = [3, 2];

pub struct Object {
    pub handle: ur_mem_handle_t,
    pub model: Picture,
    flags: Flags,
}

/// Host memory for the pixels of a picture.
pub struct Padded {
    pub pitches: [usize; 2],
    /// A picture with the spare pixels and rows, which hold the fill.
    pub room: Picture,
}

impl Padded {
    pub fn new(format: PixelFormat, shape: Shape, region: [usize; 3], is_padded: bool) -> Self {
        let spare = if is_padded { SPARE } else { [0; 2] };
        let extent = [region[0] + spare[0], region[1] + spare[1], region[2]];
        let bytes = vec![Fenced::FILL; extent.iter().product::<usize>() * format.size()];
        let room = Picture { format, shape, extent, bytes };
        Self { pitches: describe(&room).pitches(region, spare), room }
    }
}

/// The picture's type, size and format as Unified Runtime names them.
pub fn describe(picture: &Picture) -> Image {
    let kind = match picture.shape {
        Shape::Line => ur_mem_type_t::IMAGE1D,
        Shape::Plane => ur_mem_type_t::IMAGE2D,
        Shape::Volume => ur_mem_type_t::IMAGE3D,
        Shape::Lines => ur_mem_type_t::IMAGE1D_ARRAY,
        Shape::Planes => ur_mem_type_t::IMAGE2D_ARRAY,
    };
    let order = match picture.format.order {
        Order::R => UrOrder::R,
        Order::A => UrOrder::A,
        Order::Rg => UrOrder::RG,
        Order::Ra => UrOrder::RA,
        Order::Rgb => UrOrder::RGB,
        Order::Rgba => UrOrder::RGBA,
        Order::Bgra => UrOrder::BGRA,
        Order::Argb => UrOrder::ARGB,
        Order::Abgr => UrOrder::ABGR,
        Order::Intensity => UrOrder::INTENSITY,
        Order::Luminance => UrOrder::LUMINANCE,
        Order::Rgbx => UrOrder::RGBX,
        Order::Srgba => UrOrder::SRGBA,
    };
    let channel = match picture.format.channel {
        Channel::Snorm8 => UrChannel::SNORM_INT8,
        Channel::Snorm16 => UrChannel::SNORM_INT16,
        Channel::Unorm8 => UrChannel::UNORM_INT8,
        Channel::Unorm16 => UrChannel::UNORM_INT16,
        Channel::Unorm565 => UrChannel::UNORM_SHORT_565,
        Channel::Unorm555 => UrChannel::UNORM_SHORT_555,
        Channel::Unorm101010 => UrChannel::INT_101010,
        Channel::Signed8 => UrChannel::SIGNED_INT8,
        Channel::Signed16 => UrChannel::SIGNED_INT16,
        Channel::Signed32 => UrChannel::SIGNED_INT32,
        Channel::Unsigned8 => UrChannel::UNSIGNED_INT8,
        Channel::Unsigned16 => UrChannel::UNSIGNED_INT16,
        Channel::Unsigned32 => UrChannel::UNSIGNED_INT32,
        Channel::Half => UrChannel::HALF_FLOAT,
        Channel::Float => UrChannel::FLOAT,
    };
    let format = ur_image_format_t { channelOrder: order, channelType: channel };
    Image { kind, extent: picture.extent, format, element: picture.format.size() }
}

/// A fault if a picture that was read has another colour than its model anywhere.
pub fn compare(message: &str, model: &Picture, actual: Picture) -> Option<Fault> {
    let (at, others): (Place, _) = {
        let mut differences = model.differences(&actual);
        (differences.next()?, differences.count())
    };
    let stop = mismatch(
        message,
        format_args!("the pixel {:#x} at {:?}", model.pixel(at), &at[..model.shape.axes().into()]),
        format_args!("{:#x}; {} of {} pixels differ", actual.pixel(at), others + 1, model.count()),
    )
    .wrong_data(others as u64 + 1);
    Some(Fault { stop, wrong: actual.span(at), read: actual.bytes })
}

impl Object {
    /// An image with random pixels, or `None` if the device lacks the format.
    /// Unified Runtime cannot list formats, so a device has one if it creates a small image of it. One of
    /// `RGBA` is required, and so for every shape and access or for none: without it, the case cannot pass.
    pub fn new(
        rig: &Rig,
        Subject { format, shape, extent, from_host }: Subject,
        access: Access,
        content: Content,
        numbers: &mut Rng,
    ) -> Step<Option<Self>> {
        let model = Picture::random(format, shape, extent, content, numbers);
        let image = describe(&model);
        let flags = match access {
            Access::Read => Flags::READ_ONLY,
            Access::Write => Flags::WRITE_ONLY,
            Access::ReadWrite => Flags::READ_WRITE,
        };
        let (reply, handle) = match from_host {
            None => image.try_create(rig, flags, None, [0; 2]),
            Some(storage) => {
                let Padded { pitches, mut room } = Padded::new(format, shape, extent, true);
                room.paste([0; 3], &model, [0; 3], extent);
                let host = Some(rig.host(&room.bytes));
                image.try_create(rig, Flags(flags.0 | storage.0), host, pitches)
            }
        }?;
        if reply.code != ur_result_t::SUCCESS {
            let (probe, flags) = match format.order {
                Order::Rgba => (Image { format: image.format, ..Image::PLANE }, Flags::READ_WRITE),
                _ => (Image { extent: extent.map(|it| it.min(2)), ..image }, flags),
            };
            let (small, _) = probe.try_create(rig, flags, None, [0; 2])?;
            if small.code != ur_result_t::SUCCESS {
                if format.order == Order::Rgba {
                    small.ok().map_err(|refusal| refusal.blocking()).unless_skipped()?;
                }
                return Ok(None);
            }
        }
        reply.ok()?;
        if from_host.is_none() {
            image.write(rig, handle, rig.host(&model.bytes))?;
        }
        Ok(Some(Self { handle, model, flags }))
    }

    pub fn arg(&self) -> KernelArg {
        KernelArg::Buffer(self.handle, self.flags)
    }

    /// Compares it with its model, which then takes on any fault, so that the fault counts once.
    pub fn check(&mut self, rig: &Rig, message: &str) -> Step<Option<Fault>> {
        let fault = compare(message, &self.model, self.read(rig)?);
        if let Some(fault) = &fault {
            self.model.bytes.clone_from(&fault.read);
        }
        Ok(fault)
    }

    /// What it holds now.
    pub fn read(&self, rig: &Rig) -> Step<Picture> {
        let Picture { format, shape, extent, .. } = self.model;
        Ok(Picture { format, shape, extent, bytes: describe(&self.model).read(rig, self.handle)? })
    }
}
