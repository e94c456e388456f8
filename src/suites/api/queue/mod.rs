//! `api/queue`.

pub mod create;
pub mod progress;
pub mod simultaneous;
