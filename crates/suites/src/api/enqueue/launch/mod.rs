//! Kernel launches.

mod arguments;
mod fixtures;
mod former;
mod properties;
mod ranges;
mod under_way;
