//! What every adapter shares.
//!
//! A back end implements [`Backend`], [`Platform`], [`Device`] and [`Context`] over its driver, in Rust's terms.
//! [`Adapter`] makes that a Unified Runtime adapter: it owns the handles and their reference
//! counts, speaks the size-then-value protocol, and keeps the last error and the logger.

mod adapter;
mod answer;
mod backend;
mod bindless;
mod chain;
mod command_buffer;
mod context;
mod device;
mod device_pools;
mod entry_points;
mod error;
mod event;
mod external;
mod features;
mod graph;
mod image;
mod ipc;
mod launch;
mod layout;
mod lock;
mod logger;
mod memory;
mod object;
mod partition;
mod platform;
mod pool;
mod program;
mod queue;
mod reusable_event;
mod staging;
mod usm;

pub use adapter::State;
pub use answer::Answer;
pub use backend::*;
pub use entry_points::Adapter;
pub use error::{Error, Result};
pub use lock::lock;
pub use partition::Partition;
