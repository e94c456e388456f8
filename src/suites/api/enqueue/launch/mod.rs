//! Kernel launches.

pub mod arguments;
pub mod kernels;
pub mod properties;
pub mod ranges;
