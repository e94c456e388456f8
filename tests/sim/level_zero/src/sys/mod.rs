//! Level Zero's C declarations.

#![allow(nonstandard_style, unused, clippy::all, clippy::undocumented_unsafe_blocks)]

include!("generated.rs");
