//! Attributes and properties, which HIP numbers and lays out in its own way.

use std::ffi::{c_char, c_int};

use crate::{
    runtime::{Result, check, cuda, status},
    sys::{cuda::*, hip::*},
};

const ATTRIBUTES: &[(hipDeviceAttribute_t, CUdevice_attribute)] = &[
    (hipDeviceAttributeEccEnabled, CU_DEVICE_ATTRIBUTE_ECC_ENABLED),
    (hipDeviceAttributeClockRate, CU_DEVICE_ATTRIBUTE_CLOCK_RATE),
    (hipDeviceAttributeComputeMode, CU_DEVICE_ATTRIBUTE_COMPUTE_MODE),
    (hipDeviceAttributeIntegrated, CU_DEVICE_ATTRIBUTE_INTEGRATED),
    (hipDeviceAttributeL2CacheSize, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE),
    (hipDeviceAttributeComputeCapabilityMajor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR),
    (hipDeviceAttributeComputeCapabilityMinor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR),
    (hipDeviceAttributeMaxBlockDimX, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X),
    (hipDeviceAttributeMaxBlockDimY, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y),
    (hipDeviceAttributeMaxBlockDimZ, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z),
    (hipDeviceAttributeMaxGridDimX, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X),
    (hipDeviceAttributeMaxGridDimY, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y),
    (hipDeviceAttributeMaxGridDimZ, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z),
    (hipDeviceAttributeMaxThreadsPerBlock, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
    (hipDeviceAttributeMemoryBusWidth, CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH),
    (hipDeviceAttributeMemoryClockRate, CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE),
    (hipDeviceAttributeMultiprocessorCount, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
    (hipDeviceAttributeMaxRegistersPerBlock, CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK),
    (hipDeviceAttributeMaxSharedMemoryPerBlock, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK),
    (hipDeviceAttributeTotalConstantMemory, CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY),
    (hipDeviceAttributeCanMapHostMemory, CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY),
    (hipDeviceAttributeConcurrentManagedAccess, CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS),
    (hipDeviceAttributeManagedMemory, CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY),
    (hipDeviceAttributeWarpSize, CU_DEVICE_ATTRIBUTE_WARP_SIZE),
];

fn attribute(wanted: hipDeviceAttribute_t, device: c_int) -> Result<c_int> {
    let (_, theirs) =
        ATTRIBUTES.iter().find(|pair| pair.0 == wanted).ok_or(hipErrorInvalidValue)?;
    let mut value = 0;
    // SAFETY: `value` is writable.
    check(unsafe { cuda()?.cuDeviceGetAttribute(&mut value, *theirs, device) })?;
    Ok(value)
}

#[unsafe(no_mangle)]
extern "C" fn hipDeviceGetAttribute(
    out: Option<&mut c_int>,
    wanted: hipDeviceAttribute_t,
    device: c_int,
) -> hipError_t {
    status(|| {
        *out.ok_or(hipErrorInvalidValue)? = attribute(wanted, device)?;
        Ok(())
    })
}

/// This symbol has HIP 5's struct in both versions. Only the architecture is filled in.
#[unsafe(no_mangle)]
extern "C" fn hipGetDeviceProperties(
    out: Option<&mut hipDeviceProp_t>,
    device: c_int,
) -> hipError_t {
    status(|| {
        let out = out.ok_or(hipErrorInvalidValue)?;
        let major = attribute(hipDeviceAttributeComputeCapabilityMajor, device)?;
        let minor = attribute(hipDeviceAttributeComputeCapabilityMinor, device)?;
        *out = hipDeviceProp_t { major, minor, ..Default::default() };
        for (slot, byte) in out.gcnArchName.iter_mut().zip(format!("sm_{major}{minor}").bytes()) {
            *slot = byte as c_char;
        }
        Ok(())
    })
}
