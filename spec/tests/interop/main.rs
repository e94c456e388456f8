//! Our model against Intel's released headers and upstream's YAML.

#[path = "../common/mod.rs"]
mod common;
mod headers;
mod rebuild;
mod upstream_spec;
