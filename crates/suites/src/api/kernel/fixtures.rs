//! What the cases of kernels share.

use crate::fixtures::{
    prelude::{ur_kernel_info_t as Info, *},
    rig::standard::STANDARD,
};

/// Sees that `kernel` has the rig's context and the standard program.
pub fn belongs_to(rig: &Rig, kernel: ur_kernel_handle_t) -> CaseResult {
    let (context, program) = (rig.get(kernel, Info::CONTEXT)?, rig.get(kernel, Info::PROGRAM)?);
    listing::same("the kernel reports another context", &[rig.context], &[context])?;
    listing::same("the kernel reports another program", &[rig.program(&STANDARD)?], &[program])
}
