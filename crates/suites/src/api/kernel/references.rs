//! A kernel's reference count, and what outlives it.

use urcts_target::os::spoiling_freed_memory;

use crate::fixtures::{
    prelude::*,
    programs::{executable, holds, runs_as_iota},
    rig::{kernel::Launch, lifetime, standard::STANDARD},
    work::{MAY_DEFER, in_each_queue},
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
    in_each_queue(rig, &MAY_DEFER, |queue| {
        let (program, out) = (executable(rig)?, rig.buffer(&[0; 64])?);
        let (kernel, args) = (rig.new_kernel(*program, c"iota")?, [out.into(), 5u32.into()]);
        let slow = rig.slow(queue, rig.new_buffer(4)?, 1, 0, &[])?;
        rig.launch(queue, Launch { wait: &[*slow], ..Launch::new(*kernel, &[16], &args) }, None)?
            .ok()?;
        rig.crash_log.leave_to_chance();
        spoiling_freed_memory(|| kernel.release().and_then(|()| program.release()))?;
        rig.urQueueFinish(queue)?.ok()?;
        holds(rig, out, 5..21)
            .map_err(lifetime::after_release)
            .during("after the kernel's release, which clReleaseKernel allows")
    })
}

/// Simultaneous threads may each release the last references of some kernels, while another thread goes
/// on making kernels of their program.
#[case(urKernelRelease, Spec)]
fn last_references_among_threads(rig: &Rig) -> CaseResult {
    let (cx, program) = (rig.cx, rig.program(&STANDARD)?);
    let kernel = || cx.new_kernel(program, c"iota");
    let kernels = (0..200).map(|_| kernel()).collect::<Step<_>>()?;
    lifetime::go_among_threads(
        rig,
        kernels,
        |_| Ok(()),
        || (0..25).try_for_each(|_| kernel()?.release()),
    )?;
    crate::fixtures::programs::runs_as_iota(rig, *kernel()?)
}
