//! Partitioning a device.

mod fixtures;
mod kinds;
mod protocol;
