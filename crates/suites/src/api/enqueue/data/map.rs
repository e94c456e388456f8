//! Mapping and unmapping buffers.

use std::ffi::c_void;

use urcts_api::{ur_map_flags_t as Map, ur_mem_flags_t as Flags};

use super::{LARGE, SIZE, SPANS};
use crate::fixtures::{
    prelude::*,
    rig::host,
    script::{At, Command, Script, Storage, Wait, create_buffer},
};

/// Adapters map these by different paths.
const STORAGES: [Flags; 3] = [Flags(0), Flags::ALLOC_HOST_POINTER, Flags::USE_HOST_POINTER];

/// Maps each span of a buffer of each kind of storage.
fn ranges(rig: &Rig, flags: Map) -> CaseResult {
    let map = |offset, size| [Command::Map { at: At(0, offset), size, flags }];
    for storage in STORAGES {
        let place = Storage::Buffer(Flags::READ_WRITE | storage, SIZE);
        SPANS
            .into_iter()
            .try_for_each(|[offset, _, size]| Script::check(rig, &[place], &map(offset, size)))?;
    }
    Script::new(&[Storage::buffer(LARGE)], &map(1, LARGE - 2), Wait::Event).run_shown(rig)
}

fn map(
    rig: &Rig,
    buffer: ur_mem_handle_t,
    flags: Map,
    offset: usize,
    size: usize,
) -> Step<*mut c_void> {
    let out = Out::new();
    rig.urEnqueueMemBufferMap(rig.queue, buffer, true, flags, offset, size, 0, Null, Null, &out)?
        .ok()?;
    host::address(&out, "ppRetMap")
}

fn unmap(rig: &Rig, buffer: ur_mem_handle_t, start: *mut c_void) -> CaseResult {
    rig.urEnqueueMemUnmap(rig.queue, buffer, start, 0, Null, Null)?.ok()?;
    rig.finish()
}

/// A range mapped for reading shows the buffer, once a blocking call
/// returns, the event completes or the queue finishes.
#[case(urEnqueueMemBufferMap, Spec)]
fn for_reading(rig: &Rig) -> CaseResult {
    ranges(rig, Map::READ)
}

/// What the host writes to a range mapped for writing reaches the buffer,
/// and what it leaves alone stays.
#[case(urEnqueueMemBufferMap, Spec)]
fn for_writing(rig: &Rig) -> CaseResult {
    ranges(rig, Map::WRITE)
}

/// A range can be mapped for reading and writing at once.
#[case(urEnqueueMemBufferMap, Spec)]
fn for_reading_and_writing(rig: &Rig) -> CaseResult {
    ranges(rig, Map(Map::READ.0 | Map::WRITE.0))
}

/// To invalidate a range discards nothing outside it.
#[case(urEnqueueMemBufferMap, Spec)]
fn for_overwriting(rig: &Rig) -> CaseResult {
    ranges(rig, Map::WRITE_INVALIDATE_REGION)
}

/// A buffer whose storage is the application's memory maps to that memory,
/// brought up to date, as with `clEnqueueMapBuffer`.
#[case(urEnqueueMemBufferMap, Analogue)]
fn gives_the_host_pointer(rig: &Rig) -> CaseResult {
    let (storage, bytes) = (rig.host(&pattern(1, SIZE)), pattern(2, SIZE));
    let flags = Flags(Flags::READ_WRITE.0 | Flags::USE_HOST_POINTER.0);
    let buffer = create_buffer(rig, flags, SIZE, Some(storage.at(0)))?;
    rig.urEnqueueMemBufferCopy(rig.queue, rig.buffer(&bytes)?, buffer, 0, 0, SIZE, 0, Null, Null)?
        .ok()?;
    let start = map(rig, buffer, Map::READ, 100, 1000)?;
    let seen = storage.checked_bytes();
    unmap(rig, buffer, start)?;
    let message = "the mapping is not in the buffer's host memory, unlike clEnqueueMapBuffer's";
    ensure(
        start == storage.at(100),
        message,
        "the host pointer plus the offset",
        "another address",
    )?;
    same_bytes("mapped memory differs from the buffer", &bytes[100..1100], &seen?[100..1100])
}

/// Ranges that overlap can be mapped for reading together, as with
/// `clEnqueueMapBuffer`, and each lasts until it is unmapped.
#[case(urEnqueueMemBufferMap, Analogue)]
fn overlapping_reads(rig: &Rig) -> CaseResult {
    let bytes = pattern(1, SIZE);
    let buffer = rig.buffer(&bytes)?;
    let ranges = [(0, 2000), (1000, 2000), (1500, 10)];
    let starts = ranges.map(|(offset, size)| map(rig, buffer, Map::READ, offset, size));
    ranges.into_iter().zip(starts).try_for_each(|((offset, size), start)| {
        let start = start?;
        // SAFETY: the range is still mapped for reading.
        let seen = unsafe { host::peek(start, size) };
        unmap(rig, buffer, start)?;
        same_bytes("mapped memory differs from the buffer", &bytes[offset..][..size], &seen)
    })
}

/// Of several ranges mapped for writing, it ends the one that it is given, in
/// any order.
#[case(urEnqueueMemUnmap, Spec)]
fn ends_one_of_several(rig: &Rig) -> CaseResult {
    const LENGTH: usize = 500;
    let mut model = pattern(1, SIZE);
    let buffer = rig.buffer(&model)?;
    let offsets = [3, 3 + LENGTH, 3000];
    let starts = offsets.map(|offset| map(rig, buffer, Map::WRITE, offset, LENGTH));
    for index in [1, 2, 0] {
        let (start, bytes) = (starts[index].clone()?, pattern(2 + index as u64, LENGTH));
        // SAFETY: the range is still mapped for writing.
        unsafe { host::poke(start, &bytes) };
        model[offsets[index]..][..LENGTH].copy_from_slice(&bytes);
        unmap(rig, buffer, start)?;
    }
    same_bytes("what the host wrote to a mapping is lost", &model, &rig.read_buffer(buffer, SIZE)?)
}

/// Each of two maps for reading from one offset needs an unmap of its own, even if both give one address,
/// as with `clEnqueueUnmapMemObject`.
#[case(urEnqueueMemUnmap, Analogue)]
fn ends_one_map_of_an_address(rig: &Rig) -> CaseResult {
    let bytes = pattern(1, SIZE);
    STORAGES.into_iter().try_for_each(|storage| {
        let buffer =
            Storage::Buffer(Flags::READ_WRITE | storage, SIZE).make(rig, &bytes, &[])?.handle();
        let [first, second] = [(); 2].map(|()| map(rig, buffer, Map::READ, 100, 1000));
        let (first, second) = (first?, second?);
        let check = || {
            unmap(rig, buffer, first)?;
            // SAFETY: the second map still lasts.
            let seen = unsafe { host::peek(second, 1000) };
            unmap(rig, buffer, second)?;
            same_bytes("mapped memory differs from the buffer", &bytes[100..1100], &seen)
        };
        check().during(format_args!("after two maps of one range, with {storage:?}"))
    })
}
