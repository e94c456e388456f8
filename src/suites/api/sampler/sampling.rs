//! Samplers at work.

use crate::suites::{api::prelude::*, compute::images};

/// A sampler of each mode reads an image as OpenCL defines,
/// inside it and beyond its edges.
#[case(urEnqueueKernelLaunchWithArgsExp, Language)]
pub fn samplers(rig: &Rig) -> Verdict {
    images::Case::EVERY_SAMPLER.run(rig)
}
