//! The queries that are worked out from OpenCL's answers, or from what its specification fixes.

use urcts_adapter_core::{Answer, Result};
use urcts_api::{
    ur_device_info_t as Info, ur_device_type_t,
    ur_exp_device_2d_block_array_capability_flags_t as Block,
};

use super::{INTEL_ATTRIBUTES, NVIDIA_ATTRIBUTES};
use crate::{abilities::Abilities, convert, partition, query::Query, recording, sys::*};

pub fn answer(device: &impl Query, abilities: &Abilities, query: Info) -> Result<Option<Answer>> {
    let groups = [general, identity, atomics, partitions, sub_groups];
    groups.into_iter().find_map(|group| group(device, abilities, query).transpose()).transpose()
}

fn general(device: &dyn Query, abilities: &Abilities, query: Info) -> Result<Option<Answer>> {
    let has = |extension| abilities.has(extension);
    let gpu = abilities.kind == ur_device_type_t::GPU;
    // OpenCL limits a launch only by what the device's `size_t` can count.
    let groups =
        || device.number(CL_DEVICE_ADDRESS_BITS).map(|n| u64::MAX >> (64 - n.clamp(1, 64)));
    let clock = |scope: u32| -> Result<bool> {
        Ok(has("cl_khr_kernel_clock")
            && device.number(CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR)? & u64::from(scope) != 0)
    };
    Ok(Some(match query {
        Info::GLOBAL_MEM_CACHE_TYPE => {
            let kind = device.number(CL_DEVICE_GLOBAL_MEM_CACHE_TYPE)?;
            return Ok(convert::CACHE.enumerator(kind).map(Answer::of));
        }
        Info::LOCAL_MEM_TYPE => {
            let kind = device.number(CL_DEVICE_LOCAL_MEM_TYPE)?;
            return Ok(convert::LOCAL_MEMORY.enumerator(kind).map(Answer::of));
        }
        Info::EXECUTION_CAPABILITIES => {
            convert::EXECUTION.flags(device.number(CL_DEVICE_EXECUTION_CAPABILITIES)?)
        }
        Info::BUILT_IN_KERNELS if abilities.version < (1, 2) => "".into(),
        Info::BUILT_IN_KERNELS => device.text(CL_DEVICE_BUILT_IN_KERNELS)?.into(),
        Info::MAX_WORK_GROUPS => groups()?.into(),
        Info::MAX_WORK_GROUPS_3D => Answer::list([groups()?; 3]),
        // On Intel's GPUs a work-group runs on a sub-slice, of many compute units.
        Info::NUM_COMPUTE_UNITS if gpu && has(INTEL_ATTRIBUTES) => {
            let slices = device.number(CL_DEVICE_NUM_SLICES_INTEL)?;
            (slices * device.number(CL_DEVICE_NUM_SUB_SLICES_PER_SLICE_INTEL)?).into()
        }
        Info::NUM_COMPUTE_UNITS => device.number(CL_DEVICE_MAX_COMPUTE_UNITS)?.into(),
        Info::IS_INTEGRATED_GPU if has(NVIDIA_ATTRIBUTES) => {
            device.flag(CL_DEVICE_INTEGRATED_MEMORY_NV)?.into()
        }
        Info::IS_INTEGRATED_GPU => (gpu && device.flag(CL_DEVICE_HOST_UNIFIED_MEMORY)?).into(),
        Info::PROGRAM_SET_SPECIALIZATION_CONSTANTS => {
            (abilities.spirv && abilities.version >= (2, 2)).into()
        }
        Info::COMMAND_BUFFER_SUPPORT_EXP => {
            (has(recording::EXTENSION) && recording::is_usable(device)).into()
        }
        Info::USE_NATIVE_ASSERT => has("cl_intel_devicelib_assert").into(),
        Info::BFLOAT16_CONVERSIONS_NATIVE => has("cl_intel_bfloat16_conversions").into(),
        Info::_2D_BLOCK_ARRAY_CAPABILITIES_EXP => {
            Answer::of((Block::LOAD | Block::STORE).when(has("cl_intel_subgroup_2d_block_io")))
        }
        Info::CLOCK_SUB_GROUP_SUPPORT_EXP => {
            clock(CL_DEVICE_KERNEL_CLOCK_SCOPE_SUB_GROUP_KHR)?.into()
        }
        Info::CLOCK_WORK_GROUP_SUPPORT_EXP => {
            clock(CL_DEVICE_KERNEL_CLOCK_SCOPE_WORK_GROUP_KHR)?.into()
        }
        Info::CLOCK_DEVICE_SUPPORT_EXP => clock(CL_DEVICE_KERNEL_CLOCK_SCOPE_DEVICE_KHR)?.into(),
        _ => return Ok(None),
    }))
}

fn identity(device: &dyn Query, abilities: &Abilities, query: Info) -> Result<Option<Answer>> {
    let has = |extension| abilities.has(extension);
    let luid =
        || -> Result<_> { Ok(has("cl_khr_device_uuid") && device.flag(CL_DEVICE_LUID_VALID_KHR)?) };
    Ok(Some(match query {
        Info::BACKEND_RUNTIME_VERSION => {
            let (major, minor) = abilities.version;
            format!("{major}.{minor}").into()
        }
        Info::LUID if luid()? => Answer::list(device.bytes(CL_DEVICE_LUID_KHR)?),
        Info::NODE_MASK if luid()? => device.number(CL_DEVICE_NODE_MASK_KHR)?.into(),
        Info::PCI_ADDRESS if has("cl_khr_pci_bus_info") => {
            let bytes = device.bytes(CL_DEVICE_PCI_BUS_INFO_KHR)?;
            let Ok(fields) = <[_; 4]>::try_from(bytes.as_chunks().0) else { return Ok(None) };
            let [domain, bus, slot, function] = fields.map(u32::from_le_bytes);
            format!("{domain:04x}:{bus:02x}:{slot:02x}.{function:x}").into()
        }
        // The compute capability, with its major number in the upper half.
        Info::IP_VERSION if has(NVIDIA_ATTRIBUTES) => {
            let major = device.number(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV)?;
            (major << 16 | device.number(CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV)?).into()
        }
        _ => return Ok(None),
    }))
}

fn atomics(device: &dyn Query, abilities: &Abilities, query: Info) -> Result<Option<Answer>> {
    // Before 3.0 the version decides: 2.x has everything, and 1.x what 3.0 makes the minimum.
    let capabilities = |name, least: u32| match abilities.version {
        (3.., _) => device.number(name),
        (2, _) => Ok(u64::MAX),
        _ => {
            Ok((least | CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP).into())
        }
    };
    let memory = || capabilities(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, 0);
    let fence =
        || capabilities(CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, CL_DEVICE_ATOMIC_ORDER_ACQ_REL);
    Ok(Some(match query {
        Info::ATOMIC_MEMORY_ORDER_CAPABILITIES => convert::ORDER.flags(memory()?),
        Info::ATOMIC_MEMORY_SCOPE_CAPABILITIES => convert::SCOPE.flags(memory()?),
        Info::ATOMIC_FENCE_ORDER_CAPABILITIES => convert::ORDER.flags(fence()?),
        Info::ATOMIC_FENCE_SCOPE_CAPABILITIES => convert::SCOPE.flags(fence()?),
        Info::ATOMIC_64 => {
            let needed = ["cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics"];
            needed.into_iter().all(|extension| abilities.has(extension)).into()
        }
        _ => return Ok(None),
    }))
}

/// OpenCL's limit on sub-devices means nothing for a device that cannot be split: NVIDIA's is 1.
fn partitions(device: &dyn Query, abilities: &Abilities, query: Info) -> Result<Option<Answer>> {
    let kinds = || partition::supported(device, abilities);
    let number = |name| if kinds()?.is_empty() { Ok(0) } else { device.number(name) };
    Ok(Some(match query {
        Info::SUPPORTED_PARTITIONS => Answer::list(kinds()?.into_iter().map(|kind| kind.0)),
        Info::PARTITION_MAX_SUB_DEVICES => number(CL_DEVICE_PARTITION_MAX_SUB_DEVICES)?.into(),
        Info::PARTITION_AFFINITY_DOMAIN => {
            convert::DOMAIN.flags(number(CL_DEVICE_PARTITION_AFFINITY_DOMAIN)?)
        }
        _ => return Ok(None),
    }))
}

/// A device without sub-groups has 0 of them and no sizes, whatever the width of its hardware.
fn sub_groups(device: &dyn Query, abilities: &Abilities, query: Info) -> Result<Option<Answer>> {
    let core = abilities.version >= (2, 1);
    let khronos = abilities.has("cl_khr_subgroups");
    // Before 2.1 they are extensions, which give their number only for a kernel.
    let most = || match core {
        true => device.number(CL_DEVICE_MAX_NUM_SUB_GROUPS).map(Some),
        false => Ok((!khronos && !abilities.has("cl_intel_subgroups")).then_some(0)),
    };
    Ok(Some(match query {
        Info::MAX_NUM_SUB_GROUPS => return Ok(most()?.map(Answer::from)),
        Info::SUB_GROUP_SIZES_INTEL if most()? == Some(0) => Answer::List(Vec::new()),
        Info::SUB_GROUP_SIZES_INTEL if abilities.has("cl_amd_device_attribute_query") => {
            Answer::list([device.number(CL_DEVICE_WAVEFRONT_WIDTH_AMD)?])
        }
        Info::SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS if core => {
            device.flag(CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS)?.into()
        }
        // Khronos's extension requires it.
        Info::SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS => khronos.into(),
        _ => return Ok(None),
    }))
}
