//! Ranges, offsets and work-group sizes.

use super::fixtures::is_refused;
use crate::fixtures::{
    launches::{
        LAUNCH, REQUIRED, attempt, covers, follows_the_model, largest_group, ran_once,
        refuses_oversized_groups,
    },
    prelude::*,
    rig::kernel::Launch,
};

/// No two dimensions are alike in any of these, so that a swap shows.
const GLOBAL: [usize; 3] = [20, 9, 4];
const LOCAL: [usize; 3] = [4, 3, 2];
const OFFSET: [usize; 3] = [7, 100, 33];

fn require_group(rig: &Rig, kernel: ur_kernel_handle_t, local: &[usize]) -> CaseResult {
    let fits = local.iter().product::<usize>() <= largest_group(rig, kernel)?;
    require(fits, Optional, "the device has no work-groups of the case's size")
}

fn in_each_dimension(rig: &Rig, offset: Option<&[usize]>, local: Option<&[usize]>) -> CaseResult {
    let kernel = rig.kernel(&LAUNCH, c"ids")?;
    require_group(rig, kernel, local.unwrap_or(&[]))?;
    // The arrays keep their length, for an adapter that would read past `workDim`.
    (1..=3).try_for_each(|dimensions| {
        covers(
            rig,
            Launch {
                offset: offset.map(|it| &it[..dimensions]),
                local: local.map(|it| &it[..dimensions]),
                ..Launch::new(kernel, &GLOBAL[..dimensions], &[])
            },
        )
    })
}

/// In 1 to 3 dimensions, with a work-group size that the adapter
/// chooses, each work-item runs once and has the right IDs.
#[case(urEnqueueKernelLaunchWithArgsExp, Spec)]
fn covers_the_range(rig: &Rig) -> CaseResult {
    in_each_dimension(rig, None, None)?;
    // In each dimension, a prime that is larger than most work-groups are there.
    let (kernel, primes) = (rig.kernel(&LAUNCH, c"ids")?, [&[1031][..], &[1, 1031], &[2, 1, 67]]);
    primes.into_iter().try_for_each(|global| covers(rig, Launch::new(kernel, global, &[])))
}

/// In 1 to 3 dimensions, work-groups have the size given.
#[case(urEnqueueKernelLaunchWithArgsExp, Spec)]
fn local_sizes(rig: &Rig) -> CaseResult {
    in_each_dimension(rig, None, Some(&LOCAL))
}

/// In 1 to 3 dimensions, an offset moves the global IDs and
/// nothing else, for that launch only.
#[case(urEnqueueKernelLaunchWithArgsExp, Spec)]
fn offsets(rig: &Rig) -> CaseResult {
    in_each_dimension(rig, Some(&OFFSET), Some(&LOCAL))?;
    let kernel = rig.kernel(&LAUNCH, c"ids")?;
    let launch = Launch { local: Some(&LOCAL), ..Launch::new(kernel, &GLOBAL, &[]) };
    [Some(&[0, 0, 5][..]), None]
        .into_iter()
        .try_for_each(|offset| covers(rig, Launch { offset, ..launch }))
}

/// A kernel that requires a work-group size runs with it, whether
/// it is given or left to the adapter.
#[case(urEnqueueKernelLaunchWithArgsExp, Spec)]
fn required_size(rig: &Rig) -> CaseResult {
    let kernel = rig.kernel(&LAUNCH, c"fixed")?;
    let left = Launch::new(kernel, &GLOBAL, &[]);
    let given = Launch { local: Some(&REQUIRED), ..left };
    covers(rig, given)?;
    let (reply, records) = attempt(rig, left)?;
    reply.ok()?;
    follows_the_model(given, &records).during("with the size left to the adapter")
}

/// As with `clEnqueueNDRangeKernel`, another size than the
/// required one gives `INVALID_WORK_GROUP_SIZE`.
#[case(urEnqueueKernelLaunchWithArgsExp, Analogue)]
fn other_than_the_required_size(rig: &Rig) -> CaseResult {
    let launch = Launch::new(rig.kernel(&LAUNCH, c"fixed")?, &[12, 12, 4], &[]);
    let message = "another size than the required one is not refused, as OpenCL has it";
    [[2, 3, 2], [3, 4, 2], [4, 3, 1]].iter().try_for_each(|local| {
        let launch = Launch { local: Some(local), ..launch };
        is_refused(rig, launch, Code::ERROR_INVALID_WORK_GROUP_SIZE, message)
    })
}

/// As with `clEnqueueNDRangeKernel`, a work-group beyond the
/// device's limits, in all or in one dimension, is refused.
#[case(urEnqueueKernelLaunchWithArgsExp, Analogue)]
fn oversized_group(rig: &Rig) -> CaseResult {
    refuses_oversized_groups(rig, |launch| rig.launch(rig.queue, launch, None))
}

/// As with `clEnqueueNDRangeKernel`, a work-group size that does
/// not divide the range gives `INVALID_WORK_GROUP_SIZE`, or else exactly the range runs.
#[case(urEnqueueKernelLaunchWithArgsExp, Analogue)]
fn uneven_groups(rig: &Rig) -> CaseResult {
    let kernel = rig.kernel(&LAUNCH, c"ids")?;
    require_group(rig, kernel, &LOCAL)?;
    for global in [[10, 6, 4], [8, 7, 4], [8, 6, 5]] {
        let (reply, records) =
            attempt(rig, Launch { local: Some(&LOCAL), ..Launch::new(kernel, &global, &[]) })?;
        if reply.code != Code::ERROR_INVALID_WORK_GROUP_SIZE {
            let subcase = format!("launching {global:?} in groups of {LOCAL:?}");
            reply
                .ok()
                .harming(Harm::WrongCode)
                .and_then(|()| ran_once(&records))
                .during(subcase)?;
        }
    }
    Ok(())
}

/// As with `clEnqueueNDRangeKernel`, four dimensions give
/// `INVALID_WORK_DIMENSION`.
#[case(urEnqueueKernelLaunchWithArgsExp, Analogue)]
fn too_many_dimensions(rig: &Rig) -> CaseResult {
    let launch = Launch::new(rig.kernel(&LAUNCH, c"ids")?, &[1; 4], &[]);
    let message = "four dimensions are not refused, as OpenCL has it";
    is_refused(rig, launch, Code::ERROR_INVALID_WORK_DIMENSION, message)
}

/// In one and two dimensions it reads only so many elements of the offset and the sizes.
#[case(urEnqueueKernelLaunchWithArgsExp, Spec)]
fn reads_only_its_dimensions(rig: &Rig) -> CaseResult {
    let kernel = rig.kernel(&LAUNCH, c"ids")?;
    (1..3).try_for_each(|dimensions| {
        let edge = |size: usize| rig.at_an_edge(&[size; 2][..dimensions]);
        let launch = Launch { offset: Some(edge(0)?), ..Launch::new(kernel, edge(4)?, &[]) };
        covers(rig, launch)?;
        covers(rig, Launch { local: Some(edge(1)?), ..launch })
    })
}
