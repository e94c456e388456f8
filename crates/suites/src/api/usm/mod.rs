//! USM allocations and pools.

mod allocate;
mod device;
mod free;
mod host;
mod info;
mod pool;
mod shared;
