//! The maths functions.

mod approximate;
mod exact;
mod precise;
mod side;

pub use exact::{cancel, unfused};

use urcts_kernel::Scalar;

use crate::{Battery, Modes, claim::Claim, format::Format, operation::Oracle};

/// The lanes of a quick run.
const SAMPLE: usize = 12288;

pub fn battery(name: &str, format: Format, modes: Modes) -> Option<Battery> {
    let mut battery =
        exact::battery(name, format).or_else(|| approximate::battery(name, format))?;
    if name == "mad" && format.scalar != Scalar::F32 {
        battery.promise += " That is SPIR-V's bound. OpenCL C allows any value, so a kernel built from it need only run and keep within its results.";
        if modes.opencl_c {
            battery.operations[0].oracle = Oracle::Lane(Box::new(|_| [Claim::Any; 2]));
        }
    }
    let is_like_common = matches!(name.trim_end_matches("_scalar"), "fmin" | "fmax");
    let least_items = if is_like_common { super::common::SAMPLE } else { 0 };
    battery.operations.iter_mut().for_each(|it| it.sample = (SAMPLE, least_items));
    Some(battery)
}
