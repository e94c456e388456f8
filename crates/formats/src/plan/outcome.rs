//! How a row has fared, which follows from the results of its cases.

use std::{collections::BTreeMap, fmt};

use serde::{Deserialize, Serialize};

use super::{Counterpart, Row};
use crate::{Case, Results, Status, Strictness, filter::Filter};

/// One row on one target.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct RowResult {
    /// An index into the targets.
    pub target: usize,
    /// What the counts come to.
    pub status: Standing,
    /// How many of its cases have each status.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub counts: BTreeMap<Status, usize>,
    /// Why it was not judged, or not wholly.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

/// A row's status, in the order in which reports give them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    /// All its cases have a result, none fails, and some pass, its evidence among them.
    Pass,
    /// A case fails the run.
    Fail,
    /// Cases fail, all as the expectations say.
    KnownFailure,
    /// It has only probes, and the target checks none of those that ran.
    Unchecked,
    /// Its cases were skipped, or its evidence was, or one leaves the run incomplete. Probes aside: refusing a bad call does not show
    /// that a feature works.
    Skip,
    /// Some of its cases are not in this run, and none of the others fails.
    Incomplete,
    /// UR can express it, and urcts has no cases for it.
    NoCases,
    /// UR cannot express it.
    NotApplicable,
    /// It is for another type of device.
    OtherDevice,
}

impl fmt::Display for Standing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Pass => "pass",
            Self::Fail => "fail",
            Self::KnownFailure => "known failure",
            Self::Unchecked => "unchecked",
            Self::Skip => "skip",
            Self::Incomplete => "incomplete",
            Self::NoCases => "no cases",
            Self::NotApplicable => "not applicable",
            Self::OtherDevice => "other device",
        })
    }
}

impl Results {
    /// Brings the outcomes of the plan's rows up to date with the cases and their verdicts.
    pub fn judge_rows(&mut self) {
        let Some(mut plan) = self.plan.take() else { return };
        let mut own = BTreeMap::<_, Vec<_>>::new();
        for case in &self.cases {
            for row in plan.rows_with(&case.id) {
                own.entry((row, case.target)).or_default().push(case);
            }
        }
        for (at, row) in plan.rows.iter_mut().enumerate() {
            let on = |it| outcome(row, self, it, own.remove(&(at, it)).unwrap_or_default());
            row.outcomes = (0..self.targets.len()).map(on).collect();
        }
        self.plan = Some(plan);
    }
}

/// `cases` are the results of the row's cases on `target`.
fn outcome(row: &Row, results: &Results, target: usize, cases: Vec<&Case>) -> RowResult {
    let applies = row.is_for(&results.targets[target]);
    let cases = if applies { cases } else { Vec::new() };
    let (status, reason) = match (&row.counterpart, row.device_type) {
        (_, Some(asked)) if !applies => {
            (Standing::OtherDevice, Some(format!("it is for devices of the type {asked:?}")))
        }
        (Counterpart::NotApplicable { not_applicable: why }, _) => {
            (Standing::NotApplicable, Some(why.clone()))
        }
        (Counterpart::NoCases { no_cases: why }, _) => (Standing::NoCases, Some(why.clone())),
        (Counterpart::Cases { evidence, .. }, _) => {
            standing(&cases, evidence, row.size, results.strictness())
        }
    };
    let has_kernels = cases.iter().any(|case| case.id.starts_with("compute/"));
    let narrowed = results.width.filter(|_| has_kernels && status == Standing::Pass);
    let reason = reason.or(narrowed.map(|width| format!("run with --width {width}")));
    let mut counts = BTreeMap::new();
    cases.iter().for_each(|case| *counts.entry(case.status).or_default() += 1);
    RowResult { target, status, counts, reason }
}

fn standing(
    cases: &[&Case],
    evidence: &[Filter],
    size: usize,
    strictness: Strictness,
) -> (Standing, Option<String>) {
    let absent = size.saturating_sub(cases.len());
    let partly = (absent > 0).then(|| format!("{absent} of {size} are not in this run"));
    let telling = telling(cases, evidence);
    let any = |status| telling.iter().any(|case| case.status == status);
    match () {
        () if cases.iter().any(|case| case.fails()) => (Standing::Fail, partly),
        () if cases.iter().any(|case| case.is_fault(strictness)) => {
            (Standing::KnownFailure, partly)
        }
        () if absent > 0 => (Standing::Incomplete, partly),
        () if size == 0 => (Standing::NoCases, Some("its filters match no case".to_owned())),
        () if let Some(untested) = cases.iter().find(|case| case.cause.gap.is_some()) => {
            (Standing::Skip, Some(untested.message.clone()))
        }
        () if any(Status::Pass) => (Standing::Pass, None),
        () if any(Status::Unchecked) => (Standing::Unchecked, None),
        () => {
            let mut reasons = BTreeMap::<_, usize>::new();
            telling.iter().for_each(|case| *reasons.entry(&case.message).or_default() += 1);
            let commonest = reasons.into_iter().max_by_key(|&(_, count)| count);
            (Standing::Skip, commonest.map(|(reason, _)| reason.clone()))
        }
    }
}

/// The cases that show whether the feature works: those of any evidence that has no pass, or else
/// all but the probes, if there are others.
fn telling<'a>(cases: &[&'a Case], evidence: &[Filter]) -> Vec<&'a Case> {
    let such = |test: &dyn Fn(&Case) -> bool| -> Vec<_> {
        cases.iter().copied().filter(|case| test(case)).collect()
    };
    let mut shown = evidence.iter().map(|filter| such(&|case| filter.matches(&case.id)));
    let lacking = shown.find(|cases| cases.iter().all(|case| case.status != Status::Pass));
    let written = Some(such(&|case| case.condition.is_none())).filter(|it| !it.is_empty());
    lacking.or(written).unwrap_or_else(|| cases.to_vec())
}
