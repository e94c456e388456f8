//! Launch properties, against the device's capabilities.

use std::{ffi::c_void, ptr};

use super::fixtures::{is_refused, reads_after_a_slow_kernel};
use crate::fixtures::{
    launches::{LAUNCH, Mirrors, advertises, covers, group_count, largest_group, offset_launch},
    prelude::{
        ur_kernel_launch_flags_t as Flags, ur_kernel_launch_properties_flags_t as Capability, *,
    },
    rig::{kernel::Launch, standard::STANDARD},
};

type Properties = ur_kernel_launch_ext_properties_t;

/// Properties that ask for each of `wanted`, with clusters of so many groups.
fn asking(rig: &Rig, wanted: Capability, cluster: [u32; 3]) -> Step<&Properties> {
    let mut next = ptr::null_mut::<c_void>();
    if wanted.contains(Capability::CLUSTER_DIMENSION) {
        let it = ur_kernel_launch_cluster_property_t { clusterDim: cluster, ..Default::default() };
        next = ptr::from_ref(rig.keep(rig.tagged(it)?)).cast_mut().cast();
    }
    if wanted.contains(Capability::WORK_GROUP_MEMORY) {
        let it = ur_kernel_launch_workgroup_property_t {
            pNext: next,
            workgroup_mem_size: WORK_GROUP_BYTES,
            ..Default::default()
        };
        next = ptr::from_ref(rig.keep(rig.tagged(it)?)).cast_mut().cast();
    }
    let flags = Flags::COOPERATIVE.when(wanted.contains(Capability::COOPERATIVE))
        | Flags::OPPORTUNISTIC_QUEUE_SERIALIZE
            .when(wanted.contains(Capability::OPPORTUNISTIC_QUEUE_SERIALIZE));
    let flags = Flags(rig.translate(Flags::NAME, flags.0)?);
    Ok(rig.keep(rig.tagged(Properties { flags, pNext: next, ..Default::default() })?))
}

/// Launches `groups` of one work-item with the property `wanted`, or with none.
fn runs_if_advertised(
    rig: &Rig,
    wanted: Capability,
    groups: &[usize],
    cluster: [u32; 3],
) -> CaseResult {
    let is_supported = wanted == NOTHING || advertises(rig, wanted)?;
    let launch = Launch {
        local: Some(&[1; 3][..groups.len()]),
        properties: Some(asking(rig, wanted, cluster)?),
        ..Launch::new(rig.kernel(&LAUNCH, c"ids")?, groups, &[])
    };
    if is_supported {
        return covers(rig, launch);
    }
    let message = "a launch property that the device does not advertise is not refused";
    is_refused(rig, launch, Code::ERROR_INVALID_OPERATION, message)
}

/// Runs `trial` with no property asked for, with each that the device advertises, and with two at once.
/// An adapter may launch through other code as soon as there are any.
///
/// Its launches have at most [`GROUPS`] groups, of the `kernels` with these sizes of group and of local memory.
fn with_each(
    rig: &Rig,
    kernels: &[(ur_kernel_handle_t, usize, usize)],
    trial: impl Fn(&Properties) -> CaseResult,
) -> CaseResult {
    const MEMORY: Capability = Capability::WORK_GROUP_MEMORY;
    let mut choices = vec![NOTHING];
    for one in [
        Capability::COOPERATIVE,
        Capability::CLUSTER_DIMENSION,
        Capability::OPPORTUNISTIC_QUEUE_SERIALIZE,
    ] {
        choices.extend(advertises(rig, one)?.then_some(one));
    }
    // The groups of a cooperative launch must all run at once.
    for &(kernel, group, bytes) in kernels {
        if choices.contains(&Capability::COOPERATIVE) {
            let (reply, count) = group_count(rig, kernel, &[group], bytes + WORK_GROUP_BYTES)?;
            reply.ok()?;
            let fits = count.get("pGroupCountRet")? >= GROUPS;
            choices.retain(|&it| fits || it != Capability::COOPERATIVE);
        }
    }
    if advertises(rig, MEMORY)? {
        choices.extend(choices.clone().into_iter().map(|one| one | MEMORY));
    }
    choices.into_iter().try_for_each(|wanted| {
        trial(asking(rig, wanted, ALONE)?).during(format_args!("with the properties {wanted:?}"))
    })
}

const GROUPS: u32 = 16;
const WORK_GROUP_BYTES: usize = 256;
const NOTHING: Capability = Capability(0);
/// Each group is a cluster.
const ALONE: [u32; 3] = [1; 3];

/// Properties that ask for nothing change nothing.
#[case(urEnqueueKernelLaunchWithArgsExp, Spec)]
fn empty_properties(rig: &Rig) -> CaseResult {
    runs_if_advertised(rig, NOTHING, &[4], ALONE)
}

/// A cooperative launch of as many groups as are suggested runs
/// if the device advertises it, and else gives `INVALID_OPERATION`.
#[case(urEnqueueKernelLaunchWithArgsExp, Spec)]
fn cooperative(rig: &Rig) -> CaseResult {
    let mut groups = 1;
    if advertises(rig, Capability::COOPERATIVE)? {
        let (reply, count) = group_count(rig, rig.kernel(&LAUNCH, c"ids")?, &[1], 0)?;
        reply.ok()?;
        groups = count.get("pGroupCountRet")?.clamp(1, 1 << 13);
    }
    runs_if_advertised(rig, Capability::COOPERATIVE, &[groups as usize], ALONE)
}

/// Opportunistic serialization runs if the device advertises it,
/// and else gives `INVALID_OPERATION`.
#[case(urEnqueueKernelLaunchWithArgsExp, Spec)]
fn opportunistic_serialization(rig: &Rig) -> CaseResult {
    runs_if_advertised(rig, Capability::OPPORTUNISTIC_QUEUE_SERIALIZE, &[4], ALONE)
}

/// Clusters run if the device advertises them, and else give
/// `INVALID_OPERATION`.
#[case(urEnqueueKernelLaunchWithArgsExp, Spec)]
fn clusters(rig: &Rig) -> CaseResult {
    runs_if_advertised(rig, Capability::CLUSTER_DIMENSION, &[4], [2, 1, 1])
}

/// A cluster's sizes are in the order x, y, z, as the range's are: each divides the groups of its own
/// dimension. A device without clusters gives `INVALID_OPERATION`.
#[case(urEnqueueKernelLaunchWithArgsExp, Spec)]
fn clusters_follow_the_dimensions(rig: &Rig) -> CaseResult {
    let shapes: [(&[usize], _); 4] = [
        (&[4, 3], [2, 1, 1]),
        (&[3, 4], [1, 2, 1]),
        (&[4, 3, 5], [2, 1, 1]),
        (&[5, 3, 4], [1, 1, 2]),
    ];
    shapes.into_iter().try_for_each(|(groups, cluster)| {
        runs_if_advertised(rig, Capability::CLUSTER_DIMENSION, groups, cluster)
            .during(format_args!("with clusters of {cluster:?}"))
    })
}

/// Work-group memory is granted if the device advertises it, and
/// else gives `INVALID_OPERATION`.
#[case(urEnqueueKernelLaunchWithArgsExp, Spec)]
fn work_group_memory(rig: &Rig) -> CaseResult {
    runs_if_advertised(rig, Capability::WORK_GROUP_MEMORY, &[4], ALONE)
}

/// With any properties that the device advertises, a launch keeps its offset and sizes in 1 to 3
/// dimensions, and its local arguments.
#[case(urEnqueueKernelLaunchWithArgsExp, Spec)]
fn properties_keep_the_range(rig: &Rig) -> CaseResult {
    let (ids, locals) = (rig.kernel(&LAUNCH, c"ids")?, rig.kernel(&LAUNCH, c"locals")?);
    let group = largest_group(rig, locals)?.clamp(1, 3);
    with_each(rig, &[(ids, 1, 0), (locals, group, 32 * group)], |properties| {
        let properties = Some(properties);
        for count in 1..=3 {
            let global = &[2, 1, 2][..count];
            covers(rig, Launch { global, properties, ..offset_launch(ids, count) })?;
        }
        let mirrors = Mirrors::new(rig, group)?;
        rig.run(Launch { properties, ..mirrors.launch(locals, &mirrors.args([16 * group; 2])) })?;
        mirrors.are_right(rig)
    })
}

/// With any properties that the device advertises, a launch waits for its list, and its event completes
/// only after its writes.
#[case(urEnqueueKernelLaunchWithArgsExp, Spec)]
fn properties_keep_the_order(rig: &Rig) -> CaseResult {
    let add = rig.kernel(&STANDARD, c"add")?;
    with_each(rig, &[(add, 1, 0)], |properties| reads_after_a_slow_kernel(rig, Some(properties)))
}
