//! Build options, which an OpenCL adapter hands to its compiler.

use std::fs;

use urcts_api::ur_result_t as Code;
use urcts_target::outcome::{CaseResult, Harm, StepExt, ensure, ensure_eq, internal};

use crate::{
    compute::{
        features::newest_opencl_c,
        opencl_c::{build, defined, report},
    },
    fixtures::rig::Rig,
};

const IGNORED: &str = "a build option has no effect";

/// `-D` defines macros, as 1 or with a value, for that build alone.
#[case(Compute("compiler", "options"), Analogue)]
fn define(rig: &Rig) -> CaseResult {
    let body = "#if defined(ONE) && defined(SUM)\nout[0] = ONE; out[1] = SUM;\n#else\nout[0] = out[1] = 0;\n#endif";
    ensure_eq(IGNORED, vec![1, 42], report(rig, body, "-D ONE -DSUM=40+2", 2)?)?;
    ensure_eq("a build option outlasts its build", vec![0, 0], report(rig, body, "", 2)?)
}

/// `-I` adds folders to the search for headers, in the order given.
#[case(Compute("compiler", "options"), Analogue)]
fn include(rig: &Rig) -> CaseResult {
    let folder = |value: u32| {
        let folder = tempfile::tempdir()?;
        fs::write(folder.path().join("urcts.h"), format!("#define FOUND {value}\n"))
            .map(|()| folder)
    };
    let unwritable = |error| internal(format_args!("it cannot make a header: {error}"));
    let (first, second) = (folder(7).map_err(unwritable)?, folder(8).map_err(unwritable)?);
    let options = format!("-I {} -I {}", first.path().display(), second.path().display());
    let found = report(rig, "#include \"urcts.h\"\nout[0] = FOUND;", &options, 1);
    // The folders' names are random, and results must compare equal.
    let found = found.map_err(|mut stop| {
        stop.call = stop.call.map(|call| call.replace(&options, "-I FIRST -I SECOND"));
        stop
    });
    ensure_eq(IGNORED, vec![7], found?)
}

/// `-cl-std` chooses the language version, as `__OPENCL_C_VERSION__` shows.
#[case(Compute("compiler", "options"), Analogue)]
fn language_version(rig: &Rig) -> CaseResult {
    let body = "#ifdef __OPENCL_C_VERSION__\nout[0] = __OPENCL_C_VERSION__;\n#endif";
    ensure_eq(IGNORED, vec![120], report(rig, body, "-cl-std=CL1.2", 1)?)?;
    // That one is the default, and a later one never is.
    if let Some(newest) = newest_opencl_c(rig)? {
        let version = if newest == c"-cl-std=CL2.0" { 200 } else { 300 };
        ensure_eq(IGNORED, vec![version], report(rig, body, &newest.to_string_lossy(), 1)?)?;
    }
    let (_program, reply) = build(rig, "", "-cl-std=CL9.9")?;
    ensure(
        reply.code != Code::SUCCESS,
        "a language version that does not exist is accepted",
        "an error",
        reply.code,
    )
    .harming(Harm::WrongCode)
}

/// `__FAST_RELAXED_MATH__` is defined with `-cl-fast-relaxed-math`, and not without.
#[case(Compute("compiler", "options"), Analogue)]
fn fast_relaxed_math(rig: &Rig) -> CaseResult {
    let under = |options| defined(rig, &["__FAST_RELAXED_MATH__"], options);
    ensure_eq(IGNORED, [vec![false], vec![true]], [under("")?, under("-cl-fast-relaxed-math")?])
}

/// `-cl-single-precision-constant` makes a literal without a suffix a float.
#[case(Compute("compiler", "options"), Analogue)]
fn single_precision_constant(rig: &Rig) -> CaseResult {
    ensure_eq(
        IGNORED,
        vec![4],
        report(rig, "out[0] = sizeof(0.1);", "-cl-single-precision-constant", 1)?,
    )
}

/// Each optimization option of OpenCL 1.2 builds a kernel that still works.
#[case(Compute("compiler", "options"), Analogue)]
fn optimizations(rig: &Rig) -> CaseResult {
    let options = [
        "-cl-opt-disable",
        "-cl-mad-enable -cl-no-signed-zeros -cl-denorms-are-zero",
        "-cl-unsafe-math-optimizations -cl-finite-math-only -cl-kernel-arg-info",
    ];
    options.into_iter().try_for_each(|options| {
        let words =
            report(rig, "out[0] = (uint)((float)(out[0] >> 28) * 2.0f + 12.25f);", options, 1)?;
        ensure_eq("a result is wrong", vec![42], words)
            .harming(Harm::WrongData)
            .during(format_args!("with {options}"))
    })
}

/// An option that does not exist fails the build, as in `clBuildProgram`.
#[case(Compute("compiler", "options"), Analogue)]
fn unknown(rig: &Rig) -> CaseResult {
    let (_program, reply) = build(rig, "", "-urcts-no-such-option")?;
    ensure(
        reply.code != Code::SUCCESS,
        "an option that does not exist is accepted",
        "an error",
        reply.code,
    )
    .harming(Harm::WrongCode)
}
