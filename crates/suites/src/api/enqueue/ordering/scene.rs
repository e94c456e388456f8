//! The memory that a command works on, set so that its result shows when it ran.

use std::{cell::Cell, ffi::c_void, ptr};

use urcts_target::{Fenced, Reply};

use crate::fixtures::{
    prelude::*,
    rig::{
        Event,
        host::{address, peek, placed, poke},
        image::Image,
    },
    script::{create_buffer, part_alignment, partition},
    work::{DATA, Delay, SIZE, STALE, Waits, fill, has_arrived, list},
};

/// An enqueue command. It moves [`SIZE`] bytes from what it reads, or else [`DATA`], to what it writes.
#[derive(Clone, Copy)]
pub struct Command {
    pub function: &'static str,
    pub kind: ur_command_t,
    pub reads: Memory,
    pub writes: Memory,
    pub enqueue: fn(&Scene<'_>, &Call<'_>) -> Step<Reply>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Memory {
    Nothing,
    Host,
    Buffer,
    /// A buffer with this kind of storage.
    BufferWith(ur_mem_flags_t),
    SubBuffer,
    Image,
    Usm(UsmKind),
    /// The host's view of the buffer on the command's other side.
    Mapping,
}

/// The arguments that commands have in common.
pub struct Call<'a> {
    pub queue: ur_queue_handle_t,
    pub blocking: bool,
    pub count: u32,
    pub waits: Option<Waits<'a>>,
    pub event: Option<&'a Out<ur_event_handle_t>>,
}

/// The pixels of an image of [`SIZE`] bytes.
pub const PIXELS: ur_rect_region_t = ur_rect_region_t { width: 8, height: 8, depth: 1 };
pub const ORIGIN: ur_rect_offset_t = ur_rect_offset_t { x: 0, y: 0, z: 0 };

/// One side of a command.
pub struct Operand<'a> {
    memory: Memory,
    host: Option<&'a Fenced>,
    /// Of a buffer or an image.
    pub handle: ur_mem_handle_t,
    /// Of host memory, USM or a mapping.
    pub pointer: Cell<*mut c_void>,
}

/// One use of a command.
pub struct Scene<'a> {
    pub rig: &'a Rig,
    command: &'a Command,
    pub from: Operand<'a>,
    pub to: Operand<'a>,
}

fn new_image(rig: &Rig) -> Step<ur_mem_handle_t> {
    let extent = [PIXELS.width as usize, PIXELS.height as usize, 1];
    Image { extent, ..Image::PLANE }.create(rig, ur_mem_flags_t::READ_WRITE)
}

impl<'a> Operand<'a> {
    fn new(rig: &'a Rig, memory: Memory, bytes: &[u8; SIZE]) -> Step<Self> {
        let host = (memory == Memory::Host).then(|| rig.host(bytes));
        let handle = match memory {
            Memory::Buffer => rig.new_buffer(SIZE)?,
            Memory::BufferWith(storage) => {
                let uses_ours = storage == ur_mem_flags_t::USE_HOST_POINTER;
                let host = uses_ours.then(|| placed(rig, bytes, 0));
                create_buffer(rig, ur_mem_flags_t::READ_WRITE | storage, SIZE, host)?
            }
            Memory::SubBuffer => {
                let origin = part_alignment(rig)?;
                partition(rig, rig.new_buffer(origin + SIZE)?, origin, SIZE)?
            }
            Memory::Image => new_image(rig)?,
            _ => ur_mem_handle_t::NULL,
        };
        let pointer = match memory {
            Memory::Usm(kind) => rig.new_usm(kind, SIZE)?.pointer,
            _ => host.map_or(ptr::null_mut(), |host| host.at(0)),
        };
        let place = Self { memory, host, handle, pointer: Cell::new(pointer) };
        place.overwrite(rig, rig.queue, bytes, &[])?;
        rig.finish().map(|()| place)
    }

    /// Enqueues a write, if this is the device's memory.
    fn overwrite(
        &self,
        rig: &Rig,
        queue: ur_queue_handle_t,
        bytes: &[u8; SIZE],
        after: Waits<'_>,
    ) -> Step<Option<Event>> {
        let (count, waits) = list(after);
        Ok(Some(match self.memory {
            Memory::Buffer | Memory::BufferWith(_) | Memory::SubBuffer => {
                fill(rig, queue, self.handle, bytes, after)?
            }
            Memory::Image => rig.event(|event| {
                let host = rig.host(bytes);
                rig.urEnqueueMemImageWrite(
                    queue,
                    self.handle,
                    false,
                    ORIGIN,
                    PIXELS,
                    0,
                    0,
                    host,
                    count,
                    waits,
                    event,
                )
            })?,
            Memory::Usm(_) => rig.event(|event| {
                rig.urEnqueueUSMFill(
                    queue,
                    self.pointer.get(),
                    4,
                    &bytes[..4],
                    SIZE,
                    count,
                    waits,
                    event,
                )
            })?,
            Memory::Nothing | Memory::Host | Memory::Mapping => return Ok(None),
        }))
    }
}

impl<'a> Scene<'a> {
    /// The command can run at once.
    pub fn ready(rig: &'a Rig, command: &'a Command) -> Step<Self> {
        Self::new(rig, command, &DATA)
    }

    /// The command gives the right result only if it runs after [`Self::prepare`].
    pub fn unprepared(rig: &'a Rig, command: &'a Command) -> Step<Self> {
        Self::new(rig, command, if command.reads == Memory::Host { &DATA } else { &STALE })
    }

    fn new(rig: &'a Rig, command: &'a Command, source: &[u8; SIZE]) -> Step<Self> {
        let from = Operand::new(rig, command.reads, source)?;
        let scene = Self { rig, command, from, to: Operand::new(rig, command.writes, &STALE)? };
        if command.reads == Memory::Mapping {
            let (buffer, flags, out) = (scene.to.handle, ur_map_flags_t::WRITE, Out::new());
            rig.urEnqueueMemBufferMap(
                rig.queue, buffer, true, flags, 0, SIZE, 0, Null, Null, &out,
            )?
            .ok()?;
            scene.from.pointer.set(address(&out, "ppRetMap")?);
            rig.finish()?;
            // SAFETY: the target has mapped this many bytes for writing, and no command is running.
            unsafe { poke(scene.from.pointer.get(), &DATA) };
        }
        Ok(scene)
    }

    /// Enqueues slow work, and then writes that give the command its input and spoil its output.
    /// Returns the event of the last.
    pub fn prepare(&self, delay: &Delay<'_>, queue: ur_queue_handle_t) -> Step<Event> {
        let mut last = delay.enqueue(queue)?;
        // No command may write a buffer while it is mapped.
        if self.command.reads != Memory::Mapping {
            for (place, bytes) in [(&self.from, &DATA), (&self.to, &STALE)] {
                last = place.overwrite(self.rig, queue, bytes, &[*last])?.unwrap_or(last);
            }
        }
        Ok(last)
    }

    /// Enqueues the command with no event.
    pub fn submit(&self, queue: ur_queue_handle_t, blocking: bool, waits: Waits<'_>) -> CaseResult {
        let (count, waits) = list(waits);
        (self.command.enqueue)(self, &Call { queue, blocking, count, waits, event: None })?.ok()
    }

    /// Enqueues the command, and returns its event.
    pub fn enqueue(
        &self,
        queue: ur_queue_handle_t,
        blocking: bool,
        waits: Waits<'_>,
    ) -> Step<Event> {
        let (count, waits) = list(waits);
        self.rig.event(|event| {
            (self.command.enqueue)(
                self,
                &Call { queue, blocking, count, waits, event: Some(event) },
            )
        })
    }

    /// Overwrites the host memory that the command reads, if there is any.
    pub fn spoil_host_source(&self) -> bool {
        let Some(host) = self.from.host else { return false };
        // SAFETY: it has this many bytes, in cells. A target that still reads them is at fault.
        unsafe { poke(host.at(0), &STALE) };
        true
    }

    /// The command must have written [`DATA`] by now; `message` says what it means if not. Device
    /// memory is read through the rig's own queue, so the command belongs in another.
    pub fn has_result(self, message: &str) -> CaseResult {
        let Self { rig, from, to, .. } = self;
        let (queue, host, pointer) =
            (rig.queue, to.host.unwrap_or_else(|| rig.blank(SIZE)), to.pointer.get());
        match to.memory {
            Memory::Nothing => return Ok(()),
            Memory::Host => {}
            Memory::Buffer | Memory::BufferWith(_) | Memory::SubBuffer => {
                return has_arrived(message, &rig.read_buffer(to.handle, SIZE)?);
            }
            Memory::Image => rig
                .urEnqueueMemImageRead(
                    queue, to.handle, true, ORIGIN, PIXELS, 0, 0, host, 0, Null, Null,
                )?
                .ok()?,
            Memory::Usm(_) => {
                rig.urEnqueueUSMMemcpy(queue, true, host, pointer, SIZE, 0, Null, Null)?.ok()?
            }
            Memory::Mapping => {
                // SAFETY: the target has mapped this many bytes, and has said that they are ready.
                let bytes = unsafe { peek(pointer, SIZE) };
                has_arrived(message, &bytes)?;
                return rig.urEnqueueMemUnmap(queue, from.handle, pointer, 0, Null, Null)?.ok();
            }
        }
        if to.memory != Memory::Host {
            rig.finish()?;
        }
        has_arrived(message, &host.checked_bytes()?)
    }
}
