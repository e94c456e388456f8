//! A program's binaries, and programs from them.

use urcts_target::Reply;

use super::{build_value, fixtures::binary, has_become, refuses_junk, runs_iota};
use crate::fixtures::{
    prelude::*,
    programs::{linked, object},
    rig::{
        host,
        program::{Language, Program},
        standard::STANDARD,
    },
};

fn request(
    cx: &Cx,
    context: ur_context_handle_t,
    (start, length): (*const u8, usize),
    program: &Out<ur_program_handle_t>,
) -> Step<Reply> {
    let (devices, lengths, binaries) = ([cx.device], [length], [start]);
    cx.urProgramCreateWithBinary(
        context,
        1,
        &devices[..],
        &lengths[..],
        &binaries[..],
        Null,
        program,
    )
}

/// The caller keeps `binary` until the program is released, since an adapter may read it late.
fn create(cx: &Cx, context: ur_context_handle_t, binary: &[u8]) -> Step<Program> {
    let program = Out::new();
    request(cx, context, (binary.as_ptr(), binary.len()), &program)?.ok()?;
    cx.made(&program, "phProgram")
}

/// `BINARIES` is one pointer for each device, and fills what they point to.
#[case(urProgramGetInfo, Spec)]
fn binaries_fill_the_callers_buffers(rig: &Rig) -> CaseResult {
    let (program, size) = (rig.program(&STANDARD)?, Out::<usize>::new());
    rig.urProgramGetInfo(program, ur_program_info_t::BINARIES, 0, Null, &size)?.ok()?;
    let message = "the size is not that of one pointer for each device";
    ensure_eq(message, size_of::<usize>(), size.get("pPropSizeRet")?)?;
    binary(rig, program).map(drop)
}

/// An executable's binary gives a program that builds and runs.
#[case(urProgramCreateWithBinary, Analogue)]
fn round_trip(rig: &Rig) -> CaseResult {
    let binary = binary(rig, rig.program(&STANDARD)?)?;
    let program = create(rig, rig.context, &binary)?;
    super::fixtures::belongs_to(rig, *program)?;
    rig.urProgramBuild(rig.context, *program, Null)?.ok()?;
    runs_iota(rig, *program)?;
    has_become(rig, *program, ur_program_binary_type_t::EXECUTABLE)
}

/// `clCreateProgramWithBinary` loads the binary into the program, and UR says that the program then
/// contains it. So the caller may reuse its memory before the build.
#[case(urProgramCreateWithBinary, Analogue)]
fn copies_the_binary(rig: &Rig) -> CaseResult {
    let binary = binary(rig, rig.program(&STANDARD)?)?;
    // A binary that does not build anyway would prove nothing.
    let control = create(rig, rig.context, &binary)?;
    rig.urProgramBuild(rig.context, *control, Null)?.ok().map_err(|stop| stop.blocking())?;

    // With a terminator, for drivers that take text.
    let (start, program) = (rig.host(&[&binary[..], &[0]].concat()).at(0), Out::new());
    request(rig, rig.context, (start.cast(), binary.len()), &program)?.ok()?;
    let program = rig.made(&program, "phProgram")?;
    // SAFETY: this is the case's own memory, and the call has returned.
    unsafe { host::poke(start, &vec![b'?'; binary.len()]) };
    let after = "after the binary was overwritten, which clCreateProgramWithBinary allows";
    let message = "the program keeps no copy of its binary";
    rig.urProgramBuild(rig.context, *program, Null)?
        .returns(Code::SUCCESS, message)
        .harming(Harm::Memory)
        .during(after)?;
    runs_iota(rig, *program).during(after)
}

/// It reads no further than the binary's length. A binary has no terminator, even if it is text.
#[case(urProgramCreateWithBinary, Spec)]
fn reads_only_the_length(rig: &Rig) -> CaseResult {
    let mut binary = binary(rig, rig.program(&STANDARD)?)?;
    if binary.is_ascii() {
        binary.pop_if(|last| *last == 0);
    }
    let program = create(rig, rig.context, rig.at_an_edge(&binary)?)?;
    rig.urProgramBuild(rig.context, *program, Null)?.ok()?;
    runs_iota(rig, *program)
}

/// A compiled object's binary gives an object or a library, which links.
#[case(urProgramCreateWithBinary, Spec)]
fn object_round_trip(rig: &Rig) -> CaseResult {
    let binary = binary(rig, *object(rig, crate::fixtures::rig::standard::iota)?)?;
    let program = create(rig, rig.context, &binary)?;
    let kind = build_value(rig, *program, ur_program_build_info_t::BINARY_TYPE)?;
    let kinds = [ur_program_binary_type_t::COMPILED_OBJECT, ur_program_binary_type_t::LIBRARY];
    let expected = "a compiled object or a library";
    ensure(kinds.contains(&kind), "the program has the wrong binary type", expected, kind)?;
    runs_iota(rig, *linked(rig, rig.context, &[*program])?)
}

/// Junk gives `INVALID_NATIVE_BINARY`, or a program that fails to build.
#[case(urProgramCreateWithBinary, Spec)]
fn junk_is_refused(rig: &Rig) -> CaseResult {
    let is_data = rig.language()? != Language::HostFunctions;
    require(
        is_data,
        NotApplicable,
        "no adapter can tell junk from the addresses of host functions",
    )?;
    refuses_junk(rig, Code::ERROR_INVALID_NATIVE_BINARY, |junk, program| {
        request(rig, rig.context, (junk.as_ptr(), junk.len()), program)
    })
}

/// It may be called from simultaneous threads.
#[case(urProgramCreateWithBinary, Spec)]
fn simultaneous_calls(rig: &Rig) -> CaseResult {
    let (cx, context, binary) = (rig.cx, rig.context, binary(rig, rig.program(&STANDARD)?)?);
    threads::agree_once(|| create(&cx, context, &binary)?.release())
}

/// `IL` is empty for a program from a binary.
#[case(urProgramGetInfo, Spec)]
fn binary_has_no_il(rig: &Rig) -> CaseResult {
    let binary = binary(rig, rig.program(&STANDARD)?)?;
    let il = rig.bytes(*create(rig, rig.context, &binary)?, ur_program_info_t::IL)?;
    ensure_eq("a program from a binary reports IL", 0, il.len())
}
