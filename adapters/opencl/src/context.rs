//! A context, which makes every other kind of object.

use std::{convert::Infallible, ffi::CStr, sync::Arc};

use urcts_adapter_core::{
    Context, Error, Foreign, HostData, Image, Native, Result, Sampling, UsmKind,
};
use urcts_api::*;

use crate::{
    abilities::Abilities,
    device::OpenClDevice,
    driver::{self, DeviceId},
    event::{self, OpenClEvent},
    extensions::Extensions,
    handle::Handle,
    image,
    kernel::OpenClKernel,
    memory::{self, OpenClMemory},
    pinned::Pinned,
    program::OpenClProgram,
    query::Query,
    queue::OpenClQueue,
    sampler::{self, OpenClSampler},
    sys::*,
    usm::OpenClUsm,
};

#[derive(Clone)]
pub struct OpenClContext(Arc<Shared>);

struct Shared {
    handle: Handle<_cl_context>,
    devices: Vec<Abilities>,
    extensions: Extensions,
}

impl OpenClContext {
    fn wrap(handle: Handle<_cl_context>, devices: &[&DeviceId]) -> Result<Self> {
        let none = || Error::new(ur_result_t::ERROR_INVALID_CONTEXT, "the context has no device");
        let platform = devices.first().ok_or_else(none)?.platform();
        let devices = devices.iter().map(|device| Abilities::read(&platform, *device));
        let devices = devices.collect::<Result<Vec<_>>>()?;
        let extensions = Extensions::find(platform, &devices)?;
        Ok(Self(Arc::new(Shared { handle, devices, extensions })))
    }

    pub(crate) fn handle(&self) -> &Handle<_cl_context> {
        &self.0.handle
    }

    pub(crate) fn raw(&self) -> cl_context {
        self.0.handle.raw()
    }

    pub(crate) fn devices(&self) -> &[Abilities] {
        &self.0.devices
    }

    /// Whether any of its devices has `extension`.
    pub(crate) fn has(&self, extension: &str) -> bool {
        self.0.devices.iter().any(|device| device.has(extension))
    }

    pub(crate) fn extensions(&self) -> &Extensions {
        &self.0.extensions
    }
}

impl Native for OpenClContext {
    fn native(&self) -> Option<ur_native_handle_t> {
        self.0.handle.native()
    }
}

impl Context for OpenClContext {
    type Device = OpenClDevice;
    type Queue = OpenClQueue;
    type Event = OpenClEvent;
    type Memory = OpenClMemory;
    type Usm = OpenClUsm;
    type Sampler = OpenClSampler;
    type Program = OpenClProgram;
    type Kernel = OpenClKernel;
    type Physical = Infallible;

    unsafe fn new(devices: &[&OpenClDevice]) -> Result<Self> {
        let devices: Vec<_> = devices.iter().map(|device| &device.id).collect();
        Self::wrap(driver::context(&devices)?, &devices)
    }

    fn pinned(
        &self,
        device: &OpenClDevice,
        size: usize,
    ) -> Option<Box<dyn urcts_adapter_core::Usm>> {
        Some(Box::new(Pinned::new(self, device, size).ok()?))
    }

    fn recorder(&self) -> Option<&dyn urcts_adapter_core::Recorder<Self>> {
        Some(self)
    }

    unsafe fn adopt(
        context: Foreign,
        _: &[&OpenClDevice],
    ) -> Result<(Self, Vec<ur_native_handle_t>)> {
        Handle::adopt(context, |handle| {
            let natives = handle.words(CL_CONTEXT_DEVICES)?.into_iter().map(|word| word as _);
            // SAFETY: a context's devices are alive, and are used only within this call.
            let devices = natives.map(|native| unsafe { DeviceId::borrowed(native) });
            let devices = devices.collect::<Result<Vec<_>>>()?;
            let context = Self::wrap(handle, &devices.iter().collect::<Vec<_>>())?;
            Ok((context, devices.iter().map(DeviceId::native).collect()))
        })
    }

    fn queue(&self, device: &OpenClDevice, flags: ur_queue_flags_t) -> Result<OpenClQueue> {
        OpenClQueue::new(self, device, flags)
    }

    unsafe fn adopt_queue(
        &self,
        queue: Foreign,
        device: &OpenClDevice,
    ) -> Result<(OpenClQueue, ur_queue_flags_t)> {
        OpenClQueue::adopt(self, queue, device)
    }

    unsafe fn adopt_event(&self, event: Foreign) -> Result<(OpenClEvent, ur_command_t)> {
        event::adopt(event)
    }

    unsafe fn buffer(
        &self,
        flags: ur_mem_flags_t,
        size: usize,
        host: Option<HostData>,
    ) -> Result<OpenClMemory> {
        // SAFETY: the caller vouches for the host memory.
        unsafe { memory::buffer(self, flags, size, host) }
    }

    unsafe fn adopt_buffer(&self, buffer: Foreign) -> Result<(OpenClMemory, usize)> {
        memory::adopt(buffer, CL_MEM_OBJECT_BUFFER)
    }

    unsafe fn image(
        &self,
        flags: ur_mem_flags_t,
        image: &Image,
        host: Option<HostData>,
    ) -> Result<OpenClMemory> {
        // SAFETY: the caller vouches for the host memory.
        unsafe { image::new(self, flags, image, host) }
    }

    unsafe fn adopt_image(&self, memory: Foreign, image: &Image) -> Result<OpenClMemory> {
        Ok(memory::adopt(memory, image::shape(image)?)?.0)
    }

    fn sampler(&self, settings: Sampling) -> Result<OpenClSampler> {
        sampler::new(self, settings)
    }

    unsafe fn adopt_sampler(&self, sampler: Foreign) -> Result<(OpenClSampler, Sampling)> {
        sampler::adopt(sampler)
    }

    fn allocate(
        &self,
        kind: UsmKind,
        device: &OpenClDevice,
        size: usize,
        alignment: usize,
    ) -> Result<OpenClUsm> {
        OpenClUsm::new(self, kind, device, size, alignment)
    }

    fn program_from_il(&self, il: &[u8]) -> Result<OpenClProgram> {
        OpenClProgram::from_il(self, il)
    }

    fn program_from_binaries(&self, binaries: &[(&OpenClDevice, &[u8])]) -> Result<OpenClProgram> {
        OpenClProgram::from_binaries(self, binaries)
    }

    fn link(&self, programs: &[&OpenClProgram], options: &CStr) -> Result<OpenClProgram> {
        OpenClProgram::link(self, programs, options)
    }

    unsafe fn adopt_program(&self, program: Foreign) -> Result<OpenClProgram> {
        Handle::adopt(program, |handle| Ok(OpenClProgram::wrap(self, handle)))
    }
}
