//! How a work-group is divided into sub-groups, and what only they can do.

use urcts_kernel::Group;

use super::{check, fixtures::votes, members, require_collectives};
use crate::compute::execution::prelude::*;

/// `any` and `all` tell whether a condition holds in some and in every work-item.
#[case(Compute("sub_group", "vote"), Language)]
fn any_and_all(rig: &Rig) -> CaseResult {
    votes(rig, Group::Sub)
}

/// Sub-groups are numbered from 0 and share out the work-group. Each work-item knows
/// their number and its own one's size, and all but the last have one size, within the largest.
#[case(Compute("sub_group", "queries"), Language)]
fn partition(rig: &Rig) -> CaseResult {
    require_collectives(rig, Group::Sub)?;
    let kernel = kernel(rig, |k| {
        let [places, sizes, largest] = [(); 3].map(|()| k.parameter(Type::U32.global()));
        let i = k.local_id(1) * k.local_size(0) + k.local_id(0);
        places.vstore(i, k.vector(&[k.sub_group_id(), k.sub_group_local_id()]));
        sizes.vstore(i, k.vector(&[k.sub_group_size(), k.sub_group_count()]));
        largest.store(i, k.max_sub_group_size());
    })?;
    let (all, each) = limits(rig, kernel)?;
    let wide = each[0].min(32);
    let shapes =
        [[each[0].min(256), 1], [each[0].min(67), 1], [wide, each[1].min(3).min(all / wide)]];
    shapes.into_iter().try_for_each(|local| {
        let items = local[0] * local[1];
        let blank = |each| Data::blank(rig, Type::U32, each * items);
        let (places, sizes, largest) = (blank(2)?, blank(2)?, blank(1)?);
        let args = [places, sizes, largest].map(Data::arg);
        rig.run(Launch { local: Some(&local), ..Launch::new(kernel, &local, &args) })?;
        let (places, largest) = (places.read(rig)?, largest.read(rig)?);
        let judge = || {
            let (groups, mut model) = (members(&places, items)?, vec![[0; 2]; items]);
            for (id, members) in groups.iter().enumerate() {
                ensure_eq("a sub-group has the wrong ID", id as u64, places[2 * members[0]])
                    .harming(Harm::WrongData)?;
                members
                    .iter()
                    .for_each(|&it| model[it] = [members.len() as u64, groups.len() as u64]);
            }
            sizes.holds(
                rig,
                "a sub-group's size or count is wrong",
                model.into_iter().flatten(),
            )?;
            let lengths: Vec<_> = groups.iter().map(|it| it.len() as u64).collect();
            let are_alike = lengths[..lengths.len() - 1].iter().all(|&it| it == lengths[0]);
            ensure(are_alike, "sub-groups differ in size", "one size, but for the last", &lengths)
                .harming(Harm::WrongData)?;
            let bounds = largest.iter().all(|&it| it == largest[0])
                && lengths.iter().all(|&it| it <= largest[0]);
            ensure(
                bounds,
                "the largest sub-group size is wrong",
                "one bound for all sizes",
                &largest,
            )
            .harming(Harm::WrongData)
        };
        judge().during(format_args!("in a work-group of {local:?}"))
    })
}

/// A sub-group's barrier orders local memory among its work-items.
#[case(Compute("sub_group", "barrier"), Language)]
fn local_memory(rig: &Rig) -> CaseResult {
    require_collectives(rig, Group::Sub)?;
    let mut numbers = numbers(rig);
    racing(check(
        rig,
        (Group::Sub, Type::U32),
        "a barrier does not order memory",
        |_| numbers.u64(..),
        |k, value| {
            let own =
                k.local_array(Type::U32, 1024).element(k.sub_group_id() * k.max_sub_group_size());
            own.store(k.sub_group_local_id(), value);
            k.sub_group_barrier();
            [own.load(k.sub_group_size() - k.sub_group_local_id() - 1u32)]
        },
        |values, at| [values[values.len() - at - 1]],
    ))
}
