//! What a device needs for each function, their valid calls, and their commands.

use super::fixtures::{allocate, free};
use crate::{
    exp::prelude::*,
    fixtures::{
        rig::host::address,
        scene::{Call, Scene},
        work::SIZE,
    },
};

#[distributed_slice(FEATURES)]
static FEATURE: Feature = Feature {
    callable: All,
    object,
    adjust,
    spending: &["urEnqueueUSMFreeExp", "urUSMPoolDestroyExp"],
    undoing: &[
        ("urEnqueueUSMDeviceAllocExp", "urEnqueueUSMFreeExp", &["hQueue", "pPool", "ppMem"]),
        ("urEnqueueUSMSharedAllocExp", "urEnqueueUSMFreeExp", &["hQueue", "pPool", "ppMem"]),
        ("urEnqueueUSMHostAllocExp", "urEnqueueUSMFreeExp", &["hQueue", "pPool", "ppMem"]),
        ("urUSMPoolCreateExp", "urUSMPoolDestroyExp", &["hContext", "hDevice", "pPool"]),
    ],
    lending: &["urUSMPoolGetDefaultDevicePoolExp", "urUSMPoolGetDevicePoolExp"],
    ..Feature::new(
        "exp_async_alloc",
        &[
            (HOST_USM, Named(&["urEnqueueUSMHostAllocExp"])),
            (DEVICE_USM, Named(&["urEnqueueUSMDeviceAllocExp"])),
            (SHARED_USM, Named(&["urEnqueueUSMSharedAllocExp"])),
            (
                USM_POOLS,
                Named(&[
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
            (queried("asynchronous allocation", Info::ASYNC_USM_ALLOCATIONS_SUPPORT_EXP), All),
        ],
    )
};

static POOL: Object = Object(|calls| calls.output("urUSMPoolCreateExp", "pPool"));
static DEFAULT_POOL: Object =
    Object(|calls| calls.output("urUSMPoolGetDefaultDevicePoolExp", "pPool"));
static ALLOCATION: Object = Object(|calls| calls.output("urEnqueueUSMDeviceAllocExp", "ppMem"));

fn object(calls: &mut ValidCalls<'_>, param: HandleParam<'_>) -> Step<Option<&'static Object>> {
    let is_own = FEATURE.group
        == urcts_target::built().functions.get(param.function).map_or("", |it| &it.group);
    Ok(match param.type_name {
        // Without the feature, an ordinary pool still serves the probes.
        _ if !is_own || !calls.cx.advertises(Info::ASYNC_USM_ALLOCATIONS_SUPPORT_EXP)? => None,
        // Any other would change where later cases allocate.
        "ur_usm_pool_handle_t" if param.function == "urUSMPoolSetDevicePoolExp" => {
            Some(&DEFAULT_POOL)
        }
        "ur_usm_pool_handle_t" => Some(&POOL),
        _ => None,
    })
}

fn adjust(calls: &mut ValidCalls<'_>, param: &Field, valid: &mut ValidCall) -> CaseResult {
    match param.name.as_str() {
        "pMem" => valid.arguments.set("pMem", Value::at(calls.object(&ALLOCATION)?)),
        "pPoolDesc" => {
            let native =
                calls.cx.revision.api.constant("UR_USM_POOL_FLAG_USE_NATIVE_MEMORY_POOL_EXP");
            valid.set_member(param, "flags", Value::Scalar(native.unwrap_or(0).into()));
        }
        "propName" => valid.set_named(param, "UR_USM_POOL_INFO_RELEASE_THRESHOLD_EXP"),
        "propSize" => valid.arguments.set("propSize", Value::Scalar(size_of::<usize>() as u64)),
        _ => {}
    }
    Ok(())
}

fn allocating(scene: &Scene<'_>, call: &Call<'_>, kind: UsmKind) -> Step<urcts_target::Reply> {
    let (out, none) = (Out::new(), ur_usm_pool_handle_t::NULL);
    let reply = allocate(scene.rig, call, (kind, none, SIZE), &out)?;
    reply.ok_if_supported()?;
    scene
        .rig
        .until_the_end(address(&out, "ppMem")?, move |cx, start| free(&cx, cx.queue, none, start));
    Ok(reply)
}

#[distributed_slice(EXPERIMENTAL_COMMANDS)]
static DEVICE: Command = Command {
    function: "urEnqueueUSMDeviceAllocExp",
    kind: ur_command_t::ENQUEUE_USM_DEVICE_ALLOC_EXP,
    reads: Memory::Nothing,
    writes: Memory::Nothing,
    enqueue: |s, c| allocating(s, c, UsmKind::Device),
};

#[distributed_slice(EXPERIMENTAL_COMMANDS)]
static SHARED: Command = Command {
    function: "urEnqueueUSMSharedAllocExp",
    kind: ur_command_t::ENQUEUE_USM_SHARED_ALLOC_EXP,
    reads: Memory::Nothing,
    writes: Memory::Nothing,
    enqueue: |s, c| allocating(s, c, UsmKind::Shared),
};

#[distributed_slice(EXPERIMENTAL_COMMANDS)]
static HOST: Command = Command {
    function: "urEnqueueUSMHostAllocExp",
    kind: ur_command_t::ENQUEUE_USM_HOST_ALLOC_EXP,
    reads: Memory::Nothing,
    writes: Memory::Nothing,
    enqueue: |s, c| allocating(s, c, UsmKind::Host),
};

#[distributed_slice(EXPERIMENTAL_COMMANDS)]
static FREE: Command = Command {
    function: "urEnqueueUSMFreeExp",
    kind: ur_command_t::ENQUEUE_USM_FREE_EXP,
    reads: Memory::Nothing,
    writes: Memory::Nothing,
    enqueue: |s, c| {
        let none = ur_usm_pool_handle_t::NULL;
        let start = s.rig.allocate_in(s.rig.queue, (UsmKind::Device, none, SIZE))?;
        s.rig.finish()?;
        s.rig.urEnqueueUSMFreeExp(c.queue, none, start.take(), c.count, c.waits, c.event)
    },
};
