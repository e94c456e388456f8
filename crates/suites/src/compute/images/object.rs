//! An image on the device, beside its model.

use fastrand::Rng;
use urcts_api::{ur_mem_flags_t as Flags, *};
use urcts_kernel::{Access, Shape};
use urcts_numeric::image::{Content, Coordinates, Order, Picture, PixelFormat};
use urcts_target::{
    Fenced,
    outcome::{Step, StepExt, mismatch},
};

use super::{Fault, sweep::ImageSpec};
use crate::fixtures::{
    pictures::describe,
    rig::{Rig, image::Image, kernel::KernelArg},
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

/// A fault if a picture that was read has another colour than its model anywhere.
pub fn compare(message: &str, model: &Picture, actual: Picture) -> Option<Fault> {
    let (at, others): (Coordinates, _) = {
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
        ImageSpec { format, shape, extent, from_host }: ImageSpec,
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
