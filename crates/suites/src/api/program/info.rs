//! What a program says of itself.

use super::fixtures::belongs_to;
use crate::fixtures::{
    prelude::{ur_program_info_t as Info, *},
    rig::standard::STANDARD,
};

/// A program has the context that it was created in, and its devices.
#[case(urProgramGetInfo, Spec)]
fn names_its_context_and_devices(rig: &Rig) -> CaseResult {
    belongs_to(rig, rig.program(&STANDARD)?)
}

/// `KERNEL_NAMES` lists the module's kernels, and `NUM_KERNELS` counts them.
#[case(urProgramGetInfo, Spec)]
fn lists_its_kernels(rig: &Rig) -> CaseResult {
    let program = rig.program(&STANDARD)?;
    let list = rig.text(program, Info::KERNEL_NAMES)?;
    let mut names: Vec<_> = list.split(';').collect();
    if let Some(count) = rig.optional(program, Info::NUM_KERNELS)? {
        ensure_eq("the number of kernels is not that of their names", names.len() as u64, count)?;
    }
    // CUDA and HIP code has a twin of each kernel.
    names.retain(|name| !name.ends_with("_with_offset"));
    names.sort_unstable();
    ensure_eq("the names are not the module's", vec!["add", "iota", "nothing", "slow"], names)
}
