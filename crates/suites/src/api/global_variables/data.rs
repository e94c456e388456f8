//! What reads and writes of a global variable move.

use super::Variables;
use crate::fixtures::{
    prelude::*,
    variables::{BOTH, LARGE, SMALL},
};

/// Offsets and counts: the first byte, an unaligned range, an aligned one, and the last bytes.
const PARTS: [(usize, usize); 4] = [(0, 1), (5, 11), (64, 128), (LARGE.size - 3, 3)];

/// Each variable has its own initial value before any kernel has run.
#[case(urEnqueueDeviceGlobalVariableRead, Spec)]
fn gives_the_initial_value(rig: &Rig) -> CaseResult {
    let variables = Variables::new(rig)?;
    BOTH.into_iter().try_for_each(|variable| {
        variables.holds(variable, &variable.initial(), "a variable lacks its initial value")
    })
}

/// It copies `count` bytes from `offset` on, and no more.
#[case(urEnqueueDeviceGlobalVariableRead, Spec)]
fn reads_a_part(rig: &Rig) -> CaseResult {
    let (variables, model) = (Variables::new(rig)?, LARGE.initial());
    PARTS.into_iter().try_for_each(|(offset, count)| {
        let bytes = variables.read(LARGE, offset, count)?;
        same_bytes("a read gives other bytes than its range", &model[offset..][..count], &bytes)
    })
}

/// It gives what a kernel has written.
#[case(urEnqueueDeviceGlobalVariableRead, Spec)]
fn sees_what_a_kernel_wrote(rig: &Rig) -> CaseResult {
    let variables = Variables::new(rig)?;
    BOTH.into_iter().try_for_each(|variable| {
        // An adapter that keeps a copy of the variable has one after this.
        variables.read(variable, 0, variable.size)?;
        variables.run("set", variable, rig.buffer(&variable.changed())?)?;
        variables.holds(variable, &variable.changed(), "a read misses what a kernel wrote")
    })
}

/// A read gives what was written, and the program's other variable keeps its value.
#[case(urEnqueueDeviceGlobalVariableWrite, Spec)]
fn is_read_back(rig: &Rig) -> CaseResult {
    let variables = Variables::new(rig)?;
    [(LARGE, SMALL, SMALL.initial()), (SMALL, LARGE, LARGE.changed())].into_iter().try_for_each(
        |(variable, other, kept)| {
            variables.write(variable, 0, &variable.changed())?;
            variables.holds(variable, &variable.changed(), "a variable lacks what was written")?;
            variables.holds(other, &kept, "a write changes another variable")
        },
    )
}

/// It changes `count` bytes from `offset` on, and no others.
#[case(urEnqueueDeviceGlobalVariableWrite, Spec)]
fn writes_a_part(rig: &Rig) -> CaseResult {
    let (variables, mut model) = (Variables::new(rig)?, LARGE.initial());
    PARTS.into_iter().try_for_each(|(offset, count)| {
        let bytes = &LARGE.changed()[offset..][..count];
        variables.write(LARGE, offset, bytes)?;
        model[offset..][..count].copy_from_slice(bytes);
        variables.holds(LARGE, &model, "a write changes other bytes than its range")
    })
}

/// A kernel sees what was written, before its first launch and between launches.
#[case(urEnqueueDeviceGlobalVariableWrite, Spec)]
fn reaches_a_kernel(rig: &Rig) -> CaseResult {
    let variables = Variables::new(rig)?;
    [(LARGE, 1), (SMALL, 2), (LARGE, 3)].into_iter().try_for_each(|(variable, seed)| {
        let (bytes, out) = (pattern(seed, variable.size), rig.buffer(&vec![0; variable.size])?);
        variables.write(variable, 0, &bytes)?;
        variables.run("get", variable, out)?;
        same_bytes("a kernel misses what was written", &bytes, &rig.read_buffer(out, bytes.len())?)
    })
}

/// Two programs from one module each have their own variables.
#[case(urEnqueueDeviceGlobalVariableWrite, Spec)]
fn leaves_other_programs_alone(rig: &Rig) -> CaseResult {
    let (first, second) = (Variables::new(rig)?, Variables::new(rig)?);
    first.write(SMALL, 0, &SMALL.changed())?;
    second.holds(SMALL, &SMALL.initial(), "a write changes another program's variable")?;
    second.write(SMALL, 0, &pattern(1, SMALL.size))?;
    first.holds(SMALL, &SMALL.changed(), "a write changes another program's variable")
}
