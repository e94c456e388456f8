//! Where CUDA and HIP differ.

use std::{
    error::Error as _,
    ffi::{CStr, c_char, c_int, c_uint, c_void},
    sync::OnceLock,
};

use urcts_adapter_core::{Error, Result, State};
use urcts_api::{ur_backend_t, ur_result_t};

use crate::{
    Gpu,
    bindless::Mipmaps,
    calls::{Bits, Calls},
    device::GpuDevice,
    image::Arrays,
    kernel::Grid,
    recording::Graphs,
    status::{Status, unsupported},
    transfer::{Residence, Rows},
    virtual_memory::VirtualMemory,
};

/// One vendor's library. A device is its `CUdevice` or `hipDevice_t`.
pub trait Driver: Sized + Send + Sync + 'static {
    /// What holds for all its devices.
    const FAMILY: Family;

    /// What a stream handle points to.
    type Stream;
    /// What an event handle points to.
    type Event;
    /// What a module handle points to.
    type Module;
    /// What a function handle points to.
    type Function;
    /// An address that a device can use.
    type Address: Bits;
    /// One that is only read through.
    type ConstAddress: Bits;
    /// A fill's pattern of four bytes.
    type Word: Bits;
    /// Sixteen bytes.
    type Uuid;
    /// What a thread makes current in order to work on a device.
    type Context: Copy + Send + Sync;
    /// What [`Self::leave`] needs to undo [`Self::enter`].
    type Previous;

    /// The back end's `static`.
    fn state() -> &'static State<Gpu<Self>>;

    /// The `static` that holds the devices, once they are listed.
    fn devices() -> &'static OnceLock<Vec<GpuDevice<Self>>>;

    /// Loads the library, without starting it.
    fn open() -> Result<Self>;

    /// The functions that both vendors have.
    fn calls(&self) -> &Calls<Self>;

    /// The driver's name for `status`: a string that lives as long as the library, or null.
    fn status_name(&self, status: Status) -> *const c_char;

    /// The driver's version number, spelt with dots.
    fn spell_version(number: c_int) -> String;

    /// The driver's enumerator for `attribute`, if it has one.
    fn enumerator(attribute: Attribute) -> Option<c_uint>;

    /// The device's context, which stays valid until the process ends.
    fn context(&self, device: c_int) -> Result<Self::Context>;

    /// Makes `context` current on this thread.
    fn enter(&self, context: Self::Context) -> Result<Self::Previous>;

    /// Gives the thread back what was current before.
    fn leave(&self, previous: Self::Previous) -> Result<()>;

    /// What follows from the device's compute capability.
    fn architecture(major: u32, minor: u32) -> Architecture;

    /// The device's instruction set, as the vendor's tools name it.
    fn instruction_set(device: &GpuDevice<Self>) -> Result<String>;

    /// The size in bytes of the buffer behind a kernel's `printf`.
    fn printf_buffer(device: &GpuDevice<Self>) -> Result<usize>;

    /// What a pointer's "memory type" attribute means.
    fn residence(&self, memory_type: c_uint) -> Result<Residence>;

    /// Enqueues a copy between any memory that the driver knows.
    ///
    /// # Safety
    /// The stream is alive, and the memory lasts until the copy is done.
    unsafe fn copy(&self, rows: Rows, stream: *mut Self::Stream) -> Result<()>;

    /// The application's name for `context`, if the API has contexts.
    fn native_context(_context: Self::Context) -> Option<usize> {
        None
    }

    /// The device of one of the application's contexts.
    fn device_of(&self, _context: usize) -> Result<c_int> {
        unsupported("the API has no contexts")
    }

    /// Links binaries for the current device, if [`Family::compiles`].
    fn link(&self, _binaries: &[Vec<u8>]) -> Result<Vec<u8>> {
        unsupported("the driver has no linker")
    }

    /// A module's kernels, if the driver can list them.
    ///
    /// # Safety
    /// The module is loaded.
    unsafe fn functions(&self, _module: *mut Self::Module) -> Result<Option<Vec<(String, usize)>>> {
        Ok(None)
    }

    /// The sizes of a kernel's parameters, if the driver can tell.
    ///
    /// # Safety
    /// The function's module is loaded.
    unsafe fn parameters(&self, _function: *mut Self::Function) -> Result<Option<Vec<usize>>> {
        Ok(None)
    }

    /// How many groups of a kernel one multiprocessor holds, given [`Attribute::Cooperative`].
    ///
    /// # Safety
    /// The function's module is loaded.
    unsafe fn resident_groups(
        &self,
        _function: *mut Self::Function,
        _items: c_int,
        _shared: usize,
    ) -> Result<u32> {
        unsupported("there are no cooperative launches")
    }

    /// Enqueues a launch whose groups all run at once, given [`Attribute::Cooperative`].
    ///
    /// # Safety
    /// The handles are alive, and `values` points to a pointer to each parameter's value.
    unsafe fn launch_cooperative(
        &self,
        _function: *mut Self::Function,
        _grid: Grid,
        _stream: *mut Self::Stream,
        _values: *mut *mut c_void,
    ) -> Result<()> {
        unsupported("there are no cooperative launches")
    }

    /// The calls behind images, if the driver has the surfaces' attributes.
    fn arrays(&self) -> Result<&dyn Arrays> {
        unsupported("there are no images")
    }

    /// The calls behind bindless images, which need [`Self::arrays`] too.
    fn mipmaps(&self) -> Result<&dyn Mipmaps> {
        unsupported("there are no mipmaps")
    }

    /// The calls behind command buffers.
    fn graphs(&self) -> Result<&dyn Graphs<Self>> {
        unsupported("there are no graphs")
    }

    /// The calls behind [`Attribute::VirtualMemory`].
    fn virtual_memory(&self) -> Result<&dyn VirtualMemory> {
        unsupported("there is no virtual memory")
    }
}

/// Facts about all the devices of one driver.
pub struct Family {
    pub(crate) backend: ur_backend_t,
    /// The API's name.
    pub(crate) name: &'static str,
    pub(crate) vendor: &'static str,
    pub(crate) pci_vendor: u32,
    pub(crate) binary_target: &'static CStr,
    /// The bytes of arguments that any kernel can take.
    pub(crate) parameter_bytes: u32,
    /// The most work-items in one dimension of a launch.
    pub(crate) most_items: usize,
    /// The least alignment of an allocation, in bytes.
    pub(crate) allocation_alignment: u32,
    /// The resolution of event times, in nanoseconds.
    pub(crate) timer_resolution: u32,
    /// Transfers in each cycle of the reported memory clock, if that is the same on every card.
    pub(crate) transfers_per_clock: Option<u64>,
    /// Whether the driver itself can compile and link device code.
    pub(crate) compiles: bool,
}

/// Facts about one generation of devices, for which neither driver has a query.
pub struct Architecture {
    pub(crate) half_floats: bool,
    /// A line of the first-level data cache, in bytes.
    pub(crate) cache_line: u32,
    /// Whether the sub-groups of a work-group are sure to progress independently.
    pub(crate) independent_progress: bool,
    pub(crate) sequential_consistency: bool,
    /// Whether atomics can be coherent with the host and with other devices.
    pub(crate) system_atomics: bool,
}

/// An integer property of a device.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Attribute {
    BlockX,
    BlockY,
    BlockZ,
    BlockRegisters,
    BlockSharedMemory,
    BlockThreads,
    CapabilityMajor,
    CapabilityMinor,
    ClockKilohertz,
    ComputeMode,
    ConcurrentManaged,
    ConstantMemory,
    Cooperative,
    ErrorCorrection,
    GridX,
    GridY,
    GridZ,
    HostAtomics,
    Integrated,
    L2Cache,
    Managed,
    MapsHostMemory,
    MemoryBusBits,
    MemoryKilohertz,
    Multiprocessors,
    /// The PCI device ID above the vendor ID. Both APIs' "PCI device ID" is the slot instead.
    PciIds,
    /// Of a layered surface, whose limits no plain one is below.
    SurfaceWidth,
    SurfaceHeight,
    SurfaceLayers,
    VolumeWidth,
    VolumeHeight,
    VolumeDepth,
    VirtualMemory,
    WarpSize,
}

/// Opens the first of `sonames` that has every function, or says what was wrong with each.
pub fn load<L>(
    what: &str,
    sonames: &[&str],
    open: impl Fn(&str) -> std::result::Result<L, libloading::Error>,
) -> Result<L> {
    let mut reasons = Vec::new();
    for soname in sonames {
        match open(soname) {
            Ok(library) => return Ok(library),
            Err(error) => reasons.push(error.source().unwrap_or(&error).to_string()),
        }
    }
    let message = format!("cannot load {what}: {}", reasons.join("; "));
    Err(Error::new(ur_result_t::ERROR_UNINITIALIZED, message))
}
