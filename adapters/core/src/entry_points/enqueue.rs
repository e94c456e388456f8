//! The enqueueing entry points. Each checks its bounds and comes down to one [`Command`].

use super::*;
use urcts_api::ur_command_t as Kind;

use crate::{
    layout::{Layout, extent, origin},
    lock,
    memory::Map,
    staging::Staging,
};

fn submit<B: Backend>(
    queue: QueueHandle<'_>,
    command: Command<'_, B::Context>,
    order: Order<'_>,
) -> Result<()> {
    let command = match command {
        Command::Copy { size: 0, .. } | Command::Fill { size: 0, .. } => Command::Marker,
        command => command,
    };
    // SAFETY: a pointer in a command of this file is the application's, which the spec has it keep
    // good until the command completes, or is to staging memory that the order holds.
    unsafe { QueueObject::<B>::of(queue).submit(command, order) }
}

fn host<'a, C: Context>(pointer: *const c_void) -> Place<'a, C> {
    Place::Pointer(pointer.cast_mut().cast())
}

/// A range of USM, or of host memory.
fn usm<'a, B: Backend>(
    queue: QueueHandle<'_>,
    pointer: *const c_void,
    size: usize,
) -> Result<Place<'a, B::Context>> {
    QueueObject::<B>::of(queue).context.within_allocation(pointer, size).map(|()| host(pointer))
}

/// Rows of USM. The spec bounds them by whole pitches.
fn usm_rows<'a, B: Backend>(
    queue: QueueHandle<'_>,
    pointer: *const c_void,
    pitch: usize,
    extent: [usize; 3],
) -> Result<Strided<'a, B::Context>> {
    let layout = Layout::new([0; 3], extent, pitch, 0)?;
    usm::<B>(queue, pointer, layout.slice_pitch).map(|_| layout.at(pointer))
}

/// # Safety
/// `pattern` has `length` bytes.
unsafe fn fill<B: Backend>(
    queue: QueueHandle<'_>,
    to: Place<'_, B::Context>,
    pattern: *const c_void,
    length: usize,
    size: usize,
    order: Order<'_>,
) -> Result<()> {
    // SAFETY: the caller vouches for the pattern.
    let pattern = unsafe { entry::slice(pattern.cast(), length) };
    let aligned = match to {
        Place::Buffer(_, offset) => offset,
        Place::Pointer(pointer) => pointer as usize,
    }
    .is_multiple_of(length);
    if aligned && QueueObject::<B>::of(queue).driver.fills(length) {
        return submit::<B>(queue, Command::Fill { to, pattern, size }, order);
    }
    let staging = Staging::repeating(pattern, size)?;
    submit::<B>(
        queue,
        Command::Copy { to, from: Place::Pointer(staging.pointer()), size },
        order.holding(staging),
    )
}

/// A range of a global variable.
fn variable<'a, B: Backend>(
    queue: QueueHandle<'_>,
    program: ProgramHandle<'_>,
    name: &CStr,
    offset: usize,
    count: usize,
) -> Result<Place<'a, B::Context>> {
    let queue = QueueObject::<B>::of(queue);
    queue.context.require(ur_device_info_t::GLOBAL_VARIABLE_SUPPORT)?;
    let (start, size) =
        ProgramObject::<B>::of(program).driver.variable(&queue.device.driver, name)?;
    offset.checked_add(count).filter(|&end| end <= size).ok_or(Code::ERROR_INVALID_VALUE)?;
    Ok(host(start.wrapping_byte_add(offset)))
}

impl<B: Backend, const CHECKS: bool> EnqueueEntryPoints for Adapter<B, CHECKS> {
    unsafe fn urEnqueueEventsWait(
        queue: QueueHandle<'_>,
        _: u32,
        after: WaitList<'_>,
        event: EventOut<'_>,
    ) -> Result<()> {
        submit::<B>(queue, Command::Marker, Order::new(Kind::EVENTS_WAIT, after, event))
    }

    unsafe fn urEnqueueEventsWaitWithBarrier(
        queue: QueueHandle<'_>,
        _: u32,
        after: WaitList<'_>,
        event: EventOut<'_>,
    ) -> Result<()> {
        submit::<B>(
            queue,
            Command::Barrier,
            Order::new(Kind::EVENTS_WAIT_WITH_BARRIER, after, event),
        )
    }

    unsafe fn urEnqueueMemBufferRead(
        queue: QueueHandle<'_>,
        buffer: MemoryHandle<'_>,
        blocking: bool,
        offset: usize,
        size: usize,
        to: *mut c_void,
        _: u32,
        after: WaitList<'_>,
        event: EventOut<'_>,
    ) -> Result<()> {
        let buffer = MemoryObject::<B>::of(buffer);
        let order = Order::new(Kind::MEM_BUFFER_READ, after, event)
            .blocking(blocking)
            .holding(buffer.share());
        submit::<B>(
            queue,
            Command::Copy { to: host(to), from: buffer.range(offset, size)?, size },
            order,
        )
    }

    unsafe fn urEnqueueMemBufferWrite(
        queue: QueueHandle<'_>,
        buffer: MemoryHandle<'_>,
        blocking: bool,
        offset: usize,
        size: usize,
        from: *const c_void,
        _: u32,
        after: WaitList<'_>,
        event: EventOut<'_>,
    ) -> Result<()> {
        let buffer = MemoryObject::<B>::of(buffer);
        let order = Order::new(Kind::MEM_BUFFER_WRITE, after, event)
            .blocking(blocking)
            .holding(buffer.share());
        submit::<B>(
            queue,
            Command::Copy { to: buffer.range(offset, size)?, from: host(from), size },
            order,
        )
    }

    unsafe fn urEnqueueMemBufferCopy(
        queue: QueueHandle<'_>,
        from: MemoryHandle<'_>,
        to: MemoryHandle<'_>,
        from_offset: usize,
        to_offset: usize,
        size: usize,
        _: u32,
        after: WaitList<'_>,
        event: EventOut<'_>,
    ) -> Result<()> {
        let (from, to) = (MemoryObject::<B>::of(from), MemoryObject::<B>::of(to));
        let order = Order::new(Kind::MEM_BUFFER_COPY, after, event)
            .holding(from.share())
            .holding(to.share());
        submit::<B>(
            queue,
            Command::Copy {
                to: to.range(to_offset, size)?,
                from: from.range(from_offset, size)?,
                size,
            },
            order,
        )
    }

    unsafe fn urEnqueueMemBufferReadRect(
        queue: QueueHandle<'_>,
        buffer: MemoryHandle<'_>,
        blocking: bool,
        buffer_origin: ur_rect_offset_t,
        host_origin: ur_rect_offset_t,
        region: ur_rect_region_t,
        buffer_row: usize,
        buffer_slice: usize,
        host_row: usize,
        host_slice: usize,
        to: *mut c_void,
        _: u32,
        after: WaitList<'_>,
        event: EventOut<'_>,
    ) -> Result<()> {
        let (buffer, extent) = (MemoryObject::<B>::of(buffer), extent(region));
        let from = buffer.strided(Layout::new(
            origin(buffer_origin),
            extent,
            buffer_row,
            buffer_slice,
        )?)?;
        let to = Layout::new(origin(host_origin), extent, host_row, host_slice)?.at(to);
        let order = Order::new(Kind::MEM_BUFFER_READ_RECT, after, event).blocking(blocking);
        submit::<B>(queue, Command::CopyBox { to, from, extent }, order.holding(buffer.share()))
    }

    unsafe fn urEnqueueMemBufferWriteRect(
        queue: QueueHandle<'_>,
        buffer: MemoryHandle<'_>,
        blocking: bool,
        buffer_origin: ur_rect_offset_t,
        host_origin: ur_rect_offset_t,
        region: ur_rect_region_t,
        buffer_row: usize,
        buffer_slice: usize,
        host_row: usize,
        host_slice: usize,
        from: *mut c_void,
        _: u32,
        after: WaitList<'_>,
        event: EventOut<'_>,
    ) -> Result<()> {
        let (buffer, extent) = (MemoryObject::<B>::of(buffer), extent(region));
        let to = buffer.strided(Layout::new(
            origin(buffer_origin),
            extent,
            buffer_row,
            buffer_slice,
        )?)?;
        let from = Layout::new(origin(host_origin), extent, host_row, host_slice)?.at(from);
        let order = Order::new(Kind::MEM_BUFFER_WRITE_RECT, after, event).blocking(blocking);
        submit::<B>(queue, Command::CopyBox { to, from, extent }, order.holding(buffer.share()))
    }

    unsafe fn urEnqueueMemBufferCopyRect(
        queue: QueueHandle<'_>,
        from: MemoryHandle<'_>,
        to: MemoryHandle<'_>,
        from_origin: ur_rect_offset_t,
        to_origin: ur_rect_offset_t,
        region: ur_rect_region_t,
        from_row: usize,
        from_slice: usize,
        to_row: usize,
        to_slice: usize,
        _: u32,
        after: WaitList<'_>,
        event: EventOut<'_>,
    ) -> Result<()> {
        let (from, to, extent) =
            (MemoryObject::<B>::of(from), MemoryObject::<B>::of(to), extent(region));
        let order = Order::new(Kind::MEM_BUFFER_COPY_RECT, after, event)
            .holding(from.share())
            .holding(to.share());
        let from = from.strided(Layout::new(origin(from_origin), extent, from_row, from_slice)?)?;
        let to = to.strided(Layout::new(origin(to_origin), extent, to_row, to_slice)?)?;
        submit::<B>(queue, Command::CopyBox { to, from, extent }, order)
    }

    unsafe fn urEnqueueMemBufferFill(
        queue: QueueHandle<'_>,
        buffer: MemoryHandle<'_>,
        pattern: *const c_void,
        length: usize,
        offset: usize,
        size: usize,
        _: u32,
        after: WaitList<'_>,
        event: EventOut<'_>,
    ) -> Result<()> {
        let buffer = MemoryObject::<B>::of(buffer);
        let order = Order::new(Kind::MEM_BUFFER_FILL, after, event).holding(buffer.share());
        // SAFETY: the spec has the pattern hold its size.
        unsafe { fill::<B>(queue, buffer.range(offset, size)?, pattern, length, size, order) }
    }

    unsafe fn urEnqueueMemImageRead(
        queue: QueueHandle<'_>,
        image: MemoryHandle<'_>,
        blocking: bool,
        at: ur_rect_offset_t,
        region: ur_rect_region_t,
        row_pitch: usize,
        slice_pitch: usize,
        to: *mut c_void,
        _: u32,
        after: WaitList<'_>,
        event: EventOut<'_>,
    ) -> Result<()> {
        let (image, extent) = (MemoryObject::<B>::of(image), extent(region));
        let from = image.pixel(origin(at), extent)?;
        let to = from.description.host_layout(extent, row_pitch, slice_pitch)?.at(to);
        let order = Order::new(Kind::MEM_IMAGE_READ, after, event).blocking(blocking);
        submit::<B>(queue, Command::ReadImage { to, from, extent }, order.holding(image.share()))
    }

    unsafe fn urEnqueueMemImageWrite(
        queue: QueueHandle<'_>,
        image: MemoryHandle<'_>,
        blocking: bool,
        at: ur_rect_offset_t,
        region: ur_rect_region_t,
        row_pitch: usize,
        slice_pitch: usize,
        from: *mut c_void,
        _: u32,
        after: WaitList<'_>,
        event: EventOut<'_>,
    ) -> Result<()> {
        let (image, extent) = (MemoryObject::<B>::of(image), extent(region));
        let to = image.pixel(origin(at), extent)?;
        let from = to.description.host_layout(extent, row_pitch, slice_pitch)?.at(from);
        let order = Order::new(Kind::MEM_IMAGE_WRITE, after, event).blocking(blocking);
        submit::<B>(queue, Command::WriteImage { to, from, extent }, order.holding(image.share()))
    }

    unsafe fn urEnqueueMemImageCopy(
        queue: QueueHandle<'_>,
        from: MemoryHandle<'_>,
        to: MemoryHandle<'_>,
        from_origin: ur_rect_offset_t,
        to_origin: ur_rect_offset_t,
        region: ur_rect_region_t,
        _: u32,
        after: WaitList<'_>,
        event: EventOut<'_>,
    ) -> Result<()> {
        let (from, to, extent) =
            (MemoryObject::<B>::of(from), MemoryObject::<B>::of(to), extent(region));
        let order = Order::new(Kind::MEM_IMAGE_COPY, after, event)
            .holding(from.share())
            .holding(to.share());
        let (from, to) =
            (from.pixel(origin(from_origin), extent)?, to.pixel(origin(to_origin), extent)?);
        if from.description.pixel != to.description.pixel {
            return Err(Error::new(
                Code::ERROR_INVALID_IMAGE_FORMAT_DESCRIPTOR,
                "the images' pixels differ in size",
            ));
        }
        submit::<B>(queue, Command::CopyImage { to, from, extent }, order)
    }

    unsafe fn urEnqueueMemBufferMap(
        queue: QueueHandle<'_>,
        buffer: MemoryHandle<'_>,
        blocking: bool,
        flags: ur_map_flags_t,
        offset: usize,
        size: usize,
        _: u32,
        after: WaitList<'_>,
        event: EventOut<'_>,
        out: Out<'_, *mut c_void>,
    ) -> Result<()> {
        let buffer = MemoryObject::<B>::of(buffer);
        let from = buffer.range(offset, size)?;
        let home = buffer.home(&QueueObject::<B>::of(queue).device.driver);
        let staging = home.is_none().then(|| Staging::new(size.max(1))).transpose()?;
        let pointer = staging
            .as_ref()
            .map_or(home.unwrap_or(0) + offset, |staging| staging.pointer() as usize);
        let mut order = Order::new(Kind::MEM_BUFFER_MAP, after, event)
            .blocking(blocking)
            .holding(buffer.share());
        order.held.extend(staging.clone().map(|staging| staging as _));
        let command = match flags.contains(ur_map_flags_t::WRITE_INVALIDATE_REGION) {
            true => Command::Marker,
            false => Command::Copy { to: Place::Pointer(pointer as *mut u8), from, size },
        };
        submit::<B>(queue, command, order)?;
        lock(&buffer.maps).push(Map {
            pointer,
            offset,
            size,
            written: flags != ur_map_flags_t::READ,
            staging,
        });
        out.set(pointer as *mut c_void);
        Ok(())
    }

    unsafe fn urEnqueueMemUnmap(
        queue: QueueHandle<'_>,
        buffer: MemoryHandle<'_>,
        pointer: *mut c_void,
        _: u32,
        after: WaitList<'_>,
        event: EventOut<'_>,
    ) -> Result<()> {
        let buffer = MemoryObject::<B>::of(buffer);
        let map = lock(&buffer.maps).extract_if(.., |map| map.pointer == pointer as usize).next();
        let map = map.ok_or_else(|| {
            Error::new(Code::ERROR_INVALID_VALUE, "the buffer is not mapped there")
        })?;
        let mut order = Order::new(Kind::MEM_UNMAP, after, event).holding(buffer.share());
        order.held.extend(map.staging.clone().map(|staging| staging as _));
        let size = if map.written { map.size } else { 0 };
        let command =
            Command::Copy { to: buffer.range(map.offset, size)?, from: host(pointer), size };
        submit::<B>(queue, command, order).inspect_err(|_| lock(&buffer.maps).push(map))
    }

    unsafe fn urEnqueueUSMFill(
        queue: QueueHandle<'_>,
        to: *mut c_void,
        length: usize,
        pattern: *const c_void,
        size: usize,
        _: u32,
        after: WaitList<'_>,
        event: EventOut<'_>,
    ) -> Result<()> {
        let order = Order::new(Kind::USM_FILL, after, event);
        // SAFETY: the spec has the pattern hold its size.
        unsafe { fill::<B>(queue, usm::<B>(queue, to, size)?, pattern, length, size, order) }
    }

    unsafe fn urEnqueueUSMMemcpy(
        queue: QueueHandle<'_>,
        blocking: bool,
        to: *mut c_void,
        from: *const c_void,
        size: usize,
        _: u32,
        after: WaitList<'_>,
        event: EventOut<'_>,
    ) -> Result<()> {
        let command = Command::Copy {
            to: usm::<B>(queue, to, size)?,
            from: usm::<B>(queue, from, size)?,
            size,
        };
        submit::<B>(queue, command, Order::new(Kind::USM_MEMCPY, after, event).blocking(blocking))
    }

    unsafe fn urEnqueueUSMPrefetch(
        queue: QueueHandle<'_>,
        start: *const c_void,
        size: usize,
        flags: ur_usm_migration_flags_t,
        _: u32,
        after: WaitList<'_>,
        event: EventOut<'_>,
    ) -> Result<()> {
        usm::<B>(queue, start, size)?;
        submit::<B>(
            queue,
            Command::Prefetch { start, size, flags },
            Order::new(Kind::USM_PREFETCH, after, event),
        )
    }

    unsafe fn urEnqueueUSMAdvise(
        queue: QueueHandle<'_>,
        start: *const c_void,
        size: usize,
        advice: ur_usm_advice_flags_t,
        event: EventOut<'_>,
    ) -> Result<()> {
        usm::<B>(queue, start, size)?;
        submit::<B>(
            queue,
            Command::Advise { start, size, advice },
            Order::new(Kind::USM_ADVISE, &[], event),
        )
    }

    unsafe fn urEnqueueUSMFill2D(
        queue: QueueHandle<'_>,
        to: *mut c_void,
        pitch: usize,
        length: usize,
        pattern: *const c_void,
        width: usize,
        height: usize,
        _: u32,
        after: WaitList<'_>,
        event: EventOut<'_>,
    ) -> Result<()> {
        let extent = [width, height, 1];
        let (to, packed) =
            (usm_rows::<B>(queue, to, pitch, extent)?, Layout::new([0; 3], extent, 0, 0)?);
        // SAFETY: the spec has the pattern hold its size.
        let staging =
            Staging::repeating(unsafe { entry::slice(pattern.cast(), length) }, packed.span)?;
        let command = Command::CopyBox { to, from: packed.at(staging.pointer().cast()), extent };
        submit::<B>(queue, command, Order::new(Kind::USM_FILL_2D, after, event).holding(staging))
    }

    unsafe fn urEnqueueUSMMemcpy2D(
        queue: QueueHandle<'_>,
        blocking: bool,
        to: *mut c_void,
        to_pitch: usize,
        from: *const c_void,
        from_pitch: usize,
        width: usize,
        height: usize,
        _: u32,
        after: WaitList<'_>,
        event: EventOut<'_>,
    ) -> Result<()> {
        let extent = [width, height, 1];
        let (to, from) = (
            usm_rows::<B>(queue, to, to_pitch, extent)?,
            usm_rows::<B>(queue, from, from_pitch, extent)?,
        );
        let command =
            if width == 0 { Command::Marker } else { Command::CopyBox { to, from, extent } };
        submit::<B>(
            queue,
            command,
            Order::new(Kind::USM_MEMCPY_2D, after, event).blocking(blocking),
        )
    }

    unsafe fn urEnqueueDeviceGlobalVariableWrite(
        queue: QueueHandle<'_>,
        program: ProgramHandle<'_>,
        name: &CStr,
        blocking: bool,
        size: usize,
        offset: usize,
        from: *const c_void,
        _: u32,
        after: WaitList<'_>,
        event: EventOut<'_>,
    ) -> Result<()> {
        let command = Command::Copy {
            to: variable::<B>(queue, program, name, offset, size)?,
            from: host(from),
            size,
        };
        let order = Order::new(Kind::DEVICE_GLOBAL_VARIABLE_WRITE, after, event).blocking(blocking);
        submit::<B>(queue, command, order.holding(ProgramObject::<B>::of(program).share()))
    }

    unsafe fn urEnqueueDeviceGlobalVariableRead(
        queue: QueueHandle<'_>,
        program: ProgramHandle<'_>,
        name: &CStr,
        blocking: bool,
        size: usize,
        offset: usize,
        to: *mut c_void,
        _: u32,
        after: WaitList<'_>,
        event: EventOut<'_>,
    ) -> Result<()> {
        let command = Command::Copy {
            to: host(to),
            from: variable::<B>(queue, program, name, offset, size)?,
            size,
        };
        let order = Order::new(Kind::DEVICE_GLOBAL_VARIABLE_READ, after, event).blocking(blocking);
        submit::<B>(queue, command, order.holding(ProgramObject::<B>::of(program).share()))
    }
}
