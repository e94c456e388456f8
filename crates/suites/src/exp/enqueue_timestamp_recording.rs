//! Recording the device's time in an event.

use ur_profiling_info_t as Moment;

use super::prelude::*;
use crate::fixtures::{
    profiling::Times,
    rig::Event,
    work::{Delay, IN_ORDER, MAY_DEFER, in_each_queue, status},
};

#[distributed_slice(FEATURES)]
static FEATURE: Feature = Feature {
    callable: All,
    ..Feature::new(
        "exp_enqueue_timestamp_recording",
        &[(queried("timestamp recording", Info::TIMESTAMP_RECORDING_SUPPORT_EXP), All)],
    )
};

#[distributed_slice(EXPERIMENTAL_COMMANDS)]
static RECORDING: Command = Command {
    function: "urEnqueueTimestampRecordingExp",
    kind: ur_command_t::TIMESTAMP_RECORDING_EXP,
    reads: Memory::Nothing,
    writes: Memory::Nothing,
    enqueue: |s, c| {
        s.rig.urEnqueueTimestampRecordingExp(c.queue, c.blocking, c.count, c.waits, c.null_event())
    },
};

/// Both events last as long as the rig.
fn record(rig: &Rig, queue: ur_queue_handle_t, after: Event) -> Step<&Event> {
    let out = Out::holding(0);
    rig.urEnqueueTimestampRecordingExp(queue, false, 1, &[**rig.keep(after)][..], &out)?.ok()?;
    Ok(rig.keep(rig.made(&out, "phEvent")?))
}

/// The times of a recording, which must have that of its run.
fn times(rig: &Rig, event: &Event) -> Step<(Times, u64)> {
    rig.wait(&[**event])?;
    let times = Times::of(rig, **event).unless_skipped()?;
    let end = times.as_ref().and_then(|times| times.at(Moment::COMMAND_END));
    times.zip(end).ok_or_else(|| fail("a recording has no COMMAND_END"))
}

/// In a queue without profiling, a recording has times in order, and one after slow work has later ones.
#[case(urEnqueueTimestampRecordingExp, Spec)]
fn needs_no_profiling(rig: &Rig) -> CaseResult {
    rig.require_for("urEnqueueTimestampRecordingExp")?;
    let delay = Delay::long(rig)?;
    in_each_queue(rig, &MAY_DEFER, |queue| {
        let (first, before) = times(rig, record(rig, queue, rig.past_event()?)?)?;
        let (second, after) = times(rig, record(rig, queue, delay.enqueue(queue)?)?)?;
        first.are_in_order()?;
        second.are_in_order()?;
        ensure(after > before, "a recording after slow work is no later", "a later time", "none")
    })
}

/// A recording that had to wait was submitted at its call, and ends later than that.
#[case(urEnqueueTimestampRecordingExp, Spec)]
fn tells_the_call_from_the_run(rig: &Rig) -> CaseResult {
    rig.require_for("urEnqueueTimestampRecordingExp")?;
    let (delay, queue) = (Delay::new(rig)?, rig.add_queue(IN_ORDER)?);
    delay.until_telling(|| {
        // The second delay starts only after the call, if the first still lasts then.
        let (first, second) = (delay.enqueue(queue)?, delay.enqueue(queue)?);
        let event = record(rig, queue, second)?;
        let had_to_wait = status(rig, *first)? != ur_event_status_t::COMPLETE;
        delay.gauge_now()?;
        let (times, end) = times(rig, event)?;
        let is_apart = times.at(Moment::COMMAND_SUBMIT).is_none_or(|submitted| submitted < end);
        ensure(
            is_apart || !had_to_wait,
            "a recording that waited has one time for its call and its run",
            "two times",
            "one",
        )
    })
}

/// `COMMAND_QUEUED` and `COMMAND_SUBMIT` both give the time of the call. `COMMAND_START` and `COMMAND_END`
/// both give the time that was recorded.
#[case(urEnqueueTimestampRecordingExp, Spec)]
fn has_two_times(rig: &Rig) -> CaseResult {
    rig.require_for("urEnqueueTimestampRecordingExp")?;
    let pairs = [
        [Moment::COMMAND_QUEUED, Moment::COMMAND_SUBMIT],
        [Moment::COMMAND_START, Moment::COMMAND_END],
    ];
    // Many, since two readings of a timer often agree by chance.
    (0..32).try_for_each(|_| {
        let (times, _) = times(rig, record(rig, rig.queue, rig.past_event()?)?)?;
        pairs.into_iter().try_for_each(|[one, other]| {
            let apart = times.at(one).zip(times.at(other)).map_or(0, |(a, b)| a.abs_diff(b));
            let message = format!("a recording's {one:?} and {other:?} differ");
            ensure(
                apart <= times.resolution,
                &message,
                "one time",
                format_args!("{apart} ns apart"),
            )
        })
    })
}
