//! A module for each atomic, collective and kind of storage, so that a language can refuse one alone.

use urcts_kernel::{
    Array, Atomic, Builder, Combine, Group, Module, Order, Printed, Scope, Space, Span, Type,
};

const INTEGERS: [Type; 4] = [Type::I32, Type::U32, Type::I64, Type::U64];

fn atomics(k: &Builder, orderings: &[Option<(Order, Scope)>]) {
    use Atomic::*;
    for ty in INTEGERS {
        let value = k.parameter(ty);
        for cell in [k.parameter(ty.global()), k.parameter(ty.local())] {
            for &ordering in orderings {
                let own = match ordering {
                    None => &[Increment, Decrement][..],
                    Some((Order::Release | Order::AcqRel, _)) => &[CompareExchangeWeak],
                    Some(_) => &[Load, CompareExchangeWeak],
                };
                for &op in
                    [Exchange, Add, Sub, Min, Max, And, Or, Xor, CompareExchange].iter().chain(own)
                {
                    cell.atomic(op, &[value; 2][..op.operands()], ordering);
                }
                if let Some((order @ (Order::Relaxed | Order::Release | Order::SeqCst), scope)) =
                    ordering
                {
                    cell.atomic_store(value, order, scope);
                }
            }
        }
    }
}

fn floats_and_flags(k: &Builder) {
    let (order, scope) = (Order::SeqCst, Scope::SubGroup);
    for cell in [Type::F32.global(), Type::F64.local()].map(|ty| k.parameter(ty)) {
        let value = cell.atomic(Atomic::Load, &[], Some((order, scope)));
        cell.atomic_store(
            cell.atomic(Atomic::Exchange, &[value], Some((order, scope))),
            order,
            scope,
        );
    }
    for flag in [Type::U32.global(), Type::U32.local()].map(|ty| k.parameter(ty)) {
        k.if_then(flag.test_and_set(order, scope), || flag.clear_flag(order, scope));
    }
}

fn collectives(k: &Builder, group: Group) {
    for ty in INTEGERS.into_iter().chain([Type::F32, Type::F64]) {
        let data = k.parameter(ty.global());
        let value = data.load(k.global_id(0)).broadcast(group, 0u32);
        let sum = value.combine(group, Combine::Add, Span::Reduce);
        let least = sum.combine(group, Combine::Min, Span::Inclusive);
        data.store(k.global_id(0), least.combine(group, Combine::Max, Span::Exclusive));
    }
}

fn votes(k: &Builder, group: Group) {
    let (data, i) = (k.parameter(Type::U32.global()), k.global_id(0));
    data.store(i, data.load(i).eq(0u32).any(group).all(group).convert(Type::U32));
}

fn storage(k: &Builder) {
    let (data, i) = (k.parameter(Type::U64.global()), k.global_id(0));
    let [fixed, variable] =
        [Space::Constant, Space::Global].map(|it| Array::new(Type::U64.pointer(it), [1, 2]));
    let private = k.private_array(Type::U64, 2);
    private.store(
        i,
        k.array(&fixed).load(i) + k.parameter(Type::U64.pointer(Space::Constant)).load(i),
    );
    k.array(&variable).store(i, private.generic().load(i));
    data.load(i).pointer_to(Type::U64).store(i, k.array(&variable).load(0));
}

/// Each module's name, and the module.
pub fn all() -> Vec<(&'static str, Module)> {
    type Body = fn(&Builder);
    let bodies: [(_, Body); 13] = [
        ("relaxed atomics", |k| {
            atomics(k, &[None]);
            k.parameter(Type::F32.global()).atomic(Atomic::Exchange, &[k.constant(1f32)], None);
        }),
        ("floats and flags", floats_and_flags),
        ("structures", |k| {
            let (out, i) = (k.parameter(Type::U64.global()), k.enqueued_local_size(1));
            let members = k.structure(&[Type::U8, Type::F32.vector(3), Type::I64]);
            out.store(i + members[0].convert(Type::U64), members[1].lane(2).convert(Type::U64));
        }),
        ("casts", |k| {
            let pointer = k.parameter(Type::U32.global()).generic();
            for space in [Space::Global, Space::Local, Space::Private] {
                let narrow = pointer.narrow(space);
                k.if_then(!narrow.is_null(), || narrow.store(0, 1u32));
            }
        }),
        ("ordered atomics", |k| {
            use {Order::*, Scope::*};
            let all = [
                (Relaxed, WorkGroup),
                (Acquire, Device),
                (Release, System),
                (AcqRel, Device),
                (SeqCst, Device),
            ];
            atomics(k, &all.map(Some));
        }),
        ("fences", |k| {
            [Scope::WorkGroup, Scope::Device].into_iter().for_each(|it| k.fence(Order::AcqRel, it))
        }),
        ("work-group collectives", |k| {
            collectives(k, Group::Work);
            _ = [2, 3]
                .map(|lanes| k.global_id(0).broadcast(Group::Work, k.constant(0u32).splat(lanes)));
        }),
        ("work-group votes", |k| votes(k, Group::Work)),
        ("sub-groups", |k| {
            collectives(k, Group::Sub);
            votes(k, Group::Sub);
            k.sub_group_barrier();
            let sizes = k.sub_group_size() + k.max_sub_group_size() + k.sub_group_count();
            k.parameter(Type::U32.global()).store(k.sub_group_id() + k.sub_group_local_id(), sizes);
        }),
        ("copies", |k| {
            let (global, local) = (k.parameter(Type::F32.global()), k.local_array(Type::F32, 4));
            k.async_copy(local, global, 4u64, None);
            k.async_copy(global, local, 4u64, Some(k.constant(2u64)));
        }),
        ("storage", storage),
        ("printf", |k| {
            _ = k.printf("\"%s\" %d??/\n", &[Printed::Text("\\"), Printed::Value(k.constant(1))])
        }),
        ("clock", |k| k.parameter(Type::U64.global()).store(0, k.clock(Scope::SubGroup))),
    ];
    let module = |(name, body): (_, Body)| {
        let mut module = Module::new();
        module.kernel("k", body).unwrap();
        (name, module)
    };
    bodies.map(module).into()
}
