//! Allocations. Every kind is host memory that takes no room until it is touched.

use std::{
    ffi::{c_int, c_uint},
    ptr,
};

use crate::{
    context::current,
    device::card,
    handles::Table,
    status::*,
    streams::{STREAMS, Stream},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Pinned,
    Device,
    Managed,
    Reserved,
}

#[derive(Clone, Copy)]
pub struct Region {
    pub kind: Kind,
    pub start: usize,
    pub size: usize,
    /// The start and the size of the mapping around it.
    pages: (usize, usize),
}

/// By their start.
static REGIONS: Table<Region> = Table::new();

impl Region {
    /// It has `alignment`, and never twice that.
    pub fn create(out: Out<'_, usize>, kind: Kind, size: usize, alignment: usize) -> Result {
        require(out.is_some() && size > 0, INVALID_VALUE)?;
        let length = size.checked_add(3 * alignment).ok_or(OUT_OF_MEMORY)?;
        let access = if kind == Kind::Reserved {
            libc::PROT_NONE
        } else {
            libc::PROT_READ | libc::PROT_WRITE
        };
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
        // SAFETY: a new mapping touches no other.
        let first = unsafe { libc::mmap(ptr::null_mut(), length, access, flags, -1, 0) };
        require(first != libc::MAP_FAILED, OUT_OF_MEMORY)?;
        let start = (first as usize).next_multiple_of(2 * alignment) + alignment;
        REGIONS.set(start, Self { kind, start, size, pages: (first as usize, length) });
        put(out, start)
    }

    /// The one that holds `address`, which is an error if it ends within `size` bytes.
    pub fn around(address: usize, size: usize) -> Result<Option<Self>> {
        let region = REGIONS.below(address).filter(|it| address - it.start < it.size);
        require(region.is_none_or(|it| size <= it.start + it.size - address), INVALID_VALUE)?;
        Ok(region)
    }

    /// Waits for every stream first, as the driver does.
    pub fn free(start: usize, kinds: &[Kind]) -> Result {
        let region = REGIONS.get(start).ok().filter(|region| kinds.contains(&region.kind));
        let (first, length) = region.ok_or(INVALID_VALUE)?.pages;
        STREAMS.all().iter().for_each(Stream::finish);
        REGIONS.destroy(start)?;
        // SAFETY: the mapping is this region's alone, and the caller is done with it.
        unsafe { libc::munmap(first as *mut _, length) };
        Ok(())
    }
}

fn allocate(out: Out<'_, usize>, kind: Kind, size: usize) -> Result {
    require(size <= card(current()?)?.free_memory(), OUT_OF_MEMORY)?;
    Region::create(out, kind, size, 256)
}

fn managed(start: usize, size: usize, device: c_int) -> Result {
    const HOST: c_int = -1;
    require(device == HOST || card(device).is_ok(), INVALID_DEVICE)?;
    require(Region::around(start, size)?.is_some_and(|it| it.kind == Kind::Managed), INVALID_VALUE)
}

export! {
    fn cuMemAlloc_v2(start: Out<usize>, size: usize) {
        allocate(start, Kind::Device, size)
    }

    fn cuMemAllocManaged(start: Out<usize>, size: usize, flags: c_uint) {
        require(matches!(flags, 1 | 2), INVALID_VALUE)?;
        allocate(start, Kind::Managed, size)
    }

    fn cuMemHostAlloc(start: Out<usize>, size: usize, flags: c_uint) {
        require(flags & !0b111 == 0, INVALID_VALUE)?;
        allocate(start, Kind::Pinned, size)
    }

    fn cuMemFree_v2(start: usize) {
        Region::free(start, &[Kind::Device, Kind::Managed])
    }

    fn cuMemFreeHost(start: usize) {
        Region::free(start, &[Kind::Pinned])
    }

    fn cuMemGetAddressRange_v2(start: Out<usize>, size: Out<usize>, address: usize) {
        current()?;
        let region = Region::around(address, 0)?.ok_or(NOT_FOUND)?;
        // Either may be left out.
        _ = (put(start, region.start), put(size, region.size));
        Ok(())
    }

    fn cuPointerGetAttribute(value: Out<c_uint>, attribute: c_uint, address: usize) {
        const MEMORY_TYPE: c_uint = 2;
        require(attribute == MEMORY_TYPE, NOT_SUPPORTED)?;
        let region = Region::around(address, 0)?.ok_or(INVALID_VALUE)?;
        put(value, if region.kind == Kind::Pinned { 1 } else { 2 })
    }

    fn cuMemPrefetchAsync(start: usize, size: usize, device: c_int, stream: usize) {
        Stream::of(stream).and(managed(start, size, device))
    }

    fn cuMemAdvise(start: usize, size: usize, advice: c_uint, device: c_int) {
        require((1..=6).contains(&advice), INVALID_VALUE).and(managed(start, size, device))
    }
}
