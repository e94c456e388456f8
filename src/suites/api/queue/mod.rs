//! `api/queue`.

pub mod create;
pub mod lifetime;
pub mod progress;
pub mod simultaneous;
