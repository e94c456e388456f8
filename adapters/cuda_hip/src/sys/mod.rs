//! The drivers' declarations, from `cargo xtask bindings`.

#![allow(nonstandard_style, unused, clippy::all, clippy::undocumented_unsafe_blocks)]

pub mod cuda {
    include!("cuda.rs");
}

pub mod hip {
    include!("hip.rs");
}
