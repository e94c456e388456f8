//! Turns what the runner finds into the types of the result file.

use std::{collections::BTreeMap, mem};

use chrono::{SubsecRound, Utc};
use urcts_formats::{Attempt, Case, Expectations, FORMAT, Reaction, Results, Target, Via};
use urcts_target::{
    Depth, Description, Library, Selection,
    outcome::{Ending, Harm, Outcome, Status},
};

use crate::{Batch, Event, Finished, printed};

/// A run that begins now.
pub fn start() -> Results {
    let (urcts, started) = (env!("CARGO_PKG_VERSION").to_owned(), Utc::now().trunc_subsecs(0));
    Results { format: FORMAT, urcts, started: Some(started), ..Results::default() }
}

fn target(description: &Description, library: &Library) -> Target {
    let via = match library {
        _ if library.validates() => Via::Layer,
        Library::Loader { .. } => Via::Loader,
        _ => Via::Adapter,
    };
    Target { via: Some(via), ..names(description) }
}

/// All but [`Target::via`].
pub fn names(description: &Description) -> Target {
    let Description {
        library, layers, abi, backend, platform, device, driver, device_type, ..
    } = description.clone();
    Target { library, via: None, layers, abi, backend, platform, device, driver, device_type }
}

/// Not yet judged.
pub fn case(target: usize, finished: Finished<'_>) -> Case {
    let (case, outcome) = (finished.case, finished.outcome);
    let flaky = finished.rerun_outcome.as_ref().is_some_and(|it| it.status == Status::Pass);
    let rerun =
        |Outcome { status, message, actual, cause, .. }| Attempt { status, message, actual, cause };
    let accuracy = outcome.accuracy.as_ref();
    let fails_a_valid_call = outcome.cause.harm > Some(Harm::WrongCode)
        && outcome.cause.failed_in.as_ref() == Some(&case.function);
    let reaction = match outcome.ending {
        Some(Ending::Hang) => Reaction::Hangs,
        Some(_) => Reaction::Dies,
        None if finished.has_accepted => Reaction::Accepts,
        None => Reaction::RelatedCode,
    };
    Case {
        id: case.id.clone(),
        target,
        status: outcome.status,
        function: case.function.clone(),
        condition: case.rule().map(|rule| rule.text.clone()),
        call: outcome.call,
        expected: outcome.expected.or_else(|| Some(format!("UR_RESULT_{}", case.rule()?.code))),
        actual: outcome.actual,
        message: outcome.message,
        cause: outcome.cause,
        reaction: (outcome.status == Status::Unchecked).then_some(reaction),
        damages: finished.damages.map(|later| later.id.clone()),
        exercised: outcome.exercised || fails_a_valid_call,
        flaky,
        reruns: Vec::from_iter(finished.rerun_outcome.filter(|_| !flaky).map(rerun)),
        frames: outcome.frames,
        output: printed::for_a_result(&finished.printed),
        inputs: accuracy.map(|it| it.inputs),
        max_ulp: accuracy.and_then(|it| it.max_ulp).map(rounded),
        worst_input: accuracy.and_then(|it| it.worst_input.clone()),
        seconds: finished.time.as_micros() as f64 / 1e6,
        ..Case::default()
    }
}

/// To 12 digits, which JSON readers take exactly, so that a merged file equals an unsharded one.
fn rounded(value: f64) -> f64 {
    format!("{value:.11e}").parse().unwrap_or(value)
}

/// The heading of a run of `targets`. `start` has what was known before the library was opened.
pub fn heading(start: Results, selection: &Selection, targets: &[Description]) -> Results {
    let depth = match selection.effort.depth {
        Depth::Quick => "quick",
        Depth::Full => "full",
    };
    Results {
        seed: selection.seed,
        depth: Some(depth.to_owned()),
        width: selection.effort.width,
        targets: targets.iter().map(|it| target(it, &selection.library)).collect(),
        ..start
    }
}

/// A case's result in the run that has this `heading`, with its verdict.
pub fn judged(
    heading: &Results,
    expectations: &Expectations,
    target: usize,
    finished: Finished<'_>,
) -> Case {
    let mut case = case(target, finished);
    case.repetitions.extend(heading.repeat.map(|_| (case.status, 1)));
    expectations.judge_in(heading, &mut case);
    case
}

/// Judges a batch's events as they come.
pub struct Recorder<'a> {
    /// All but the cases.
    heading: Results,
    expectations: &'a Expectations,
    /// By target and ID, so that the order of events leaves no trace.
    cases: BTreeMap<(usize, String), Case>,
    /// The repetition that is under way, and what those before it came to.
    repetition: usize,
    earlier: BTreeMap<(usize, String), Case>,
}

impl<'a> Recorder<'a> {
    pub fn new(heading: Results, batch: &Batch<'_>, expectations: &'a Expectations) -> Self {
        let heading = Results { planned: Some(batch.total()), ..heading };
        let (cases, repetition, earlier) = Default::default();
        Self { heading, expectations, cases, repetition, earlier }
    }

    /// Gives the case's result over all its repetitions so far.
    pub fn add(&mut self, Event { target, repetition, finished }: Event<'_>) -> &Case {
        if repetition > self.repetition {
            (self.repetition, self.earlier) = (repetition, self.cases.clone());
        }
        let mut case = judged(&self.heading, self.expectations, target, finished);
        let key = (target, case.id.clone());
        if let Some(earlier) = self.earlier.get(&key) {
            let latest = mem::replace(&mut case, earlier.clone());
            case.add_repetition(latest);
            self.expectations.judge_in(&self.heading, &mut case);
        }
        self.cases.entry(key).insert_entry(case).into_mut()
    }

    /// What there is so far.
    pub fn so_far(&self) -> Results {
        Results {
            complete: false,
            cases: self.cases.values().cloned().collect(),
            ..self.heading.clone()
        }
    }

    pub fn finish(self) -> Results {
        let complete = self.heading.planned == Some(self.cases.len());
        Results { complete, cases: self.cases.into_values().collect(), ..self.heading }
    }
}

/// A device as reports name it.
pub fn describe(index: usize, target: &Description) -> String {
    urcts_formats::describe::device(index, &names(target))
}
