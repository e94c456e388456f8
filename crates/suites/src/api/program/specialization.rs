//! Specialization constants, set on a program before its build or on a kernel before its launch.

use urcts_kernel::{Error, Module, Type};
use urcts_target::{Lack, Reply, Word};

use crate::fixtures::{
    capabilities,
    prelude::{ur_device_info_t as Info, *},
    programs::{linked, require_spirv},
    rig::{
        kernel::Launch,
        program::{Language, Program},
        standard::STANDARD,
    },
};

/// An ID, and the bytes of a value.
type Constant<'a> = (u32, &'a [u8]);
type Set<'a> = &'a dyn Fn(&[ur_specialization_constant_info_t]) -> Step<Reply>;

const DEFAULTS: [u64; 3] = [11, 22, 33];
/// The first and the last constant, out of order.
const CHANGES: [Constant; 2] =
    [(40, &0x0102_0304_0506_0708u64.to_le_bytes()), (7, &0x8765_4321u32.to_le_bytes())];
const CHANGED: [u64; 3] = [0x8765_4321, 22, 0x0102_0304_0506_0708];

fn constants(module: &mut Module, _: Language) -> Result<(), Error> {
    module.kernel("constants", |k| {
        let out = k.parameter(Type::U64.global());
        out.store(0u32, k.specialization_constant(7, 11u32).convert(Type::U64));
        out.store(1u32, k.specialization_constant(0, 22u32).convert(Type::U64));
        out.store(2u32, k.specialization_constant(40, 33u64));
    })
}

fn entry((id, value): Constant) -> ur_specialization_constant_info_t {
    ur_specialization_constant_info_t { id, size: value.len(), pValue: value.as_ptr().cast() }
}

/// An unbuilt program with constants; a skip unless the device says yes to `capability`.
fn program(rig: &Rig, capability: Info) -> Step<Program> {
    let supported = rig.capability(capability)? != 0;
    require(supported, Optional, "the device has no such specialization constants")?;
    require_spirv(rig)?;
    rig.new_program(rig.context, &rig.lower(constants)?)
}

fn sees(rig: &Rig, kernel: ur_kernel_handle_t, expected: [u64; 3]) -> CaseResult {
    let out = rig.buffer(&[0; 24])?;
    rig.run(Launch::new(kernel, &[1], &[out.into()]))?;
    let seen: Vec<_> = rig.read_buffer(out, 24)?.chunks(8).map(u64::from_bytes).collect();
    ensure_eq("the kernel sees the wrong specialization constants", &expected[..], &seen)
        .harming(Harm::WrongData)
}

fn program_sees(rig: &Rig, program: ur_program_handle_t, expected: [u64; 3]) -> CaseResult {
    sees(rig, *rig.new_kernel(program, c"constants")?, expected)
}

fn set_on_program(
    cx: &Cx,
    program: ur_program_handle_t,
    entries: &[ur_specialization_constant_info_t],
) -> Step<Reply> {
    cx.urProgramSetSpecializationConstants(program, entries.len() as u32, entries)
}

/// Each bad entry comes after a good one, for an adapter that would look only at the first.
fn refuses_bad_entries(cx: &Cx, function: &str, set: Set) -> CaseResult {
    let reason = format!("revision {} gives bad entries no codes", cx.revision.name);
    require(cx.lists(function, Code::ERROR_INVALID_SPEC_ID), NotApplicable, &reason)?;
    let null = ur_specialization_constant_info_t { pValue: std::ptr::null(), ..entry(CHANGES[1]) };
    let bad = [
        (entry((8, &[0; 4])), Code::ERROR_INVALID_SPEC_ID, "an unknown ID is not refused as one"),
        (entry((7, &[0; 8])), Code::ERROR_INVALID_VALUE, "a wrong size is not refused as one"),
        (null, Code::ERROR_INVALID_VALUE, "a null value is not refused as one"),
    ];
    bad.into_iter().try_for_each(|(bad, code, message)| {
        let reply = set(&[entry(CHANGES[0]), bad])?;
        if reply.code == Code::ERROR_UNSUPPORTED_FEATURE {
            capabilities::excuse(cx, function, Lack::Unsupported)?;
        }
        reply.returns(code, message)
    })
}

fn is_unsupported(cx: &Cx, capability: Info, set: Set) -> CaseResult {
    let supported = cx.capability(capability)? != 0;
    require(!supported, NotApplicable, "the device has such specialization constants")?;
    let message = "a device that does not advertise the function does not refuse it";
    set(&CHANGES.map(entry))?.returns(Code::ERROR_UNSUPPORTED_FEATURE, message)
}

/// The next build has the constants that were set, and the
/// defaults of the others. The executable keeps them whatever is set later.
#[case(urProgramSetSpecializationConstants, Spec)]
fn apply_to_the_next_build(rig: &Rig) -> CaseResult {
    let program = program(rig, Info::PROGRAM_SET_SPECIALIZATION_CONSTANTS)?;
    set_on_program(rig, *program, &CHANGES.map(entry))?.ok_if_supported()?;
    rig.urProgramBuild(rig.context, *program, Null)?.ok()?;
    program_sees(rig, *program, CHANGED)?;
    set_on_program(rig, *program, &[entry((0, &[9; 4]))])?.ok()?;
    program_sees(rig, *program, CHANGED).during("after a constant was set without a build")
}

/// They apply to a compilation too, and calls add up.
#[case(urProgramSetSpecializationConstants, Spec)]
fn apply_to_the_next_compilation(rig: &Rig) -> CaseResult {
    let program = program(rig, Info::PROGRAM_SET_SPECIALIZATION_CONSTANTS)?;
    require(
        rig.number(rig.device, Info::LINKER_AVAILABLE)? != 0,
        Optional,
        "the device has no linker",
    )?;
    for change in [(7, &[1; 4][..]), CHANGES[0], CHANGES[1]] {
        set_on_program(rig, *program, &[entry(change)])?.ok_if_supported()?;
    }
    rig.urProgramCompile(rig.context, *program, Null)?.ok()?;
    program_sees(rig, *linked(rig, rig.context, &[*program])?, CHANGED)
}

/// An unknown ID gives `INVALID_SPEC_ID`, and a wrong size or
/// a null value `INVALID_VALUE`.
#[case(urProgramSetSpecializationConstants, Spec)]
fn bad_entries(rig: &Rig) -> CaseResult {
    let program = program(rig, Info::PROGRAM_SET_SPECIALIZATION_CONSTANTS)?;
    refuses_bad_entries(rig, "urProgramSetSpecializationConstants", &|entries| {
        set_on_program(rig, *program, entries)
    })
}

/// Simultaneous threads may set constants, on their own
/// programs.
#[case(urProgramSetSpecializationConstants, Spec)]
fn simultaneous_calls(rig: &Rig) -> CaseResult {
    program(rig, Info::PROGRAM_SET_SPECIALIZATION_CONSTANTS)?;
    let (cx, context, lowered) = (rig.cx, rig.context, rig.lower(constants)?);
    threads::agree_once(|| {
        set_on_program(&cx, *cx.new_program(context, &lowered)?, &CHANGES.map(entry))?
            .ok_if_supported()
    })
}

/// A device that does not advertise it refuses it.
#[case(urProgramSetSpecializationConstants, Spec)]
fn unadvertised(rig: &Rig) -> CaseResult {
    let program = super::unbuilt(rig)?;
    is_unsupported(rig, Info::PROGRAM_SET_SPECIALIZATION_CONSTANTS, &|entries| {
        set_on_program(rig, *program, entries)
    })
}

/// The kernel's next launch has them, and other kernels of the
/// program keep the defaults.
#[case(urKernelSetSpecializationConstants, Spec)]
fn apply_to_the_next_launch(rig: &Rig) -> CaseResult {
    let program = program(rig, Info::KERNEL_SET_SPECIALIZATION_CONSTANTS)?;
    rig.urProgramBuild(rig.context, *program, Null)?.ok()?;
    let kernel = rig.new_kernel(*program, c"constants")?;
    rig.urKernelSetSpecializationConstants(*kernel, 2, &CHANGES.map(entry)[..])?.ok()?;
    sees(rig, *kernel, CHANGED)?;
    program_sees(rig, *program, DEFAULTS).during("in another kernel")
}

/// An unknown ID gives `INVALID_SPEC_ID`, and a wrong size or
/// a null value `INVALID_VALUE`.
#[case(urKernelSetSpecializationConstants, Spec)]
fn bad_kernel_entries(rig: &Rig) -> CaseResult {
    let program = program(rig, Info::KERNEL_SET_SPECIALIZATION_CONSTANTS)?;
    rig.urProgramBuild(rig.context, *program, Null)?.ok()?;
    let kernel = rig.new_kernel(*program, c"constants")?;
    refuses_bad_entries(rig, "urKernelSetSpecializationConstants", &|entries| {
        rig.urKernelSetSpecializationConstants(*kernel, 2, entries)
    })
}

/// A device that does not advertise it refuses it.
#[case(urKernelSetSpecializationConstants, Spec)]
fn unadvertised_for_kernels(rig: &Rig) -> CaseResult {
    let kernel = rig.kernel(&STANDARD, c"iota")?;
    is_unsupported(rig, Info::KERNEL_SET_SPECIALIZATION_CONSTANTS, &|entries| {
        rig.urKernelSetSpecializationConstants(kernel, 2, entries)
    })
}
