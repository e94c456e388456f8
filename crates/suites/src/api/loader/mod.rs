//! `api/loader`.

mod config;
mod lifetime;
