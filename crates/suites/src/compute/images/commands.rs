//! Copying, reading and writing regions of images from the host.

use std::array;

use fastrand::Rng;
use urcts_kernel::{Access, Shape};
use urcts_numeric::image::{Content, Coordinates, Picture};
use urcts_target::{Null, outcome::Step};

use super::{
    Fault, Finding,
    object::{Object, Padded, compare},
    sweep::ImageSpec,
};
use crate::fixtures::rig::{
    Rig,
    image::{origin, region},
};

/// Regions that fit `extent`: one pixel, two random ones, and the whole.
fn regions(extent: [usize; 3], numbers: &mut Rng) -> Vec<[usize; 3]> {
    let mut any = || extent.map(|side| numbers.usize(1..=side));
    let mut regions = vec![[1; 3], any(), any(), extent];
    regions.dedup();
    regions
}

/// Where a region goes in `extent`. The first, a pixel, goes to the far corner.
fn place(extent: [usize; 3], size: [usize; 3], is_first: bool, numbers: &mut Rng) -> Coordinates {
    let room: [usize; 3] = array::from_fn(|axis| extent[axis] - size[axis]);
    room.map(|room| if is_first { room } else { numbers.usize(..=room) })
}

/// Copies from an image like the subject and, if it is not large, from the other shapes made of planes.
pub fn copy(rig: &Rig, subject: ImageSpec, numbers: &mut Rng) -> Step<Finding> {
    let planar = [Shape::Plane, Shape::Volume, Shape::Planes];
    let mixes = planar.contains(&subject.shape) && subject.extent.iter().all(|&it| it <= 1024);
    let others = planar.into_iter().filter(|&it| mixes && it != subject.shape).map(|shape| {
        let [width, height, _] = subject.extent;
        ImageSpec {
            shape,
            extent: [width + 1, height + 2, if shape == Shape::Plane { 1 } else { 3 }],
            ..subject
        }
    });
    let Some(mut to) = Object::new(rig, subject, Access::Read, Content::Tame, numbers)? else {
        return Ok(Finding::NoFormat);
    };
    let mut faults = Vec::new();
    for source in [subject].into_iter().chain(others) {
        // A device may have a format for some shapes only.
        let Some(from) = Object::new(rig, source, Access::Read, Content::Tame, numbers)? else {
            continue;
        };
        let common = array::from_fn(|axis| source.extent[axis].min(subject.extent[axis]));
        for (index, size) in regions(common, numbers).into_iter().enumerate() {
            let [start, end] =
                [source, subject].map(|it| place(it.extent, size, index == 0, numbers));
            let (a, b) = (origin(start), origin(end));
            rig.urEnqueueMemImageCopy(
                rig.queue,
                from.handle,
                to.handle,
                a,
                b,
                region(size),
                0,
                Null,
                Null,
            )?
            .ok()?;
            to.model.paste(end, &from.model, start, size);
            if let Some(fault) = to.check(rig, "a copy between images is wrong")? {
                let copy = format!("{size:?} from {start:?} of a {:?} to {end:?}", source.shape);
                faults.push(fault.during(format_args!("after a copy of {copy}")));
            }
        }
    }
    Ok(Finding::Checked(faults.into_iter().reduce(Fault::and)))
}

/// Writes and reads regions, with padded host memory if the subject is made from such.
pub fn transfer(rig: &Rig, subject: ImageSpec, numbers: &mut Rng) -> Step<Finding> {
    let ImageSpec { format, shape, extent, from_host } = subject;
    let Some(mut image) = Object::new(rig, subject, Access::Read, Content::Tame, numbers)? else {
        return Ok(Finding::NoFormat);
    };
    let mut faults = Vec::new();
    let (queue, handle) = (rig.queue, image.handle);
    for (index, size) in regions(extent, numbers).into_iter().enumerate() {
        let Padded { pitches: [row, slice], mut room } =
            Padded::new(format, shape, size, from_host.is_some());
        let (at, host) = (place(extent, size, index == 0, numbers), rig.blank(room.bytes.len()));
        rig.urEnqueueMemImageRead(
            queue,
            handle,
            true,
            origin(at),
            region(size),
            row,
            slice,
            host,
            0,
            Null,
            Null,
        )?
        .ok()?;
        room.paste([0; 3], &image.model, at, size);
        let actual = Picture { bytes: host.checked_bytes()?, ..room };
        faults.extend(compare("reading an image gives wrong host memory", &room, actual));

        let new = Picture::random(format, shape, size, Content::Tame, numbers);
        room.paste([0; 3], &new, [0; 3], size);
        let (at, host) = (place(extent, size, index == 0, numbers), rig.host(&room.bytes));
        rig.urEnqueueMemImageWrite(
            queue,
            handle,
            true,
            origin(at),
            region(size),
            row,
            slice,
            host,
            0,
            Null,
            Null,
        )?
        .ok()?;
        image.model.paste(at, &new, [0; 3], size);
        if let Some(fault) = image.check(rig, "a write to an image is wrong")? {
            faults.push(fault.during(format_args!("after a write of {size:?} to {at:?}")));
        }
    }
    Ok(Finding::Checked(faults.into_iter().reduce(Fault::and)))
}
