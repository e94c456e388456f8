//! What each place should hold.

use std::ops::Range;

use super::{Action, At, Command, Place, Window};
use crate::{
    outcome::Verdict,
    suites::rig::{pattern, same_bytes},
};

pub(super) struct Model<'a> {
    places: &'a [Place],
    /// By place. A sub-buffer's bytes are in its parent's store.
    stores: Vec<Vec<u8>>,
    /// Each store and range that has been written.
    written: Vec<(usize, Range<usize>)>,
}

impl<'a> Model<'a> {
    pub fn new(places: &'a [Place]) -> Self {
        let stores = places.iter().zip(1..).map(|(place, seed)| pattern(seed, place.size()));
        Self { places, stores: stores.collect(), written: Vec::new() }
    }

    fn locate(&self, At(place, offset): At, size: usize) -> (usize, Range<usize>) {
        assert!(offset + size <= self.places[place].size(), "a script keeps within its places");
        let (store, origin) = self.places[place].store(place);
        (store, origin + offset..origin + offset + size)
    }

    pub fn read(&self, at: At, size: usize) -> &[u8] {
        let (store, range) = self.locate(at, size);
        &self.stores[store][range]
    }

    pub fn write(&mut self, at: At, bytes: &[u8]) {
        let (store, range) = self.locate(at, bytes.len());
        self.stores[store][range.clone()].copy_from_slice(bytes);
        self.written.push((store, range));
    }

    /// Does what the device does. What the host does to mapped memory comes through `write`.
    pub fn apply(&mut self, action: &Action) {
        match action.command {
            Command::Copy { from, to, size } => self.copy(from, to, size),
            Command::CopyRect { from, to, region } => {
                let width = row_bytes(self.places, &action.command);
                for (y, z) in (0..region[2]).flat_map(|z| (0..region[1]).map(move |y| (y, z))) {
                    let row = |side| row_start(self.places, side, [width, region[1]], [y, z]);
                    self.copy(row(from), row(to), width);
                }
            }
            Command::Fill { to, unit, size } => {
                self.write(to, &pattern(action.salt, unit).repeat(size / unit));
            }
            Command::FillRect { to, pitch, unit, width, height } => {
                let row = pattern(action.salt, unit).repeat(width / unit);
                (0..height).for_each(|y| self.write(At(to.0, to.1 + y * pitch), &row));
            }
            Command::Map { .. } | Command::Prefetch { .. } => {}
        }
    }

    fn copy(&mut self, from: At, to: At, size: usize) {
        let bytes = self.read(from, size).to_vec();
        self.write(to, &bytes);
    }

    /// Compares the whole of `place` with what it should hold.
    pub fn check(&self, place: usize, actual: &[u8]) -> Verdict {
        let model = self.read(At(place, 0), self.places[place].size());
        if model == actual {
            return Ok(());
        }
        let first = model.iter().zip(actual).take_while(|(model, actual)| model == actual).count();
        let (store, byte) = self.locate(At(place, first), 1);
        let in_range =
            self.written.iter().any(|(own, range)| *own == store && range.contains(&byte.start));
        let message = match in_range {
            true => "a command leaves the wrong bytes in its range",
            false => "memory that no command should write has changed",
        };
        same_bytes(message, model, actual)
    }
}

/// The bytes in one row of a rectangular copy.
pub(super) fn row_bytes(places: &[Place], command: &Command) -> usize {
    let Command::CopyRect { region, .. } = command else { unreachable!("it has no rows") };
    let element = command.places().into_iter().find_map(|place| match places[place] {
        Place::Image(image) => Some(image.element),
        _ => None,
    });
    region[0] * element.unwrap_or(1)
}

/// Where row `y` of slice `z` starts, for a region whose slices are `height` rows of `width` bytes.
pub(super) fn row_start(
    places: &[Place],
    Window { place, origin, pitches }: Window,
    [width, height]: [usize; 2],
    [y, z]: [usize; 2],
) -> At {
    let or = |pitch, tight| if pitch == 0 { tight } else { pitch };
    let [element, row, slice] = match places[place] {
        Place::Image(image) => {
            let row = image.extent[0] * image.element;
            [image.element, row, row * image.extent[1]]
        }
        _ => [1, or(pitches[0], width), or(pitches[1], or(pitches[0], width) * height)],
    };
    At(place, origin[0] * element + (origin[1] + y) * row + (origin[2] + z) * slice)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::suites::script::{Script, Wait};

    #[test]
    fn a_rectangle_reaches_the_parent_of_a_sub_buffer() {
        let part = Place::Part { parent: 1, origin: 16, size: 48 };
        let places = [Place::Host(4), Place::buffer(64), part];
        let (from, to) = (Window::new(0, [0; 3], [0; 2]), Window::new(2, [1, 1, 1], [4, 12]));
        let copy = Command::CopyRect { from, to, region: [1, 2, 2] };
        let mut model = Model::new(&places);
        let mut expected = model.read(At(1, 0), 64).to_vec();
        for (&byte, offset) in model.read(At(0, 0), 4).iter().zip([33, 37, 45, 49]) {
            expected[offset] = byte;
        }
        model.apply(&Script::new(&places, &[copy], Wait::Later).actions[0]);
        assert_eq!(model.check(1, &expected), Ok(()));

        for (offset, cause) in [(37, "in its range"), (38, "no command should write")] {
            let mut damaged = expected.clone();
            damaged[offset] ^= 1;
            assert!(model.check(1, &damaged).unwrap_err().message.contains(cause));
        }
    }
}
