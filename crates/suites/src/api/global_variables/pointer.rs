//! The address and the size of a global variable.

use std::ffi::c_void;

use super::Variables;
use crate::fixtures::{
    prelude::*,
    rig::host,
    variables::{BOTH, LARGE, SMALL, Variable},
};

fn address(
    variables: &Variables<'_>,
    variable: Variable,
    size: Option<&Out<usize>>,
) -> Step<*mut c_void> {
    let (&Variables { rig, program }, pointer) = (variables, Out::new());
    rig.urProgramGetGlobalVariablePointer(rig.device, program, variable.name, size, &pointer)?
        .ok()?;
    host::address(&pointer, "ppGlobalVariablePointerRet")
}

/// Each variable has its declared size, and a range of addresses of its own.
#[case(urProgramGetGlobalVariablePointer, Spec)]
fn gives_each_its_size(rig: &Rig) -> CaseResult {
    let variables = Variables::new(rig)?;
    let start = |variable: Variable| {
        let size = Out::new();
        let start = address(&variables, variable, Some(&size))?.addr();
        let size = size.get("pGlobalVariableSizeRet")?;
        ensure_eq("a variable has the wrong size", variable.size, size).map(|()| start)
    };
    let (large, small) = (start(LARGE)?, start(SMALL)?);
    let are_apart = large.abs_diff(small) >= if large < small { LARGE.size } else { SMALL.size };
    ensure(are_apart, "two variables overlap", "two ranges", "common addresses")
}

/// The size may be left out, and the address is then the same.
#[case(urProgramGetGlobalVariablePointer, Spec)]
fn needs_no_size(rig: &Rig) -> CaseResult {
    let variables = Variables::new(rig)?;
    let with_size = address(&variables, LARGE, Some(&Out::new()))?;
    let is_same = address(&variables, LARGE, None)? == with_size;
    ensure(is_same, "a variable has two addresses", "one", "two")
}

/// A copy from the pointer gives what a kernel wrote to the variable. No text says that the pointer
/// counts as USM; we infer it, since the host has no other use for it.
#[case(urProgramGetGlobalVariablePointer, Inference)]
fn points_to_the_variable(rig: &Rig) -> CaseResult {
    let variables = Variables::new(rig)?;
    UsmKind::Device.require(rig)?;
    BOTH.into_iter().try_for_each(|variable| {
        let (pointer, model) =
            (address(&variables, variable, Some(&Out::new()))?, variable.changed());
        variables.run("set", variable, rig.buffer(&model)?)?;
        let (host, size) = (rig.blank(variable.size), variable.size);
        let reply = rig.urEnqueueUSMMemcpy(rig.queue, true, host, pointer, size, 0, Null, Null)?;
        if reply.code != Code::SUCCESS {
            return inferred(reply.ok());
        }
        rig.finish()?;
        let bytes = host.checked_bytes()?;
        inferred(same_bytes("the pointer does not lead to the variable", &model, &bytes))
    })
}
