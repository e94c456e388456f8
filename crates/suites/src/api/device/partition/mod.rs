//! Partitioning a device.

mod kinds;
mod protocol;
