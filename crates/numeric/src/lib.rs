//! What kernels must compute, and whether they did.
//!
//! A [`Battery`] is one function on one type. It gives a kernel, and a [`Round`] of inputs after
//! another; whoever has a device runs them, and hands the results to a [`Judge`]. Nothing here
//! touches a device or shares code with one.
//!
//! [`image`] is the same for images and samplers.
//!
//! Bounds and special values are those of the full profile, in the OpenCL C and the OpenCL SPIR-V
//! environment specifications.

mod claim;
mod exact;
mod families;
mod format;
pub mod image;
mod inputs;
mod judge;
mod kernel;
mod operation;
mod rounds;
mod screen;
mod tally;

pub use families::{Function, battery, functions};
pub use format::{Mode, Modes};
pub use judge::Judge;
pub use kernel::{GROUP_SIZE, SAMPLE_KERNEL, SWEEP_KERNEL};
pub use operation::{Battery, Feature};
pub use rounds::{Inputs, Launch, Portion, Round, Schedule};
pub use screen::proof;
pub use tally::{Failure, Summary};

/// What every byte of a result holds before a launch, so that an unwritten one shows.
pub const FILL: u8 = 0xa5;
