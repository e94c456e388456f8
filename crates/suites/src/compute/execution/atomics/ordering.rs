//! Whether orders and fences make plain writes visible.

use urcts_kernel::{Atomic, Order, Scope};

use super::{FENCES, MEMORY, advertised, history};
use crate::compute::execution::prelude::*;

/// Each work-item writes a message, swaps its own number into a cell, and reads the message of the one
/// whose number it took out. So nobody waits. With `fences`, they stand around a relaxed swap.
fn passes_messages(rig: &Rig, [release, acquire]: [Order; 2], fences: bool) -> CaseResult {
    let (orders, mut scopes) = advertised(rig, if fences { FENCES } else { MEMORY })?;
    let atomic_scopes = advertised(rig, MEMORY)?.1;
    scopes.retain(|scope| atomic_scopes.contains(scope));
    let has = orders.contains(&release) && orders.contains(&acquire) && !scopes.is_empty();
    require(has, Optional, "the device has no such memory order")?;
    let groups = if is_full(rig) { 4096 } else { 64 };
    scopes.into_iter().try_for_each(|scope| {
        let is_per_group = scope == Scope::WorkGroup;
        let kernel = kernel(rig, |k| {
            let [cells, messages, senders, received] =
                [(); 4].map(|()| k.parameter(Type::U32.global()));
            let cell = if is_per_group { cells.element(k.group_id(0)) } else { cells };
            let (i, items) = (k.global_id(0), k.global_size(0).convert(Type::U32));
            let own = i.convert(Type::U32) + 1u32;
            messages.store(own, !own);
            if fences {
                k.fence(release, scope);
            }
            let order = if fences { Order::Relaxed } else { release };
            let sender = cell.atomic(Atomic::Exchange, &[own], Some((order, scope)));
            if fences {
                k.fence(acquire, scope);
            }
            k.if_then(sender.le(items), || received.store(i, messages.load(sender)));
            senders.store(i, sender);
        })?;
        let size = group_size(rig, kernel, 64)?;
        let items = groups * size;
        let cells = Data::new(rig, Type::U32, &vec![0; groups])?;
        // The first to swap reads the message of nobody.
        let unsent = [vec![u64::MAX], vec![0; items]].concat();
        let (senders, received) =
            (Data::blank(rig, Type::U32, items)?, Data::blank(rig, Type::U32, items)?);
        let args = [cells, Data::new(rig, Type::U32, &unsent)?, senders, received].map(Data::arg);
        run_groups(rig, kernel, groups, size, &args)?;
        let (cells, senders) = (cells.read(rig)?, senders.read(rig)?);
        let steps: Vec<_> = senders.iter().copied().zip(1..).collect();
        let mut chains = steps.chunks(if is_per_group { size } else { items }).zip(cells);
        let messages = senders.iter().map(|sender| !sender);
        chains
            .try_for_each(|(steps, last)| history::explains(0, steps.into(), last))
            .and_then(|()| racing(received.holds(rig, "a released write is not seen", messages)))
            .during(format_args!("at the scope {scope:?}"))
    })
}

/// What a work-item wrote before an acquiring and releasing exchange is seen by
/// the next to exchange, in each advertised scope.
#[case(Compute("atomics", "message_passing"), Language)]
fn acquire_release(rig: &Rig) -> CaseResult {
    passes_messages(rig, [Order::AcqRel; 2], false)
}

/// What a work-item wrote before a sequentially consistent exchange is seen by
/// the next to exchange, in each advertised scope.
#[case(Compute("atomics", "message_passing"), Language)]
fn sequentially_consistent(rig: &Rig) -> CaseResult {
    passes_messages(rig, [Order::SeqCst; 2], false)
}

/// A releasing and an acquiring fence order writes around a relaxed exchange, in
/// each advertised scope.
#[case(Compute("atomics", "message_passing"), Language)]
fn fences(rig: &Rig) -> CaseResult {
    passes_messages(rig, [Order::Release, Order::Acquire], true)
}

/// Sequentially consistent fences order writes around a relaxed exchange, in each
/// advertised scope.
#[case(Compute("atomics", "message_passing"), Language)]
fn sequentially_consistent_fences(rig: &Rig) -> CaseResult {
    passes_messages(rig, [Order::SeqCst; 2], true)
}
