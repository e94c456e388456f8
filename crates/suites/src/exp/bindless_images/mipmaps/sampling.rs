//! Sampling a mipmap at explicit levels of detail.
//!
//! The spec names the sampler's settings and no more. Within a level the ground is OpenCL's sampler,
//! and between levels it is CUDA's texture object, which the spec gives as the analogue.

use fastrand::Rng;
use urcts_api::{ur_device_info_t as Info, ur_sampler_filter_mode_t as Filter};
use urcts_kernel::{Addressing, Sampling};
use urcts_numeric::image::Mipmap;
use urcts_target::outcome::{CaseResult, Step, StepExt};

use super::{KERNELS, KINDS, fill, judge, lane, random, run, texels};
use crate::{
    exp::bindless_images::fixtures::{ImageMemory, Sampler, Shape, Use},
    fixtures::{
        Seeded,
        rig::{Rig, image::Image, kernel::words, sampler::modes},
    },
};

/// The points that are drawn for each level of detail.
const POINTS: usize = 12;

/// What the sampler blends.
#[derive(Clone, Copy)]
struct Blend {
    pixels: bool,
    levels: bool,
}

const NOTHING: Blend = Blend { pixels: false, levels: false };
const PIXELS: Blend = Blend { pixels: true, levels: false };
const LEVELS: Blend = Blend { pixels: false, levels: true };
const BOTH: Blend = Blend { pixels: true, levels: true };

/// Any that has something beyond the edges.
fn settings(blend: Blend, numbers: &mut Rng) -> Sampling {
    use Addressing::*;
    let addressing = [ClampToEdge, Clamp, Repeat, MirroredRepeat][numbers.usize(..4)];
    Sampling { normalized: true, addressing, linear: blend.pixels }
}

/// Samples `memory` at each of the `details`, and compares that with its model.
fn sample(
    rig: &Rig,
    (memory, model): (&ImageMemory, Mipmap),
    details: &[f32],
    fault: &str,
    numbers: &mut Rng,
) -> CaseResult {
    let (addressing, filter) = modes(model.settings);
    let mip_filter = if model.linear { Filter::LINEAR } else { Filter::NEAREST };
    let sampler = Sampler { addressing, filter, mip_filter, clamps: model.clamps };
    let draw = |&detail: &f32| {
        model.points(detail, POINTS, numbers).into_iter().map(move |point| (point, detail))
    };
    let (points, first) = (Vec::from_iter(details.iter().flat_map(draw)), &model.levels[0]);
    let (handle, size) = (memory.sampled(sampler)?, 16 * points.len());
    let out = rig.buffer(&vec![0xa5; size])?;
    let details = rig.buffer(&words(points.iter().map(|(_, detail)| detail.to_bits())))?;
    let coordinates = Vec::from_iter(points.iter().map(|(point, _)| point.map(f32::to_bits)));
    run(rig, ("sample", first), &handle, &coordinates, &[out, details])?;
    let expected = points.iter().map(|&(point, detail)| {
        let texel = model.sample(texels(first), point, detail).expect("the points are defined");
        (texel, move || format!("at {point:?} and level {detail}"))
    });
    judge(fault, first, expected, &rig.read_buffer(out, size)?).during(format_args!("{sampler:?}"))
}

/// Runs `trial` on a mipmap of each format and dimension. Integers are not blended.
fn each_mipmap(
    seeded: &Seeded,
    blend: Blend,
    trial: impl Fn(&Rig, (&ImageMemory, Mipmap), &mut Rng) -> CaseResult,
) -> CaseResult {
    seeded.cx.require_mipmaps()?;
    let (rig, numbers) = (Rig::new(&seeded.cx)?, &mut seeded.numbers());
    rig.program(&KERNELS)?;
    let mut shapes = Shape::spread(&KINDS, true, numbers);
    shapes.retain(|shape| lane(shape).is_float() || !(blend.pixels || blend.levels));
    rig.each_supported(&shapes, Use::Sampled, |shape| {
        let memory = rig.image_memory(shape)?;
        let model = Mipmap {
            levels: &fill(&memory.levels()?, numbers)?,
            settings: settings(blend, numbers),
            linear: blend.levels,
            clamps: [0.0, (shape.levels - 1) as f32],
        };
        trial(&rig, (&memory, model), numbers)
    })
}

/// These steps from each level, as far as they stay within the levels.
fn around(model: Mipmap, steps: &[f32]) -> Vec<f32> {
    let last = model.levels.len() - 1;
    let all = (0..=last).flat_map(|level| steps.iter().map(move |step| level as f32 + step));
    all.filter(|detail| (0.0..=last as f32).contains(detail)).collect()
}

fn samples(seeded: &Seeded, blend: Blend, steps: &[f32], fault: &str) -> CaseResult {
    each_mipmap(seeded, blend, |rig, mipmap, numbers| {
        sample(rig, mipmap, &around(mipmap.1, steps), fault, numbers)
    })
}

/// A whole level of detail gives the nearest pixel of that level, inside the image
/// and beyond its edges.
#[case(Compute("mipmaps", "sample"), Analogue)]
fn each_level(seeded: &Seeded) -> CaseResult {
    samples(seeded, NOTHING, &[0.0], "a sample is not the pixel of its level")
}

/// With the nearest filter between levels, a fraction goes to the nearer level.
#[case(Compute("mipmaps", "sample"), Analogue)]
fn nearest_level(seeded: &Seeded) -> CaseResult {
    samples(seeded, NOTHING, &[-0.375, 0.375], "a sample is not from the nearest level")
}

/// The linear filter blends the pixels of the chosen level, by that level's size.
#[case(Compute("mipmaps", "sample"), Analogue)]
fn linear_within_a_level(seeded: &Seeded) -> CaseResult {
    samples(seeded, PIXELS, &[-0.25, 0.0], "a sample is not a blend of its level's pixels")
}

/// The linear filter between levels blends the nearest pixels of two levels.
#[case(Compute("mipmaps", "sample"), Analogue)]
fn linear_between_levels(seeded: &Seeded) -> CaseResult {
    samples(seeded, LEVELS, &[0.0, 0.25, 0.5, 0.75], "a sample is not a blend of two levels")
}

/// With both linear filters, pixels are blended in two levels, and then the levels.
#[case(Compute("mipmaps", "sample"), Analogue)]
fn trilinear(seeded: &Seeded) -> CaseResult {
    samples(seeded, BOTH, &[0.25, 0.5, 0.75], "a sample is not a blend of two levels")
}

/// A level of detail below 0 or beyond the last gives the first or the last level,
/// even where the greatest clamp is the number of levels, as the spec allows.
#[case(Compute("mipmaps", "sample"), Analogue)]
fn beyond_the_levels(seeded: &Seeded) -> CaseResult {
    each_mipmap(seeded, NOTHING, |rig, (memory, model), numbers| {
        let count = model.levels.len() as f32;
        let mipmap = (memory, Mipmap { clamps: [0.0, count], ..model });
        let fault = "a sample beyond the levels is not from the first or the last";
        sample(rig, mipmap, &[-3.0, -0.75, count, count + 5.0], fault, numbers)
    })
}

/// `blend` decides whether a clamp may be a half.
fn clamps(seeded: &Seeded, blend: Blend) -> CaseResult {
    each_mipmap(seeded, blend, |rig, (memory, model), numbers| {
        let parts = 1 + usize::from(blend.levels);
        let mut clamps = [0; 2].map(|_| numbers.usize(..=parts * (model.levels.len() - 1)));
        clamps.sort_unstable();
        let model = Mipmap { clamps: clamps.map(|it| it as f32 / parts as f32), ..model };
        let fault = "a sample is not from within the sampler's levels";
        sample(rig, (memory, model), &around(model, &[0.0]), fault, numbers)
    })
}

/// The level of detail is held between the sampler's least and greatest.
#[case(Compute("mipmaps", "sample"), Analogue)]
fn level_clamps(seeded: &Seeded) -> CaseResult {
    clamps(seeded, NOTHING)
}

/// A clamp that lies between two levels gives a blend of them.
#[case(Compute("mipmaps", "sample"), Analogue)]
fn fractional_clamps(seeded: &Seeded) -> CaseResult {
    clamps(seeded, LEVELS)
}

/// Where the device advertises images of single levels, a sampled handle of one
/// gives that level's pixels.
#[case(Compute("mipmaps", "sample"), Analogue)]
fn handle_of_one_level(seeded: &Seeded) -> CaseResult {
    seeded.cx.require_level_handles()?;
    each_mipmap(seeded, NOTHING, |rig, (memory, model), numbers| {
        let level = numbers.usize(..model.levels.len());
        let model = Mipmap { levels: &model.levels[level..=level], clamps: [0.0; 2], ..model };
        let fault = "a sample is not the pixel of its level";
        sample(rig, (&memory.level(level as u32)?, model), &[0.0], fault, numbers)
    })
}

/// Where the device advertises it, an image in pitched USM is sampled like any other: each row lies at
/// its pitch.
#[case(urBindlessImagesSampledImageCreateExp, Spec)]
fn samples_pitched_memory(seeded: &Seeded) -> CaseResult {
    seeded.cx.require_for("urUSMPitchedAllocExp")?;
    seeded.cx.require_feature(Info::BINDLESS_SAMPLE_2D_USM_SUPPORT_EXP, "sampled images in USM")?;
    let (rig, numbers) = (Rig::new(&seeded.cx)?, &mut seeded.numbers());
    let mut shapes = Shape::spread(&[Image::PLANE], false, numbers);
    // These are the sizes of a pixel that CUDA, the analogue, allocates a pitch for.
    shapes.retain(|shape| shape.image.element >= 4);
    // The query of support needs the pitch, which only an allocation gives.
    let pitched = shapes.iter().map(|it| Ok(rig.image_in_usm(it.image)?.shape));
    let shapes = pitched.collect::<Step<Vec<_>>>()?;
    rig.each_supported(&shapes, Use::Sampled, |shape| {
        let memory = rig.image_in_usm(shape.image)?;
        let levels = [random(&shape.image, numbers)];
        memory.write_rows(&levels[0].bytes)?;
        let settings = settings(NOTHING, numbers);
        let model = Mipmap { levels: &levels, settings, linear: false, clamps: [0.0; 2] };
        sample(&rig, (&memory, model), &[0.0], "a sample is not the pixel in USM", numbers)
    })
}
