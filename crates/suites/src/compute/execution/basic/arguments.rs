//! What a kernel can be given.

use super::widths;
use crate::compute::execution::prelude::*;

/// Scalars and vectors of each width arrive whole by value.
#[case(EachType("basic", &urcts_kernel::Scalar::NUMBERS), Language)]
fn argument(rig: &Rig, ty: Type) -> CaseResult {
    let widths = widths(rig);
    let kernel = kernel(rig, |k| {
        let out = k.parameter(ty.global());
        let vectors = widths.iter().map(|&width| (k.parameter(ty.vector(width)), width));
        let lanes = vectors.flat_map(|(vector, width)| (0..width).map(move |at| vector.lane(at)));
        lanes.zip(0u32..).for_each(|(lane, at)| out.store(at, lane));
    })?;
    let (mut numbers, mut args, mut model) = (numbers(rig), Vec::new(), Vec::new());
    for width in widths.into_iter().map(usize::from) {
        let lanes = random(&mut numbers, ty, width.next_power_of_two());
        args.push(KernelArg::Value(bytes(ty, &lanes)));
        model.extend(&lanes[..width]);
    }
    let out = Data::blank(rig, ty, model.len())?;
    args.insert(0, out.arg());
    run_groups(rig, kernel, 1, 1, &args)?;
    out.holds(rig, "an argument arrives changed", model)
}

/// A kernel takes as many 64-bit values as `MAX_PARAMETER_SIZE` holds, up to 4,080 bytes, which is just
/// under CUDA's limit. Where they would be over the 255 parameters that SPIR-V allows, they go in pairs.
#[case(Compute("basic", "argument"), Language)]
fn many(rig: &Rig) -> CaseResult {
    const MOST_PARAMETERS: usize = 255;
    let room = rig.number(rig.device, Info::MAX_PARAMETER_SIZE)?.clamp(16, 4096) as usize;
    let width = if room / 8 > MOST_PARAMETERS { 2 } else { 1 };
    let count = (room / (8 * width)).min(MOST_PARAMETERS) - 1;
    let values = random(&mut numbers(rig), Type::U64, count * width);
    let kernel = kernel(rig, |k| {
        let out = k.parameter(Type::U64.global());
        let given = (0..count).map(|_| k.parameter(Type::U64.vector(width as u8)));
        let lanes = given.flat_map(|value| (0..width as u8).map(move |at| value.lane(at)));
        lanes.zip(0u32..).for_each(|(lane, at)| out.store(at, lane));
    })?;
    let out = Data::blank(rig, Type::U64, values.len())?;
    let given = values.chunks(width).map(|lanes| KernelArg::Value(bytes(Type::U64, lanes)));
    let args = Vec::from_iter([out.arg()].into_iter().chain(given));
    run_groups(rig, kernel, 1, 1, &args)?;
    out.holds(rig, "an argument arrives changed", values)
}

/// Structures arrive whole by value, with each member at its own alignment and noise in the
/// padding. They are of 3 to 96 bytes, one is the size of a pointer, and a byte follows each.
#[case(Compute("basic", "argument"), Language)]
fn structures(rig: &Rig) -> CaseResult {
    let structures: [&[Type]; 5] = [
        &[Type::U8; 3],
        &[Type::U8, Type::U64, Type::U16],
        &[Type::F32, Type::I32],
        &[Type::I16, Type::I8, Type::F32, Type::U8.vector(2)],
        &[
            Type::I8,
            Type::F32.vector(4),
            Type::U16.vector(3),
            Type::U8,
            Type::U64.vector(2),
            Type::U32.vector(3),
            Type::I8,
        ],
    ];
    let kernel = kernel(rig, |k| {
        let out = k.parameter(Type::U64.global());
        let values = structures
            .iter()
            .flat_map(|it| k.structure(it).into_iter().chain([k.parameter(Type::U8)]));
        let lanes = values.flat_map(|value| (0..value.ty().lanes).map(move |at| value.lane(at)));
        for (lane, at) in lanes.zip(0u32..) {
            out.store(at, lane.bitcast(Type::of(lane.ty().scalar.unsigned())).convert(Type::U64));
        }
    })?;
    let (mut numbers, mut args, mut model) = (numbers(rig), Vec::new(), Vec::new());
    for members in structures.into_iter().flat_map(|it| [it, &[Type::U8]]) {
        let (mut value, mut noise) = (Vec::new(), numbers.fork());
        let mut align = |value: &mut Vec<u8>, to| {
            value.resize_with(value.len().next_multiple_of(to), || noise.u8(..))
        };
        for &ty in members {
            let lanes = random(&mut numbers, ty, ty.size() / ty.scalar.size());
            align(&mut value, ty.size());
            value.extend(bytes(ty, &lanes));
            model.extend(&lanes[..ty.lanes.into()]);
        }
        align(&mut value, members.iter().map(|it| it.size()).max().unwrap_or(1));
        args.push(KernelArg::Value(value));
    }
    let out = Data::blank(rig, Type::U64, model.len())?;
    args.insert(0, out.arg());
    run_groups(rig, kernel, 1, 1, &args)?;
    out.holds(rig, "an argument arrives changed", model)
}
