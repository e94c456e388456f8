//! Linking programs that are already built.

use super::prelude::*;
use crate::fixtures::{
    programs::{executable, exporter, importer, require_spirv, runs_iota},
    rig::program::{Describe, Program},
};

#[distributed_slice(FEATURES)]
static FEATURE: Feature = Feature {
    callable: All,
    object,
    ..Feature::new(
        "exp_dynamic_link",
        &[(queried("dynamic linking", Info::DYNAMIC_LINK_SUPPORT_EXP), All)],
    )
};

/// No other case has it.
static BUILT: Object = Object(|calls| {
    let program = executable(calls.rig()?)?;
    Ok(calls.adopt(program))
});

fn object(calls: &mut ValidCalls<'_>, param: HandleParam<'_>) -> Step<Option<&'static Object>> {
    let is_own = (param.function, param.name) == ("urProgramDynamicLinkExp", "phPrograms");
    Ok((is_own && calls.cx.advertises(Info::DYNAMIC_LINK_SUPPORT_EXP)?).then_some(&BUILT))
}

/// A program that is built, and whose imports are still open.
fn unresolved(rig: &Rig, describe: Describe) -> Step<Program> {
    rig.require_for("urProgramDynamicLinkExp")?;
    rig.require_for("urProgramBuildExp")?;
    require_spirv(rig)?;
    let (program, flags) = (
        rig.new_program(rig.context, &rig.lower(describe)?)?,
        ur_exp_program_flags_t::ALLOW_UNRESOLVED_SYMBOLS,
    );
    rig.built(*program, &rig.urProgramBuildExp(*program, 1, &[rig.device][..], flags, Null)?)?;
    Ok(program)
}

/// A kernel of one program then calls a function of another, in whichever order they are listed.
#[case(urProgramDynamicLinkExp, Spec)]
fn resolves_built_programs(rig: &Rig) -> CaseResult {
    [0, 1].into_iter().try_for_each(|place| {
        let (caller, callee) = (unresolved(rig, importer)?, unresolved(rig, exporter)?);
        let mut programs = [*callee; 2];
        programs[place] = *caller;
        rig.urProgramDynamicLinkExp(rig.context, 2, &programs[..])?.ok()?;
        runs_iota(rig, *caller)
    })
}

/// An import that none of the programs exports gives `PROGRAM_LINK_FAILURE`.
#[case(urProgramDynamicLinkExp, Spec)]
fn reports_an_open_import(rig: &Rig) -> CaseResult {
    let caller = unresolved(rig, importer)?;
    let reply = rig.urProgramDynamicLinkExp(rig.context, 1, &[*caller][..])?;
    reply.returns(
        Code::ERROR_PROGRAM_LINK_FAILURE,
        "an unresolved import does not give a link failure",
    )
}
