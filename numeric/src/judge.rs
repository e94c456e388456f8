//! Holds the results of a round to their oracle.

use std::ops::Range;

use rayon::prelude::*;

use crate::{
    Battery, Inputs, Launch, Round, Summary,
    claim::Claim,
    format::Format,
    operation::{ByItem, ByLane, Operation, Oracle, Tuple},
    rounds::{BLOCK, GUARD, PARALLEL_BLOCKS},
    screen::{SCREENFUL, Screener},
    tally::{Place, Tally, Wrong},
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
    round: &'a Round,
    /// The largest error of earlier rounds. A smaller one need not be known exactly.
    record: f64,
}

/// What one launch has left in each result's array.
struct Evidence<'a> {
    launch: Launch,
    arrays: &'a [&'a [u8]],
}

#[inline]
fn element(bytes: &[u8], format: Format, at: usize) -> u64 {
    match format.scalar.size() {
        1 => bytes[at].into(),
        2 => u16::from_le_bytes(bytes.as_chunks().0[at]).into(),
        4 => u32::from_le_bytes(bytes.as_chunks().0[at]).into(),
        _ => u64::from_le_bytes(bytes.as_chunks().0[at]),
    }
}

/// Every way in which a device may read `arguments`: each denormal that it may flush is itself or either zero.
fn readings(
    arguments: &[u64],
    format: impl Fn(usize) -> Option<Format>,
) -> impl Iterator<Item = Vec<u64>> {
    let flushable =
        |at: usize| format(at).filter(|it| it.flushes && it.is_denormal(it.value(arguments[at])));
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

/// Whether `seen` is right on a device that may flush it.
fn holds_flushed(claim: &Claim, format: Format, seen: u64) -> bool {
    let is_flushed = format.flushes && format.value(seen) == 0.0 && claim.may_be_denormal(format);
    is_flushed || claim.check(format, seen).0
}

impl<'a> Judge<'a> {
    /// One that has seen nothing.
    pub fn new(battery: &'a Battery) -> Self {
        Self { battery, tally: Tally::default() }
    }

    /// `results` has, for each of the round's launches, the `elements` of each result.
    pub fn check(&mut self, round: &Round, results: &[Vec<&[u8]>]) {
        let (battery, record) = (self.battery, self.tally.max_ulp().unwrap_or(0.0));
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

    /// Whether any result so far is wrong.
    pub fn has_failed(&self) -> bool {
        self.tally.has_failed()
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
            let wrong_before = tally.wrong;
            match &self.operation.oracle {
                Oracle::Item(oracle) => {
                    let span = (self.operation.span)(evidence.launch.width);
                    let items = lanes.start / span..lanes.end / span;
                    tally.inputs += items.len() as u64;
                    items.for_each(|item| {
                        self.item(oracle, evidence, item * span..(item + 1) * span, &mut tally)
                    });
                }
                Oracle::Lane(oracle) => {
                    tally.inputs += lanes.len() as u64;
                    // The same bits for the same arguments need no second verdict.
                    if !accepted.as_ref().is_some_and(repeats) {
                        self.doubtful(evidence, lanes.clone(), screener, |at| {
                            self.lane(oracle, evidence, at, &mut tally)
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
        mut visit: impl FnMut(usize),
    ) {
        let (Some(screen), &Inputs::Count(first)) = (&self.operation.screen, &self.round.inputs)
        else {
            return lanes.for_each(visit);
        };
        let results = evidence.arrays[0].as_chunks::<4>().0[lanes.clone()].as_chunks::<SCREENFUL>();
        assert!(results.1.is_empty(), "a sweep's rounds are whole screenfuls");
        for (results, start) in results.0.iter().zip(lanes.step_by(SCREENFUL)) {
            screener
                .sift(screen, first + start as u32, results, self.record, |at| visit(start + at));
        }
    }

    #[inline]
    fn tuple(&self, at: usize, width: u8) -> Tuple {
        let (mut tuple, mut shift) = ([0; 3], 0);
        for (index, &format) in self.battery.arguments.iter().enumerate() {
            let at = if self.operation.shared[index] { at - at % usize::from(width) } else { at };
            tuple[index] = match &self.round.inputs {
                Inputs::Arrays(arrays) => element(&arrays[index], format, at),
                Inputs::Count(first) => (u64::from(*first) + at as u64) >> shift & format.mask(),
            };
            shift += format.bits();
        }
        tuple
    }

    #[inline]
    fn lane(&self, oracle: &ByLane, evidence: &Evidence<'_>, at: usize, tally: &mut Tally) {
        let tuple = self.tuple(at, evidence.launch.width);
        let claims = oracle(tuple);
        for (result, &format) in self.battery.results.iter().enumerate() {
            let seen = element(evidence.arrays[result], format, at);
            let (holds, error) = claims[result].check(format, seen);
            if !holds && self.is_excused(oracle, evidence, at, tuple) {
                continue;
            }
            tally.measure(error, &tuple[..self.battery.arguments.len()]);
            if !holds {
                return self.record(tally, evidence, (result, at), claims[result]);
            }
        }
    }

    /// Whether a lane is right after all: for a signalling NaN, which no device need know, for an
    /// argument outside the domain, or once denormals are flushed, where they may be.
    #[cold]
    fn is_excused(
        &self,
        oracle: &ByLane,
        evidence: &Evidence<'_>,
        at: usize,
        tuple: Tuple,
    ) -> bool {
        let Battery { arguments, results, .. } = self.battery;
        let seen = |result: usize| element(evidence.arrays[result], results[result], at);
        let given = || arguments.iter().zip(tuple);
        let is_bitwise = matches!(oracle(tuple)[0], Claim::Bits(_));
        let signals =
            arguments.len() > 1 && given().any(|(format, bits)| format.is_signalling(bits));
        let outside = given()
            .zip(self.operation.domains)
            .any(|((format, bits), domain)| !domain.holds(format.value(bits)));
        let is_swept = matches!(self.round.inputs, Inputs::Count(_));
        if (signals && !is_bitwise && results[0].value(seen(0)).is_nan()) || (outside && is_swept) {
            return true;
        }
        let formats = |index: usize| arguments.get(index).copied();
        readings(&tuple, formats).map(|it| oracle([it[0], it[1], it[2]])).any(|claims| {
            results
                .iter()
                .enumerate()
                .all(|(at, &format)| holds_flushed(&claims[at], format, seen(at)))
        })
    }

    fn item(
        &self,
        oracle: &ByItem,
        evidence: &Evidence<'_>,
        tile: Range<usize>,
        tally: &mut Tally,
    ) {
        let Inputs::Arrays(arrays) = &self.round.inputs else {
            unreachable!("only lanes are swept")
        };
        let (formats, format) = (&self.battery.arguments, self.battery.results[0]);
        let arrays = arrays.iter().zip(formats);
        let given: Vec<_> = arrays
            .flat_map(|(array, &format)| tile.clone().map(move |at| element(array, format, at)))
            .collect();
        let claims = |arguments: &[u64]| {
            let tiles: Vec<_> = arguments.chunks(tile.len()).map(<[u64]>::to_vec).collect();
            let mut claims = vec![Claim::Untouched; tile.len()];
            oracle(evidence.launch.width.into(), &tiles, &mut claims);
            tile.clone().zip(claims)
        };
        let seen = |at| element(evidence.arrays[0], format, at);
        let is_excused = || {
            let mut all = readings(&given, |at| Some(formats[at / tile.len()]));
            all.any(|it| claims(&it).all(|(at, claim)| holds_flushed(&claim, format, seen(at))))
        };
        for (at, claim) in claims(&given) {
            let (holds, error) = claim.check(format, seen(at));
            if !holds && is_excused() {
                return;
            }
            tally.measure(error, &given);
            if !holds {
                return self.record(tally, evidence, (0, at), claim);
            }
        }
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
    fn record(
        &self,
        tally: &mut Tally,
        evidence: &Evidence<'_>,
        (result, at): (usize, usize),
        claim: Claim,
    ) {
        let (format, width) = (self.battery.results[result], evidence.launch.width);
        let seen = element(evidence.arrays[result], format, at);
        let fault = claim.fault(format, seen);
        let place = Place { round: self.round.number, operation: self.round.operation, width, at };
        let span = (self.operation.span)(width);
        let tile = (at - at % span..evidence.launch.lanes).take(span);
        let tiles = || {
            let of = |index: usize| tile.clone().map(|at| self.tuple(at, width)[index]).collect();
            (0..self.battery.arguments.len()).map(of).collect()
        };
        tally.reject(fault, place, || Wrong { place, result, tiles: tiles(), claim, seen });
    }
}
