//! Global timestamps.

use std::{
    thread,
    time::{Duration, Instant},
};

use crate::fixtures::{
    prelude::*,
    profiling::{CLOCKS, global_timestamps},
    work::{Delay, IN_ORDER, in_each_queue},
};

/// Either output may be left out, or both; the one that is asked for
/// comes from the same clock as with both.
#[case(urDeviceGetGlobalTimestamps, Spec)]
fn outputs_are_optional(cx: &Cx) -> CaseResult {
    /// An adapter may estimate one clock from the other, and correct itself later.
    const SLACK: u64 = 50_000_000;
    let before = global_timestamps(cx)?;
    let (device, host) = (Out::<u64>::new(), Out::<u64>::new());
    cx.urDeviceGetGlobalTimestamps(cx.device, &device, Null)?.ok()?;
    let device = device.get(CLOCKS[0])?;
    cx.urDeviceGetGlobalTimestamps(cx.device, Null, &host)?.ok()?;
    let alone = [device, host.get(CLOCKS[1])?];
    cx.urDeviceGetGlobalTimestamps(cx.device, Null, Null)?.ok()?;
    let after = global_timestamps(cx)?;
    (0..2).try_for_each(|clock| {
        let between = before[clock].saturating_sub(SLACK)..=after[clock].saturating_add(SLACK);
        let message = format!("`{}` alone is from another clock than with both", CLOCKS[clock]);
        ensure(
            between.contains(&alone[clock]),
            &message,
            "a time between its neighbours",
            "another",
        )
    })
}

/// Both clocks count nanoseconds.
#[case(urDeviceGetGlobalTimestamps, Spec)]
fn count_nanoseconds(cx: &Cx) -> CaseResult {
    // Our own clock is read on both sides of each call, so a busy machine only widens the bounds.
    // A narrow device counter may wrap, or the host's clock be set, but not in every attempt.
    let attempt = || {
        let (outer, first, inner) = (Instant::now(), global_timestamps(cx)?, Instant::now());
        thread::sleep(Duration::from_millis(40));
        let (least, second, most) = (inner.elapsed(), global_timestamps(cx)?, outer.elapsed());
        let bounds = least.as_nanos() as f64 * 0.85..=most.as_nanos() as f64 * 1.15;
        (0..2).try_for_each(|clock| {
            let elapsed = second[clock].wrapping_sub(first[clock]) as i64 as f64;
            let message = format!("`{}` does not advance in nanoseconds", CLOCKS[clock]);
            let rate = format_args!("{:.3} per nanosecond", elapsed / most.as_nanos() as f64);
            ensure(bounds.contains(&elapsed), &message, "1 per nanosecond", rate)
        })
    };
    global_timestamps(cx)?;
    attempt().or_else(|_| attempt()).or_else(|_| attempt())
}

/// It may be called from simultaneous threads.
#[case(urDeviceGetGlobalTimestamps, Spec)]
fn simultaneous_calls(cx: &Cx) -> CaseResult {
    threads::agree(|| global_timestamps(cx).map(drop))
}

/// The two times are of one moment, also while the device is busy: the clocks advance alike across a call
/// that may have to wait for slow work.
#[case(urDeviceGetGlobalTimestamps, Spec)]
fn are_of_one_moment(rig: &Rig) -> CaseResult {
    use ur_queue_flags_t as Flags;
    /// Beyond an estimate's error, and the time between reading two clocks.
    const SLACK: u64 = 1_000_000;
    let delay = Delay::long(rig)?;
    let attempt = |queue| {
        let (start, idle) = (Instant::now(), global_timestamps(rig)?);
        delay.enqueue(queue)?;
        rig.urQueueFlush(queue)?.ok()?;
        let busy = global_timestamps(rig)?;
        let most = SLACK + start.elapsed().as_nanos() as u64 / 2;
        rig.urQueueFinish(queue)?.ok()?;
        let [device, host] = [0, 1].map(|clock| busy[clock].wrapping_sub(idle[clock]));
        let message = "the device's time and the host's are of different moments";
        ensure(device.abs_diff(host) <= most, message, "clocks that advance alike", "a lag")
    };
    // On a busy machine a thread may lose its turn between the two clocks, but not in every attempt.
    in_each_queue(
        rig,
        &[IN_ORDER, Flags::SYNC_WITH_DEFAULT_STREAM, Flags::USE_DEFAULT_STREAM],
        |queue| (0..4).fold(attempt(queue), |last, _| last.or_else(|_| attempt(queue))),
    )
}
