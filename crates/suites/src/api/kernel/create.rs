//! Kernels by name, and what they say of themselves.

use std::ffi::CStr;

use super::fixtures::belongs_to;
use crate::fixtures::{
    prelude::{ur_kernel_info_t as Info, *},
    programs::require_spirv,
    rig::standard::{self, STANDARD},
};

/// The standard kernels, and how many arguments each takes.
const KERNELS: [(&CStr, u64); 4] = [(c"nothing", 0), (c"iota", 2), (c"add", 3), (c"slow", 4)];

fn has_name(cx: &Cx, kernel: ur_kernel_handle_t, name: &CStr) -> CaseResult {
    let actual = cx.text(kernel, Info::FUNCTION_NAME)?;
    ensure_eq("the kernel reports another name", &*name.to_string_lossy(), &actual)
}

/// Each name gives the kernel of that name.
#[case(urKernelCreate, Spec)]
fn finds_each_name(rig: &Rig) -> CaseResult {
    KERNELS.iter().try_for_each(|(name, _)| has_name(rig, rig.kernel(&STANDARD, name)?, name))
}

/// A name that the program lacks gives `INVALID_KERNEL_NAME`, however near it is.
#[case(urKernelCreate, Spec)]
fn unknown_name(rig: &Rig) -> CaseResult {
    [c"absent", c"iot", c"iotas", c"IOTA"].into_iter().try_for_each(|name| {
        rig.urKernelCreate(rig.program(&STANDARD)?, name, &Out::new())?
            .returns(Code::ERROR_INVALID_KERNEL_NAME, "an unknown name is not refused as one")
    })
}

/// A program from IL has no kernels before it is built. The spec forbids asking for one and names no
/// code, so we only infer a refusal, and that it is not `UNKNOWN`.
#[case(urKernelCreate, Inference)]
fn unbuilt_program(rig: &Rig) -> CaseResult {
    require_spirv(rig)?;
    let program = **rig.keep(rig.new_program(rig.context, &rig.lower(standard::iota)?)?);
    let reply = rig.misusing(|| rig.urKernelCreate(program, c"iota", &Out::new()))?;
    if reply.code == Code::SUCCESS {
        return inferred(Err(reply.miscoded("an unbuilt program gives a kernel", "an error")));
    }
    reply.left_outputs_alone()?;
    reply.names_a_cause()
}

/// It may be called from simultaneous threads.
#[case(urKernelCreate, Spec)]
fn simultaneous_calls(rig: &Rig) -> CaseResult {
    let (cx, program) = (rig.cx, rig.program(&STANDARD)?);
    threads::agree_once(|| {
        KERNELS.iter().try_for_each(|(name, _)| has_name(&cx, *cx.new_kernel(program, name)?, name))
    })
}

/// `NUM_ARGS` is the number of the kernel's parameters.
#[case(urKernelGetInfo, Spec)]
fn counts_its_arguments(rig: &Rig) -> CaseResult {
    KERNELS.into_iter().try_for_each(|(name, count)| {
        let actual = rig.number(rig.kernel(&STANDARD, name)?, Info::NUM_ARGS)?;
        ensure_eq("the kernel reports another number of arguments", count, actual)
    })
}

/// A kernel has the program that it was created from, and its context.
#[case(urKernelGetInfo, Spec)]
fn names_its_program_and_context(rig: &Rig) -> CaseResult {
    belongs_to(rig, rig.kernel(&STANDARD, c"iota")?)
}

/// The handle starts with a pointer to the adapter's `ur_dditable_t`. No text says so, but
/// upstream's loader dispatches through it.
#[case(urKernelCreate, Inference)]
fn can_be_dispatched(rig: &Rig) -> CaseResult {
    rig.can_dispatch(rig.kernel(&STANDARD, c"iota")?)
}
