//! Each atomic operation under contention. No work-item ever waits for another.

use std::collections::BTreeMap;

use urcts_api::ur_memory_scope_capability_flags_t as Scopes;
use urcts_kernel::{Atomic, Order, Scope, Value};

use super::{MEMORY, advertised, history};
use crate::compute::execution::prelude::*;

/// Where and how an operation is made.
#[derive(Debug, Clone, Copy)]
struct Site {
    space: Space,
    ordering: Option<(Order, Scope)>,
}

impl Site {
    fn all(rig: &Rig, ty: Type, is_c11: bool) -> Step<Vec<Self>> {
        let fits = ty.size() == 4 || rig.advertises(Info::ATOMIC_64)?;
        require(fits, Optional, "the device has no 64-bit atomics")?;
        if !is_c11 {
            return Ok([Space::Global, Space::Local]
                .map(|space| Self { space, ordering: None })
                .into());
        }
        let (orders, scopes) = advertised(rig, MEMORY)?;
        let global = scopes.iter().map(|&scope| (Space::Global, scope));
        let places = global.chain([(Space::Local, Scope::WorkGroup)]);
        let sites = places.flat_map(|(space, scope)| {
            orders.iter().map(move |&order| Self { space, ordering: Some((order, scope)) })
        });
        Ok(sites.collect())
    }

    /// Whether each work-group has a cell of its own.
    fn is_per_group(self) -> bool {
        self.space == Space::Local || matches!(self.ordering, Some((_, Scope::WorkGroup)))
    }
}

/// What one cell went through.
struct Cell {
    first: u64,
    last: u64,
    /// The operands of each operation, and what it returned.
    operations: Vec<([u64; 2], u64)>,
}

/// Has every work-item `operate` several times at each site, and gives each cell to `judge`.
fn contend(
    rig: &Rig,
    ty: Type,
    sites: &[Site],
    operate: impl for<'b> Fn(Value<'b>, Site, [Value<'b>; 2]) -> Value<'b>,
    (first, mut draw): (u64, impl FnMut() -> u64),
    judge: impl Fn(Cell) -> CaseResult,
) -> CaseResult {
    let (groups, rounds) = if is_full(rig) { (128, 16) } else { (6, 3) };
    let kernel = kernel(rig, |k| {
        let [cells, operands, results] = [(); 3].map(|()| k.parameter(ty.global()));
        let (local, leads) = (k.local_array(ty, sites.len() as u32), k.local_id(0).eq(0u64));
        let home = |site: Site, at: u64| {
            let row = cells.element(at * groups as u64);
            if site.is_per_group() { row.element(k.group_id(0)) } else { row }
        };
        let numbered = || sites.iter().copied().zip(0u64..);
        let in_local = || numbered().filter(|(site, _)| site.space == Space::Local);
        k.if_then(leads, || {
            in_local().for_each(|(site, at)| local.store(at, home(site, at).load(0)))
        });
        k.barrier();
        k.for_range(0u64, rounds as u64, |round| {
            let turn = k.global_id(0) * rounds as u64 + round;
            let pair = [0u64, 1].map(|at| operands.load(turn * 2u64 + at));
            for (site, at) in numbered() {
                let cell =
                    if site.space == Space::Local { local.element(at) } else { home(site, at) };
                results.store(turn * sites.len() as u64 + at, operate(cell, site, pair));
            }
        });
        k.barrier();
        k.if_then(leads, || {
            in_local().for_each(|(site, at)| home(site, at).store(0, local.load(at)))
        });
    })?;
    let size = group_size(rig, kernel, 64)?;
    let turns = groups * size * rounds;
    let operands: Vec<_> = (0..2 * turns).map(|_| draw() & mask(ty)).collect();
    let cells = Data::new(rig, ty, &vec![first; sites.len() * groups])?;
    let results = Data::blank(rig, ty, turns * sites.len())?;
    let args = [cells.arg(), Data::new(rig, ty, &operands)?.arg(), results.arg()];
    run_groups(rig, kernel, groups, size, &args)?;
    let (cells, results) = (cells.read(rig)?, results.read(rig)?);
    for (at, site) in sites.iter().enumerate() {
        let share = if site.is_per_group() { turns / groups } else { turns };
        for cell in 0..turns / share {
            let operation = |turn: usize| {
                ([operands[2 * turn], operands[2 * turn + 1]], results[turn * sites.len() + at])
            };
            let operations = (cell * share..(cell + 1) * share).map(operation).collect();
            let form = site.ordering.map_or(String::new(), |it| format!(" with {it:?}"));
            judge(Cell { first, last: cells[at * groups + cell], operations })
                .during(format_args!("in {:?} memory{form}", site.space))?;
        }
    }
    Ok(())
}

pub(super) fn modify(rig: &Rig, ty: Type, op: Atomic, is_c11: bool) -> CaseResult {
    let (mut numbers, bits, top) = (numbers(rig), 8 * ty.size() as u32, mask(ty) / 2 + 1);
    // Counters cross a carry into the upper half, and the rest start where most operands change them.
    let first = match op {
        Atomic::Increment => (mask(ty) >> (bits / 2)) - 100,
        Atomic::Decrement => (mask(ty) >> (bits / 2)) + 100,
        Atomic::And => mask(ty),
        Atomic::Min => mask(ty) - if ty.scalar.is_signed() { top } else { 0 },
        Atomic::Max if ty.scalar.is_signed() => top,
        _ => 0,
    };
    let draw = || match op {
        // Single bits, which recur, so that neither passes for a sum or an exclusive or.
        Atomic::Or => 1 << numbers.u32(..bits),
        Atomic::And => !(1 << numbers.u32(..bits)),
        // So few that a comparison often holds, and alike in one half or the other.
        Atomic::CompareExchange | Atomic::CompareExchangeWeak => {
            numbers.u64(..2) * top + numbers.u64(..2)
        }
        _ => random(&mut numbers, ty, 1)[0],
    };
    contend(
        rig,
        ty,
        &Site::all(rig, ty, is_c11)?,
        |cell, site, pair| cell.atomic(op, &pair[..op.operands()], site.ordering),
        (first, draw),
        |Cell { first, last, operations }| {
            let step = |(operands, old)| (old, history::apply(op, ty, old, operands));
            history::explains(first, operations.into_iter().map(step).collect(), last)
        },
    )
}

pub(super) fn load_and_store(rig: &Rig, ty: Type) -> CaseResult {
    let mut numbers = numbers(rig);
    contend(
        rig,
        ty,
        &Site::all(rig, ty, true)?,
        |cell, site, [value, _]| {
            let (order, scope) = site.ordering.expect("the sites are those of C11");
            let (store, load) = match order {
                Order::Acquire => (Order::Relaxed, order),
                Order::Release => (order, Order::Relaxed),
                Order::AcqRel => (Order::Release, Order::Acquire),
                _ => (order, order),
            };
            cell.atomic_store(value, store, scope);
            cell.atomic(Atomic::Load, &[], Some((load, scope)))
        },
        (0, || random(&mut numbers, ty, 1)[0] | 1),
        |Cell { last, operations, .. }| {
            let mut stored: Vec<_> = operations.iter().map(|([value, _], _)| *value).collect();
            stored.sort_unstable();
            let mut seen = operations.iter().map(|it| it.1).chain([last]);
            seen.find(|it| stored.binary_search(it).is_err()).map_or(Ok(()), |stray| {
                let message = "an atomic cell holds what was never stored";
                Err(mismatch(message, "a stored value", format_args!("{stray:#x}"))
                    .harming(Harm::WrongData))
            })
        },
    )
}

/// The work-items of each sub-group add to cells of their own in global and local
/// memory, in each advertised order at the scope of the sub-group. Some order of the additions gives every
/// returned value and the last one.
#[case(Compute("atomics", "sub_group_scope"), Language)]
fn add(rig: &Rig) -> CaseResult {
    const GROUPS: usize = 4;
    rig.require_device_code()?;
    let (orders, scopes) =
        (advertised(rig, MEMORY)?.0, rig.named::<_, Scopes>(rig.device, MEMORY[1])?);
    let has_it = scopes.contains(Scopes::SUB_GROUP) && rig.advertises(Info::MAX_NUM_SUB_GROUPS)?;
    require(has_it, Optional, "the device has no atomics for a sub-group")?;
    let kernel = kernel(rig, |k| {
        let [homes, cells, results] = [(); 3].map(|()| k.parameter(Type::U32.global()));
        let (i, local) = (k.global_id(0), k.local_array(Type::U32, 128));
        let home = k.group_id(0) * k.local_size(0) + k.sub_group_id().convert(Type::U64);
        homes.store(i, home.convert(Type::U32));
        local.store(k.local_id(0), 0u32);
        k.barrier();
        let both = [cells.element(home * 2u64), local.element(k.sub_group_id())];
        let sites = orders.iter().flat_map(|&order| both.map(|cell| (cell, order)));
        for ((cell, order), at) in sites.zip(0u64..) {
            let amount = i.convert(Type::U32) + 1u32;
            let old = cell.atomic(Atomic::Add, &[amount], Some((order, Scope::SubGroup)));
            results.store(i * (2 * orders.len() as u64) + at, old);
        }
        k.barrier();
        cells.store(i * 2u64 + 1u64, local.load(k.local_id(0)));
    })?;
    let size = group_size(rig, kernel, 67)?;
    let zeros = |each| Data::new(rig, Type::U32, &vec![0; each * GROUPS * size]);
    let data @ [homes, cells, results] = [zeros(1)?, zeros(2)?, zeros(2 * orders.len())?];
    run_groups(rig, kernel, GROUPS, size, &data.map(Data::arg))?;
    let (homes, mut steps) = (homes.read(rig)?, BTreeMap::<_, Vec<_>>::new());
    for (at, old) in results.read(rig)?.into_iter().enumerate() {
        let item = at / (2 * orders.len());
        steps
            .entry(homes[item] as usize * 2 + at % 2)
            .or_default()
            .push((old, old + item as u64 + 1));
    }
    cells.read(rig)?.into_iter().enumerate().try_for_each(|(at, last)| {
        history::explains(0, steps.remove(&at).unwrap_or_default(), last)
            .during(format_args!("in {} memory", ["global", "local"][at % 2]))
    })
}

/// No addition is lost when all the device's compute units add to one word for long.
#[case(Compute("atomics", "contention"), Language)]
fn one_counter(rig: &Rig) -> CaseResult {
    const ROUNDS: u64 = 64;
    let kernel = kernel(rig, |k| {
        let counter = k.parameter(Type::U32.global());
        k.for_range(0u64, ROUNDS, |round| {
            counter.atomic_add(0, (k.global_id(0) + round).convert(Type::U32));
        });
    })?;
    let items: u64 = if is_full(rig) { 1 << 20 } else { 1 << 14 };
    let counter = Data::new(rig, Type::U32, &[0])?;
    rig.run(Launch::new(kernel, &[items as usize], &[counter.arg()]))?;
    let sum = items * ROUNDS * (items + ROUNDS - 2) / 2;
    racing(counter.holds(rig, "an atomic addition is lost", [sum]))
}
