//! What a device is, and what it is made of.

use urcts_adapter_core::{Answer, Result};
use urcts_api::{
    ur_device_affinity_domain_flags_t as Domain, ur_device_info_t as Info, ur_device_partition_t,
};

use super::known;
use crate::{
    device::{INTEL, ZeDevice},
    loader::{text, version},
    sys::*,
};

pub fn answer(device: &ZeDevice, query: Info) -> Result<Option<Answer>> {
    let (core, driver) = (&device.core, &device.driver);
    let subslices = u64::from(core.numSlices) * u64::from(core.numSubslicesPerSlice);
    // Outside Windows a driver either refuses the struct or leaves it zero.
    let luid = || device.luid().map(|luid| luid.filter(|luid| luid.luid.id != [0; 8]));
    Ok(Some(match query {
        Info::NAME => text(&core.name).into(),
        Info::VENDOR if core.vendorId == INTEL => "Intel(R) Corporation".into(),
        Info::VENDOR => format!("PCI vendor {:#06x}", core.vendorId).into(),
        Info::VENDOR_ID => core.vendorId.into(),
        Info::DEVICE_ID => core.deviceId.into(),
        Info::UUID => Answer::list(core.uuid.id),
        Info::LUID => Answer::list(known!(luid()?).luid.id),
        Info::NODE_MASK => known!(luid()?).nodeMask.into(),
        Info::PCI_ADDRESS => {
            let at = known!(device.with(ZE_PCI_PROPERTIES_EXT_NAME, || device.pci())?).address;
            format!("{:04x}:{:02x}:{:02x}.{:x}", at.domain, at.bus, at.device, at.function).into()
        }
        Info::IP_VERSION => known!(device.ip()?).ipVersion.into(),
        Info::VERSION | Info::BACKEND_RUNTIME_VERSION => version(driver.api_version).into(),
        Info::DRIVER_VERSION => driver.version.to_string().into(),
        Info::EXTENSIONS => driver.extensions.join(" ").into(),
        // Level Zero has no reduced profile.
        Info::PROFILE => "FULL_PROFILE".into(),
        Info::AVAILABLE => device.is_available()?.into(),
        Info::IS_INTEGRATED_GPU => {
            (device.is_integrated() && core.type_ == ZE_DEVICE_TYPE_GPU).into()
        }
        Info::MAX_CLOCK_FREQUENCY => core.coreClockRate.into(),
        Info::PROFILING_TIMER_RESOLUTION => known!(&device.clock).resolution().into(),

        Info::MAX_COMPUTE_UNITS | Info::GPU_EU_COUNT => match device.eu_count()? {
            Some(count) if count.numTotalEUs > 0 => count.numTotalEUs.into(),
            // The product counts units that are fused off, too.
            _ => subslices.saturating_mul(core.numEUsPerSubslice.into()).into(),
        },
        Info::NUM_COMPUTE_UNITS => subslices.into(),
        Info::GPU_EU_SLICES => core.numSlices.into(),
        Info::GPU_SUBSLICES_PER_SLICE => core.numSubslicesPerSlice.into(),
        Info::GPU_EU_COUNT_PER_SUBSLICE => core.numEUsPerSubslice.into(),
        Info::GPU_HW_THREADS_PER_EU => core.numThreadsPerEU.into(),
        Info::GPU_EU_SIMD_WIDTH => core.physicalEUSimdWidth.into(),
        Info::XE_STACK_COUNT => known!(device.xe()?).numXeStacks.into(),
        Info::XE_REGIONS_PER_STACK => known!(device.xe()?).numXeRegionsPerStack.into(),
        Info::XE_CLUSTERS_PER_REGION => known!(device.xe()?).numXeClustersPerRegion.into(),
        Info::XE_CORES_PER_CLUSTER => known!(device.xe()?).numXeCorePerCluster.into(),
        Info::EUS_PER_XE_CORE => known!(device.xe()?).numExecutionEnginesPerXeCore.into(),
        Info::MAX_LANES_PER_HW_THREAD => known!(device.xe()?).maxNumLanesPerHwThread.into(),

        Info::PARTITION_MAX_SUB_DEVICES => device.tiles()?.len().into(),
        Info::SUPPORTED_PARTITIONS if !device.tiles()?.is_empty() => {
            Answer::list([ur_device_partition_t::BY_AFFINITY_DOMAIN.0])
        }
        Info::PARTITION_AFFINITY_DOMAIN if !device.tiles()?.is_empty() => {
            Answer::of(Domain::NUMA | Domain::NEXT_PARTITIONABLE)
        }
        _ => return Ok(None),
    }))
}
