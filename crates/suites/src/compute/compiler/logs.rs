//! What a compiler has to say reaches the caller.

use urcts_api::ur_result_t as Code;
use urcts_target::outcome::{CaseResult, Optional, ensure, require};

use crate::{compute::opencl_c::build, fixtures::rig::Rig};

const MARK: &str = "urcts_was_here";

fn fails_with_the_mark(rig: &Rig, body: &str, options: &str) -> CaseResult {
    let (program, reply) = build(rig, body, options)?;
    reply.returns(
        Code::ERROR_PROGRAM_BUILD_FAILURE,
        "a program that cannot be built does not give a build failure",
    )?;
    let log = rig.build_log(*program)?;
    ensure(log.contains(MARK), "the build log lacks the compiler's message", MARK, log)
}

/// `#error` fails the build, and C requires its text in the diagnostic.
#[case(Compute("compiler", "logs"), Language)]
fn error_directive(rig: &Rig) -> CaseResult {
    fails_with_the_mark(rig, &format!("#error {MARK}"), "")
}

/// A syntax error fails the build with a log, and the next program's log is its own.
#[case(Compute("compiler", "logs"), Language)]
fn syntax_error(rig: &Rig) -> CaseResult {
    fails_with_the_mark(rig, &format!("#error {MARK}"), "")?;
    let (program, reply) = build(rig, "out[0] = = 1;", "")?;
    reply.returns(
        Code::ERROR_PROGRAM_BUILD_FAILURE,
        "a program that cannot be built does not give a build failure",
    )?;
    let log = rig.build_log(*program)?;
    ensure(
        !log.trim().is_empty() && !log.contains(MARK),
        "the build log lacks the compiler's message",
        "this program's error",
        log,
    )
}

/// A warning does not fail the build. If it is logged, `-w` silences it and `-Werror`
/// makes it an error.
#[case(Compute("compiler", "logs"), Analogue)]
fn warnings(rig: &Rig) -> CaseResult {
    let body = format!("#warning {MARK}\nout[0] = 1;");
    let log = |options| {
        let (program, reply) = build(rig, &body, options)?;
        rig.built(*program, &reply).and_then(|()| rig.build_log(*program))
    };
    require(log("")?.contains(MARK), Optional, "the device has no warnings in its logs")?;
    let silenced = log("-w")?;
    ensure(!silenced.contains(MARK), "a build option has no effect", "no warning", silenced)?;
    fails_with_the_mark(rig, &body, "-Werror")
}
