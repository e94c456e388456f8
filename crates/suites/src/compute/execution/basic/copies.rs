//! Asynchronous copies between global and local memory.

use urcts_kernel::Scalar::{self, *};

use super::widths;
use crate::compute::execution::prelude::*;

const GROUPS: usize = 3;
/// The vectors in one copy, which no group size divides.
const COUNT: usize = 37;

const TYPES: &[Scalar] = &[U8, U16, U32, U64, F32, F64];

/// Each work-group copies vectors of each width to local memory, and others back.
#[case(EachType("basic", TYPES), Language)]
fn async_copy(rig: &Rig, ty: Type) -> CaseResult {
    check(rig, ty, None)
}

/// Each work-group gathers every third vector to local memory, and scatters others back.
#[case(EachType("basic", TYPES), Language)]
fn async_strided_copy(rig: &Rig, ty: Type) -> CaseResult {
    check(rig, ty, Some(3))
}

/// Each group copies its part of `from` in and stores it reversed in `seen`. It then loads that into
/// a second array, and copies that out to `to`. So each direction is judged alone.
fn check(rig: &Rig, ty: Type, stride: Option<usize>) -> CaseResult {
    let (widths, step) = (widths(rig), stride.unwrap_or(1));
    let kernel = kernel(rig, |k| {
        let stride = stride.map(|it| k.constant(it as u64));
        let (count, group) = (COUNT as u64, k.group_id(0));
        for &width in &widths {
            let vector = ty.vector(width);
            let [from, seen, to] = [(); 3].map(|()| k.parameter(vector.global()));
            let [from, to] = [from, to].map(|it| it.element(group * (count * step as u64)));
            let seen = seen.element(group * count);
            let [inward, outward] = [(); 2].map(|()| k.local_array(vector, COUNT as u32));
            k.async_copy(inward, from, count, stride);
            let at = k.variable(k.local_id(0));
            k.while_loop(
                || at.get().lt(count),
                || {
                    let mirror = k.constant(count - 1) - at.get();
                    seen.store(at.get(), inward.load(mirror));
                    outward.store(at.get(), from.load(mirror * step as u64));
                    at.set(at.get() + k.local_size(0));
                },
            );
            k.barrier();
            k.async_copy(to, outward, count, stride);
        }
    })?;
    let (mut numbers, mut args, mut parts) = (numbers(rig), Vec::new(), Vec::new());
    for width in widths.into_iter().map(usize::from) {
        let lanes = GROUPS * COUNT * width.next_power_of_two();
        let [source, before] = [(); 2].map(|()| random(&mut numbers, ty, lanes * step));
        let (seen, to) = (Data::blank(rig, ty, lanes)?, Data::new(rig, ty, &before)?);
        args.extend([Data::new(rig, ty, &source)?.arg(), seen.arg(), to.arg()]);
        parts.push((width, source, before, seen, to));
    }
    run_groups(rig, kernel, GROUPS, group_size(rig, kernel, 16)?, &args)?;
    parts.into_iter().try_for_each(|(width, source, mut scattered, seen, to)| {
        let room = width.next_power_of_two();
        let (mut gathered, written) = (seen.read(rig)?, to.read(rig)?);
        for at in 0..GROUPS * COUNT {
            let mirror = at / COUNT * COUNT + COUNT - 1 - at % COUNT;
            let (vector, place) = (&source[mirror * step * room..][..width], at * step * room);
            gathered[at * room..][..width].copy_from_slice(vector);
            // The padding of three lanes may be anything.
            scattered[place..][..room].copy_from_slice(&written[place..][..room]);
            scattered[place..][..width].copy_from_slice(vector);
        }
        seen.holds(rig, "a copy to local memory is wrong", gathered)
            .and_then(|()| to.holds(rig, "a copy to global memory is wrong", scattered))
            .during(format_args!("at width {width}"))
    })
}
