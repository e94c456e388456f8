//! OpenCL's flags and enumerators as Unified Runtime's. What has no counterpart is dropped.

use urcts_adapter_core::Answer;
use urcts_api::{
    Enumeration, ur_command_t as Command, ur_device_affinity_domain_flags_t as Domain,
    ur_device_exec_capability_flags_t as Exec, ur_device_fp_capability_flags_t as Fp,
    ur_device_local_mem_type_t as Local, ur_device_mem_cache_type_t as Cache,
    ur_device_partition_t as Split, ur_device_usm_access_capability_flags_t as Usm,
    ur_event_status_t as Status, ur_image_channel_order_t as Channels,
    ur_image_channel_type_t as Channel, ur_mem_flags_t as Access, ur_mem_type_t as Shape,
    ur_memory_order_capability_flags_t as Order, ur_memory_scope_capability_flags_t as Scope,
    ur_profiling_info_t as Time, ur_program_binary_type_t as Binary, ur_queue_flags_t as Queue,
    ur_sampler_addressing_mode_t as Addressing, ur_sampler_filter_mode_t as Filter,
};

use crate::sys::*;

/// OpenCL's values, each with a counterpart.
pub struct Table<T: 'static>(&'static [(u32, T)]);

impl<T: Enumeration> Table<T> {
    pub fn flags(&self, bits: u64) -> Answer {
        self.bits(bits).into()
    }

    /// Our flags for OpenCL's.
    pub fn bits(&self, bits: u64) -> u32 {
        let set = self.0.iter().filter(|(bit, _)| bits & u64::from(*bit) != 0);
        set.fold(0, |all, (_, flag)| all | flag.raw())
    }

    /// OpenCL's flags for ours.
    pub fn native_flags(&self, ours: T) -> cl_bitfield {
        let set = self.0.iter().filter(|(_, flag)| ours.raw() & flag.raw() != 0);
        set.fold(0, |all, &(bit, _)| all | cl_bitfield::from(bit))
    }

    pub fn enumerator(&self, value: u64) -> Option<T> {
        self.0.iter().find(|(known, _)| u64::from(*known) == value).map(|&(_, ours)| ours)
    }

    /// OpenCL's value for `ours`.
    pub fn native(&self, ours: T) -> Option<u32> {
        self.0.iter().find(|(_, known)| *known == ours).map(|&(value, _)| value)
    }
}

pub const FLOATING_POINT: Table<Fp> = Table(&[
    (CL_FP_DENORM, Fp::DENORM),
    (CL_FP_INF_NAN, Fp::INF_NAN),
    (CL_FP_ROUND_TO_NEAREST, Fp::ROUND_TO_NEAREST),
    (CL_FP_ROUND_TO_ZERO, Fp::ROUND_TO_ZERO),
    (CL_FP_ROUND_TO_INF, Fp::ROUND_TO_INF),
    (CL_FP_FMA, Fp::FMA),
    (CL_FP_SOFT_FLOAT, Fp::SOFT_FLOAT),
    (CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, Fp::CORRECTLY_ROUNDED_DIVIDE_SQRT),
]);

pub const QUEUE: Table<Queue> = Table(&[
    (CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, Queue::OUT_OF_ORDER_EXEC_MODE_ENABLE),
    (CL_QUEUE_PROFILING_ENABLE, Queue::PROFILING_ENABLE),
    (CL_QUEUE_ON_DEVICE, Queue::ON_DEVICE),
    (CL_QUEUE_ON_DEVICE_DEFAULT, Queue::ON_DEVICE_DEFAULT),
]);

pub const EXECUTION: Table<Exec> =
    Table(&[(CL_EXEC_KERNEL, Exec::KERNEL), (CL_EXEC_NATIVE_KERNEL, Exec::NATIVE_KERNEL)]);

pub const CACHE: Table<Cache> = Table(&[
    (CL_NONE, Cache::NONE),
    (CL_READ_ONLY_CACHE, Cache::READ_ONLY_CACHE),
    (CL_READ_WRITE_CACHE, Cache::READ_WRITE_CACHE),
]);

pub const LOCAL_MEMORY: Table<Local> =
    Table(&[(CL_NONE, Local::NONE), (CL_LOCAL, Local::LOCAL), (CL_GLOBAL, Local::GLOBAL)]);

pub const USM: Table<Usm> = Table(&[
    (CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL, Usm::ACCESS),
    (CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL, Usm::ATOMIC_ACCESS),
    (CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL, Usm::CONCURRENT_ACCESS),
    (CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL, Usm::ATOMIC_CONCURRENT_ACCESS),
]);

pub const PARTITION: Table<Split> = Table(&[
    (CL_DEVICE_PARTITION_EQUALLY, Split::EQUALLY),
    (CL_DEVICE_PARTITION_BY_COUNTS, Split::BY_COUNTS),
    (CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, Split::BY_AFFINITY_DOMAIN),
]);

pub const DOMAIN: Table<Domain> = Table(&[
    (CL_DEVICE_AFFINITY_DOMAIN_NUMA, Domain::NUMA),
    (CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE, Domain::L4_CACHE),
    (CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE, Domain::L3_CACHE),
    (CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE, Domain::L2_CACHE),
    (CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE, Domain::L1_CACHE),
    (CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE, Domain::NEXT_PARTITIONABLE),
]);

/// One bit of OpenCL's stands for acquire, release and both.
pub const ORDER: Table<Order> = Table(&[
    (CL_DEVICE_ATOMIC_ORDER_RELAXED, Order::RELAXED),
    (CL_DEVICE_ATOMIC_ORDER_ACQ_REL, Order::ACQUIRE),
    (CL_DEVICE_ATOMIC_ORDER_ACQ_REL, Order::RELEASE),
    (CL_DEVICE_ATOMIC_ORDER_ACQ_REL, Order::ACQ_REL),
    (CL_DEVICE_ATOMIC_ORDER_SEQ_CST, Order::SEQ_CST),
]);

/// OpenCL has no bit for sub-groups. The work-group's scope serves for each narrower one.
pub const SCOPE: Table<Scope> = Table(&[
    (CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP, Scope::WORK_ITEM),
    (CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP, Scope::SUB_GROUP),
    (CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP, Scope::WORK_GROUP),
    (CL_DEVICE_ATOMIC_SCOPE_DEVICE, Scope::DEVICE),
    (CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES, Scope::SYSTEM),
]);

pub const ACCESS: Table<Access> = Table(&[
    (CL_MEM_READ_WRITE, Access::READ_WRITE),
    (CL_MEM_WRITE_ONLY, Access::WRITE_ONLY),
    (CL_MEM_READ_ONLY, Access::READ_ONLY),
]);

pub const IMAGE_TYPE: Table<Shape> = Table(&[
    (CL_MEM_OBJECT_IMAGE1D, Shape::IMAGE1D),
    (CL_MEM_OBJECT_IMAGE1D_ARRAY, Shape::IMAGE1D_ARRAY),
    (CL_MEM_OBJECT_IMAGE2D, Shape::IMAGE2D),
    (CL_MEM_OBJECT_IMAGE2D_ARRAY, Shape::IMAGE2D_ARRAY),
    (CL_MEM_OBJECT_IMAGE3D, Shape::IMAGE3D),
]);

pub const CHANNEL_ORDER: Table<Channels> = Table(&[
    (CL_A, Channels::A),
    (CL_R, Channels::R),
    (CL_RG, Channels::RG),
    (CL_RA, Channels::RA),
    (CL_RGB, Channels::RGB),
    (CL_RGBA, Channels::RGBA),
    (CL_BGRA, Channels::BGRA),
    (CL_ARGB, Channels::ARGB),
    (CL_ABGR, Channels::ABGR),
    (CL_INTENSITY, Channels::INTENSITY),
    (CL_LUMINANCE, Channels::LUMINANCE),
    (CL_Rx, Channels::RX),
    (CL_RGx, Channels::RGX),
    (CL_RGBx, Channels::RGBX),
    (CL_sRGBA, Channels::SRGBA),
]);

pub const CHANNEL_TYPE: Table<Channel> = Table(&[
    (CL_SNORM_INT8, Channel::SNORM_INT8),
    (CL_SNORM_INT16, Channel::SNORM_INT16),
    (CL_UNORM_INT8, Channel::UNORM_INT8),
    (CL_UNORM_INT16, Channel::UNORM_INT16),
    (CL_UNORM_SHORT_565, Channel::UNORM_SHORT_565),
    (CL_UNORM_SHORT_555, Channel::UNORM_SHORT_555),
    (CL_UNORM_INT_101010, Channel::INT_101010),
    (CL_SIGNED_INT8, Channel::SIGNED_INT8),
    (CL_SIGNED_INT16, Channel::SIGNED_INT16),
    (CL_SIGNED_INT32, Channel::SIGNED_INT32),
    (CL_UNSIGNED_INT8, Channel::UNSIGNED_INT8),
    (CL_UNSIGNED_INT16, Channel::UNSIGNED_INT16),
    (CL_UNSIGNED_INT32, Channel::UNSIGNED_INT32),
    (CL_HALF_FLOAT, Channel::HALF_FLOAT),
    (CL_FLOAT, Channel::FLOAT),
]);

pub const ADDRESSING: Table<Addressing> = Table(&[
    (CL_ADDRESS_NONE, Addressing::NONE),
    (CL_ADDRESS_CLAMP_TO_EDGE, Addressing::CLAMP_TO_EDGE),
    (CL_ADDRESS_CLAMP, Addressing::CLAMP),
    (CL_ADDRESS_REPEAT, Addressing::REPEAT),
    (CL_ADDRESS_MIRRORED_REPEAT, Addressing::MIRRORED_REPEAT),
]);

pub const FILTER: Table<Filter> =
    Table(&[(CL_FILTER_NEAREST, Filter::NEAREST), (CL_FILTER_LINEAR, Filter::LINEAR)]);

pub const BINARY: Table<Binary> = Table(&[
    (CL_PROGRAM_BINARY_TYPE_NONE, Binary::NONE),
    (CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT, Binary::COMPILED_OBJECT),
    (CL_PROGRAM_BINARY_TYPE_LIBRARY, Binary::LIBRARY),
    (CL_PROGRAM_BINARY_TYPE_EXECUTABLE, Binary::EXECUTABLE),
]);

pub const STATUS: Table<Status> = Table(&[
    (CL_COMPLETE, Status::COMPLETE),
    (CL_RUNNING, Status::RUNNING),
    (CL_SUBMITTED, Status::SUBMITTED),
    (CL_QUEUED, Status::QUEUED),
]);

pub const TIME: Table<Time> = Table(&[
    (CL_PROFILING_COMMAND_QUEUED, Time::COMMAND_QUEUED),
    (CL_PROFILING_COMMAND_SUBMIT, Time::COMMAND_SUBMIT),
    (CL_PROFILING_COMMAND_START, Time::COMMAND_START),
    (CL_PROFILING_COMMAND_END, Time::COMMAND_END),
    (CL_PROFILING_COMMAND_COMPLETE, Time::COMMAND_COMPLETE),
]);

pub const COMMAND: Table<Command> = Table(&[
    (CL_COMMAND_NDRANGE_KERNEL, Command::KERNEL_LAUNCH),
    (CL_COMMAND_BARRIER, Command::EVENTS_WAIT_WITH_BARRIER),
    (CL_COMMAND_READ_BUFFER, Command::MEM_BUFFER_READ),
    (CL_COMMAND_WRITE_BUFFER, Command::MEM_BUFFER_WRITE),
    (CL_COMMAND_COPY_BUFFER, Command::MEM_BUFFER_COPY),
    (CL_COMMAND_FILL_BUFFER, Command::MEM_BUFFER_FILL),
    (CL_COMMAND_MAP_BUFFER, Command::MEM_BUFFER_MAP),
    (CL_COMMAND_READ_BUFFER_RECT, Command::MEM_BUFFER_READ_RECT),
    (CL_COMMAND_WRITE_BUFFER_RECT, Command::MEM_BUFFER_WRITE_RECT),
    (CL_COMMAND_COPY_BUFFER_RECT, Command::MEM_BUFFER_COPY_RECT),
    (CL_COMMAND_READ_IMAGE, Command::MEM_IMAGE_READ),
    (CL_COMMAND_WRITE_IMAGE, Command::MEM_IMAGE_WRITE),
    (CL_COMMAND_COPY_IMAGE, Command::MEM_IMAGE_COPY),
    (CL_COMMAND_UNMAP_MEM_OBJECT, Command::MEM_UNMAP),
    (CL_COMMAND_MEMFILL_INTEL, Command::USM_FILL),
    (CL_COMMAND_MEMCPY_INTEL, Command::USM_MEMCPY),
    (CL_COMMAND_MIGRATEMEM_INTEL, Command::USM_PREFETCH),
    (CL_COMMAND_MEMADVISE_INTEL, Command::USM_ADVISE),
]);

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    /// `names` are the flags that each of OpenCL's bits gives, from the lowest.
    #[rstest]
    #[case(
        FLOATING_POINT,
        "DENORM INF_NAN ROUND_TO_NEAREST ROUND_TO_ZERO ROUND_TO_INF FMA \
                            SOFT_FLOAT CORRECTLY_ROUNDED_DIVIDE_SQRT"
    )]
    #[case(QUEUE, "OUT_OF_ORDER_EXEC_MODE_ENABLE PROFILING_ENABLE ON_DEVICE ON_DEVICE_DEFAULT")]
    #[case(EXECUTION, "KERNEL NATIVE_KERNEL")]
    #[case(USM, "ACCESS ATOMIC_ACCESS CONCURRENT_ACCESS ATOMIC_CONCURRENT_ACCESS")]
    #[case(DOMAIN, "NUMA L4_CACHE L3_CACHE L2_CACHE L1_CACHE NEXT_PARTITIONABLE")]
    #[case(ORDER, "RELAXED ACQUIRE+RELEASE+ACQ_REL SEQ_CST")]
    #[case(SCOPE, "- - - WORK_ITEM WORK_ITEM+SUB_GROUP+WORK_GROUP DEVICE SYSTEM")]
    fn each_bit_gives_its_flags<T: Enumeration>(#[case] table: Table<T>, #[case] names: &str) {
        let mut names = names.split(' ');
        for bit in 0..64 {
            let wanted: Vec<_> = names.next().unwrap_or("-").split('+').collect();
            let flags = T::VALUES.iter().filter(|(name, _)| wanted.contains(name));
            let expected: u32 = flags.map(|(_, flag)| flag.raw()).sum();
            assert_eq!(table.flags(1 << bit), expected.into(), "bit {bit}");
        }
    }

    #[rstest]
    #[case(CACHE, 0, ["NONE", "READ_ONLY_CACHE", "READ_WRITE_CACHE"])]
    #[case(LOCAL_MEMORY, 0, ["NONE", "LOCAL", "GLOBAL"])]
    #[case(PARTITION, 0x1086, ["EQUALLY", "BY_COUNTS", "BY_AFFINITY_DOMAIN"])]
    fn each_value_gives_its_enumerator<T: Enumeration>(
        #[case] table: Table<T>,
        #[case] first: u64,
        #[case] names: [&str; 3],
    ) {
        let found = (first..first + 4).filter_map(|value| table.enumerator(value)?.name());
        assert_eq!(found.collect::<Vec<_>>(), names);
    }
}
