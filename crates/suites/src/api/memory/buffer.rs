//! Making buffers.

use std::ffi::c_void;

use urcts_api::ur_mem_flags_t as Flags;

use super::{ACCESS, is_described};
use crate::fixtures::{
    prelude::*,
    rig::{host, standard::racing},
    script::{At, Command, Script, Storage, Wait, create_buffer},
};

const SIZE: usize = 1031;
const LOST: &str = "the new object does not hold what the host memory did during the call";

/// With each access flag, which binds only kernels, a buffer starts with its data and takes commands.
fn works_with(rig: &Rig, storage: Flags) -> CaseResult {
    let commands = [
        Command::Copy { from: At(0, 1), to: At(1, 2), size: 100 },
        Command::Copy { from: At(1, 500), to: At(0, 200), size: 100 },
        Command::Fill { to: At(0, 400), unit: 4, size: 100 },
        Command::Map { at: At(0, 600), size: 100, flags: ur_map_flags_t::WRITE },
    ];
    ACCESS.into_iter().chain([Flags(0)]).try_for_each(|access| {
        let places = [Storage::Buffer(Flags(access.0 | storage.0), SIZE), Storage::Host(SIZE)];
        Script::new(&places, &commands, Wait::Later).run_shown(rig)
    })
}

/// With each access flag or none, the host can read and write the buffer.
#[case(urMemBufferCreate, Spec)]
fn access_flags(rig: &Rig) -> CaseResult {
    works_with(rig, Flags(0))
}

/// A buffer can be allocated from memory that the host can reach, with or
/// without data to copy.
#[case(urMemBufferCreate, Spec)]
fn allocates_host_memory(rig: &Rig) -> CaseResult {
    works_with(rig, Flags::ALLOC_HOST_POINTER)?;
    let (both, bytes) =
        (Flags::ALLOC_HOST_POINTER | Flags::ALLOC_COPY_HOST_POINTER, pattern(1, SIZE));
    let buffer = create_buffer(rig, both, SIZE, Some(rig.host(&bytes).at(0)))?;
    same_bytes(LOST, &bytes, &rig.read_buffer(buffer, SIZE)?)
        .during(format_args!("with {both:?}"))?;
    works_with(rig, both)
}

/// A buffer that uses host memory starts with its content, and keeps within it.
#[case(urMemBufferCreate, Spec)]
fn uses_host_memory(rig: &Rig) -> CaseResult {
    works_with(rig, Flags::USE_HOST_POINTER)?;
    let storage = rig.host(&pattern(1, SIZE));
    let buffer = create_buffer(rig, Flags::USE_HOST_POINTER, SIZE, Some(storage.at(0)))?;
    overwrite(rig, buffer)?;
    storage.checked_bytes().map(drop)
}

/// A copy of host memory is taken during the call, and afterwards neither side
/// sees the other change.
#[case(urMemBufferCreate, Spec)]
fn copies_host_memory(rig: &Rig) -> CaseResult {
    works_with(rig, Flags::ALLOC_COPY_HOST_POINTER)?;
    let (first, second) = (pattern(1, SIZE), pattern(2, SIZE));
    // Aligned, since an adapter can keep only such memory in place of a copy.
    let source = host::placed(rig, &first, 0);
    let buffer = create_buffer(rig, Flags::ALLOC_COPY_HOST_POINTER, SIZE, Some(source))?;
    // SAFETY: this is the case's own memory, and the call has returned.
    unsafe { host::poke(source, &second) };
    same_bytes(LOST, &first, &rig.read_buffer(buffer, SIZE)?)?;
    overwrite(rig, buffer)?;
    // SAFETY: the rig keeps that many bytes there, and no command is in flight.
    let seen = unsafe { host::peek(source, SIZE) };
    same_bytes("writing a copy changes the host memory", &second, &seen)
}

/// The copy is complete when the call returns: a command that follows at once sees its last bytes. A
/// driver's copy from ordinary host memory may return while it is still under way.
#[case(urMemBufferCreate, Spec)]
fn holds_its_copy_at_once(rig: &Rig) -> CaseResult {
    const TAIL: usize = 64;
    // Whatever is slow the first time comes before the first copy.
    let last = rig.buffer(&[0; TAIL])?;
    for (size, seed) in [4 << 10, 60 << 10, 1 << 20].repeat(6).into_iter().zip(1..) {
        let bytes = [vec![0; size - TAIL], pattern(seed, TAIL)].concat();
        let source = rig.host(&bytes).at(0);
        let buffer = create_buffer(rig, Flags::ALLOC_COPY_HOST_POINTER, size, Some(source))?;
        rig.urEnqueueMemBufferCopy(rig.queue, buffer, last, size - TAIL, 0, TAIL, 0, Null, Null)?
            .ok()?;
        racing(same_bytes(LOST, &bytes[size - TAIL..], &rig.read_buffer(last, TAIL)?))?;
    }
    Ok(())
}

/// A buffer in the first memory channel, or in the first partition of memory, holds data. These come from
/// OpenCL extensions, so a device may refuse them with any code that names a cause.
#[case(urMemBufferCreate, Analogue)]
fn takes_or_refuses_a_placement(rig: &Rig) -> CaseResult {
    let channel = rig.tagged(ur_buffer_channel_properties_t::default())?;
    let location = rig.tagged(ur_buffer_alloc_location_properties_t::default())?;
    let chains = [(&raw const channel).cast::<c_void>(), (&raw const location).cast()];
    chains.into_iter().try_for_each(|chain| {
        let (bytes, out) = (pattern(1, SIZE), Out::<ur_mem_handle_t>::new());
        let properties = [rig.tagged(ur_buffer_properties_t {
            pHost: host::placed(rig, &bytes, 0),
            pNext: chain.cast_mut(),
            ..Default::default()
        })?];
        let flags = Flags::READ_WRITE | Flags::USE_HOST_POINTER;
        let reply = rig.urMemBufferCreate(rig.context, flags, SIZE, &properties[..], &out)?;
        if reply.code != Code::SUCCESS {
            return reply.left_outputs_alone().and_then(|()| reply.names_a_cause());
        }
        let buffer = **rig.keep(rig.made(&out, "phBuffer")?);
        same_bytes(LOST, &bytes, &rig.read_buffer(buffer, SIZE)?)
    })
}

fn overwrite(rig: &Rig, buffer: ur_mem_handle_t) -> CaseResult {
    let other = rig.buffer(&pattern(3, SIZE))?;
    rig.urEnqueueMemBufferCopy(rig.queue, other, buffer, 0, 0, SIZE, 0, Null, Null)?.ok()?;
    rig.finish()
}

const SIZES: [usize; 8] = [1, 2, 3, 63, 64, 4096, 4097, (256 << 10) + 1];

/// Buffers of many sizes exist together, and each holds its own bytes.
#[case(urMemBufferCreate, Spec)]
fn sizes(rig: &Rig) -> CaseResult {
    Script::new(&SIZES.map(Storage::buffer), &[], Wait::Later).run(rig)
}

/// A size that no memory could have gives `INVALID_BUFFER_SIZE`, as with
/// `clCreateBuffer`, or says that memory has run out. UR has that code only for a size of 0, and an
/// adapter may allocate at the first use.
#[case(urMemBufferCreate, Inference)]
fn refuses_an_impossible_size(rig: &Rig) -> CaseResult {
    let refusals = [
        Code::ERROR_INVALID_BUFFER_SIZE,
        Code::ERROR_OUT_OF_HOST_MEMORY,
        Code::ERROR_OUT_OF_DEVICE_MEMORY,
        Code::ERROR_OUT_OF_RESOURCES,
    ];
    for size in [1 << 62, usize::MAX] {
        let out = Out::<ur_mem_handle_t>::new();
        let reply = rig.urMemBufferCreate(rig.context, Flags::READ_WRITE, size, Null, &out)?;
        if !refusals.contains(&reply.code) {
            let message = "an impossible size is not refused as by clCreateBuffer";
            return inferred(Err(reply.miscoded(message, refusals[0])));
        }
        reply.left_outputs_alone()?;
    }
    Ok(())
}

/// A buffer reports the size and the context that it was made with.
#[case(urMemGetInfo, Spec)]
fn describes_a_buffer(rig: &Rig) -> CaseResult {
    SIZES.into_iter().try_for_each(|size| is_described(rig, rig.new_buffer(size)?, size))?;
    let context = rig.new_context(&[rig.device])?;
    let other = Rig::in_context(rig, *context)?;
    is_described(&other, other.new_buffer(SIZE)?, SIZE)
}

/// Simultaneous threads each get a buffer of their own: the spec makes every allocation thread-safe.
#[case(urMemBufferCreate, Spec)]
fn simultaneous_calls(rig: &Rig) -> CaseResult {
    let (cx, context) = (rig.cx, rig.context);
    let made = threads::at_once(|| {
        let out = Out::<ur_mem_handle_t>::new();
        cx.urMemBufferCreate(context, Flags::READ_WRITE, SIZE, Null, &out)?.ok()?;
        out.get("phBuffer")
    })?;
    let distinct: std::collections::HashSet<_> =
        made.iter().map(|buffer| buffer.as_ptr()).collect();
    ensure_eq("simultaneous calls give out one buffer twice", made.len(), distinct.len())
        .harming(Harm::Memory)?;
    made.into_iter().try_for_each(|buffer| is_described(rig, *rig.own(buffer), SIZE))
}

/// The handle starts with a pointer to the adapter's `ur_dditable_t`. No text says so, but
/// upstream's loader dispatches through it.
#[case(urMemBufferCreate, Inference)]
fn can_be_dispatched(rig: &Rig) -> CaseResult {
    rig.can_dispatch(rig.new_buffer(SIZE)?)
}
