//! Profiling times.

use std::{
    thread,
    time::{Duration, Instant},
};

use urcts_api::{ur_profiling_info_t as Moment, ur_queue_flags_t as Flags};

use crate::suites::api::{
    enqueue::ordering::work::{
        DATA, Delay, IN_ORDER, OUT_OF_ORDER, SIZE, fill, in_each_queue, quick,
    },
    prelude::*,
};

/// In the order in which a command passes them.
const MOMENTS: [Moment; 5] = [
    Moment::COMMAND_QUEUED,
    Moment::COMMAND_SUBMIT,
    Moment::COMMAND_START,
    Moment::COMMAND_END,
    Moment::COMMAND_COMPLETE,
];

const PROFILING: [Flags; 2] =
    [Flags::PROFILING_ENABLE, Flags(Flags::PROFILING_ENABLE.0 | OUT_OF_ORDER.0)];

/// The times of a complete command that the adapter supports.
pub struct Times {
    times: Vec<(Moment, u64)>,
    /// By how much two readings of the timer may be out of order.
    resolution: u64,
}

impl Times {
    pub fn of(cx: &Cx, event: ur_event_handle_t) -> Step<Self> {
        let mut times = Vec::new();
        for moment in MOMENTS {
            let time = Out::<u64>::new();
            let reply = cx.urEventGetProfilingInfo(event, moment, 8, &*time, Null)?;
            if reply.code != Code::ERROR_UNSUPPORTED_ENUMERATION {
                reply.ok()?;
                times.push((moment, time.get("pPropValue")?));
            }
        }
        require(!times.is_empty(), Optional, "the device has no profiling times")?;
        let resolution = cx.optional(cx.device, ur_device_info_t::PROFILING_TIMER_RESOLUTION)?;
        Ok(Self { times, resolution: resolution.unwrap_or(0) })
    }

    fn at(&self, moment: Moment) -> Option<u64> {
        self.times.iter().find(|time| time.0 == moment).map(|time| time.1)
    }

    fn not_before(&self, message: &str, earlier: u64, later: u64) -> Verdict {
        let early = earlier.saturating_sub(later);
        ensure(early <= self.resolution, message, "no earlier", format_args!("{early} ns earlier"))
    }

    pub fn are_in_order(&self) -> Verdict {
        self.times.windows(2).try_for_each(|pair| {
            let message = format!("{:?} is before {:?}", pair[1].0, pair[0].0);
            self.not_before(&message, pair[0].1, pair[1].1)
        })
    }

    /// This command was slow, so a fine timer cannot give its start and its end one time.
    fn span_some_time(&self) -> Verdict {
        const FINE: u64 = 1000;
        let (first, end) = (self.times[0], self.at(Moment::COMMAND_END));
        let has_span = MOMENTS[..3].contains(&first.0) && self.resolution <= FINE;
        let message = "a slow command ends at the time of its first stage";
        ensure(!has_span || end != Some(first.1), message, "a later time", "the same")
    }

    /// This command had to wait for the one with the times `earlier`.
    pub fn follow(&self, earlier: &Self) -> Verdict {
        // With no start, its end still cannot be before the other's.
        let start = self.at(Moment::COMMAND_START).or(self.at(Moment::COMMAND_END));
        let Some((end, start)) = earlier.at(Moment::COMMAND_END).zip(start) else { return Ok(()) };
        self.not_before("a command's start is before the end of one that it waited for", end, start)
    }
}

/// A command's times are in order and do not change, and it starts after
/// the end of a command that it waits for, in its own queue or in another.
#[case(urEventGetProfilingInfo, Spec)]
pub fn times_follow_the_wait_list(rig: &Rig) -> Verdict {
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
pub fn counts_nanoseconds(rig: &Rig) -> Verdict {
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

/// Without the queue's profiling flag, no time is available.
#[case(urEventGetProfilingInfo, Spec)]
pub fn needs_the_queue_flag(rig: &Rig) -> Verdict {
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
