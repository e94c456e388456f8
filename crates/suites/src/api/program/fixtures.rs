//! What the cases of programs share.

use std::ffi::CStr;

use urcts_target::{Fenced, Reply};

use super::has_status;
use crate::fixtures::prelude::{ur_program_info_t as Info, *};

/// The binary of a program that has one device.
pub fn binary(cx: &Cx, program: ur_program_handle_t) -> Step<Vec<u8>> {
    let size: usize = cx.get(program, ur_program_info_t::BINARY_SIZES)?;
    let plausible = (1..1 << 28).contains(&size);
    ensure(plausible, "the size of the binary is absurd", "1 byte to 256 MiB", size)?;
    // Two fills tell an unwritten byte from one that happens to equal a fill.
    let [first, second] = [Fenced::FILL, !Fenced::FILL].map(|fill| {
        let binary = Fenced::new(size, fill);
        let pointers = Fenced::holding(&binary.at(0).addr().to_ne_bytes());
        cx.urProgramGetInfo(program, ur_program_info_t::BINARIES, pointers.len(), &pointers, Null)?
            .ok()?;
        binary.checked_bytes()
    });
    let (first, second) = (first?, second?);
    let unwritten = first.last() == Some(&Fenced::FILL) && second.last() == Some(&!Fenced::FILL);
    ensure(!unwritten, "the binary is shorter than its size", "a written last byte", "none")?;
    Ok(first)
}

/// Sees that `program` has the rig's context and device.
pub fn belongs_to(rig: &Rig, program: ur_program_handle_t) -> CaseResult {
    let context = rig.get(program, Info::CONTEXT)?;
    listing::same("the program reports another context", &[rig.context], &[context])?;
    let count = rig.number(program, Info::NUM_DEVICES)?;
    ensure_eq("the program has another number of devices", 1, count)?;
    let devices = rig.array(program, Info::DEVICES)?;
    listing::same("the program lists other devices than its context", &[rig.device], &devices)
}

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

/// Sees that `program` fails to build, and says so afterwards.
pub fn fails(rig: &Rig, program: ur_program_handle_t) -> CaseResult {
    let message = "a program that cannot be built does not give a build failure";
    rig.urProgramBuild(rig.context, program, Null)?
        .returns(Code::ERROR_PROGRAM_BUILD_FAILURE, message)?;
    rig.build_log(program)?;
    has_status(rig, program, ur_program_build_status_t::ERROR)
}
