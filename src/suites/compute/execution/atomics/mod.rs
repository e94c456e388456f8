//! Atomic operations, with the memory orders and scopes that a device advertises.

pub mod flags;
mod history;
pub mod operations;
pub mod ordering;

use urcts_api::{
    ur_memory_order_capability_flags_t as Orders, ur_memory_scope_capability_flags_t as Scopes,
};
use urcts_kernel::{Atomic, Order, Scope};

use super::{Check, prelude::*};

pub(super) fn row(function: &str) -> Option<(String, Check)> {
    let (name, is_c11) = function.strip_prefix("c11_").map_or((function, false), |it| (it, true));
    let op = match name {
        "add" => Atomic::Add,
        "sub" => Atomic::Sub,
        "increment" => Atomic::Increment,
        "decrement" => Atomic::Decrement,
        "exchange" => Atomic::Exchange,
        "compare_exchange" => Atomic::CompareExchange,
        "compare_exchange_weak" => Atomic::CompareExchangeWeak,
        "min" => Atomic::Min,
        "max" => Atomic::Max,
        "and" => Atomic::And,
        "or" => Atomic::Or,
        "xor" => Atomic::Xor,
        "load_store" => {
            let text = "Atomic loads see whole values that were stored, and never the cell's first \
                value after the work-item's own store, in each advertised order and scope.";
            return Some((text.into(), Box::new(operations::load_and_store)));
        }
        _ => return None,
    };
    let form = if is_c11 { "in each advertised order and scope" } else { "as in OpenCL C 1.2" };
    let text = format!(
        "Work-items contend for cells in global and local memory with an atomic {name}, {form}. Some \
        order of the operations gives every returned value and the last one."
    );
    Some((text, Box::new(move |rig, ty| operations::modify(rig, ty, op, is_c11))))
}

/// The orders, and the scopes from the work-group up, that two queries advertise.
fn advertised(rig: &Rig, [orders, scopes]: [Info; 2]) -> Step<(Vec<Order>, Vec<Scope>)> {
    let has_c11 = opencl_version(rig)?.is_none_or(|version| version >= 2);
    require(has_c11, Optional, "the device has no C11 atomics")?;
    let (orders, scopes): (Orders, Scopes) =
        (rig.named(rig.device, orders)?, rig.named(rig.device, scopes)?);
    let orders = [
        (Orders::RELAXED, Order::Relaxed),
        (Orders::ACQUIRE, Order::Acquire),
        (Orders::RELEASE, Order::Release),
        (Orders::ACQ_REL, Order::AcqRel),
        (Orders::SEQ_CST, Order::SeqCst),
    ]
    .into_iter()
    .filter_map(|(flag, order)| (orders.0 & flag.0 != 0).then_some(order));
    let scopes = [
        (Scopes::WORK_GROUP, Scope::WorkGroup),
        (Scopes::DEVICE, Scope::Device),
        (Scopes::SYSTEM, Scope::System),
    ]
    .into_iter()
    .filter_map(|(flag, scope)| (scopes.0 & flag.0 != 0).then_some(scope));
    let (orders, scopes) = (Vec::from_iter(orders), Vec::from_iter(scopes));
    require(!orders.is_empty() && !scopes.is_empty(), Optional, "the device has no C11 atomics")?;
    Ok((orders, scopes))
}

const MEMORY: [Info; 2] =
    [Info::ATOMIC_MEMORY_ORDER_CAPABILITIES, Info::ATOMIC_MEMORY_SCOPE_CAPABILITIES];
const FENCES: [Info; 2] =
    [Info::ATOMIC_FENCE_ORDER_CAPABILITIES, Info::ATOMIC_FENCE_SCOPE_CAPABILITIES];
