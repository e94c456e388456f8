//! Pointers to a program's functions and variables.

use std::ffi::{CStr, c_void};

use urcts_target::Reply;

use super::unbuilt;
use crate::fixtures::{
    prelude::*,
    rig::{host, standard::STANDARD},
};

fn look_up(cx: &Cx, program: ur_program_handle_t, name: &CStr) -> Step<(Reply, Out<*mut c_void>)> {
    let pointer = Out::new();
    let reply = cx.urProgramGetFunctionPointer(cx.device, program, name, &pointer)?;
    let unsupported = reply.code == Code::ERROR_UNSUPPORTED_FEATURE;
    require(!unsupported, Optional, "urProgramGetFunctionPointer is unsupported")?;
    Ok((reply, pointer))
}

/// `None` if the function has no address.
fn address(cx: &Cx, program: ur_program_handle_t, name: &CStr) -> Step<Option<usize>> {
    let (reply, pointer) = look_up(cx, program, name)?;
    if reply.code == Code::ERROR_FUNCTION_ADDRESS_NOT_AVAILABLE {
        return Ok(None);
    }
    reply.ok()?;
    Ok(Some(host::address(&pointer, "ppFunctionPointer")?.addr()))
}

/// Each kernel has an address of its own, or is known to have none.
#[case(urProgramGetFunctionPointer, Spec)]
fn finds_kernels(rig: &Rig) -> CaseResult {
    let program = rig.program(&STANDARD)?;
    let (iota, add) = (address(rig, program, c"iota")?, address(rig, program, c"add")?);
    ensure(iota.is_none() || iota != add, "two functions have one address", "two", "one")
}

/// A name that the program lacks gives `INVALID_KERNEL_NAME`.
#[case(urProgramGetFunctionPointer, Spec)]
fn unknown_name(rig: &Rig) -> CaseResult {
    [c"absent", c"iot", c"iotas"].into_iter().try_for_each(|name| {
        let (reply, _) = look_up(rig, rig.program(&STANDARD)?, name)?;
        reply.returns(Code::ERROR_INVALID_KERNEL_NAME, "an unknown name is not refused as one")
    })
}

/// A program that is not built gives `INVALID_PROGRAM_EXECUTABLE`.
#[case(urProgramGetFunctionPointer, Spec)]
fn unbuilt_program(rig: &Rig) -> CaseResult {
    let (reply, _) = look_up(rig, *unbuilt(rig)?, c"iota")?;
    reply
        .returns(Code::ERROR_INVALID_PROGRAM_EXECUTABLE, "an unbuilt program is not refused as one")
}

/// It may be called from simultaneous threads.
#[case(urProgramGetFunctionPointer, Spec)]
fn simultaneous_calls(rig: &Rig) -> CaseResult {
    let (cx, program) = (rig.cx, rig.program(&STANDARD)?);
    threads::agree(|| Ok(address(&cx, program, c"iota")?.is_some()))
}

/// A name that the program lacks gives `INVALID_VALUE`.
#[case(urProgramGetGlobalVariablePointer, Spec)]
fn unknown_variable(rig: &Rig) -> CaseResult {
    let supported = rig.number(rig.device, ur_device_info_t::GLOBAL_VARIABLE_SUPPORT)? != 0;
    require(supported, Optional, "the device has no global variables")?;
    let (program, size, pointer) = (rig.program(&STANDARD)?, Out::new(), Out::new());
    rig.urProgramGetGlobalVariablePointer(rig.device, program, c"absent", &size, &pointer)?
        .returns(Code::ERROR_INVALID_VALUE, "an unknown name is not refused as one")
}
