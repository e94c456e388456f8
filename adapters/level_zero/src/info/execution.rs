//! How a device runs kernels.

use urcts_adapter_core::{Answer, Result};
use urcts_api::{
    ur_device_exec_capability_flags_t, ur_device_info_t as Info,
    ur_memory_order_capability_flags_t as Order, ur_memory_scope_capability_flags_t as Scope,
    ur_queue_flags_t as Queue,
};

use super::known;
use crate::{device::ZeDevice, loader::version, sys::*};

pub fn answer(device: &ZeDevice, query: Info) -> Result<Option<Answer>> {
    let module = &device.module;
    let group_counts =
        || device.compute().map(|c| [c.maxGroupCountX, c.maxGroupCountY, c.maxGroupCountZ]);
    Ok(Some(match query {
        Info::MAX_WORK_ITEM_SIZES => {
            let compute = device.compute()?;
            Answer::list([compute.maxGroupSizeX, compute.maxGroupSizeY, compute.maxGroupSizeZ])
        }
        Info::MAX_WORK_GROUP_SIZE => device.compute()?.maxTotalGroupSize.into(),
        Info::MAX_WORK_GROUPS_3D => Answer::list(group_counts()?),
        Info::MAX_WORK_GROUPS => {
            group_counts()?.map(u64::from).into_iter().fold(1, u64::saturating_mul).into()
        }
        Info::SUB_GROUP_SIZES_INTEL => Answer::list(sub_group_sizes(&device.compute()?)),
        Info::MAX_NUM_SUB_GROUPS => {
            let compute = device.compute()?;
            let narrowest = sub_group_sizes(&compute).min().unwrap_or(0);
            compute.maxTotalGroupSize.checked_div(narrowest).unwrap_or(0).into()
        }
        Info::MAX_COMPUTE_QUEUE_INDICES => known!(device.compute_group()?).1.numQueues.into(),
        Info::MAX_PARAMETER_SIZE => module.maxArgumentsSize.into(),
        // Constants have no bank of their own: each is one pointer among the arguments.
        Info::MAX_CONSTANT_ARGS => (module.maxArgumentsSize / 8).into(),
        Info::PRINTF_BUFFER_SIZE => module.printfBufferSize.into(),
        Info::ATOMIC_64 => (module.flags & ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS != 0).into(),
        Info::COMPILER_AVAILABLE
        | Info::LINKER_AVAILABLE
        | Info::PROGRAM_SET_SPECIALIZATION_CONSTANTS => device.takes_spirv().into(),
        Info::IL_VERSION if device.takes_spirv() => {
            format!("SPIR-V_{}", version(module.spirvVersionSupported)).into()
        }
        _ => return Ok(of_every_device(query)),
    }))
}

fn sub_group_sizes(compute: &ze_device_compute_properties_t) -> impl Iterator<Item = u32> + use<> {
    compute.subGroupSizes.into_iter().take(compute.numSubGroupSizes as usize)
}

/// What the Level Zero specification settles.
fn of_every_device(query: Info) -> Option<Answer> {
    Some(match query {
        Info::MAX_WORK_ITEM_DIMENSIONS => 3u32.into(),
        Info::EXECUTION_CAPABILITIES => Answer::of(ur_device_exec_capability_flags_t::KERNEL),
        Info::VIRTUAL_MEMORY_SUPPORT => true.into(),
        Info::BUILT_IN_KERNELS => "".into(),
        // A command list is unordered but for its barriers, and any event can carry timestamps.
        Info::QUEUE_PROPERTIES | Info::QUEUE_ON_HOST_PROPERTIES => {
            Answer::of(Queue::OUT_OF_ORDER_EXEC_MODE_ENABLE | Queue::PROFILING_ENABLE)
        }
        // Kernels cannot enqueue, and sub-groups are promised no progress of their own.
        Info::QUEUE_ON_DEVICE_PROPERTIES | Info::SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS => {
            Answer::Unsigned(0)
        }
        // The driver never synchronises on the application's behalf.
        Info::PREFERRED_INTEROP_USER_SYNC => true.into(),
        // Its SPIR-V environment has OpenCL's memory model, with these scopes and no order barred.
        Info::ATOMIC_MEMORY_SCOPE_CAPABILITIES | Info::ATOMIC_FENCE_SCOPE_CAPABILITIES => {
            let within_group = Scope::WORK_ITEM | Scope::SUB_GROUP | Scope::WORK_GROUP;
            Answer::of(within_group | Scope::DEVICE | Scope::SYSTEM)
        }
        Info::ATOMIC_MEMORY_ORDER_CAPABILITIES | Info::ATOMIC_FENCE_ORDER_CAPABILITIES => {
            let paired = Order::ACQUIRE | Order::RELEASE | Order::ACQ_REL;
            Answer::of(Order::RELAXED | paired | Order::SEQ_CST)
        }
        _ => return None,
    })
}
