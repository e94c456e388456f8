//! `api/queue`.

mod create;
mod lifetime;
mod progress;
mod simultaneous;
