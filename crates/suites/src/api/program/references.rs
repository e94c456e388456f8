//! A program's reference count, and what outlives it.

use super::{runs_iota, unbuilt};
use crate::fixtures::{
    prelude::*,
    programs::{IOTA_BYTES, executable, iota_fills, runs_as_iota},
    rig::{lifetime, standard},
};

/// The count goes up by one.
#[case(urProgramRetain, Spec)]
fn adds_a_reference(rig: &Rig) -> CaseResult {
    lifetime::adds_a_reference(rig, *unbuilt(rig)?)
}

/// The count goes down by one, and the program works while a reference is left.
#[case(urProgramRelease, Spec)]
fn removes_a_reference(rig: &Rig) -> CaseResult {
    lifetime::removes_a_reference(rig, executable(rig)?, |program| runs_iota(rig, program))
}

/// Simultaneous threads may retain and release one program.
#[case(urProgramRelease, Spec)]
fn simultaneous_calls(rig: &Rig) -> CaseResult {
    lifetime::keeps_count_among_threads(rig, *unbuilt(rig)?)
}

/// A released program keeps no reference to its context, which would leak.
#[case(urProgramRelease, Inference)]
fn lets_go_of_the_context(cx: &Cx) -> CaseResult {
    let (lowered, context) = (cx.lower(standard::iota)?, cx.new_context(&[cx.device])?);
    lifetime::lets_go_of_parent(cx, *context, || cx.new_program(*context, &lowered))
}

/// As with `clReleaseProgram`, its kernels work until they are released.
#[case(urProgramRelease, Analogue)]
fn kernels_outlive_it(rig: &Rig) -> CaseResult {
    let program = executable(rig)?;
    let kernel = rig.new_kernel(*program, c"iota")?;
    program.release()?;
    runs_as_iota(rig, *kernel)
        .map_err(lifetime::after_release)
        .during("after the program's release, which clReleaseProgram allows")
}

/// As with `clReleaseContext`, a program keeps its context until its own release,
/// and gives kernels that run.
#[case(urProgramRelease, Analogue)]
fn outlives_its_context(cx: &Cx) -> CaseResult {
    let context = cx.new_context(&[cx.device])?;
    let program = cx.built_program(*context, &cx.lower(standard::iota)?)?;
    let rig = Rig::in_context(cx, *context)?;
    let out = rig.buffer(&[0; IOTA_BYTES])?;
    context.release()?;
    cx.new_kernel(*program, c"iota")
        .and_then(|kernel| iota_fills(&rig, *kernel, out))
        .map_err(lifetime::after_release)
        .during("after the context's release, which clReleaseContext allows")
}
