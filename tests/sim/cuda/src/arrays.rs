//! Arrays, which are packed device memory behind a handle, and their surfaces.

use std::{ffi::c_uint, mem::MaybeUninit};

use crate::{
    context::current,
    copies::copy,
    handles::Table,
    memory::{Kind, Region},
    status::*,
};

#[derive(Clone, Copy)]
struct Array {
    start: usize,
    pixel: usize,
    /// In bytes, rows and slices.
    extent: [usize; 3],
}

static ARRAYS: Table<Array> = Table::new();
static SURFACES: Table<()> = Table::new();

/// A `CUDA_ARRAY3D_DESCRIPTOR`.
#[repr(C)]
struct Description {
    extent: [usize; 3],
    format: c_uint,
    channels: c_uint,
    flags: c_uint,
}

/// The start of a `CUDA_RESOURCE_DESC`.
#[repr(C)]
struct Resource {
    kind: c_uint,
    array: usize,
}

/// One side of a `CUDA_MEMCPY3D`.
#[repr(C)]
struct Side {
    origin: [usize; 3],
    level: usize,
    memory_type: c_uint,
    host: usize,
    device: usize,
    array: usize,
    reserved: usize,
    pitch: usize,
    height: usize,
}

#[repr(C)]
struct Volume {
    from: Side,
    to: Side,
    extent: [usize; 3],
}

impl Side {
    /// The start and the pitch of one slice of a box.
    fn rows(&self, extent: [usize; 3], slice: usize) -> Result<(usize, usize)> {
        const ARRAY: c_uint = 3;
        const UNIFIED: c_uint = 4;
        let [x, y, z] = self.origin;
        let (start, pitch, height) = match self.memory_type {
            UNIFIED => (self.device, self.pitch, self.height),
            ARRAY => {
                let array = ARRAYS.get(self.array)?;
                let fits = (0..3).all(|at| self.origin[at] + extent[at] <= array.extent[at]);
                require(fits && (x | extent[0]).is_multiple_of(array.pixel), INVALID_VALUE)?;
                (array.start, array.extent[0], array.extent[1])
            }
            _ => return Err(NOT_SUPPORTED),
        };
        Ok((start + ((z + slice) * height + y) * pitch + x, pitch))
    }
}

export! {
    fn cuArray3DCreate_v2(handle: Out<usize>, description: Option<&Description>) {
        const LAYERED: c_uint = 1;
        current()?;
        let &Description { extent: [width, height, depth], format, channels, flags } =
            description.ok_or(INVALID_VALUE)?;
        let channel = match format {
            1 | 8 => 1,
            2 | 9 | 16 => 2,
            3 | 10 | 32 => 4,
            _ => return Err(INVALID_VALUE),
        };
        let shaped = if flags & LAYERED != 0 { depth > 0 } else { height > 0 || depth == 0 };
        require(shaped && matches!(channels, 1 | 2 | 4), INVALID_VALUE)?;
        let (pixel, mut start) = (channel * channels as usize, MaybeUninit::uninit());
        let extent = [width * pixel, height.max(1), depth.max(1)];
        Region::create(Some(&mut start), Kind::Device, extent.iter().product(), 256)?;
        // SAFETY: the call above has written it.
        ARRAYS.create(handle, Array { start: unsafe { start.assume_init() }, pixel, extent })
    }

    fn cuArrayDestroy(array: usize) {
        Region::free(ARRAYS.get(array)?.start, &[Kind::Device])?;
        ARRAYS.destroy(array)
    }

    fn cuSurfObjectCreate(surface: Out<usize>, resource: Option<&Resource>) {
        ARRAYS.get(resource.filter(|it| it.kind == 0).ok_or(INVALID_VALUE)?.array)?;
        SURFACES.create(surface, ())
    }

    fn cuSurfObjectDestroy(surface: usize) {
        SURFACES.destroy(surface)
    }

    fn cuMemcpy3DAsync_v2(volume: Option<&Volume>, stream: usize) {
        let &Volume { ref from, ref to, extent } = volume.ok_or(INVALID_VALUE)?;
        (0..extent[2]).try_for_each(|slice| {
            copy(to.rows(extent, slice)?, from.rows(extent, slice)?, extent[0], extent[1], stream)
        })
    }
}
