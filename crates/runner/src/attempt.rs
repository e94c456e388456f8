//! One run of a case in one worker, and the result that attempts come to.

use std::time::Duration;

use urcts_suites::Case;
use urcts_target::outcome::Outcome;

/// A case's result.
#[derive(Clone)]
pub struct Finished<'a> {
    pub case: &'a Case,
    pub outcome: Outcome,
    /// What the target printed meanwhile.
    pub printed: Vec<u8>,
    pub time: Duration,
    /// What another worker gave, where that was milder and no earlier case is to blame, or had
    /// another extent.
    pub rerun_outcome: Option<Outcome>,
    /// The later case that this one has made fail. Alone, this one passes.
    pub damages: Option<&'a Case>,
    /// Whether the target has returned success for a call that breaks a rule.
    pub has_accepted: bool,
    /// Whether it is a first attempt, which a result is sure to replace.
    pub is_provisional: bool,
}

impl<'a> Finished<'a> {
    pub(crate) fn new(case: &'a Case, outcome: Outcome, printed: Vec<u8>, time: Duration) -> Self {
        Self {
            case,
            outcome,
            printed,
            time,
            rerun_outcome: None,
            damages: None,
            has_accepted: false,
            is_provisional: false,
        }
    }
}

/// What a case may have done to its worker, from the least.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Risk {
    /// It made valid calls that went well, or calls that were refused.
    None,
    /// It saw the target go wrong on valid use.
    Fault,
    /// The target accepted a call that breaks a rule, or faulted in one. Anything may follow.
    Taint,
}

/// A case that a worker has run.
#[derive(Clone, Copy)]
pub struct Past<'a> {
    pub case: &'a Case,
    pub answers_for_the_exit: bool,
    /// Whether it has passed and made a valid call of its function.
    pub is_valid_use: bool,
    pub time: Duration,
    pub risk: Risk,
}

/// The cases that a worker has run, in order.
#[derive(Clone, Default)]
pub struct History<'a> {
    pub cases: Vec<Past<'a>>,
    /// Those with any risk.
    suspects: Vec<&'a Case>,
    pub is_tainted: bool,
}

impl<'a> History<'a> {
    pub fn push(&mut self, past: Past<'a>) {
        self.cases.push(past);
        self.suspects.extend((past.risk > Risk::None).then_some(past.case));
        self.is_tainted |= past.risk == Risk::Taint;
    }

    pub fn has_suspects(&self) -> bool {
        !self.suspects.is_empty()
    }

    pub fn shares_a_suspect_with(&self, other: &Self) -> bool {
        self.suspects.iter().any(|&own| other.suspects.iter().any(|&it| std::ptr::eq(own, it)))
    }
}

#[derive(Clone)]
pub struct Attempt<'a> {
    pub finished: Finished<'a>,
    pub risk: Risk,
    /// What its worker had run before. `None` if no earlier damage could have given this outcome.
    pub doubt: Option<History<'a>>,
    /// Whether the worker lived, and its device still worked.
    pub left_it_working: bool,
}

impl Attempt<'_> {
    pub fn outcome(&self) -> &Outcome {
        &self.finished.outcome
    }
}
