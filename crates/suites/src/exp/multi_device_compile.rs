//! Building, compiling and linking for some of a context's devices.

use ur_program_binary_type_t as Kind;

use super::prelude::*;
use crate::fixtures::{
    pair::Pair,
    programs::{
        doubtful_object, exporter, has_become, importer, is_what_a_failed_link_leaves,
        require_spirv, runs_iota,
    },
    rig::{
        program::{Describe, Program},
        standard::iota,
    },
};

#[distributed_slice(FEATURES)]
static FEATURE: Feature = Feature {
    callable: All,
    object,
    spending: &["urProgramBuildExp", "urProgramCompileExp"],
    ..Feature::new(
        "exp_multi_device_compile",
        &[
            (COMPILER, Named(&["urProgramCompileExp"])),
            (LINKER, Named(&["urProgramLinkExp"])),
            (queried("multi-device compilation", Info::MULTI_DEVICE_COMPILE_SUPPORT_EXP), All),
        ],
    )
};

fn object(_: &mut ValidCalls<'_>, param: HandleParam<'_>) -> Step<Option<&'static Object>> {
    Ok(match (param.type_name, param.function) {
        ("ur_program_handle_t", "urProgramBuildExp" | "urProgramCompileExp") => {
            Some(&objects::UNBUILT)
        }
        ("ur_program_handle_t", "urProgramLinkExp") => Some(&objects::COMPILED),
        _ => None,
    })
}

const PLAIN: ur_exp_program_flags_t = ur_exp_program_flags_t(0);

fn unbuilt(rig: &Rig, describe: Describe) -> Step<Program> {
    rig.new_program(rig.context, &rig.lower(describe)?)
}

fn build(rig: &Rig, program: ur_program_handle_t, devices: &[ur_device_handle_t]) -> CaseResult {
    rig.built(program, &rig.urProgramBuildExp(program, devices.len() as u32, devices, PLAIN, Null)?)
}

fn compiled(rig: &Rig, describe: Describe, devices: &[ur_device_handle_t]) -> Step<Program> {
    rig.require_for("urProgramCompileExp")?;
    let program = unbuilt(rig, describe)?;
    rig.urProgramCompileExp(*program, devices.len() as u32, devices, PLAIN, Null)?.ok()?;
    Ok(program)
}

/// An executable of two objects, of which one calls the other.
fn linked(rig: &Rig, devices: &[ur_device_handle_t]) -> Step<Program> {
    rig.require_for("urProgramLinkExp")?;
    require_spirv(rig)?;
    let (objects, out) =
        ([compiled(rig, importer, devices)?, compiled(rig, exporter, devices)?], Out::new());
    let (count, objects) = (devices.len() as u32, objects.each_ref().map(|it| **it));
    rig.urProgramLinkExp(rig.context, count, devices, PLAIN, 2, &objects[..], Null, &out)?.ok()?;
    rig.made(&out, "phProgram")
}

fn is_executable(rig: &Rig, program: ur_program_handle_t) -> CaseResult {
    runs_iota(rig, program)?;
    has_become(rig, program, Kind::EXECUTABLE)
}

/// Two devices, which both take one module.
fn pair<'a>(cx: &'a Cx, function: &str) -> Step<(Pair<'a>, [ur_device_handle_t; 2])> {
    cx.require_for(function)?;
    let pair = Pair::new(cx)?;
    pair.on_each(|rig| require_spirv(rig))?;
    let devices = pair.rigs.each_ref().map(|rig| rig.device);
    Ok((pair, devices))
}

/// It leaves an executable, whose kernel runs.
#[case(urProgramBuildExp, Spec)]
fn builds_an_executable(rig: &Rig) -> CaseResult {
    rig.require_for("urProgramBuildExp")?;
    let program = unbuilt(rig, iota)?;
    build(rig, *program, &[rig.device])?;
    is_executable(rig, *program)
}

/// In a context of two devices, it builds for the second alone, and for both.
#[case(urProgramBuildExp, Spec)]
fn builds_for_its_devices(cx: &Cx) -> CaseResult {
    let (pair, devices) = pair(cx, "urProgramBuildExp")?;
    let [first, second] = &pair.rigs;
    let (one, both) = (unbuilt(second, iota)?, unbuilt(first, iota)?);
    build(second, *one, &devices[1..])?;
    is_executable(second, *one).during("for a context's second device alone")?;
    build(first, *both, &devices)?;
    pair.on_each(|rig| is_executable(rig, *both))
}

/// It leaves a compiled object.
#[case(urProgramCompileExp, Spec)]
fn compiles_an_object(rig: &Rig) -> CaseResult {
    has_become(rig, *compiled(rig, iota, &[rig.device])?, Kind::COMPILED_OBJECT)
}

/// It makes an executable in which a kernel calls a function of another object.
#[case(urProgramLinkExp, Spec)]
fn links_objects(rig: &Rig) -> CaseResult {
    is_executable(rig, *linked(rig, &[rig.device])?)
}

/// An import that nothing exports gives `PROGRAM_LINK_FAILURE`. That failure, or the refusal of a device
/// without the function, gives either null or a program that has a log.
#[case(urProgramLinkExp, Spec)]
fn reports_a_failure(rig: &Rig) -> CaseResult {
    let is_advertised = rig.require_for("urProgramLinkExp").unless_skipped()?.is_some();
    let (devices, program) = (&[rig.device][..], Out::new());
    let object = match is_advertised {
        true => require_spirv(rig).and_then(|()| compiled(rig, importer, devices)),
        false => doubtful_object(rig),
    }?;
    let objects = &[*object][..];
    let reply = rig.urProgramLinkExp(rig.context, 1, devices, PLAIN, 1, objects, Null, &program)?;
    let failure = Code::ERROR_PROGRAM_LINK_FAILURE;
    if is_advertised && reply.code != failure {
        return Err(reply.miscoded("an unresolved import does not give a link failure", failure));
    }
    require(reply.code != Code::SUCCESS, NotApplicable, "the adapter links all the same")?;
    is_what_a_failed_link_leaves(rig, &program)
}

/// In a context of two devices, it links for the second alone, and for both.
#[case(urProgramLinkExp, Spec)]
fn links_for_its_devices(cx: &Cx) -> CaseResult {
    let (pair, devices) = pair(cx, "urProgramLinkExp")?;
    let [first, second] = &pair.rigs;
    is_executable(second, *linked(second, &devices[1..])?)
        .during("for a context's second device alone")?;
    let both = linked(first, &devices)?;
    pair.on_each(|rig| is_executable(rig, *both))
}
