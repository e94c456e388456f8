//! `api/kernel`.

pub mod create;
pub mod exec_info;
pub mod groups;
pub mod native;
pub mod references;
pub mod suggestions;

use super::prelude::*;
use crate::suites::rig::kernel::{Launch, words};

/// The size of the buffer that [`iota_fills`] needs.
const SIZE: usize = 256;

/// Sees that `kernel` fills `out` as `iota` does.
pub fn iota_fills(rig: &Rig, kernel: ur_kernel_handle_t, out: ur_mem_handle_t) -> Verdict {
    rig.run(Launch::new(kernel, &[SIZE / 4], &[out.into(), 1000u32.into()]))?;
    holds(rig, out, 1000..1000 + SIZE as u32 / 4)
}

pub fn runs_as_iota(rig: &Rig, kernel: ur_kernel_handle_t) -> Verdict {
    iota_fills(rig, kernel, rig.buffer(&[0; SIZE])?)
}

/// Sees that a kernel has left these words at the start of `buffer`.
pub fn holds(rig: &Rig, buffer: ur_mem_handle_t, model: impl IntoIterator<Item = u32>) -> Verdict {
    let model = words(model);
    same_bytes("a kernel's result is wrong", &model, &rig.read_buffer(buffer, model.len())?)
}
