//! Kernel launches.

mod arguments;
mod properties;
mod ranges;
