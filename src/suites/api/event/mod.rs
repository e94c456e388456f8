//! `api/event`.

pub mod callbacks;
pub mod lifetime;
pub mod profiling;
pub mod status;
