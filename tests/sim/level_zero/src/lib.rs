//! A simulated Level Zero GPU driver, for tests. It runs commands on the CPU.
//!
//! It behaves as Intel's Linux driver does, over devices modelled on Intel's. Their sizes are
//! plausible, not measured. It has what our adapter and Intel's need for the core API, and no IPC,
//! bindless images, graphs, host functions or mutable lists. These variables are read when it starts:
//!
//! - `URCTS_SIM_ZE_DEVICES`: a list, with commas, of `max` (two tiles), `arc`, `iris` (integrated),
//!   `xe2` and `other` (not Intel's). The default is `max,arc,iris`.
//! - `URCTS_SIM_ZE_FAIL`: a list of `FUNCTION=CODE`, each of which returns that hexadecimal code. With
//!   `FUNCTION=CODE@N`, only the Nth call does.
//! - `URCTS_SIM_ZE_PAUSE`: the milliseconds that each command waits before it runs.
//! - `URCTS_SIM_ZE_OLD`: if set, it is a driver of API 1.1, with no extension.
//! - `URCTS_SIM_ZE_TICKS`: the timers' first value. The default, 0, keeps them far from wrapping.
//! - `URCTS_SIM_ZE_STEP`: if set, time moves only by so many nanoseconds after each reading.

#![allow(non_snake_case, reason = "the functions keep their C names")]

mod abi;
mod command;
mod context;
mod device;
mod driver;
mod engine;
mod environment;
mod event;
mod image;
mod kernel;
mod list;
mod machine;
mod memory;
mod models;
mod module;
mod output;
mod sys;
mod sysman;
mod tables;
mod virtual_memory;

pub use environment::{Loader, environment};
