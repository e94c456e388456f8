//! Reading, writing and copying regions of images.

use std::array;

use crate::fixtures::{
    prelude::*,
    rig::image::Image,
    script::{Command, Script, Storage, Window},
};

/// Each type, and the largest pixel in the type that has every dimension.
fn images() -> impl Iterator<Item = Image> {
    let (order, channel) =
        (ur_image_channel_order_t::RGBA, ur_image_channel_type_t::UNSIGNED_INT32);
    Image::ALL.into_iter().chain([Image::VOLUME.with_format(order, channel, 16)])
}

/// Origins and regions: the whole, the last pixel, and a part that touches no edge.
fn regions(image: &Image) -> [[[usize; 3]; 2]; 3] {
    let where_present = |values: [usize; 3], absent| {
        array::from_fn(|axis| if image.extent[axis] > 1 { values[axis] } else { absent })
    };
    [
        [[0; 3], image.extent],
        [image.extent.map(|length| length - 1), [1; 3]],
        [where_present([3, 2, 1], 0), where_present([6, 4, 3], 1)],
    ]
}

/// Runs the command that `direct` makes of an image's window and the host's, in that order.
fn with_host(rig: &Rig, direct: fn([Window; 2]) -> [Window; 2]) -> CaseResult {
    for image in images() {
        let places = [Storage::Image(image), Storage::Host(4 * image.size())];
        for [origin, region] in regions(&image) {
            for pitches in [[0; 2], image.pitches(region, [3, 2])] {
                let [from, to] =
                    direct([Window::new(0, origin, [0; 2]), Window::new(1, [0; 3], pitches)]);
                Script::check(rig, &places, &[Command::CopyRect { from, to, region }])?;
            }
        }
    }
    Ok(())
}

fn copy(rig: &Rig, images: [Image; 2], origins: [[usize; 3]; 2], region: [usize; 3]) -> CaseResult {
    let [from, to] = [0, 1].map(|place| Window::new(place, origins[place], [0; 2]));
    Script::check(rig, &images.map(Storage::Image), &[Command::CopyRect { from, to, region }])
}

/// For each type of image, just the region reaches the host, with padded
/// pitches or with the zeros that `clEnqueueReadImage` takes for tight ones.
#[case(urEnqueueMemImageRead, Spec)]
fn reads_regions(rig: &Rig) -> CaseResult {
    with_host(rig, |windows| windows)
}

/// For each type of image, just the region changes, with padded pitches
/// or with the zeros that `clEnqueueWriteImage` takes for tight ones.
#[case(urEnqueueMemImageWrite, Spec)]
fn writes_regions(rig: &Rig) -> CaseResult {
    with_host(rig, |[image, host]| [host, image])
}

/// For each type of image, just the destination's region changes, also
/// between images of different sizes.
#[case(urEnqueueMemImageCopy, Spec)]
fn copies_regions(rig: &Rig) -> CaseResult {
    for image in images() {
        let extent = image.extent.map(|length| if length > 1 { length + 2 } else { 1 });
        let larger = Image { extent, ..image };
        for [origin, region] in regions(&image) {
            let far = array::from_fn(|axis| extent[axis] - region[axis]);
            copy(rig, [image, larger], [origin, far], region)?;
            copy(rig, [larger, image], [far, origin], region)?;
        }
    }
    Ok(())
}

/// A region can be copied between a 2D image and a slice of a 3D one, as
/// with `clEnqueueCopyImage`.
#[case(urEnqueueMemImageCopy, Analogue)]
fn copies_between_types(rig: &Rig) -> CaseResult {
    copy(rig, [Image::PLANE, Image::VOLUME], [[1, 2, 0], [4, 1, 3]], [6, 4, 1])?;
    copy(rig, [Image::VOLUME, Image::PLANE], [[4, 1, 3], [1, 2, 0]], [6, 4, 1])
}
