//! A simulated `libcuda.so.1`, whose devices, contexts and events are held to what a real one
//! answered (`recording/`). Its streams and memory follow the documentation. It runs no kernel.
//!
//! | variable | meaning |
//! | --- | --- |
//! | `URCTS_SIM_CUDA_DEVICES` | how many devices there are: 0 to 3, and 3 by default |
//! | `URCTS_SIM_CUDA_FAIL` | `SYMBOL=CODE,...` fail every call; `SYMBOL=CODE@N` only the Nth |
//! | `URCTS_SIM_CUDA_ATTRIBUTES` | `NUMBER=VALUE,...` for all devices; `NUMBER=` is unknown |
//! | `URCTS_SIM_CUDA_EXCLUSIVE` | a folder; of the processes that name it, one at a time gets a device |
//!
//! Every exported function has the contract of the driver's function of that name.

#![allow(non_snake_case, reason = "the functions keep their C names")]

mod arrays;
mod cards;
mod context;
mod copies;
mod device;
mod events;
mod handles;
mod memory;
mod modules;
mod settings;
mod status;
mod streams;
mod virtual_memory;
