//! A device's memories, caches and images.

use urcts_adapter_core::{Answer, Result};
use urcts_api::{
    ur_device_info_t as Info, ur_device_local_mem_type_t as Local,
    ur_device_mem_cache_type_t as Cache, ur_device_usm_access_capability_flags_t as Usm,
};

use super::{flags, known};
use crate::{device::ZeDevice, memory::ALIGNMENT, sys::*};

const ACCESS: &[(u32, Usm)] = &[
    (ZE_MEMORY_ACCESS_CAP_FLAG_RW, Usm::ACCESS),
    (ZE_MEMORY_ACCESS_CAP_FLAG_ATOMIC, Usm::ATOMIC_ACCESS),
    (ZE_MEMORY_ACCESS_CAP_FLAG_CONCURRENT, Usm::CONCURRENT_ACCESS),
    (ZE_MEMORY_ACCESS_CAP_FLAG_CONCURRENT_ATOMIC, Usm::ATOMIC_CONCURRENT_ACCESS),
];

/// The first IP version of Intel's Xe2 generation.
const XE2: u32 = 20 << 22;

pub fn answer(device: &ZeDevice, query: Info) -> Result<Option<Answer>> {
    let usm = |set| Answer::from(flags(set, ACCESS));
    // Zero stands for unknown.
    let least = |member: fn(&ze_device_memory_properties_t) -> u32| {
        device.memories().map(|all| all.iter().map(member).filter(|&value| value > 0).min())
    };
    let cache_size = || device.caches().map(|all| all.iter().map(|c| c.cacheSize).max());
    let local_size = || device.compute().map(|compute| compute.maxSharedLocalMemory);
    Ok(Some(match query {
        Info::GLOBAL_MEM_SIZE => total(device)?.into(),
        // Constant data lives in ordinary allocations.
        Info::MAX_MEM_ALLOC_SIZE | Info::MAX_CONSTANT_BUFFER_SIZE => {
            device.core.maxMemAllocSize.into()
        }
        Info::MEMORY_CLOCK_RATE => known!(least(|memory| memory.maxClockRate)?).into(),
        Info::MEMORY_BUS_WIDTH => known!(least(|memory| memory.maxBusWidth)?).into(),
        Info::MAX_MEMORY_BANDWIDTH => known!(bandwidth(device)?).into(),
        Info::ERROR_CORRECTION_SUPPORT => {
            (device.core.flags & ZE_DEVICE_PROPERTY_FLAG_ECC != 0).into()
        }
        Info::HOST_UNIFIED_MEMORY => device.is_integrated().into(),
        // Level Zero's kernels use 64-bit pointers, into structures laid out by the host.
        Info::ADDRESS_BITS => 64u32.into(),
        Info::ENDIAN_LITTLE => cfg!(target_endian = "little").into(),
        Info::MEM_BASE_ADDR_ALIGN => (8 * ALIGNMENT).into(),

        Info::GLOBAL_MEM_CACHE_SIZE => cache_size()?.unwrap_or(0).into(),
        Info::GLOBAL_MEM_CACHE_TYPE => Answer::of(match cache_size()? {
            None | Some(0) => Cache::NONE,
            Some(_) => Cache::READ_WRITE_CACHE,
        }),
        Info::GLOBAL_MEM_CACHELINE_SIZE => known!(cache_line(device)?).into(),
        Info::LOCAL_MEM_SIZE => local_size()?.into(),
        Info::LOCAL_MEM_TYPE => {
            Answer::of(if local_size()? == 0 { Local::NONE } else { Local::LOCAL })
        }

        Info::USM_HOST_SUPPORT => usm(device.access()?.hostAllocCapabilities),
        Info::USM_DEVICE_SUPPORT => usm(device.access()?.deviceAllocCapabilities),
        Info::USM_SINGLE_SHARED_SUPPORT => {
            usm(device.access()?.sharedSingleDeviceAllocCapabilities)
        }
        Info::USM_CROSS_SHARED_SUPPORT => usm(device.access()?.sharedCrossDeviceAllocCapabilities),
        Info::USM_SYSTEM_SHARED_SUPPORT => usm(device.access()?.sharedSystemAllocCapabilities),

        Info::IMAGE_SUPPORT => (device.images()?.maxImageDims2D > 0).into(),
        // The adapter makes no such image.
        Info::IMAGE_SRGB => false.into(),
        Info::IMAGE2D_MAX_WIDTH | Info::IMAGE2D_MAX_HEIGHT => {
            device.images()?.maxImageDims2D.into()
        }
        Info::IMAGE3D_MAX_WIDTH | Info::IMAGE3D_MAX_HEIGHT | Info::IMAGE3D_MAX_DEPTH => {
            device.images()?.maxImageDims3D.into()
        }
        Info::IMAGE_MAX_BUFFER_SIZE => device.images()?.maxImageBufferSize.into(),
        Info::IMAGE_MAX_ARRAY_SIZE => device.images()?.maxImageArraySlices.into(),
        Info::MAX_SAMPLERS => device.images()?.maxSamplers.into(),
        Info::MAX_READ_IMAGE_ARGS => device.images()?.maxReadImageArgs.into(),
        Info::MAX_WRITE_IMAGE_ARGS => device.images()?.maxWriteImageArgs.into(),
        _ => return Ok(None),
    }))
}

/// The bytes of global memory that are available to the device.
pub fn total(device: &ZeDevice) -> Result<u64> {
    Ok(device.memories()?.iter().map(|memory| memory.totalSize).fold(0, u64::saturating_add))
}

/// That of the fastest memory, in bytes per second.
fn bandwidth(device: &ZeDevice) -> Result<Option<u64>> {
    let per_second = |(extended, memory): (ze_device_memory_ext_properties_t, _)| {
        let ze_device_memory_properties_t { maxClockRate: megahertz, .. } = memory;
        let units = match extended.bandwidthUnit {
            ZE_BANDWIDTH_UNIT_BYTES_PER_NANOSEC => 1_000_000_000,
            ZE_BANDWIDTH_UNIT_BYTES_PER_CLOCK => u64::from(megahertz) * 1_000_000,
            _ => 0,
        };
        units.saturating_mul(extended.readBandwidth.max(extended.writeBandwidth).into())
    };
    let all = device.bandwidths()?.into_iter().zip(device.memories()?);
    Ok(all.map(per_second).max().filter(|&bytes| bytes > 0))
}

fn cache_line(device: &ZeDevice) -> Result<Option<usize>> {
    let told = device.cache_lines()?.iter().map(|line| line.cacheLineSize).find(|&size| size > 0);
    if told.is_some() || !device.is_intel_gpu() {
        return Ok(told);
    }
    // Every Intel GPU before Xe2 has 64-byte lines. A driver with no IP versions is older than Xe2.
    Ok(device.ip()?.is_none_or(|ip| ip.ipVersion < XE2).then_some(64))
}
