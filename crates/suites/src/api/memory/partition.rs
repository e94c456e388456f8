//! Sub-buffers.

use urcts_api::ur_mem_flags_t as Flags;
use urcts_target::Owned;

use super::{ACCESS, RELEASED, is_described, owned_buffer, release_and_reuse};
use crate::fixtures::{
    prelude::*,
    rig::{host, lifetime::outlasts},
    script::{
        At, Command, Script, Storage, Window, create_buffer, part_alignment, partition,
        random::MAP_MODES, try_partition,
    },
};

const SIZE: usize = 301;

/// A sub-buffer that the case releases when it chooses.
fn part(
    cx: &Cx,
    parent: ur_mem_handle_t,
    flags: Flags,
    region: [usize; 2],
) -> Step<Owned<'static, ur_mem_handle_t>> {
    let out = Out::new();
    try_partition(cx, parent, flags, region, &out)?.ok()?;
    cx.made(&out, "phMem")
}

/// Every command on a buffer, with place 1 as the buffer, 2 as host memory and 3 as another buffer.
fn every_command() -> Vec<Command> {
    let copies = [(1, 2), (2, 1), (1, 3), (3, 1)].into_iter().flat_map(|(from, to)| {
        let side = |place| Window::new(place, [place, 1, 1], [12, 60]);
        [
            Command::Copy { from: At(from, 5), to: At(to, 9), size: SIZE - 9 },
            Command::CopyRect { from: side(from), to: side(to), region: [7, 3, 2] },
        ]
    });
    let maps = MAP_MODES.map(|flags| Command::Map { at: At(1, 7), size: 100, flags });
    copies.chain(maps).chain([Command::Fill { to: At(1, 8), unit: 4, size: 100 }]).collect()
}

/// Each command on a sub-buffer counts from its origin, and works on the
/// bytes of its parent.
#[case(urMemBufferPartition, Analogue)]
fn aliases_its_parent(rig: &Rig) -> CaseResult {
    let origin = part_alignment(rig)?;
    let part = Storage::Part { parent: 0, origin, size: SIZE };
    [Flags::READ_WRITE, Flags(Flags::READ_WRITE.0 | Flags::USE_HOST_POINTER.0)]
        .into_iter()
        .try_for_each(|flags| {
            let parent = Storage::Buffer(flags, origin + 2 * SIZE);
            let places = [parent, part, Storage::Host(SIZE), Storage::buffer(SIZE)];
            every_command().into_iter().try_for_each(|one| Script::check(rig, &places, &[one]))
        })
}

/// A sub-buffer sees later writes to its parent, and to another sub-buffer
/// that overlaps it.
#[case(urMemBufferPartition, Analogue)]
fn sees_later_writes(rig: &Rig) -> CaseResult {
    let step = part_alignment(rig)?;
    let places = [
        Storage::buffer(3 * step),
        Storage::Part { parent: 0, origin: 0, size: 2 * step },
        Storage::Part { parent: 0, origin: step, size: 2 * step },
    ];
    let fill = |place, offset| Command::Fill { to: At(place, offset), unit: 4, size: 64 };
    Script::check(rig, &places, &[fill(0, step - 32), fill(1, step + 64), fill(2, 96)])
}

/// A sub-buffer may have its parent's access or less, and may be all of its
/// parent or its last byte.
#[case(urMemBufferPartition, Analogue)]
fn flags_and_regions(rig: &Rig) -> CaseResult {
    let step = part_alignment(rig)?;
    let bytes = pattern(1, step + 1);
    let parent = rig.buffer(&bytes)?;
    for flags in ACCESS {
        for [origin, size] in [[0, step + 1], [0, 1], [step, 1]] {
            let part = part(rig, parent, flags, [origin, size])?;
            let message = "a sub-buffer differs from its part of the parent";
            same_bytes(message, &bytes[origin..][..size], &rig.read_buffer(*part, size)?)
                .during(format_args!("for {size} bytes at {origin}, {flags:?}"))?;
        }
    }
    Ok(())
}

/// A sub-buffer takes commands when its parent uses host memory that is
/// aligned only as `malloc` aligns it.
#[case(urMemBufferPartition, Analogue)]
fn parent_in_unaligned_host_memory(rig: &Rig) -> CaseResult {
    let step = part_alignment(rig)?;
    let mut model = pattern(1, step + SIZE);
    let flags = Flags(Flags::READ_WRITE.0 | Flags::USE_HOST_POINTER.0);
    let parent = create_buffer(rig, flags, model.len(), Some(host::placed(rig, &model, 16)))?;
    let part = partition(rig, parent, step, SIZE)?;
    rig.urEnqueueMemBufferFill(rig.queue, part, rig.host(&[7]), 1, 3, 100, 0, Null, Null)?.ok()?;
    model[step + 3..][..100].fill(7);
    let message = "a sub-buffer differs from its part of the parent";
    same_bytes(message, &model, &rig.read_buffer(parent, model.len())?)
}

/// Sees that a parent of two steps has none of the regions that `regions` gives for a step.
fn refuses(rig: &Rig, regions: fn(usize) -> Vec<[usize; 2]>) -> CaseResult {
    let step = part_alignment(rig)?;
    let parent = rig.new_buffer(2 * step)?;
    let message = "a region past the parent is not refused as the spec says";
    regions(step).into_iter().try_for_each(|region| {
        try_partition(rig, parent, Flags::READ_WRITE, region, &Out::new())?
            .returns(Code::ERROR_INVALID_BUFFER_SIZE, message)
    })
}

/// A region that ends past the parent gives `INVALID_BUFFER_SIZE`.
#[case(urMemBufferPartition, Spec)]
fn refuses_a_region_out_of_bounds(rig: &Rig) -> CaseResult {
    refuses(rig, |step| vec![[0, 2 * step + 1], [step, step + 1], [2 * step, 1]])
}

/// A region whose end does not fit in a `size_t` gives `INVALID_BUFFER_SIZE`.
#[case(urMemBufferPartition, Spec)]
fn refuses_a_region_that_wraps(rig: &Rig) -> CaseResult {
    refuses(rig, |step| vec![[step, usize::MAX - step + 2]])
}

/// Once a sub-buffer is released, its parent has the count that it had
/// before, and its data. No text gives the count, but the parent would leak or be freed early.
#[case(urMemBufferPartition, Spec)]
fn release_restores_the_parent(rig: &Rig) -> CaseResult {
    // No command has used this parent, since a command may hold a reference for a while.
    let unused = rig.new_buffer(SIZE)?;
    let count = || rig.number(unused, ur_mem_info_t::REFERENCE_COUNT);
    let before = count()?;
    part(rig, unused, Flags::READ_WRITE, [0, 100])?.release()?;
    inferred(
        ensure_eq("making and releasing a sub-buffer changes its parent's count", before, count()?)
            .harming(Harm::Memory),
    )?;
    let bytes = pattern(1, SIZE);
    let parent = rig.buffer(&bytes)?;
    part(rig, parent, Flags::READ_WRITE, [0, 100])?.release()?;
    outlasts("releasing a sub-buffer changes its parent", &bytes, &rig.read_buffer(parent, SIZE)?)
}

/// A sub-buffer works after its parent is released, as with
/// `clReleaseMemObject`.
#[case(urMemBufferPartition, Analogue)]
fn outlives_its_parent(rig: &Rig) -> CaseResult {
    let step = part_alignment(rig)?;
    let bytes = pattern(1, step + RELEASED);
    let parent = owned_buffer(rig, &bytes)?;
    let part = partition(rig, *parent, step, RELEASED)?;
    release_and_reuse(rig, bytes.len(), || parent.release())?;
    let message = "a sub-buffer loses its data with its parent, unlike one of clCreateSubBuffer";
    outlasts(message, &bytes[step..], &rig.read_buffer(part, RELEASED)?)
}

/// A sub-buffer reports its own size, and its parent's context.
#[case(urMemGetInfo, Spec)]
fn describes_a_sub_buffer(rig: &Rig) -> CaseResult {
    let step = part_alignment(rig)?;
    let parent = rig.new_buffer(step + 2 * SIZE)?;
    is_described(rig, partition(rig, parent, step, SIZE)?, SIZE)?;
    is_described(rig, parent, step + 2 * SIZE)
}

/// The handle starts with a pointer to the adapter's `ur_dditable_t`. No text says so, but
/// upstream's loader dispatches through it.
#[case(urMemBufferPartition, Inference)]
fn can_be_dispatched(rig: &Rig) -> CaseResult {
    rig.can_dispatch(partition(rig, rig.new_buffer(SIZE)?, 0, SIZE)?)
}
