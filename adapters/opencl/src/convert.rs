//! OpenCL's flags and enumerators as Unified Runtime's. What has no counterpart is dropped.

use urcts_adapter_core::Answer;
use urcts_api::{
    Enumeration, ur_device_affinity_domain_flags_t as Domain,
    ur_device_exec_capability_flags_t as Exec, ur_device_fp_capability_flags_t as Fp,
    ur_device_local_mem_type_t as Local, ur_device_mem_cache_type_t as Cache,
    ur_device_partition_t as Split, ur_device_usm_access_capability_flags_t as Usm,
    ur_memory_order_capability_flags_t as Order, ur_memory_scope_capability_flags_t as Scope,
    ur_queue_flags_t as Queue,
};

use crate::sys::*;

/// OpenCL's values, each with a counterpart.
pub struct Table<T: 'static>(&'static [(u32, T)]);

impl<T: Enumeration> Table<T> {
    pub fn flags(&self, bits: u64) -> Answer {
        let set = self.0.iter().filter(|(bit, _)| bits & u64::from(*bit) != 0);
        set.fold(0, |all, (_, flag)| all | flag.raw()).into()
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
    #[case(QUEUE, "OUT_OF_ORDER_EXEC_MODE_ENABLE PROFILING_ENABLE")]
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
