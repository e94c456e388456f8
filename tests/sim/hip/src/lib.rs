//! A `libamdhip64.so` that is a thin layer over `libcuda.so.1`, simulated or real.
//!
//! `URCTS_SIM_HIP_VERSION` is `5` to pose as HIP 5.2, or `6`, the default, for HIP 6.3. Devices and
//! faults are those of the CUDA driver below, whose status codes HIP shares. A device's target ID
//! is its CUDA one, such as `sm_90`. It holds hiprtc too, over NVRTC.
//!
//! Every exported function has the contract of the runtime's function of that name.

#![allow(non_snake_case, reason = "the functions keep their C names")]

mod device;
mod forwarded;
mod memory;
mod rtc;
mod runtime;
// A link to the adapter's bindings, which Cargo follows when it packages this crate.
mod sys;
