//! Tells a leak from a cache, a pool or noise, by one resource's growth in successive windows of
//! repetitions. It measures nothing itself.

use std::mem;

use super::resource::Resource;

/// How many windows in a row must show a leak that stays within the allowance.
const LASTING: u32 = 5;
/// How many windows may show only noise before the resource is given up.
const MOST_UNCLEAR: u32 = 3;

/// What one window has shown.
pub struct Window {
    pub repetitions: u32,
    pub growth: i64,
    /// The change in as long a time without any call. Only a shared resource has any.
    pub drift: i64,
}

/// Consecutive windows in which a resource grew at much the same rate.
#[derive(Default)]
pub struct Streak {
    windows: u32,
    pub repetitions: u32,
    pub growth: i64,
    /// The least growth per repetition in any of them.
    slowest: f64,
    /// That in the latest, which is the longest.
    pub rate: f64,
    /// Whether that was clearly the slowest yet, as when a cache has just become full.
    is_slowing: bool,
}

/// A resource that has not yet been seen to level off.
pub struct Trend {
    pub resource: Resource,
    pub streak: Streak,
    unclear: u32,
    was_level: bool,
}

impl Trend {
    pub fn new(resource: Resource) -> Self {
        Self { resource, streak: Streak::default(), unclear: 0, was_level: false }
    }

    /// Takes in the next window, and says whether the resource may still be leaking.
    pub fn observe(&mut self, Window { repetitions, growth, drift }: Window) -> bool {
        let (rate, is_shared) = (growth as f64 / f64::from(repetitions), self.resource.is_shared());
        // Noise may cancel a small leak in one window, but hardly to the byte.
        let is_level = rate.abs() < self.resource.threshold();
        if is_level && (growth == 0 || mem::replace(&mut self.was_level, true)) {
            return false;
        }
        // A fall may hide a leak: earlier work is being freed late.
        let grew = !is_level && rate > 0.0 && drift.saturating_abs() <= growth / 4;
        let kept_pace = match is_shared {
            true => (0.75..1.5).contains(&(rate / self.streak.slowest)),
            false => rate >= self.streak.slowest / 2.0,
        };
        if !grew || (self.streak.windows > 0 && !kept_pace) {
            // Long growth that slackens was a cache filling, or garbage that is collected in batches.
            if self.streak.windows >= LASTING && !is_shared {
                return false;
            }
            (self.streak, self.unclear) = (Streak::default(), self.unclear + 1);
        }
        if grew {
            let Streak { windows, slowest, .. } = self.streak;
            self.streak = Streak {
                windows: windows + 1,
                repetitions: self.streak.repetitions + repetitions,
                growth: self.streak.growth.saturating_add(growth),
                slowest: if windows == 0 { rate } else { slowest.min(rate) },
                rate,
                is_slowing: rate < 0.9 * slowest,
            };
        }
        self.unclear <= MOST_UNCLEAR
    }

    pub fn is_steady(&self) -> bool {
        self.streak.windows >= self.resource.steady_windows()
    }

    pub fn is_lasting(&self) -> bool {
        self.is_steady() && self.streak.windows >= LASTING && !self.streak.is_slowing
    }

    pub fn has_spent_its_allowance(&self) -> bool {
        self.is_steady() && self.streak.growth >= self.resource.allowance()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether growth lasts through 390 repetitions. `change` gives a window's growth and drift from the
    /// repetitions before and after it.
    fn lasts(resource: Resource, mut change: impl FnMut(i64, i64) -> (i64, i64)) -> bool {
        let (mut trend, mut done, mut repetitions) = (Trend::new(resource), 0, 8);
        while !(trend.has_spent_its_allowance() || (done >= 390 && trend.is_lasting())) {
            let (growth, drift) = change(done, done + i64::from(repetitions));
            if !trend.observe(Window { repetitions, growth, drift }) {
                return false;
            }
            (done, repetitions) = (done + i64::from(repetitions), repetitions * 3 / 2);
        }
        true
    }

    fn heap_lasts(level: impl Fn(i64) -> i64) -> bool {
        lasts(Resource::Heap, |before, after| (level(after) - level(before), 0))
    }

    #[test]
    fn a_small_leak_lasts_although_earlier_work_is_freed_late() {
        assert!(heap_lasts(|done| 32 * done));
        assert!(heap_lasts(|done| 32 * done - if done > 0 { 100_000 } else { 0 }));
    }

    #[test]
    fn no_cache_or_batch_of_up_to_256_entries_lasts() {
        for (entries, size) in (1..=256).flat_map(|entries| [(entries, 32), (entries, 65536)]) {
            assert!(!heap_lasts(|done| size * done.min(entries)), "a cache of {entries}");
            for held in 0..entries {
                let level = |done| size * ((held + done) % entries);
                assert!(!heap_lasts(level), "batches of {entries}, from {held}");
            }
        }
    }

    #[test]
    fn other_processes_that_allocate_at_random_are_no_leak() {
        let mut numbers = fastrand::Rng::with_seed(1);
        let mut burst = || if numbers.bool() { numbers.i64(1..512) << 21 } else { 0 };
        assert!((0..100_000).all(|_| !lasts(Resource::DeviceMemory, |_, _| (burst(), burst()))));
        assert!(lasts(Resource::DeviceMemory, |before, after| ((after - before) << 19, 0)));
    }
}
