//! What a device must have for a function to have a valid call.

use urcts_api::ur_device_info_t;
use urcts_spec::Function;

use crate::{
    outcome::{Verdict, require},
    suites::Cx,
    target::built,
};

/// A part of a function's name, the device query that advertises it, and what that is called. The
/// first that matches counts.
const ADVERTISED: [(&str, &str, &str); 25] = [
    ("MemImage", "IMAGE_SUPPORT", "images"),
    ("urUSMHostAlloc$", "USM_HOST_SUPPORT", "host USM"),
    ("urUSMDeviceAlloc", "USM_DEVICE_SUPPORT", "device USM"),
    ("urUSMSharedAlloc", "USM_SINGLE_SHARED_SUPPORT", "shared USM"),
    ("urUSMPoolCreate$", "USM_POOL_SUPPORT", "USM pools"),
    ("urVirtualMem", "VIRTUAL_MEMORY_SUPPORT", "virtual memory"),
    ("urPhysicalMem", "VIRTUAL_MEMORY_SUPPORT", "virtual memory"),
    ("SubGroupInfo", "MAX_NUM_SUB_GROUPS", "sub-groups"),
    ("MaxCooperative", "KERNEL_LAUNCH_CAPABILITIES", "cooperative launches"),
    ("urProgramSetSpec", "PROGRAM_SET_SPECIALIZATION_CONSTANTS", "specialization constants"),
    ("CommandBuffer", "COMMAND_BUFFER_SUPPORT_EXP", "command buffers"),
    ("urBindlessImagesMipmap", "MIPMAP_SUPPORT_EXP", "mipmaps"),
    ("urBindlessImagesImage", "BINDLESS_IMAGES_SUPPORT_EXP", "bindless images"),
    ("urBindlessImagesGetImage", "BINDLESS_IMAGES_SUPPORT_EXP", "bindless images"),
    // Sampled and unsampled.
    ("ampledImage", "BINDLESS_IMAGES_SUPPORT_EXP", "bindless images"),
    ("urDeviceWaitExp", "DEVICE_WAIT_SUPPORT_EXP", "device-wide wait"),
    ("urEnqueueHostTaskExp", "ENQUEUE_HOST_TASK_SUPPORT_EXP", "host tasks"),
    ("urEnqueueNativeCommandExp", "ENQUEUE_NATIVE_COMMAND_SUPPORT_EXP", "native commands"),
    ("urEnqueueTimestamp", "TIMESTAMP_RECORDING_SUPPORT_EXP", "timestamp recording"),
    ("urEventCreateExp", "REUSABLE_EVENTS_SUPPORT_EXP", "reusable events"),
    ("urProgramBuildExp", "MULTI_DEVICE_COMPILE_SUPPORT_EXP", "multi-device compilation"),
    ("urProgramCompileExp", "MULTI_DEVICE_COMPILE_SUPPORT_EXP", "multi-device compilation"),
    ("urProgramLinkExp", "MULTI_DEVICE_COMPILE_SUPPORT_EXP", "multi-device compilation"),
    ("urUSMContextMemcpyExp", "USM_CONTEXT_MEMCPY_SUPPORT_EXP", "copies without a queue"),
    ("PeerAccessGetInfo", "USM_P2P_SUPPORT_EXP", "peer access"),
];

/// A part of a function's name, and what its valid call would need.
const BEYOND_THE_SUITE: [(&str, &str); 4] = [
    ("GlobalVariable", "the suite's programs have no global variable"),
    ("HostPipe", "the suite's programs have no pipe"),
    ("urKernelSetSpec", "the suite's kernel has no specialization constant"),
    ("AppendNativeCommand", "the suite has no native command to append"),
];

/// `$` stands for the end of the name.
fn is_part(part: &str, function: &Function) -> bool {
    format!("{}$", function.name).contains(part)
}

/// A skip, with the reason, if no valid call of `function` can be made on this device.
pub(super) fn check(cx: &Cx, function: &Function) -> Verdict {
    let advertised = ADVERTISED.iter().find(|(part, ..)| is_part(part, function));
    if let Some((_, query, feature)) = advertised {
        let query = built().enumeration("ur_device_info_t").and_then(|all| all.named(query));
        // The query's own case judges a refusal.
        let answer = query.and_then(|it| cx.number(cx.device, ur_device_info_t(it.value)).ok());
        require(answer.unwrap_or(0) != 0, &format!("the device has no {feature}"))?;
    }
    for (part, reason) in BEYOND_THE_SUITE {
        require(!is_part(part, function), reason)?;
    }
    let is_known = advertised.is_some()
        || !function.name.ends_with("Exp")
        || function.name == "urEnqueueKernelLaunchWithArgsExp";
    require(is_known, "the suite has no valid call of this experimental function")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_name_only_what_the_spec_has() {
        let queries = built().enumeration("ur_device_info_t").unwrap();
        for (_, query, _) in ADVERTISED {
            assert!(queries.named(query).is_some(), "{query}");
        }
        for part in ADVERTISED.map(|row| row.0).into_iter().chain(BEYOND_THE_SUITE.map(|row| row.0))
        {
            assert!(built().functions.values().any(|function| is_part(part, function)), "{part}");
        }
    }
}
