//! Repeats some work for as long as any resource grows with it.

use std::{
    thread,
    time::{Duration, Instant},
};

use urcts_target::outcome::Stop;

use super::{
    resource::Resource,
    trend::{Streak, Trend, Window},
};
use crate::fixtures::prelude::*;

/// Time for a driver's threads to let go of the latest repetition.
const MOMENT: Duration = Duration::from_micros(500);
/// How long memory that is freed in the background may take, before its growth is called a leak.
const GRACE: Duration = Duration::from_millis(100);

/// The caches of a driver's threads may take in this much heap bit by bit, through more repetitions than slow
/// work has.
const SLIGHT: i64 = 64 << 10;
/// How long such growth is watched, if the repetitions of [`Pace::OBJECT`] take longer.
const PATIENCE: Duration = Duration::from_secs(3);

/// How many repetitions some work can afford.
#[derive(Clone, Copy)]
pub struct Pace {
    warm_up: u32,
    /// Each further window is half as long again.
    first_window: u32,
    /// Growth that lasts through so many is no cache filling up.
    enough: u32,
}

impl Pace {
    pub const OBJECT: Self = Self { warm_up: 4, first_window: 8, enough: 390 };
    /// Drivers keep rings of a thousand commands and more, and fill them one by one.
    pub const COMMAND: Self = Self { enough: 1349, ..Self::OBJECT };
    /// For work that runs a compiler, or starts a device.
    pub const SLOW: Self = Self { warm_up: 1, first_window: 2, enough: 24 };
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

    /// Whether it still has most of its growth, once that has stopped draining away.
    fn keeps_its_growth(&self, cx: &Cx) -> bool {
        let Trend { resource, streak: Streak { growth, .. }, .. } = self.trend;
        let mut freed = 0;
        while let Some(now) = resource.level(cx).map(|level| self.level.saturating_sub(level)) {
            if now >= growth / 2 || now.saturating_sub(freed) <= growth / 32 {
                return now < growth / 2;
            }
            freed = now;
            thread::sleep(GRACE);
        }
        false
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
    let began = Instant::now();
    let has_done_enough = |done, suspects: &[Suspect]| {
        let is_slight =
            |it: &Suspect| it.trend.resource == Resource::Heap && it.trend.streak.growth < SLIGHT;
        done >= pace.enough
            && (done >= Pace::OBJECT.enough
                || began.elapsed() > PATIENCE
                || !suspects.iter().all(is_slight))
    };
    while !is_decided(&suspects, has_done_enough(done, &suspects)) {
        let start = Instant::now();
        for _ in 0..window {
            repetition()?;
            done += 1;
            if window > pace.first_window {
                cx.crash_log.advance(done.into(), pace.enough.max(done).into());
            }
        }
        let took = start.elapsed();
        suspects.retain_mut(|suspect| suspect.observe(cx, window, took).unwrap_or(false));
        if suspects.is_empty() {
            return Ok(());
        }
        window += window / 2;
    }
    cx.crash_log.overdue();
    thread::sleep(GRACE);
    suspects.retain(|suspect| suspect.trend.is_steady() && suspect.keeps_its_growth(cx));
    inferred(verdict(function, &suspects))
}

/// Whether more repetitions would only lose more.
fn is_decided(suspects: &[Suspect], has_done_enough: bool) -> bool {
    let mut trends = suspects.iter().map(|suspect| &suspect.trend);
    // A pool of threads may grow for long, and each of them has a stack and some heap.
    match trends.clone().any(|trend| trend.resource == Resource::Threads) {
        true => trends.any(|it| it.resource != Resource::Mappings && it.has_spent_its_allowance()),
        false => {
            trends.any(|it| it.has_spent_its_allowance() || (has_done_enough && it.is_lasting()))
        }
    }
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
    // Mappings grow with the heap and with threads, and are not always seen to.
    let counted = leaks.iter().map(|leak| &leak.trend);
    let counted =
        counted.filter(|it| it.resource != Resource::Mappings || it.resource == first.resource);
    stop.cause.growth =
        Some(counted.map(|it| it.streak.rate * it.resource.bytes()).sum::<f64>() as u64);
    let is_slight = |leak: &Suspect| leak.trend.streak.growth < leak.trend.resource.allowance() / 8;
    (stop.is_measured, stop.harmless) = (true, leaks.iter().all(is_slight));
    Err(blame(function, stop).harming(Harm::Memory))
}

/// Lays a failure at `function`, in place of the latest call, which was a wait or a measurement.
pub fn blame(function: &str, mut stop: Stop) -> Stop {
    (stop.call, stop.cause.failed_in) = (Some(function.to_owned()), Some(function.to_owned()));
    stop
}
