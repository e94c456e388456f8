//! What a kernel says of its work-groups and sub-groups.

use crate::fixtures::{
    device_query::DeviceQuery,
    launches::{ARRAY_BYTES, LAUNCH, REQUIRED, covers, largest_group},
    prelude::{ur_kernel_group_info_t as Info, *},
    rig::{kernel::Launch, standard::STANDARD},
};

/// The largest work-group is within the device's limit, and can be launched.
#[case(urKernelGetGroupInfo, Analogue)]
fn largest_group_runs(rig: &Rig) -> CaseResult {
    let kernel = rig.kernel(&LAUNCH, c"ids")?;
    let (largest, limit) =
        (largest_group(rig, kernel)?, rig.get(rig.device, ur_device_info_t::MAX_WORK_GROUP_SIZE)?);
    let message = "the kernel's largest work-group is outside the device's limit";
    ensure((1..=limit).contains(&largest), message, format_args!("1 to {limit}"), largest)?;
    let widths: Vec<usize> = rig.array(rig.device, ur_device_info_t::MAX_WORK_ITEM_SIZES)?;
    let size = [largest.min(widths.first().copied().unwrap_or(1)).min(1 << 14)];
    covers(rig, Launch { local: Some(&size), ..Launch::new(kernel, &size, &[]) })
}

/// We infer that the largest range is within the device's largest groups times its most groups.
#[case(urKernelGetGroupInfo, Inference)]
fn largest_range_is_within_the_limits(rig: &Rig) -> CaseResult {
    let range: [usize; 3] = Info::GLOBAL_WORK_SIZE.values(rig, rig.kernel(&STANDARD, c"iota")?)?;
    let widths: Vec<usize> = rig.array(rig.device, ur_device_info_t::MAX_WORK_ITEM_SIZES)?;
    let groups: Vec<usize> = rig.array(rig.device, ur_device_info_t::MAX_WORK_GROUPS_3D)?;
    range.into_iter().zip(widths).zip(groups).try_for_each(|((size, width), groups)| {
        let (most, message) =
            (width.saturating_mul(groups), "the largest range is beyond the device's limits");
        inferred(ensure((1..=most).contains(&size), message, format_args!("1 to {most}"), size))
    })
}

/// The preferred multiple is at least one.
#[case(urKernelGetGroupInfo, Spec)]
fn prefers_a_multiple(rig: &Rig) -> CaseResult {
    let kernel = rig.kernel(&STANDARD, c"iota")?;
    let [multiple]: [usize; 1] = Info::PREFERRED_WORK_GROUP_SIZE_MULTIPLE.values(rig, kernel)?;
    ensure(multiple >= 1, "no work-group size is a multiple of it", "at least 1", multiple)
}

/// `COMPILE_WORK_GROUP_SIZE` is what the kernel requires, or zeros.
#[case(urKernelGetGroupInfo, Spec)]
fn required_size(rig: &Rig) -> CaseResult {
    [(c"fixed", REQUIRED), (c"ids", [0; 3])].into_iter().try_for_each(|(name, expected)| {
        let actual = Info::COMPILE_WORK_GROUP_SIZE.values(rig, rig.kernel(&LAUNCH, name)?)?;
        ensure_eq("the kernel reports another required size than it has", expected, actual)
    })
}

/// `LOCAL_MEM_SIZE` counts the kernel's own local array.
#[case(urKernelGetGroupInfo, Analogue)]
fn counts_local_memory(rig: &Rig) -> CaseResult {
    let [size]: [usize; 1] = Info::LOCAL_MEM_SIZE.values(rig, rig.kernel(&LAUNCH, c"locals")?)?;
    let most = rig.number(rig.device, ur_device_info_t::LOCAL_MEM_SIZE)? as usize;
    let expected = format_args!("{ARRAY_BYTES} to {most}");
    let message = "the local memory reported does not fit the kernel's array";
    ensure((ARRAY_BYTES..=most).contains(&size), message, expected, size)
}

/// A kernel has at least one sub-group of at least one work-item, and
/// requires no number of them. We infer that neither exceeds the device's largest work-group.
#[case(urKernelGetSubGroupInfo, Spec)]
fn is_plausible(rig: &Rig) -> CaseResult {
    use ur_kernel_sub_group_info_t as Sub;
    let most = rig.number(rig.device, ur_device_info_t::MAX_NUM_SUB_GROUPS)?;
    require(most > 0, Optional, "the device has no sub-groups")?;
    let kernel = rig.kernel(&STANDARD, c"iota")?;
    let limit = rig.number(rig.device, ur_device_info_t::MAX_WORK_GROUP_SIZE)?;
    for query in [Sub::MAX_SUB_GROUP_SIZE, Sub::MAX_NUM_SUB_GROUPS] {
        let [value]: [u32; 1] = query.values(rig, kernel)?;
        let message = "sub-groups do not fit a work-group";
        let checked = ensure(
            (1..=limit).contains(&value.into()),
            message,
            format_args!("1 to {limit}"),
            value,
        );
        if value == 0 { checked } else { inferred(checked) }?;
    }
    let required = Sub::COMPILE_NUM_SUB_GROUPS.values(rig, kernel)?;
    ensure_eq(
        "the kernel reports a number of sub-groups that it does not require",
        [0u32],
        required,
    )
}
