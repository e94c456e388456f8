//! Reductions, scans, broadcasts and votes.

use urcts_kernel::{Combine, Group, Span};

use super::{check, fixtures::votes, require_collectives};
use crate::compute::execution::prelude::*;

pub(super) fn combine(rig: &Rig, group: Group, ty: Type, how: Combine) -> CaseResult {
    require_collectives(rig, group)?;
    let (mut numbers, is_float) = (numbers(rig), ty.scalar.is_float());
    // Floats are whole and small, so that a sum is exact in any order. The ends stand for infinities.
    let (least, greatest) = match ty.scalar.is_signed() {
        _ if is_float => (i128::MIN, i128::MAX),
        true => (integer(ty, mask(ty) / 2 + 1), (mask(ty) / 2).into()),
        false => (0, mask(ty).into()),
    };
    let encode = |value: i128| {
        let float = match value {
            i128::MIN => f64::NEG_INFINITY,
            i128::MAX => f64::INFINITY,
            _ => value as f64,
        };
        match ty {
            Type::F32 => (float as f32).to_bits().into(),
            Type::F64 => float.to_bits(),
            _ => value as u64,
        }
    };
    let decode = |&bits: &u64| match ty {
        Type::F32 => f32::from_bits(bits as u32) as i128,
        Type::F64 => f64::from_bits(bits) as i128,
        _ => integer(ty, bits),
    };
    let draw = |_| match how {
        // Never zero, whose sign a sum might lose.
        _ if is_float => encode(numbers.i128(-10_000..10_000) | 1),
        // A signed sum must not overflow.
        Combine::Add if ty.scalar.is_signed() => encode(numbers.i128(least / 512..greatest / 512)),
        _ => numbers.u64(..),
    };
    let fold = |values: &[u64]| {
        let values = values.iter().map(decode);
        encode(match how {
            Combine::Add => values.sum(),
            Combine::Min => values.min().unwrap_or(greatest),
            Combine::Max => values.max().unwrap_or(least),
        })
    };
    check(
        rig,
        (group, ty),
        "a reduction or a scan is wrong",
        draw,
        |_, value| {
            [Span::Reduce, Span::Inclusive, Span::Exclusive].map(|it| value.combine(group, how, it))
        },
        |values, at| [values, &values[..=at], &values[..at]].map(fold),
    )
}

pub(super) fn broadcast(rig: &Rig, group: Group, ty: Type) -> CaseResult {
    require_collectives(rig, group)?;
    let mut numbers = numbers(rig);
    check(
        rig,
        (group, ty),
        "a broadcast is wrong",
        |_| random(&mut numbers, ty, 1)[0],
        |k, value| {
            let size = match group {
                Group::Work => k.local_size(0).convert(Type::U32),
                Group::Sub => k.sub_group_size(),
            };
            [k.constant(0u32), size / 2u32, size - 1u32].map(|from| value.broadcast(group, from))
        },
        |values, _| [0, values.len() / 2, values.len() - 1].map(|from| values[from]),
    )
}

/// `any` and `all` tell whether a condition holds in some and in every work-item.
#[case(Compute("work_group", "vote"), Language)]
fn any_and_all(rig: &Rig) -> CaseResult {
    votes(rig, Group::Work)
}

/// Two work-items of each group broadcast their global place, as an integer and as a float.
fn broadcasts_from(rig: &Rig, local: &[usize], sources: [[u32; 3]; 2]) -> CaseResult {
    require_collectives(rig, Group::Work)?;
    let kernel = kernel(rig, |k| {
        let out = k.parameter(Type::U64.global());
        let i = (k.global_id(2) * k.global_size(1) + k.global_id(1)) * k.global_size(0)
            + k.global_id(0);
        for ((source, value), at) in sources.into_iter().zip([i, i.convert(Type::F32)]).zip(0u64..)
        {
            let from = k.vector(&source.map(|it| k.constant(it))[..local.len()]);
            out.store(i * 2u64 + at, value.broadcast(Group::Work, from).convert(Type::U64));
        }
    })?;
    require(fits(local, limits(rig, kernel)?), Optional, "the device has no groups so large")?;
    let global = Vec::from_iter(local.iter().map(|size| 2 * size));
    let items = global.iter().product::<usize>();
    let out = Data::blank(rig, Type::U64, 2 * items)?;
    rig.run(Launch { local: Some(local), ..Launch::new(kernel, &global, &[out.arg()]) })?;
    let source_of = |item: usize, source: [u32; 3]| {
        let along = |d: usize| {
            let step = global[..d].iter().product::<usize>();
            (item / step % global[d] / local[d] * local[d] + source[d] as usize) * step
        };
        (0..local.len()).map(along).sum::<usize>() as u64
    };
    out.holds(
        rig,
        "a broadcast is wrong",
        (0..items).flat_map(|item| sources.map(|it| source_of(item, it))),
    )
}

/// A broadcast names its work-item by a local ID of two dimensions.
#[case(Compute("work_group", "broadcast"), Language)]
fn two_dimensions(rig: &Rig) -> CaseResult {
    broadcasts_from(rig, &[7, 5], [[2, 3, 0], [6, 4, 0]])
}

/// A broadcast names its work-item by a local ID of three dimensions.
#[case(Compute("work_group", "broadcast"), Language)]
fn three_dimensions(rig: &Rig) -> CaseResult {
    broadcasts_from(rig, &[5, 3, 4], [[1, 2, 3], [4, 0, 2]])
}
