//! The order in which commands run.
//!
//! Slow work makes a missing wait likely to show. No case expects that work to be unfinished at any
//! point, so a right adapter passes however fast it is.

pub mod commands;
mod delay;
pub mod every_command;
pub mod markers;
pub mod poll;
pub mod scene;
pub mod work;
