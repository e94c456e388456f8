//! What a program says of itself.

use crate::fixtures::{
    prelude::{ur_program_info_t as Info, *},
    rig::standard::STANDARD,
};

/// Sees that `program` has the rig's context and device.
pub fn belongs_to(rig: &Rig, program: ur_program_handle_t) -> CaseResult {
    let context = rig.get(program, Info::CONTEXT)?;
    listing::same("the program reports another context", &[rig.context], &[context])?;
    let count = rig.number(program, Info::NUM_DEVICES)?;
    ensure_eq("the program has another number of devices", 1, count)?;
    let devices = rig.array(program, Info::DEVICES)?;
    listing::same("the program lists other devices than its context", &[rig.device], &devices)
}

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
