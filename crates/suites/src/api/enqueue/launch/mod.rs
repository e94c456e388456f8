//! Kernel launches.

mod arguments;
mod fixtures;
mod properties;
mod ranges;
