//! Copies of regions between image memory, levels and linear memory, beside a model.

use fastrand::Rng;
use urcts_target::Fenced;

use super::{
    ARRAYS, CUBEMAPS, KINDS, Levels, each_shape, fill,
    fixtures::{Kind, Shape, Side, Use, resized},
    hold, pixels,
};
use crate::fixtures::{
    Seeded,
    prelude::*,
    rig::{Usm, image::Image, standard::racing},
    work::{Delay, IN_ORDER, has_ended},
};

/// Host memory or USM, a little larger than an image and with a gap after each row.
struct Linear<'a> {
    side: Side,
    model: Vec<u8>,
    memory: Result<&'a Fenced, &'a Usm>,
}

impl<'a> Linear<'a> {
    fn new(rig: &'a Rig, kind: Kind, image: Image, numbers: &mut Rng) -> Step<Self> {
        let image = resized(image, |size, _| size + numbers.usize(..3));
        let [width, rows, slices] = image.extent;
        let pitch = width + numbers.usize(..4);
        let model = pixels(numbers, pitch * rows * slices * image.element);
        let memory = match kind {
            Kind::DeviceUsm => Err(rig.usm(UsmKind::Device, &model)?),
            _ => Ok(rig.host(&model)),
        };
        let place = memory.map_or_else(|usm| usm.pointer, |host| host.at(0));
        Ok(Self { side: Side { pitch, ..Side::new(place, kind, image) }, model, memory })
    }

    fn holds(&self, rig: &Rig, fault: &str) -> CaseResult {
        let actual = self.memory.map_or_else(|usm| rig.read_usm(usm), Fenced::checked_bytes)?;
        same_bytes(fault, &self.model, &actual)
    }
}

/// Copies a random region that fits both sides, on the device and in the models. Each size is the
/// largest one time in four.
fn copy_region(
    rig: &Rig,
    (mut to, target): (Side, &mut [u8]),
    (mut from, source): (Side, &[u8]),
    numbers: &mut Rng,
) -> CaseResult {
    let extent = [0, 1, 2].map(|at| {
        let most = to.image.extent[at].min(from.image.extent[at]);
        if numbers.u8(..4) == 0 { most } else { numbers.usize(1..=most) }
    });
    for side in [&mut to, &mut from] {
        side.origin = [0, 1, 2].map(|at| numbers.usize(..=side.image.extent[at] - extent[at]));
    }
    for (y, z) in (0..extent[2]).flat_map(|z| (0..extent[1]).map(move |y| (y, z))) {
        let row = |Side { image, pitch, origin, .. }: Side| {
            let start = ((origin[2] + z) * image.extent[1] + origin[1] + y) * pitch + origin[0];
            start * image.element..(start + extent[0]) * image.element
        };
        target[row(to)].copy_from_slice(&source[row(from)]);
    }
    rig.copy_pixels_now([to, from], extent)
}

fn writes(rig: &Rig, shape: Shape, kind: Kind, numbers: &mut Rng) -> CaseResult {
    let memory = rig.image_memory(shape)?;
    let levels = memory.levels()?;
    let mut models = fill(&levels, numbers)?;
    for (level, model) in levels.iter().zip(&mut models) {
        let from = Linear::new(rig, kind, level.shape.image, numbers)?;
        copy_region(rig, (level.side(), model), (from.side, &from.model), numbers)?;
        from.holds(rig, "a copy changes its source")?;
    }
    hold(&levels, &models, "a copy into a region leaves the wrong pixels")
}

fn reads(rig: &Rig, shape: Shape, kind: Kind, numbers: &mut Rng) -> CaseResult {
    let memory = rig.image_memory(shape)?;
    let levels = memory.levels()?;
    let models = fill(&levels, numbers)?;
    for (number, (level, model)) in levels.iter().zip(&models).enumerate() {
        let mut to = Linear::new(rig, kind, level.shape.image, numbers)?;
        copy_region(rig, (to.side, &mut to.model), (level.side(), model), numbers)?;
        to.holds(rig, "a copy out of a region leaves the wrong bytes")
            .during(format_args!("from level {number}"))?;
    }
    Ok(())
}

/// Each level gets a region from any level of another allocation.
fn copies(rig: &Rig, shape: Shape, numbers: &mut Rng) -> CaseResult {
    let [target, source] = [rig.image_memory(shape)?, rig.image_memory(shape)?];
    let (targets, sources) = (target.levels()?, source.levels()?);
    let (mut models, originals) = (fill(&targets, numbers)?, fill(&sources, numbers)?);
    for (to, model) in targets.iter().zip(&mut models) {
        let from = numbers.usize(..sources.len());
        copy_region(rig, (to.side(), model), (sources[from].side(), &originals[from]), numbers)?;
    }
    hold(&targets, &models, "a copy between images leaves the wrong pixels")?;
    hold(&sources, &originals, "a copy changes its source")
}

/// A region of pitched host memory reaches a region of an image, and
/// nothing else changes.
#[case(urBindlessImagesImageCopyExp, Spec)]
fn writes_images(seeded: &Seeded) -> CaseResult {
    each_shape(seeded, (&KINDS, Levels::One, Use::Memory), |rig, shape, numbers| {
        writes(rig, shape, Kind::Host, numbers)
    })
}

/// A region of pitched host memory reaches a region of each level of
/// a mipmap, and nothing else changes in any level.
#[case(urBindlessImagesImageCopyExp, Spec)]
fn writes_levels(seeded: &Seeded) -> CaseResult {
    each_shape(seeded, (&KINDS, Levels::Several, Use::Memory), |rig, shape, numbers| {
        writes(rig, shape, Kind::Host, numbers)
    })
}

/// A region of an image reaches a region of pitched host memory,
/// whose other bytes stay.
#[case(urBindlessImagesImageCopyExp, Spec)]
fn reads_images(seeded: &Seeded) -> CaseResult {
    each_shape(seeded, (&KINDS, Levels::One, Use::Memory), |rig, shape, numbers| {
        reads(rig, shape, Kind::Host, numbers)
    })
}

/// A region of each level of a mipmap reaches a region of pitched
/// host memory, whose other bytes stay.
#[case(urBindlessImagesImageCopyExp, Spec)]
fn reads_levels(seeded: &Seeded) -> CaseResult {
    each_shape(seeded, (&KINDS, Levels::Several, Use::Memory), |rig, shape, numbers| {
        reads(rig, shape, Kind::Host, numbers)
    })
}

/// A region of one image reaches a region of another of its type.
#[case(urBindlessImagesImageCopyExp, Spec)]
fn copies_images(seeded: &Seeded) -> CaseResult {
    each_shape(seeded, (&KINDS, Levels::One, Use::Memory), copies)
}

/// A region of any level reaches a region of any level of another
/// mipmap of its type.
#[case(urBindlessImagesImageCopyExp, Spec)]
fn copies_levels(seeded: &Seeded) -> CaseResult {
    each_shape(seeded, (&KINDS, Levels::Several, Use::Memory), copies)
}

fn copies_layers(seeded: &Seeded, kinds: &[Image]) -> CaseResult {
    each_shape(seeded, (kinds, Levels::One, Use::Memory), |rig, shape, numbers| {
        writes(rig, shape, Kind::Host, numbers)?;
        reads(rig, shape, Kind::Host, numbers)?;
        copies(rig, shape, numbers)
    })
}

/// A region of some layers goes between an array and pitched host memory or another array, and no other
/// layer changes.
#[case(urBindlessImagesImageCopyExp, Spec)]
fn copies_arrays(seeded: &Seeded) -> CaseResult {
    copies_layers(seeded, &ARRAYS)
}

/// A region of some faces goes between a cubemap and pitched host memory or another cubemap, and no other
/// face changes.
#[case(urBindlessImagesImageCopyExp, Spec)]
fn copies_cubemaps(seeded: &Seeded) -> CaseResult {
    copies_layers(seeded, &CUBEMAPS)
}

/// A region of one level reaches another level of the same mipmap.
#[case(urBindlessImagesImageCopyExp, Spec)]
fn copies_within_a_mipmap(seeded: &Seeded) -> CaseResult {
    each_shape(seeded, (&KINDS, Levels::Several, Use::Memory), |rig, shape, numbers| {
        let mipmap = rig.image_memory(shape)?;
        let levels = mipmap.levels()?;
        let mut models = fill(&levels, numbers)?;
        for to in 0..levels.len() {
            let from = (to + numbers.usize(1..levels.len())) % levels.len();
            let source = (levels[from].side(), &models[from].clone()[..]);
            copy_region(rig, (levels[to].side(), &mut models[to]), source, numbers)?;
        }
        hold(&levels, &models, "a copy between levels leaves the wrong pixels")
    })
}

/// Regions go between pitched device USM and an image, host memory
/// or other USM. Only two dimensions are tried, since upstream's CUDA adapter has no more in USM.
#[case(urBindlessImagesImageCopyExp, Spec)]
fn copies_device_memory(seeded: &Seeded) -> CaseResult {
    each_shape(seeded, (&KINDS[1..2], Levels::One, Use::Memory), |rig, shape, numbers| {
        let (host, usm) = (Kind::Host, Kind::DeviceUsm);
        writes(rig, shape, usm, numbers)?;
        reads(rig, shape, usm, numbers)?;
        [(usm, host), (host, usm), (usm, usm)].into_iter().try_for_each(|(to, from)| {
            let mut to = Linear::new(rig, to, shape.image, numbers)?;
            let from = Linear::new(rig, from, shape.image, numbers)?;
            copy_region(rig, (to.side, &mut to.model), (from.side, &from.model), numbers)?;
            to.holds(rig, "a copy between linear memory leaves the wrong bytes")
        })
    })
}

/// A copy out of an image waits for its list, and has happened once its event is complete.
#[case(urBindlessImagesImageCopyExp, Spec)]
fn reads_after_its_wait_list(rig: &Rig) -> CaseResult {
    const EARLY: &str = "a command does not wait for its whole wait list";
    rig.require_bindless_images()?;
    let (delay, mut numbers) = (Delay::new(rig)?, Rng::with_seed(0));
    let (busy, own) = (rig.add_queue(IN_ORDER)?, rig.add_queue(IN_ORDER)?);
    rig.each_supported(&[Image::PLANE.into()], Use::Memory, |shape| {
        let (memory, image) = (rig.image_memory(shape)?, shape.image);
        let model = pixels(&mut numbers, image.size());
        memory.write(&model)?;
        delay.until_telling(|| {
            let (host, slow) = (rig.blank(image.size()), delay.enqueue(busy)?);
            rig.urQueueFlush(busy)?.ok()?;
            let sides = [Side::new(host.at(0), Kind::Host, image), memory.side()];
            let copied =
                rig.event(|it| rig.copy_pixels(own, sides, image.extent, &[*slow], Some(it)))?;
            rig.urQueueFlush(own)?.ok()?;
            delay.gauge()?;
            rig.wait(&[*copied])?;
            has_ended(rig, *slow, EARLY)?;
            racing(same_bytes(
                "a copy's event is complete before the copy",
                &model,
                &host.checked_bytes()?,
            ))
        })
    })
}
