//! Mapping physical memory, and access to it.

use std::ffi::c_void;

use urcts_api::ur_virtual_mem_access_flags_t as Access;

use crate::fixtures::{
    prelude::*,
    rig::Made,
    virtual_memory::{self, Range, page, physical},
};

/// How much is written at either end of a range, since a page may be megabytes.
const SAMPLE: usize = 256;
/// The pages of a long range.
const PAGES: usize = 3;

/// A mapped range, which is unmapped with its rig if not before.
#[derive(Clone, Copy)]
struct Mapped<'a> {
    rig: &'a Rig,
    range: Made<'a, Range>,
}

fn reserve(rig: &Rig, size: usize) -> Step<*mut c_void> {
    Ok(virtual_memory::reserve(rig, None, size)?.start)
}

fn map(
    rig: &Rig,
    (start, size): (*mut c_void, usize),
    memory: (ur_physical_mem_handle_t, usize),
    access: Access,
) -> Step<Mapped<'_>> {
    Ok(Mapped { rig, range: virtual_memory::map(rig, Range { start, size }, memory, access)? })
}

/// Maps new physical memory.
fn map_new(rig: &Rig, start: *mut c_void, size: usize, access: Access) -> Step<Mapped<'_>> {
    map(rig, (start, size), (physical(rig, size)?, 0), access)
}

/// Two pages side by side, each with physical memory of its own.
fn neighbours(rig: &Rig) -> Step<[Mapped<'_>; 2]> {
    let page = page(rig)?;
    let start = reserve(rig, 2 * page)?;
    let at = |offset| map_new(rig, start.wrapping_byte_add(offset), page, Access::READ_WRITE);
    Ok([at(0)?, at(page)?])
}

impl Mapped<'_> {
    fn unmap(&self) -> CaseResult {
        self.range.give_back()
    }

    fn set_access(&self, access: Access) -> CaseResult {
        self.rig
            .urVirtualMemSetAccess(self.rig.context, self.range.start, self.range.size, access)?
            .ok()
    }

    fn has_access(&self, expected: Access) -> CaseResult {
        self.has_access_from(0, expected)
    }

    fn has_access_from(&self, offset: usize, expected: Access) -> CaseResult {
        let (out, query) = (Out::<Access>::new(), ur_virtual_mem_info_t::ACCESS_MODE);
        self.rig
            .urVirtualMemGetInfo(
                self.rig.context,
                self.range.start.wrapping_byte_add(offset),
                self.range.size - offset,
                query,
                out.len(),
                &*out,
                Null,
            )?
            .ok()?;
        let reported = self.rig.understand(out.get("pPropValue")?);
        ensure_eq("a range reports other access than it was given", expected, reported)
    }

    fn samples(&self, seed: u64) -> [(*mut c_void, Vec<u8>); 2] {
        let length = SAMPLE.min(self.range.size / 2);
        let sample =
            |offset, seed| (self.range.start.wrapping_byte_add(offset), pattern(seed, length));
        [sample(0, 2 * seed), sample(self.range.size - length, 2 * seed + 1)]
    }

    fn write(&self, seed: u64) -> CaseResult {
        let rig = self.rig;
        for (at, bytes) in self.samples(seed) {
            rig.urEnqueueUSMMemcpy(
                rig.queue,
                true,
                at,
                rig.host(&bytes),
                bytes.len(),
                0,
                Null,
                Null,
            )?
            .ok()?;
        }
        rig.finish()
    }

    fn holds(&self, seed: u64) -> CaseResult {
        let rig = self.rig;
        self.samples(seed).into_iter().try_for_each(|(at, bytes)| {
            let host = rig.blank(bytes.len());
            rig.urEnqueueUSMMemcpy(rig.queue, true, host, at, bytes.len(), 0, Null, Null)?.ok()?;
            rig.finish()?;
            same_bytes("a range does not show its physical memory", &bytes, &host.checked_bytes()?)
        })
    }
}

/// Commands reach both ends of a mapped range, and parts of one reservation can
/// have different physical memory.
#[case(urVirtualMemMap, Spec)]
fn holds_data(rig: &Rig) -> CaseResult {
    let ([first, second], size) = (neighbours(rig)?, 2 * page(rig)?);
    let all = [first, second, map_new(rig, reserve(rig, size)?, size, Access::READ_WRITE)?];
    all.iter().zip(1..).try_for_each(|(range, seed)| range.write(seed))?;
    all.iter().zip(1..).try_for_each(|(range, seed)| range.holds(seed))
}

/// Writes each of two pages of physical memory through a mapping at its offset. Then it maps each again
/// with `access`, does `more` to that mapping, and reads the page back.
fn shows_each_page(
    rig: &Rig,
    access: Access,
    more: impl Fn(Mapped<'_>) -> CaseResult,
) -> CaseResult {
    let page = page(rig)?;
    let (memory, start) = (physical(rig, 2 * page)?, reserve(rig, page)?);
    let at = |index: usize, access| map(rig, (start, page), (memory, index * page), access);
    for index in 0..2 {
        let range = at(index, Access::READ_WRITE)?;
        range.write(index as u64)?;
        range.unmap()?;
    }
    (0..2).try_for_each(|index| {
        let range = at(index, access)?;
        more(range)?;
        range.holds(index as u64)?;
        range.unmap()
    })
}

/// A range shows the part of the physical memory that starts at its offset, with either access.
#[case(urVirtualMemMap, Spec)]
fn starts_at_the_offset(rig: &Rig) -> CaseResult {
    [Access::READ_WRITE, Access::READ_ONLY]
        .into_iter()
        .try_for_each(|access| shows_each_page(rig, access, |_| Ok(())))
}

/// A range that was mapped at an offset still shows that part of the physical memory.
#[case(urVirtualMemSetAccess, Spec)]
fn keeps_the_offset(rig: &Rig) -> CaseResult {
    shows_each_page(rig, Access::READ_WRITE, |range| range.set_access(Access::READ_ONLY))
}

/// The range can be mapped again, and the physical memory keeps its data for
/// wherever it is mapped next.
#[case(urVirtualMemUnmap, Spec)]
fn leaves_the_range_ready(rig: &Rig) -> CaseResult {
    let page = page(rig)?;
    let memories = [physical(rig, page)?, physical(rig, page)?];
    let (here, there) = (reserve(rig, page)?, reserve(rig, page)?);
    for (memory, seed) in memories.into_iter().zip(1..) {
        let range = map(rig, (here, page), (memory, 0), Access::READ_WRITE)?;
        range.write(seed)?;
        range.unmap()?;
    }
    map(rig, (here, page), (memories[0], 0), Access::READ_WRITE)?.holds(1)?;
    map(rig, (there, page), (memories[1], 0), Access::READ_ONLY)?.holds(2)
}

/// The mapping next to the range stays.
#[case(urVirtualMemUnmap, Spec)]
fn spares_its_neighbour(rig: &Rig) -> CaseResult {
    [[0, 1], [1, 0]].into_iter().try_for_each(|[gone, kept]| {
        let ranges = neighbours(rig)?;
        ranges[kept].write(1)?;
        ranges[gone].unmap()?;
        ranges[kept].holds(1)
    })
}

/// Each page of the range is free again, and can show other physical memory.
#[case(urVirtualMemUnmap, Spec)]
fn frees_every_page(rig: &Rig) -> CaseResult {
    let page = page(rig)?;
    let (start, size) = (reserve(rig, PAGES * page)?, PAGES * page);
    let whole = (physical(rig, size)?, 0);
    let range = map(rig, (start, size), whole, Access::READ_WRITE)?;
    range.write(0)?;
    range.unmap()?;
    for index in 0..PAGES {
        let part = map_new(rig, start.wrapping_byte_add(index * page), page, Access::READ_WRITE)
            .during(format_args!("for page {index} of a range that was unmapped"))?;
        part.write(1)?;
        part.holds(1)?;
        part.unmap()?;
    }
    // A page that had stayed mapped would have taken those writes.
    map(rig, (start, size), whole, Access::READ_WRITE)?.holds(0)
}

/// Each page of the range gets the new access.
#[case(urVirtualMemSetAccess, Spec)]
fn reaches_every_page(rig: &Rig) -> CaseResult {
    let page = page(rig)?;
    let range = map_new(rig, reserve(rig, PAGES * page)?, PAGES * page, Access::READ_ONLY)?;
    for access in [Access::READ_WRITE, Access::READ_ONLY] {
        range.set_access(access)?;
        for index in 0..PAGES {
            range
                .has_access_from(index * page, access)
                .during(format_args!("from page {index}"))?;
        }
        if access == Access::READ_WRITE {
            range.write(1)?;
        }
        range.holds(1)?;
    }
    Ok(())
}

/// A range reports the access that it was mapped with.
#[case(urVirtualMemGetInfo, Spec)]
fn reports_the_access(rig: &Rig) -> CaseResult {
    let page = page(rig)?;
    [Access::READ_WRITE, Access::READ_ONLY, Access::NONE]
        .into_iter()
        .try_for_each(|access| map_new(rig, reserve(rig, page)?, page, access)?.has_access(access))
}

/// Just the range gets the new access, and its data stays.
#[case(urVirtualMemSetAccess, Spec)]
fn changes_only_the_access(rig: &Rig) -> CaseResult {
    let [range, neighbour] = neighbours(rig)?;
    range.write(1)?;
    for access in [Access::READ_ONLY, Access::NONE, Access::READ_WRITE] {
        range.set_access(access)?;
        range.has_access(access)?;
        neighbour.has_access(Access::READ_WRITE)?;
        if access != Access::NONE {
            range.holds(1)?;
        }
    }
    range.write(2)?;
    range.holds(2)
}
