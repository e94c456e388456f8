//! A context is a set of devices. All contexts share the driver's own one for each device.

use std::ffi::{CStr, c_void};

use urcts_adapter_core::{
    Bindless, Change, Context, Device, Error, Foreign, HostData, Image, Native, Recorder, Result,
    Sampling, UsmKind,
};
use urcts_api::{ur_result_t as Code, *};

use crate::{
    device::GpuDevice,
    driver::Driver,
    event::GpuEvent,
    image::Sampler,
    kernel::GpuKernel,
    memory::{Buffer, GpuMemory},
    program::GpuProgram,
    queue::GpuQueue,
    status::unsupported,
    stream::{Event, Stream},
    usm::Allocation,
    virtual_memory::Physical,
};

pub struct GpuContext<D: Driver> {
    /// At least one, and none twice.
    devices: Vec<GpuDevice<D>>,
}

impl<D: Driver> GpuContext<D> {
    pub(crate) fn first(&self) -> GpuDevice<D> {
        self.devices[0]
    }
}

impl<D: Driver> Native for GpuContext<D> {
    fn native(&self) -> Option<ur_native_handle_t> {
        let [device] = self.devices[..] else { return None };
        D::native_context(device.context().ok()?)
    }
}

impl<D: Driver> Context for GpuContext<D> {
    type Device = GpuDevice<D>;
    type Queue = GpuQueue<D>;
    type Event = GpuEvent<D>;
    type Memory = GpuMemory<D>;
    type Usm = Allocation<D>;
    type Sampler = Sampler;
    type Program = GpuProgram<D>;
    type Kernel = GpuKernel<D>;
    type Physical = Physical;

    unsafe fn new(given: &[&GpuDevice<D>]) -> Result<Self> {
        let mut devices = Vec::new();
        for &device in given {
            device.context()?;
            if !devices.contains(device) {
                devices.push(*device);
            }
        }
        Ok(Self { devices })
    }

    /// A primary context is never released, so it does not matter who owns it.
    unsafe fn adopt(
        context: Foreign,
        _: &[&GpuDevice<D>],
    ) -> Result<(Self, Vec<ur_native_handle_t>)> {
        let all = D::devices().get().map_or(&[][..], Vec::as_slice);
        let handle =
            all.first().ok_or(Code::ERROR_INVALID_CONTEXT)?.driver.device_of(context.native())?;
        let device =
            all.iter().find(|device| device.handle == handle).ok_or(Code::ERROR_INVALID_DEVICE)?;
        // SAFETY: this method's contract includes that one's.
        let own = unsafe { Self::new(&[device]) }?;
        if own.native() != Some(context.native()) {
            return unsupported("the context is not its device's primary one");
        }
        Ok((own, Device::native(device).into_iter().collect()))
    }

    fn recorder(&self) -> Option<&dyn Recorder<Self>> {
        Some(self)
    }

    fn bindless(&self) -> Option<&dyn Bindless<Self>> {
        Some(self)
    }

    fn queue(&self, device: &GpuDevice<D>, flags: ur_queue_flags_t) -> Result<GpuQueue<D>> {
        let stream = device.while_current(|| Stream::new(device.driver))?;
        Ok(GpuQueue::new(*device, stream, flags.contains(ur_queue_flags_t::PROFILING_ENABLE)))
    }

    unsafe fn adopt_queue(
        &self,
        queue: Foreign,
        device: &GpuDevice<D>,
    ) -> Result<(GpuQueue<D>, ur_queue_flags_t)> {
        Ok((
            GpuQueue::new(*device, Stream::adopt(device.driver, queue), false),
            ur_queue_flags_t(0),
        ))
    }

    /// The driver's events belong to no command: each is a marker.
    unsafe fn adopt_event(&self, event: Foreign) -> Result<(GpuEvent<D>, ur_command_t)> {
        let (device, end) = (self.first(), Event::adopt(self.first().driver, event));
        Ok((GpuEvent { device, end, profile: None }, ur_command_t::EVENTS_WAIT))
    }

    /// For several devices it is managed memory, which the driver moves to whichever uses it.
    unsafe fn buffer(
        &self,
        _: ur_mem_flags_t,
        size: usize,
        host: Option<HostData>,
    ) -> Result<GpuMemory<D>> {
        let kind = if self.devices.len() > 1 { UsmKind::Shared } else { UsmKind::Device };
        // SAFETY: the caller vouches for the host's data.
        unsafe { Buffer::new(self.first(), kind, size, host.map(|host| host.pointer)) }
            .map(GpuMemory::Buffer)
    }

    unsafe fn adopt_buffer(&self, buffer: Foreign) -> Result<(GpuMemory<D>, usize)> {
        Buffer::adopt(self.first(), buffer).map(|(buffer, size)| (GpuMemory::Buffer(buffer), size))
    }

    unsafe fn image(
        &self,
        _: ur_mem_flags_t,
        image: &Image,
        host: Option<HostData>,
    ) -> Result<GpuMemory<D>> {
        // SAFETY: the caller vouches for the host's data.
        unsafe { GpuMemory::new_image(self.first(), image, host) }
    }

    fn sampler(&self, settings: Sampling) -> Result<Sampler> {
        Ok(settings.into())
    }

    fn allocate(
        &self,
        kind: UsmKind,
        device: &GpuDevice<D>,
        size: usize,
        alignment: usize,
    ) -> Result<Allocation<D>> {
        Allocation::aligned(*device, kind, size, alignment)
    }

    fn program_from_il(&self, _: &[u8]) -> Result<GpuProgram<D>> {
        Err(Error::new(Code::ERROR_COMPILER_NOT_AVAILABLE, "the driver takes binaries, and no IL"))
    }

    fn program_from_binaries(&self, binaries: &[(&GpuDevice<D>, &[u8])]) -> Result<GpuProgram<D>> {
        Ok(GpuProgram::new(binaries.iter().map(|&(device, binary)| (*device, binary.to_vec()))))
    }

    fn link(&self, programs: &[&GpuProgram<D>], options: &CStr) -> Result<GpuProgram<D>> {
        GpuProgram::link(programs, options)
    }

    unsafe fn adopt_program(&self, program: Foreign) -> Result<GpuProgram<D>> {
        match self.devices[..] {
            [device] => Ok(GpuProgram::adopt(device, program)),
            _ => unsupported("a module is one device's, and the context has several"),
        }
    }

    fn granularity(&self, device: &GpuDevice<D>, _: usize) -> Result<(usize, usize)> {
        device.while_current(|| device.driver.virtual_memory()?.granularity(device.handle))
    }

    fn physical(&self, device: &GpuDevice<D>, size: usize) -> Result<Physical> {
        // Otherwise it would take all that there is, page by page, before it fails.
        if size > device.free_memory()? {
            return Err(Error::new(
                Code::ERROR_OUT_OF_RESOURCES,
                "the device has less memory free",
            ));
        }
        device.while_current(|| Physical::new(device.driver.virtual_memory()?, device.handle, size))
    }

    fn reserve(&self, hint: *const c_void, size: usize) -> Result<*mut c_void> {
        let (device, page) = (self.first(), self.granularity(&self.first(), size)?.0);
        // The driver refuses a hint that is not aligned.
        let hint = hint as usize / page * page;
        let start = device.while_current(|| device.driver.virtual_memory()?.reserve(hint, size))?;
        Ok(start as *mut c_void)
    }

    unsafe fn change(
        &self,
        start: *const c_void,
        size: usize,
        change: Change<'_, Physical>,
    ) -> Result<()> {
        let devices: Vec<_> = self.devices.iter().map(|device| device.handle).collect();
        let calls = self.first().driver.virtual_memory()?;
        // SAFETY: the caller vouches for the range.
        self.first()
            .while_current(|| unsafe { calls.change(&devices, start as usize, size, change) })
    }
}
