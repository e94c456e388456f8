//! `api/event`.

mod callbacks;
mod lifetime;
mod profiling;
mod status;
