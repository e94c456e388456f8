//! Building in one step, and the build info.

use urcts_kernel::rtc::Vendor;

use super::{
    fixtures::{OPTION, fails, takes_option},
    has_become, has_options, has_status, in_two_threads, runs_iota, unbuilt,
};
use crate::declare::{Catalogue, Ground, Heading, Setting};
use crate::fixtures::{
    answers,
    device_query::DeviceQuery,
    partition::sub_devices,
    prelude::*,
    programs::importer,
    programs::object,
    rig::{
        program::{Language, Lowered},
        standard,
    },
};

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
        Language::Compiled(Vendor::Nvidia) => {
            // NVRTC would refuse such a call itself, so it is added to the PTX.
            let mut lowered = rig.lower(standard::iota)?;
            lowered.bytes.retain(|&byte| byte != 0);
            lowered.bytes.extend(
                c"\n.extern .func urcts_undefined();\n\
                .visible .entry urcts_caller() { call.uni urcts_undefined; ret; }\n"
                    .to_bytes_with_nul(),
            );
            lowered
        }
        Language::HostFunctions | Language::Custom(_) => {
            return Err(skip(NotApplicable, "the binary is linked before the adapter gets it"));
        }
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

#[cases]
fn is_legal_in_each_state(catalogue: &mut Catalogue<'_>) {
    use ur_program_build_info_t as Query;
    for query in [Query::STATUS, Query::OPTIONS, Query::LOG, Query::BINARY_TYPE] {
        let name = &format!("in_each_state.{}", query.name().unwrap_or_default());
        let description =
            "Before a build, and after a compilation, an answer is a legal value of its type.";
        let case = move |rig: &Rig| {
            let is_legal = |program| answers::is_legal_if_given(&query.call(rig, program)?);
            is_legal(*unbuilt(rig)?).during("before a build")?;
            let object = object(rig, standard::iota).unless_skipped()?;
            object.map_or(Ok(()), |it| is_legal(*it)).during("after a compilation")
        };
        let heading = Heading { name, description, ground: Ground::Spec };
        catalogue.add_api(Query::FUNCTION, heading, Rig::body(Box::new(case)));
    }
}

/// In a context of sub-devices, it leaves an executable for each of them.
#[case(urProgramBuild, Spec)]
fn for_each_sub_device(cx: &Cx) -> CaseResult {
    let parts = sub_devices(cx, cx.device)?;
    let lowered = cx.lower(standard::iota)?;
    // A binary is given for one device only.
    let count = if lowered.language.is_binary() { 1 } else { 2 };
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
