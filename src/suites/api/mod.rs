//! The written cases under `api/`, for what the spec says in prose.
//!
//! A case is a function whose documentation starts with the entry point that it tests; its name is
//! the last part of its ID. It takes a `&Cx`, or a `&Pristine` if it needs a process of its own.

pub mod adapter;
pub mod device;
pub mod loader;
pub mod platform;

/// What the files of cases share.
mod prelude {
    pub use urcts_api::{ur_result_t as Code, *};

    pub use crate::{
        outcome::{Step, StepExt, Verdict, ensure, ensure_eq, fail, mismatch, require, skip},
        suites::{Cx, Pristine, listing, threads},
        target::{Null, Out, Target, read_string},
    };
}
