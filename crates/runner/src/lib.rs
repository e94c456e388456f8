//! Runs cases in worker processes, and tells reporters what came of them.

#![allow(missing_docs, reason = "only urcts's own crates use this one")]

mod attempt;
mod batch;
mod blame;
mod damage;
mod discovery;
mod exit;
mod handle;
mod leak_layer;
mod limit;
mod os;
mod partner;
mod patience;
mod policy;
mod pool;
mod printed;
mod protocol;
pub mod record;
pub mod rerun;
mod session;
pub mod worker;

use std::io;

pub use self::{
    attempt::Finished,
    batch::{Batch, Event, Schedule, Sharing},
    discovery::{FirstWorker, discover},
    limit::FailureLimit,
    os::launcher::{CaseProgress, Launcher},
    pool::Pool,
    session::{Access, Session},
};

/// Why nothing, or nothing more, could be judged.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("urcts itself has failed: {0}")]
    Internal(String),
    #[error("urcts cannot start a worker: {0}")]
    Spawn(#[from] io::Error),
    #[error("{0}")]
    Target(String),
    #[error("no device was found{}", .0.iter().map(|why| format!("\n  {why}")).collect::<String>())]
    NoDevice(Vec<String>),
    #[error("interrupted")]
    Interrupted,
}
