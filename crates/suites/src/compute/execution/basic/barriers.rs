//! Work-group barriers.

use crate::compute::execution::prelude::*;

const GROUPS: usize = 5;
const ROUNDS: u64 = 7;

/// Each round, every work-item mixes in the word of one that is further on. A function holds the barriers.
fn rotates(rig: &Rig, space: Space) -> CaseResult {
    let program = program(rig, |module| {
        let round = module.void_function("round", |f| {
            let (words, distance) = (f.parameter(Type::U32.pointer(space)), f.parameter(Type::U64));
            let (i, size) = (f.local_id(0), f.local_size(0));
            f.barrier();
            let mixed = words.load(i) * 31u32 + words.load((i + distance) % size);
            f.barrier();
            words.store(i, mixed);
        })?;
        module.kernel("k", |k| {
            let data = k.parameter(Type::U32.global()).element(k.group_id(0) * k.local_size(0));
            let (rounds, i) = (k.parameter(Type::U64), k.local_id(0));
            let words = if space == Space::Local { k.local_array(Type::U32, 1024) } else { data };
            words.store(i, data.load(i));
            k.for_range(0u64, rounds, |it| k.call_void(&round, &[words, it * 37u64 + 1u64]));
            data.store(i, words.load(i));
        })
    })?;
    let kernel = entry(rig, program)?;
    [1024, 67].into_iter().try_for_each(|wanted| {
        let size = group_size(rig, kernel, wanted)?;
        let mut model = random(&mut numbers(rig), Type::U32, GROUPS * size);
        let data = Data::new(rig, Type::U32, &model)?;
        run_groups(rig, kernel, GROUPS, size, &[data.arg(), ROUNDS.into()])?;
        for words in model.chunks_mut(size) {
            for distance in (0..ROUNDS as usize).map(|it| it * 37 + 1) {
                let mix =
                    |i: usize| (words[i] * 31 + words[(i + distance) % size]) & mask(Type::U32);
                let mixed: Vec<_> = (0..size).map(mix).collect();
                words.copy_from_slice(&mixed);
            }
        }
        racing(data.holds(rig, "a barrier does not order memory", model))
            .during(format_args!("in groups of {size}"))
    })
}

/// Barriers in a function that a loop calls order local memory.
#[case(Compute("basic", "barrier"), Language)]
fn local_memory(rig: &Rig) -> CaseResult {
    rotates(rig, Space::Local)
}

/// Barriers in a function that a loop calls order global memory.
#[case(Compute("basic", "barrier"), Language)]
fn global_memory(rig: &Rig) -> CaseResult {
    rotates(rig, Space::Global)
}

/// Work-items that loop for different times meet at a barrier that only every other
/// work-group reaches.
#[case(Compute("basic", "barrier"), Language)]
fn after_divergence(rig: &Rig) -> CaseResult {
    let kernel = kernel(rig, |k| {
        let (data, local) = (k.parameter(Type::U32.global()), k.local_array(Type::U32, 128));
        let (i, own) = (k.local_id(0), k.variable(data.load(k.global_id(0))));
        k.for_range(0u32, own.get() % 64u32, |step| own.set(own.get() * 3u32 + step));
        k.if_then((k.group_id(0) % 2u64).eq(0u64), || {
            local.store(i, own.get());
            k.barrier();
            own.set(local.load(k.local_size(0) - i - 1u64));
        });
        data.store(k.global_id(0), own.get());
    })?;
    let size = group_size(rig, kernel, 128)?;
    let mut model = random(&mut numbers(rig), Type::U32, GROUPS * size);
    let data = Data::new(rig, Type::U32, &model)?;
    run_groups(rig, kernel, GROUPS, size, &[data.arg()])?;
    for own in &mut model {
        *own = (0..*own % 64).fold(*own, |own, step| (own * 3 + step) & mask(Type::U32));
    }
    model.chunks_mut(size).step_by(2).for_each(<[u64]>::reverse);
    racing(data.holds(rig, "a barrier does not order memory", model))
}
