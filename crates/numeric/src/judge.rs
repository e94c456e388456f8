//! Holds the results of a round to their oracle.

use std::ops::Range;

use rayon::prelude::*;

use crate::{
    Battery, Inputs, Launch, Round, Summary,
    claim::Claim,
    format::Format,
    inputs::element,
    operation::{ByItem, ByLane, Operation, Oracle, Tuple},
    rounds::{BLOCK, GUARD, PARALLEL_BLOCKS},
    screen::{Record, Sample, Screener},
    tally::{Location, Tally, Wrong},
};

/// Judges the rounds of one battery, and keeps count.
pub struct Judge<'a> {
    battery: &'a Battery,
    tally: Tally,
}

/// One round being judged.
struct Hearing<'a> {
    battery: &'a Battery,
    operation: &'a Operation,
    round: &'a Round<'a>,
    /// A smaller error need not be known exactly.
    record: Record,
}

/// What one launch has left in each result's array.
struct Evidence<'a> {
    launch: Launch,
    arrays: &'a [&'a [u8]],
}

/// Every way in which a device may read `arguments`: each denormal that it may flush is itself or either zero.
fn readings(arguments: &[u64], format: impl Fn(usize) -> Format) -> impl Iterator<Item = Vec<u64>> {
    let flushable = |at: usize| {
        Some(format(at)).filter(|it| it.flushes && it.is_denormal(it.value(arguments[at])))
    };
    let places: Vec<_> =
        (0..arguments.len()).filter_map(|at| Some((at, flushable(at)?.sign_bit()))).collect();
    (0..3usize.pow(places.len() as u32)).map(move |mut choices| {
        let mut reading = arguments.to_vec();
        for &(at, sign) in &places {
            reading[at] = [reading[at], 0, sign][choices % 3];
            choices /= 3;
        }
        reading
    })
}

impl<'a> Judge<'a> {
    /// One that has seen nothing.
    pub fn new(battery: &'a Battery) -> Self {
        Self { battery, tally: Tally::default() }
    }

    /// `results` has, for each of the round's launches, the `elements` of each result.
    pub fn check(&mut self, round: &Round<'_>, results: &[Vec<&[u8]>]) {
        let (battery, record) = (self.battery, self.tally.record());
        let hearing =
            Hearing { battery, operation: &battery.operations[round.operation], round, record };
        assert_eq!(round.launches.len(), results.len(), "every launch has results");
        let launches = round.launches.iter().zip(results);
        let all: Vec<_> = launches.map(|(&launch, arrays)| Evidence { launch, arrays }).collect();
        let lanes = round.launches.iter().map(|it| it.lanes).max().unwrap_or(0);
        let blocks = (0..lanes).into_par_iter().step_by(BLOCK).with_min_len(PARALLEL_BLOCKS);
        let mut tally = blocks
            .map_init(Screener::default, |screener, start| hearing.block(&all, start, screener))
            .reduce(Tally::default, Tally::merge);
        all.iter().for_each(|evidence| hearing.guards(evidence, &mut tally));
        self.tally.append(tally);
    }

    /// Whether any result so far breaks what a specification says.
    pub fn has_failed(&self) -> bool {
        self.tally.has_failed(self.battery)
    }

    /// What it has seen.
    pub fn summary(&self) -> Summary {
        self.tally.summary(self.battery)
    }
}

impl Hearing<'_> {
    fn block(&self, all: &[Evidence<'_>], start: usize, screener: &mut Screener) -> Tally {
        let mut tally = Tally::default();
        let mut accepted: Option<(&Evidence<'_>, Range<usize>)> = None;
        for evidence in all.iter().filter(|it| start < it.launch.lanes) {
            let lanes = start..evidence.launch.lanes.min(start + BLOCK);
            let repeats = |(other, theirs): &(&Evidence<'_>, Range<usize>)| {
                let arrays = self.battery.results().zip(evidence.arrays.iter().zip(other.arrays));
                *theirs == lanes
                    && arrays.into_iter().all(|(scalar, (ours, theirs))| {
                        let bytes = lanes.start * scalar.size()..lanes.end * scalar.size();
                        ours[bytes.clone()] == theirs[bytes]
                    })
            };
            let (wrong_before, width) = (tally.wrong, evidence.launch.width);
            match &self.operation.oracle {
                Oracle::Item(oracle) => {
                    let span = (self.operation.span)(width);
                    let items = lanes.start / span..lanes.end / span;
                    tally.inputs += items.len() as u64;
                    items.for_each(|item| {
                        let item = self.item(oracle, item * span..(item + 1) * span, width);
                        self.hear(&item, evidence, &mut tally)
                    });
                }
                Oracle::Lane(oracle) => {
                    tally.inputs += self.count(lanes.clone());
                    // The same bits for the same arguments need no second verdict.
                    if !accepted.as_ref().is_some_and(repeats) {
                        self.doubtful(evidence, lanes.clone(), screener, |at| {
                            if !self.is_outside(at) {
                                self.hear(&self.lane(oracle, at, width), evidence, &mut tally);
                            }
                        });
                    }
                }
            }
            if tally.wrong == wrong_before && self.operation.ignores_width() {
                accepted = Some((evidence, lanes));
            }
        }
        tally
    }

    /// Visits the lanes that no screen can vouch for.
    fn doubtful(
        &self,
        evidence: &Evidence<'_>,
        lanes: Range<usize>,
        screener: &mut Screener,
        visit: impl FnMut(usize),
    ) {
        let Self { battery, operation, round, record } = *self;
        if round.is_bulk {
            let (inputs, results) = (&round.inputs, evidence.arrays);
            screener.sift(&Sample { battery, operation, inputs, results, record }, lanes, visit);
        } else {
            lanes.for_each(visit);
        }
    }

    /// Whether a sweep has strayed outside the domain, where no result is judged or measured.
    #[inline]
    fn is_outside(&self, at: usize) -> bool {
        let is_outside = || {
            let given = self.battery.arguments.iter().zip(self.tuple(at, 1));
            given
                .zip(self.operation.domains)
                .any(|((it, bits), domain)| !domain.holds(it.value(bits)))
        };
        matches!(self.round.inputs, Inputs::Count(_)) && self.operation.is_bounded() && is_outside()
    }

    /// How many of the `lanes` are judged.
    fn count(&self, lanes: Range<usize>) -> u64 {
        // A run of floats that has no sign change is inside if its ends are.
        let is_inside = self.battery.arguments.len() == 1
            && self.battery.arguments[0].bits() == 32
            && !(self.is_outside(lanes.start) || self.is_outside(lanes.end - 1));
        match is_inside || !self.operation.is_bounded() {
            true => lanes.len() as u64,
            false => lanes.filter(|&at| !self.is_outside(at)).count() as u64,
        }
    }

    #[inline]
    fn tuple(&self, at: usize, width: u8) -> Tuple {
        let place = |shared| if shared { at - at % usize::from(width) } else { at };
        self.round.inputs.tuple(&self.battery.arguments, self.operation.shared.map(place))
    }

    /// Judges the results of one unit.
    #[inline]
    fn hear(&self, unit: &impl Unit, evidence: &Evidence<'_>, tally: &mut Tally) {
        let given = unit.arguments();
        for (slot, claim) in unit.slots().zip(unit.claims(given).as_mut()) {
            let (holds, error) = self.check(evidence, given, slot, claim);
            if !holds && self.is_excused(unit, evidence) {
                return;
            }
            tally.measure(error, given);
            if !holds {
                return self.record(tally, evidence, slot, *claim);
            }
        }
    }

    /// As [`Claim::check`], but sharpens the claim if the verdict depends on that.
    #[inline(always)]
    fn check(
        &self,
        evidence: &Evidence<'_>,
        arguments: &[u64],
        (result, at): Slot,
        claim: &mut Claim,
    ) -> (bool, Option<f64>) {
        let format = self.battery.results[result];
        let seen = element(evidence.arrays[result], format, at);
        let verdict = claim.check(format, seen);
        if let (Some(excess), (_, Some(error))) = (&self.operation.excess, verdict)
            && let Some(sharp) = claim.sharpened(error, |value| excess(arguments, result, value))
        {
            *claim = sharp;
            return claim.check(format, seen);
        }
        verdict
    }

    /// Whether a unit is right after all: it is exempt, or denormals are flushed where they may be.
    #[cold]
    fn is_excused(&self, unit: &impl Unit, evidence: &Evidence<'_>) -> bool {
        let (given, formats) = (unit.arguments(), &self.battery.arguments);
        let explains = |reading: Vec<u64>| {
            unit.slots().zip(unit.claims(&reading).as_mut()).all(|(slot @ (result, at), claim)| {
                let format = self.battery.results[result];
                let is_zero = format.value(element(evidence.arrays[result], format, at)) == 0.0;
                (format.flushes && is_zero && claim.may_be_denormal(format))
                    || self.check(evidence, &reading, slot, claim).0
            })
        };
        unit.is_exempt(self, evidence)
            || readings(given, |at| formats[at * formats.len() / given.len()]).any(explains)
    }

    #[inline]
    fn lane<'o>(&self, oracle: &'o ByLane, at: usize, width: u8) -> Lane<'o> {
        let counts = (self.battery.arguments.len(), self.battery.results.len());
        Lane { oracle, tuple: self.tuple(at, width), counts, at }
    }

    fn item<'o>(&self, oracle: &'o ByItem, tile: Range<usize>, width: u8) -> Item<'o> {
        let Inputs::Arrays(arrays) = &self.round.inputs else {
            unreachable!("only lanes are swept")
        };
        let arrays = arrays.iter().zip(&self.battery.arguments);
        let tiles = arrays
            .flat_map(|(array, &format)| tile.clone().map(move |at| element(array, format, at)))
            .collect();
        Item { oracle, tiles, tile, width }
    }

    fn guards(&self, evidence: &Evidence<'_>, tally: &mut Tally) {
        let Launch { elements, .. } = evidence.launch;
        for (result, &format) in self.battery.results.iter().enumerate() {
            let touched = |&at: &usize| {
                !Claim::Untouched.check(format, element(evidence.arrays[result], format, at)).0
            };
            if let Some(at) = (elements - GUARD..elements).find(touched) {
                self.record(tally, evidence, (result, at), Claim::Untouched);
            }
        }
    }

    #[cold]
    fn record(&self, tally: &mut Tally, evidence: &Evidence<'_>, (result, at): Slot, claim: Claim) {
        let (format, width) = (self.battery.results[result], evidence.launch.width);
        let seen = element(evidence.arrays[result], format, at);
        let fault = claim.fault(format, seen);
        let place =
            Location { round: self.round.number, operation: self.round.operation, width, at };
        let span = (self.operation.span)(width);
        let tile = (at - at % span..evidence.launch.lanes).take(span);
        let tiles = || {
            let of = |index: usize| tile.clone().map(|at| self.tuple(at, width)[index]).collect();
            (0..self.battery.arguments.len()).map(of).collect()
        };
        tally.reject(fault, place, || Wrong { place, result, tiles: tiles(), claim, seen });
    }
}

/// Which result, and where in its array.
type Slot = (usize, usize);

/// Results that stand or fall together, since one reading of their arguments must explain them all.
trait Unit {
    /// As many elements of each, end to end.
    fn arguments(&self) -> &[u64];

    /// Where its results are.
    fn slots(&self) -> impl Iterator<Item = Slot>;

    /// What they must be if the device reads such `arguments`.
    fn claims(&self, arguments: &[u64]) -> impl AsMut<[Claim]>;

    /// Whether its claims do not bind.
    fn is_exempt(&self, _: &Hearing<'_>, _: &Evidence<'_>) -> bool {
        false
    }
}

struct Lane<'a> {
    oracle: &'a ByLane,
    tuple: Tuple,
    /// Of arguments and of results.
    counts: (usize, usize),
    at: usize,
}

impl Unit for Lane<'_> {
    #[inline]
    fn arguments(&self) -> &[u64] {
        &self.tuple[..self.counts.0]
    }

    #[inline]
    fn slots(&self) -> impl Iterator<Item = Slot> {
        (0..self.counts.1).map(|result| (result, self.at))
    }

    #[inline]
    fn claims(&self, arguments: &[u64]) -> impl AsMut<[Claim]> {
        (self.oracle)([0, 1, 2].map(|at| arguments.get(at).copied().unwrap_or(0)))
    }

    /// For a signalling NaN, which no device need know.
    fn is_exempt(&self, hearing: &Hearing<'_>, evidence: &Evidence<'_>) -> bool {
        let Battery { arguments, results, .. } = hearing.battery;
        let mut given = arguments.iter().zip(self.tuple);
        let is_bitwise = matches!((self.oracle)(self.tuple)[0], Claim::Bits(_));
        let signals = arguments.len() > 1 && given.any(|(format, bits)| format.is_signalling(bits));
        let is_nan = results[0].value(element(evidence.arrays[0], results[0], self.at)).is_nan();
        signals && !is_bitwise && is_nan
    }
}

/// A work-item's tile.
struct Item<'a> {
    oracle: &'a ByItem,
    tiles: Vec<u64>,
    tile: Range<usize>,
    width: u8,
}

impl Unit for Item<'_> {
    fn arguments(&self) -> &[u64] {
        &self.tiles
    }

    fn slots(&self) -> impl Iterator<Item = Slot> {
        self.tile.clone().map(|at| (0, at))
    }

    fn claims(&self, arguments: &[u64]) -> impl AsMut<[Claim]> {
        let tiles: Vec<_> = arguments.chunks(self.tile.len()).map(<[u64]>::to_vec).collect();
        let mut claims = vec![Claim::Untouched; self.tile.len()];
        (self.oracle)(self.width.into(), &tiles, &mut claims);
        claims
    }
}
