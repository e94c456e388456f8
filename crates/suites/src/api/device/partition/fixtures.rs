//! What the cases of partitioning share.

use crate::fixtures::{
    partition::{Split, units},
    prelude::*,
};

/// The compute units of each sub-device.
pub fn shares(cx: &Cx, split: &Split) -> Step<Vec<u32>> {
    split.apply(cx, cx.device)?.iter().map(|part| units(cx, **part)).collect()
}
