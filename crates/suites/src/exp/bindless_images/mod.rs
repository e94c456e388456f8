//! Bindless images, from the host. [`mipmaps`] has the cases with kernels.

mod copies;
mod external;
mod feature;
mod fixtures;
mod handles;
mod memory;
mod mipmaps;
mod pitched;

use fastrand::Rng;

use self::fixtures::{ImageMemory, Shape, Use};
use crate::fixtures::{Seeded, prelude::*, rig::image::Image};

const KINDS: [Image; 3] = [Image::LINE, Image::PLANE, Image::VOLUME];
const ARRAYS: [Image; 2] = [Image::LINES, Image::PLANES];
const CUBEMAPS: [Image; 1] = [Image::CUBE];

/// Whether a case's images have one level or several.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Levels {
    One,
    Several,
}

/// Runs `trial` on each format and each of `kinds`, as far as the device supports them for `what`.
fn each_shape(
    seeded: &Seeded,
    (kinds, levels, what): (&[Image], Levels, Use),
    trial: impl Fn(&Rig, Shape, &mut Rng) -> CaseResult,
) -> CaseResult {
    match levels {
        Levels::One => seeded.cx.require_bindless_images(),
        Levels::Several => seeded.cx.require_mipmaps(),
    }?;
    match kinds[0].kind {
        ur_mem_type_t::IMAGE1D_ARRAY | ur_mem_type_t::IMAGE2D_ARRAY => seeded
            .cx
            .require_feature(ur_device_info_t::IMAGE_ARRAY_SUPPORT_EXP, "bindless arrays")?,
        ur_mem_type_t::IMAGE_CUBEMAP_EXP => {
            seeded.cx.require_feature(ur_device_info_t::CUBEMAP_SUPPORT_EXP, "cubemaps")?
        }
        _ => {}
    }
    let (rig, mut numbers) = (Rig::new(&seeded.cx)?, seeded.numbers());
    let shapes = Shape::spread(kinds, levels == Levels::Several, &mut numbers);
    rig.each_supported(&shapes, what, |shape| trial(&rig, shape, &mut numbers))
}

/// Random bytes that hold no NaN, infinity, subnormal or most negative integer in any format, since
/// a copy through the sampling hardware may change those.
fn pixels(numbers: &mut Rng, length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    numbers.fill(&mut bytes);
    bytes.iter_mut().filter(|it| matches!(**it & 0x7c, 0 | 0x7c)).for_each(|it| *it ^= 0x10);
    bytes
}

/// Fills each level, and gives what it holds.
fn fill(levels: &[ImageMemory], numbers: &mut Rng) -> Step<Vec<Vec<u8>>> {
    let filled = |level: &ImageMemory| {
        let bytes = pixels(numbers, level.shape.image.size());
        level.write(&bytes).map(|()| bytes)
    };
    levels.iter().map(filled).collect()
}

fn hold(levels: &[ImageMemory], models: &[Vec<u8>], fault: &str) -> CaseResult {
    levels.iter().zip(models).enumerate().try_for_each(|(number, (level, model))| {
        same_bytes(fault, model, &level.read()?).during(format_args!("in level {number}"))
    })
}
