//! NVIDIA's CUDA driver API.

mod arrays;
mod graphs;
mod kernels;
mod mipmaps;
mod virtual_memory;

use std::{
    ffi::{c_char, c_int, c_uint, c_void},
    ptr,
    sync::OnceLock,
};

use urcts_adapter_core::{Result, State};
use urcts_api::{UR_DEVICE_BINARY_TARGET_NVPTX64, ur_backend_t};

use crate::{
    Cuda,
    bindless::Mipmaps,
    calls::{Calls, call, entry},
    device::GpuDevice,
    driver::{Architecture, Attribute, Driver, Family, load},
    image::Arrays,
    kernel::Grid,
    recording::Graphs,
    status::Status,
    sys::{
        cuda::*, cuda_12_4::LibCuda12_4, cuda_graphs::LibCudaGraphs, cuda_textures::LibCudaTextures,
    },
    transfer::{Residence, Rows},
    virtual_memory::VirtualMemory,
};

pub struct CudaDriver {
    library: LibCuda,
    /// What lists kernels and their parameters.
    newer: Option<LibCuda12_4>,
    graphs: Option<LibCudaGraphs>,
    textures: Option<LibCudaTextures>,
    calls: Calls<Self>,
}

/// A device's primary context, which the adapter shares with the application's CUDA runtime.
#[derive(Clone, Copy)]
pub struct Primary(CUcontext);

// SAFETY: a context can be current on any number of threads.
unsafe impl Send for Primary {}
// SAFETY: as above.
unsafe impl Sync for Primary {}

impl Driver for CudaDriver {
    const FAMILY: Family = Family {
        backend: ur_backend_t::CUDA,
        name: "CUDA",
        vendor: "NVIDIA Corporation",
        pci_vendor: 0x10de,
        binary_target: UR_DEVICE_BINARY_TARGET_NVPTX64,
        // More needs PTX 8.1, whatever the device.
        parameter_bytes: 4096,
        most_items: usize::MAX,
        // As the programming guide promises.
        allocation_alignment: 256,
        // As documented for `cuEventElapsedTime`.
        timer_resolution: 500,
        transfers_per_clock: Some(2),
        compiles: true,
    };

    type Stream = CUstream_st;
    type Event = CUevent_st;
    type Module = CUmod_st;
    type Function = CUfunc_st;
    type Address = CUdeviceptr;
    type ConstAddress = CUdeviceptr;
    type Word = c_uint;
    type Uuid = CUuuid;
    type Context = Primary;
    type Previous = ();

    fn state() -> &'static State<Cuda> {
        static STATE: State<Cuda> = State::new();
        &STATE
    }

    fn devices() -> &'static OnceLock<Vec<GpuDevice<Self>>> {
        static DEVICES: OnceLock<Vec<GpuDevice<CudaDriver>>> = OnceLock::new();
        &DEVICES
    }

    fn open() -> Result<Self> {
        // SAFETY: the soname is that of the library which the declarations describe.
        let open = |soname: &str| unsafe { LibCuda::new(soname) };
        let library = load("a driver for CUDA 11.4 or later", &["libcuda.so.1"], open)?;
        let calls = Calls {
            init: entry!(library.cuInit),
            version: entry!(library.cuDriverGetVersion),
            device_count: entry!(library.cuDeviceGetCount),
            device: entry!(library.cuDeviceGet),
            attribute: entry!(library.cuDeviceGetAttribute),
            name: entry!(library.cuDeviceGetName),
            pci_address: entry!(library.cuDeviceGetPCIBusId),
            // The first version gives all the MIG instances of a card one UUID.
            uuid: entry!(library.cuDeviceGetUuid_v2),
            // The first versions of these two stop at 4 GiB.
            total_memory: entry!(library.cuDeviceTotalMem_v2),
            memory_info: entry!(library.cuMemGetInfo_v2),
            stream_create: entry!(library.cuStreamCreate),
            stream_destroy: entry!(library.cuStreamDestroy_v2),
            event_create: entry!(library.cuEventCreate),
            event_destroy: entry!(library.cuEventDestroy_v2),
            event_record: entry!(library.cuEventRecord),
            event_wait: entry!(library.cuEventSynchronize),
            event_elapsed: entry!(library.cuEventElapsedTime),
            event_query: entry!(library.cuEventQuery),
            stream_finish: entry!(library.cuStreamSynchronize),
            stream_wait: entry!(library.cuStreamWaitEvent),
            stream_callback: entry!(library.cuStreamAddCallback),
            device_allocate: entry!(library.cuMemAlloc_v2),
            managed_allocate: entry!(library.cuMemAllocManaged),
            device_free: entry!(library.cuMemFree_v2),
            host_allocate: entry!(library.cuMemHostAlloc),
            host_free: entry!(library.cuMemFreeHost),
            address_range: entry!(library.cuMemGetAddressRange_v2),
            pointer_attribute: entry!(library.cuPointerGetAttribute),
            fill_8: entry!(library.cuMemsetD8Async),
            fill_16: entry!(library.cuMemsetD16Async),
            fill_32: entry!(library.cuMemsetD32Async),
            prefetch: entry!(library.cuMemPrefetchAsync),
            advise: entry!(library.cuMemAdvise),
            module_load: entry!(library.cuModuleLoadDataEx),
            module_unload: entry!(library.cuModuleUnload),
            module_function: entry!(library.cuModuleGetFunction),
            module_variable: entry!(library.cuModuleGetGlobal_v2),
            function_attribute: entry!(library.cuFuncGetAttribute),
            launch: entry!(library.cuLaunchKernel),
        };
        // SAFETY: it is the same library.
        let newer = unsafe { LibCuda12_4::new("libcuda.so.1") }.ok();
        // SAFETY: as above.
        let graphs = unsafe { LibCudaGraphs::new("libcuda.so.1") }.ok();
        // SAFETY: as above.
        let textures = unsafe { LibCudaTextures::new("libcuda.so.1") }.ok();
        Ok(Self { library, newer, graphs, textures, calls })
    }

    fn calls(&self) -> &Calls<Self> {
        &self.calls
    }

    fn status_name(&self, status: Status) -> *const c_char {
        let mut name = ptr::null();
        // SAFETY: `name` is writable. It is null after a status that the driver does not know.
        unsafe { self.library.cuGetErrorName(status, &mut name) };
        name
    }

    fn spell_version(number: c_int) -> String {
        format!("{}.{}", number / 1000, number % 1000 / 10)
    }

    fn enumerator(attribute: Attribute) -> Option<c_uint> {
        Some(match attribute {
            Attribute::BlockX => CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X,
            Attribute::BlockY => CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y,
            Attribute::BlockZ => CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z,
            Attribute::BlockRegisters => CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK,
            Attribute::BlockSharedMemory => CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK,
            Attribute::BlockThreads => CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
            Attribute::CapabilityMajor => CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,
            Attribute::CapabilityMinor => CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR,
            Attribute::ClockKilohertz => CU_DEVICE_ATTRIBUTE_CLOCK_RATE,
            Attribute::ComputeMode => CU_DEVICE_ATTRIBUTE_COMPUTE_MODE,
            Attribute::ConstantMemory => CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY,
            Attribute::ErrorCorrection => CU_DEVICE_ATTRIBUTE_ECC_ENABLED,
            Attribute::GridX => CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X,
            Attribute::GridY => CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y,
            Attribute::GridZ => CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z,
            Attribute::Integrated => CU_DEVICE_ATTRIBUTE_INTEGRATED,
            Attribute::L2Cache => CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE,
            Attribute::MemoryBusBits => CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH,
            Attribute::MemoryKilohertz => CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE,
            Attribute::Multiprocessors => CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT,
            Attribute::PciIds => CU_DEVICE_ATTRIBUTE_GPU_PCI_DEVICE_ID,
            Attribute::ConcurrentManaged => CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS,
            Attribute::Cooperative => CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH,
            Attribute::HostAtomics => CU_DEVICE_ATTRIBUTE_HOST_NATIVE_ATOMIC_SUPPORTED,
            Attribute::Managed => CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY,
            Attribute::MapsHostMemory => CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY,
            Attribute::VirtualMemory => CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED,
            Attribute::SurfaceWidth => CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_LAYERED_WIDTH,
            Attribute::SurfaceHeight => CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_LAYERED_HEIGHT,
            Attribute::SurfaceLayers => CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_LAYERED_LAYERS,
            Attribute::VolumeWidth => CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE3D_WIDTH,
            Attribute::VolumeHeight => CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE3D_HEIGHT,
            Attribute::VolumeDepth => CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE3D_DEPTH,
            Attribute::WarpSize => CU_DEVICE_ATTRIBUTE_WARP_SIZE,
        })
    }

    fn context(&self, device: c_int) -> Result<Primary> {
        let (library, mut context) = (&self.library, ptr::null_mut());
        // SAFETY: `context` is writable.
        unsafe { call!(self, [entry!(library.cuDevicePrimaryCtxRetain)](&mut context, device)) }?;
        Ok(Primary(context))
    }

    fn enter(&self, context: Primary) -> Result<()> {
        let library = &self.library;
        // SAFETY: the context is retained and never released.
        unsafe { call!(self, [entry!(library.cuCtxPushCurrent_v2)](context.0)) }
    }

    fn leave(&self, (): ()) -> Result<()> {
        let (library, mut popped) = (&self.library, ptr::null_mut());
        // SAFETY: `popped` is writable.
        unsafe { call!(self, [entry!(library.cuCtxPopCurrent_v2)](&mut popped)) }
    }

    /// From the target notes of the PTX manual, and the CUDA programming guide.
    fn architecture(major: u32, minor: u32) -> Architecture {
        Architecture {
            half_floats: (major, minor) >= (5, 3),
            cache_line: 128,
            independent_progress: major >= 7,
            sequential_consistency: major >= 7,
            system_atomics: major >= 6,
        }
    }

    /// The compute capability.
    fn instruction_set(device: &GpuDevice<Self>) -> Result<String> {
        let major = device.attribute(Attribute::CapabilityMajor)?;
        Ok(format!("{major}.{}", device.attribute(Attribute::CapabilityMinor)?))
    }

    fn printf_buffer(device: &GpuDevice<Self>) -> Result<usize> {
        let (library, mut bytes) = (&device.driver.library, 0);
        let limit = entry!(library.cuCtxGetLimit);
        // SAFETY: `bytes` is writable.
        device.while_current(|| unsafe {
            call!(device.driver, [limit](&mut bytes, CU_LIMIT_PRINTF_FIFO_SIZE))
        })?;
        Ok(bytes)
    }

    fn residence(&self, memory_type: c_uint) -> Result<Residence> {
        Ok(if memory_type == CU_MEMORYTYPE_HOST { Residence::Pinned } else { Residence::Device })
    }

    unsafe fn copy(&self, rows: Rows, stream: CUstream) -> Result<()> {
        let library = &self.library;
        let (to, from) = (rows.to as CUdeviceptr, rows.from as CUdeviceptr);
        let plane = CUDA_MEMCPY2D {
            srcMemoryType: CU_MEMORYTYPE_UNIFIED,
            srcDevice: from,
            srcPitch: rows.from_pitch,
            dstMemoryType: CU_MEMORYTYPE_UNIFIED,
            dstDevice: to,
            dstPitch: rows.to_pitch,
            WidthInBytes: rows.width,
            Height: rows.count,
            ..Default::default()
        };
        // SAFETY: the caller vouches for the memory and the stream.
        unsafe {
            match rows.count {
                1 => call!(self, [entry!(library.cuMemcpyAsync)](to, from, rows.width, stream)),
                _ => call!(self, [entry!(library.cuMemcpy2DAsync_v2)](&plane, stream)),
            }
        }
    }

    fn native_context(context: Primary) -> Option<usize> {
        Some(context.0 as usize)
    }

    fn device_of(&self, context: usize) -> Result<c_int> {
        let (library, mut device) = (&self.library, 0);
        self.enter(Primary(context as CUcontext))?;
        // SAFETY: `device` is writable.
        let found = unsafe { call!(self, [entry!(library.cuCtxGetDevice)](&mut device)) };
        self.leave(()).and(found).map(|()| device)
    }

    fn link(&self, binaries: &[Vec<u8>]) -> Result<Vec<u8>> {
        kernels::link(self, binaries)
    }

    unsafe fn functions(&self, module: CUmodule) -> Result<Option<Vec<(String, usize)>>> {
        // SAFETY: the caller vouches for the module.
        self.newer.as_ref().map(|newer| unsafe { kernels::list(self, newer, module) }).transpose()
    }

    unsafe fn parameters(&self, function: CUfunction) -> Result<Option<Vec<usize>>> {
        // SAFETY: the caller vouches for the function.
        let sizes = |newer| unsafe { kernels::parameters(self, newer, function) };
        self.newer.as_ref().map(sizes).transpose()
    }

    unsafe fn resident_groups(
        &self,
        function: CUfunction,
        items: c_int,
        shared: usize,
    ) -> Result<u32> {
        let (library, mut groups) = (&self.library, 0);
        let occupancy = entry!(library.cuOccupancyMaxActiveBlocksPerMultiprocessor);
        // SAFETY: `groups` is writable, and the caller vouches for the function.
        unsafe { call!(self, [occupancy](&mut groups, function, items, shared)) }?;
        Ok(groups.cast_unsigned())
    }

    unsafe fn launch_cooperative(
        &self,
        function: CUfunction,
        grid: Grid,
        stream: CUstream,
        values: *mut *mut c_void,
    ) -> Result<()> {
        let (library, Grid { groups: [x, y, z], items: [i, j, k], shared }) = (&self.library, grid);
        let launch = entry!(library.cuLaunchCooperativeKernel);
        // SAFETY: the caller vouches for the handles and the values.
        unsafe { call!(self, [launch](function, x, y, z, i, j, k, shared, stream, values)) }
    }

    fn graphs(&self) -> Result<&dyn Graphs<Self>> {
        self.graph_library().map(|_| self as _)
    }

    fn mipmaps(&self) -> Result<&dyn Mipmaps> {
        self.texture_library().map(|_| self as _)
    }

    fn arrays(&self) -> Result<&dyn Arrays> {
        Ok(self)
    }

    fn virtual_memory(&self) -> Result<&dyn VirtualMemory> {
        Ok(self)
    }
}
