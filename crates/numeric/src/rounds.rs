//! What to launch, in portions that fit a fixed amount of memory.

use fastrand::Rng;
use rayon::prelude::*;

use crate::{
    Battery, Failure,
    inputs::Supply,
    operation::{Operation, Tuple},
    tally::Location,
};

/// The lanes that are drawn or judged at a time: whole vectors of any width, and whole screenfuls.
pub const BLOCK: usize = 3 * 1024;
/// Fewer blocks are not worth another thread.
pub const PARALLEL_BLOCKS: usize = 16;
/// The elements after each result, which no launch may write.
pub const GUARD: usize = 64;
/// The lanes of a full run, where not every input can be tried.
const FULL_SAMPLE: u64 = 1 << 26;
/// The memory for one round of a full run.
const ROUND_BYTES: usize = 64 << 20;

/// A battery at a depth and a choice of widths.
pub struct Schedule<'a> {
    pub(crate) battery: &'a Battery,
    /// Each operation, by index, at each of its chosen widths.
    pub(crate) bodies: Vec<(usize, u8)>,
    full: bool,
    seed: u64,
}

/// One operation on one portion of its inputs, at each width.
pub struct Round {
    /// Where its arguments come from.
    pub inputs: Inputs,
    /// One for each width.
    pub launches: Vec<Launch>,
    pub(crate) operation: usize,
    pub(crate) number: usize,
}

/// Where the arguments of a round come from.
pub enum Inputs {
    /// An array for each argument.
    Arrays(Vec<Vec<u8>>),
    /// The device counts up from here.
    Count(u32),
}

/// One run of a kernel.
#[derive(Debug, Clone, Copy)]
pub struct Launch {
    /// Chooses the operation and the width.
    pub body: u32,
    /// The work-items that have work.
    pub items: u32,
    /// How many of each result to fill beforehand, and to read afterwards.
    pub elements: usize,
    pub(crate) width: u8,
    /// How many of those are judged as results.
    pub(crate) lanes: usize,
}

/// A round before its arguments are drawn.
#[derive(Clone, Copy)]
struct Portion {
    operation: usize,
    counted: bool,
    start: u64,
    lanes: usize,
}

impl<'a> Schedule<'a> {
    /// `None` if the battery has nothing of that `width`.
    pub fn new(battery: &'a Battery, full: bool, width: Option<u8>, seed: u64) -> Option<Self> {
        let all = battery.operations.iter().enumerate();
        let all =
            all.flat_map(|(index, operation)| operation.widths.iter().map(move |&it| (index, it)));
        let bodies: Vec<_> = all.filter(|&(_, own)| width.is_none_or(|it| it == own)).collect();
        (!bodies.is_empty()).then_some(Self { battery, bodies, full, seed })
    }

    /// How many inputs there are, if this run tries them all.
    pub(crate) fn sweep_length(&self, operation: usize) -> Option<u64> {
        let operation = &self.battery.operations[operation];
        let bits: u32 = self.battery.arguments.iter().map(|it| it.bits()).sum();
        // Arguments that need tidying may trap without it.
        let takes_anything =
            operation.tidy.is_none() && operation.ignores_width() && !operation.loads;
        (self.full && bits <= 32 && takes_anything).then(|| 1 << bits)
    }

    fn portions(&self) -> impl Iterator<Item = Portion> {
        self.bodies.chunk_by(|a, b| a.0 == b.0).flat_map(move |bodies| {
            let operation = bodies[0].0;
            let (sample, _) = self.battery.operations[operation].sample;
            let quick = Portion { operation, counted: false, start: 0, lanes: sample };
            let (arguments, results) = (self.battery.arguments(), self.battery.results());
            let bytes = arguments.map(|it| it.size()).sum::<usize>()
                * usize::from(self.sweep_length(operation).is_none())
                + results.map(|it| it.size()).sum::<usize>() * bodies.len();
            let most = ROUND_BYTES / bytes / BLOCK * BLOCK;
            let (counted, all) = match self.sweep_length(operation) {
                Some(length) => (true, 0..length),
                None => (false, sample as u64..if self.full { FULL_SAMPLE } else { 0 }),
            };
            let portion = move |start: u64| Portion {
                operation,
                counted,
                start,
                lanes: (all.end - start).min(most as u64) as usize,
            };
            [quick].into_iter().chain((all.start..all.end).step_by(most).map(portion))
        })
    }

    fn launches(&self, portion: Portion) -> impl Iterator<Item = Launch> {
        let Operation { span, sample: (_, least), .. } = self.battery.operations[portion.operation];
        let own = self.bodies.iter().zip(0..).filter(move |(body, _)| body.0 == portion.operation);
        own.map(move |(&(_, width), body)| {
            let items = portion.lanes.div_ceil(span(width));
            let items = if portion.counted { items } else { items.max(least) };
            let whole = items * span(width);
            let lanes = if portion.counted { portion.lanes } else { whole };
            Launch { body, items: items as u32, elements: whole + GUARD, width, lanes }
        })
    }

    /// How many rounds there are.
    pub fn length(&self) -> usize {
        self.portions().count()
    }

    /// Whether it is worth running to its end after a failure: a quick run, or a sweep of at most 16 bits.
    pub fn is_short(&self) -> bool {
        let is_short = |&(operation, _): &(usize, u8)| {
            self.sweep_length(operation).is_some_and(|length| length <= 1 << 16)
        };
        !self.full || self.bodies.iter().all(is_short)
    }

    /// The most elements in an argument's array, in one launch's result, and in a round's together.
    pub fn capacity(&self) -> [usize; 3] {
        self.portions().fold([0; 3], |[drawn, one, all], portion| {
            let elements = || self.launches(portion).map(|it| it.elements);
            let longest = elements().max().unwrap_or(0);
            [
                drawn.max(if portion.counted { 0 } else { longest }),
                one.max(longest),
                all.max(elements().sum()),
            ]
        })
    }

    /// The rounds, each made when it is asked for.
    pub fn rounds(&self) -> impl Iterator<Item = Round> {
        self.portions().enumerate().map(|(number, portion)| self.round(number, portion))
    }

    /// The one launch that gave the example of a failure.
    pub fn replay(&self, failure: &Failure) -> Round {
        let Location { round: number, width, .. } = failure.place;
        let portion = self.portions().nth(number).expect("the failure is of this schedule");
        let mut round = self.round(number, portion);
        round.launches.retain(|launch| launch.width == width);
        round
    }

    fn round(&self, number: usize, portion: Portion) -> Round {
        let launches: Vec<_> = self.launches(portion).collect();
        let lanes = launches.iter().map(|it| it.lanes).max().unwrap_or(0);
        let inputs = match portion.counted {
            true => Inputs::Count(portion.start as u32),
            false => Inputs::Arrays(self.draw(portion, lanes)),
        };
        Round { inputs, launches, operation: portion.operation, number }
    }

    fn draw(&self, portion: Portion, lanes: usize) -> Vec<Vec<u8>> {
        let (operation, formats) =
            (&self.battery.operations[portion.operation], &self.battery.arguments);
        let supply = Supply::new(operation, formats, self.full && operation.loads);
        let block = |first: usize| -> Vec<Tuple> {
            let start = portion.start as usize + first;
            let place = (start << 8 | portion.operation) as u64;
            let mut numbers = Rng::with_seed(self.seed ^ Rng::with_seed(place).u64(..));
            (start..start + BLOCK.min(lanes - first))
                .map(|at| supply.tuple(at, &mut numbers))
                .collect()
        };
        let starts = (0..lanes).into_par_iter().step_by(BLOCK);
        let blocks: Vec<_> = starts.with_min_len(PARALLEL_BLOCKS).map(block).collect();
        let array = |(index, size): (usize, usize)| {
            let mut bytes = Vec::with_capacity(lanes * size);
            blocks
                .iter()
                .flatten()
                .for_each(|tuple| bytes.extend(&tuple[index].to_le_bytes()[..size]));
            bytes
        };
        formats.iter().map(|it| it.scalar.size()).enumerate().map(array).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Modes, battery};

    #[test]
    fn a_full_run_tries_every_float_once_at_each_width() {
        let battery = battery("math/sin/f32", Modes::IEEE).unwrap();
        let schedule = Schedule::new(&battery, true, None, 0).unwrap();
        let mut next = [0; 6];
        for Round { inputs, launches, .. } in schedule.rounds() {
            let Inputs::Count(first) = inputs else { continue };
            for launch in launches {
                assert_eq!(u64::from(first), next[launch.body as usize]);
                assert!(launch.items as usize * usize::from(launch.width) >= launch.lanes);
                next[launch.body as usize] += launch.lanes as u64;
            }
        }
        assert_eq!(next, [1 << 32; 6]);
    }

    #[test]
    fn a_sample_follows_the_seed_and_not_the_choice_of_widths() {
        let battery = battery("math/pow/f64", Modes::IEEE).unwrap();
        let first = |width, seed| {
            let round = Schedule::new(&battery, false, width, seed).unwrap().rounds().next();
            let Some(Round { inputs: Inputs::Arrays(arrays), .. }) = round else { panic!() };
            arrays
        };
        assert_eq!(first(None, 1), first(Some(3), 1));
        assert_ne!(first(None, 1), first(None, 2));
    }
}
