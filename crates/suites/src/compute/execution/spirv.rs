//! Specialization constants, linking, variables at program scope, and the clock.

use urcts_kernel::{Array, Scalar::*, Scope};

use super::prelude::*;
use crate::fixtures::programs::{linked, object, require_spirv};

/// A specialization constant of the type has the value that was set, and another its default.
#[case(EachType("spirv", &[Bool, U8, U16, U32, U64, F16, F32, F64]), Spec)]
fn specialization(rig: &Rig, ty: Type) -> CaseResult {
    rig.require_feature(
        Info::PROGRAM_SET_SPECIALIZATION_CONSTANTS,
        "such specialization constants",
    )?;
    require_spirv(rig)?;
    let stored = if ty == Type::BOOL { Type::U8 } else { ty };
    let default = if ty == Type::BOOL { 0 } else { random(&mut numbers(rig), ty, 1)[0] };
    // It differs in the first byte and in the last.
    let value = if ty == Type::BOOL { 1 } else { default ^ 1 ^ (mask(ty) / 2 + 1) };
    let lowered = rig.lower(|module, _| {
        module.kernel("k", |k| {
            let out = k.parameter(stored.global());
            (0..2).for_each(|id| {
                out.store(id, k.specialization_bits(id, ty, default).convert(stored))
            });
        })
    })?;
    let (program, given) =
        (**rig.keep(rig.new_program(rig.context, &lowered)?), bytes(ty, &[value]));
    let constant = ur_specialization_constant_info_t {
        id: 1,
        size: given.len(),
        pValue: given.as_ptr().cast(),
    };
    rig.urProgramSetSpecializationConstants(program, 1, &[constant][..])?.ok_if_supported()?;
    rig.built(program, &rig.urProgramBuild(rig.context, program, Null)?)?;
    let out = Data::blank(rig, stored, 2)?;
    run_groups(rig, entry(rig, program)?, 1, 1, &[out.arg()])?;
    out.holds(rig, "the kernel sees the wrong specialization constants", [default, value])
}

/// A kernel calls a function of a second object, which calls one of a third, with a pointer
/// and a vector as arguments. The order of the objects does not matter.
#[case(Compute("spirv", "linking"), Language)]
fn chain(rig: &Rig) -> CaseResult {
    const POINTER: Type = Type::U32.global();
    const PAIR: Type = Type::U32.vector(2);
    require_spirv(rig)?;
    let first = object(rig, |module, _| {
        let middle = module.import("urcts_middle", &[POINTER], Type::U32)?;
        module.kernel("k", |k| {
            let own = k.parameter(POINTER).element(k.global_id(0));
            own.store(0, k.call(&middle, &[own]) + 1u32);
        })
    })?;
    let second = object(rig, |module, _| {
        let last = module.import("urcts_last", &[PAIR], Type::U32)?;
        let export = module.export("urcts_middle", |f| {
            let pair = f.vector(&[f.parameter(POINTER).load(0), f.global_id(0).convert(Type::U32)]);
            f.call(&last, &[pair])
        });
        export.map(drop)
    })?;
    let third = object(rig, |module, _| {
        let export = module.export("urcts_last", |f| {
            let pair = f.parameter(PAIR);
            pair.lane(0) * 5u32 + pair.lane(1)
        });
        export.map(drop)
    })?;
    [[*first, *second, *third], [*third, *first, *second]].into_iter().try_for_each(|objects| {
        let program = **rig.keep(linked(rig, rig.context, &objects)?);
        let values = random(&mut numbers(rig), Type::U32, 64);
        let data = Data::new(rig, Type::U32, &values)?;
        rig.run(Launch::new(entry(rig, program)?, &[64], &[data.arg()]))?;
        let model = values.into_iter().zip(0..).map(|(value, i)| value * 5 + i + 1);
        data.holds(rig, "a linked function gives the wrong result", model)
    })
}

/// A global array starts with its initial values, keeps what one kernel writes for
/// another, and is separate in each program.
#[case(Compute("spirv", "program_scope"), Language)]
fn variables(rig: &Rig) -> CaseResult {
    const LENGTH: usize = 32;
    rig.require_device_code()?;
    LanguageFeature::ProgramVariables.require(rig)?;
    let initial = random(&mut numbers(rig), Type::U64, LENGTH);
    let array = Array::new(Type::U64.global(), initial.iter().copied());
    let build = || {
        program(rig, |module| {
            module.kernel("k", |k| {
                let (out, i) = (k.parameter(Type::U64.global()), k.global_id(0));
                out.store(i, k.array(&array).load(i));
            })?;
            module.kernel("triple", |k| {
                let (array, i) = (k.array(&array), k.global_id(0));
                array.store(i, array.load(i) * 3u64);
            })
        })
    };
    let reads = |program, message, factor: u64| {
        let out = Data::blank(rig, Type::U64, LENGTH)?;
        rig.run(Launch::new(entry(rig, program)?, &[LENGTH], &[out.arg()]))?;
        out.holds(rig, message, initial.iter().map(|it| it.wrapping_mul(factor)))
    };
    let (first, second) = (build()?, build()?);
    reads(first, "a program-scope variable starts wrong", 1)?;
    let triple = **rig.keep(rig.new_kernel(first, c"triple")?);
    (0..2).try_for_each(|_| rig.run(Launch::new(triple, &[LENGTH], &[])))?;
    reads(first, "a program-scope variable loses what was written", 9)?;
    reads(second, "two programs share a variable", 1)
}

/// Reads the clock before each of several stretches of work.
fn ticks(rig: &Rig, query: Info, scope: Scope) -> CaseResult {
    const READINGS: u32 = 16;
    rig.require_device_code()?;
    rig.require_feature(query, "such clock")?;
    let kernel = kernel(rig, |k| {
        let (times, work) = (k.parameter(Type::U64.global()), k.parameter(Type::U32.global()));
        k.for_range(0u32, READINGS, |at| {
            times.store(at, k.clock(scope));
            k.for_range(0u32, 4096u32, |step| _ = work.atomic_add(0, step));
        });
    })?;
    let times = Data::blank(rig, Type::U64, READINGS as usize)?;
    run_groups(rig, kernel, 1, 1, &[times.arg(), Data::new(rig, Type::U32, &[0])?.arg()])?;
    let times = times.read(rig)?;
    // A clock may wrap, though hardly twice.
    let falls = times.windows(2).filter(|pair| pair[1] < pair[0]).count();
    let runs = falls <= 1 && times.windows(2).any(|pair| pair[1] > pair[0]);
    ensure(runs, "a kernel's clock does not run forward", "rising readings", times)
        .harming(Harm::WrongData)
}

/// A sub-group's clock runs forward while a kernel works.
#[case(Compute("spirv", "clock"), Language)]
fn sub_group(rig: &Rig) -> CaseResult {
    ticks(rig, Info::CLOCK_SUB_GROUP_SUPPORT_EXP, Scope::SubGroup)
}

/// A work-group's clock runs forward while a kernel works.
#[case(Compute("spirv", "clock"), Language)]
fn work_group(rig: &Rig) -> CaseResult {
    ticks(rig, Info::CLOCK_WORK_GROUP_SUPPORT_EXP, Scope::WorkGroup)
}

/// The device's clock runs forward while a kernel works.
#[case(Compute("spirv", "clock"), Language)]
fn device(rig: &Rig) -> CaseResult {
    ticks(rig, Info::CLOCK_DEVICE_SUPPORT_EXP, Scope::Device)
}
