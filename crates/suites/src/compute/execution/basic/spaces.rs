//! Constant, private, local and generic memory.

use urcts_kernel::Array;

use crate::compute::execution::prelude::*;

const ITEMS: usize = 256;

/// A kernel reads every word of a buffer in constant memory, of the size that the
/// device allows, up to 64 KiB.
#[case(Compute("basic", "constant"), Language)]
fn buffer(rig: &Rig) -> CaseResult {
    let size = rig.number(rig.device, Info::MAX_CONSTANT_BUFFER_SIZE)?.clamp(4, 1 << 16) as usize;
    let kernel = kernel(rig, |k| {
        let out = k.parameter(Type::U32.global());
        let (table, i) = (k.parameter(Type::U32.pointer(Space::Constant)), k.global_id(0));
        out.store(i, table.load(k.global_size(0) - i - 1u64));
    })?;
    let words = random(&mut numbers(rig), Type::U32, size / 4);
    let (out, table) = (Data::blank(rig, Type::U32, size / 4)?, Data::new(rig, Type::U32, &words)?);
    rig.run(Launch::new(kernel, &[words.len()], &[out.arg(), table.arg()]))?;
    out.holds(rig, "constant memory reads wrong", words.into_iter().rev())
}

/// Arrays of each size of integer at program scope hold their initial values.
#[case(Compute("basic", "constant"), Language)]
fn program_scope(rig: &Rig) -> CaseResult {
    let mut numbers = numbers(rig);
    let tables =
        [Type::U8, Type::U64, Type::U16, Type::U32].map(|ty| (ty, random(&mut numbers, ty, 61)));
    let kernel = kernel(rig, |k| {
        let (out, i) = (k.parameter(Type::U64.global()), k.global_id(0));
        for ((ty, bits), at) in tables.iter().zip(0u64..) {
            let table = k.array(&Array::new(ty.pointer(Space::Constant), bits.iter().copied()));
            out.store(i + at * 61, table.load(i).convert(Type::U64));
        }
    })?;
    let out = Data::blank(rig, Type::U64, 4 * 61)?;
    rig.run(Launch::new(kernel, &[61], &[out.arg()]))?;
    out.holds(rig, "constant memory reads wrong", tables.into_iter().flat_map(|it| it.1))
}

/// Each work-item has an array of its own, which a function can index, and which
/// outlasts a barrier.
#[case(Compute("basic", "private"), Language)]
fn array(rig: &Rig) -> CaseResult {
    const LENGTH: u64 = 50;
    let program = program(rig, |module| {
        let fill = module.void_function("fill", |f| {
            let array = f.parameter(Type::U64.pointer(Space::Private));
            let seed = f.parameter(Type::U64);
            f.for_range(0u64, LENGTH, |at| array.store(at, seed * (at + 1u64)));
        })?;
        module.kernel("k", |k| {
            let (data, i) = (k.parameter(Type::U64.global()), k.global_id(0));
            let (array, seed) = (k.private_array(Type::U64, LENGTH as u32), data.load(i));
            k.call_void(&fill, &[array, seed]);
            k.barrier();
            data.store(i, array.load(seed % LENGTH));
        })
    })?;
    let (kernel, seeds) = (entry(rig, program)?, random(&mut numbers(rig), Type::U64, ITEMS));
    let data = Data::new(rig, Type::U64, &seeds)?;
    rig.run(Launch::new(kernel, &[ITEMS], &[data.arg()]))?;
    let model = seeds.into_iter().map(|seed| seed.wrapping_mul(seed % LENGTH + 1));
    data.holds(rig, "private memory reads wrong", model)
}

/// An argument of half of `LOCAL_MEM_SIZE` holds a different word in each place, for each
/// work-group.
#[case(Compute("basic", "local"), Language)]
fn large_argument(rig: &Rig) -> CaseResult {
    const GROUPS: usize = 4;
    let words = (rig.number(rig.device, Info::LOCAL_MEM_SIZE)?.clamp(8, 1 << 20) / 8) as usize;
    let kernel = kernel(rig, |k| {
        let (out, local) = (k.parameter(Type::U32.global()), k.parameter(Type::U32.local()));
        let (first, last) = (k.group_id(0) * words as u64, k.constant(words as u64 - 1));
        for reads in [false, true] {
            let at = k.variable(k.local_id(0));
            k.while_loop(
                || at.get().le(last),
                || {
                    match reads {
                        false => local.store(at.get(), (first + at.get()).convert(Type::U32)),
                        true => out.store(first + at.get(), local.load(last - at.get())),
                    }
                    at.set(at.get() + k.local_size(0));
                },
            );
            k.barrier();
        }
    })?;
    let out = Data::blank(rig, Type::U32, GROUPS * words)?;
    let args = [out.arg(), KernelArg::Local(4 * words)];
    run_groups(rig, kernel, GROUPS, group_size(rig, kernel, 64)?, &args)?;
    let model = (0..GROUPS).flat_map(|group| (group * words..(group + 1) * words).rev());
    out.holds(rig, "local memory reads wrong", model.map(|it| it as u64))
}

/// One function reads and writes global, local and private memory through a generic
/// pointer, whose space each work-item chooses at run time.
#[case(Compute("basic", "generic"), Language)]
fn chosen_at_run_time(rig: &Rig) -> CaseResult {
    LanguageFeature::GenericSpace.require(rig)?;
    let program = program(rig, |module| {
        let triple = module.void_function("triple", |f| {
            let pointer = f.parameter(Type::U32.pointer(Space::Generic));
            pointer.store(0, pointer.load(0) * 3u32);
        })?;
        module.kernel("k", |k| {
            let own = k.parameter(Type::U32.global()).element(k.global_id(0) * 3u64);
            let local = k.local_array(Type::U32, 64).element(k.local_id(0));
            let (private, choice) = (k.private_array(Type::U32, 1), own.load(0) % 3u32);
            let (pointer, others) = (k.variable(own.generic()), [(local, 1u32), (private, 2)]);
            for (place, at) in others {
                place.store(0, own.load(at));
                k.if_then(choice.eq(at), || pointer.set(place.generic()));
            }
            k.call_void(&triple, &[pointer.get()]);
            others.into_iter().for_each(|(place, at)| own.store(at, place.load(0)));
        })
    })?;
    let kernel = entry(rig, program)?;
    let size = group_size(rig, kernel, 64)?;
    let mut model = random(&mut numbers(rig), Type::U32, 3 * 4 * size);
    let data = Data::new(rig, Type::U32, &model)?;
    run_groups(rig, kernel, 4, size, &[data.arg()])?;
    model.chunks_mut(3).for_each(|own| own[(own[0] % 3) as usize] *= 3);
    data.holds(rig, "a generic pointer reaches the wrong memory", model)
}

/// `to_global`, `to_local` and `to_private` give back a generic pointer into their own space.
/// For one into another they give null, or else a pointer that reads the same word.
#[case(Compute("basic", "generic"), Language)]
fn casts(rig: &Rig) -> CaseResult {
    const SPACES: [Space; 3] = [Space::Global, Space::Local, Space::Private];
    LanguageFeature::GenericSpace.require(rig)?;
    let program = program(rig, |module| {
        let read = module.void_function("read", |f| {
            let (pointer, out) =
                (f.parameter(Type::U32.pointer(Space::Generic)), f.parameter(Type::U32.global()));
            for (narrow, at) in SPACES.map(|space| pointer.narrow(space)).into_iter().zip(0..) {
                f.if_else(
                    narrow.is_null(),
                    || out.store(at, 0u32),
                    || out.store(at, narrow.load(0)),
                );
            }
        })?;
        module.kernel("k", |k| {
            let [words, out] = [(); 2].map(|()| k.parameter(Type::U32.global()));
            let (i, local) = (k.global_id(0), k.local_array(Type::U32, 64).element(k.local_id(0)));
            let (own, private) = (words.element(i), k.private_array(Type::U32, 1));
            local.store(0, own.load(0) + 1u32);
            private.store(0, own.load(0) + 2u32);
            let pointer = k.variable(own.generic());
            k.if_then((i % 3u64).eq(1u64), || pointer.set(local.generic()));
            k.if_then((i % 3u64).eq(2u64), || pointer.set(private.generic()));
            k.call_void(&read, &[pointer.get(), out.element(i * 3u64)]);
        })
    })?;
    let kernel = entry(rig, program)?;
    let size = group_size(rig, kernel, 64)?;
    let words = Vec::from_iter((1..=3 * size as u64).map(|it| it << 8));
    let out = Data::blank(rig, Type::U32, 3 * words.len())?;
    run_groups(rig, kernel, 3, size, &[Data::new(rig, Type::U32, &words)?.arg(), out.arg()])?;
    out.read(rig)?.into_iter().enumerate().try_for_each(|(at, read)| {
        let (from, to) = (at / 3 % 3, at % 3);
        let word = if from != to && read == 0 { 0 } else { words[at / 3] + from as u64 };
        ensure_eq("a cast from a generic pointer loses its memory", word, read)
            .harming(Harm::WrongData)
            .during(format_args!(
                "casting a pointer into {:?} memory to {:?}",
                SPACES[from], SPACES[to]
            ))
    })
}
