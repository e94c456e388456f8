//! The order in which commands run.
//!
//! Slow work makes a missing wait likely to show. No case expects that work to be unfinished at any
//! point, so a right adapter passes however fast it is.

mod commands;
mod devices;
mod every_command;
mod markers;
mod releases;
mod variants;
