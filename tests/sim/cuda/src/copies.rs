//! Copies and fills.
//!
//! Pageable memory gets the worst that the driver's documentation allows: a source is read during
//! the call, before earlier work is done, and for a destination the call blocks.

use std::{ffi::c_uint, ptr, slice};

use crate::{memory::Region, status::*, streams::Stream};

/// One side of a `CUDA_MEMCPY2D`.
#[repr(C)]
struct Side {
    x: usize,
    y: usize,
    memory_type: c_uint,
    host: usize,
    device: usize,
    array: usize,
    pitch: usize,
}

#[repr(C)]
struct Plane {
    from: Side,
    to: Side,
    width: usize,
    height: usize,
}

impl Side {
    /// Its start and its pitch.
    fn rows(&self) -> Result<(usize, usize)> {
        const UNIFIED: c_uint = 4;
        require(self.memory_type == UNIFIED, NOT_SUPPORTED)?;
        Ok((self.device + self.y * self.pitch + self.x, self.pitch))
    }
}

/// Each side is a start and a pitch.
pub fn copy(
    to: (usize, usize),
    from: (usize, usize),
    width: usize,
    height: usize,
    stream: usize,
) -> Result {
    let stream = Stream::of(stream)?;
    if width == 0 || height == 0 {
        return Ok(());
    }
    require(to.0 != 0 && from.0 != 0 && to.1.min(from.1) >= width, INVALID_VALUE)?;
    let span = |pitch| pitch * (height - 1) + width;
    let pageable = |(start, pitch)| Region::around(start, span(pitch)).map(|it| it.is_none());
    let (blocks, early) = (pageable(to)?, pageable(from)?);
    // SAFETY: the driver's caller gives these bytes.
    let early =
        early.then(|| unsafe { slice::from_raw_parts(from.0 as *const u8, span(from.1)) }.to_vec());
    stream.push(move || {
        let source = early.as_ref().map_or(from.0 as *const u8, |bytes| bytes.as_ptr());
        for row in 0..height {
            // SAFETY: the driver's caller keeps both sides until the copy is done.
            unsafe { ptr::copy(source.add(row * from.1), (to.0 + row * to.1) as *mut u8, width) };
        }
    });
    if blocks {
        stream.finish();
    }
    Ok(())
}

fn fill<T: Copy + Send + 'static>(start: usize, value: T, count: usize, stream: usize) -> Result {
    let region = Region::around(start, count.saturating_mul(size_of::<T>()))?;
    require(region.is_some() && start.is_multiple_of(size_of::<T>()), INVALID_VALUE)?;
    Stream::of(stream)?.push(move || {
        // SAFETY: the range is aligned and within an allocation, which outlasts the streams' work.
        let all = unsafe { slice::from_raw_parts_mut(start as *mut T, count) };
        // Doubling is quick even where nothing is optimised.
        all.first_mut().into_iter().for_each(|first| *first = value);
        let mut done = 1;
        while done < count {
            all.copy_within(..done.min(count - done), done);
            done *= 2;
        }
    });
    Ok(())
}

export! {
    fn cuMemcpyAsync(to: usize, from: usize, size: usize, stream: usize) {
        copy((to, size), (from, size), size, 1, stream)
    }

    fn cuMemcpy2DAsync_v2(plane: Option<&Plane>, stream: usize) {
        let plane = plane.ok_or(INVALID_VALUE)?;
        copy(plane.to.rows()?, plane.from.rows()?, plane.width, plane.height, stream)
    }

    fn cuMemsetD8Async(start: usize, value: u8, count: usize, stream: usize) {
        fill(start, value, count, stream)
    }

    fn cuMemsetD16Async(start: usize, value: u16, count: usize, stream: usize) {
        fill(start, value, count, stream)
    }

    fn cuMemsetD32Async(start: usize, value: u32, count: usize, stream: usize) {
        fill(start, value, count, stream)
    }
}
