//! The maths functions.

mod approximate;
mod exact;
mod gamma;
mod operators;
mod precise;
mod side;

pub use exact::{cancel, unfused};

use super::Family;
use crate::{
    Battery,
    format::Format,
    operation::{MATHS_SAMPLE, Operation},
};

/// The lanes of a quick run.
const SAMPLE: usize = 12288;

pub fn declare(family: &mut Family<'_>) {
    exact::declare(family);
    approximate::declare(family);
    operators::declare(family);
}

fn battery(
    arguments: &[Format],
    results: &[Format],
    promise: &str,
    operation: Operation,
) -> Battery {
    let operation = Operation { sample: (SAMPLE, 0), full_sample: MATHS_SAMPLE, ..operation };
    Battery { needs_full_profile: true, ..Battery::new(arguments, results, promise, [operation]) }
}
