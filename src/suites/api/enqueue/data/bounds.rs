//! Commands that reach just past the end of their memory.

use super::usm::{require_fill_2d, require_memcpy_2d};
use crate::suites::{
    api::{
        prelude::*,
        usm::{info::allocation_info, kinds},
    },
    script::{At, Command, Place, Window, judge_overrun, refuses_overrun},
};

/// Allocators round this up, so a target that accepts an overrun does little harm.
const SIZE: usize = 1001;
const BUFFER: Place = Place::buffer(SIZE);
/// One byte short for the rectangle.
const RECTANGULAR: Place = Place::buffer(1003);
const HOST: Place = Place::Host(4 * SIZE);
const ROOMY: Place = Place::buffer(4 * SIZE);

/// Copies that overrun `places[short]`, by their size and by their offset.
fn copies(rig: &Rig, places: [Place; 2], short: usize) -> Verdict {
    [(0, SIZE + 1), (SIZE - 9, 10), (SIZE, 1)].into_iter().try_for_each(|(offset, size)| {
        let [from, to] = [0, 1].map(|place| At(place, if place == short { offset } else { 0 }));
        refuses_overrun(rig, &places, Command::Copy { from, to, size })
    })
}

/// A rectangle whose last byte is the first past `places[short]`.
fn rectangle(rig: &Rig, places: [Place; 2], short: usize) -> Verdict {
    let side =
        |place| Window::new(place, if place == short { [2, 1, 3] } else { [0; 3] }, [10, 240]);
    refuses_overrun(
        rig,
        &places,
        Command::CopyRect { from: side(0), to: side(1), region: [2, 4, 2] },
    )
}

/// `urEnqueueMemBufferRead`: A range that ends past the buffer gives `INVALID_SIZE`.
pub fn refuses_a_range_out_of_bounds(rig: &Rig) -> Verdict {
    copies(rig, [BUFFER, HOST], 0)
}

/// `urEnqueueMemBufferWrite`: A range that ends past the buffer gives `INVALID_SIZE`.
pub fn refuses_a_destination_out_of_bounds(rig: &Rig) -> Verdict {
    copies(rig, [HOST, BUFFER], 1)
}

/// `urEnqueueMemBufferCopy`: A range that ends past either buffer gives `INVALID_SIZE`.
pub fn refuses_either_range_out_of_bounds(rig: &Rig) -> Verdict {
    copies(rig, [BUFFER, ROOMY], 0)?;
    copies(rig, [ROOMY, BUFFER], 1)
}

/// `urEnqueueMemBufferReadRect`: A region that ends past the buffer gives `INVALID_SIZE`.
pub fn refuses_a_region_out_of_bounds(rig: &Rig) -> Verdict {
    rectangle(rig, [RECTANGULAR, HOST], 0)
}

/// `urEnqueueMemBufferWriteRect`: A region that ends past the buffer gives `INVALID_SIZE`.
pub fn refuses_a_destination_region_out_of_bounds(rig: &Rig) -> Verdict {
    rectangle(rig, [HOST, RECTANGULAR], 1)
}

/// `urEnqueueMemBufferCopyRect`: A region that ends past either buffer gives `INVALID_SIZE`.
pub fn refuses_either_region_out_of_bounds(rig: &Rig) -> Verdict {
    rectangle(rig, [RECTANGULAR, ROOMY], 0)?;
    rectangle(rig, [ROOMY, RECTANGULAR], 1)
}

/// `urEnqueueMemBufferFill`: A range that ends past the buffer gives `INVALID_SIZE`.
pub fn refuses_a_fill_out_of_bounds(rig: &Rig) -> Verdict {
    refuses_overrun(rig, &[BUFFER], Command::Fill { to: At(0, SIZE - 9), unit: 2, size: 10 })
}

/// `urEnqueueMemBufferMap`: A range that ends past the buffer gives `INVALID_SIZE`.
pub fn refuses_a_mapping_out_of_bounds(rig: &Rig) -> Verdict {
    let flags = ur_map_flags_t::READ;
    refuses_overrun(rig, &[BUFFER], Command::Map { at: At(0, SIZE - 9), size: 10, flags })
}

/// A place of USM, and the least size that is more than its allocation, which may be larger than
/// what was asked for.
fn short_usm(rig: &Rig) -> Step<(Place, usize)> {
    let kind = kinds(rig)?[0];
    let size: usize =
        allocation_info(rig, rig.new_usm(kind, SIZE)?.pointer, ur_usm_alloc_info_t::SIZE)?;
    Ok((Place::Usm(kind, SIZE), size.clamp(SIZE, 4 << 20) + 1))
}

fn roomy_usm(rig: &Rig, size: usize) -> Step<Place> {
    Ok(Place::Usm(kinds(rig)?[0], size))
}

/// `urEnqueueUSMFill`: A size larger than the allocation gives `INVALID_SIZE`.
pub fn refuses_more_than_the_allocation(rig: &Rig) -> Verdict {
    let (place, size) = short_usm(rig)?;
    refuses_overrun(rig, &[place], Command::Fill { to: At(0, 0), unit: 1, size })
}

/// `urEnqueueUSMMemcpy`: A size larger than either allocation gives `INVALID_SIZE`.
pub fn refuses_more_than_either_allocation(rig: &Rig) -> Verdict {
    let (short, size) = short_usm(rig)?;
    let (roomy, copy) =
        (roomy_usm(rig, size)?, Command::Copy { from: At(0, 0), to: At(1, 0), size });
    refuses_overrun(rig, &[short, roomy], copy)?;
    refuses_overrun(rig, &[roomy, short], copy)
}

/// `urEnqueueUSMFill2D`: Rows that take more than the allocation give `INVALID_SIZE`.
pub fn refuses_rows_past_the_allocation(rig: &Rig) -> Verdict {
    require_fill_2d(rig)?;
    let (place, size) = short_usm(rig)?;
    let fill =
        Command::FillRect { to: At(0, 0), pitch: size.div_ceil(2), unit: 1, width: 8, height: 2 };
    refuses_overrun(rig, &[place], fill)
}

/// `urEnqueueUSMMemcpy2D`: Rows that take more than either allocation give `INVALID_SIZE`.
pub fn refuses_rows_past_either_allocation(rig: &Rig) -> Verdict {
    require_memcpy_2d(rig)?;
    let (short, size) = short_usm(rig)?;
    let [from, to] = [0, 1].map(|place| Window::new(place, [0; 3], [size.div_ceil(2), 0]));
    let (roomy, copy) =
        (roomy_usm(rig, size + 1)?, Command::CopyRect { from, to, region: [8, 2, 1] });
    refuses_overrun(rig, &[short, roomy], copy)?;
    refuses_overrun(rig, &[roomy, short], copy)
}

/// `urEnqueueUSMPrefetch`: A size larger than the allocation gives `INVALID_SIZE`.
pub fn refuses_to_fetch_more_than_the_allocation(rig: &Rig) -> Verdict {
    let ((place, size), flags) = (short_usm(rig)?, ur_usm_migration_flags_t::HOST_TO_DEVICE);
    refuses_overrun(rig, &[place], Command::Prefetch { at: At(0, 0), size, flags })
}

/// `urEnqueueUSMAdvise`: A size larger than the allocation gives `INVALID_SIZE`.
pub fn refuses_advice_on_more_than_the_allocation(rig: &Rig) -> Verdict {
    let ((_, size), advice) = (short_usm(rig)?, ur_usm_advice_flags_t::DEFAULT);
    let usm = rig.new_usm(kinds(rig)?[0], SIZE)?;
    judge_overrun(rig, &rig.urEnqueueUSMAdvise(rig.queue, usm.pointer, size, advice, Null)?)
}
