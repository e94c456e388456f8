//! The times of a signal.

use urcts_api::{ur_profiling_info_t as Moment, ur_queue_flags_t as Flags};

use super::{PLAIN, advertised, create, signal, try_create};
use crate::fixtures::{
    prelude::*,
    work::{Delay, IN_ORDER, OUT_OF_ORDER, in_each_queue},
};

const TIMED: ur_exp_event_flags_t = ur_exp_event_flags_t::ENABLE_PROFILING;
/// The times that the spec promises of a signal.
const MOMENTS: [Moment; 2] = [Moment::COMMAND_START, Moment::COMMAND_END];

fn has_per_event_profiling(rig: &Rig) -> Step<bool> {
    let query = ur_device_info_t::PER_EVENT_PROFILING_SUPPORT_EXP;
    Ok(rig.optional(rig.device, query)?.unwrap_or(0) != 0)
}

/// Signals `event` behind slow work, a few times in a queue of each of `modes`. It must get a start
/// and an end each time, the end after that work and the start after the signal before.
fn times_each_signal(rig: &Rig, event: ur_event_handle_t, modes: &[Flags]) -> CaseResult {
    let (delay, busy) = (Delay::new(rig)?, rig.add_queue(Flags::PROFILING_ENABLE)?);
    let resolution = rig.optional(rig.device, ur_device_info_t::PROFILING_TIMER_RESOLUTION)?;
    let not_before = |message, earlier: u64, later| {
        let early = earlier.saturating_sub(later);
        let actual = format_args!("{early} ns earlier");
        ensure(early <= resolution.unwrap_or(0), message, "no earlier", actual)
    };
    let times = |event, is_signal: bool| {
        let [start, end] = MOMENTS.map(|moment| {
            let time = Out::<u64>::new();
            let reply = rig.urEventGetProfilingInfo(event, moment, 8, &*time, Null)?;
            let is_absent = !is_signal && reply.code == Code::ERROR_UNSUPPORTED_ENUMERATION;
            require(!is_absent, Optional, "the device has no profiling times")?;
            let message =
                if is_signal { "a profiled signal has no time" } else { "a valid call fails" };
            reply.returns(Code::SUCCESS, message)?;
            time.get("pPropValue")
        });
        Step::Ok((start?, end?))
    };
    in_each_queue(rig, modes, |queue| {
        let mut earlier_end = 0;
        (0..3).try_for_each(|_| {
            let slow = delay.enqueue(busy)?;
            rig.urQueueFlush(busy)?.ok()?;
            signal(rig, queue, event, &[*slow])?;
            rig.wait(&[*slow, event])?;
            let ((_, work_end), (start, end)) = (times(*slow, false)?, times(event, true)?);
            not_before("a signal's start is before the end of the one before", earlier_end, start)?;
            earlier_end = end;
            not_before("a signal's end is before its start", start, end)?;
            not_before("a signal's end is before the end of one that it waited for", work_end, end)
        })
    })
}

/// `ENABLE_PROFILING` is accepted if the device reports per-event profiling, and
/// otherwise gives `UNSUPPORTED_FEATURE`.
#[case(urEventCreateExp, Spec)]
fn profiling_is_as_advertised(rig: &Rig) -> CaseResult {
    let event = Out::new();
    let reply = try_create(rig, TIMED, &event)?;
    if !has_per_event_profiling(rig)? {
        let message = "profiling is not refused on a device without per-event profiling";
        return reply.returns(Code::ERROR_UNSUPPORTED_FEATURE, message);
    }
    reply.returns(Code::SUCCESS, "a device with per-event profiling refuses it")?;
    rig.made(&event, "phEvent")?.release()
}

/// With `ENABLE_PROFILING`, each signal has its own start and end, whether or not
/// its queue has profiling.
#[case(urEventCreateExp, Spec)]
fn profiles_by_its_flag(rig: &Rig) -> CaseResult {
    advertised(rig)?;
    require(has_per_event_profiling(rig)?, Optional, "the device has no per-event profiling")?;
    times_each_signal(rig, *create(rig, TIMED)?, &[IN_ORDER, OUT_OF_ORDER, Flags::PROFILING_ENABLE])
}

/// Without `ENABLE_PROFILING`, a signal in a profiling queue still has its times.
#[case(urEventCreateExp, Spec)]
fn profiles_by_its_queue(rig: &Rig) -> CaseResult {
    let modes = [Flags::PROFILING_ENABLE, Flags::PROFILING_ENABLE | OUT_OF_ORDER];
    times_each_signal(rig, *create(rig, PLAIN)?, &modes)
}

/// If neither the event nor the queue of its latest signal has profiling, no time
/// is available.
#[case(urEventCreateExp, Spec)]
fn profiling_needs_a_flag(rig: &Rig) -> CaseResult {
    let event = create(rig, PLAIN)?;
    let has_no_times = || {
        signal(rig, rig.queue, *event, &[])?;
        rig.wait(&[*event])?;
        MOMENTS.into_iter().try_for_each(|moment| {
            let reply =
                rig.urEventGetProfilingInfo(*event, moment, 8, &*Out::<u64>::new(), Null)?;
            let message = "a time is not refused as unavailable for a signal with no profiling";
            reply.returns(Code::ERROR_PROFILING_INFO_NOT_AVAILABLE, message)
        })
    };
    has_no_times()?;
    let Some(queue) = rig.add_queue(Flags::PROFILING_ENABLE).unless_skipped()? else {
        return Ok(());
    };
    signal(rig, queue, *event, &[])?;
    rig.wait(&[*event])?;
    has_no_times().during("after an earlier signal in a profiling queue")
}
