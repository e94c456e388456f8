//! Memory of each kind, as kernels use it.

mod allocations;
mod flags;
mod sharing;
mod usm;

use super::prelude::*;

const WORDS: usize = 1000;

/// The kernel `(from, to, addend)`, which does [`stepped`] to each 32-bit word.
fn stepper(rig: &Rig) -> Step<ur_kernel_handle_t> {
    kernel(rig, |k| {
        let ([from, to], i) = ([(); 2].map(|()| k.parameter(Type::U32.global())), k.global_id(0));
        to.store(i, from.load(i) * 3u32 + k.parameter(Type::U32));
    })
}

fn stepped(words: &[u64], addend: u32) -> Vec<u64> {
    words.iter().map(|word| (word * 3 + u64::from(addend)) & mask(Type::U32)).collect()
}
