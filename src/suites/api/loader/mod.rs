//! `api/loader`.

pub mod config;
pub mod lifetime;
