//! The commands that move data, each checked against a host model.

mod buffer;
mod fixtures;
mod image;
mod map;
mod rectangle;
mod sequences;
mod usm;

/// Not a multiple of any word, so that a copy by words leaves a tail.
const SIZE: usize = 4099;
/// Enough for an adapter to split a command or to stage it.
const LARGE: usize = (128 << 10) + 3;

/// The offsets of a source and of a destination in places of `SIZE`, and a size: the whole, single
/// bytes at either end, and aligned and unaligned middles.
const SPANS: [[usize; 3]; 6] = [
    [0, 0, SIZE],
    [0, SIZE - 1, 1],
    [SIZE - 1, 0, 1],
    [256, 1024, 2048],
    [3, 10, 1021],
    [77, 5, 7],
];

/// Fills that fit in `SIZE`, each as the size of its pattern, its offset and its size.
fn fills(units: &[usize]) -> impl Iterator<Item = [usize; 3]> {
    units.iter().flat_map(|&unit| {
        [[unit, 0, SIZE / unit * unit], [unit, unit, unit], [unit, unit, 3 * unit]]
    })
}

/// The pattern sizes of OpenCL's types.
const UNITS: [usize; 8] = [1, 2, 4, 8, 16, 32, 64, 128];
/// The spec allows any power of two, and drivers do not.
const LARGE_UNITS: [usize; 2] = [256, 1024];
