//! The `zeDevice` functions.

use std::ptr;

use crate::{
    abi::{Array, Outcome, chained, entry_points, name},
    image::{LONGEST, LONGEST_3D},
    machine::{Device, MACHINE, Machine},
    sys::*,
};

pub const LARGEST_GROUP: u32 = 1024;
const THREADS_PER_EU: u32 = 8;

/// Sets members of the struct tagged `$tag`, if the caller has chained one to `$out`.
macro_rules! extend {
    ($out:ident, $tag:ident, $type:ty { $($member:ident: $value:expr),* $(,)? }) => {
        // SAFETY: each use pairs a tag with its own struct.
        if let Some(extension) = unsafe { chained::<$type>($out.pNext, $tag) } {
            $(extension.$member = $value;)*
        }
    };
}

fn describe(device: &Device, out: &mut ze_device_properties_t) {
    let model = device.model;
    let [slices, subslices, units] = model.shape;
    let in_hertz = out.stype == ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2 && !MACHINE.old;
    *out = ze_device_properties_t {
        stype: out.stype,
        pNext: out.pNext,
        type_: ZE_DEVICE_TYPE_GPU,
        vendorId: model.vendor,
        deviceId: model.id,
        flags: model.flags | device.tile.map_or(0, |_| ZE_DEVICE_PROPERTY_FLAG_SUBDEVICE),
        subdeviceId: device.tile.unwrap_or(0),
        coreClockRate: model.megahertz,
        maxMemAllocSize: model.largest_allocation(),
        maxHardwareContexts: 1 << 16,
        maxCommandQueuePriority: 0,
        numThreadsPerEU: THREADS_PER_EU,
        physicalEUSimdWidth: model.simd_width,
        numEUsPerSubslice: units,
        numSubslicesPerSlice: subslices,
        numSlices: slices * device.span(),
        timerResolution: if in_hertz {
            model.timer_hertz
        } else {
            1_000_000_000 / model.timer_hertz
        },
        timestampValidBits: model.timer_bits[0],
        kernelTimestampValidBits: model.timer_bits[1],
        uuid: ze_device_uuid_t { id: device.uuid() },
        name: name(model.name),
    };
}

fn describe_extensions(device: &Device, out: &ze_device_properties_t) -> Outcome {
    let model = device.model;
    let ([slices, subslices, units], [architecture, release, revision]) = (model.shape, model.ip);
    extend!(
        out,
        ZE_STRUCTURE_TYPE_EU_COUNT_EXT,
        ze_eu_count_ext_t { numTotalEUs: slices * subslices * units * device.span() }
    );
    extend!(
        out,
        ZE_STRUCTURE_TYPE_DEVICE_IP_VERSION_EXT,
        ze_device_ip_version_ext_t { ipVersion: architecture << 22 | release << 14 | revision }
    );
    extend!(
        out,
        ZE_STRUCTURE_TYPE_INTEL_XE_DEVICE_EXP_PROPERTIES,
        ze_intel_xe_device_exp_properties_t {
            numXeStacks: model.tiles,
            numXeRegionsPerStack: 1,
            numXeClustersPerRegion: slices,
            numXeCorePerCluster: subslices,
            numExecutionEnginesPerXeCore: units,
            maxNumHwThreadsPerExecutionEngine: THREADS_PER_EU,
            maxNumLanesPerHwThread: 32,
        }
    );
    // Arguments, group count and size, offset and events can be changed.
    extend!(
        out,
        ZE_STRUCTURE_TYPE_MUTABLE_COMMAND_LIST_EXP_PROPERTIES,
        ze_mutable_command_list_exp_properties_t {
            mutableCommandListFlags: 0,
            mutableCommandFlags: 0x3f,
        }
    );
    // The cards with 16 lanes load and store 2D blocks.
    extend!(
        out,
        ZE_INTEL_DEVICE_BLOCK_ARRAY_EXP_PROPERTIES,
        ze_intel_device_block_array_exp_properties_t {
            flags: if model.simd_width == 16 { 0b11 } else { 0 },
        }
    );
    // SAFETY: nothing is read or written through the result.
    match unsafe { chained::<()>(out.pNext, ZE_STRUCTURE_TYPE_DEVICE_LUID_EXT_PROPERTIES) } {
        Some(_) => Err(ZE_RESULT_ERROR_UNSUPPORTED_FEATURE),
        None => Ok(()),
    }
}

entry_points! {
    fn zeDeviceGet(driver: &'static Machine, count: &mut u32, out: Array<*const Device>) {
        out.handles(count, &driver.cards)
    }

    fn zeDeviceGetSubDevices(device: &'static Device, count: &mut u32, out: Array<*const Device>) {
        out.handles(count, &device.tiles)
    }

    fn zeDeviceGetRootDevice(device: &Device, out: &mut *const Device) {
        *out = device.tile.map_or(ptr::null(), |_| &MACHINE.cards[device.card]);
        Ok(())
    }

    fn zeDeviceGetProperties(device: &Device, out: &mut ze_device_properties_t) {
        describe(device, out);
        describe_extensions(device, out)
    }

    fn zeDeviceGetComputeProperties(device: &Device, out: &mut ze_device_compute_properties_t) {
        let narrow = device.model.simd_width == 8;
        let sizes: &[u32] = if narrow { &[8, 16, 32] } else { &[16, 32] };
        out.maxTotalGroupSize = LARGEST_GROUP;
        [out.maxGroupSizeX, out.maxGroupSizeY, out.maxGroupSizeZ] = [LARGEST_GROUP; 3];
        [out.maxGroupCountX, out.maxGroupCountY, out.maxGroupCountZ] = [u32::MAX; 3];
        out.maxSharedLocalMemory = device.local_memory();
        out.numSubGroupSizes = sizes.len() as u32;
        out.subGroupSizes[..sizes.len()].copy_from_slice(sizes);
        Ok(())
    }

    fn zeDeviceGetModuleProperties(device: &Device, out: &mut ze_device_module_properties_t) {
        let ieee = ZE_DEVICE_FP_FLAG_DENORM
            | ZE_DEVICE_FP_FLAG_INF_NAN
            | ZE_DEVICE_FP_FLAG_ROUND_TO_NEAREST
            | ZE_DEVICE_FP_FLAG_ROUND_TO_ZERO
            | ZE_DEVICE_FP_FLAG_ROUND_TO_INF
            | ZE_DEVICE_FP_FLAG_FMA;
        out.spirvVersionSupported = 1 << 16 | 2;
        out.flags = ZE_DEVICE_MODULE_FLAG_FP16 | ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS;
        [out.fp16flags, out.fp32flags, out.fp64flags] = [ieee, ieee, 0];
        if device.model.fp64 {
            out.flags |= ZE_DEVICE_MODULE_FLAG_FP64;
            out.fp32flags |= ZE_DEVICE_FP_FLAG_ROUNDED_DIVIDE_SQRT;
            out.fp64flags = ieee;
        }
        out.maxArgumentsSize = 2048;
        out.printfBufferSize = 4 << 20;
        out.nativeKernelSupported.id = [0; 16];
        Ok(())
    }

    fn zeDeviceGetVectorWidthPropertiesExt(
        device: &Device,
        count: &mut u32,
        out: Array<ze_device_vector_width_properties_ext_t>,
    ) {
        out.fill(count, [device.model], |out, model| {
            out.vector_width_size = model.simd_width;
            // Like Intel's driver, it does not write the widths of double.
            out.preferred = [16, 8, 4, 1, 1, out.preferred[5], 8];
            out.native = [16, 8, 4, 1, 1, out.native[5], 8];
        })
    }

    fn zeDeviceGetCommandQueueGroupProperties(
        device: &Device,
        count: &mut u32,
        out: Array<ze_command_queue_group_properties_t>,
    ) {
        let copy = ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY;
        let compute = ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE
            | ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COOPERATIVE_KERNELS;
        // A card of several tiles shows them as one engine.
        let engines = if device.span() > 1 { 1 } else { device.model.compute_engines };
        out.fill(count, [(compute | copy, engines, usize::MAX), (copy, 1, 1)], |out, group| {
            (out.flags, out.numQueues, out.maxMemoryFillPatternSize) = group;
        })
    }

    fn zeDeviceGetMemoryProperties(
        device: &Device,
        count: &mut u32,
        out: Array<ze_device_memory_properties_t>,
    ) {
        out.fill(count, [device.model], |out, model| {
            let [megahertz, bandwidth] = model.memory_speed;
            let size = model.memory * u64::from(device.span());
            (out.flags, out.maxClockRate, out.maxBusWidth) = (0, megahertz, 64);
            // The driver keeps a share back.
            out.totalSize = size - size / 16;
            out.name = name("DDR");
            extend!(out, ZE_STRUCTURE_TYPE_DEVICE_MEMORY_EXT_PROPERTIES,
                ze_device_memory_ext_properties_t {
                type_: ZE_DEVICE_MEMORY_EXT_TYPE_DDR,
                physicalSize: if bandwidth == 0 { 0 } else { size },
                readBandwidth: bandwidth * device.span(),
                writeBandwidth: bandwidth * device.span(),
                bandwidthUnit: ZE_BANDWIDTH_UNIT_BYTES_PER_NANOSEC,
            });
        })
    }

    fn zeDeviceGetMemoryAccessProperties(
        device: &Device,
        out: &mut ze_device_memory_access_properties_t,
    ) {
        let atomic = ZE_MEMORY_ACCESS_CAP_FLAG_RW | ZE_MEMORY_ACCESS_CAP_FLAG_ATOMIC;
        out.hostAllocCapabilities = ZE_MEMORY_ACCESS_CAP_FLAG_RW;
        out.deviceAllocCapabilities = atomic;
        out.sharedSingleDeviceAllocCapabilities = atomic;
        if device.model.flags & ZE_DEVICE_PROPERTY_FLAG_ONDEMANDPAGING != 0 {
            out.sharedSingleDeviceAllocCapabilities |=
                ZE_MEMORY_ACCESS_CAP_FLAG_CONCURRENT | ZE_MEMORY_ACCESS_CAP_FLAG_CONCURRENT_ATOMIC;
        }
        [out.sharedCrossDeviceAllocCapabilities, out.sharedSystemAllocCapabilities] = [0; 2];
        Ok(())
    }

    fn zeDeviceGetCacheProperties(
        device: &Device,
        count: &mut u32,
        out: Array<ze_device_cache_properties_t>,
    ) {
        out.fill(count, [device.model], |out, model| {
            (out.flags, out.cacheSize) = (0, model.cache * device.span() as usize);
            extend!(out, ZE_STRUCTURE_TYPE_DEVICE_CACHELINE_SIZE_EXT,
                ze_device_cache_line_size_ext_t {
                cacheLineSize: model.cache_line,
            });
        })
    }

    fn zeDeviceGetImageProperties(device: &Device, out: &mut ze_device_image_properties_t) {
        let limit = |value: u32| if device.model.images { value } else { 0 };
        [out.maxImageDims1D, out.maxImageDims2D] = [limit(LONGEST); 2];
        out.maxImageDims3D = limit(LONGEST_3D);
        [out.maxSamplers, out.maxReadImageArgs, out.maxWriteImageArgs] = [16, 128, 128].map(limit);
        out.maxImageBufferSize = limit(1 << 27).into();
        out.maxImageArraySlices = limit(2048);
        if device.model.images {
            extend!(out, ZE_STRUCTURE_TYPE_PITCHED_ALLOC_DEVICE_EXP_PROPERTIES,
                ze_device_pitched_alloc_exp_properties_t {
                maxImageLinearWidth: 16384,
                maxImageLinearHeight: 16384,
            });
            extend!(out, ZE_STRUCTURE_TYPE_PITCHED_ALLOC_2DIMAGE_LINEAR_PITCH_EXP_INFO,
                ze_pitched_alloc_2dimage_linear_pitch_exp_info_t {
                pitchAlign: 64,
                maxSupportedPitch: 256 << 10,
            });
        }
        Ok(())
    }

    fn zeDevicePciGetPropertiesExt(device: &Device, out: &mut ze_pci_ext_properties_t) {
        out.address = ze_pci_address_ext_t { bus: device.bus().into(), ..Default::default() };
        out.maxSpeed = ze_pci_speed_ext_t { genVersion: -1, width: -1, maxBandwidth: -1 };
        Ok(())
    }

    fn zeDeviceGetP2PProperties(
        device: &Device,
        peer: &Device,
        out: &mut ze_device_p2p_properties_t,
    ) {
        let linked = ZE_DEVICE_P2P_PROPERTY_FLAG_ACCESS | ZE_DEVICE_P2P_PROPERTY_FLAG_ATOMICS;
        out.flags = if device.card == peer.card { linked } else { 0 };
        Ok(())
    }

    fn zeDeviceCanAccessPeer(device: &Device, peer: &Device, out: &mut ze_bool_t) {
        *out = (device.card == peer.card).into();
        Ok(())
    }

    fn zeDeviceGetGlobalTimestamps(device: &Device, host: &mut u64, ticks: &mut u64) {
        (*host, *ticks) = MACHINE.now(device.model);
        Ok(())
    }

    fn zeDeviceGetStatus(_device: &Device) {
        Ok(())
    }

    fn zeDeviceSynchronize(device: &Device) {
        crate::engine::finish_all(device)
    }
}
