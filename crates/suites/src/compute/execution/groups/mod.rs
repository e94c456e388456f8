//! The collective functions of work-groups and sub-groups.

mod collectives;
mod fixtures;
mod sub_groups;

use std::collections::BTreeMap;

use urcts_kernel::{Combine, Group, Scalar::*, Value};

use super::prelude::*;
use crate::declare::{Catalogue, Ground, Heading, Subject};

const GROUPS: usize = 6;
/// The sizes of work-groups. The second leaves a partial sub-group, whatever their size.
const SIZES: [usize; 2] = [256, 67];

#[cases]
fn each_collective(catalogue: &mut Catalogue<'_>) {
    let ground = Ground::Language;
    for (family, group) in [("work_group", Group::Work), ("sub_group", Group::Sub)] {
        let each_type = EachType(family, &[I32, U32, I64, U64, F32, F64]);
        for (name, how) in [("add", Combine::Add), ("min", Combine::Min), ("max", Combine::Max)] {
            let description = &format!(
                "The reduction and the inclusive and exclusive scans with {name} are exact."
            );
            let case = move |rig: &Rig, ty| collectives::combine(rig, group, ty, how);
            each_type.declare(catalogue, Heading { name, description, ground }, case);
        }
        let description =
            "Every work-item gets the value of its group's first, last and a middle one.";
        let case = move |rig: &Rig, ty| collectives::broadcast(rig, group, ty);
        each_type.declare(catalogue, Heading { name: "broadcast", description, ground }, case);
    }
}

fn require_collectives(rig: &Rig, group: Group) -> CaseResult {
    match group {
        Group::Work => LanguageFeature::WorkGroupCollectives.require(rig),
        Group::Sub => {
            rig.require_device_code()?;
            rig.require_feature(Info::MAX_NUM_SUB_GROUPS, "sub-groups")
        }
    }
}

/// Gives each work-item a value, from which it must `compute` what `model` says, given the values of its
/// group in order and its own place among them. The device says which sub-group that is.
fn check<const N: usize>(
    rig: &Rig,
    (group, ty): (Group, Type),
    message: &str,
    mut draw: impl FnMut(usize) -> u64,
    compute: impl for<'b> FnOnce(&'b Builder, Value<'b>) -> [Value<'b>; N],
    model: impl Fn(&[u64], usize) -> [u64; N],
) -> CaseResult {
    let kernel = kernel(rig, |k| {
        let [values, results] = [(); 2].map(|()| k.parameter(ty.global()));
        let (places, i) = (k.parameter(Type::U32.global()), k.global_id(0));
        let place = match group {
            Group::Work => [k.constant(0u32), k.local_id(0).convert(Type::U32)],
            Group::Sub => [k.sub_group_id(), k.sub_group_local_id()],
        };
        place.into_iter().zip(0u64..).for_each(|(it, at)| places.store(i * 2u64 + at, it));
        let computed = compute(k, values.load(i));
        computed.into_iter().zip(0u64..).for_each(|(it, at)| results.store(i * N as u64 + at, it));
    })?;
    SIZES.into_iter().try_for_each(|wanted| {
        let size = group_size(rig, kernel, wanted)?;
        let items = GROUPS * size;
        let values: Vec<_> = (0..items).map(|item| draw(item / size) & mask(ty)).collect();
        let (results, places) =
            (Data::blank(rig, ty, N * items)?, Data::blank(rig, Type::U32, 2 * items)?);
        let args = [Data::new(rig, ty, &values)?, results, places].map(Data::arg);
        run_groups(rig, kernel, GROUPS, size, &args)?;
        let mut expected = vec![[0; N]; items];
        for members in members(&places.read(rig)?, size)? {
            let values: Vec<_> = members.iter().map(|&item| values[item]).collect();
            members.iter().enumerate().for_each(|(at, &item)| expected[item] = model(&values, at));
        }
        results
            .holds(rig, message, expected.into_iter().flatten())
            .during(format_args!("in work-groups of {size}, with {N} results for each work-item"))
    })
}

/// The work-items of each sub-group in order, from the sub-group's ID and the local ID of each.
fn members(places: &[u64], size: usize) -> Step<Vec<Vec<usize>>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (item, place) in places.chunks(2).enumerate() {
        groups.entry((item / size, place[0])).or_default().push((place[1], item));
    }
    let in_order = |mut members: Vec<(u64, usize)>| {
        members.sort_unstable();
        let ids: Vec<_> = members.iter().map(|it| it.0).collect();
        let are_dense = ids.iter().copied().eq(0..ids.len() as u64);
        ensure(are_dense, "the local IDs of a group are wrong", "each once, from 0", ids)
            .harming(Harm::WrongData)?;
        Ok(members.into_iter().map(|it| it.1).collect())
    };
    groups.into_values().map(in_order).collect()
}
