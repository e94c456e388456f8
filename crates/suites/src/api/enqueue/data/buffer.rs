//! Reading, writing, copying and filling ranges of buffers.

use super::{
    LARGE, LARGE_UNITS, SIZE, UNITS,
    fixtures::{fill_with, spans},
};
use crate::fixtures::{
    prelude::*,
    rig::{host, standard::racing},
    script::{At, Command, Script, Storage, Wait, backlog},
};

/// Just the range reaches the host, by the time that a blocking call
/// returns, the event completes or the queue finishes.
#[case(urEnqueueMemBufferRead, Spec)]
fn reads_ranges(rig: &Rig) -> CaseResult {
    spans(rig, Storage::buffer, Storage::Host)
}

/// Just the range changes, and the source may be reused once a blocking
/// call returns or the event completes.
#[case(urEnqueueMemBufferWrite, Spec)]
fn writes_ranges(rig: &Rig) -> CaseResult {
    spans(rig, Storage::Host, Storage::buffer)
}

/// Just the destination's range changes.
#[case(urEnqueueMemBufferCopy, Spec)]
fn copies_ranges(rig: &Rig) -> CaseResult {
    spans(rig, Storage::buffer, Storage::buffer)
}

/// Ranges of one buffer that do not overlap can be copied either way, as
/// with `clEnqueueCopyBuffer`.
#[case(urEnqueueMemBufferCopy, Analogue)]
fn copies_within_a_buffer(rig: &Rig) -> CaseResult {
    [(1, 1002), (3000, 7)].into_iter().try_for_each(|(from, to)| {
        let command = Command::Copy { from: At(0, from), to: At(0, to), size: 1001 };
        Script::check(rig, &[Storage::buffer(SIZE)], &[command])
    })
}

/// A pattern of 1 to 128 bytes is repeated over just the range.
#[case(urEnqueueMemBufferFill, Spec)]
fn fills_ranges(rig: &Rig) -> CaseResult {
    fill_with(rig, Storage::buffer(SIZE), &UNITS)?;
    let most = Command::Fill { to: At(0, 8), unit: 8, size: LARGE - 19 };
    Script::new(&[Storage::buffer(LARGE)], &[most], Wait::Event).run_shown(rig)
}

/// A pattern may be any power of two, and so more than 128 bytes.
#[case(urEnqueueMemBufferFill, Spec)]
fn fills_with_large_patterns(rig: &Rig) -> CaseResult {
    fill_with(rig, Storage::buffer(SIZE), &LARGE_UNITS)
}

/// The pattern may be reused once the call returns, as with
/// `clEnqueueFillBuffer`.
#[case(urEnqueueMemBufferFill, Analogue)]
fn pattern_may_be_reused(rig: &Rig) -> CaseResult {
    [1, 4, 16, 128].into_iter().try_for_each(|unit| {
        let (bytes, size) = (pattern(1, unit), 4 * unit);
        let (buffer, source) = (rig.new_buffer(size)?, rig.host(&bytes));
        backlog(rig)?;
        rig.urEnqueueMemBufferFill(rig.queue, buffer, source, unit, 0, size, 0, Null, Null)?
            .ok()?;
        // SAFETY: this is the case's own memory, and the call has returned.
        unsafe { host::poke(source.at(0), &pattern(2, unit)) };
        let message = "the pattern is read after the call returns, unlike clEnqueueFillBuffer's";
        racing(same_bytes(message, &bytes.repeat(4), &rig.read_buffer(buffer, size)?))
            .during(format_args!("with a pattern of {unit} bytes"))
    })
}
