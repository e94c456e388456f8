//! A back end's context, which makes every other kind of object.
//!
//! The core has checked the arguments, the bounds and the device's capability queries before any of
//! these methods is called. Dropping an object frees it in the driver; the core keeps whatever an
//! object or a command depends on alive, and drops dependants first.

use std::ffi::{CStr, c_void};

use urcts_api::*;

use super::{Bindless, Event, Kernel, Memory, Native, Program, Queue, Recorder, Sharing, Usm};
use crate::Result;

/// What a method that a back end leaves out answers.
pub(crate) fn unsupported<T>() -> Result<T> {
    Err(ur_result_t::ERROR_UNSUPPORTED_FEATURE.into())
}

/// A live object of a driver, such as one that the application hands in. Safe code cannot make one:
///
/// ```compile_fail,E0451
/// let _ = urcts_adapter_core::Foreign { native: 8, owned: false };
/// ```
#[derive(Debug, Clone, Copy)]
pub struct Foreign {
    native: ur_native_handle_t,
    owned: bool,
}

impl Foreign {
    /// # Safety
    /// `native` is null or a live object. If it is `owned`, the caller gives up its ownership, and
    /// has it wrapped only once. If not, the object outlives its wrappers.
    pub unsafe fn new(native: ur_native_handle_t, owned: bool) -> Self {
        Self { native, owned }
    }

    /// The driver's handle.
    pub fn native(self) -> ur_native_handle_t {
        self.native
    }

    /// Whether its wrapper must free it.
    pub fn is_owned(self) -> bool {
        self.owned
    }
}

/// The kinds of USM.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UsmKind {
    /// In host memory.
    Host,
    /// In one device's memory.
    Device,
    /// Moving between the two.
    Shared,
}

/// An image's type, format and size.
#[derive(Debug, Clone, Copy)]
pub struct Image {
    /// Its type.
    pub kind: ur_mem_type_t,
    /// Its format.
    pub format: ur_image_format_t,
    /// The bytes in one pixel.
    pub pixel: usize,
    /// Its extent in the coordinates of its commands: an array's layers follow its last dimension,
    /// and what is unused is 1.
    pub extent: [usize; 3],
}

/// The host memory of a new buffer or image, which is to be its first content.
///
/// With `USE_HOST_POINTER` it outlives the object, which may live in it or in a copy. Otherwise it
/// must be copied before the call returns.
#[derive(Debug, Clone, Copy)]
pub struct HostData {
    /// Its start.
    pub pointer: *mut u8,
    /// For an image, the bytes from one step of [`Image::extent`]`[1]` to the next.
    pub row_pitch: usize,
    /// For an image, the bytes from one step of [`Image::extent`]`[2]` to the next.
    pub slice_pitch: usize,
}

/// A sampler's settings.
#[derive(Debug, Clone, Copy)]
pub struct Sampling {
    /// Whether coordinates run from 0 to 1.
    pub normalized: bool,
    /// What lies outside the image.
    pub addressing: ur_sampler_addressing_mode_t,
    /// How pixels are mixed.
    pub filter: ur_sampler_filter_mode_t,
}

impl From<&ur_sampler_desc_t> for Sampling {
    fn from(given: &ur_sampler_desc_t) -> Self {
        Self {
            normalized: given.normalizedCoords,
            addressing: given.addressingMode,
            filter: given.filterMode,
        }
    }
}

/// A context on one or more devices of one platform.
pub trait Context: Native + Sized {
    /// The back end's device.
    type Device;
    /// A queue.
    type Queue: Queue<Self>;
    /// A command's event.
    type Event: Event;
    /// A buffer, a sub-buffer or an image.
    type Memory: Memory;
    /// A USM allocation.
    type Usm: Usm;
    /// A sampler.
    type Sampler: Native;
    /// A program.
    type Program: Program<Self>;
    /// A kernel.
    type Kernel: Kernel<Self>;
    /// Physical memory, for a virtual range to be mapped to.
    type Physical: Send + Sync + 'static;

    /// A context on `devices`, of which there is at least one.
    ///
    /// # Safety
    /// The caller uses the context, and every object that comes from it, as the core does. It keeps
    /// to what each method says of its arguments, gives an object to no other context, keeps what a
    /// command uses until the command completes, and drops dependants first. Drivers check none of
    /// this.
    unsafe fn new(devices: &[&Self::Device]) -> Result<Self>;

    /// Wraps a driver's context, and gives the native handles of its devices. `devices` is what the
    /// application says they are, which may be nothing.
    ///
    /// # Safety
    /// It is a context of this back end's driver. The rest is as for [`Self::new`].
    unsafe fn adopt(
        _context: Foreign,
        _devices: &[&Self::Device],
    ) -> Result<(Self, Vec<ur_native_handle_t>)> {
        unsupported()
    }

    /// A queue. Of its flags, out-of-order and profiling are among the device's
    /// `QUEUE_ON_HOST_PROPERTIES` or, with `ON_DEVICE`, its `QUEUE_ON_DEVICE_PROPERTIES`. But for
    /// those and `ON_DEVICE_DEFAULT`, they are hints.
    fn queue(&self, device: &Self::Device, flags: ur_queue_flags_t) -> Result<Self::Queue>;

    /// Wraps a driver's queue, and gives its flags. `device` is the one that the application names,
    /// or else the context's first.
    ///
    /// # Safety
    /// It is a queue of this back end's driver.
    unsafe fn adopt_queue(
        &self,
        _queue: Foreign,
        _device: &Self::Device,
    ) -> Result<(Self::Queue, ur_queue_flags_t)> {
        unsupported()
    }

    /// Wraps a driver's event, and gives its command's type.
    ///
    /// # Safety
    /// It is an event of this back end's driver.
    unsafe fn adopt_event(&self, _event: Foreign) -> Result<(Self::Event, ur_command_t)> {
        unsupported()
    }

    /// A buffer, aligned for the widest vector.
    ///
    /// # Safety
    /// `host` has `size` bytes, as [`HostData`] says.
    unsafe fn buffer(
        &self,
        flags: ur_mem_flags_t,
        size: usize,
        host: Option<HostData>,
    ) -> Result<Self::Memory>;

    /// Wraps a driver's buffer, and gives its size.
    ///
    /// # Safety
    /// It is a buffer of this back end's driver.
    unsafe fn adopt_buffer(&self, _buffer: Foreign) -> Result<(Self::Memory, usize)> {
        unsupported()
    }

    /// An image. A format that the device lacks gives `UNSUPPORTED_IMAGE_FORMAT`.
    ///
    /// # Safety
    /// `host` covers the image at its pitches, as [`HostData`] says.
    unsafe fn image(
        &self,
        _flags: ur_mem_flags_t,
        _image: &Image,
        _host: Option<HostData>,
    ) -> Result<Self::Memory> {
        unsupported()
    }

    /// Wraps a driver's image.
    ///
    /// # Safety
    /// It is an image of this back end's driver.
    unsafe fn adopt_image(&self, _memory: Foreign, _image: &Image) -> Result<Self::Memory> {
        unsupported()
    }

    /// A sampler.
    fn sampler(&self, _settings: Sampling) -> Result<Self::Sampler> {
        unsupported()
    }

    /// Wraps a driver's sampler, and gives its settings.
    ///
    /// # Safety
    /// It is a sampler of this back end's driver.
    unsafe fn adopt_sampler(&self, _sampler: Foreign) -> Result<(Self::Sampler, Sampling)> {
        unsupported()
    }

    /// A USM allocation. For host USM, `device` is the context's first. `alignment` is a power of
    /// two, or 0 for the default; one that cannot be met gives `INVALID_VALUE`.
    fn allocate(
        &self,
        kind: UsmKind,
        device: &Self::Device,
        size: usize,
        alignment: usize,
    ) -> Result<Self::Usm>;

    /// A program from IL.
    fn program_from_il(&self, il: &[u8]) -> Result<Self::Program>;

    /// A program from one binary per device.
    fn program_from_binaries(&self, binaries: &[(&Self::Device, &[u8])]) -> Result<Self::Program>;

    /// An executable from compiled programs.
    fn link(&self, programs: &[&Self::Program], options: &CStr) -> Result<Self::Program>;

    /// As [`Self::link`], but an import may stay unresolved until [`Self::link_dynamically`].
    fn link_unresolved(
        &self,
        _programs: &[&Self::Program],
        _options: &CStr,
    ) -> Result<Self::Program> {
        unsupported()
    }

    /// Resolves the imports of each of some built programs with the exports of the others.
    fn link_dynamically(&self, _programs: &[&Self::Program]) -> Result<()> {
        unsupported()
    }

    /// Wraps a driver's program.
    ///
    /// # Safety
    /// It is a program of this back end's driver.
    unsafe fn adopt_program(&self, _program: Foreign) -> Result<Self::Program> {
        unsupported()
    }

    /// Host memory that `device` copies to and from at full speed, in which to map a buffer with
    /// `ALLOC_HOST_POINTER`. Without it, such a buffer is mapped in ordinary memory.
    fn pinned(&self, _device: &Self::Device, _size: usize) -> Option<Box<dyn Usm>> {
        None
    }

    /// What makes the driver's own command buffers. Without one, the core enqueues every recorded
    /// command anew. Called only for a device that reports `COMMAND_BUFFER_SUPPORT_EXP`.
    fn recorder(&self) -> Option<&dyn Recorder<Self>> {
        None
    }

    /// What makes bindless images. Called only if every device reports
    /// `BINDLESS_IMAGES_SUPPORT_EXP`.
    fn bindless(&self) -> Option<&dyn Bindless<Self>> {
        None
    }

    /// What shares memory through files. Called only if a device reports IPC, or the export or import
    /// of memory.
    fn sharing(&self) -> Option<&dyn Sharing<Self>> {
        None
    }

    /// The least and the recommended granularity of virtual memory. This and the methods after it
    /// are called only if every device reports `VIRTUAL_MEMORY_SUPPORT`.
    fn granularity(&self, _device: &Self::Device, _size: usize) -> Result<(usize, usize)> {
        unsupported()
    }

    /// Physical memory, of a multiple of the least granularity.
    fn physical(&self, _device: &Self::Device, _size: usize) -> Result<Self::Physical> {
        unsupported()
    }

    /// Reserves a virtual range, at `hint` if that is possible.
    fn reserve(&self, _hint: *const c_void, _size: usize) -> Result<*mut c_void> {
        unsupported()
    }

    /// Changes a range that lies within one that [`Self::reserve`] gave.
    ///
    /// # Safety
    /// Nothing uses the range in a way that the change forbids.
    unsafe fn change(
        &self,
        _start: *const c_void,
        _size: usize,
        _change: Change<'_, Self::Physical>,
    ) -> Result<()> {
        unsupported()
    }
}

/// What can be done to a virtual range.
pub enum Change<'a, P> {
    /// Maps it to physical memory from an offset, with an access.
    Map(&'a P, usize, ur_virtual_mem_access_flags_t),
    /// Changes its access. It is mapped to this physical memory, from this offset.
    Access(&'a P, usize, ur_virtual_mem_access_flags_t),
    /// Unmaps it.
    Unmap,
    /// Gives the whole reservation up.
    Free,
}
