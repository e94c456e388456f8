//! What a target did with a case, and how that stands against what was expected.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Cause, Skip};

/// What a target did with a case, from best to worst.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// It behaved as the spec says.
    #[default]
    Pass,
    /// The case could not run here.
    Skip,
    /// It accepted a call that breaks a backticked rule, or died or hung on it.
    Unchecked,
    /// A wrong value, a wrong code, or a write where none is allowed.
    Fail,
    /// It hung.
    Timeout,
    /// It died.
    Crash,
}

impl Status {
    /// In the order in which reports give them.
    pub const ALL: [Self; 6] =
        [Self::Pass, Self::Fail, Self::Crash, Self::Timeout, Self::Unchecked, Self::Skip];
}

/// What a target does with a call that breaks a rule which it leaves unchecked, from the worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reaction {
    /// It dies, or lets an exception out.
    Dies,
    /// It does not return.
    Hangs,
    /// It returns success.
    Accepts,
    /// It returns the code of a related condition.
    RelatedCode,
}

/// What fails a run beyond plain failures.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Strictness {
    /// A rule that the target leaves unchecked.
    pub unchecked: bool,
    /// A failed inference, even one that saw no crash, memory damage or wrong data.
    pub inferences: bool,
}

impl Strictness {
    /// What `--strict` asks for.
    pub const ALL: Self = Self { unchecked: true, inferences: true };

    /// Whether such a result fails a run that has no expectations.
    pub fn fails(self, status: Status, cause: &Cause) -> bool {
        match status {
            Status::Pass => false,
            Status::Skip if cause.skip != Some(Skip::Blocked) => false,
            Status::Unchecked => self.unchecked,
            _ => self.inferences || !cause.is_advisory(),
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// How a result stands against the expectations, or against an earlier run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// It is listed. This alone does not fail the run.
    Known,
    /// It passes, and was to do something else.
    UnexpectedPass,
    /// It was to pass, and is skipped or unchecked.
    LostPass,
    /// It passes only sometimes, and what it does otherwise is not listed.
    Flake,
    /// It does not pass, and not in the way that is listed.
    ChangedFailure,
    /// It fails, and is not listed.
    NewFailure,
}

impl Verdict {
    /// Those that fail a run, the gravest first.
    pub const FAILING: [Self; 5] =
        [Self::NewFailure, Self::ChangedFailure, Self::Flake, Self::LostPass, Self::UnexpectedPass];
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Known => "known",
            Self::UnexpectedPass => "unexpected pass",
            Self::LostPass => "lost pass",
            Self::Flake => "flake",
            Self::ChangedFailure => "changed failure",
            Self::NewFailure => "new failure",
        })
    }
}
