//! The typed part of a result that is not a pass. Decisions rest on this, and never on a message.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What is known of a result beyond its status and its texts. A file of release 0.1.0 has none of it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Cause {
    /// The kind of a skip.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skip: Option<Skip>,
    /// Present on an untested skip that leaves the run incomplete.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gap: Option<Gap>,
    /// Of a failure, or of the failure that blocks the case.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub harm: Option<Harm>,
    /// What the failed check rests on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ground: Option<Ground>,
    /// The entry point that failed, or after whose call the fault showed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failed_in: Option<String>,
    /// What that call itself did wrong. Absent for an effect that only showed after it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub symptom: Option<Symptom>,
    /// How the fault shows is a matter of chance. It is a crash between calls, a crash or a hang among
    /// threads, or either or wrong data after the release of something that is still in use.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub wanders: bool,
    /// Another message by which expectations may list the result: that of the check which a failure
    /// keeps from being judged, or a more particular one, such as with the sequence that led to it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alias: Option<String>,
    /// How many bytes or results are wrong. Absent where that is a matter of chance.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extent: Option<u64>,
    /// About how many bytes a leak loses in each repetition. It is a measurement, and so varies.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub growth: Option<u64>,
}

impl Cause {
    /// A leak is another one once it has grown by this factor.
    pub const LEAK_MARGIN: u64 = 4;
}

/// What a call itself was seen to do wrong.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Symptom {
    /// It returned another result code, which is the actual value.
    Code,
    /// It succeeded, and left an output null or unwritten.
    NoOutput,
    /// It wrote what or where it should not.
    BadOutput,
    /// The library has no entry for it.
    NoEntry,
}

/// Why a case did not run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Skip {
    /// The spec lets the adapter lack the feature, and the device does not advertise it.
    Optional,
    /// The case needs a loader, a second device, another back end or another depth.
    NotApplicable,
    /// Something that the case relies on has failed. The result describes that failure.
    Blocked,
    /// urcts could not do it.
    Untested,
}

/// What an untested case keeps a run from judging.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Gap {
    /// A case of the core API.
    Core,
    /// Every kernel: urcts has no way to give the device one.
    Kernels,
    /// urcts itself has failed. No expectations accept this.
    Internal,
}

/// What a failure does to an application, from the mildest to the worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Harm {
    /// A bad call is not refused with the code that the spec gives it.
    WrongCode,
    /// A wrong answer, a missing function or a refused valid call.
    WrongAnswer,
    /// Wrong bytes or numeric results, or commands in the wrong order.
    WrongData,
    /// A write out of bounds, a use after free or a leak.
    Memory,
    /// A crash or a hang on valid use.
    Crash,
}

/// Where a check comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ground {
    /// UR's own text.
    Spec,
    /// An OpenCL or CUDA function that UR names as its analogue.
    Analogue,
    /// The specification of a kernel language.
    Language,
    /// No text: what urcts takes applications to rely on.
    Inference,
}

impl Cause {
    /// Whether the failure counts only with `--strict`.
    pub fn is_advisory(&self) -> bool {
        self.ground == Some(Ground::Inference) && self.harm <= Some(Harm::WrongAnswer)
    }
}

impl Skip {
    /// In the order in which reports give them.
    pub const ALL: [Self; 4] = [Self::Optional, Self::NotApplicable, Self::Blocked, Self::Untested];
}

impl fmt::Display for Skip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Optional => "optional",
            Self::NotApplicable => "not applicable",
            Self::Blocked => "blocked",
            Self::Untested => "untested",
        })
    }
}

impl fmt::Display for Harm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::WrongCode => "wrong error code",
            Self::WrongAnswer => "wrong answer or missing function",
            Self::WrongData => "wrong data or order",
            Self::Memory => "memory",
            Self::Crash => "crash or hang",
        })
    }
}

impl fmt::Display for Ground {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Spec => "UR's text",
            Self::Analogue => "the analogue that UR names",
            Self::Language => "the kernel language's specification",
            Self::Inference => "urcts's own inference",
        })
    }
}
