//! The maths functions.

mod approximate;
mod exact;
mod precise;
mod side;

pub use exact::{cancel, unfused};

use crate::{Battery, format::Format};

/// The lanes of a quick run.
const SAMPLE: usize = 12288;

pub fn battery(name: &str, format: Format) -> Option<Battery> {
    let mut battery =
        exact::battery(name, format).or_else(|| approximate::battery(name, format))?;
    let is_like_common = matches!(name.trim_end_matches("_scalar"), "fmin" | "fmax");
    let least_items = if is_like_common { super::common::SAMPLE } else { 0 };
    battery.operations.iter_mut().for_each(|it| it.sample = (SAMPLE, least_items));
    Some(battery)
}
