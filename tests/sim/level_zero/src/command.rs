//! The commands that a list takes.

use std::{ffi::c_void, ptr, sync::Arc};

use crate::{
    abi::{Outcome, entry_points, items, require},
    engine::{Command, Work},
    event::{Event, timestamps},
    image::Image,
    kernel::Kernel,
    list::List,
    machine::{Device, MACHINE},
    sys::*,
};

/// The address of a box's first byte, and the bytes from row to row and from slice to slice.
pub type Rows = [usize; 3];

fn copy(to: Rows, from: Rows, [bytes, rows, slices]: [usize; 3]) -> Work {
    let at =
        move |[start, row, slice]: Rows, index| start + index % rows * row + index / rows * slice;
    Arc::new(move |_| {
        for index in 0..rows * slices {
            // SAFETY: Level Zero has the caller keep both boxes until the command completes.
            unsafe { ptr::copy(at(from, index) as *const u8, at(to, index) as *mut u8, bytes) };
        }
        Ok(())
    })
}

/// A pitch of 0 leaves no gap.
fn spaced(start: usize, [bytes, rows, _]: [usize; 3], row: u32, slice: u32) -> Rows {
    let row = if row == 0 { bytes } else { row as usize };
    [start, row, if slice == 0 { row * rows } else { slice as usize }]
}

/// A region with no depth is flat.
fn pitched(start: usize, region: &ze_copy_region_t, row: u32, slice: u32) -> (Rows, [usize; 3]) {
    let [x, y, z, row, slice] =
        [region.originX, region.originY, region.originZ, row, slice].map(|it| it as usize);
    let extent = [region.width, region.height, region.depth.max(1)].map(|it| it as usize);
    ([start + x + y * row + z * slice, row, slice], extent)
}

/// Defines functions with a list before these parameters and events after. Each gives its work.
macro_rules! commands {
    ($(fn $name:ident($list:ident $(, $parameter:ident: $type:ty)* $(,)?) $body:block)*) => {
        entry_points! {$(
            fn $name(
                $list: &List,
                $($parameter: $type,)*
                signal: Option<&Event>,
                count: u32,
                waits: *const &Event,
            ) {
                // SAFETY: Level Zero has the caller give that many events.
                let waits = unsafe { Event::slots(waits, count) };
                let work: Option<Work> = $body;
                // A barrier has no work. With events to wait for, it waits for no more than those.
                let (follows_all, precedes_all) = (work.is_none() && count == 0, work.is_none());
                let signal = signal.map(Event::slot);
                $list.append(Command { work, signal, waits, follows_all, precedes_all })
            }
        )*}
    };
}

commands! {
    fn zeCommandListAppendBarrier(list) {
        None
    }

    fn zeCommandListAppendMemoryCopy(list, to: usize, from: usize, size: usize) {
        Some(copy([to, 0, 0], [from, 0, 0], [size, 1, 1]))
    }

    fn zeCommandListAppendMemoryFill(
        list,
        to: usize,
        first: *const u8,
        length: usize,
        size: usize,
    ) {
        require(length.is_power_of_two(), ZE_RESULT_ERROR_INVALID_SIZE)?;
        // SAFETY: Level Zero has the caller give a pattern of that length.
        let pattern = unsafe { items(first, length) }.repeat((size / length).clamp(1, 1024));
        Some(Arc::new(move |_| {
            for done in (0..size).step_by(pattern.len()) {
                let bytes = pattern.len().min(size - done);
                // SAFETY: Level Zero has the caller keep the range until the command completes.
                unsafe { ptr::copy(pattern.as_ptr(), (to + done) as *mut u8, bytes) };
            }
            Ok(())
        }))
    }

    fn zeCommandListAppendMemoryCopyRegion(
        list,
        to: usize,
        into: &ze_copy_region_t,
        to_row: u32,
        to_slice: u32,
        from: usize,
        out_of: &ze_copy_region_t,
        from_row: u32,
        from_slice: u32,
    ) {
        let (to, extent) = pitched(to, into, to_row, to_slice);
        let (from, other) = pitched(from, out_of, from_row, from_slice);
        require(extent == other, ZE_RESULT_ERROR_INVALID_ARGUMENT)?;
        Some(copy(to, from, extent))
    }

    fn zeCommandListAppendImageCopyToMemory(
        list,
        to: usize,
        from: &Image,
        region: Option<&ze_image_region_t>,
    ) {
        let (from, extent) = from.part(list.device, region)?;
        Some(copy(spaced(to, extent, 0, 0), from, extent))
    }

    fn zeCommandListAppendImageCopyFromMemory(
        list,
        to: &Image,
        from: usize,
        region: Option<&ze_image_region_t>,
    ) {
        let (to, extent) = to.part(list.device, region)?;
        Some(copy(to, spaced(from, extent, 0, 0), extent))
    }

    fn zeCommandListAppendImageCopyToMemoryExt(
        list,
        to: usize,
        from: &Image,
        region: Option<&ze_image_region_t>,
        row: u32,
        slice: u32,
    ) {
        let (from, extent) = from.part(list.device, region)?;
        Some(copy(spaced(to, extent, row, slice), from, extent))
    }

    fn zeCommandListAppendImageCopyFromMemoryExt(
        list,
        to: &Image,
        from: usize,
        region: Option<&ze_image_region_t>,
        row: u32,
        slice: u32,
    ) {
        let (to, extent) = to.part(list.device, region)?;
        Some(copy(to, spaced(from, extent, row, slice), extent))
    }

    fn zeCommandListAppendImageCopyRegion(
        list,
        to: &Image,
        from: &Image,
        into: Option<&ze_image_region_t>,
        out_of: Option<&ze_image_region_t>,
    ) {
        let (to, extent) = to.part(list.device, into)?;
        let (from, other) = from.part(list.device, out_of)?;
        require(extent == other, ZE_RESULT_ERROR_INVALID_ARGUMENT)?;
        Some(copy(to, from, extent))
    }

    fn zeCommandListAppendLaunchKernel(list, kernel: &Kernel, groups: &ze_group_count_t) {
        Some(kernel.launch(list.device, groups)?)
    }

    fn zeCommandListAppendLaunchCooperativeKernel(list, kernel: &Kernel, groups: &ze_group_count_t) {
        Some(kernel.launch(list.device, groups)?)
    }

    fn zeCommandListAppendLaunchKernelWithArguments(
        list,
        kernel: &Kernel,
        groups: ze_group_count_t,
        size: ze_group_count_t,
        arguments: *const *const u8,
        _next: *const c_void,
    ) {
        // SAFETY: Level Zero has the caller give a pointer to each argument.
        unsafe { kernel.set_all(size, arguments) }?;
        Some(kernel.launch(list.device, &groups)?)
    }
}

/// Appends work that comes after every earlier command.
fn in_turn(list: &List, barrier: Command, work: impl Fn() + Send + Sync + 'static) -> Outcome {
    let work: Work = Arc::new(move |_| {
        work();
        Ok(())
    });
    list.append(Command { work: Some(work), ..barrier })
}

entry_points! {
    fn zeCommandListAppendSignalEvent(list: &List, event: &Event) {
        list.append(Command { precedes_all: false, ..Command::barrier(Some(event.slot()), Vec::new()) })
    }

    fn zeCommandListAppendWaitOnEvents(list: &List, count: u32, waits: *const &Event) {
        // SAFETY: Level Zero has the caller give that many events.
        let waits = unsafe { Event::slots(waits, count) };
        list.append(Command { follows_all: false, ..Command::barrier(None, waits) })
    }

    fn zeCommandListAppendEventReset(list: &List, event: &Event) {
        let slot = event.slot();
        slot.require_ordinary()?;
        in_turn(list, Command::barrier(None, Vec::new()), move || slot.current().set(None))
    }

    fn zeCommandListAppendWriteGlobalTimestamp(
        list: &List,
        to: usize,
        signal: Option<&Event>,
        count: u32,
        waits: *const &Event,
    ) {
        // SAFETY: Level Zero has the caller give that many events.
        let (waits, model) = (unsafe { Event::slots(waits, count) }, list.device.model);
        in_turn(list, Command::barrier(signal.map(Event::slot), waits), move || {
            // SAFETY: Level Zero has the caller keep the place until the command completes.
            unsafe { (to as *mut u64).write_unaligned(MACHINE.now(model).1) }
        })
    }

    fn zeCommandListAppendQueryKernelTimestamps(
        list: &List,
        asked: u32,
        events: *const &Event,
        to: usize,
        offsets: *const usize,
        signal: Option<&Event>,
        count: u32,
        waits: *const &Event,
    ) {
        // SAFETY: Level Zero has the caller give that many of each, or no offsets.
        let (events, offsets, waits) = unsafe {
            let offsets = items(offsets, asked as usize).to_vec();
            (Event::slots(events, asked), offsets, Event::slots(waits, count))
        };
        in_turn(list, Command::barrier(signal.map(Event::slot), waits), move || {
            for (index, event) in events.iter().enumerate() {
                let times = timestamps(event.current().times().unwrap_or_default());
                let at = to + offsets.get(index).copied().unwrap_or(index * size_of_val(&times));
                // SAFETY: Level Zero has the caller keep the place until the command completes.
                unsafe { (at as *mut ze_kernel_timestamp_result_t).write_unaligned(times) };
            }
        })
    }
}

// All memory is in one place, so hints have nothing to do.
entry_points! {
    fn zeCommandListAppendMemoryPrefetch(_list: &List, _start: usize, _size: usize) {
        Ok(())
    }

    fn zeCommandListAppendMemAdvise(
        _list: &List,
        _device: &Device,
        _start: usize,
        _size: usize,
        _advice: u32,
    ) {
        Ok(())
    }
}
