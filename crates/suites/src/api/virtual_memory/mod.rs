//! Virtual address ranges, and the physical memory that they are mapped to.

mod mapping;
mod physical;
mod reserve;
