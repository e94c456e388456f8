//! Repeats some work for as long as any resource grows with it.

use std::{
    thread,
    time::{Duration, Instant},
};

use super::{
    resource::Resource,
    trend::{Trend, Window},
};
use crate::fixtures::prelude::*;

/// Time for a driver's threads to let go of the latest repetition.
const MOMENT: Duration = Duration::from_micros(500);
/// How long memory that is freed in the background may take, before its growth is called a leak.
const GRACE: Duration = Duration::from_millis(200);

/// How many repetitions some work can afford.
#[derive(Clone, Copy)]
pub struct Pace {
    warm_up: u32,
    /// Each further window is half as long again.
    first_window: u32,
    /// No window starts after so many.
    most: u32,
}

impl Pace {
    pub const QUICK: Self = Self { warm_up: 4, first_window: 8, most: 3000 };
    /// For work that runs a compiler, or starts a driver's threads.
    pub const SLOW: Self = Self { warm_up: 1, first_window: 2, most: 50 };
}

/// A resource that may be leaking, and its latest level.
struct Suspect {
    trend: Trend,
    level: i64,
}

impl Suspect {
    /// Measures the window that has just ended, and says whether the suspicion stands.
    fn observe(&mut self, cx: &Cx, repetitions: u32, took: Duration) -> Option<bool> {
        let resource = self.trend.resource;
        let (mut end, mut drift) = (resource.level(cx)?, 0);
        let mut next = end;
        if end.saturating_sub(self.level) as f64 >= resource.threshold() * f64::from(repetitions) {
            thread::sleep(if resource.is_shared() { took } else { MOMENT });
            next = resource.level(cx)?;
            match resource.is_shared() {
                true => drift = next.saturating_sub(end),
                false => end = next,
            }
        }
        let growth = end.saturating_sub(self.level);
        self.level = next;
        Some(self.trend.observe(Window { repetitions, growth, drift }))
    }

    /// Whether it has kept most of its growth since the latest window.
    fn has_kept_its_growth(&self, cx: &Cx) -> bool {
        let Trend { resource, ref streak, .. } = self.trend;
        resource.level(cx).is_some_and(|now| self.level.saturating_sub(now) < streak.growth / 2)
    }
}

/// Fails if some resource grows steadily with each `repetition`, which is a use of `function`.
pub fn watch(
    cx: &Cx,
    function: &str,
    pace: Pace,
    mut repetition: impl FnMut() -> CaseResult,
) -> CaseResult {
    // It has its full size before anything is measured.
    let mut suspects: Vec<_> = (Resource::ALL.into_iter().filter(|resource| resource.applies(cx)))
        .map(|resource| Suspect { trend: Trend::new(resource), level: 0 })
        .collect();
    (0..pace.warm_up).try_for_each(|_| repetition())?;
    suspects.retain_mut(|it| it.trend.resource.level(cx).map(|level| it.level = level).is_some());
    require(!suspects.is_empty(), NotApplicable, "this process cannot measure what it holds")?;

    let (mut done, mut window) = (0, pace.first_window);
    while done < pace.most && !has_lost_enough(&suspects) {
        let start = Instant::now();
        for _ in 0..window {
            repetition()?;
            done += 1;
            if window > pace.first_window {
                cx.crash_log.advance(done.min(pace.most).into(), pace.most.into());
            }
        }
        let took = start.elapsed();
        suspects.retain_mut(|suspect| suspect.observe(cx, window, took).unwrap_or(false));
        if suspects.is_empty() {
            return Ok(());
        }
        window += window / 2;
    }
    suspects.retain(|suspect| suspect.trend.is_steady());
    if !suspects.is_empty() {
        thread::sleep(GRACE);
        suspects.retain(|suspect| suspect.has_kept_its_growth(cx));
    }
    inferred(verdict(function, &suspects))
}

fn has_lost_enough(suspects: &[Suspect]) -> bool {
    let trends = || suspects.iter().map(|suspect| &suspect.trend);
    // Each thread of a growing pool maps a stack and an arena, which are mostly address space.
    let threads_grow = trends().any(|trend| trend.resource == Resource::Threads);
    trends()
        .filter(|trend| !(threads_grow && trend.resource == Resource::Mappings))
        .any(Trend::has_spent_its_allowance)
}

fn verdict(function: &str, leaks: &[Suspect]) -> CaseResult {
    let Some(Suspect { trend: first, .. }) = leaks.first() else { return Ok(()) };
    let rates = leaks.iter().map(|leak| leak.trend.resource.amount(leak.trend.streak.rate));
    let mut stop = mismatch(
        format!("repeated use leaks {}", first.resource.name()),
        "growth that levels off",
        format_args!(
            "each repetition adds {}, still after {} repetitions",
            rates.collect::<Vec<_>>().join(" and "),
            first.streak.repetitions
        ),
    );
    // The latest call was only the last of a repetition, or a measurement.
    (stop.call, stop.cause.failed_in) = (Some(function.to_owned()), Some(function.to_owned()));
    Err(stop.harming(Harm::Memory))
}
