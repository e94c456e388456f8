//! Profiling times.

use std::{
    thread,
    time::{Duration, Instant},
};

use urcts_api::{ur_profiling_info_t as Moment, ur_queue_flags_t as Flags};

use crate::fixtures::{
    pair::Pair,
    prelude::*,
    profiling::{MOMENTS, Times, global_timestamps},
    work::{DATA, Delay, IN_ORDER, OUT_OF_ORDER, SIZE, fill, in_each_queue, quick},
};

const PROFILING: [Flags; 2] =
    [Flags::PROFILING_ENABLE, Flags(Flags::PROFILING_ENABLE.0 | OUT_OF_ORDER.0)];

/// A command's times are in order and do not change, and it starts after
/// the end of a command that it waits for, in its own queue or in another.
#[case(urEventGetProfilingInfo, Spec)]
fn times_follow_the_wait_list(rig: &Rig) -> CaseResult {
    let (delay, buffer) = (Delay::new(rig)?, rig.new_buffer(SIZE)?);
    let other = rig.add_queue(Flags::PROFILING_ENABLE)?;
    in_each_queue(rig, &PROFILING, |queue| {
        [queue, other].into_iter().try_for_each(|busy| {
            let slow = delay.enqueue(busy)?;
            rig.urQueueFlush(busy)?.ok()?;
            let next = fill(rig, queue, buffer, &DATA, &[*slow])?;
            rig.wait(&[*slow, *next])?;
            let (first, second) = (Times::of(rig, *slow)?, Times::of(rig, *next)?);
            first.are_in_order()?;
            first.span_some_time()?;
            second.are_in_order()?;
            second.follow(&first)?;
            let same = Times::of(rig, *slow)?.times == first.times;
            ensure(same, "a complete command's times change", "the same times", "others")
        })
    })
}

/// Each time counts nanoseconds.
#[case(urEventGetProfilingInfo, Spec)]
fn counts_nanoseconds(rig: &Rig) -> CaseResult {
    let queue = rig.add_queue(Flags::PROFILING_ENABLE)?;
    // Each of a command's times lies between two readings of our clock, so load only widens the bounds.
    let timed = || {
        let (before, event) = (Instant::now(), quick(rig, queue)?);
        rig.wait(&[*event])?;
        Step::Ok((before, Times::of(rig, *event)?, Instant::now()))
    };
    let attempt = || {
        let (start, first, paused) = timed()?;
        thread::sleep(Duration::from_millis(30));
        let (resumed, second, end) = timed()?;
        let (least, most) = ((resumed - paused).as_nanos() as f64, (end - start).as_nanos() as f64);
        Step::Ok(first.times.iter().zip(&second.times).try_for_each(
            |(&(moment, from), &(_, to))| {
                let elapsed = to as f64 - from as f64;
                ensure(
                    (least * 0.8..=most * 1.2).contains(&elapsed),
                    &format!("{moment:?} does not advance in nanoseconds"),
                    "1 per nanosecond",
                    format_args!("{:.3} per nanosecond", elapsed / most),
                )
            },
        ))
    };
    // A narrow counter may wrap, but not twice in a row.
    attempt()?.or_else(|_| attempt()?)
}

/// A command's times lie between the device's timestamps from before and after it. No text says that
/// the two come from one counter, but SYCL mixes them in one event.
#[case(urEventGetProfilingInfo, Inference)]
fn shares_the_clock_of_timestamps(rig: &Rig) -> CaseResult {
    /// An adapter may estimate one clock from another.
    const SLACK: u64 = 50_000_000;
    let queue = rig.add_queue(Flags::PROFILING_ENABLE)?;
    let attempt = || {
        let ([before, _], event) = (global_timestamps(rig)?, quick(rig, queue)?);
        rig.wait(&[*event])?;
        let (times, [after, _]) = (Times::of(rig, *event)?, global_timestamps(rig)?);
        let end = times
            .at(Moment::COMMAND_END)
            .ok_or_else(|| skip(Optional, "the device has no COMMAND_END"))?;
        Step::Ok((before.saturating_sub(SLACK)..=after.saturating_add(SLACK)).contains(&end))
    };
    // A narrow counter may wrap, but not twice in a row.
    let agrees = attempt()? || attempt()?;
    let message = "a command's time is from another clock than the device's timestamps";
    inferred(ensure(agrees, message, "a time between its neighbours", "another"))
}

/// On each device of a context, a command's times are in order, and after those of the command before it.
#[case(urEventGetProfilingInfo, Spec)]
fn times_on_each_device(cx: &Cx) -> CaseResult {
    Pair::new(cx)?.on_each(|rig| {
        let queue = rig.add_queue(Flags::PROFILING_ENABLE)?;
        let events = [quick(rig, queue)?, quick(rig, queue)?];
        rig.wait(&[*events[0], *events[1]])?;
        let (first, second) = (Times::of(rig, *events[0])?, Times::of(rig, *events[1])?);
        first.are_in_order()?;
        second.are_in_order()?;
        second.follow(&first)
    })
}

/// Without the queue's profiling flag, no time is available.
#[case(urEventGetProfilingInfo, Spec)]
fn needs_the_queue_flag(rig: &Rig) -> CaseResult {
    in_each_queue(rig, &[IN_ORDER, OUT_OF_ORDER], |queue| {
        let event = quick(rig, queue)?;
        rig.wait(&[*event])?;
        MOMENTS.into_iter().try_for_each(|moment| {
            let reply =
                rig.urEventGetProfilingInfo(*event, moment, 8, &*Out::<u64>::new(), Null)?;
            if reply.code == Code::ERROR_UNSUPPORTED_ENUMERATION && is_unsupported(rig, moment)? {
                return Ok(());
            }
            let message = "a time is not refused as unavailable in a queue with no profiling";
            reply.returns(Code::ERROR_PROFILING_INFO_NOT_AVAILABLE, message)
        })
    })
}

/// Whether not even a profiling queue gives this time.
fn is_unsupported(rig: &Rig, moment: Moment) -> Step<bool> {
    let times = rig.add_queue(Flags::PROFILING_ENABLE).and_then(|queue| {
        let event = quick(rig, queue)?;
        rig.wait(&[*event])?;
        Times::of(rig, *event)
    });
    Ok(times.unless_skipped()?.is_none_or(|times| times.at(moment).is_none()))
}
