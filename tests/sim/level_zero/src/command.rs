//! The commands that a list takes.

use std::ptr;

use crate::{
    abi::{entry_points, items, require},
    event::Event,
    image::Image,
    kernel::Kernel,
    list::{List, Order, Work},
    machine::Device,
    sys::*,
};

/// The address of a box's first byte, and the bytes from row to row and from slice to slice.
pub type Rows = [usize; 3];

fn copy(to: Rows, from: Rows, [bytes, rows, slices]: [usize; 3]) -> Work {
    let at =
        move |[start, row, slice]: Rows, index| start + index % rows * row + index / rows * slice;
    Box::new(move || {
        for index in 0..rows * slices {
            // SAFETY: Level Zero has the caller keep both boxes until the command completes.
            unsafe { ptr::copy(at(from, index) as *const u8, at(to, index) as *mut u8, bytes) };
        }
        Ok(())
    })
}

fn packed(start: usize, [bytes, rows, _]: [usize; 3]) -> Rows {
    [start, bytes, bytes * rows]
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
                $list.append(unsafe { Order::new(signal, count, waits) }, $body)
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
        Some(Box::new(move || {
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
        Some(copy(packed(to, extent), from, extent))
    }

    fn zeCommandListAppendImageCopyFromMemory(
        list,
        to: &Image,
        from: usize,
        region: Option<&ze_image_region_t>,
    ) {
        let (to, extent) = to.part(list.device, region)?;
        Some(copy(to, packed(from, extent), extent))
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
