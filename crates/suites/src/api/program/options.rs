//! Option strings that an adapter has no reason to know.

use std::ffi::CStr;

use urcts_target::Reply;

use super::{runs_iota, unbuilt};
use crate::fixtures::{
    prelude::*,
    programs::{linked, object, require_linker},
    rig::standard,
};

/// An unknown option, one that lacks its operand, and none at all.
const OPTIONS: [&CStr; 3] = [c"-urcts-no-such-option", c"-D", c""];

/// Tries each string in `step`. A refusal must have one of the function's codes, or `INVALID_VALUE`,
/// which is the spec's code for any bad argument.
fn with_each(rig: &Rig, step: impl Fn(&CStr) -> Step<Reply>) -> CaseResult {
    OPTIONS.into_iter().try_for_each(|options| {
        let reply = step(options)?;
        let codes = &rig.declared(reply.function)?.0.codes;
        if options.is_empty() {
            reply.ok().during("with empty options")
        } else if [Code::SUCCESS, Code::ERROR_INVALID_VALUE].contains(&reply.code)
            || codes.iter().any(|it| Some(&**it) == reply.code.name())
        {
            Ok(())
        } else {
            let message = "a bad option is refused with a code that the function does not have";
            Err(reply.miscoded(message, "a failure to build or link, or another of its codes"))
        }
    })
}

/// A bad option is ignored, and the program runs, or else it is refused with one of the function's codes.
#[case(urProgramBuild, Spec)]
fn survives_bad_options(rig: &Rig) -> CaseResult {
    with_each(rig, |options| {
        let program = unbuilt(rig)?;
        let reply = rig.urProgramBuild(rig.context, *program, options)?;
        if reply.code == Code::SUCCESS {
            runs_iota(rig, *program)?;
        }
        Ok(reply)
    })
}

/// A bad option is ignored, and the object links, or else it is refused with one of the function's codes.
#[case(urProgramCompile, Spec)]
fn compiles_with_bad_options(rig: &Rig) -> CaseResult {
    require_linker(rig)?;
    with_each(rig, |options| {
        let program = unbuilt(rig)?;
        let reply = rig.urProgramCompile(rig.context, *program, options)?;
        if reply.code == Code::SUCCESS {
            linked(rig, rig.context, &[*program])?;
        }
        Ok(reply)
    })
}

/// A bad option is ignored, and the program runs, or else it is refused with one of the function's codes.
#[case(urProgramLink, Spec)]
fn links_with_bad_options(rig: &Rig) -> CaseResult {
    let object = object(rig, standard::iota)?;
    with_each(rig, |options| {
        let out = Out::<ur_program_handle_t>::new();
        let reply = rig.urProgramLink(rig.context, 1, &[*object][..], options, &out)?;
        if reply.code == Code::SUCCESS {
            runs_iota(rig, *rig.made(&out, "phProgram")?)?;
        } else if let Some(with_a_log) = out.elements()[0].filter(|it| !it.0.is_null()) {
            rig.own(with_a_log).release()?;
        }
        Ok(reply)
    })
}
