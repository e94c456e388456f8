//! Atomics and collectives in CUDA and HIP. An error names what the language lacks.

use super::{Language, cuda_hip, list};
use crate::{
    Atomic, Combine, Group, Order, Scope, Space, Span, Type,
    ir::{Action, AtomicAccess, Definition, Operation, SubGroupQuery},
};

type Text = Result<String, &'static str>;

pub fn operation(f: &Definition, ty: Type, what: &Operation, language: Language) -> Text {
    Ok(match *what {
        Operation::Atomic(op, ref access) if access.ordering.is_none() => relaxed(op, ty, access),
        Operation::Vote { group: Group::Work, all, value } => {
            format!("__syncthreads_{}(v{value}) != 0", if all { "and" } else { "or" })
        }
        Operation::Combine { group: Group::Work, .. }
        | Operation::Broadcast { group: Group::Work, .. } => return Err("work-group collectives"),
        Operation::Clock(Scope::Device) => return Err("a clock of the whole device"),
        Operation::Clock(_) => "clock64()".into(),
        Operation::Atomic(..) | Operation::SetFlag(_) if language == Language::Hip => {
            return Err("memory orders");
        }
        Operation::Narrow(_) if language == Language::Hip => {
            return Err("casts from generic pointers");
        }
        _ if language == Language::Hip => return Err("sub-groups"),
        Operation::Atomic(op, ref access) => ordered(f, Some(op), access),
        Operation::SetFlag(ref access) => ordered(f, Some(Atomic::Exchange), access) + " != 0",
        Operation::Narrow(pointer) => {
            let space = match ty.space {
                Some(Space::Local) => "Shared",
                Some(Space::Private) => "Local",
                _ => "Global",
            };
            format!("__is{space}(v{pointer}) ? v{pointer} : nullptr")
        }
        Operation::Vote { all, value, .. } => {
            format!("__{}_sync(warp_mask(), v{value}) != 0", if all { "all" } else { "any" })
        }
        Operation::Broadcast { value, from, .. } => {
            format!("__shfl_sync(warp_mask(), v{value}, v{from})")
        }
        Operation::Combine { how, span, value, .. } => {
            let name = cuda_hip::ty(ty);
            let [least, greatest] = match ty.scalar.is_float() {
                true => ["-", ""].map(|sign| format!("{sign}__int_as_float(0x7f800000)")),
                false => cuda_hip::limits(ty.scalar),
            };
            let (identity, combined) = match how {
                Combine::Add => ("0".into(), "a + b"),
                Combine::Min => (greatest, "b < a ? b : a"),
                Combine::Max => (least, "b > a ? b : a"),
            };
            let lanes = match span {
                Span::Reduce => "32",
                Span::Inclusive => "warp_item() % 32 + 1",
                Span::Exclusive => "warp_item() % 32",
            };
            let combine = format!("[]({name} a, {name} b) {{ return {combined}; }}");
            format!("warp_fold<{name}>(v{value}, {lanes}, {identity}, {combine})")
        }
        Operation::SubGroup(query) => match query {
            SubGroupQuery::Id => "warp_item() / 32",
            SubGroupQuery::LocalId => "warp_item() % 32",
            SubGroupQuery::Size => "warp_width()",
            SubGroupQuery::MaxSize => "32",
            SubGroupQuery::Count => "(warp_items() + 31) / 32",
        }
        .into(),
        _ => unreachable!("{what:?} is the same in every language"),
    })
}

pub fn action(f: &Definition, action: &Action, language: Language) -> Text {
    Ok(match *action {
        Action::WriteImage { .. } | Action::WriteBindless { .. } => {
            unreachable!("images have a lowering of their own")
        }
        Action::AsyncCopy { .. } => return Err("asynchronous copies"),
        Action::Fence(_, Scope::System) => "__threadfence_system();".into(),
        Action::Fence(_, Scope::Device) => "__threadfence();".into(),
        Action::Fence(..) => "__threadfence_block();".into(),
        Action::AtomicStore(_) | Action::ClearFlag(_) if language == Language::Hip => {
            return Err("memory orders");
        }
        Action::AtomicStore(ref access) | Action::ClearFlag(ref access) => {
            ordered(f, None, access) + ";"
        }
        Action::SubGroupBarrier if language == Language::Hip => return Err("sub-groups"),
        Action::SubGroupBarrier => "__syncwarp(warp_mask());".into(),
    })
}

/// The vendor's function. Those for 64 bits take `long long`, and have a sign only where it matters.
fn relaxed(op: Atomic, ty: Type, access: &AtomicAccess) -> String {
    let signed = ty.scalar.is_signed() && matches!(op, Atomic::Min | Atomic::Max);
    let word = if ty.size() == 8 { "long long" } else { "int" };
    let word = match ty {
        Type::F32 => "float".into(),
        _ => format!("{}{word}", if signed { "" } else { "unsigned " }),
    };
    let values = list(access.operands.iter().map(|id| format!("({word})v{id}")));
    let (name, values) = match op {
        Atomic::Increment => ("Add".into(), format!("({word})1")),
        Atomic::Decrement => ("Add".into(), format!("({word})-1")),
        Atomic::Sub if ty.size() == 8 => ("Add".into(), format!("0 - {values}")),
        Atomic::Exchange => ("Exch".into(), values),
        Atomic::CompareExchange => ("CAS".into(), values),
        _ => (format!("{op:?}"), values),
    };
    format!("({})atomic{name}(({word}*)v{}, {values})", cuda_hip::ty(ty), access.pointer)
}

/// The instruction of PTX, as its memory model maps C11. No `op` is a store.
fn ordered(f: &Definition, op: Option<Atomic>, access: &AtomicAccess) -> String {
    let (order, scope) = access.ordering.expect("a function of C11 has an ordering");
    let ty = f.values[access.pointer].pointee();
    let (name, bits) = (cuda_hip::ty(ty), 8 * ty.size());
    let scope = match scope {
        Scope::SubGroup | Scope::WorkGroup => "cta",
        Scope::Device => "gpu",
        Scope::System => "sys",
    };
    let fence = if order == Order::SeqCst { format!("fence.sc.{scope}; ") } else { String::new() };
    let order = match (order, op) {
        (Order::Relaxed, _) => "relaxed",
        (Order::Acquire, _) | (Order::SeqCst, Some(Atomic::Load)) => "acquire",
        (Order::Release, _) | (Order::SeqCst, None) => "release",
        (Order::AcqRel | Order::SeqCst, _) => "acq_rel",
    };
    let sign = if ty.scalar.is_signed() { 's' } else { 'u' };
    let (kind, suffix, operands) = match op {
        None => ("st", "b".into(), "[%1], %2"),
        Some(Atomic::Load) => ("ld", "b".into(), "%0, [%1]"),
        Some(Atomic::CompareExchange | Atomic::CompareExchangeWeak) => {
            ("atom", "cas.b".into(), "%0, [%1], %2, %3")
        }
        Some(Atomic::Exchange) => ("atom", "exch.b".into(), "%0, [%1], %2"),
        Some(Atomic::Add | Atomic::Sub) => ("atom", "add.u".into(), "%0, [%1], %2"),
        Some(op @ (Atomic::Min | Atomic::Max)) => {
            ("atom", format!("{op:?}.{sign}"), "%0, [%1], %2")
        }
        Some(op) => ("atom", format!("{op:?}.b"), "%0, [%1], %2"),
    };
    let code = format!("{fence}{kind}.{order}.{scope}.{suffix}{bits} {operands};").to_lowercase();
    let class = if bits == 64 { 'l' } else { 'r' };
    let unsigned = cuda_hip::ty(ty.with(ty.scalar.unsigned()));
    let negate = if op == Some(Atomic::Sub) { "0 - " } else { "" };
    let values = access
        .operands
        .iter()
        .map(|id| format!("\"{class}\"({negate}bit_cast<{unsigned}, {name}>(v{id}))"));
    let inputs = list([format!("\"l\"(v{})", access.pointer)].into_iter().chain(values));
    format!(
        "[&] {{ {unsigned} old = 0; asm volatile(\"{code}\" : \"+{class}\"(old) : {inputs} : \"memory\"); \
         return bit_cast<{name}, {unsigned}>(old); }}()"
    )
}
