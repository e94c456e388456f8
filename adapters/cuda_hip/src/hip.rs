//! AMD's HIP runtime, versions 5 and 6.
//!
//! One set of declarations, HIP 5.2's, serves both:
//! - HIP 6 rearranged `hipDeviceProp_t`, for a new symbol, `hipGetDevicePropertiesR0600`. Its
//!   `hipGetDeviceProperties` symbol still fills the old struct.
//! - HIP 6 dropped the attributes `Name`, `Uuid`, `Arch`, `GcnArch` and `GcnArchName`, none of
//!   which is used here. The others, and the status codes, kept their numbers.
//! - HIP 6 renumbered `hipMemoryType`, to match CUDA.

use std::{
    ffi::{c_char, c_int, c_uint, c_void},
    sync::OnceLock,
};

use urcts_adapter_core::{Result, State};
use urcts_api::{UR_DEVICE_BINARY_TARGET_AMDGCN, ur_backend_t};

use crate::{
    Hip,
    calls::{Calls, call, entry},
    device::{GpuDevice, string},
    driver::{Architecture, Attribute, Driver, Family, load},
    status::Status,
    sys::hip::*,
    transfer::{Residence, Rows},
};

pub struct HipDriver {
    library: LibHip,
    calls: Calls<Self>,
}

impl HipDriver {
    fn set_device(&self, device: c_int) -> Result<()> {
        let library = &self.library;
        // SAFETY: the runtime checks the number.
        unsafe { call!(self, [entry!(library.hipSetDevice)](device)) }
    }
}

impl Driver for HipDriver {
    const FAMILY: Family = Family {
        backend: ur_backend_t::HIP,
        name: "HIP",
        vendor: "Advanced Micro Devices, Inc.",
        pci_vendor: 0x1002,
        binary_target: UR_DEVICE_BINARY_TARGET_AMDGCN,
        // These two are what ROCm's device layer, under HIP and OpenCL, sets for every device.
        parameter_bytes: 1024,
        // An AMD dispatch counts work-items, in 32 bits.
        most_items: u32::MAX as usize,
        allocation_alignment: 128,
        // As documented for `hipEventElapsedTime`.
        timer_resolution: 1000,
        // It depends on the kind of memory, which HIP does not tell.
        transfers_per_clock: None,
        // That is left to hiprtc.
        compiles: false,
    };

    type Stream = ihipStream_t;
    type Event = ihipEvent_t;
    type Module = ihipModule_t;
    type Function = ihipModuleSymbol_t;
    type Address = *mut c_void;
    type ConstAddress = *const c_void;
    type Word = c_int;
    type Uuid = hipUUID;
    /// HIP's contexts are deprecated: a thread has a current device instead.
    type Context = c_int;
    type Previous = c_int;

    fn state() -> &'static State<Hip> {
        static STATE: State<Hip> = State::new();
        &STATE
    }

    fn devices() -> &'static OnceLock<Vec<GpuDevice<Self>>> {
        static DEVICES: OnceLock<Vec<GpuDevice<HipDriver>>> = OnceLock::new();
        &DEVICES
    }

    fn open() -> Result<Self> {
        // SAFETY: the declarations hold for each soname.
        let open = |soname: &str| unsafe { LibHip::new(soname) };
        let sonames = ["libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5"];
        let library = load("a runtime for HIP 5.2 to 7", &sonames, open)?;
        let calls = Calls {
            init: entry!(library.hipInit),
            version: entry!(library.hipRuntimeGetVersion),
            device_count: entry!(library.hipGetDeviceCount),
            device: entry!(library.hipDeviceGet),
            attribute: entry!(library.hipDeviceGetAttribute),
            name: entry!(library.hipDeviceGetName),
            pci_address: entry!(library.hipDeviceGetPCIBusId),
            uuid: entry!(library.hipDeviceGetUuid),
            total_memory: entry!(library.hipDeviceTotalMem),
            memory_info: entry!(library.hipMemGetInfo),
            stream_create: entry!(library.hipStreamCreateWithFlags),
            stream_destroy: entry!(library.hipStreamDestroy),
            event_create: entry!(library.hipEventCreateWithFlags),
            event_destroy: entry!(library.hipEventDestroy),
            event_record: entry!(library.hipEventRecord),
            event_wait: entry!(library.hipEventSynchronize),
            event_elapsed: entry!(library.hipEventElapsedTime),
            event_query: entry!(library.hipEventQuery),
            stream_finish: entry!(library.hipStreamSynchronize),
            stream_wait: entry!(library.hipStreamWaitEvent),
            stream_callback: entry!(library.hipStreamAddCallback),
            device_allocate: entry!(library.hipMalloc),
            managed_allocate: entry!(library.hipMallocManaged),
            device_free: entry!(library.hipFree),
            host_allocate: entry!(library.hipHostMalloc),
            host_free: entry!(library.hipHostFree),
            address_range: entry!(library.hipMemGetAddressRange),
            pointer_attribute: entry!(library.hipPointerGetAttribute),
            fill_8: entry!(library.hipMemsetD8Async),
            fill_16: entry!(library.hipMemsetD16Async),
            fill_32: entry!(library.hipMemsetD32Async),
            prefetch: entry!(library.hipMemPrefetchAsync),
            advise: entry!(library.hipMemAdvise),
            module_load: entry!(library.hipModuleLoadDataEx),
            module_unload: entry!(library.hipModuleUnload),
            module_function: entry!(library.hipModuleGetFunction),
            module_variable: entry!(library.hipModuleGetGlobal),
            function_attribute: entry!(library.hipFuncGetAttribute),
            launch: entry!(library.hipModuleLaunchKernel),
        };
        Ok(Self { library, calls })
    }

    fn calls(&self) -> &Calls<Self> {
        &self.calls
    }

    fn status_name(&self, status: Status) -> *const c_char {
        // SAFETY: it takes any number.
        unsafe { self.library.hipGetErrorName(status) }
    }

    fn spell_version(number: c_int) -> String {
        format!("{}.{}.{}", number / 10_000_000, number / 100_000 % 100, number % 100_000)
    }

    fn enumerator(attribute: Attribute) -> Option<c_uint> {
        Some(match attribute {
            Attribute::BlockX => hipDeviceAttributeMaxBlockDimX,
            Attribute::BlockY => hipDeviceAttributeMaxBlockDimY,
            Attribute::BlockZ => hipDeviceAttributeMaxBlockDimZ,
            Attribute::BlockRegisters => hipDeviceAttributeMaxRegistersPerBlock,
            Attribute::BlockSharedMemory => hipDeviceAttributeMaxSharedMemoryPerBlock,
            Attribute::BlockThreads => hipDeviceAttributeMaxThreadsPerBlock,
            Attribute::CapabilityMajor => hipDeviceAttributeComputeCapabilityMajor,
            Attribute::CapabilityMinor => hipDeviceAttributeComputeCapabilityMinor,
            Attribute::ClockKilohertz => hipDeviceAttributeClockRate,
            Attribute::ComputeMode => hipDeviceAttributeComputeMode,
            Attribute::ConstantMemory => hipDeviceAttributeTotalConstantMemory,
            Attribute::ErrorCorrection => hipDeviceAttributeEccEnabled,
            Attribute::GridX => hipDeviceAttributeMaxGridDimX,
            Attribute::GridY => hipDeviceAttributeMaxGridDimY,
            Attribute::GridZ => hipDeviceAttributeMaxGridDimZ,
            Attribute::Integrated => hipDeviceAttributeIntegrated,
            Attribute::L2Cache => hipDeviceAttributeL2CacheSize,
            Attribute::MemoryBusBits => hipDeviceAttributeMemoryBusWidth,
            Attribute::MemoryKilohertz => hipDeviceAttributeMemoryClockRate,
            Attribute::Multiprocessors => hipDeviceAttributeMultiprocessorCount,
            Attribute::ConcurrentManaged => hipDeviceAttributeConcurrentManagedAccess,
            Attribute::Managed => hipDeviceAttributeManagedMemory,
            Attribute::MapsHostMemory => hipDeviceAttributeCanMapHostMemory,
            Attribute::HostAtomics | Attribute::PciIds => return None,
            // HIP 5.2 cannot launch a module's kernel so, and its virtual memory is a preview.
            Attribute::Cooperative | Attribute::VirtualMemory => return None,
            // HIP has no such limits, and the struct of its array copies differs between 5 and 6.
            Attribute::SurfaceWidth
            | Attribute::SurfaceHeight
            | Attribute::SurfaceLayers
            | Attribute::VolumeWidth
            | Attribute::VolumeHeight
            | Attribute::VolumeDepth => return None,
            Attribute::WarpSize => hipDeviceAttributeWarpSize,
        })
    }

    fn context(&self, device: c_int) -> Result<c_int> {
        Ok(device)
    }

    fn enter(&self, device: c_int) -> Result<c_int> {
        let (library, mut previous) = (&self.library, 0);
        // SAFETY: `previous` is writable.
        unsafe { call!(self, [entry!(library.hipGetDevice)](&mut previous)) }?;
        self.set_device(device)?;
        Ok(previous)
    }

    fn leave(&self, previous: c_int) -> Result<()> {
        self.set_device(previous)
    }

    /// The capability is the start of the processor's name: gfx942 has 9.4.
    fn architecture(major: u32, minor: u32) -> Architecture {
        Architecture {
            half_floats: major >= 8,
            cache_line: match (major, minor) {
                (12.., _) => 256,
                (10.., _) | (9, 4..) => 128,
                _ => 64,
            },
            // HIP promises none.
            independent_progress: false,
            // LLVM's memory model for AMD GPUs has every order and scope on every generation.
            sequential_consistency: true,
            system_atomics: true,
        }
    }

    /// The target ID, such as `gfx90a:sramecc+:xnack-`.
    fn instruction_set(device: &GpuDevice<Self>) -> Result<String> {
        let (library, mut properties) = (&device.driver.library, hipDeviceProp_t::default());
        let get = entry!(library.hipGetDeviceProperties);
        // SAFETY: `properties` is writable, and has the layout that this symbol fills.
        unsafe { call!(device.driver, [get](&mut properties, device.handle)) }?;
        Ok(string(&properties.gcnArchName))
    }

    /// `hipDeviceGetLimit` refuses this limit. ROCm's device layer makes a buffer of 4 KiB for each
    /// work-item of the largest work-group.
    fn printf_buffer(device: &GpuDevice<Self>) -> Result<usize> {
        Ok(4096 * device.attribute(Attribute::BlockThreads)? as usize)
    }

    /// Managed memory counts as the host's, which can indeed reach it.
    fn residence(&self, memory_type: c_uint) -> Result<Residence> {
        let mut version = 0;
        // SAFETY: `version` is writable.
        unsafe { call!(self, version(&mut version)) }?;
        // HIP 6 put "unregistered" first.
        Ok(match memory_type.checked_sub((version >= 60_000_000).into()) {
            None => Residence::Pageable,
            Some(kind) if kind == hipMemoryTypeHost => Residence::Pinned,
            Some(_) => Residence::Device,
        })
    }

    unsafe fn copy(&self, rows: Rows, stream: hipStream_t) -> Result<()> {
        let (library, kind) = (&self.library, hipMemcpyDefault);
        let (line, plane) = (entry!(library.hipMemcpyAsync), entry!(library.hipMemcpy2DAsync));
        let Rows { to_pitch, from_pitch, width, count, .. } = rows;
        let (to, from) = (rows.to as *mut c_void, rows.from as *const c_void);
        // SAFETY: the caller vouches for the memory and the stream.
        unsafe {
            match count {
                1 => call!(self, [line](to, from, width, kind, stream)),
                _ => {
                    call!(self, [plane](to, to_pitch, from, from_pitch, width, count, kind, stream))
                }
            }
        }
    }
}
