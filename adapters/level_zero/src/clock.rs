//! A device's timer, as nanoseconds that do not wrap.

use std::sync::Mutex;

use urcts_adapter_core::{Result, Timestamps, lock};

/// A counter that makes `ticks` in `nanoseconds`, and starts again from zero after `period` ticks:
/// with 36 bits at 19.2 MHz, every hour.
pub struct Clock {
    nanoseconds: i128,
    ticks: i128,
    period: i128,
    /// The host's time at the last reading, and the count then with every wrap added.
    last: Mutex<Option<(u64, i128)>>,
}

impl Clock {
    /// `None` if any of these is zero.
    pub(crate) fn new(nanoseconds: u64, ticks: u64, valid_bits: u32) -> Option<Self> {
        (nanoseconds != 0 && ticks != 0 && valid_bits != 0).then(|| Self {
            nanoseconds: nanoseconds.into(),
            ticks: ticks.into(),
            period: 1 << valid_bits.min(64),
            last: Mutex::default(),
        })
    }

    /// One tick, to the nearest nanosecond above zero.
    pub(crate) fn resolution(&self) -> u64 {
        ((self.nanoseconds + self.ticks / 2) / self.ticks).max(1) as u64
    }

    /// Converts what `sample` reads: the host's nanoseconds, and the counter.
    pub(crate) fn read(&self, sample: impl FnOnce() -> Result<(u64, u64)>) -> Result<Timestamps> {
        let mut last = lock(&self.last);
        let (host, counter) = sample()?;
        let mut count = i128::from(counter) % self.period;
        if let Some((then, before)) = *last {
            // The host's clock says how many wraps went unseen.
            let elapsed = i128::from(host.saturating_sub(then));
            let expected = before + elapsed * self.ticks / self.nanoseconds;
            count += (expected - count + self.period / 2).max(0) / self.period * self.period;
        }
        *last = Some((host, count));
        Ok(Timestamps { device: (count * self.nanoseconds / self.ticks) as u64, host })
    }

    /// The first time, from the reading `since` on, at which the low `bits` were `counter`.
    pub(crate) fn next(&self, since: u64, counter: u64, bits: u32) -> u64 {
        let period = self.period.min(1 << bits.min(64));
        let then = (i128::from(since) * self.ticks + self.nanoseconds - 1) / self.nanoseconds;
        let ahead = (i128::from(counter) - then).rem_euclid(period);
        // A counter that is just behind was read by another unit, and has not come round again.
        let ahead = if period - ahead <= period / 1024 { 0 } else { ahead };
        ((then + ahead) * self.nanoseconds / self.ticks) as u64
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    /// Readings of an 8-bit counter that ticks every 10 ns.
    #[rstest]
    #[case::bits_beyond_the_valid_ones(&[(0, 0xf07)], 70)]
    #[case::one_wrap(&[(0, 250), (100, 4)], 2600)]
    #[case::wraps_that_nobody_saw(&[(0, 5), (7700, 7)], 7750)]
    #[case::wraps_add_up(&[(0, 200), (1000, 44), (3000, 244), (3200, 8)], 5200)]
    #[case::a_slow_host_clock(&[(0, 0), (4000, 1)], 5130)]
    #[case::a_step_back_is_no_wrap(&[(0, 100), (1, 99)], 990)]
    fn readings_become_nanoseconds(#[case] samples: &[(u64, u64)], #[case] expected: u64) {
        let clock = Clock::new(10, 1, 8).unwrap();
        let times: Vec<_> = samples.iter().map(|&s| clock.read(|| Ok(s)).unwrap()).collect();
        assert_eq!(times.last().unwrap().device, expected);
    }

    /// A command's 12 bits of a 16-bit counter that ticks every 10 ns.
    #[rstest]
    #[case::at_once(50_000, 904, 50_000)]
    #[case::later(50_000, 1000, 50_960)]
    #[case::after_a_wrap(50_000, 8, 82_000)]
    #[case::just_behind(50_000, 902, 50_000)]
    fn a_short_counter_is_placed(#[case] since: u64, #[case] counter: u64, #[case] expected: u64) {
        assert_eq!(Clock::new(10, 1, 16).unwrap().next(since, counter, 12), expected);
    }

    #[test]
    fn a_year_of_fractional_ticks_is_exact() {
        let (clock, year) = (Clock::new(1_000_000_000, 19_200_000, 64).unwrap(), 365 * 86_400);
        let now = clock.read(|| Ok((0, year * 19_200_000))).unwrap();
        assert_eq!((now.device, clock.resolution()), (year * 1_000_000_000, 52));
    }
}
