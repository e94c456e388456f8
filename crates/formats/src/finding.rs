//! Findings: the failures of a run, grouped by the function and the fault, the most harmful first.

use std::{cmp::Reverse, collections::BTreeMap};

use serde::Serialize;

use crate::{
    Attempt, Case, Ground, Harm, Results, Skip, Status, Strictness, Symptom, Verdict, command,
    text::line,
};

/// One fault of one function, with every result that it accounts for, on any device.
#[derive(Debug, Clone)]
pub struct Finding<'a> {
    /// What its results have in common.
    pub key: Key,
    /// That of all its results. Without one, it is an inference that fails only with `--strict`.
    pub verdict: Option<Verdict>,
    /// The results that show the fault, the most telling first, and then those that it blocks.
    /// Never empty.
    pub results: Vec<&'a Case>,
}

/// What tells one finding from another, within a run and between runs.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    /// The entry point or the kernel function. A death outside any call has none.
    pub function: Option<String>,
    fault: Fault,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Fault {
    Hang,
    /// A crash that has no fixed place.
    Wandering,
    /// One `return` often answers many calls, whatever each of them should have got.
    Code(String),
    /// Cases word this one in several ways.
    NoOutput,
    /// With the status, the message and the signal.
    Other(Status, String, Option<String>),
}

impl Key {
    /// Of a result that is a failure, or is blocked by one.
    pub fn of(case: &Case) -> Self {
        let attempt = case.attempt().unblocked();
        let Attempt { status, message, cause, .. } = &attempt;
        let code = attempt.code().map(str::to_owned);
        let own = Some(case.function.clone()).filter(|name| !name.is_empty());
        let called = cause.failed_in.clone().or(own.clone());
        let other = Fault::Other(*status, message.clone(), code.clone());
        let (function, fault) = match (status, cause.symptom, code) {
            // The other members describe the later case that suffers.
            _ if case.damages.is_some() => (own, other),
            _ if case.attempt().other_form_of_a_hang().is_some() => (called, Fault::Hang),
            (Status::Crash, ..) if cause.wanders => (own, Fault::Wandering),
            _ if cause.harm == Some(Harm::Crash) => (cause.failed_in.clone(), other),
            (Status::Fail, _, Some(code)) => (called, Fault::Code(code)),
            (_, Some(Symptom::NoOutput), _) => (called, Fault::NoOutput),
            (_, Some(_), _) => (called, other),
            _ if case.is_blocked() => (called, other),
            // An effect shows after whichever call came last, which says nothing of its cause.
            _ => (own, other),
        };
        Self { function, fault }
    }
}

impl Case {
    /// Whether it is a skip for a failure of something that it relies on.
    pub fn is_blocked(&self) -> bool {
        self.cause.skip == Some(Skip::Blocked)
    }

    /// The harm of its failure. A file of release 0.1.0 tells that only through some statuses.
    pub fn harm(&self) -> Option<Harm> {
        self.cause.harm.or(match self.status {
            Status::Crash | Status::Timeout => Some(Harm::Crash),
            Status::Unchecked => Some(Harm::WrongCode),
            _ => None,
        })
    }
}

impl Results {
    /// Those that fail the run, then the inferences that do not, then the known ones. Each of these
    /// parts goes by harm, and then by how many results a fix would mend.
    pub fn findings(&self) -> Vec<Finding<'_>> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for case in self.cases.iter().filter(|case| self.is_in_a_finding(case)) {
            groups.entry((Key::of(case), case.verdict)).or_default().push(case);
        }
        let finding = |((key, verdict), mut results): ((Key, _), Vec<_>)| {
            results.sort_by_key(|case: &&Case| {
                let is_of_another = key.function.as_ref() != Some(&case.function);
                (case.is_blocked(), Reverse(case.harm()), case.flaky, is_of_another)
            });
            Finding { key, verdict, results }
        };
        let mut findings: Vec<_> = groups.into_iter().map(finding).collect();
        findings.sort_by_cached_key(|it| {
            let harm = it.harm().unwrap_or(Harm::WrongAnswer);
            (!it.fails(), it.is_known(), Reverse((harm, it.results.len())))
        });
        findings
    }

    /// Whether `case` is a failure or is blocked by one. An unchecked rule is one only in a strict run.
    pub fn is_in_a_finding(&self, case: &Case) -> bool {
        case.is_fault(Strictness { inferences: true, ..self.strictness() })
    }
}

impl<'a> Finding<'a> {
    /// The result to show, rerun and reproduce.
    pub fn example(&self) -> &'a Case {
        self.results[0]
    }

    /// Whether it fails the run.
    pub fn fails(&self) -> bool {
        self.example().fails()
    }

    /// Whether the expectations accept it.
    pub fn is_known(&self) -> bool {
        self.verdict == Some(Verdict::Known)
    }

    /// The worst of its results'.
    pub fn harm(&self) -> Option<Harm> {
        self.results.iter().filter_map(|case| case.harm()).max()
    }

    /// The results that show the fault themselves. There may be none.
    pub fn cases(&self) -> impl Iterator<Item = &'a Case> {
        self.results.iter().copied().filter(|case| !case.is_blocked())
    }

    /// The results of the cases that the fault keeps from being judged.
    pub fn blocked(&self) -> impl Iterator<Item = &'a Case> {
        self.results.iter().copied().filter(|case| case.is_blocked())
    }

    /// The distinct messages of its results, each with its count, the commonest first.
    pub fn messages(&self) -> Vec<(&'a str, usize)> {
        let mut counts = BTreeMap::<_, usize>::new();
        self.results.iter().for_each(|case| *counts.entry(case.message.as_str()).or_default() += 1);
        let mut messages = Vec::from_iter(counts);
        messages.sort_by_key(|&(_, count)| Reverse(count));
        messages
    }

    /// What the function does wrong, as the target's text may have it.
    pub fn fault(&self) -> String {
        let Case { message, condition, .. } = self.example();
        let is_about_one_rule = self.harm() == Some(Harm::WrongCode)
            && self.results.iter().all(|case| case.condition == *condition);
        match &self.key.fault {
            Fault::Code(code)
                if let Some(rule) = condition.as_ref().filter(|_| is_about_one_rule) =>
            {
                format!("wrongly returns {code} when `{rule}`")
            }
            Fault::Code(code) if self.messages().len() > 1 => format!("wrongly returns {code}"),
            Fault::Code(code) | Fault::Other(.., Some(code)) => format!("{message} ({code})"),
            Fault::Wandering => "the target dies in a case of it, at no fixed place".to_owned(),
            _ => message.clone(),
        }
    }

    /// The function and the fault, on one line that is safe to print.
    pub fn title(&self) -> String {
        let function = self.key.function.iter().map(|name| format!("{name}: "));
        line(&function.chain([self.fault()]).collect::<String>())
    }

    /// As the result file of `run` has it.
    pub(crate) fn record(&self, run: &Results) -> impl Serialize + use<'a> {
        #[derive(Serialize)]
        struct Place<'a> {
            id: &'a str,
            target: usize,
        }
        #[derive(Serialize)]
        struct Record<'a> {
            #[serde(skip_serializing_if = "Option::is_none")]
            function: Option<String>,
            fault: String,
            #[serde(skip_serializing_if = "Option::is_none")]
            harm: Option<Harm>,
            #[serde(skip_serializing_if = "Option::is_none")]
            ground: Option<Ground>,
            #[serde(skip_serializing_if = "Option::is_none")]
            verdict: Option<Verdict>,
            rerun: String,
            repro: String,
            cases: Vec<Place<'a>>,
            blocked: Vec<Place<'a>>,
        }
        let place = |case: &'a Case| Place { id: &case.id, target: case.target };
        Record {
            function: self.key.function.clone(),
            fault: self.fault(),
            harm: self.harm(),
            ground: self.example().cause.ground,
            verdict: self.verdict,
            rerun: command::rerun(run, self.example()),
            repro: command::repro(run, self.example()),
            cases: self.cases().map(place).collect(),
            blocked: self.blocked().map(place).collect(),
        }
    }
}
