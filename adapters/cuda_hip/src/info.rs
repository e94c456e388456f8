//! The device's answers.

use urcts_adapter_core::{Answer, Result};
use urcts_api::{
    ur_device_exec_capability_flags_t, ur_device_fp_capability_flags_t as Fp,
    ur_device_info_t as Info, ur_device_local_mem_type_t, ur_device_mem_cache_type_t as Cache,
    ur_device_usm_access_capability_flags_t as Access,
    ur_kernel_launch_properties_flags_t as Launch, ur_memory_order_capability_flags_t as Order,
    ur_memory_scope_capability_flags_t as Scope, ur_queue_flags_t as Queue,
};

use crate::{
    calls::both,
    device::GpuDevice,
    driver::{Attribute::*, Driver},
    platform,
};

const PROHIBITED: u32 = both!(CU_COMPUTEMODE_PROHIBITED, hipComputeModeProhibited);

pub(crate) fn answer<D: Driver>(device: &GpuDevice<D>, query: Info) -> Result<Option<Answer>> {
    for source in [identity, execution, memory, features, images, architecture] {
        if let Some(answer) = source(device, query)? {
            return Ok(Some(answer));
        }
    }
    Ok(lacking(query))
}

fn identity<D: Driver>(device: &GpuDevice<D>, query: Info) -> Result<Option<Answer>> {
    Ok(Some(match query {
        Info::NAME => device.name()?.into(),
        Info::VENDOR => D::FAMILY.vendor.into(),
        Info::VENDOR_ID => D::FAMILY.pci_vendor.into(),
        Info::DEVICE_ID => (device.attribute(PciIds)? >> 16).into(),
        Info::UUID => Answer::list(device.uuid()?),
        Info::PCI_ADDRESS => device.pci_address()?.into(),
        Info::VERSION => D::instruction_set(device)?.into(),
        Info::DRIVER_VERSION | Info::BACKEND_RUNTIME_VERSION => {
            platform::version(device.driver)?.into()
        }
        Info::PROFILE => "FULL_PROFILE".into(),
        Info::EXTENSIONS | Info::BUILT_IN_KERNELS => "".into(),
        Info::AVAILABLE => (device.attribute(ComputeMode)? != PROHIBITED).into(),
        Info::IS_INTEGRATED_GPU | Info::HOST_UNIFIED_MEMORY => {
            (device.attribute(Integrated)? != 0).into()
        }
        _ => return Ok(None),
    }))
}

/// A work-group is a block, a sub-group a warp and a compute unit a multiprocessor.
fn execution<D: Driver>(device: &GpuDevice<D>, query: Info) -> Result<Option<Answer>> {
    let get = |attribute| device.attribute(attribute);
    let grid = || Result::Ok([get(GridX)?, get(GridY)?, get(GridZ)?].map(u64::from));
    Ok(Some(match query {
        Info::MAX_COMPUTE_UNITS | Info::NUM_COMPUTE_UNITS => get(Multiprocessors)?.into(),
        Info::MAX_CLOCK_FREQUENCY => (get(ClockKilohertz)? / 1000).into(),
        Info::MAX_WORK_ITEM_DIMENSIONS => 3u32.into(),
        Info::MAX_WORK_ITEM_SIZES => Answer::list([get(BlockX)?, get(BlockY)?, get(BlockZ)?]),
        Info::MAX_WORK_GROUP_SIZE => get(BlockThreads)?.into(),
        Info::MAX_WORK_GROUPS_3D => Answer::list(grid()?),
        Info::MAX_WORK_GROUPS => grid()?.into_iter().fold(1, u64::saturating_mul).into(),
        Info::SUB_GROUP_SIZES_INTEL => Answer::list([get(WarpSize)?]),
        Info::MAX_NUM_SUB_GROUPS => get(BlockThreads)?.div_ceil(get(WarpSize)?.max(1)).into(),
        Info::MAX_REGISTERS_PER_WORK_GROUP => get(BlockRegisters)?.into(),
        Info::MAX_PARAMETER_SIZE => D::FAMILY.parameter_bytes.into(),
        // A constant argument is a pointer like any other.
        Info::MAX_CONSTANT_ARGS => (D::FAMILY.parameter_bytes / 8).into(),
        Info::PRINTF_BUFFER_SIZE => D::printf_buffer(device)?.into(),
        Info::PROFILING_TIMER_RESOLUTION => D::FAMILY.timer_resolution.into(),
        Info::EXECUTION_CAPABILITIES => Answer::of(ur_device_exec_capability_flags_t::KERNEL),
        // The adapter does not order its work with that of other APIs.
        Info::PREFERRED_INTEROP_USER_SYNC => true.into(),
        _ => return Ok(None),
    }))
}

fn memory<D: Driver>(device: &GpuDevice<D>, query: Info) -> Result<Option<Answer>> {
    let get = |attribute| device.attribute(attribute);
    // The drivers give 0 for what they cannot read.
    let known = |value: u64| Ok((value != 0).then(|| value.into()));
    Ok(Some(match query {
        // Neither API has a smaller limit for one allocation.
        Info::GLOBAL_MEM_SIZE | Info::MAX_MEM_ALLOC_SIZE => device.total_memory()?.into(),
        Info::GLOBAL_MEM_FREE => device.free_memory()?.into(),
        Info::GLOBAL_MEM_CACHE_SIZE => get(L2Cache)?.into(),
        Info::GLOBAL_MEM_CACHE_TYPE if get(L2Cache)? == 0 => Answer::of(Cache::NONE),
        Info::GLOBAL_MEM_CACHE_TYPE => Answer::of(Cache::READ_WRITE_CACHE),
        Info::LOCAL_MEM_TYPE => Answer::of(ur_device_local_mem_type_t::LOCAL),
        Info::LOCAL_MEM_SIZE => get(BlockSharedMemory)?.into(),
        Info::MAX_CONSTANT_BUFFER_SIZE => get(ConstantMemory)?.into(),
        Info::ERROR_CORRECTION_SUPPORT => (get(ErrorCorrection)? != 0).into(),
        Info::MEM_BASE_ADDR_ALIGN => (D::FAMILY.allocation_alignment * 8).into(),
        Info::MEMORY_CLOCK_RATE => return known((get(MemoryKilohertz)? / 1000).into()),
        Info::MEMORY_BUS_WIDTH => return known(get(MemoryBusBits)?.into()),
        // An integrated GPU's memory clock does not give the rate of the system's memory.
        Info::MAX_MEMORY_BANDWIDTH if get(Integrated)? == 0 => {
            let Some(transfers) = D::FAMILY.transfers_per_clock else { return Ok(None) };
            let hertz = u64::from(get(MemoryKilohertz)?) * 1000;
            return known(hertz * transfers * u64::from(get(MemoryBusBits)? / 8));
        }
        _ => return Ok(None),
    }))
}

/// What the adapter's objects can do.
fn features<D: Driver>(device: &GpuDevice<D>, query: Info) -> Result<Option<Answer>> {
    let has = |attribute| device.has(attribute);
    // What another processor may do to memory while this device uses it.
    let shared = |present: bool, concurrent: bool| {
        let access = Access::ACCESS
            | Access::ATOMIC_ACCESS
            | Access::CONCURRENT_ACCESS.when(concurrent)
            | Access::ATOMIC_CONCURRENT_ACCESS.when(concurrent && has(HostAtomics)?);
        Result::Ok(Answer::of(access.when(present)))
    };
    Ok(Some(match query {
        Info::QUEUE_ON_HOST_PROPERTIES | Info::QUEUE_PROPERTIES => {
            Answer::of(Queue::OUT_OF_ORDER_EXEC_MODE_ENABLE | Queue::PROFILING_ENABLE)
        }
        Info::USM_DEVICE_SUPPORT => shared(true, false)?,
        Info::USM_HOST_SUPPORT => shared(has(MapsHostMemory)?, true)?,
        Info::USM_SINGLE_SHARED_SUPPORT => shared(has(Managed)?, has(ConcurrentManaged)?)?,
        Info::USM_CROSS_SHARED_SUPPORT => shared(has(ConcurrentManaged)?, true)?,
        Info::COMPILER_AVAILABLE | Info::LINKER_AVAILABLE => D::FAMILY.compiles.into(),
        Info::IL_VERSION => "".into(),
        Info::GLOBAL_VARIABLE_SUPPORT => true.into(),
        Info::COMMAND_BUFFER_SUPPORT_EXP => device.driver.graphs().is_ok().into(),
        Info::VIRTUAL_MEMORY_SUPPORT => has(VirtualMemory)?.into(),
        Info::KERNEL_LAUNCH_CAPABILITIES => Answer::of(Launch::COOPERATIVE.when(has(Cooperative)?)),
        _ => return Ok(None),
    }))
}

fn images<D: Driver>(device: &GpuDevice<D>, query: Info) -> Result<Option<Answer>> {
    let get = |attribute| device.attribute(attribute);
    let present = device.driver.arrays().is_ok();
    let limit = |attribute| if present { get(attribute) } else { Ok(0) };
    Ok(Some(match query {
        Info::IMAGE_SUPPORT => present.into(),
        Info::BINDLESS_IMAGES_SUPPORT_EXP
        | Info::MIPMAP_SUPPORT_EXP
        | Info::MIPMAP_LEVEL_REFERENCE_SUPPORT_EXP => device.driver.mipmaps().is_ok().into(),
        Info::IMAGE2D_MAX_WIDTH | Info::IMAGE_MAX_BUFFER_SIZE => limit(SurfaceWidth)?.into(),
        Info::IMAGE2D_MAX_HEIGHT => limit(SurfaceHeight)?.into(),
        Info::IMAGE_MAX_ARRAY_SIZE => limit(SurfaceLayers)?.into(),
        Info::IMAGE3D_MAX_WIDTH => limit(VolumeWidth)?.into(),
        Info::IMAGE3D_MAX_HEIGHT => limit(VolumeHeight)?.into(),
        Info::IMAGE3D_MAX_DEPTH => limit(VolumeDepth)?.into(),
        // Each is a parameter like any other.
        Info::MAX_READ_IMAGE_ARGS
        | Info::MAX_READ_WRITE_IMAGE_ARGS
        | Info::MAX_WRITE_IMAGE_ARGS
        | Info::MAX_SAMPLERS => (u32::from(present) * D::FAMILY.parameter_bytes / 8).into(),
        _ => return Ok(None),
    }))
}

/// What the vendors document for their instruction sets.
fn architecture<D: Driver>(device: &GpuDevice<D>, query: Info) -> Result<Option<Answer>> {
    let get = |attribute| device.attribute(attribute);
    let facts = || Result::Ok(D::architecture(get(CapabilityMajor)?, get(CapabilityMinor)?));
    let ieee = Fp::ROUND_TO_NEAREST | Fp::INF_NAN | Fp::DENORM | Fp::FMA;
    let on_device = Scope::WORK_ITEM | Scope::SUB_GROUP | Scope::WORK_GROUP | Scope::DEVICE;
    Ok(Some(match query {
        Info::ADDRESS_BITS => 64u32.into(),
        Info::ENDIAN_LITTLE | Info::ATOMIC_64 => true.into(),
        Info::GLOBAL_MEM_CACHELINE_SIZE => facts()?.cache_line.into(),
        Info::SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS => facts()?.independent_progress.into(),
        Info::SINGLE_FP_CONFIG | Info::DOUBLE_FP_CONFIG => Answer::of(
            ieee | Fp::ROUND_TO_ZERO | Fp::ROUND_TO_INF | Fp::CORRECTLY_ROUNDED_DIVIDE_SQRT,
        ),
        Info::HALF_FP_CONFIG => Answer::of(ieee.when(facts()?.half_floats)),
        // A work-item is one lane, and gains nothing from vectors.
        Info::PREFERRED_VECTOR_WIDTH_CHAR
        | Info::PREFERRED_VECTOR_WIDTH_SHORT
        | Info::PREFERRED_VECTOR_WIDTH_INT
        | Info::PREFERRED_VECTOR_WIDTH_LONG
        | Info::PREFERRED_VECTOR_WIDTH_LONG_LONG
        | Info::PREFERRED_VECTOR_WIDTH_FLOAT
        | Info::PREFERRED_VECTOR_WIDTH_DOUBLE
        | Info::NATIVE_VECTOR_WIDTH_CHAR
        | Info::NATIVE_VECTOR_WIDTH_SHORT
        | Info::NATIVE_VECTOR_WIDTH_INT
        | Info::NATIVE_VECTOR_WIDTH_LONG
        | Info::NATIVE_VECTOR_WIDTH_LONG_LONG
        | Info::NATIVE_VECTOR_WIDTH_FLOAT
        | Info::NATIVE_VECTOR_WIDTH_DOUBLE => 1u32.into(),
        Info::PREFERRED_VECTOR_WIDTH_HALF | Info::NATIVE_VECTOR_WIDTH_HALF => {
            u32::from(facts()?.half_floats).into()
        }
        Info::ATOMIC_MEMORY_ORDER_CAPABILITIES | Info::ATOMIC_FENCE_ORDER_CAPABILITIES => {
            let weak = Order::RELAXED | Order::ACQUIRE | Order::RELEASE | Order::ACQ_REL;
            Answer::of(weak | Order::SEQ_CST.when(facts()?.sequential_consistency))
        }
        Info::ATOMIC_MEMORY_SCOPE_CAPABILITIES => {
            Answer::of(on_device | Scope::SYSTEM.when(facts()?.system_atomics))
        }
        Info::ATOMIC_FENCE_SCOPE_CAPABILITIES => Answer::of(on_device | Scope::SYSTEM),
        _ => return Ok(None),
    }))
}

/// The adapter has no sRGB images, bfloat16, device-side queues or system USM, whatever the device can do.
fn lacking(query: Info) -> Option<Answer> {
    matches!(
        query,
        Info::BFLOAT16
            | Info::BFLOAT16_CONVERSIONS_NATIVE
            | Info::IMAGE_SRGB
            | Info::QUEUE_ON_DEVICE_PROPERTIES
            | Info::USM_SYSTEM_SHARED_SUPPORT
    )
    .then_some(Answer::Unsigned(0))
}
