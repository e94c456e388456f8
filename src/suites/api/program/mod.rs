//! `api/program`.

pub mod binary;
pub mod build;
pub mod il;
pub mod info;
pub mod link;
pub mod metadata;
pub mod native;
pub mod references;
pub mod specialization;
pub mod symbols;

use std::sync::atomic::{AtomicUsize, Ordering};

use super::{kernel::runs_as_iota, prelude::*};
use crate::{
    suites::{
        info::DeviceQuery,
        rig::{
            program::{Language, Program},
            standard,
        },
    },
    target::{Reply, Word},
};

/// Sees that `program` has a working `iota`.
pub fn runs_iota(rig: &Rig, program: ur_program_handle_t) -> Verdict {
    runs_as_iota(rig, *rig.new_kernel(program, c"iota")?)
}

/// A program of the case's own with only `iota`, not yet built.
fn unbuilt(rig: &Rig) -> Step<Program> {
    rig.new_program(rig.context, &rig.lower(standard::iota)?)
}

/// A program of the case's own with only `iota`.
pub fn executable(rig: &Rig) -> Step<Program> {
    rig.built_program(rig.context, &rig.lower(standard::iota)?)
}

/// Runs `work` on two threads at once, since compilers are slow.
fn in_two_threads(work: impl Fn() -> Verdict + Sync) -> Verdict {
    let started = AtomicUsize::new(0);
    threads::at_once(|| if started.fetch_add(1, Ordering::Relaxed) < 2 { work() } else { Ok(()) })
        .map(drop)
        .during("beside another thread")
}

pub fn require_spirv(cx: &Cx) -> Verdict {
    require(cx.language()? == Language::SpirV, Optional, "the device has no SPIR-V")
}

fn build_value<E: Enumeration + Word>(
    cx: &Cx,
    program: ur_program_handle_t,
    query: ur_program_build_info_t,
) -> Step<E> {
    let [value] = query.values(cx, program)?;
    Ok(cx.understand(value))
}

fn has_status(cx: &Cx, program: ur_program_handle_t, status: ur_program_build_status_t) -> Verdict {
    let actual = build_value(cx, program, ur_program_build_info_t::STATUS)?;
    ensure_eq("the program has the wrong build status", status, actual)
}

/// Sees that `program` reports a successful step that left a binary of this type.
fn has_become(cx: &Cx, program: ur_program_handle_t, kind: ur_program_binary_type_t) -> Verdict {
    let actual = build_value(cx, program, ur_program_build_info_t::BINARY_TYPE)?;
    ensure_eq("the program has the wrong binary type", kind, actual)?;
    cx.build_log(program)?;
    has_status(cx, program, ur_program_build_status_t::SUCCESS)
}

fn has_options(cx: &Cx, program: ur_program_handle_t, options: &std::ffi::CStr) -> Verdict {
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
) -> Verdict {
    // With a terminator, for drivers that take text.
    let (junk, program) = ([&b"not a program.. ".repeat(15)[..], &[0; 16]].concat(), Out::new());
    let reply = create(&junk, &program)?;
    if reply.code != Code::SUCCESS {
        return reply.returns(code, "junk is refused with the wrong code");
    }
    build::fails(rig, *rig.made(&program, "phProgram")?)
}
