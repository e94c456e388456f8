//! Launch properties, against the device's capabilities.

use std::ffi::c_void;

use super::fixtures::is_refused;
use crate::fixtures::{
    launches::{LAUNCH, advertises, covers, group_count},
    prelude::{
        ur_kernel_launch_flags_t as Flags, ur_kernel_launch_properties_flags_t as Capability, *,
    },
    rig::kernel::Launch,
};

/// Launches `groups` of one work-item with these flags, and `next` chained to them.
fn runs_if(
    rig: &Rig,
    supported: bool,
    groups: usize,
    flags: Flags,
    next: *mut c_void,
) -> CaseResult {
    let properties = rig.tagged(ur_kernel_launch_ext_properties_t {
        flags: Flags(rig.translate(Flags::NAME, flags.0)?),
        pNext: next,
        ..Default::default()
    })?;
    let global = [groups];
    let launch = Launch::new(rig.kernel(&LAUNCH, c"ids")?, &global, &[]);
    let launch = Launch { local: Some(&[1]), properties: Some(&properties), ..launch };
    if supported {
        return covers(rig, launch);
    }
    let message = "a launch property that the device does not advertise is not refused";
    is_refused(rig, launch, Code::ERROR_INVALID_OPERATION, message)
}

const NONE: *mut c_void = std::ptr::null_mut();

/// Properties that ask for nothing change nothing.
#[case(urEnqueueKernelLaunchWithArgsExp, Spec)]
fn empty_properties(rig: &Rig) -> CaseResult {
    runs_if(rig, true, 4, Flags(0), NONE)
}

/// A cooperative launch of as many groups as are suggested runs
/// if the device advertises it, and else gives `INVALID_OPERATION`.
#[case(urEnqueueKernelLaunchWithArgsExp, Spec)]
fn cooperative(rig: &Rig) -> CaseResult {
    if !advertises(rig, Capability::COOPERATIVE)? {
        return runs_if(rig, false, 1, Flags::COOPERATIVE, NONE);
    }
    let (reply, count) = group_count(rig, rig.kernel(&LAUNCH, c"ids")?, &[1], 0)?;
    reply.ok()?;
    let groups = count.get("pGroupCountRet")?.clamp(1, 1 << 13);
    runs_if(rig, true, groups as usize, Flags::COOPERATIVE, NONE)
}

/// Opportunistic serialization runs if the device advertises it,
/// and else gives `INVALID_OPERATION`.
#[case(urEnqueueKernelLaunchWithArgsExp, Spec)]
fn opportunistic_serialization(rig: &Rig) -> CaseResult {
    let supported = advertises(rig, Capability::OPPORTUNISTIC_QUEUE_SERIALIZE)?;
    runs_if(rig, supported, 4, Flags::OPPORTUNISTIC_QUEUE_SERIALIZE, NONE)
}

/// Clusters run if the device advertises them, and else give
/// `INVALID_OPERATION`.
#[case(urEnqueueKernelLaunchWithArgsExp, Spec)]
fn clusters(rig: &Rig) -> CaseResult {
    let mut cluster = rig.tagged(ur_kernel_launch_cluster_property_t {
        clusterDim: [2, 1, 1],
        ..Default::default()
    })?;
    let supported = advertises(rig, Capability::CLUSTER_DIMENSION)?;
    runs_if(rig, supported, 4, Flags(0), (&raw mut cluster).cast())
}

/// Work-group memory is granted if the device advertises it, and
/// else gives `INVALID_OPERATION`.
#[case(urEnqueueKernelLaunchWithArgsExp, Spec)]
fn work_group_memory(rig: &Rig) -> CaseResult {
    let mut memory = rig.tagged(ur_kernel_launch_workgroup_property_t {
        workgroup_mem_size: 256,
        ..Default::default()
    })?;
    let supported = advertises(rig, Capability::WORK_GROUP_MEMORY)?;
    runs_if(rig, supported, 4, Flags(0), (&raw mut memory).cast())
}
