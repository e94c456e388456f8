//! Allocating, querying and freeing image memory, and the levels of a mipmap.

use urcts_api::ur_image_info_t as Info;
use urcts_target::Fenced;

use super::{
    ARRAYS, CUBEMAPS, KINDS, Levels, each_shape, fill,
    fixtures::{ImageMemory, Shape, Use, dimensions, resized},
    hold, pixels,
};
use crate::fixtures::{Seeded, prelude::*, rig::image::Image};

/// An answer of eight bytes.
fn ask(rig: &Rig, memory: &ImageMemory, query: Info) -> Step<u64> {
    let (value, size) = (Out::<u64>::new(), Out::<usize>::new());
    let room: &Fenced = &value;
    rig.urBindlessImagesImageGetInfoExp(rig.context, memory.handle, query, room, &size)?.ok()?;
    ensure_eq("the size is not that of the query's type", 8, size.get("pPropSizeRet")?)?;
    value.get("pPropValue")
}

/// The spec does not say what a dimension answers that the image lacks.
fn has_its_size(rig: &Rig, memory: &ImageMemory, fault: &str) -> CaseResult {
    let image = memory.shape.image;
    let sizes = [Info::WIDTH, Info::HEIGHT, Info::DEPTH].into_iter().zip(image.extent);
    sizes
        .take(dimensions(&image))
        .try_for_each(|(query, size)| ensure_eq(fault, size as u64, ask(rig, memory, query)?))
}

/// What it supports can be allocated, and that
/// is some format of one, two or four channels.
#[case(urBindlessImagesGetImageMemoryHandleTypeSupportExp, Spec)]
fn agrees_with_allocation(seeded: &Seeded) -> CaseResult {
    each_shape(seeded, (&KINDS, Levels::One, Use::Memory), |rig, shape, _| {
        rig.image_memory(shape).map(drop)
    })
}

/// Images with 2^30 pixels in a row, rows, slices or layers, and two of the rest. The spec sets no such
/// limit, but every device's is far lower.
fn impossible_shapes() -> Vec<Shape> {
    let mut all = Vec::new();
    for (kind, levels) in KINDS.iter().chain(&ARRAYS).flat_map(|kind| [(kind, 1), (kind, 2)]) {
        for huge in 0..3 {
            let mut at = 0..;
            let image = resized(*kind, |_, _| if at.next() == Some(huge) { 1 << 30 } else { 2 });
            all.extend(image.extent.contains(&(1 << 30)).then(|| Shape { levels, ..image.into() }));
        }
    }
    all
}

/// No image is supported that has 2^30 pixels in one dimension. The spec sets no such limit, but every
/// device's is far lower.
#[case(urBindlessImagesGetImageMemoryHandleTypeSupportExp, Inference)]
fn denies_an_impossible_size(rig: &Rig) -> CaseResult {
    rig.require_bindless_images()?;
    impossible_shapes().into_iter().try_for_each(|shape| {
        let message = "an image of an impossible size is supported";
        let is_denied = ensure_eq(message, false, rig.supports(shape, Use::Memory)?);
        inferred(is_denied.during(format_args!("for an {shape}")))
    })
}

/// An image with 2^30 pixels in one dimension is refused, with any code, and the next one is made as usual.
/// The spec sets no such limit, but every device's is far lower.
#[case(urBindlessImagesImageAllocateExp, Inference)]
fn refuses_an_impossible_size(rig: &Rig) -> CaseResult {
    rig.require_bindless_images()?;
    let has_mipmaps = rig.require_mipmaps().unless_skipped()?.is_some();
    let has_arrays = rig.advertises(ur_device_info_t::IMAGE_ARRAY_SUPPORT_EXP)?;
    let is_plain = |it: &Shape| KINDS.iter().any(|kind| kind.kind == it.image.kind);
    let is_offered = |it: &Shape| (has_mipmaps || it.levels == 1) && (has_arrays || is_plain(it));
    for shape in impossible_shapes().into_iter().filter(is_offered) {
        let (reply, memory) = rig.try_image_memory(shape)?;
        if memory.is_some() {
            let failure = reply.miscoded("an image of an impossible size is allocated", "an error");
            return inferred(Err(failure).during(format_args!("for an {shape}")));
        }
    }
    rig.each_supported(&[Image::PLANE.into()], Use::Memory, |shape| rig.image_memory(shape)?.free())
}

/// A mipmap that the device supports can be allocated, with any
/// number of levels down to one pixel, and each level can be had.
#[case(urBindlessImagesImageAllocateExp, Spec)]
fn allocates_mipmaps(seeded: &Seeded) -> CaseResult {
    each_shape(seeded, (&KINDS, Levels::Several, Use::Memory), |rig, shape, _| {
        rig.image_memory(shape)?.levels().map(drop)
    })
}

/// A `numMipLevel` of 0, which the descriptor's text asks for, means the same as 1: an image without mipmaps.
#[case(urBindlessImagesImageAllocateExp, Spec)]
fn takes_zero_for_one_level(seeded: &Seeded) -> CaseResult {
    each_shape(seeded, (&KINDS, Levels::One, Use::Memory), |rig, shape, numbers| {
        let shape = Shape { levels: 0, ..shape };
        ensure_eq(
            "support differs between 0 levels and 1",
            true,
            rig.supports(shape, Use::Memory)?,
        )?;
        let memory = rig.image_memory(shape)?;
        let bytes = pixels(numbers, shape.image.size());
        memory.write(&bytes)?;
        same_bytes("an image does not keep its pixels", &bytes, &memory.read()?)?;
        memory.free()
    })
}

fn gives_sizes(seeded: &Seeded, kinds: &[Image]) -> CaseResult {
    each_shape(seeded, (kinds, Levels::One, Use::Memory), |rig, shape, _| {
        has_its_size(rig, &rig.image_memory(shape)?, "the size is not the one that was allocated")
    })
}

/// The width, height and depth are those that were allocated.
#[case(urBindlessImagesImageGetInfoExp, Spec)]
fn gives_the_size(seeded: &Seeded) -> CaseResult {
    gives_sizes(seeded, &KINDS)
}

/// A mipmap has the size of its first level. The spec does not say which memory may be asked.
#[case(urBindlessImagesImageGetInfoExp, Inference)]
fn gives_the_size_of_a_mipmap(seeded: &Seeded) -> CaseResult {
    each_shape(seeded, (&KINDS, Levels::Several, Use::Memory), |rig, shape, _| {
        let mipmap = rig.image_memory(shape)?;
        inferred(has_its_size(rig, &mipmap, "the size is not that of the first level"))
    })
}

/// An array that the device supports can be allocated, and its size is that of a layer.
#[case(urBindlessImagesImageGetInfoExp, Spec)]
fn gives_the_size_of_a_layer(seeded: &Seeded) -> CaseResult {
    gives_sizes(seeded, &ARRAYS)
}

/// A cubemap that the device supports can be allocated, and its size is that of a face.
#[case(urBindlessImagesImageGetInfoExp, Spec)]
fn gives_the_size_of_a_face(seeded: &Seeded) -> CaseResult {
    gives_sizes(seeded, &CUBEMAPS)
}

/// The format is the one that was allocated.
#[case(urBindlessImagesImageGetInfoExp, Spec)]
fn gives_the_format(seeded: &Seeded) -> CaseResult {
    each_shape(seeded, (&KINDS[1..2], Levels::One, Use::Memory), |rig, shape, _| {
        let (format, memory) = (shape.image.format, rig.image_memory(shape)?);
        let answer = ask(rig, &memory, Info::FORMAT)?;
        let order = rig.understand(ur_image_channel_order_t(answer as u32));
        let channel = rig.understand(ur_image_channel_type_t((answer >> 32) as u32));
        let allocated = (format.channelOrder, format.channelType);
        ensure_eq("the format is not the one that was allocated", allocated, (order, channel))
    })
}

/// Each level is half the size of the one before, rounded down
/// and at least 1. The ground is the function's analogue, `cuMipmappedArrayGetLevel`.
#[case(urBindlessImagesMipmapGetLevelExp, Analogue)]
fn sizes_halve(seeded: &Seeded) -> CaseResult {
    each_shape(seeded, (&KINDS, Levels::Several, Use::Memory), |rig, shape, _| {
        let mipmap = rig.image_memory(shape)?;
        mipmap.levels()?.iter().enumerate().try_for_each(|(number, level)| {
            has_its_size(rig, level, "a level is not half the size of the one before")
                .during(format_args!("in level {number}"))
        })
    })
}

/// Each level keeps its own pixels while the others are
/// written, from either end, and has them when it is asked for again.
#[case(urBindlessImagesMipmapGetLevelExp, Spec)]
fn levels_are_independent(seeded: &Seeded) -> CaseResult {
    each_shape(seeded, (&KINDS, Levels::Several, Use::Memory), |rig, shape, numbers| {
        let mipmap = rig.image_memory(shape)?;
        let (mut levels, backwards) = (mipmap.levels()?, numbers.bool());
        if backwards {
            levels.reverse();
        }
        let mut models = fill(&levels, numbers)?;
        if backwards {
            models.reverse();
        }
        hold(&mipmap.levels()?, &models, "a level does not keep its own pixels")
    })
}

/// There is no level after the last, as with `cuMipmappedArrayGetLevel`. The spec does not say
/// which code that gives, so any failure will do.
#[case(urBindlessImagesMipmapGetLevelExp, Analogue)]
fn no_level_after_the_last(seeded: &Seeded) -> CaseResult {
    each_shape(seeded, (&KINDS[1..2], Levels::Several, Use::Memory), |rig, shape, _| {
        let mipmap = rig.image_memory(shape)?;
        let reply = mipmap.ask_for_level(shape.levels, &Out::new())?;
        match reply.code {
            Code::SUCCESS => {
                Err(reply.miscoded("a level that does not exist is given", "an error"))
            }
            _ => Ok(()),
        }
    })
}

fn frees(seeded: &Seeded, levels: Levels) -> CaseResult {
    each_shape(seeded, (&KINDS[1..2], levels, Use::Memory), |rig, shape, numbers| {
        let [freed, kept] = [rig.image_memory(shape)?, rig.image_memory(shape)?];
        let models = fill(&kept.levels()?, numbers)?;
        fill(&freed.levels()?, numbers)?;
        freed.free()?;
        fill(&rig.image_memory(shape)?.levels()?, numbers)?;
        hold(&kept.levels()?, &models, "image memory changes when other memory comes and goes")
    })
}

/// It succeeds, and other image memory keeps its pixels.
#[case(urBindlessImagesImageFreeExp, Spec)]
fn frees_only_its_image(seeded: &Seeded) -> CaseResult {
    frees(seeded, Levels::One)
}

/// It succeeds after the levels were used, and another mipmap keeps
/// its pixels.
#[case(urBindlessImagesMipmapFreeExp, Spec)]
fn frees_only_its_mipmap(seeded: &Seeded) -> CaseResult {
    frees(seeded, Levels::Several)
}
