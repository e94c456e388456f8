//! Writing images in kernels.

use urcts_kernel::{Access, Builder, Shape, Type};
use urcts_numeric::image::{Content, Coordinates, Picture, Texels};
use urcts_target::outcome::{Step, mismatch};

use super::{
    Check, Fault, Finding, ImageCase,
    kernels::{Kernels, coordinates, each_index, require_access},
    object::{Object, compare},
    reads,
};
use crate::{
    compute::bench::is_full,
    fixtures::rig::{Rig, kernel::words},
};

/// Writes the texels. If it may read, it leaves in their place what the pixels held.
fn kernel(k: &Builder, shape: Shape, access: Access, lane: Type) {
    let image = k.image(shape, access);
    let (places, texels) =
        (k.parameter(Type::U32.vector(4).global()), k.parameter(lane.vector(4).global()));
    each_index(k, |i| {
        let (at, texel) = (coordinates(k, places.load(i), shape, Type::I32), texels.load(i));
        if access == Access::ReadWrite {
            texels.store(i, image.read(at, lane));
        }
        image.write(at, texel);
    });
}

fn judge(
    texels: Texels,
    places: &[Coordinates],
    inputs: &[[u32; 4]],
    actual: &Picture,
) -> Option<Fault> {
    let mut wrong = places.iter().zip(inputs).filter_map(|(&at, &input)| {
        let mut channels = texels.written(input, actual.pixel(at));
        let (lane, accepted, value) =
            channels.find(|(_, accepted, value)| !accepted.holds(*value))?;
        Some((at, lane, input[lane], accepted, value))
    });
    let ((at, lane, input, accepted, value), others) = (wrong.next()?, wrong.count());
    let (input, place) = (texels.show(input), &at[..actual.shape.axes().into()]);
    let stop = mismatch(
        "a kernel writes another value to an image than OpenCL defines",
        format_args!("{accepted} for {input} in lane {lane} at {place:?}"),
        format_args!("{}; {} of {} pixels differ", accepted.show(value), others + 1, places.len()),
    )
    .wrong_data(others as u64 + 1);
    Some(Fault { stop, read: actual.bytes.clone(), wrong: actual.span(at) })
}

pub fn check(rig: &Rig, case: ImageCase, access: Access) -> Step<Check<'_>> {
    require_access(rig, case.shape, access)?;
    let mut kernels = Kernels::new(rig, case, move |k, lane| kernel(k, case.shape, access, lane))?;
    Ok(Box::new(move |rig, subject, numbers| {
        let Some(texels) = kernels.texels(subject.format) else { return Ok(Finding::NoFormat) };
        let Some(mut image) = Object::new(rig, subject, access, Content::Tame, numbers)? else {
            return Ok(Finding::NoFormat);
        };
        // Some pixels are spared, so that a stray write shows.
        let most = image.model.count().min(if is_full(rig) { 1 << 20 } else { 1 << 9 });
        let places = image.model.places(most.max(2) - 1, numbers);
        let inputs = Vec::from_iter(places.iter().map(|_| texels.input(numbers)));
        let lanes = inputs.iter().flatten();
        let bytes = Vec::from_iter(
            lanes.flat_map(|it| it.to_le_bytes().into_iter().take(texels.lane.size())),
        );
        let at = words(places.iter().flat_map(|&[x, y, z]| [x, y, z, 0].map(|it| it as u32)));
        let (at, given) = (rig.buffer(&at)?, rig.buffer(&bytes)?);
        kernels.run(rig, texels.lane, &[image.arg(), at.into(), given.into()], 0..places.len())?;

        let mut faults = Vec::new();
        if access == Access::ReadWrite {
            let points = Vec::from_iter(places.iter().map(|place| place.map(|it| it as f32)));
            let (all, read) =
                ((&points[..], 0..points.len()), rig.read_buffer(given, bytes.len())?);
            faults.extend(reads::judge(&image.model, texels, reads::PLAIN, all, &read));
        }
        let actual = image.read(rig)?;
        places.iter().for_each(|&at| image.model.paste(at, &actual, at, [1; 3]));
        faults.extend(judge(texels, &places, &inputs, &actual));
        faults.extend(compare(
            "a kernel changes a pixel that it does not write",
            &image.model,
            actual,
        ));
        Ok(Finding::Checked(faults.into_iter().reduce(Fault::and)))
    }))
}
