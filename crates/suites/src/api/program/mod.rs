//! `api/program`.

mod binary;
mod build;
mod devices;
mod fixtures;
mod il;
mod info;
mod link;
mod metadata;
mod native;
mod options;
mod references;
mod specialization;
mod symbols;

use std::sync::atomic::{AtomicUsize, Ordering};

use urcts_target::{Reply, Word};

use crate::fixtures::{
    device_query::DeviceQuery,
    prelude::*,
    programs::runs_as_iota,
    rig::{program::Program, standard},
};

/// Sees that `program` has a working `iota`.
pub fn runs_iota(rig: &Rig, program: ur_program_handle_t) -> CaseResult {
    runs_as_iota(rig, *rig.new_kernel(program, c"iota")?)
}

/// A program of the case's own with only `iota`, not yet built.
fn unbuilt(rig: &Rig) -> Step<Program> {
    rig.new_program(rig.context, &rig.lower(standard::iota)?)
}

/// Runs `work` on two threads at once, since compilers are slow.
fn in_two_threads(work: impl Fn() -> CaseResult + Sync) -> CaseResult {
    let started = AtomicUsize::new(0);
    threads::at_once(|| if started.fetch_add(1, Ordering::Relaxed) < 2 { work() } else { Ok(()) })
        .map(drop)
        .during("beside another thread")
}

fn build_value<E: Enumeration + Word>(
    cx: &Cx,
    program: ur_program_handle_t,
    query: ur_program_build_info_t,
) -> Step<E> {
    let [value] = query.values(cx, program)?;
    Ok(cx.understand(value))
}

fn has_status(
    cx: &Cx,
    program: ur_program_handle_t,
    status: ur_program_build_status_t,
) -> CaseResult {
    let actual = build_value(cx, program, ur_program_build_info_t::STATUS)?;
    ensure_eq("the program has the wrong build status", status, actual)
}

/// Sees that `program` reports a successful step that left a binary of this type.
fn has_become(cx: &Cx, program: ur_program_handle_t, kind: ur_program_binary_type_t) -> CaseResult {
    let actual = build_value(cx, program, ur_program_build_info_t::BINARY_TYPE)?;
    ensure_eq("the program has the wrong binary type", kind, actual)?;
    cx.build_log(program)?;
    has_status(cx, program, ur_program_build_status_t::SUCCESS)
}

fn has_options(cx: &Cx, program: ur_program_handle_t, options: &std::ffi::CStr) -> CaseResult {
    let actual = ur_program_build_info_t::OPTIONS.text(cx, program)?;
    let message = "the program reports other options than it was given";
    ensure_eq(message, options.to_string_lossy().trim(), actual.trim())
}

/// Sees that junk is refused, at creation with `code` or else by the build: an adapter need not
/// look at it before.
fn refuses_junk(
    rig: &Rig,
    code: Code,
    create: impl FnOnce(&[u8], &Out<ur_program_handle_t>) -> Step<Reply>,
) -> CaseResult {
    // With a terminator, for drivers that take text.
    let (junk, program) = ([&b"not a program.. ".repeat(15)[..], &[0; 16]].concat(), Out::new());
    let reply = create(&junk, &program)?;
    if reply.code != Code::SUCCESS {
        return reply.returns(code, "junk is refused with the wrong code");
    }
    fixtures::fails(rig, *rig.made(&program, "phProgram")?)
}
