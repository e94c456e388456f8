//! A context, which makes every other kind of object.

use std::{
    ffi::{CStr, c_void},
    sync::{Arc, OnceLock},
};

use urcts_adapter_core::*;
use urcts_api::*;

use crate::{
    device::ZeDevice,
    event::{Pools, ZeEvent},
    handle::{Handle, adopt, create},
    image,
    kernel::ZeKernel,
    loader::blank,
    memory::ZeMemory,
    platform,
    program::ZeProgram,
    queue::ZeQueue,
    sampler::ZeSampler,
    sys::*,
    usm::ZeUsm,
    virtual_memory,
};

pub struct ZeContext {
    /// Copies the first content of buffers and images.
    uploads: OnceLock<ZeQueue>,
    shared: Arc<Shared>,
}

/// What a context's objects need of it. Members are dropped in this order.
pub struct Shared {
    pub(crate) pools: Pools,
    pub(crate) handle: Handle<_ze_context_handle_t>,
    pub(crate) loader: &'static Loader,
    /// Its devices, less those that are parts of others. There is at least one.
    pub(crate) devices: Vec<ZeDevice>,
}

impl ZeContext {
    fn around(handle: Handle<_ze_context_handle_t>, given: &[&ZeDevice]) -> Self {
        let mut devices = Vec::<ZeDevice>::new();
        for &device in given {
            if !devices.iter().any(|own| own.covers(device)) {
                devices.retain(|own| !device.covers(own));
                devices.push(device.clone());
            }
        }
        let (pools, loader) = (Pools::default(), devices[0].driver.loader);
        let shared = Arc::new(Shared { pools, handle, loader, devices });
        Self { uploads: OnceLock::new(), shared }
    }

    /// Runs `command` to its end.
    ///
    /// # Safety
    /// As for [`Queue::enqueue`].
    unsafe fn upload(&self, command: Command<'_, Self>) -> Result<()> {
        let queue = match self.uploads.get() {
            Some(queue) => queue,
            None => {
                let queue = self.queue(&self.shared.devices[0], ur_queue_flags_t(0))?;
                self.uploads.get_or_init(|| queue)
            }
        };
        // SAFETY: the caller vouches for the command.
        unsafe { queue.enqueue(command, &[]) }?.wait()
    }
}

impl Native for ZeContext {
    fn native(&self) -> Option<ur_native_handle_t> {
        self.shared.handle.native()
    }
}

impl Context for ZeContext {
    type Device = ZeDevice;
    type Queue = ZeQueue;
    type Event = ZeEvent;
    type Memory = ZeMemory;
    type Usm = ZeUsm;
    type Sampler = ZeSampler;
    type Program = ZeProgram;
    type Kernel = ZeKernel;
    type Physical = virtual_memory::Physical;

    unsafe fn new(devices: &[&ZeDevice]) -> Result<Self> {
        let driver = &devices[0].driver;
        let description = blank!(ze_context_desc_t, ZE_STRUCTURE_TYPE_CONTEXT_DESC);
        // SAFETY: the handle is the driver's, and the description is tagged.
        let handle = unsafe {
            create!(driver.loader, zeContextCreate(driver.handle, &description), zeContextDestroy)
        }?;
        Ok(Self::around(handle, devices))
    }

    unsafe fn adopt(
        context: Foreign,
        devices: &[&ZeDevice],
    ) -> Result<(Self, Vec<ur_native_handle_t>)> {
        let Some(first) = devices.first() else {
            // A context serves every device of its driver, but does not tell which driver that is.
            let [only] = &platform::ALL.clone()?[..] else {
                let why = "with several Level Zero drivers, a context's devices must be given";
                return Err(Error::new(ur_result_t::ERROR_UNSUPPORTED_FEATURE, why));
            };
            // SAFETY: the caller vouches for the same context.
            return unsafe { Self::adopt(context, &Vec::from_iter(&only.devices()?)) };
        };
        // SAFETY: the application says that this is a context.
        let handle = unsafe { adopt!(first.driver.loader, context, zeContextDestroy) }?;
        Ok((Self::around(handle, devices), devices.iter().filter_map(|it| it.native()).collect()))
    }

    fn queue(&self, device: &ZeDevice, flags: ur_queue_flags_t) -> Result<ZeQueue> {
        ZeQueue::new(&self.shared, device, flags, None)
    }

    unsafe fn adopt_queue(
        &self,
        list: Foreign,
        device: &ZeDevice,
    ) -> Result<(ZeQueue, ur_queue_flags_t)> {
        let flags = ur_queue_flags_t(0);
        Ok((ZeQueue::new(&self.shared, device, flags, Some(list))?, flags))
    }

    unsafe fn adopt_event(&self, event: Foreign) -> Result<(ZeEvent, ur_command_t)> {
        Ok((ZeEvent::adopt(&self.shared, event)?, ur_command_t::EVENTS_WAIT))
    }

    unsafe fn buffer(
        &self,
        flags: ur_mem_flags_t,
        size: usize,
        host: Option<HostData>,
    ) -> Result<ZeMemory> {
        let buffer = ZeMemory::buffer(&self.shared, flags, size)?;
        if let Some(host) = host {
            let (to, from) = (Place::Buffer(&buffer, 0), Place::Pointer(host.pointer));
            // SAFETY: the caller vouches for the host's bytes, and the buffer has as many.
            unsafe { self.upload(Command::Copy { to, from, size }) }?;
        }
        Ok(buffer)
    }

    unsafe fn adopt_buffer(&self, buffer: Foreign) -> Result<(ZeMemory, usize)> {
        ZeMemory::adopt(&self.shared, buffer)
    }

    unsafe fn image(
        &self,
        flags: ur_mem_flags_t,
        description: &Image,
        host: Option<HostData>,
    ) -> Result<ZeMemory> {
        let image = image::new(&self.shared, flags, description)?;
        if let Some(HostData { pointer, row_pitch, slice_pitch }) = host {
            let to = Pixel { image: &image, description, origin: [0; 3] };
            let from = Strided { start: Place::Pointer(pointer), row_pitch, slice_pitch };
            // SAFETY: the caller vouches for the host's pixels.
            unsafe { self.upload(Command::WriteImage { to, from, extent: description.extent }) }?;
        }
        Ok(image)
    }

    unsafe fn adopt_image(&self, image: Foreign, _: &Image) -> Result<ZeMemory> {
        // SAFETY: the application says that this is an image.
        unsafe { adopt!(self.shared.loader, image, zeImageDestroy) }.map(ZeMemory::Image)
    }

    fn sampler(&self, settings: Sampling) -> Result<ZeSampler> {
        ZeSampler::new(&self.shared, settings)
    }

    fn allocate(
        &self,
        kind: UsmKind,
        device: &ZeDevice,
        size: usize,
        alignment: usize,
    ) -> Result<ZeUsm> {
        ZeUsm::new(&self.shared, kind, device, size, alignment)
    }

    fn program_from_il(&self, il: &[u8]) -> Result<ZeProgram> {
        ZeProgram::from_il(&self.shared, il)
    }

    fn program_from_binaries(&self, binaries: &[(&ZeDevice, &[u8])]) -> Result<ZeProgram> {
        ZeProgram::from_binaries(&self.shared, binaries)
    }

    fn link(&self, programs: &[&ZeProgram], options: &CStr) -> Result<ZeProgram> {
        ZeProgram::link(&self.shared, programs, options)
    }

    unsafe fn adopt_program(&self, module: Foreign) -> Result<ZeProgram> {
        ZeProgram::adopt(&self.shared, module)
    }

    fn granularity(&self, device: &ZeDevice, size: usize) -> Result<(usize, usize)> {
        virtual_memory::page_size(&self.shared, device, size).map(|page| (page, page))
    }

    fn physical(&self, device: &ZeDevice, size: usize) -> Result<Self::Physical> {
        virtual_memory::physical(&self.shared, device, size)
    }

    fn reserve(&self, hint: *const c_void, size: usize) -> Result<*mut c_void> {
        virtual_memory::reserve(&self.shared, hint, size)
    }

    unsafe fn change(
        &self,
        start: *const c_void,
        size: usize,
        change: Change<'_, Self::Physical>,
    ) -> Result<()> {
        // SAFETY: the caller vouches for the range.
        unsafe { virtual_memory::change(&self.shared, start, size, change) }
    }
}
