//! Building in one step, and the build info.

use std::ffi::CStr;

use urcts_kernel::{Error, Module, Type};
use urcts_target::Reply;

use super::{has_become, has_options, has_status, in_two_threads, runs_iota, unbuilt};
use crate::fixtures::{
    partition::sub_devices,
    prelude::*,
    rig::{
        program::{Language, Lowered},
        standard,
    },
};

/// Options are the adapter's own. This one is harmless to most.
pub const OPTION: &CStr = c"-DURCTS=1";

/// A skip if a step refuses its option, since the spec names none that an adapter must take.
pub fn takes_option(reply: &Reply) -> CaseResult {
    let refusals = [
        Code::ERROR_PROGRAM_BUILD_FAILURE,
        Code::ERROR_PROGRAM_LINK_FAILURE,
        Code::ERROR_INVALID_VALUE,
    ];
    require(
        !refusals.contains(&reply.code),
        Optional,
        "the adapter takes none of the suite's options",
    )?;
    reply.ok()
}

/// `iota`, by way of a function that another module must export.
pub fn importer(module: &mut Module, _: Language) -> Result<(), Error> {
    let sum = module.import("imported_sum", &[Type::U32, Type::U32], Type::U32)?;
    module.kernel("iota", |k| {
        let (out, first) = (k.parameter(Type::U32.global()), k.parameter(Type::U32));
        let i = k.global_id(0);
        out.store(i, k.call(&sum, &[first, i.convert(Type::U32)]));
    })
}

/// Sees that `program` fails to build, and says so afterwards.
pub fn fails(rig: &Rig, program: ur_program_handle_t) -> CaseResult {
    let message = "a program that cannot be built does not give a build failure";
    rig.urProgramBuild(rig.context, program, Null)?
        .returns(Code::ERROR_PROGRAM_BUILD_FAILURE, message)?;
    rig.build_log(program)?;
    has_status(rig, program, ur_program_build_status_t::ERROR)
}

/// It leaves an executable that runs, with a status of success and no options.
#[case(urProgramBuild, Spec)]
fn makes_an_executable(rig: &Rig) -> CaseResult {
    let program = unbuilt(rig)?;
    rig.urProgramBuild(rig.context, *program, Null)?.ok()?;
    runs_iota(rig, *program)?;
    has_options(rig, *program, c"")?;
    has_become(rig, *program, ur_program_binary_type_t::EXECUTABLE)
}

/// The build info has the options.
#[case(urProgramBuild, Spec)]
fn keeps_its_options(rig: &Rig) -> CaseResult {
    let program = unbuilt(rig)?;
    takes_option(&rig.urProgramBuild(rig.context, *program, OPTION)?)?;
    has_options(rig, *program, OPTION)
}

/// A program that calls a function that nothing defines gives
/// `PROGRAM_BUILD_FAILURE`, a status of error and a log.
#[case(urProgramBuild, Spec)]
fn reports_a_failure(rig: &Rig) -> CaseResult {
    let lowered = match rig.language()? {
        Language::OpenClC => Lowered::opencl_c("kernel void iota() { undefined(); }"),
        _ => rig.lower(importer)?,
    };
    fails(rig, *rig.new_program(rig.context, &lowered)?)
}

/// Simultaneous threads may build programs.
#[case(urProgramBuild, Spec)]
fn simultaneous_calls(rig: &Rig) -> CaseResult {
    let (cx, context, lowered) = (rig.cx, rig.context, rig.lower(standard::iota)?);
    in_two_threads(|| {
        let program = cx.built_program(context, &lowered)?;
        cx.new_kernel(*program, c"iota")?.release()
    })
}

/// As with `clGetProgramBuildInfo`, a new program has no status, no options
/// and an empty log, whatever its memory held before.
#[case(urProgramGetBuildInfo, Analogue)]
fn is_empty_before_a_build(rig: &Rig) -> CaseResult {
    let lowered = rig.lower(standard::iota)?;
    for _ in 0..4 {
        // Freed memory full of text, for an adapter that would measure an uninitialized log.
        let litter: Vec<_> = (4..17).flat_map(|bits| vec![vec![b'x'; 1 << bits]; 4]).collect();
        drop(std::hint::black_box(litter));
        let program = rig.new_program(rig.context, &lowered)?;
        let log = rig.build_log(*program)?;
        ensure_eq("the log before a build is not empty, as OpenCL's is", "", &log)?;
        has_options(rig, *program, c"")?;
        has_status(rig, *program, ur_program_build_status_t::NONE)?;
    }
    Ok(())
}

/// In a context of sub-devices, it leaves an executable for each of them.
#[case(urProgramBuild, Spec)]
fn for_each_sub_device(cx: &Cx) -> CaseResult {
    let parts = sub_devices(cx, cx.device)?;
    let lowered = cx.lower(standard::iota)?;
    // A binary is given for one device only.
    let count = if matches!(lowered.language, Language::Compiled(_)) { 1 } else { 2 };
    let devices: Vec<_> = parts.iter().take(count).map(|part| **part).collect();
    let context = cx.new_context(&devices)?;
    let program = Cx { device: devices[0], ..*cx }.built_program(*context, &lowered)?;
    let listed = cx.number(*program, ur_program_info_t::NUM_DEVICES)?;
    ensure_eq("the program has another number of devices", devices.len() as u64, listed)?;
    devices.into_iter().try_for_each(|device| {
        runs_iota(&Rig::in_context(&Cx { device, ..*cx }, *context)?, *program)
    })
}

/// The handle starts with a pointer to the adapter's `ur_dditable_t`. No text says so, but
/// upstream's loader dispatches through it.
#[case(urProgramBuild, Inference)]
fn can_be_dispatched(rig: &Rig) -> CaseResult {
    rig.can_dispatch(*crate::fixtures::programs::executable(rig)?)
}
