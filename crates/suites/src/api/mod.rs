//! The written cases of the core API, for what the spec says in prose.
//!
//! A case is a function with `#[case(ENTRY_POINT, GROUND)]`; its name is
//! the last part of its ID. It takes a `&Cx`, a `&Rig` if it needs a context and a queue, a
//! `&Seeded` if it needs random numbers, or a `&FreshProcess` if it needs a process of its own.

mod adapter;
mod context;
mod device;
mod dispatch;
mod enqueue;
mod event;
mod global_variables;
mod kernel;
mod leaks;
mod lifetimes;
mod loader;
mod memory;
mod misuse;
mod platform;
mod program;
mod queue;
mod sampler;
mod usm;
mod virtual_memory;
