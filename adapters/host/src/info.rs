//! The device's answers.

use urcts_adapter_core::Answer;
use urcts_api::{
    ur_device_exec_capability_flags_t, ur_device_fp_capability_flags_t as Fp,
    ur_device_info_t as Info, ur_device_local_mem_type_t, ur_device_mem_cache_type_t as Cache,
    ur_device_partition_t as Split, ur_device_usm_access_capability_flags_t as Usm,
    ur_memory_order_capability_flags_t as Order, ur_memory_scope_capability_flags_t as Scope,
    ur_queue_flags_t as Queue,
};
use urcts_spirv_interpreter::SUB_GROUP_SIZE;

use crate::{
    device::HostDevice,
    kernel::{LOCAL_MEMORY, WORK_GROUP},
    machine,
    memory::Block,
};

pub(crate) fn answer(device: &HostDevice, query: Info) -> Option<Answer> {
    hardware(device, query).or_else(|| partitioning(device, query)).or_else(|| limits(query))
}

/// What is read from the machine.
fn hardware(device: &HostDevice, query: Info) -> Option<Answer> {
    let machine = &*device.machine;
    let lanes = |bytes: u32| Answer::from(machine.vector_bytes / bytes);
    let cache = machine.topology.cache;
    Some(match query {
        Info::MAX_COMPUTE_UNITS | Info::NUM_COMPUTE_UNITS => device.cpus.len().into(),
        Info::NAME => machine.name.as_str().into(),
        Info::VENDOR => machine.vendor.as_str().into(),
        Info::VENDOR_ID => machine.vendor_id()?.into(),
        Info::BACKEND_RUNTIME_VERSION => machine.kernel.as_str().into(),
        Info::MAX_CLOCK_FREQUENCY => machine.megahertz?.into(),
        Info::ADDRESS_BITS => usize::BITS.into(),
        Info::ENDIAN_LITTLE => cfg!(target_endian = "little").into(),
        Info::GLOBAL_MEM_SIZE | Info::MAX_MEM_ALLOC_SIZE | Info::MAX_CONSTANT_BUFFER_SIZE => {
            machine.memory?.into()
        }
        Info::GLOBAL_MEM_FREE => machine::memory("MemAvailable")?.into(),
        Info::GLOBAL_MEM_CACHE_TYPE => {
            Answer::of(cache.map_or(Cache::NONE, |_| Cache::READ_WRITE_CACHE))
        }
        Info::GLOBAL_MEM_CACHE_SIZE => cache.map_or(0, |(size, _)| size).into(),
        Info::GLOBAL_MEM_CACHELINE_SIZE => cache.map_or(0, |(_, line)| line).into(),
        Info::ERROR_CORRECTION_SUPPORT => machine.error_correction.into(),
        Info::PROFILING_TIMER_RESOLUTION => machine.timer_resolution.into(),
        Info::HALF_FP_CONFIG | Info::SINGLE_FP_CONFIG | Info::DOUBLE_FP_CONFIG => Answer::of(
            Fp::ROUND_TO_NEAREST
                | Fp::ROUND_TO_ZERO
                | Fp::ROUND_TO_INF
                | Fp::INF_NAN
                | Fp::DENORM
                | Fp::CORRECTLY_ROUNDED_DIVIDE_SQRT
                | Fp::FMA,
        ),
        Info::PREFERRED_VECTOR_WIDTH_CHAR | Info::NATIVE_VECTOR_WIDTH_CHAR => lanes(1),
        Info::PREFERRED_VECTOR_WIDTH_SHORT
        | Info::NATIVE_VECTOR_WIDTH_SHORT
        | Info::PREFERRED_VECTOR_WIDTH_HALF
        | Info::NATIVE_VECTOR_WIDTH_HALF => lanes(2),
        Info::PREFERRED_VECTOR_WIDTH_INT
        | Info::NATIVE_VECTOR_WIDTH_INT
        | Info::PREFERRED_VECTOR_WIDTH_FLOAT
        | Info::NATIVE_VECTOR_WIDTH_FLOAT => lanes(4),
        Info::PREFERRED_VECTOR_WIDTH_LONG
        | Info::NATIVE_VECTOR_WIDTH_LONG
        | Info::PREFERRED_VECTOR_WIDTH_LONG_LONG
        | Info::NATIVE_VECTOR_WIDTH_LONG_LONG
        | Info::PREFERRED_VECTOR_WIDTH_DOUBLE
        | Info::NATIVE_VECTOR_WIDTH_DOUBLE => lanes(8),
        Info::ATOMIC_MEMORY_ORDER_CAPABILITIES | Info::ATOMIC_FENCE_ORDER_CAPABILITIES => {
            Answer::of(
                Order::RELAXED | Order::ACQUIRE | Order::RELEASE | Order::ACQ_REL | Order::SEQ_CST,
            )
        }
        Info::ATOMIC_MEMORY_SCOPE_CAPABILITIES | Info::ATOMIC_FENCE_SCOPE_CAPABILITIES => {
            Answer::of(
                Scope::WORK_ITEM
                    | Scope::SUB_GROUP
                    | Scope::WORK_GROUP
                    | Scope::DEVICE
                    | Scope::SYSTEM,
            )
        }
        Info::ATOMIC_64 => cfg!(target_has_atomic = "64").into(),
        Info::AVAILABLE | Info::HOST_UNIFIED_MEMORY => true.into(),
        Info::IS_INTEGRATED_GPU => false.into(),
        _ => return None,
    })
}

/// A device of one processor cannot be split, which is what the core says of any silent device.
fn partitioning(device: &HostDevice, query: Info) -> Option<Answer> {
    let domains = || device.machine.topology.domains(&device.cpus);
    Some(match query {
        _ if device.cpus.len() < 2 => return None,
        Info::PARTITION_MAX_SUB_DEVICES => device.cpus.len().into(),
        Info::PARTITION_AFFINITY_DOMAIN => Answer::of(domains()),
        Info::SUPPORTED_PARTITIONS => {
            let by_domain = (domains().0 != 0).then_some(Split::BY_AFFINITY_DOMAIN);
            Answer::list(
                [Split::EQUALLY, Split::BY_COUNTS].into_iter().chain(by_domain).map(|s| s.0),
            )
        }
        _ => return None,
    })
}

/// What the adapter chooses, since no hardware sets it.
fn limits(query: Info) -> Option<Answer> {
    Some(match query {
        Info::DRIVER_VERSION | Info::VERSION => env!("CARGO_PKG_VERSION").into(),
        Info::PROFILE => "FULL_PROFILE".into(),
        Info::EXTENSIONS | Info::BUILT_IN_KERNELS => "".into(),
        Info::MAX_WORK_ITEM_DIMENSIONS => 3u32.into(),
        Info::MAX_WORK_ITEM_SIZES => Answer::list([WORK_GROUP as u64; 3]),
        Info::MAX_WORK_GROUP_SIZE => WORK_GROUP.into(),
        Info::MAX_NUM_SUB_GROUPS => (WORK_GROUP / SUB_GROUP_SIZE).into(),
        Info::SUB_GROUP_SIZES_INTEL => Answer::list([SUB_GROUP_SIZE as u32]),
        Info::MAX_WORK_GROUPS_3D => Answer::list([u32::MAX; 3]),
        Info::MAX_WORK_GROUPS => u32::MAX.into(),
        Info::MAX_PARAMETER_SIZE => 4096u32.into(),
        // Output is written at once, so any amount fits. This is the least that OpenCL allows.
        Info::PRINTF_BUFFER_SIZE => (1u32 << 20).into(),
        Info::MAX_CONSTANT_ARGS => 512u32.into(),
        // In bits: the size of the widest vector, sixteen 64-bit lanes.
        Info::MEM_BASE_ADDR_ALIGN => (8 * Block::ALIGNMENT).into(),
        Info::LOCAL_MEM_TYPE => Answer::of(ur_device_local_mem_type_t::GLOBAL),
        Info::LOCAL_MEM_SIZE => LOCAL_MEMORY.into(),
        Info::EXECUTION_CAPABILITIES => Answer::of(ur_device_exec_capability_flags_t::KERNEL),
        Info::QUEUE_PROPERTIES | Info::QUEUE_ON_HOST_PROPERTIES => {
            Answer::of(Queue::OUT_OF_ORDER_EXEC_MODE_ENABLE | Queue::PROFILING_ENABLE)
        }
        Info::IL_VERSION => "SPIR-V_1.0 SPIR-V_1.1".into(),
        Info::USM_HOST_SUPPORT
        | Info::USM_DEVICE_SUPPORT
        | Info::USM_SINGLE_SHARED_SUPPORT
        | Info::USM_CROSS_SHARED_SUPPORT
        | Info::USM_SYSTEM_SHARED_SUPPORT => Answer::of(
            Usm::ACCESS
                | Usm::ATOMIC_ACCESS
                | Usm::CONCURRENT_ACCESS
                | Usm::ATOMIC_CONCURRENT_ACCESS,
        ),
        Info::COMPILER_AVAILABLE
        | Info::LINKER_AVAILABLE
        | Info::GLOBAL_VARIABLE_SUPPORT
        | Info::PROGRAM_SET_SPECIALIZATION_CONSTANTS
        | Info::CLOCK_SUB_GROUP_SUPPORT_EXP
        | Info::CLOCK_WORK_GROUP_SUPPORT_EXP
        | Info::CLOCK_DEVICE_SUPPORT_EXP
        | Info::VIRTUAL_MEMORY_SUPPORT
        | Info::COMMAND_BUFFER_SUPPORT_EXP
        | Info::BINDLESS_IMAGES_SUPPORT_EXP
        | Info::BINDLESS_IMAGES_2D_USM_SUPPORT_EXP
        | Info::BINDLESS_SAMPLE_2D_USM_SUPPORT_EXP
        | Info::EXTERNAL_MEMORY_IMPORT_SUPPORT_EXP
        | Info::MEMORY_EXPORT_EXPORTABLE_DEVICE_MEM_EXP
        | Info::GRAPH_RECORD_AND_REPLAY_SUPPORT_EXP
        | Info::ASYNC_USM_ALLOCATIONS_SUPPORT_EXP
        | Info::IPC_MEMORY_SUPPORT_EXP
        | Info::IPC_PHYSICAL_MEMORY_SUPPORT_EXP
        | Info::IPC_EVENT_SUPPORT_EXP
        | Info::ENQUEUE_HOST_TASK_SUPPORT_EXP
        | Info::ENQUEUE_NATIVE_COMMAND_SUPPORT_EXP
        | Info::TIMESTAMP_RECORDING_SUPPORT_EXP
        | Info::DEVICE_WAIT_SUPPORT_EXP
        | Info::LOW_POWER_EVENTS_SUPPORT_EXP
        | Info::USM_CONTEXT_MEMCPY_SUPPORT_EXP
        | Info::USM_HOST_ALLOC_REGISTER_SUPPORT_EXP
        | Info::USM_P2P_SUPPORT_EXP
        | Info::MULTI_DEVICE_COMPILE_SUPPORT_EXP
        | Info::DYNAMIC_LINK_SUPPORT_EXP
        | Info::MIPMAP_SUPPORT_EXP
        | Info::MIPMAP_LEVEL_REFERENCE_SUPPORT_EXP
        | Info::IMAGE_ARRAY_SUPPORT_EXP
        | Info::CUBEMAP_SUPPORT_EXP
        | Info::IMAGE_SUPPORT
        | Info::IMAGE_SRGB => true.into(),
        Info::IMAGE_PITCH_ALIGN_EXP => Block::ALIGNMENT.into(),
        Info::MAX_IMAGE_LINEAR_PITCH_EXP => (1u32 << 20).into(),
        Info::MAX_IMAGE_LINEAR_WIDTH_EXP
        | Info::MAX_IMAGE_LINEAR_HEIGHT_EXP
        | Info::IMAGE2D_MAX_WIDTH
        | Info::IMAGE2D_MAX_HEIGHT
        | Info::IMAGE_MAX_BUFFER_SIZE => 65536u32.into(),
        Info::IMAGE3D_MAX_WIDTH
        | Info::IMAGE3D_MAX_HEIGHT
        | Info::IMAGE3D_MAX_DEPTH
        | Info::IMAGE_MAX_ARRAY_SIZE => 2048u32.into(),
        Info::MAX_READ_IMAGE_ARGS
        | Info::MAX_WRITE_IMAGE_ARGS
        | Info::MAX_READ_WRITE_IMAGE_ARGS
        | Info::MAX_SAMPLERS => 128u32.into(),
        // There are no queues on the device, and the interpreter has no bfloat16.
        Info::QUEUE_ON_DEVICE_PROPERTIES
        | Info::PREFERRED_INTEROP_USER_SYNC
        | Info::SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS
        | Info::BFLOAT16
        | Info::BFLOAT16_CONVERSIONS_NATIVE => Answer::Unsigned(0),
        _ => return None,
    })
}
