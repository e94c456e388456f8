//! Contexts. All memory is the process's, so one only remembers its devices.

use std::{
    ffi::{CStr, c_void},
    marker::PhantomData,
};

use urcts_adapter_core::*;
use urcts_api::*;

use crate::{
    device::HostDevice,
    event::HostEvent,
    image::Pixels,
    kernel::HostKernel,
    memory::{Block, HostMemory, Region},
    native::Shared,
    program::{self, HostProgram, Imports},
    queue::{HostQueue, Worker},
    sharing::Shareable,
    virtual_memory::{self, Pages},
};

/// A context on devices of the type `D`, of which it needs only their native handles and their
/// numbers of compute units. So a test can run commands on devices of its own making.
pub struct HostContext<D = HostDevice>(Shared<Vec<ur_native_handle_t>>, PhantomData<D>);

impl<D: Device> Native for HostContext<D> {
    fn native(&self) -> Option<ur_native_handle_t> {
        self.0.native()
    }
}

impl<D: Device> Context for HostContext<D> {
    type Device = D;
    type Queue = HostQueue;
    type Event = HostEvent;
    type Memory = HostMemory;
    type Usm = Shareable;
    type Sampler = Shared<Sampling>;
    type Program = HostProgram;
    type Kernel = HostKernel;
    type Physical = Pages;

    unsafe fn new(devices: &[&D]) -> Result<Self> {
        Ok(Self(
            Shared::new(devices.iter().filter_map(|device| device.native()).collect()),
            PhantomData,
        ))
    }

    unsafe fn adopt(context: Foreign, _: &[&D]) -> Result<(Self, Vec<ur_native_handle_t>)> {
        let devices = Shared::<Vec<_>>::adopt(context)?;
        Ok((Self(devices.clone(), PhantomData), devices.to_vec()))
    }

    fn queue(&self, device: &D, flags: ur_queue_flags_t) -> Result<HostQueue> {
        let threads = match device.info(ur_device_info_t::MAX_COMPUTE_UNITS)? {
            Some(Answer::Unsigned(units)) => units as usize,
            _ => 1,
        };
        Worker::start(threads, flags).map(Shared::new)
    }

    unsafe fn adopt_queue(&self, queue: Foreign, _: &D) -> Result<(HostQueue, ur_queue_flags_t)> {
        HostQueue::adopt(queue).map(|queue| (queue.clone(), queue.flags))
    }

    /// Only the core knows what a command was, and to a waiter any event is a marker.
    unsafe fn adopt_event(&self, event: Foreign) -> Result<(HostEvent, ur_command_t)> {
        Ok((HostEvent::adopt(event)?, ur_command_t::EVENTS_WAIT))
    }

    unsafe fn buffer(
        &self,
        flags: ur_mem_flags_t,
        size: usize,
        host: Option<HostData>,
    ) -> Result<HostMemory> {
        // SAFETY: a buffer is one row, and the caller vouches for its host memory.
        unsafe { Region::create(flags, [size, 1, 1], None, host) }
    }

    unsafe fn adopt_buffer(&self, buffer: Foreign) -> Result<(HostMemory, usize)> {
        HostMemory::adopt(buffer).map(|buffer| (buffer.clone(), buffer.rows.slice_pitch))
    }

    unsafe fn image(
        &self,
        flags: ur_mem_flags_t,
        image: &Image,
        host: Option<HostData>,
    ) -> Result<HostMemory> {
        let ([width, rows, slices], pixels) = (image.extent, Some(Pixels::new(image)?));
        // SAFETY: the caller vouches for the host memory.
        unsafe { Region::create(flags, [width * image.pixel, rows, slices], pixels, host) }
    }

    unsafe fn adopt_image(&self, image: Foreign, _: &Image) -> Result<HostMemory> {
        HostMemory::adopt(image)
    }

    fn sampler(&self, settings: Sampling) -> Result<Self::Sampler> {
        Ok(Shared::new(settings))
    }

    unsafe fn adopt_sampler(&self, sampler: Foreign) -> Result<(Self::Sampler, Sampling)> {
        Self::Sampler::adopt(sampler).map(|sampler| (sampler.clone(), *sampler))
    }

    fn allocate(&self, kind: UsmKind, _: &D, size: usize, alignment: usize) -> Result<Shareable> {
        if alignment > Block::ALIGNMENT {
            return Err(Error::new(
                ur_result_t::ERROR_INVALID_VALUE,
                "the alignment exceeds the widest type",
            ));
        }
        let unit =
            if kind == UsmKind::Device { virtual_memory::page_size() } else { Block::ALIGNMENT };
        Block::in_units(size, unit).map(Shareable::new)
    }

    fn program_from_il(&self, il: &[u8]) -> Result<HostProgram> {
        program::from_il(il)
    }

    /// Every device runs the same binary, so the first serves for all.
    fn program_from_binaries(&self, binaries: &[(&D, &[u8])]) -> Result<HostProgram> {
        let programs = binaries.iter().map(|(_, binary)| program::from_binary(binary));
        Ok(programs.collect::<Result<Vec<_>>>()?.swap_remove(0))
    }

    fn link(&self, programs: &[&HostProgram], options: &CStr) -> Result<HostProgram> {
        program::link(programs, options, Imports::Resolved)
    }

    fn link_unresolved(&self, programs: &[&HostProgram], options: &CStr) -> Result<HostProgram> {
        program::link(programs, options, Imports::MayStayOpen)
    }

    fn link_dynamically(&self, programs: &[&HostProgram]) -> Result<()> {
        program::link_dynamically(programs)
    }

    unsafe fn adopt_program(&self, program: Foreign) -> Result<HostProgram> {
        HostProgram::adopt(program)
    }

    fn bindless(&self) -> Option<&dyn Bindless<Self>> {
        Some(self)
    }

    fn sharing(&self) -> Option<&dyn Sharing<Self>> {
        Some(self)
    }

    fn granularity(&self, _: &D, _: usize) -> Result<(usize, usize)> {
        Ok((virtual_memory::page_size(), virtual_memory::page_size()))
    }

    fn physical(&self, _: &D, size: usize) -> Result<Pages> {
        Pages::new(size)
    }

    fn reserve(&self, hint: *const c_void, size: usize) -> Result<*mut c_void> {
        virtual_memory::reserve(hint, size)
    }

    unsafe fn change(
        &self,
        start: *const c_void,
        size: usize,
        change: Change<'_, Pages>,
    ) -> Result<()> {
        // SAFETY: this method's contract is that function's.
        unsafe { virtual_memory::change(start.cast_mut(), size, change) }
    }
}
