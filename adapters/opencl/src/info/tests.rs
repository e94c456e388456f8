//! Devices that are not at hand, as tables of the answers that their drivers give.

use std::collections::HashMap;

use rstest::rstest;
use urcts_api::{
    ur_memory_order_capability_flags_t as Order, ur_memory_scope_capability_flags_t as Scope,
    ur_result_t,
};

use super::*;
use crate::{error::check, query::unless_unknown, sys::*};

/// A platform and its device in one. Asking what is not listed is an error.
#[derive(Default)]
struct Answers(HashMap<cl_uint, Vec<u8>>);

impl Query for Answers {
    fn read(&self, name: cl_uint, value: &mut [u8]) -> Result<usize> {
        let Some(bytes) = self.0.get(&name) else {
            return check("clGetDeviceInfo", CL_INVALID_VALUE).map(|()| 0);
        };
        if !value.is_empty() {
            value[..bytes.len()].copy_from_slice(bytes);
        }
        Ok(bytes.len())
    }
}

impl Answers {
    fn gpu(version: &str, extensions: &str) -> Self {
        let texts = [
            (CL_PLATFORM_VENDOR, "a vendor".into()),
            (CL_DEVICE_VERSION, format!("OpenCL {version} ")),
            (CL_DEVICE_EXTENSIONS, extensions.into()),
            (CL_DEVICE_IL_VERSION, String::new()),
        ];
        Self(texts.map(|(name, text)| (name, text.into_bytes())).into())
            .with(CL_DEVICE_TYPE, &[CL_DEVICE_TYPE_GPU, 0])
            .with(CL_DEVICE_ADDRESS_BITS, &[64])
    }

    fn with(mut self, name: cl_uint, values: &[u32]) -> Self {
        self.0.insert(name, values.iter().flat_map(|value| value.to_le_bytes()).collect());
        self
    }

    fn ask(&self, query: Info) -> Result<Option<Answer>> {
        answer(self, &Abilities::read(self, self)?, query)
    }
}

fn nvidia() -> Answers {
    let extensions = "cl_khr_fp64 cl_nv_device_attribute_query cl_khr_int64_base_atomics \
                      cl_khr_int64_extended_atomics cl_khr_device_uuid cl_khr_pci_bus_info";
    Answers::gpu("3.0", extensions)
        .with(CL_DEVICE_PARTITION_PROPERTIES, &[0, 0])
        .with(CL_DEVICE_PARTITION_MAX_SUB_DEVICES, &[1])
        .with(CL_DEVICE_MAX_NUM_SUB_GROUPS, &[0])
        .with(CL_DEVICE_LUID_VALID_KHR, &[0])
        .with(CL_DEVICE_PCI_BUS_INFO_KHR, &[1, 0xca, 0x1f, 2])
        .with(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, &[8])
        .with(CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV, &[6])
        .with(CL_DEVICE_REGISTERS_PER_BLOCK_NV, &[65536])
        .with(CL_DEVICE_INTEGRATED_MEMORY_NV, &[0])
}

fn intel() -> Answers {
    Answers::gpu("3.0", "cl_intel_device_attribute_query cl_khr_device_uuid cl_intel_bfloat16")
        .with(CL_DEVICE_MAX_COMPUTE_UNITS, &[96])
        .with(CL_DEVICE_NUM_SLICES_INTEL, &[2])
        .with(CL_DEVICE_NUM_SUB_SLICES_PER_SLICE_INTEL, &[3])
        .with(CL_DEVICE_HOST_UNIFIED_MEMORY, &[1])
        .with(CL_DEVICE_LUID_VALID_KHR, &[1])
        .with(CL_DEVICE_LUID_KHR, &[0x0201, 3])
        .with(CL_DEVICE_PARTITION_PROPERTIES, &[CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, 0, 0, 0])
        .with(CL_DEVICE_PARTITION_AFFINITY_DOMAIN, &[0b10_0001, 0])
}

fn amd() -> Answers {
    Answers::gpu("2.0", "cl_khr_subgroups cl_amd_device_attribute_query")
        .with(CL_DEVICE_WAVEFRONT_WIDTH_AMD, &[64])
}

fn old() -> Answers {
    Answers::gpu("1.1", "cl_khr_int64_base_atomics").with(CL_DEVICE_ADDRESS_BITS, &[32])
}

#[rstest]
#[case(nvidia(), Info::SUPPORTED_PARTITIONS, Answer::List(vec![]))]
#[case(nvidia(), Info::PARTITION_MAX_SUB_DEVICES, 0u32)]
#[case(nvidia(), Info::MAX_NUM_SUB_GROUPS, 0u32)]
#[case(nvidia(), Info::SUB_GROUP_SIZES_INTEL, Answer::List(vec![]))]
#[case(nvidia(), Info::HALF_FP_CONFIG, 0u32)]
#[case(nvidia(), Info::USM_DEVICE_SUPPORT, 0u32)]
#[case(nvidia(), Info::IL_VERSION, "")]
#[case(nvidia(), Info::PCI_ADDRESS, "0001:ca:1f.2")]
#[case(nvidia(), Info::IP_VERSION, 0x8_0006u32)]
#[case(nvidia(), Info::MAX_REGISTERS_PER_WORK_GROUP, 65536u32)]
#[case(nvidia(), Info::IS_INTEGRATED_GPU, false)]
#[case(nvidia(), Info::ATOMIC_64, true)]
#[case(nvidia(), Info::MAX_WORK_GROUPS, u64::MAX)]
#[case(intel(), Info::GPU_EU_COUNT, 96u32)]
#[case(intel(), Info::NUM_COMPUTE_UNITS, 6u32)]
#[case(intel(), Info::IS_INTEGRATED_GPU, true)]
#[case(intel(), Info::LUID, Answer::list([1u8, 2, 0, 0, 3, 0, 0, 0]))]
#[case(intel(), Info::BFLOAT16_CONVERSIONS_NATIVE, false)]
#[case(intel(), Info::SUPPORTED_PARTITIONS, Answer::list([0x1088u32]))]
#[case(intel(), Info::PARTITION_AFFINITY_DOMAIN, 0b10_0001u32)]
#[case(amd(), Info::SUB_GROUP_SIZES_INTEL, Answer::list([64u32]))]
#[case(amd(), Info::SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, true)]
#[case(amd(), Info::ATOMIC_MEMORY_ORDER_CAPABILITIES, !Order::MASK)]
#[case(amd(), Info::ATOMIC_FENCE_SCOPE_CAPABILITIES, !Scope::MASK)]
#[case(old(), Info::BACKEND_RUNTIME_VERSION, "1.1")]
#[case(old(), Info::ATOMIC_MEMORY_ORDER_CAPABILITIES, Order::RELAXED.0)]
#[case(old(), Info::ATOMIC_FENCE_ORDER_CAPABILITIES, !Order::MASK & !Order::SEQ_CST.0)]
#[case(old(), Info::ATOMIC_MEMORY_SCOPE_CAPABILITIES, 0b111u32)]
#[case(old(), Info::ATOMIC_64, false)]
#[case(old(), Info::DOUBLE_FP_CONFIG, 0u32)]
#[case(old(), Info::QUEUE_ON_DEVICE_PROPERTIES, 0u32)]
#[case(old(), Info::LINKER_AVAILABLE, false)]
#[case(old(), Info::BUILT_IN_KERNELS, "")]
#[case(old(), Info::MAX_NUM_SUB_GROUPS, 0u32)]
#[case(old(), Info::PARTITION_MAX_SUB_DEVICES, 0u32)]
#[case(old(), Info::MAX_WORK_GROUPS_3D, Answer::list([u32::MAX; 3]))]
fn answers(#[case] device: Answers, #[case] query: Info, #[case] expected: impl Into<Answer>) {
    assert_eq!(device.ask(query), Ok(Some(expected.into())), "{query}");
}

#[rstest]
#[case(nvidia(), Info::LUID)]
#[case(nvidia(), Info::NODE_MASK)]
#[case(nvidia(), Info::DEVICE_ID)]
#[case(nvidia(), Info::GPU_EU_COUNT)]
#[case(nvidia().with(CL_DEVICE_PCI_BUS_INFO_KHR, &[1, 2]), Info::PCI_ADDRESS)]
#[case(intel().with(CL_DEVICE_LOCAL_MEM_TYPE, &[7]), Info::LOCAL_MEM_TYPE)]
#[case(amd(), Info::MAX_NUM_SUB_GROUPS)]
#[case(old(), Info::UUID)]
#[case(old(), Info::IL_VERSION)]
fn cannot_tell(#[case] device: Answers, #[case] query: Info) {
    assert_eq!(device.ask(query), Ok(None), "{query}");
}

#[test]
fn only_an_unknown_query_is_a_refusal() {
    assert_eq!(old().ask(Info::NAME).or_else(unless_unknown), Ok(None));
    let failure = check("clGetDeviceInfo", CL_OUT_OF_RESOURCES).unwrap_err();
    assert_eq!(
        unless_unknown::<()>(failure).unwrap_err().code,
        ur_result_t::ERROR_OUT_OF_RESOURCES
    );
}
