//! Tells a leak from a cache, a pool or noise, by one resource's growth in successive windows of
//! repetitions. It measures nothing itself.

use super::resource::Resource;

/// How many windows in a row make growth steady.
const STEADY: u32 = 3;
/// The same where other processes may cause growth by chance.
const STEADY_IF_SHARED: u32 = 6;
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
}

/// A resource that has not yet been seen to level off.
pub struct Trend {
    pub resource: Resource,
    pub streak: Streak,
    unclear: u32,
}

impl Trend {
    pub fn new(resource: Resource) -> Self {
        Self { resource, streak: Streak::default(), unclear: 0 }
    }

    /// Takes in the next window, and says whether the resource may still be leaking.
    pub fn observe(&mut self, Window { repetitions, growth, drift }: Window) -> bool {
        let (rate, is_shared) = (growth as f64 / f64::from(repetitions), self.resource.is_shared());
        if rate.abs() < self.resource.threshold() {
            return false;
        }
        // A fall may hide a leak: earlier work is being freed late.
        let grew = rate > 0.0 && drift.saturating_abs() <= growth / 4;
        let kept_pace = match is_shared {
            true => (0.75..1.5).contains(&(rate / self.streak.slowest)),
            false => rate >= self.streak.slowest / 2.0,
        };
        if !grew || (self.streak.windows > 0 && !kept_pace) {
            // Steady growth that slackens was a cache filling, or garbage that is collected in batches.
            if self.is_steady() && !is_shared {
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
            };
        }
        self.unclear <= MOST_UNCLEAR
    }

    pub fn is_steady(&self) -> bool {
        self.streak.windows >= if self.resource.is_shared() { STEADY_IF_SHARED } else { STEADY }
    }

    pub fn has_spent_its_allowance(&self) -> bool {
        self.is_steady() && self.streak.growth >= self.resource.allowance()
    }
}
