//! Fetching from and writing to one level, through an unsampled handle.
//!
//! On CUDA that moves a pixel's bytes unconverted, so the formats are those of four 32-bit channels.

use fastrand::Rng;
use urcts_api::{ur_image_channel_order_t, ur_image_channel_type_t};
use urcts_numeric::image::{Coordinates, Picture};
use urcts_target::outcome::{CaseResult, Optional, StepExt, require};

use super::{KERNELS, KINDS, fill, judge, random, run, texels};
use crate::{
    exp::bindless_images::fixtures::{ImageMemory, Shape, Use},
    fixtures::{
        Seeded,
        rig::{Rig, image::Image, same_bytes},
    },
};

/// The bytes of a texel, and so of a pixel.
const TEXEL: usize = 16;

fn each_mipmap(
    seeded: &Seeded,
    trial: impl Fn(&Rig, &[ImageMemory], Vec<Picture>, &mut Rng) -> CaseResult,
) -> CaseResult {
    seeded.cx.require_level_handles()?;
    let (rig, numbers) = (Rig::new(&seeded.cx)?, &mut seeded.numbers());
    rig.program(&KERNELS)?;
    let mut shapes = Shape::spread(&[KINDS; 2].concat(), true, numbers);
    shapes.retain(|shape| shape.image.element == TEXEL);
    rig.each_supported(&shapes, Use::Unsampled, |shape| {
        let memory = rig.image_memory(shape)?;
        let levels = memory.levels()?;
        let pictures = fill(&levels, numbers)?;
        trial(&rig, &levels, pictures, numbers)
    })
}

fn coordinates(places: &[Coordinates]) -> Vec<[u32; 3]> {
    places.iter().map(|place| place.map(|it| it as u32)).collect()
}

/// An unsampled handle of each level gives every pixel of that level.
#[case(Compute("mipmaps", "fetch"), Language)]
fn fetches_each_level(seeded: &Seeded) -> CaseResult {
    each_mipmap(seeded, |rig, levels, pictures, numbers| {
        levels.iter().zip(&pictures).enumerate().try_for_each(|(number, (level, picture))| {
            let (places, size) = (picture.places(usize::MAX, numbers), picture.bytes.len());
            let out = rig.buffer(&vec![0xa5; size])?;
            run(rig, ("fetch", picture), &level.unsampled()?, &coordinates(&places), &[out])?;
            let expected = places.iter().map(|&at| {
                (texels(picture).read(picture.pixel(at)), move || {
                    format!("at {at:?} of level {number}")
                })
            });
            let fault = "a fetch is not the pixel of its level";
            judge(fault, picture, expected, &rig.read_buffer(out, size)?)
        })
    })
}

/// Writes through an unsampled handle of each level reach half of its pixels, and
/// change no other pixel of any level.
#[case(Compute("mipmaps", "write"), Language)]
fn writes_each_level(seeded: &Seeded) -> CaseResult {
    each_mipmap(seeded, |rig, levels, mut pictures, numbers| {
        for (level, picture) in levels.iter().zip(&mut pictures) {
            let mut places = picture.places(usize::MAX, numbers);
            places.truncate(places.len().div_ceil(2));
            let written = random(&level.shape.image, numbers).bytes;
            for (&at, texel) in places.iter().zip(written.chunks(TEXEL)) {
                let span = picture.span(at);
                picture.bytes[span].copy_from_slice(texel);
            }
            let written = rig.buffer(&written)?;
            run(rig, ("write", picture), &level.unsampled()?, &coordinates(&places), &[written])?;
        }
        levels.iter().zip(&pictures).enumerate().try_for_each(|(number, (level, picture))| {
            same_bytes("writes to a level leave the wrong pixels", &picture.bytes, &level.read()?)
                .during(format_args!("in level {number}"))
        })
    })
}

/// An image can lie in the allocation. Through an unsampled handle, a kernel fetches each pixel from its row.
#[case(urUSMPitchedAllocExp, Spec)]
fn can_hold_an_image(seeded: &Seeded) -> CaseResult {
    seeded.cx.require_for("urUSMPitchedAllocExp")?;
    let (rig, numbers) = (Rig::new(&seeded.cx)?, &mut seeded.numbers());
    let (order, channel) =
        (ur_image_channel_order_t::RGBA, ur_image_channel_type_t::UNSIGNED_INT32);
    let image = Image { extent: [13, 5, 1], ..Image::PLANE.with_format(order, channel, TEXEL) };
    let picture = random(&image, numbers);
    let memory = rig.image_in_usm(image)?;
    let is_supported = rig.supports(memory.shape, Use::Unsampled)?;
    require(is_supported, Optional, "the device has no unsampled images in USM")?;
    let (handle, places) = (memory.unsampled()?, picture.places(usize::MAX, numbers));
    // Only now, so that an image which is a copy shows.
    memory.write_rows(&picture.bytes)?;
    let out = rig.buffer(&vec![0xa5; picture.bytes.len()])?;
    run(&rig, ("fetch", &picture), &handle, &coordinates(&places), &[out])?;
    let expected = places
        .iter()
        .map(|&at| (texels(&picture).read(picture.pixel(at)), move || format!("at {at:?}")));
    judge(
        "a fetch is not the pixel in USM",
        &picture,
        expected,
        &rig.read_buffer(out, picture.bytes.len())?,
    )
}
