//! The written cases under `api/`, for what the spec says in prose.
//!
//! A case is a function with `#[case(ENTRY_POINT, GROUND)]`; its name is
//! the last part of its ID. It takes a `&Cx`, a `&Rig` if it needs a context and a queue, a
//! `&Seeded` if it needs random numbers, or a `&Pristine` if it needs a process of its own.

pub mod adapter;
pub mod context;
pub mod device;
pub mod dispatch;
pub mod enqueue;
pub mod event;
pub mod exp_bindless_images;
pub mod exp_command_buffer;
pub mod exp_reusable_events;
pub mod global_variables;
pub mod kernel;
pub mod loader;
pub mod memory;
pub mod platform;
pub mod program;
pub mod queue;
pub mod sampler;
pub mod usm;
pub mod virtual_memory;

/// What the files of cases share.
mod prelude {
    pub use urcts_api::{ur_result_t as Code, *};

    pub use crate::{
        outcome::{
            Harm, NotApplicable, Optional, Step, StepExt, Verdict, ensure, ensure_eq,
            fail, inferred, mismatch, require, skip,
        },
        suites::{
            Cx, Pristine, listing,
            rig::{Rig, UsmKind, pattern, same_bytes},
            threads,
        },
        target::{Null, Out, Target, read_string},
    };
}
