//! Making and destroying the handles that kernels take.

use super::{
    ARRAYS, CUBEMAPS, KINDS, Levels, each_shape, fill,
    fixtures::{ImageHandle, ImageMemory, Sampler, Use},
    hold,
};
use crate::fixtures::{Seeded, prelude::*, rig::image::Image};

fn handle<'a>(memory: &'a ImageMemory, what: Use) -> Step<ImageHandle<'a>> {
    match what {
        Use::Sampled => memory.sampled(Sampler::nearest(memory.shape)),
        _ => memory.unsampled(),
    }
}

fn are_distinct(memories: &[ImageMemory], what: Use) -> CaseResult {
    let handles = memories.iter().map(|it| handle(it, what)).collect::<Step<Vec<_>>>()?;
    let mut values: Vec<_> = handles.iter().map(|handle| handle.value).collect();
    values.sort_unstable();
    values.dedup();
    if values.len() == handles.len() {
        return Ok(());
    }
    let stop = mismatch("different images have one handle", handles.len(), values.len());
    // Destroying one twice may end the process.
    std::mem::forget(handles);
    Err(stop)
}

fn are_made(seeded: &Seeded, kinds: &[Image], levels: Levels, what: Use) -> CaseResult {
    each_shape(seeded, (kinds, levels, what), |rig, shape, _| {
        are_distinct(&[rig.image_memory(shape)?, rig.image_memory(shape)?], what)
    })
}

fn keeps_the_memory(seeded: &Seeded, what: Use) -> CaseResult {
    each_shape(seeded, (&KINDS[1..2], Levels::One, what), |rig, shape, numbers| {
        let memory = [rig.image_memory(shape)?];
        let models = fill(&memory, numbers)?;
        handle(&memory[0], what)?.destroy()?;
        hold(&memory, &models, "image memory changes when a handle comes and goes")
    })
}

/// Each image that it supports gets an unsampled
/// handle of its own, and that is some format of one, two or four channels.
#[case(urBindlessImagesGetImageUnsampledHandleSupportExp, Spec)]
fn agrees_with_unsampled_handles(seeded: &Seeded) -> CaseResult {
    are_made(seeded, &KINDS, Levels::One, Use::Unsampled)
}

/// Each image that it supports gets a sampled
/// handle of its own, and that is some format of one, two or four channels.
#[case(urBindlessImagesGetImageSampledHandleSupportExp, Spec)]
fn agrees_with_sampled_handles(seeded: &Seeded) -> CaseResult {
    are_made(seeded, &KINDS, Levels::One, Use::Sampled)
}

/// Each mipmap gets a sampled handle of its own.
#[case(urBindlessImagesSampledImageCreateExp, Spec)]
fn takes_a_mipmap(seeded: &Seeded) -> CaseResult {
    are_made(seeded, &KINDS, Levels::Several, Use::Sampled)
}

/// Each array that the device supports gets a sampled handle of its own.
#[case(urBindlessImagesSampledImageCreateExp, Spec)]
fn samples_an_array(seeded: &Seeded) -> CaseResult {
    are_made(seeded, &ARRAYS, Levels::One, Use::Sampled)
}

/// Each cubemap that the device supports gets a sampled handle of its own.
#[case(urBindlessImagesSampledImageCreateExp, Spec)]
fn samples_a_cubemap(seeded: &Seeded) -> CaseResult {
    are_made(seeded, &CUBEMAPS, Levels::One, Use::Sampled)
}

/// Each array that the device supports gets an unsampled handle of its own.
#[case(urBindlessImagesUnsampledImageCreateExp, Spec)]
fn takes_an_array(seeded: &Seeded) -> CaseResult {
    are_made(seeded, &ARRAYS, Levels::One, Use::Unsampled)
}

/// Each cubemap that the device supports gets an unsampled handle of its own.
#[case(urBindlessImagesUnsampledImageCreateExp, Spec)]
fn takes_a_cubemap(seeded: &Seeded) -> CaseResult {
    are_made(seeded, &CUBEMAPS, Levels::One, Use::Unsampled)
}

/// Where the device advertises images of single levels,
/// each level gets an unsampled handle of its own.
#[case(urBindlessImagesUnsampledImageCreateExp, Spec)]
fn takes_a_level(seeded: &Seeded) -> CaseResult {
    seeded.cx.require_level_handles()?;
    each_shape(seeded, (&KINDS, Levels::Several, Use::Unsampled), |rig, shape, _| {
        are_distinct(&rig.image_memory(shape)?.levels()?, Use::Unsampled)
    })
}

/// It succeeds, and the memory keeps its pixels.
#[case(urBindlessImagesUnsampledImageHandleDestroyExp, Spec)]
fn spares_unsampled_memory(seeded: &Seeded) -> CaseResult {
    keeps_the_memory(seeded, Use::Unsampled)
}

/// It succeeds, and the memory keeps its pixels.
#[case(urBindlessImagesSampledImageHandleDestroyExp, Spec)]
fn spares_sampled_memory(seeded: &Seeded) -> CaseResult {
    keeps_the_memory(seeded, Use::Sampled)
}
