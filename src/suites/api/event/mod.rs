//! `api/event`.

pub mod callbacks;
pub mod profiling;
pub mod status;
