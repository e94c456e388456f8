//! `api/queue`.

mod create;
mod fixtures;
mod lifetime;
mod progress;
mod simultaneous;
