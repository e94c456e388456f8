//! The page's row for each result.

use std::{cmp::Reverse, collections::HashMap};

use serde::Serialize;
use urcts_formats::{Case, Reaction, Results, Skip, Status, Verdict, Via, describe, text::line};

use super::{Badge, Facts, Tone, given, printed};

#[derive(Serialize)]
pub struct Row {
    id: String,
    target: usize,
    status: Status,
    /// The kind of a skip, or what the target did with an unchecked call.
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<Badge>,
    tags: Vec<String>,
    /// The cause, or the accuracy of a pass.
    note: String,
    fields: Facts,
    time: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    output: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<Rule>,
}

#[derive(Serialize)]
struct Rule {
    function: String,
    condition: String,
    enforcer: Badge,
}

/// The results as the page lists them: those that fail the run first, and the most harmful first.
/// The rest of the page refers to a result by its index here.
pub struct Order<'a> {
    cases: Vec<&'a Case>,
    indices: HashMap<(usize, &'a str), usize>,
}

impl<'a> Order<'a> {
    pub fn new(results: &'a Results) -> Self {
        let mut cases = Vec::from_iter(&results.cases);
        cases.sort_by_key(|case| {
            let is_skip = case.status == Status::Skip;
            (!case.fails(), is_skip, Reverse((case.harm(), case.status)))
        });
        let indices = cases.iter().enumerate().map(|(at, case)| ((case.target, &*case.id), at));
        Self { indices: indices.collect(), cases }
    }

    pub fn index(&self, case: &Case) -> usize {
        self.indices[&(case.target, &*case.id)]
    }

    pub fn indices<'b>(&self, cases: impl Iterator<Item = &'b Case>) -> Vec<usize> {
        cases.map(|case| self.index(case)).collect()
    }

    pub fn rows(&self, results: &Results) -> Vec<Row> {
        self.cases.iter().map(|case| row(results, case)).collect()
    }
}

/// The verdict where it says more than the status, and whether the case is flaky.
pub fn tags(results: &Results, case: &Case) -> Vec<String> {
    let is_plain = results.expectations.is_empty() && case.verdict == Some(Verdict::NewFailure);
    let flake = Some(Verdict::Flake).filter(|_| case.flaky && case.verdict != Some(Verdict::Flake));
    let tags = case.verdict.filter(|_| !is_plain).into_iter().chain(flake);
    tags.map(|verdict| verdict.to_string()).collect()
}

fn row(results: &Results, case: &Case) -> Row {
    let reasons = [("known", &case.known), ("listed", &case.listed)];
    let mut fields = describe::fields(case);
    fields.extend(given(reasons.map(|(name, reason)| (name, reason.clone().unwrap_or_default()))));
    let rule = |condition: &String| Rule {
        function: line(&case.function),
        condition: line(condition),
        enforcer: enforcer(case, results.targets[case.target].via),
    };
    let passes = case.status == Status::Pass;
    Row {
        id: line(&case.id),
        target: case.target,
        status: case.status,
        kind: case.reaction.map(reaction).or(case.cause.skip.map(skip)),
        tags: tags(results, case),
        note: describe::accuracy(case).filter(|_| passes).unwrap_or_else(|| line(&case.message)),
        fields,
        time: format!("{:.1} ms", case.seconds * 1e3),
        output: printed(&case.output),
        rule: case.condition.as_ref().map(rule),
    }
}

fn reaction(reaction: Reaction) -> Badge {
    match reaction {
        Reaction::Dies => Tone::Crash.badge("fatal"),
        Reaction::Hangs => Tone::Crash.badge("hanging"),
        Reaction::Accepts => Tone::Unchecked.badge("accepted"),
        Reaction::RelatedCode => Tone::Unchecked.badge("related code"),
    }
}

fn skip(kind: Skip) -> Badge {
    let tone = match kind {
        Skip::Blocked => Tone::Fail,
        Skip::Untested => Tone::Unchecked,
        Skip::Optional | Skip::NotApplicable => Tone::Skip,
    };
    tone.badge(kind.to_string())
}

/// Who refuses a call that breaks the rule. Behind a loader, a run cannot see how far the call got.
fn enforcer(case: &Case, via: Option<Via>) -> Badge {
    match (case.status, via) {
        (Status::Pass, Some(Via::Adapter)) => Tone::Pass.badge("adapter"),
        (Status::Pass, Some(Via::Loader)) => Tone::Pass.badge("loader or adapter"),
        (Status::Pass, Some(Via::Layer)) => Tone::Pass.badge("layer or adapter"),
        (Status::Pass, None) => Tone::Pass.badge("target"),
        (Status::Unchecked, _) => match case.reaction.map(reaction) {
            Some(Badge { label, tone }) => tone.badge(format!("nobody: {label}")),
            None => Tone::Unchecked.badge("nobody"),
        },
        (Status::Fail | Status::Crash | Status::Timeout, _) => Tone::Fail.badge("probe fails"),
        (Status::Skip, _) => Tone::Skip.badge("not probed"),
    }
}
