//! Random scripts of valid commands.

use fastrand::Rng;
use urcts_api::{ur_map_flags_t as Map, ur_usm_migration_flags_t as Migration};

use super::{Action, At, Command, Place, Script, Wait, Window};

/// No place of a random script is smaller, so that any rectangle fits.
pub const SMALLEST: usize = 1024;

pub const MAP_MODES: [Map; 4] =
    [Map::READ, Map::WRITE, Map(Map::READ.0 | Map::WRITE.0), Map::WRITE_INVALIDATE_REGION];

/// What scripts are drawn from.
pub struct Repertoire {
    /// No images.
    pub places: Vec<Place>,
    pub queues: usize,
    pub has_memcpy_2d: bool,
    pub has_fill_2d: bool,
}

impl Repertoire {
    pub fn script(&self, numbers: &mut Rng, length: usize) -> Script {
        let action = || {
            let command = self.command(numbers)?;
            // Most commands are left in flight, where a missing wait can show.
            let wait = pick(
                numbers,
                &[Wait::Blocking, Wait::Event, Wait::Later, Wait::Later, Wait::Later],
            );
            let is_delayed = self.queues > 1 && wait == Wait::Later && numbers.usize(..3) == 0;
            Some(Action {
                command,
                wait,
                is_delayed,
                queue: numbers.usize(..self.queues),
                salt: numbers.u64(..),
            })
        };
        let actions = std::iter::repeat_with(action).flatten().take(length).collect();
        Script { places: self.places.clone(), actions }
    }

    /// `None` if the kind of command that is drawn does not suit the places that are.
    fn command(&self, numbers: &mut Rng) -> Option<Command> {
        let [from, to] = [(); 2].map(|()| numbers.usize(..self.places.len()));
        let (source, target) = (self.places[from], self.places[to]);
        let is_usm = |place| matches!(place, Place::Usm(..));
        let is_host = |place| matches!(place, Place::Host(_));
        let (any_usm, all_usm) =
            (is_usm(source) || is_usm(target), is_usm(source) && is_usm(target));
        let any_object = source.is_object() || target.is_object();
        let can_copy = any_usm != any_object && source.store(from).0 != target.store(to).0;

        let longest = pick(numbers, &[8, 100, SMALLEST]);
        let (size, unit) = (numbers.usize(1..=longest), 1 << numbers.usize(..8));
        let kind = numbers.usize(..8);
        let mut within = |place: usize, size: usize, step: usize| {
            At(place, numbers.usize(..=self.places[place].size() - size) / step * step)
        };
        Some(match kind {
            0..3 if can_copy => {
                Command::Copy { from: within(from, size, 1), to: within(to, size, 1), size }
            }
            3 if can_copy && (any_object || all_usm && self.has_memcpy_2d) => {
                let depth = if all_usm { 1 } else { numbers.usize(1..=3) };
                let region = [numbers.usize(1..=16), numbers.usize(1..=4), depth];
                let [from, to] = [from, to].map(|place| window(numbers, place, region, !all_usm));
                Command::CopyRect { from, to, region }
            }
            4 if !is_host(target) => {
                let size = size.next_multiple_of(unit);
                Command::Fill { to: within(to, size, unit), unit, size }
            }
            5 if is_usm(target) && self.has_fill_2d => {
                let (to, height) = (within(to, SMALLEST, unit), numbers.usize(1..=2));
                let width = unit * numbers.usize(1..=2);
                let pitch = width + unit * numbers.usize(..=2);
                Command::FillRect { to, pitch, unit, width, height }
            }
            6 if target.is_object() => {
                Command::Map { at: within(to, size, 1), size, flags: pick(numbers, &MAP_MODES) }
            }
            7 if is_usm(target) => Command::Prefetch {
                at: within(to, size, 1),
                size,
                flags: pick(numbers, &[Migration::HOST_TO_DEVICE, Migration::DEVICE_TO_HOST]),
            },
            _ => return None,
        })
    }
}

fn pick<T: Copy>(numbers: &mut Rng, choices: &[T]) -> T {
    choices[numbers.usize(..choices.len())]
}

fn window(numbers: &mut Rng, place: usize, region: [usize; 3], may_be_tight: bool) -> Window {
    if may_be_tight && numbers.usize(..4) == 0 {
        return Window::new(place, [0, 0, numbers.usize(..3)], [0; 2]);
    }
    let spare = [numbers.usize(..=8), numbers.usize(..=3), 2];
    let row = region[0] + spare[0];
    Window::new(
        place,
        spare.map(|most| numbers.usize(..=most)),
        [row, row * (region[1] + spare[1])],
    )
}
