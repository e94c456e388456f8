//! What the runner and a worker say to each other: one line of JSON each way, over a socket that the
//! target's own output cannot reach.

use serde::{Deserialize, Serialize};
use urcts_suites::Case;
use urcts_target::{Description, Discovery, Selection, outcome::Outcome};

#[derive(Debug, Serialize, Deserialize)]
#[allow(clippy::large_enum_variant, reason = "one exists at a time, only to be sent")]
pub enum Request {
    /// Open the library, recognise it, and list its devices.
    Discover(Selection),
    /// Open a library that has been recognised. With `shared`, get the device's handles too.
    Open {
        selection: Selection,
        target: Box<Description>,
        shared: bool,
        rehearse: bool,
    },
    Run(CaseName),
    /// Run the case in a forked copy of the worker, or refuse.
    RunInCopy(CaseName),
    /// Exit as an application would, running every exit handler. There is no response.
    Exit,
}

#[derive(Debug, Serialize, Deserialize)]
#[allow(clippy::large_enum_variant, reason = "as above")]
pub enum Response {
    Found(Discovery),
    /// The library cannot be used, or not as asked, for this reason.
    Refused(String),
    /// How opening or a case went.
    Done(Outcome),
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
