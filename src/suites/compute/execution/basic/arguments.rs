//! What a kernel can be given.

use super::{super::prelude::*, widths};

pub(super) fn values(rig: &Rig, ty: Type) -> Verdict {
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

/// `basic/argument`: A kernel takes as many 64-bit values as `MAX_PARAMETER_SIZE` holds, up to 1,024
/// bytes, which is the least that OpenCL allows.
pub fn many(rig: &Rig) -> Verdict {
    let room = rig.number(rig.device, Info::MAX_PARAMETER_SIZE)?.clamp(16, 1024) as usize;
    let values = random(&mut numbers(rig), Type::U64, room / 8 - 1);
    let kernel = kernel(rig, |k| {
        let out = k.parameter(Type::U64.global());
        (0..values.len() as u32).for_each(|at| out.store(at, k.parameter(Type::U64)));
    })?;
    let out = Data::blank(rig, Type::U64, values.len())?;
    let args: Vec<_> = [out.arg()].into_iter().chain(values.iter().map(|&it| it.into())).collect();
    run_groups(rig, kernel, 1, 1, &args)?;
    out.holds(rig, "an argument arrives changed", values)
}
