//! A kernel's reference count, and what outlives it.

use crate::fixtures::{
    prelude::*,
    programs::{executable, holds, runs_as_iota},
    rig::{kernel::Launch, lifetime, standard::STANDARD},
};

/// The count goes up by one.
#[case(urKernelRetain, Spec)]
fn adds_a_reference(rig: &Rig) -> CaseResult {
    lifetime::adds_a_reference(rig, rig.kernel(&STANDARD, c"iota")?)
}

/// The count goes down by one, and the kernel works while a reference is left.
#[case(urKernelRelease, Spec)]
fn removes_a_reference(rig: &Rig) -> CaseResult {
    let kernel = rig.new_kernel(rig.program(&STANDARD)?, c"iota")?;
    lifetime::removes_a_reference(rig, kernel, |kernel| runs_as_iota(rig, kernel))
}

/// Simultaneous threads may retain and release one kernel.
#[case(urKernelRelease, Spec)]
fn simultaneous_calls(rig: &Rig) -> CaseResult {
    lifetime::keeps_count_among_threads(rig, rig.kernel(&STANDARD, c"iota")?)
}

/// A released kernel keeps no reference to its program, which would leak.
#[case(urKernelRelease, Inference)]
fn lets_go_of_the_program(rig: &Rig) -> CaseResult {
    let program = executable(rig)?;
    lifetime::lets_go_of_parent(rig, *program, || rig.new_kernel(*program, c"iota"))
}

/// As with `clReleaseKernel`, a launch that is enqueued still runs, even with the
/// program released too.
#[case(urKernelRelease, Analogue)]
fn launches_outlive_it(rig: &Rig) -> CaseResult {
    let (program, out) = (executable(rig)?, rig.buffer(&[0; 64])?);
    let kernel = rig.new_kernel(*program, c"iota")?;
    rig.slow(rig.queue, rig.new_buffer(4)?, 1, 0, &[])?;
    rig.launch(rig.queue, Launch::new(*kernel, &[16], &[out.into(), 5u32.into()]), None)?.ok()?;
    kernel.release()?;
    program.release()?;
    holds(rig, out, 5..21)
        .map_err(lifetime::after_release)
        .during("after the kernel's release, which clReleaseKernel allows")
}
