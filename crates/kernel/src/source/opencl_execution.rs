//! Atomics, collectives and asynchronous copies in OpenCL C.

use super::{list, opencl, symbol};
use crate::{
    Atomic, Combine, Group, Order, Scope, Space, Span,
    ir::{Action, AtomicAccess, Definition, Id, Operation, SubGroupQuery},
};

const ALL_MEMORY: &str = "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE";

/// Extensions to enable, if the device has them, where the code holds the text beside them.
pub const EXTENSIONS: [(&str, &str); 8] = [
    ("atom_", "cl_khr_int64_base_atomics"),
    ("atom_", "cl_khr_int64_extended_atomics"),
    ("long*)", "cl_khr_int64_base_atomics"),
    ("long*)", "cl_khr_int64_extended_atomics"),
    ("atomic_double", "cl_khr_int64_base_atomics"),
    ("atomic_double", "cl_khr_int64_extended_atomics"),
    ("sub_group", "cl_khr_subgroups"),
    ("write_image", "cl_khr_3d_image_writes"),
];

pub fn operation(
    f: &Definition,
    id: Id,
    what: &Operation,
    preamble: &mut String,
    declarations: &mut String,
) -> String {
    match *what {
        Operation::Atomic(Atomic::CompareExchangeWeak, ref access) => weak(f, id, access, preamble),
        Operation::SetFlag(ref access) => flag(f, "test_and_set", access),
        Operation::Narrow(pointer) => {
            let space = f.values[id].space.expect("it is a pointer");
            format!("to_{space:?}(v{pointer})").to_lowercase()
        }
        Operation::Atomic(op, ref access) => atomic(f, id, op, access, declarations),
        Operation::Combine { group, how, span, value } => {
            let span = match span {
                Span::Reduce => "reduce",
                Span::Inclusive => "scan_inclusive",
                Span::Exclusive => "scan_exclusive",
            };
            let how = match how {
                Combine::Add => "add",
                Combine::Min => "min",
                Combine::Max => "max",
            };
            format!("{}_{span}_{how}(v{value})", prefix(group))
        }
        Operation::Broadcast { group, value, from } => {
            let from = match f.values[from].lanes {
                1 => format!("v{from}"),
                lanes => list((0..lanes).map(|lane| format!("(size_t)v{from}.s{lane}"))),
            };
            format!("{}_broadcast(v{value}, {from})", prefix(group))
        }
        Operation::Vote { group, all, value } => {
            format!("{}_{}(v{value}) != 0", prefix(group), if all { "all" } else { "any" })
        }
        Operation::SubGroup(query) => match query {
            SubGroupQuery::Id => "get_sub_group_id()",
            SubGroupQuery::LocalId => "get_sub_group_local_id()",
            SubGroupQuery::Size => "get_sub_group_size()",
            SubGroupQuery::MaxSize => "get_max_sub_group_size()",
            SubGroupQuery::Count => "get_num_sub_groups()",
        }
        .into(),
        Operation::Clock(of) => format!("clock_read_{}()", scope(of)),
        _ => unreachable!("{what:?} is the same in every language"),
    }
}

pub fn action(f: &Definition, action: &Action) -> String {
    match *action {
        Action::AtomicStore(ref access) => explicit(f, "store", access) + ";",
        Action::ClearFlag(ref access) => flag(f, "clear", access) + ";",
        Action::Fence(how, among) => format!(
            "atomic_work_item_fence({ALL_MEMORY}, memory_order_{}, memory_scope_{});",
            order(how),
            scope(among)
        ),
        Action::WriteImage { .. } | Action::WriteBindless { .. } => {
            unreachable!("images have a lowering of their own")
        }
        Action::SubGroupBarrier => format!("sub_group_barrier({ALL_MEMORY});"),
        Action::AsyncCopy { to, from, count, stride } => {
            let (name, stride) =
                stride.map_or(("copy", String::new()), |id| ("strided_copy", format!("v{id}, ")));
            let copy = format!("async_work_group_{name}(v{to}, v{from}, v{count}, {stride}0)");
            format!("{{ event_t copy = {copy}; wait_group_events(1, &copy); }}")
        }
    }
}

fn atomic(
    f: &Definition,
    id: Id,
    op: Atomic,
    access: &AtomicAccess,
    declarations: &mut String,
) -> String {
    let (old, new) = match op {
        Atomic::Load => ("", "load"),
        Atomic::Increment => ("inc", ""),
        Atomic::Decrement => ("dec", ""),
        Atomic::Exchange => ("xchg", "exchange"),
        Atomic::Add => ("add", "fetch_add"),
        Atomic::Sub => ("sub", "fetch_sub"),
        Atomic::Min => ("min", "fetch_min"),
        Atomic::Max => ("max", "fetch_max"),
        Atomic::And => ("and", "fetch_and"),
        Atomic::Or => ("or", "fetch_or"),
        Atomic::Xor => ("xor", "fetch_xor"),
        Atomic::CompareExchange | Atomic::CompareExchangeWeak => ("cmpxchg", ""),
    };
    match (access.ordering, &access.operands[..]) {
        (None, operands) => {
            let family = if f.values[id].size() == 8 { "atom" } else { "atomic" };
            let all = [&access.pointer].into_iter().chain(operands);
            format!("{family}_{old}({})", list(all.map(|id| format!("v{id}"))))
        }
        (Some((how, among)), [expected, value]) => {
            *declarations += &format!("  {} e{id};\n", opencl::ty(f.values[id]));
            format!(
                "(e{id} = v{expected}, atomic_compare_exchange_strong_explicit({}, &e{id}, v{value}, \
                 memory_order_{}, memory_order_relaxed, memory_scope_{}), e{id})",
                object(f, access),
                order(how),
                scope(among)
            )
        }
        _ => explicit(f, new, access),
    }
}

/// A call to a function of its own, which tries until a failure is not spurious.
fn weak(f: &Definition, id: Id, access: &AtomicAccess, preamble: &mut String) -> String {
    let (how, among) = access.ordering.expect("a function of C11 has an ordering");
    let (name, ty) = (format!("{}__weak{id}", symbol(f)), opencl::ty(f.values[id]));
    *preamble += &format!(
        "\nstatic {ty} {name}({} v{}, {ty} expected, {ty} value) {{\n  {ty} old = expected;\n  \
         while (!atomic_compare_exchange_weak_explicit({}, &old, value, memory_order_{}, \
         memory_order_relaxed, memory_scope_{}) && old == expected) {{}}\n  return old;\n}}",
        opencl::ty(f.values[access.pointer]),
        access.pointer,
        object(f, access),
        order(how),
        scope(among)
    );
    let all = [&access.pointer].into_iter().chain(&access.operands);
    format!("{name}({})", list(all.map(|id| format!("v{id}"))))
}

fn flag(f: &Definition, name: &str, access: &AtomicAccess) -> String {
    let access = AtomicAccess { operands: Vec::new(), ..access.clone() };
    explicit(f, &format!("flag_{name}"), &access).replace("atomic_uint", "atomic_flag")
}

fn explicit(f: &Definition, name: &str, access: &AtomicAccess) -> String {
    let (how, among) = access.ordering.expect("a function of C11 has an ordering");
    let values = access.operands.iter().map(|id| format!("v{id}"));
    let last = [format!("memory_order_{}", order(how)), format!("memory_scope_{}", scope(among))];
    let all = [object(f, access)].into_iter().chain(values).chain(last);
    format!("atomic_{name}_explicit({})", list(all))
}

fn object(f: &Definition, access: &AtomicAccess) -> String {
    let pointer = f.values[access.pointer];
    let space = if pointer.space == Some(Space::Local) { "__local" } else { "__global" };
    format!("(volatile {space} atomic_{}*)v{}", opencl::ty(pointer.pointee()), access.pointer)
}

fn prefix(group: Group) -> &'static str {
    if group == Group::Work { "work_group" } else { "sub_group" }
}

fn order(order: Order) -> &'static str {
    match order {
        Order::Relaxed => "relaxed",
        Order::Acquire => "acquire",
        Order::Release => "release",
        Order::AcqRel => "acq_rel",
        Order::SeqCst => "seq_cst",
    }
}

fn scope(scope: Scope) -> &'static str {
    match scope {
        Scope::SubGroup => "sub_group",
        Scope::WorkGroup => "work_group",
        Scope::Device => "device",
        Scope::System => "all_svm_devices",
    }
}
