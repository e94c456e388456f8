//! Allocating and freeing USM in a queue, and the pools for that.

mod feature;
mod fixtures;
mod memory;
mod pools;
