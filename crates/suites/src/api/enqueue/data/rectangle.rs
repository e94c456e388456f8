//! Rectangles of buffers.

use crate::fixtures::{
    prelude::*,
    script::{Command, Script, Storage, Window},
};

const SIZE: usize = 2048;

/// An origin, and the pitches of a row and a slice.
type Side = ([usize; 3], [usize; 2]);

const TIGHT: Side = ([0; 3], [0; 2]);

/// A region and its two sides. Each is tried both ways.
const SHAPES: [([usize; 3], Side, Side); 7] = [
    // The whole, with explicit pitches on one side.
    ([32, 8, 8], TIGHT, ([0; 3], [32, 256])),
    // The first byte and the last.
    ([1, 1, 1], TIGHT, ([31, 7, 7], [32, 256])),
    ([11, 1, 1], ([3, 0, 0], [16, 16]), ([9, 0, 0], [24, 48])),
    ([5, 4, 1], ([1, 2, 0], [9, 0]), ([7, 3, 0], [16, 128])),
    // No two numbers are alike, so that none can stand in for another.
    ([8, 5, 3], ([1, 2, 4], [13, 117]), ([9, 6, 7], [17, 204])),
    // A slice pitch of 0 follows the row pitch, and a row pitch of 0 the width.
    ([6, 3, 4], ([2, 0, 1], [10, 0]), ([0, 1, 2], [0, 30])),
    ([1, 9, 2], ([4, 1, 1], [5, 55]), TIGHT),
];

fn shapes(rig: &Rig, places: [Storage; 2]) -> CaseResult {
    SHAPES.into_iter().try_for_each(|(region, one, other)| {
        [(one, other), (other, one)].into_iter().try_for_each(|(from, to)| {
            let (from, to) = (Window::new(0, from.0, from.1), Window::new(1, to.0, to.1));
            Script::check(rig, &places, &[Command::CopyRect { from, to, region }])
        })
    })
}

/// Just the region reaches the host, whatever the origins and pitches
/// of the two sides.
#[case(urEnqueueMemBufferReadRect, Spec)]
fn reads_regions(rig: &Rig) -> CaseResult {
    shapes(rig, [Storage::buffer(SIZE), Storage::Host(SIZE)])
}

/// Just the region changes, whatever the origins and pitches of the
/// two sides.
#[case(urEnqueueMemBufferWriteRect, Spec)]
fn writes_regions(rig: &Rig) -> CaseResult {
    shapes(rig, [Storage::Host(SIZE), Storage::buffer(SIZE)])
}

/// Just the destination's region changes, whatever the origins and
/// pitches of the two sides.
#[case(urEnqueueMemBufferCopyRect, Spec)]
fn copies_regions(rig: &Rig) -> CaseResult {
    shapes(rig, [Storage::buffer(SIZE); 2])
}

/// Regions of one buffer that do not overlap can be copied, as with
/// `clEnqueueCopyBufferRect`.
#[case(urEnqueueMemBufferCopyRect, Analogue)]
fn copies_within_a_buffer(rig: &Rig) -> CaseResult {
    let [from, to] = [[1, 2, 0], [9, 1, 4]].map(|origin| Window::new(0, origin, [32, 256]));
    Script::check(
        rig,
        &[Storage::buffer(SIZE)],
        &[Command::CopyRect { from, to, region: [7, 5, 3] }],
    )
}
