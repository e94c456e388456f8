//! How long a worker may be silent.

use std::{collections::BTreeMap, time::Duration};

use crate::os::process::Silence;

/// In this many cases a hang gets the whole timeout. Further ones in the same place get a part of it.
const WAITED_OUT: usize = 2;
/// After this many, nothing more is tried there.
const TRIED: usize = 8;
/// No limit is cut to less than this.
const SHORTEST: Duration = Duration::from_secs(1);

/// Where a target has hung.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    /// In a valid call.
    Function(String),
    Exit,
}

/// The IDs of the cases that have hung in each place.
#[derive(Default)]
pub struct Hangs(BTreeMap<Place, Vec<String>>);

/// What a silent worker is at.
#[derive(Debug, Clone, Copy, Default)]
pub struct Work {
    pub is_probe: bool,
    pub is_exit: bool,
    /// A hang would be no result: the worker may be damaged, or is only being checked for that.
    pub is_in_doubt: bool,
}

impl Hangs {
    pub fn add(&mut self, place: Place, id: &str) {
        let ids = self.0.entry(place).or_default();
        if !ids.iter().any(|known| known == id) {
            ids.push(id.to_owned());
        }
    }

    fn count(&self, place: &Place) -> usize {
        self.0.get(place).map_or(0, Vec::len)
    }

    pub fn has_given_up_on(&self, place: &Place) -> bool {
        self.count(place) >= TRIED
    }

    /// The functions that are not to be called again.
    pub fn functions(&self) -> Vec<String> {
        let hopeless = self.0.keys().filter(|place| self.has_given_up_on(place));
        let name = |place: &Place| match place {
            Place::Function(name) => Some(name.clone()),
            Place::Exit => None,
        };
        hopeless.filter_map(name).collect()
    }

    /// The limit that `silence` has passed, if any.
    pub fn exceeded(&self, silence: &Silence, work: Work, timeout: Duration) -> Option<Duration> {
        let Silence { last_call, in_all, in_call, asleep } = silence;
        let part = |divisor| (timeout / divisor).max(SHORTEST).min(timeout);
        let has_hung = match &last_call.function {
            _ if work.is_exit => self.count(&Place::Exit) > 0,
            Some(name) if !last_call.returned => {
                self.count(&Place::Function(name.clone())) >= WAITED_OUT
            }
            _ => false,
        };
        let is_in_doubt = work.is_in_doubt && last_call.in_target;
        let limits = [
            (true, in_all, timeout),
            (work.is_probe && last_call.breaking, in_call, part(60)),
            (has_hung || is_in_doubt, in_call, part(12)),
            // It waits for a lock that an earlier fault has left taken.
            (is_in_doubt, asleep, part(60) / 2),
        ];
        limits.into_iter().find(|&(applies, time, limit)| applies && *time > limit).map(|it| it.2)
    }
}

#[cfg(test)]
mod tests {
    use urcts_target::LastCall;

    use super::*;

    /// In seconds, for a busy call of `urQueueFinish` under the default timeout.
    fn limit(hangs: &Hangs, work: Work, breaking: bool) -> Option<u64> {
        (1..=61).map(Duration::from_secs).find_map(|time| {
            let function = Some("urQueueFinish".to_owned());
            let last_call = LastCall { function, breaking, in_target: true, ..LastCall::default() };
            let silence =
                Silence { last_call, in_all: time, in_call: time, asleep: Duration::ZERO };
            hangs.exceeded(&silence, work, Duration::from_secs(60)).map(|it| it.as_secs())
        })
    }

    #[test]
    fn only_a_probes_bad_call_has_the_shortest_limit() {
        let (none, probe) = (Hangs::default(), Work { is_probe: true, ..Work::default() });
        assert_eq!(
            [true, false].map(|breaking| limit(&none, probe, breaking)),
            [Some(1), Some(60)]
        );
        assert_eq!(limit(&none, Work::default(), true), Some(60));
    }

    #[test]
    fn a_function_that_keeps_hanging_gets_less_time_and_then_none() {
        let mut hangs = Hangs::default();
        let seen = Vec::from_iter(["a", "a", "b", "c", "d", "e", "f", "g", "h"].map(|id| {
            hangs.add(Place::Function("urEventWait".to_owned()), "other");
            hangs.add(Place::Function("urQueueFinish".to_owned()), id);
            (limit(&hangs, Work::default(), false), hangs.functions())
        }));
        assert_eq!(
            [&seen[1], &seen[2], &seen[7]],
            [&(Some(60), vec![]), &(Some(5), vec![]), &(Some(5), vec![])]
        );
        assert_eq!(seen[8].1, ["urQueueFinish"]);
    }
}
