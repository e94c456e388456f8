//! What to launch, in portions that fit a fixed amount of memory.

use std::{borrow::Cow, iter, ops::Range};

use fastrand::Rng;
use rayon::prelude::*;
use urcts_kernel::Scalar;

use crate::{
    Battery, Failure,
    format::Format,
    inputs::{Supply, element},
    operation::{Operation, Tuple, USUAL_SAMPLE},
    screen::SCREENFUL,
    tally::Location,
};

/// The lanes that are drawn or judged at a time: whole vectors of any width, and whole screenfuls.
pub const BLOCK: usize = 3 * 1024;
/// Fewer blocks are not worth another thread.
pub const PARALLEL_BLOCKS: usize = 16;
/// The elements after each result, which no launch may write.
pub const GUARD: usize = 64;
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
pub struct Round<'m> {
    /// Where its arguments come from.
    pub inputs: Inputs<'m>,
    /// One for each width.
    pub launches: Vec<Launch>,
    pub(crate) operation: usize,
    pub(crate) number: usize,
    /// Whether only a full run has it.
    pub(crate) is_bulk: bool,
}

/// Where the arguments of a round come from.
pub enum Inputs<'m> {
    /// An array for each argument.
    Arrays(Vec<Cow<'m, [u8]>>),
    /// The device counts up from here.
    Count(u32),
}

impl Inputs<'_> {
    /// The arguments of these `formats`, each from its own place among the lanes.
    #[inline]
    pub(crate) fn tuple(&self, formats: &[Format], places: [usize; 3]) -> Tuple {
        let (mut tuple, mut shift) = ([0; 3], 0);
        for (index, (&format, at)) in formats.iter().zip(places).enumerate() {
            tuple[index] = match self {
                Self::Arrays(arrays) => element(&arrays[index], format, at),
                Self::Count(first) => (u64::from(*first) + at as u64) >> shift & format.mask(),
            };
            shift += format.bits();
        }
        tuple
    }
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
pub struct Portion {
    number: usize,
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
        (self.full && bits <= 32 && takes_anything && !operation.is_always_sampled)
            .then(|| 1 << bits)
    }

    /// One for each round.
    pub fn portions(&self) -> impl Iterator<Item = Portion> {
        let all = self.bodies.chunk_by(|a, b| a.0 == b.0).flat_map(move |bodies| {
            let operation = bodies[0].0;
            let (sample, _) = self.battery.operations[operation].sample;
            let quick = Portion { number: 0, operation, counted: false, start: 0, lanes: sample };
            let (arguments, results) = (self.battery.arguments(), self.battery.results());
            let bytes = arguments.map(|it| it.size()).sum::<usize>()
                * usize::from(self.sweep_length(operation).is_none())
                + results.map(|it| it.size()).sum::<usize>() * bodies.len();
            let most = ROUND_BYTES / bytes / BLOCK * BLOCK;
            let counted = self.sweep_length(operation).is_some();
            let portions = move |all: Range<u64>| {
                let lanes = move |start: u64| (all.end - start).min(most as u64) as usize;
                let portion = move |start| Portion {
                    number: 0,
                    operation,
                    counted,
                    start,
                    lanes: lanes(start),
                };
                (all.start..all.end).step_by(most).map(portion)
            };
            iter::once(quick).chain(self.bulk(operation).into_iter().flat_map(portions))
        });
        all.enumerate().map(|(number, portion)| Portion { number, ..portion })
    }

    /// The lanes that follow the quick ones: counts for a sweep, and otherwise places in the sample.
    fn bulk(&self, index: usize) -> Vec<Range<u64>> {
        let operation = &self.battery.operations[index];
        match (self.sweep_length(index), &self.battery.arguments[..]) {
            (Some(_), &[format]) if format.scalar == Scalar::F32 => {
                let whole = |bits: Range<u64>| {
                    let step = SCREENFUL as u64;
                    bits.start / step * step..bits.end.next_multiple_of(step)
                };
                operation.domains[0].spans(format).into_iter().map(whole).collect()
            }
            (Some(length), _) => iter::once(0..length).collect(),
            (None, _) if self.full => {
                iter::once(operation.sample.0 as u64..operation.full_sample).collect()
            }
            (None, _) => Vec::new(),
        }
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
    pub fn rounds(&self) -> impl Iterator<Item = Round<'static>> {
        self.portions().map(|portion| self.round(portion, None))
    }

    /// The one launch that gave the example of a failure.
    pub fn replay(&self, failure: &Failure) -> Round<'static> {
        let Location { round: number, width, .. } = failure.place;
        let portion = self.portions().nth(number).expect("the failure is of this schedule");
        let mut round = self.round(portion, None);
        round.launches.retain(|launch| launch.width == width);
        round
    }

    /// Its arguments are drawn into `rooms`, which have the [capacity](Self::capacity) for one each, or
    /// else into new memory.
    pub fn round<'m>(&self, portion: Portion, rooms: Option<Vec<&'m mut [u8]>>) -> Round<'m> {
        let launches: Vec<_> = self.launches(portion).collect();
        let lanes = launches.iter().map(|it| it.lanes).max().unwrap_or(0);
        let lengths = self.battery.arguments().map(|it| lanes * it.size());
        let inputs = match rooms {
            _ if portion.counted => Inputs::Count(portion.start as u32),
            Some(rooms) => {
                let rooms = rooms.into_iter().zip(lengths);
                let mut arrays = Vec::from_iter(rooms.map(|(room, length)| &mut room[..length]));
                self.draw(portion, &mut arrays);
                Inputs::Arrays(arrays.into_iter().map(|it| Cow::Borrowed(&*it)).collect())
            }
            None => {
                let mut arrays = Vec::from_iter(lengths.map(|length| vec![0; length]));
                self.draw(portion, &mut arrays);
                Inputs::Arrays(arrays.into_iter().map(Cow::Owned).collect())
            }
        };
        let (Portion { operation, number, .. }, is_bulk) =
            (portion, portion.counted || portion.start > 0);
        Round { inputs, launches, operation, number, is_bulk }
    }

    fn draw(&self, portion: Portion, arrays: &mut [impl AsMut<[u8]>]) {
        let (operation, formats) =
            (&self.battery.operations[portion.operation], &self.battery.arguments);
        let supply = Supply::new(operation, formats, self.full && operation.loads);
        let arrays = arrays.iter_mut().zip(self.battery.arguments());
        let mut chunks: Vec<_> =
            arrays.map(|(it, scalar)| it.as_mut().chunks_mut(BLOCK * scalar.size())).collect();
        let blocks: Vec<Vec<_>> =
            iter::from_fn(|| chunks.iter_mut().map(Iterator::next).collect()).collect();
        let blocks = blocks.into_par_iter().enumerate().with_min_len(PARALLEL_BLOCKS);
        blocks.for_each(|(index, mut block)| {
            let start = portion.start + (index * BLOCK) as u64;
            let place = start << 8 | portion.operation as u64;
            let mut numbers = Rng::with_seed(self.seed ^ Rng::with_seed(place).u64(..));
            match start < USUAL_SAMPLE || operation.is_bounded() {
                true => supply.fill(&mut block, start as usize, &mut numbers),
                false => supply.fill_plainly(&mut block, &mut numbers),
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{FILL, Judge, Modes, battery};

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
    fn a_sweep_keeps_to_the_domain_and_measures_nothing_outside() {
        let battery = battery("math/native_exp/f32", Modes::IEEE).unwrap();
        let (schedule, mut judge) =
            (Schedule::new(&battery, true, Some(1), 0), Judge::new(&battery));
        let last = schedule.unwrap().rounds().last().unwrap();
        let (&Inputs::Count(first), [launch]) = (&last.inputs, &last.launches[..]) else {
            panic!()
        };
        let device = |x: f32| if x <= 1.5 { core_math::expf(x) } else { 1e30 };
        let results = (first..).take(launch.lanes).map(|bits| device(f32::from_bits(bits)));
        let mut bytes = Vec::from_iter(results.flat_map(f32::to_le_bytes));
        bytes.resize(launch.elements * 4, FILL);
        judge.check(&last, &[vec![&bytes]]);
        let summary = judge.summary();
        assert_eq!(summary.inputs, u64::from(1.5f32.to_bits() + 1 - first));
        assert!(summary.max_ulp.unwrap() <= 0.5 && launch.lanes as u64 > summary.inputs);

        let relaxed = crate::battery("relaxed/acos/f32", Modes::IEEE).unwrap();
        let end = u64::from(1f32.to_bits()) + SCREENFUL as u64;
        let spans = Schedule::new(&relaxed, true, None, 0).unwrap().bulk(0);
        assert_eq!(spans, [0..end, 1 << 31..(1 << 31) + end]);
    }

    #[test]
    fn a_full_run_takes_as_many_samples_as_khronos() {
        for (path, power) in [
            ("math/pow/f32", 32),
            ("math/exp/f64", 32),
            ("pointers/remquo/f64", 32),
            ("relational/isless/f32", 32),
            ("half/vstorea_half/f64", 32),
            ("opencl_c/operators/i32", 28),
            ("math/native_powr/f32", 26),
            ("math/fmax_scalar/f32", 26),
            ("flushing/add/f32", 26),
        ] {
            let battery = battery(path, Modes::IEEE).unwrap();
            let schedule = Schedule::new(&battery, true, None, 0).unwrap();
            let first = schedule.portions().filter(|it| it.operation == 0);
            assert_eq!(first.map(|it| it.lanes as u64).sum::<u64>(), 1 << power, "{path}");
        }
    }

    #[test]
    fn plain_arguments_differ_and_are_often_moderate() {
        let battery = battery("math/pow/f64", Modes::IEEE).unwrap();
        let schedule = Schedule::new(&battery, true, Some(1), 0).unwrap();
        let portion =
            Portion { number: 1, operation: 0, counted: false, start: 1 << 31, lanes: 100 * BLOCK };
        let mut arrays = vec![vec![0; 8 * portion.lanes]; 2];
        schedule.draw(portion, &mut arrays);
        let bytes = arrays.concat();
        let mut all = Vec::from_iter(bytes.as_chunks().0.iter().map(|&it| f64::from_le_bytes(it)));
        let share =
            |such: fn(f64) -> bool| all.iter().filter(|&&it| such(it)).count() * 100 / all.len();
        assert!((40..65).contains(&share(|it| (1e-20..1e20).contains(&it.abs()))));
        assert!((48..52).contains(&share(f64::is_sign_negative)) && share(|it| it > 1e200) > 2);
        all.sort_by(f64::total_cmp);
        all.dedup_by_key(|it| it.to_bits());
        assert_eq!(all.len(), 2 * portion.lanes);
    }

    #[test]
    fn a_round_is_the_same_in_memory_that_has_been_used() {
        let battery = battery("math/ldexp/f64", Modes::IEEE).unwrap();
        let schedule = Schedule::new(&battery, true, None, 7).unwrap();
        let mut memory = [8, 4].map(|size| vec![FILL; schedule.capacity()[0] * size]);
        for portion in schedule.portions().step_by(1000).take(2) {
            let rooms = memory.iter_mut().map(Vec::as_mut_slice).collect();
            let rounds = [schedule.round(portion, Some(rooms)), schedule.round(portion, None)];
            let [Inputs::Arrays(lent), Inputs::Arrays(own)] = rounds.map(|it| it.inputs) else {
                panic!("doubles are sampled")
            };
            assert!(lent == own && matches!(lent[0], Cow::Borrowed(_)));
        }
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
