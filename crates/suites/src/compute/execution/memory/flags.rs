//! Buffers in host memory, which kernels and mappings use in turn.

use std::ffi::c_void;

use urcts_api::{ur_map_flags_t as Map, ur_mem_flags_t as Flags};

use super::{WORDS, stepped, stepper};
use crate::{
    compute::execution::prelude::*,
    fixtures::rig::host::{address, peek, poke},
};

const SIZE: usize = 4 * WORDS;

fn mapped<T>(
    rig: &Rig,
    buffer: ur_mem_handle_t,
    flags: Map,
    with: impl FnOnce(*mut c_void) -> T,
) -> Step<T> {
    let out = Out::new();
    rig.urEnqueueMemBufferMap(rig.queue, buffer, true, flags, 0, SIZE, 0, Null, Null, &out)?
        .ok()?;
    let start = address(&out, "ppRetMap")?;
    let result = with(start);
    rig.urEnqueueMemUnmap(rig.queue, buffer, start, 0, Null, Null)?.ok()?;
    Ok(result)
}

/// A kernel reads a read-only buffer and writes a write-only one. The host maps both between launches.
fn takes_turns(rig: &Rig, placement: Flags, has_source: bool) -> CaseResult {
    let (kernel, mut numbers) = (stepper(rig)?, numbers(rig));
    let mut words = random(&mut numbers, Type::U32, WORDS);
    let create = |access: Flags| {
        let pointer = rig.host(&bytes(Type::U32, &words)).at(0);
        let source = [rig.tagged(ur_buffer_properties_t { pHost: pointer, ..Default::default() })?];
        let (source, buffer) = (has_source.then_some(&source[..]), Out::new());
        rig.urMemBufferCreate(rig.context, access | placement, SIZE, source, &buffer)?.ok()?;
        Step::Ok(**rig.keep(rig.made::<ur_mem_handle_t>(&buffer, "phBuffer")?))
    };
    let (from, to) = (create(Flags::READ_ONLY)?, create(Flags::WRITE_ONLY)?);
    (0..3u32).try_for_each(|turn| {
        if turn > 0 || !has_source {
            words = random(&mut numbers, Type::U32, WORDS);
            let flags = if turn == 1 { Map::WRITE_INVALIDATE_REGION } else { Map::WRITE };
            // SAFETY: so many bytes are mapped for writing.
            mapped(rig, from, flags, |start| unsafe { poke(start, &bytes(Type::U32, &words)) })?;
        }
        let args = [
            KernelArg::Buffer(from, Flags::READ_ONLY),
            KernelArg::Buffer(to, Flags::WRITE_ONLY),
            turn.into(),
        ];
        rig.run(Launch::new(kernel, &[WORDS], &args))?;
        // SAFETY: so many bytes are mapped for reading.
        let seen = mapped(rig, to, Map::READ, |start| unsafe { peek(start, SIZE) })?;
        same_lanes(
            "the host and a kernel see different memory",
            Type::U32,
            &stepped(&words, turn),
            &seen,
        )
        .during(format_args!("in turn {turn}"))
    })
}

/// Kernels and mappings take turns at buffers that the adapter places.
#[case(Compute("memory", "host_access"), Spec)]
fn placed_by_the_adapter(rig: &Rig) -> CaseResult {
    takes_turns(rig, Flags(0), false)
}

/// Kernels and mappings take turns at buffers with `ALLOC_HOST_POINTER`.
#[case(Compute("memory", "host_access"), Spec)]
fn allocated(rig: &Rig) -> CaseResult {
    takes_turns(rig, Flags::ALLOC_HOST_POINTER, false)
}

/// Kernels and mappings take turns at buffers with `USE_HOST_POINTER`.
#[case(Compute("memory", "host_access"), Spec)]
fn used(rig: &Rig) -> CaseResult {
    takes_turns(rig, Flags::USE_HOST_POINTER, true)
}

/// Kernels and mappings take turns at buffers with `ALLOC_COPY_HOST_POINTER`.
#[case(Compute("memory", "host_access"), Spec)]
fn copied(rig: &Rig) -> CaseResult {
    takes_turns(rig, Flags::ALLOC_COPY_HOST_POINTER, true)
}
