//! Mipmaps in kernels, which Unified Runtime has only as bindless images.

mod levels;
mod sampling;

use std::ffi::CString;

use fastrand::Rng;
use urcts_api::ur_mem_handle_t;
use urcts_kernel::{Bindless, Builder, Scalar, Type};
use urcts_numeric::image::{Accepted, Content, Order, Picture, PixelFormat, Texels};
use urcts_target::outcome::{CaseResult, Step, mismatch};

use super::fixtures::{ImageHandle, ImageMemory, Shape, dimensions};
use crate::fixtures::{
    pictures::describe,
    rig::{
        Rig,
        image::Image,
        kernel::{KernelArg, Launch, words},
        program::SharedProgram,
    },
};

const KINDS: [Image; 3] = [Image::LINE, Image::PLANE, Image::VOLUME];
const SHAPES: [urcts_kernel::Shape; 3] = {
    use urcts_kernel::Shape::*;
    [Line, Plane, Volume]
};

/// Each takes a handle, a coordinate and a texel for each work-item, and `sample` the levels too.
static KERNELS: SharedProgram = SharedProgram::new(|module, _| {
    type Body = fn(&Builder, Bindless, u8, Type);
    let bodies: [(_, Body); 3] = [
        ("sample", |k, image, lanes, lane| {
            let [at, out, level] = [Type::F32.vector(lanes), lane.vector(4), Type::F32]
                .map(|it| k.parameter(it.global()));
            let id = k.global_id(0);
            out.store(id, image.sample(at.load(id), level.load(id), lane));
        }),
        ("fetch", |k, image, lanes, lane| {
            let [at, out] =
                [Type::I32.vector(lanes), lane.vector(4)].map(|it| k.parameter(it.global()));
            out.store(k.global_id(0), image.fetch(at.load(k.global_id(0)), lane));
        }),
        ("write", |k, image, lanes, lane| {
            let [at, texels] =
                [Type::I32.vector(lanes), lane.vector(4)].map(|it| k.parameter(it.global()));
            image.write(at.load(k.global_id(0)), texels.load(k.global_id(0)));
        }),
    ];
    for (name, body) in bodies {
        for shape in SHAPES {
            for lane in [Type::F32, Type::I32, Type::U32] {
                module.kernel(&format!("{name}_{shape:?}_{lane}"), |k| {
                    body(k, k.bindless(k.parameter(Type::U64), shape), shape.lanes(), lane);
                })?;
            }
        }
    }
    Ok(())
});

fn format(image: &Image) -> PixelFormat {
    let names = |it: &Image| (it.format.channelOrder, it.format.channelType);
    let empty = |format| Picture { format, shape: SHAPES[0], extent: [0; 3], bytes: Vec::new() };
    let found = PixelFormat::all().find(|&it| names(&describe(&empty(it))) == names(image));
    found.expect("the model has each format of bindless images")
}

fn lane(shape: &Shape) -> Scalar {
    format(&shape.image).channel.lane()
}

fn random(image: &Image, numbers: &mut Rng) -> Picture {
    let shape = SHAPES[dimensions(image) - 1];
    Picture::random(format(image), shape, image.extent, Content::Tame, numbers)
}

/// Fills each level, and gives what it holds.
fn fill(levels: &[ImageMemory], numbers: &mut Rng) -> Step<Vec<Picture>> {
    let filled = |level: &ImageMemory| {
        let picture = random(&level.shape.image, numbers);
        level.write(&picture.bytes).map(|()| picture)
    };
    levels.iter().map(filled).collect()
}

/// Runs the kernel `name` that suits `picture`, once for each of the coordinates' bits.
fn run(
    rig: &Rig,
    (name, picture): (&str, &Picture),
    image: &ImageHandle,
    coordinates: &[[u32; 3]],
    rest: &[ur_mem_handle_t],
) -> CaseResult {
    let name = format!("{name}_{:?}_{}", picture.shape, Type::of(picture.format.channel.lane()));
    let kernel = rig.kernel(&KERNELS, &CString::new(name).expect("a name has no 0"))?;
    let lanes = |&[x, y, z]: &[u32; 3]| [x, y, z, 0].into_iter().take(picture.shape.lanes().into());
    let at = rig.buffer(&words(coordinates.iter().flat_map(lanes)))?;
    let mut args = vec![KernelArg::from(image.value as u64), at.into()];
    args.extend(rest.iter().map(|&buffer| KernelArg::from(buffer)));
    rig.run(Launch::new(kernel, &[coordinates.len()], &args))
}

/// The spec gives no precision, so the wider of OpenCL's bounds apply.
fn texels(picture: &Picture) -> Texels {
    Texels { format: picture.format, lane: picture.format.channel.lane(), embedded: true }
}

/// Compares a kernel's texels with the model's, each of which comes with where it is from. Nothing
/// says what the lanes hold that the format lacks.
fn judge(
    fault: &str,
    picture: &Picture,
    model: impl IntoIterator<Item = ([Accepted; 4], impl Fn() -> String)>,
    actual: &[u8],
) -> CaseResult {
    let channels = match picture.format.order {
        Order::R => 1,
        Order::Rg => 2,
        _ => 4,
    };
    let words: &[[u8; 4]] = actual.as_chunks().0;
    let (mut first, mut wrong) = (None, 0);
    for (index, (texel, place)) in model.into_iter().enumerate() {
        for (lane, accepted) in texel.into_iter().enumerate().take(channels) {
            let word = 4 * index + lane;
            let value = texels(picture).value(u32::from_le_bytes(words[word]));
            wrong += u64::from(!accepted.holds(value));
            if !accepted.holds(value) && first.is_none() {
                let expected = format!("{accepted} in lane {lane} {}", place());
                let stop = mismatch(fault, expected, accepted.show(value));
                stop.rests_on_part(actual, 4 * word..4 * word + 4);
                first = Some(stop);
            }
        }
    }
    first.map_or(Ok(()), |stop| Err(stop.wrong_data(wrong)))
}
