//! Compiling and linking.

use std::ffi::CStr;

use super::{
    fixtures::{OPTION, takes_option},
    has_become, has_options, in_two_threads, runs_iota, unbuilt,
};
use crate::fixtures::{
    prelude::{ur_program_binary_type_t as Kind, *},
    programs::{
        compiled, doubtful_object, exporter, importer, is_what_a_failed_link_leaves, linked,
        object, require_linker, require_spirv,
    },
    rig::standard,
};

/// It leaves a compiled object, with a status of success.
#[case(urProgramCompile, Spec)]
fn makes_an_object(rig: &Rig) -> CaseResult {
    has_become(rig, *object(rig, standard::iota)?, Kind::COMPILED_OBJECT)
}

/// The build info has the options.
#[case(urProgramCompile, Spec)]
fn keeps_its_options(rig: &Rig) -> CaseResult {
    require_linker(rig)?;
    let program = unbuilt(rig)?;
    takes_option(&rig.urProgramCompile(rig.context, *program, OPTION)?)?;
    has_options(rig, *program, OPTION)
}

/// Simultaneous threads may compile programs.
#[case(urProgramCompile, Spec)]
fn simultaneous_calls(rig: &Rig) -> CaseResult {
    require_linker(rig)?;
    let (cx, context, lowered) = (rig.cx, rig.context, rig.lower(standard::iota)?);
    in_two_threads(|| compiled(&cx, context, &lowered)?.release())
}

/// One object gives a new executable, which runs after the object is released.
#[case(urProgramLink, Spec)]
fn makes_an_executable(rig: &Rig) -> CaseResult {
    let object = object(rig, standard::iota)?;
    let program = linked(rig, rig.context, &[*object])?;
    object.release()?;
    runs_iota(rig, *program)?;
    super::fixtures::belongs_to(rig, *program)?;
    has_become(rig, *program, Kind::EXECUTABLE)
}

/// The executable has the kernels of all its objects.
#[case(urProgramLink, Spec)]
fn joins_kernels(rig: &Rig) -> CaseResult {
    let other = object(rig, |module, _| module.kernel("other", |_| ()))?;
    let iota = object(rig, standard::iota)?;
    let program = linked(rig, rig.context, &[*other, *iota])?;
    rig.new_kernel(*program, c"other")?;
    runs_iota(rig, *program)
}

/// A kernel calls a function that another object exports.
#[case(urProgramLink, Spec)]
fn resolves_imports(rig: &Rig) -> CaseResult {
    require_spirv(rig)?;
    let exporter = object(rig, exporter)?;
    let importer = object(rig, importer)?;
    runs_iota(rig, *linked(rig, rig.context, &[*importer, *exporter])?)
}

/// An import that nothing exports gives `PROGRAM_LINK_FAILURE`, and either null or
/// a program that has a log.
#[case(urProgramLink, Spec)]
fn reports_a_failure(rig: &Rig) -> CaseResult {
    require_spirv(rig)?;
    let (object, program) = (object(rig, importer)?, Out::<ur_program_handle_t>::new());
    let reply = rig.urProgramLink(rig.context, 1, &[*object][..], Null, &program)?;
    let failure = Code::ERROR_PROGRAM_LINK_FAILURE;
    if reply.code != failure {
        return Err(reply.miscoded("an unresolved import does not give a link failure", failure));
    }
    is_what_a_failed_link_leaves(rig, &program)
}

/// Where it fails on a device without a linker, it gives either null or a program that has a log.
#[case(urProgramLink, Spec)]
fn fails_without_a_linker(rig: &Rig) -> CaseResult {
    let has_linker = rig.advertises(ur_device_info_t::LINKER_AVAILABLE)?;
    require(!has_linker, NotApplicable, "the device has a linker")?;
    let (object, program) = (doubtful_object(rig)?, Out::new());
    let reply = rig.urProgramLink(rig.context, 1, &[*object][..], Null, &program)?;
    require(reply.code != Code::SUCCESS, NotApplicable, "the adapter links all the same")?;
    is_what_a_failed_link_leaves(rig, &program)
}

/// The executable's build info has the options.
#[case(urProgramLink, Spec)]
fn passes_on_its_options(rig: &Rig) -> CaseResult {
    const OPTION: &CStr = c"-cl-denorms-are-zero";
    let (object, program) = (object(rig, standard::iota)?, Out::new());
    takes_option(&rig.urProgramLink(rig.context, 1, &[*object][..], OPTION, &program)?)?;
    has_options(rig, *rig.made(&program, "phProgram")?, OPTION)
}

/// Simultaneous threads may link one object.
#[case(urProgramLink, Spec)]
fn simultaneous_links(rig: &Rig) -> CaseResult {
    let object = object(rig, standard::iota)?;
    let (cx, context, objects) = (rig.cx, rig.context, [*object]);
    in_two_threads(|| cx.new_kernel(*linked(&cx, context, &objects)?, c"iota").map(drop))
}

/// The handle starts with a pointer to the adapter's `ur_dditable_t`. No text says so, but
/// upstream's loader dispatches through it.
#[case(urProgramLink, Inference)]
fn can_be_dispatched(rig: &Rig) -> CaseResult {
    let object = object(rig, standard::iota)?;
    rig.can_dispatch(*linked(rig, rig.context, &[*object])?)
}
