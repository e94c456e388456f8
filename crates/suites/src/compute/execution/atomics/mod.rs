//! Atomic operations, with the memory orders and scopes that a device advertises.

mod flags;
mod history;
mod operations;
mod ordering;

use urcts_api::{
    ur_memory_order_capability_flags_t as Orders, ur_memory_scope_capability_flags_t as Scopes,
};
use urcts_kernel::{
    Atomic, Order,
    Scalar::{self, *},
    Scope,
};

use super::prelude::*;
use crate::declare::{Catalogue, Ground, Heading, Subject};

const INTEGERS: &[Scalar] = &[I32, U32, I64, U64];
const NUMBERS: &[Scalar] = &[I32, U32, I64, U64, F32, F64];

/// Each operation, with its types in OpenCL C 1.2 and its types in C11's form.
const OPERATIONS: [(&str, Atomic, [&[Scalar]; 2]); 12] = [
    ("add", Atomic::Add, [INTEGERS; 2]),
    ("sub", Atomic::Sub, [INTEGERS; 2]),
    ("increment", Atomic::Increment, [INTEGERS, &[]]),
    ("decrement", Atomic::Decrement, [INTEGERS, &[]]),
    ("exchange", Atomic::Exchange, [&[I32, U32, I64, U64, F32], NUMBERS]),
    ("compare_exchange", Atomic::CompareExchange, [INTEGERS; 2]),
    ("compare_exchange_weak", Atomic::CompareExchangeWeak, [&[], INTEGERS]),
    ("min", Atomic::Min, [INTEGERS; 2]),
    ("max", Atomic::Max, [INTEGERS; 2]),
    ("and", Atomic::And, [INTEGERS; 2]),
    ("or", Atomic::Or, [INTEGERS; 2]),
    ("xor", Atomic::Xor, [INTEGERS; 2]),
];

#[cases]
fn each_operation(catalogue: &mut Catalogue<'_>) {
    let forms =
        [(false, "", "as in OpenCL C 1.2"), (true, "c11_", "in each advertised order and scope")];
    for (name, op, types) in OPERATIONS {
        for ((is_c11, prefix, form), types) in forms.into_iter().zip(types) {
            let description = &format!(
                "Work-items contend for cells in global and local memory with an atomic {name}, {form}. \
                Some order of the operations gives every returned value and the last one."
            );
            let heading =
                Heading { name: &format!("{prefix}{name}"), description, ground: Ground::Language };
            let case = move |rig: &Rig, ty| operations::modify(rig, ty, op, is_c11);
            EachType("atomics", types).declare(catalogue, heading, case);
        }
    }
}

/// Atomic loads see whole values that were stored, and never the cell's first value after the
/// work-item's own store, in each advertised order and scope.
#[case(EachType("atomics", NUMBERS), Language)]
fn c11_load_store(rig: &Rig, ty: Type) -> CaseResult {
    operations::load_and_store(rig, ty)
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
