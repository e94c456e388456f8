//! `liburcts_planted_loader.so`, which exports every function by name, as a loader does.

#![allow(missing_docs, nonstandard_style, clippy::all, reason = "generated, with C's names")]

use std::ffi::*;

use urcts_api::*;

urcts_planted::export_loader!();
