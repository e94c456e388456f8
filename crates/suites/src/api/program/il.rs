//! Programs from SPIR-V.

use super::{refuses_junk, runs_iota};
use crate::fixtures::{prelude::*, programs::require_spirv, rig::standard};

/// With empty properties too, it gives a program that builds and runs.
/// `clCreateProgramWithIL` loads the module into the program, so the caller may reuse its memory at once.
#[case(urProgramCreateWithIL, Analogue)]
fn copies_the_module(rig: &Rig) -> CaseResult {
    require_spirv(rig)?;
    let (mut il, program) = (rig.lower(standard::iota)?.bytes, Out::new());
    let properties = [rig.tagged(ur_program_properties_t::default())?];
    rig.urProgramCreateWithIL(rig.context, &il[..], il.len(), &properties[..], &program)?.ok()?;
    let program = rig.made(&program, "phProgram")?;
    il.fill(0xff);
    std::hint::black_box(&il);
    let after = "after the module was overwritten, which clCreateProgramWithIL allows";
    rig.urProgramBuild(rig.context, *program, Null)?.ok().during(after)?;
    runs_iota(rig, *program)
}

/// Junk gives `INVALID_BINARY`, or a program that fails to build.
#[case(urProgramCreateWithIL, Spec)]
fn junk_is_refused(rig: &Rig) -> CaseResult {
    require_spirv(rig)?;
    refuses_junk(rig, Code::ERROR_INVALID_BINARY, |junk, program| {
        rig.urProgramCreateWithIL(rig.context, junk, junk.len(), Null, program)
    })
}

/// It may be called from simultaneous threads.
#[case(urProgramCreateWithIL, Spec)]
fn simultaneous_calls(rig: &Rig) -> CaseResult {
    require_spirv(rig)?;
    let (cx, context, lowered) = (rig.cx, rig.context, rig.lower(standard::iota)?);
    threads::agree_once(|| cx.new_program(context, &lowered)?.release())
}

/// `IL` is the module that the program was created from.
#[case(urProgramGetInfo, Spec)]
fn il_is_the_module(rig: &Rig) -> CaseResult {
    require_spirv(rig)?;
    let lowered = rig.lower(standard::iota)?;
    let program = rig.new_program(rig.context, &lowered)?;
    let il = rig.bytes(*program, ur_program_info_t::IL)?;
    ensure_eq("the IL has another size than the module", lowered.bytes.len(), il.len())?;
    same_bytes("the IL is not the module", &lowered.bytes, &il)
}

/// `IL` is still that module after a build. The module is read no further than its length.
#[case(urProgramGetInfo, Spec)]
fn il_outlasts_a_build(rig: &Rig) -> CaseResult {
    require_spirv(rig)?;
    let (module, program) = (rig.at_an_edge(&rig.lower(standard::iota)?.bytes)?, Out::new());
    rig.urProgramCreateWithIL(rig.context, module, module.len(), Null, &program)?.ok()?;
    let program = rig.made(&program, "phProgram")?;
    rig.urProgramBuild(rig.context, *program, Null)?.ok()?;
    let il = rig.bytes(*program, ur_program_info_t::IL)?;
    ensure_eq("the IL has another size than the module", module.len(), il.len())?;
    same_bytes("the IL is not the module", module, &il)
}
