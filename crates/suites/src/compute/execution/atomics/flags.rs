//! Atomic flags. A work-item that finds one set goes on without it, so none waits.

use urcts_kernel::{Order, Scope};

use super::{MEMORY, advertised};
use crate::compute::execution::prelude::*;

const ROUNDS: u32 = 8;

/// Each work-item tries once for a flag that nobody clears, and several times for a lock. With the lock it
/// adds to a plain counter.
fn contend(rig: &Rig, space: Space, scope: Scope, [acquire, release]: [Order; 2]) -> CaseResult {
    let groups = if is_full(rig) { 1024 } else { 8 };
    let is_per_group = scope == Scope::WorkGroup;
    let kernel = kernel(rig, |k| {
        let [flags, counters, firsts, wins] = [(); 4].map(|()| k.parameter(Type::U32.global()));
        let cell = if is_per_group { k.group_id(0) } else { k.constant(0u64) };
        let (mut flag, mut counter) = (flags.element(cell * 2u64), counters.element(cell));
        let (home, leads) = (counter, k.local_id(0).eq(0u64));
        if space == Space::Local {
            (flag, counter) = (k.local_array(Type::U32, 2), k.local_array(Type::U32, 1));
            k.if_then(leads, || {
                (0..2).for_each(|at| flag.element(at).clear_flag(release, scope));
                counter.store(0, 0u32);
            });
            k.barrier();
        }
        let (i, lock, won) = (k.global_id(0), flag.element(1), k.variable(0u32));
        firsts.store(i, (!flag.test_and_set(acquire, scope)).convert(Type::U32));
        k.for_range(0u32, ROUNDS, |_| {
            k.if_then(!lock.test_and_set(acquire, scope), || {
                counter.store(0, counter.load(0) + 1u32);
                won.set(won.get() + 1u32);
                lock.clear_flag(release, scope);
            });
            // So the group does not hold the lock as a round starts.
            k.barrier();
        });
        wins.store(i, won.get());
        if space == Space::Local {
            k.if_then(leads, || home.store(0, counter.load(0)));
        }
    })?;
    let size = group_size(rig, kernel, 64)?;
    let (items, cells) = (groups * size, if is_per_group { groups } else { 1 });
    let zeros = |count| Data::new(rig, Type::U32, &vec![0; count]);
    let data @ [_, counters, firsts, wins] =
        [zeros(2 * cells)?, zeros(cells)?, zeros(items)?, zeros(items)?];
    run_groups(rig, kernel, groups, size, &data.map(Data::arg))?;
    let sums = |data: Data| {
        Step::Ok(Vec::from_iter(
            data.read(rig)?.chunks(items / cells).map(|it| it.iter().sum::<u64>()),
        ))
    };
    for firsts in sums(firsts)? {
        ensure_eq("not exactly one work-item finds a flag clear", 1, firsts)
            .harming(Harm::WrongData)?;
    }
    let wins = sums(wins)?;
    // While one group holds a shared lock, another may use up its rounds.
    let least = if is_per_group { u64::from(ROUNDS) } else { 2 };
    let fewest = wins.iter().copied().min().unwrap_or(0);
    ensure(
        fewest >= least,
        "a cleared flag stays set",
        format_args!("{least} winners or more"),
        fewest,
    )
    .harming(Harm::WrongData)?;
    racing(counters.holds(rig, "a flag does not keep others out", wins))
}

/// Exactly one work-item finds a flag clear. As a lock it guards a plain counter, and is free
/// once cleared. This holds in local memory, and in global memory at each advertised scope.
#[case(Compute("atomics", "flag"), Language)]
fn excludes(rig: &Rig) -> CaseResult {
    let (orders, scopes) = advertised(rig, MEMORY)?;
    let pairs = [[Order::Acquire, Order::Release], [Order::SeqCst; 2]];
    let mut pairs =
        pairs.into_iter().filter(|pair| pair.iter().all(|it| orders.contains(it))).cycle();
    let global = scopes.into_iter().map(|scope| (Space::Global, scope));
    [(Space::Local, Scope::WorkGroup)].into_iter().chain(global).try_for_each(|(space, scope)| {
        let pair = pairs.next().ok_or_else(|| {
            urcts_target::outcome::skip(Optional, "the device has no such memory order")
        })?;
        contend(rig, space, scope, pair)
            .during(format_args!("in {space:?} memory with {pair:?} at {scope:?}"))
    })
}
