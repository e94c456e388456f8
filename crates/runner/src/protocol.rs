//! What the runner and a worker say to each other: one line of JSON each way, over a socket that the
//! target's own output cannot reach.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use urcts_suites::Case;
use urcts_target::{Description, Discovery, Selection, outcome::Outcome};

#[derive(Debug, Serialize, Deserialize)]
#[allow(clippy::large_enum_variant, reason = "one exists at a time, only to be sent")]
pub enum Request {
    /// Load the library, recognise it, and list its devices. With `listens`, hear its adapters' logs.
    Discover { selection: Selection, listens: bool },
    /// Serve this device. That loads the library, unless the worker has listed it.
    Load { selection: Selection, target: Box<Description>, timeout: Duration },
    /// Get the handles that cases share.
    Open,
    Run {
        case: CaseName,
        /// Whether to come back from a fault in a call that breaks a rule.
        survives: bool,
        /// The functions that are not to be called.
        hanging: Vec<String>,
    },
    /// Do a part of the case that the asking worker runs.
    Assist { part: usize, message: Vec<u8> },
    /// See that the device still works. Neither this nor a later `Assist` calls the functions in `hanging`.
    Check { hanging: Vec<String> },
    /// Exit as an application would, running every exit handler. There is no response.
    Exit { releases: bool },
}

#[derive(Debug, Serialize, Deserialize)]
#[allow(clippy::large_enum_variant, reason = "as above")]
pub enum Response {
    Found(Discovery),
    /// The library cannot be used, or not as asked, for this reason.
    Refused(String),
    /// How a step or a case went.
    Done(Outcome, Aftermath),
    /// What a part that went well gives back.
    Assisted(Vec<u8>),
}

/// What a case has left in its worker.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Aftermath {
    #[default]
    Nothing,
    /// Some of its objects are left, since it needed a function that hangs or the target keeps them.
    Unreleased,
    /// The target has accepted a call that breaks a rule.
    Accepted,
    /// The target has faulted in such a call. The crash log has that, in place of the outcome.
    Survived,
    /// Its second process could not use the device, which may serve one process at a time.
    PartnerShutOut,
}

/// What a worker needs to find a case without listing them all.
#[derive(Debug, Serialize, Deserialize)]
pub struct CaseName {
    pub function: String,
    pub id: String,
}

impl From<&Case> for CaseName {
    fn from(case: &Case) -> Self {
        Self { function: case.function.clone(), id: case.id.clone() }
    }
}
