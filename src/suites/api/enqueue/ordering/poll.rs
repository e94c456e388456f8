//! Waiting, within a bound, for what no call may wait for.

use std::{thread, time::Duration};

use crate::suites::api::prelude::*;

/// How long to poll. Only the pauses count, so a busy machine waits longer.
#[derive(Clone, Copy)]
pub struct Patience {
    /// From then on, the case is likely to fail.
    pub overdue: Duration,
    pub most: Duration,
}

impl Patience {
    /// For what a driver does by itself once a command has ended.
    pub const CALLBACK: Self =
        Self { overdue: Duration::from_millis(20), most: Duration::from_secs(5) };
    /// For commands that have been issued. The slowest take a fraction of a second, but a driver may
    /// compile a kernel first.
    pub const COMMAND: Self =
        Self { overdue: Duration::from_secs(2), most: Duration::from_secs(15) };
}

const SHORTEST_PAUSE: Duration = Duration::from_micros(50);
const LONGEST_PAUSE: Duration = Duration::from_millis(5);

/// Whether `holds` comes true in time. While its calls return, the runner's timeout is put off, so that
/// a short one does not take the polling for a hang.
pub fn eventually(
    target: &Target,
    patience: Patience,
    mut holds: impl FnMut() -> Step<bool>,
) -> Step<bool> {
    let mut waited = Duration::ZERO;
    while !holds()? {
        if waited >= patience.most {
            return Ok(false);
        }
        let pause = (waited / 32).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
        if (waited..waited + pause).contains(&patience.overdue) {
            target.trail.overdue();
        }
        if pause == LONGEST_PAUSE {
            target.trail.advance(0, waited.as_millis() as u64);
        }
        thread::sleep(pause);
        waited += pause;
    }
    Ok(true)
}
