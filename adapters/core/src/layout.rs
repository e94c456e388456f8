//! Boxes of bytes in pitched memory.

use std::ffi::c_void;

use urcts_api::{ur_rect_offset_t, ur_rect_region_t, ur_result_t as Code};

use crate::{Context, Place, Result, Strided};

/// A box within memory of some layout.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    /// Of its first byte.
    pub offset: usize,
    /// From its first byte to the end of its last.
    pub span: usize,
    pub row_pitch: usize,
    pub slice_pitch: usize,
}

pub(crate) fn extent(region: ur_rect_region_t) -> [usize; 3] {
    [region.width, region.height, region.depth].map(|size| size as usize)
}

pub(crate) fn origin(offset: ur_rect_offset_t) -> [usize; 3] {
    [offset.x, offset.y, offset.z].map(|at| at as usize)
}

impl Layout {
    /// A pitch of 0 means no gap. `extent` has no 0 in it.
    pub fn new(
        origin: [usize; 3],
        extent: [usize; 3],
        row_pitch: usize,
        slice_pitch: usize,
    ) -> Result<Self> {
        let lay_out = || {
            let row_pitch = if row_pitch == 0 { extent[0] } else { row_pitch };
            let slice_pitch =
                if slice_pitch == 0 { row_pitch.checked_mul(extent[1])? } else { slice_pitch };
            let at = |[x, y, z]: [usize; 3]| {
                z.checked_mul(slice_pitch)?.checked_add(y.checked_mul(row_pitch)?)?.checked_add(x)
            };
            let span = at([extent[0], extent[1] - 1, extent[2] - 1])?;
            (row_pitch >= extent[0]).then_some(Self {
                offset: at(origin)?,
                span,
                row_pitch,
                slice_pitch,
            })
        };
        Ok(lay_out().ok_or(Code::ERROR_INVALID_SIZE)?)
    }

    /// The box in the host memory or the USM at `pointer`.
    pub fn at<'a, C: Context>(self, pointer: *const c_void) -> Strided<'a, C> {
        self.starting(Place::Pointer(pointer.cast::<u8>().cast_mut().wrapping_add(self.offset)))
    }

    /// The box whose first byte is at `start`.
    pub fn starting<C: Context>(self, start: Place<'_, C>) -> Strided<'_, C> {
        Strided { start, row_pitch: self.row_pitch, slice_pitch: self.slice_pitch }
    }
}
