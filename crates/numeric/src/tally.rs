//! What a judge has seen, and how it reads.

use std::{
    cmp::Ordering,
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use crate::{
    Battery,
    claim::{Claim, Fault},
    operation::Oracle,
    screen::Record,
};

/// Where a result lies. The order is that of a report, and does not depend on threads.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Location {
    pub round: usize,
    pub operation: usize,
    pub width: u8,
    pub at: usize,
}

pub struct Wrong {
    pub place: Location,
    pub result: usize,
    /// The work-item's part of each argument.
    pub tiles: Vec<Vec<u64>>,
    pub claim: Claim,
    pub seen: u64,
}

#[derive(Default)]
pub struct Tally {
    pub inputs: u64,
    pub wrong: u64,
    /// The largest finite error, and the tiles that gave it, end to end.
    worst: Option<(f64, Vec<u64>)>,
    /// The first example of each.
    faults: BTreeMap<Fault, Wrong>,
    widths: BTreeSet<u8>,
    operations: BTreeSet<usize>,
}

/// The outcome of a battery.
#[derive(Debug, Clone, PartialEq)]
pub struct Summary {
    /// How many were judged, over all widths.
    pub inputs: u64,
    /// The largest finite error, if the results have a bound in ULP.
    pub max_ulp: Option<f64>,
    /// The arguments that gave it, or else those of a wrong result.
    pub worst_input: Option<String>,
    /// What is wrong, if anything.
    pub failure: Option<Failure>,
}

/// Wrong results, with one example.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Failure {
    /// Each kind of fault that was seen.
    pub message: String,
    /// How many inputs have a wrong result, over all widths.
    pub wrong: u64,
    /// Whether the kernel has written outside its results.
    pub strays: bool,
    /// Whether all that is wrong is finite results beyond a bound that no specification sets.
    pub is_inferred: bool,
    /// The function, its arguments, and the type, width and lane.
    pub call: String,
    /// The accepted values.
    pub expected: String,
    /// The value seen, and how widespread wrong ones are.
    pub actual: String,
    /// Which result holds the example, and where in its array.
    pub bytes: (usize, Range<usize>),
    pub(crate) place: Location,
}

impl Tally {
    #[inline]
    pub fn measure(&mut self, error: Option<f64>, arguments: &[u64]) {
        let Some(error) = error.filter(|error| error.is_finite()) else { return };
        let beats = |(worst, theirs): &(f64, Vec<u64>)| {
            error.total_cmp(worst).then_with(|| theirs[..].cmp(arguments)) == Ordering::Greater
        };
        if self.worst.as_ref().is_none_or(beats) {
            self.worst = Some((error, arguments.to_vec()));
        }
    }

    pub fn reject(&mut self, fault: Fault, place: Location, example: impl FnOnce() -> Wrong) {
        self.wrong += 1;
        self.widths.insert(place.width);
        self.operations.insert(place.operation);
        if self.faults.get(&fault).is_none_or(|first| place < first.place) {
            self.faults.insert(fault, example());
        }
    }

    /// Joins two parts of one round.
    pub fn merge(mut self, mut other: Self) -> Self {
        self.faults.retain(|fault, ours| {
            other.faults.get(fault).is_none_or(|theirs| ours.place < theirs.place)
        });
        other.faults.retain(|fault, _| !self.faults.contains_key(fault));
        self.append(other);
        self
    }

    /// Adds a later round.
    pub fn append(&mut self, later: Self) {
        self.inputs += later.inputs;
        self.wrong += later.wrong;
        self.widths.extend(later.widths);
        self.operations.extend(later.operations);
        if let Some((error, arguments)) = later.worst {
            self.measure(Some(error), &arguments);
        }
        for (fault, example) in later.faults {
            self.faults.entry(fault).or_insert(example);
        }
    }

    pub fn max_ulp(&self) -> Option<f64> {
        self.worst.as_ref().map(|(error, _)| *error)
    }

    pub fn record(&self) -> Record {
        let record = |(error, all): &(f64, Vec<u64>)| Record { error: *error, argument: all[0] };
        self.worst.as_ref().map(record).unwrap_or_default()
    }

    /// Whether any result breaks what a specification says.
    pub fn has_failed(&self, battery: &Battery) -> bool {
        let is_about_the_bound =
            |fault: &Fault| matches!(fault, Fault::Inaccurate | Fault::Flushed);
        self.faults.keys().any(|fault| !(battery.infers_its_bound && is_about_the_bound(fault)))
    }

    pub fn summary(&self, battery: &Battery) -> Summary {
        let worst = self
            .worst
            .as_ref()
            .map(|(_, all)| arguments(battery, all.chunks(all.len() / battery.arguments.len())));
        let example = self.faults.values().next_back();
        let given = |Wrong { place, tiles, .. }: &Wrong| {
            let operation = &battery.operations[place.operation];
            let lane = place.at % (operation.span)(place.width);
            let is_lanewise = matches!(operation.oracle, Oracle::Lane(_));
            let own = tiles
                .iter()
                .map(|tile| tile.get(lane..=lane).filter(|_| is_lanewise).unwrap_or(tile));
            arguments(battery, own)
        };
        Summary {
            inputs: self.inputs,
            max_ulp: self.max_ulp(),
            worst_input: worst.or_else(|| example.map(given)),
            failure: example.map(|wrong| self.failure(battery, wrong, &given(wrong))),
        }
    }

    fn failure(&self, battery: &Battery, wrong: &Wrong, given: &str) -> Failure {
        let Location { operation, width, at, .. } = wrong.place;
        let (operation, format) = (&battery.operations[operation], battery.results[wrong.result]);
        let (name, lane) = (&operation.name, at % (operation.span)(width));
        let ty = urcts_kernel::Type::of(battery.arguments[0].scalar);
        let which = if wrong.result == 0 { "" } else { ", second result" };
        // A fault may depend on the other lanes.
        let whole = arguments(battery, wrong.tiles.iter().map(Vec::as_slice));
        let among = if whole == given { String::new() } else { format!(", of {name}({whole})") };
        let error = wrong.claim.check(format, wrong.seen).1.filter(|error| error.is_finite());
        let error = match error {
            Some(error) if error < 1e6 => format!(", {error:.2} ULP out"),
            Some(error) => format!(", {error:.1e} ULP out"),
            None => String::new(),
        };
        let widths: Vec<_> = self.widths.iter().map(u8::to_string).collect();
        let mut names: Vec<_> =
            self.operations.iter().map(|&it| battery.operations[it].name.as_str()).collect();
        names.dedup();
        let names =
            if names.len() > 1 { format!(", in {}", names.join(", ")) } else { String::new() };
        Failure {
            message: self.faults.keys().rev().map(|it| it.message()).collect::<Vec<_>>().join("; "),
            call: format!("{name}({given}) on {ty}, width {width}, lane {lane}{which}{among}"),
            wrong: self.wrong,
            strays: self.faults.contains_key(&Fault::Stray),
            is_inferred: !self.has_failed(battery),
            expected: wrong.claim.show(format),
            bytes: (wrong.result, at * format.scalar.size()..(at + 1) * format.scalar.size()),
            place: wrong.place,
            actual: format!(
                "{}{error}; wrong for {} of {} inputs, at width {}{names}",
                format.show(wrong.seen),
                self.wrong,
                self.inputs,
                widths.join(", ")
            ),
        }
    }
}

fn arguments<'a>(battery: &Battery, tiles: impl Iterator<Item = &'a [u64]>) -> String {
    let shown = tiles.zip(&battery.arguments).map(|(tile, format)| {
        let lanes: Vec<_> = tile.iter().map(|&bits| format.show(bits)).collect();
        if let [scalar] = &lanes[..] { scalar.clone() } else { format!("({})", lanes.join(", ")) }
    });
    shown.collect::<Vec<_>>().join(", ")
}
