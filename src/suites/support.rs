//! Which functions a device may lack, by the spec and its own answers.

use urcts_api::{ur_context_info_t as ContextInfo, ur_device_info_t as Info, *};
use urcts_spec::Function;

use super::{Cx, rig::UsmKind};
use crate::{
    outcome::{Optional, Step, StepExt, Verdict, require},
    target::{Lack, built},
};

/// Something that a device may lack. A function needs each feature that has it among its `functions`.
struct Feature {
    /// Completes "the device has no".
    name: &'static str,
    sign: Sign,
    functions: Functions,
}

/// How a device advertises a feature.
enum Sign {
    /// This query's answer is not zero.
    Query(Info),
    Test(fn(&Cx) -> Step<bool>),
    /// It has no way to.
    None,
}

enum Functions {
    /// All those of a file of the spec.
    Group(&'static str),
    Named(&'static [&'static str]),
}

use Functions::{Group, Named};
use Sign::{Query, Test};

const fn feature(name: &'static str, sign: Sign, functions: Functions) -> Feature {
    Feature { name, sign, functions }
}

const FEATURES: &[Feature] = &[
    feature(
        "images",
        Query(Info::IMAGE_SUPPORT),
        Named(&[
            "urMemImageCreate",
            "urMemImageGetInfo",
            "urMemImageCreateWithNativeHandle",
            "urEnqueueMemImageRead",
            "urEnqueueMemImageWrite",
            "urEnqueueMemImageCopy",
            "urEnqueueMemImageFill",
            "urEnqueueMemImageMap",
        ]),
    ),
    feature("images", Query(Info::IMAGE_SUPPORT), Group("sampler")),
    feature(
        "host USM",
        Query(Info::USM_HOST_SUPPORT),
        Named(&["urUSMHostAlloc", "urEnqueueUSMHostAllocExp"]),
    ),
    feature(
        "device USM",
        Query(Info::USM_DEVICE_SUPPORT),
        Named(&["urUSMDeviceAlloc", "urEnqueueUSMDeviceAllocExp"]),
    ),
    feature(
        "shared USM",
        Query(Info::USM_SINGLE_SHARED_SUPPORT),
        Named(&[
            "urUSMSharedAlloc",
            "urEnqueueUSMSharedAllocExp",
            "urEnqueueUSMPrefetch",
            "urEnqueueUSMAdvise",
            "urCommandBufferAppendUSMPrefetchExp",
            "urCommandBufferAppendUSMAdviseExp",
        ]),
    ),
    feature(
        "USM",
        Test(has_usm),
        Named(&[
            "urUSMFree",
            "urUSMGetMemAllocInfo",
            "urEnqueueUSMFill",
            "urEnqueueUSMMemcpy",
            "urCommandBufferAppendUSMFillExp",
            "urCommandBufferAppendUSMMemcpyExp",
        ]),
    ),
    feature(
        "USM pools",
        Query(Info::USM_POOL_SUPPORT),
        Named(&[
            "urUSMPoolCreate",
            "urUSMPoolRetain",
            "urUSMPoolRelease",
            "urUSMPoolGetInfo",
            "urUSMPoolCreateExp",
            "urUSMPoolDestroyExp",
            "urUSMPoolGetDefaultDevicePoolExp",
            "urUSMPoolGetInfoExp",
            "urUSMPoolSetInfoExp",
            "urUSMPoolSetDevicePoolExp",
            "urUSMPoolGetDevicePoolExp",
            "urUSMPoolTrimToExp",
        ]),
    ),
    feature(
        "2D fills of USM",
        Test(|cx| context_has(cx, ContextInfo::USM_FILL2D_SUPPORT)),
        Named(&["urEnqueueUSMFill2D"]),
    ),
    feature(
        "2D copies of USM",
        Test(|cx| context_has(cx, ContextInfo::USM_MEMCPY2D_SUPPORT)),
        Named(&["urEnqueueUSMMemcpy2D"]),
    ),
    feature("virtual memory", Query(Info::VIRTUAL_MEMORY_SUPPORT), Group("virtual_memory")),
    feature("partitions", Test(has_partitions), Named(&["urDevicePartition"])),
    feature("sub-groups", Query(Info::MAX_NUM_SUB_GROUPS), Named(&["urKernelGetSubGroupInfo"])),
    feature(
        "cooperative launches",
        Test(has_cooperative_launches),
        Named(&["urKernelSuggestMaxCooperativeGroupCount"]),
    ),
    feature("intermediate language", Test(has_il), Named(&["urProgramCreateWithIL"])),
    feature(
        "compiler",
        Query(Info::COMPILER_AVAILABLE),
        Named(&["urProgramCompile", "urProgramCompileExp"]),
    ),
    feature("linker", Query(Info::LINKER_AVAILABLE), Named(&["urProgramLink", "urProgramLinkExp"])),
    feature(
        "specialization constants",
        Query(Info::PROGRAM_SET_SPECIALIZATION_CONSTANTS),
        Named(&["urProgramSetSpecializationConstants"]),
    ),
    feature(
        "such specialization constants",
        Query(Info::KERNEL_SET_SPECIALIZATION_CONSTANTS),
        Named(&["urKernelSetSpecializationConstants"]),
    ),
    feature(
        "global variables",
        Query(Info::GLOBAL_VARIABLE_SUPPORT),
        Named(&[
            "urProgramGetGlobalVariablePointer",
            "urEnqueueDeviceGlobalVariableRead",
            "urEnqueueDeviceGlobalVariableWrite",
        ]),
    ),
    feature(
        "host pipes",
        Query(Info::HOST_PIPE_READ_WRITE_SUPPORT),
        Named(&["urEnqueueReadHostPipe", "urEnqueueWriteHostPipe"]),
    ),
    feature(
        "asynchronous allocation",
        Query(Info::ASYNC_USM_ALLOCATIONS_SUPPORT_EXP),
        Group("exp_async_alloc"),
    ),
    feature(
        "bindless images",
        Query(Info::BINDLESS_IMAGES_SUPPORT_EXP),
        Group("exp_bindless_images"),
    ),
    feature(
        "bindless images in USM",
        Query(Info::BINDLESS_IMAGES_2D_USM_SUPPORT_EXP),
        Named(&["urUSMPitchedAllocExp"]),
    ),
    feature(
        "mipmaps",
        Query(Info::MIPMAP_SUPPORT_EXP),
        Named(&["urBindlessImagesMipmapGetLevelExp", "urBindlessImagesMipmapFreeExp"]),
    ),
    feature(
        "import of memory",
        Query(Info::EXTERNAL_MEMORY_IMPORT_SUPPORT_EXP),
        Named(&[
            "urBindlessImagesImportExternalMemoryExp",
            "urBindlessImagesMapExternalArrayExp",
            "urBindlessImagesMapExternalLinearMemoryExp",
            "urBindlessImagesReleaseExternalMemoryExp",
            "urBindlessImagesFreeMappedLinearMemoryExp",
            "urBindlessImagesSupportsImportingHandleTypeExp",
        ]),
    ),
    feature(
        "import of semaphores",
        Query(Info::EXTERNAL_SEMAPHORE_IMPORT_SUPPORT_EXP),
        Named(&[
            "urBindlessImagesImportExternalSemaphoreExp",
            "urBindlessImagesReleaseExternalSemaphoreExp",
            "urBindlessImagesWaitExternalSemaphoreExp",
            "urBindlessImagesSignalExternalSemaphoreExp",
        ]),
    ),
    feature(
        "command buffers",
        Query(Info::COMMAND_BUFFER_SUPPORT_EXP),
        Group("exp_command_buffer"),
    ),
    feature(
        "such updates of command buffers",
        Query(Info::COMMAND_BUFFER_UPDATE_CAPABILITIES_EXP),
        Named(&["urCommandBufferUpdateKernelLaunchExp"]),
    ),
    feature(
        "such updates of command buffers",
        Test(updates_events),
        Named(&["urCommandBufferUpdateSignalEventExp", "urCommandBufferUpdateWaitEventsExp"]),
    ),
    feature(
        "native commands",
        Query(Info::ENQUEUE_NATIVE_COMMAND_SUPPORT_EXP),
        Named(&["urEnqueueNativeCommandExp", "urCommandBufferAppendNativeCommandExp"]),
    ),
    feature("device-wide wait", Query(Info::DEVICE_WAIT_SUPPORT_EXP), Group("exp_device_wait")),
    feature("dynamic linking", Query(Info::DYNAMIC_LINK_SUPPORT_EXP), Group("exp_dynamic_link")),
    feature(
        "timestamp recording",
        Query(Info::TIMESTAMP_RECORDING_SUPPORT_EXP),
        Group("exp_enqueue_timestamp_recording"),
    ),
    feature("graphs", Query(Info::GRAPH_RECORD_AND_REPLAY_SUPPORT_EXP), Group("exp_graph")),
    feature("host tasks", Query(Info::ENQUEUE_HOST_TASK_SUPPORT_EXP), Group("exp_host_task")),
    feature(
        "IPC of memory",
        Query(Info::IPC_MEMORY_SUPPORT_EXP),
        Named(&[
            "urIPCGetMemHandleExp",
            "urIPCPutMemHandleExp",
            "urIPCOpenMemHandleExp",
            "urIPCCloseMemHandleExp",
        ]),
    ),
    feature(
        "IPC of physical memory",
        Query(Info::IPC_PHYSICAL_MEMORY_SUPPORT_EXP),
        Named(&[
            "urIPCGetPhysMemHandleExp",
            "urIPCPutPhysMemHandleExp",
            "urIPCOpenPhysMemHandleExp",
            "urIPCClosePhysMemHandleExp",
        ]),
    ),
    feature(
        "IPC of events",
        Query(Info::IPC_EVENT_SUPPORT_EXP),
        Named(&["urIPCGetEventHandleExp", "urIPCPutEventHandleExp", "urIPCOpenEventHandleExp"]),
    ),
    feature("extended barriers", Test(has_extended_barriers), Group("exp_low_power_events")),
    feature(
        "export of memory",
        Query(Info::MEMORY_EXPORT_EXPORTABLE_DEVICE_MEM_EXP),
        Group("exp_memory_export"),
    ),
    feature(
        "multi-device compilation",
        Query(Info::MULTI_DEVICE_COMPILE_SUPPORT_EXP),
        Group("exp_multi_device_compile"),
    ),
    feature(
        "reusable events",
        Query(Info::REUSABLE_EVENTS_SUPPORT_EXP),
        Group("exp_reusable_events"),
    ),
    feature(
        "copies without a queue",
        Query(Info::USM_CONTEXT_MEMCPY_SUPPORT_EXP),
        Group("exp_usm_context_memcpy"),
    ),
    feature(
        "registering of host memory",
        Query(Info::USM_HOST_ALLOC_REGISTER_SUPPORT_EXP),
        Group("exp_usm_host_alloc_register"),
    ),
    feature("import of host memory", Sign::None, Group("exp_usm_import_release")),
    feature("peer access", Query(Info::USM_P2P_SUPPORT_EXP), Group("exp_usm_p2p")),
];

/// Besides those of native handles, the functions that the spec lets any adapter refuse with
/// `UNSUPPORTED_FEATURE`. No query warns of that, so an application has to call them.
const REFUSABLE: [&str; 5] = [
    "urContextSetExtendedDeleter",
    "urDeviceGetGlobalTimestamps",
    "urKernelGetSuggestedLocalWorkSize",
    "urKernelGetSuggestedLocalWorkSizeWithArgs",
    "urProgramGetFunctionPointer",
];

fn has_usm(cx: &Cx) -> Step<bool> {
    UsmKind::ALL.into_iter().try_fold(false, |has, kind| Ok(has || cx.advertises(kind.query())?))
}

fn context_has(cx: &Cx, query: ContextInfo) -> Step<bool> {
    Ok(cx.optional(cx.shared_context()?, query)?.is_some_and(|it| it != 0))
}

fn has_partitions(cx: &Cx) -> Step<bool> {
    let kinds = cx.array::<_, u32>(cx.device, Info::SUPPORTED_PARTITIONS).unless_skipped()?;
    Ok(kinds.is_some_and(|kinds| kinds.iter().any(|&kind| kind != 0)))
}

fn has_flag<F: Enumeration>(cx: &Cx, query: Info, flag: F) -> Step<bool> {
    let flags = cx.optional(cx.device, query)?.unwrap_or(0) as u32;
    Ok(cx.understand(F::from_raw(flags)).raw() & flag.raw() != 0)
}

fn has_cooperative_launches(cx: &Cx) -> Step<bool> {
    has_flag(cx, Info::KERNEL_LAUNCH_CAPABILITIES, ur_kernel_launch_properties_flags_t::COOPERATIVE)
}

fn updates_events(cx: &Cx) -> Step<bool> {
    let events = ur_device_command_buffer_update_capability_flags_t::EVENTS;
    has_flag(cx, Info::COMMAND_BUFFER_UPDATE_CAPABILITIES_EXP, events)
}

fn has_il(cx: &Cx) -> Step<bool> {
    Ok(cx.text(cx.device, Info::IL_VERSION).unless_skipped()?.is_some_and(|it| !it.is_empty()))
}

/// Such a barrier is also what signals a reusable event.
fn has_extended_barriers(cx: &Cx) -> Step<bool> {
    Ok(cx.advertises(Info::LOW_POWER_EVENTS_SUPPORT_EXP)?
        || cx.advertises(Info::REUSABLE_EVENTS_SUPPORT_EXP)?)
}

fn needed_by(function: &Function) -> impl Iterator<Item = &'static Feature> {
    FEATURES.iter().filter(|feature| match feature.functions {
        Group(group) => function.group == group,
        Named(names) => names.contains(&function.name.as_str()),
    })
}

/// Whether every adapter owes the function to a device that has its feature. The spec demands the
/// launch with arguments, although its name is experimental.
pub fn is_core(function: &Function) -> bool {
    !function.group.starts_with("exp_") || function.group == "exp_enqueue_kernel_launch_with_args"
}

/// A skip if the device disclaims a feature that `function` needs.
pub fn require_features(cx: &Cx, function: &Function) -> Verdict {
    needed_by(function).try_for_each(|feature| {
        let has = match feature.sign {
            Query(query) => cx.advertises(query)?,
            Test(test) => test(cx)?,
            Sign::None => true,
        };
        require(has, Optional, &format!("the device has no {}", feature.name))
    })
}

/// A skip if the device may lack the function `name` in that way.
pub fn excuse(cx: &Cx, name: &str, lack: Lack) -> Verdict {
    let Some(function) = built().functions.get(name) else { return Ok(()) };
    require_features(cx, function)?;
    let is_refusable = REFUSABLE.contains(&name) || name.contains("NativeHandle");
    let is_excused = needed_by(function).any(|feature| matches!(feature.sign, Sign::None))
        || (is_refusable && lack == Lack::Unsupported);
    require(!is_excused, Optional, &format!("{name} is unsupported"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_name_only_what_the_spec_has() {
        let functions = &built().functions;
        for feature in FEATURES {
            match feature.functions {
                Group(group) => assert!(functions.values().any(|it| it.group == group), "{group}"),
                Named(names) => {
                    names.iter().for_each(|it| assert!(functions.contains_key(*it), "{it}"))
                }
            }
        }
        assert!(REFUSABLE.iter().all(|name| functions.contains_key(*name)));
    }

    #[test]
    fn every_experimental_function_has_its_feature() {
        for function in built().functions.values().filter(|function| !is_core(function)) {
            assert!(needed_by(function).next().is_some(), "{}", function.name);
        }
    }
}
