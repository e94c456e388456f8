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

use urcts_target::Reply;

use crate::fixtures::{
    device_query::DeviceQuery,
    prelude::*,
    programs::{build_value, has_become, has_status, runs_iota},
    rig::{program::Program, standard},
};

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
