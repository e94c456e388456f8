//! How long a worker may be silent.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use urcts_suites::{Area, Case};

use crate::os::process::Silence;

/// In this many cases a hang gets the whole timeout. Further ones in the same place get a part of it.
const WAITED_OUT: usize = 2;
/// After this many, the runner may give up on that place.
const TRIED: usize = 8;
/// No limit is cut to less than this.
const SHORTEST: Duration = Duration::from_secs(1);
/// A bad call may take so many times as long as all that its probe did before, the valid call included.
const SLOWER_REFUSAL: u32 = 4;

pub fn part_of(timeout: Duration, divisor: u32) -> Duration {
    (timeout / divisor).max(SHORTEST).min(timeout)
}

/// The IDs of the cases that have hung.
#[derive(Default)]
pub struct Hangs {
    /// In a valid call of each function.
    in_calls: BTreeMap<String, BTreeSet<String>>,
    at_exit: BTreeSet<String>,
    tallies: Vec<Tally>,
}

/// How a group has fared since a function first hung in it. A function may hang only after what some cases
/// do, such as running a command buffer, and must then not block the others.
struct Tally {
    function: String,
    area: Area,
    hangs: usize,
    /// Of cases other than probes.
    passes: usize,
    is_hopeless: bool,
}

/// What a silent worker is at.
#[derive(Debug, Clone, Copy, Default)]
pub struct Work {
    /// Whether its call that breaks a rule has a short limit.
    pub is_probe: bool,
    /// Whether its sound calls may take many seconds.
    pub is_long: bool,
    pub is_exit: bool,
    /// A hang would be no result: the worker may be damaged, or is only being checked for that.
    pub is_in_doubt: bool,
}

impl Hangs {
    pub fn add_call(&mut self, function: &str, case: &Case) {
        let ids = self.in_calls.entry(function.to_owned()).or_default();
        if !ids.insert(case.id.clone()) {
            return;
        }
        let (function, area) = (function.to_owned(), case.area);
        let tally =
            match self.tallies.iter().position(|it| it.function == function && it.area == area) {
                Some(at) => &mut self.tallies[at],
                None => self.tallies.push_mut(Tally {
                    function,
                    area,
                    hangs: 0,
                    passes: 0,
                    is_hopeless: false,
                }),
            };
        tally.hangs += 1;
        tally.is_hopeless |= ids.len() >= TRIED && 2 * tally.hangs >= tally.passes;
    }

    pub fn add_pass(&mut self, case: &Case) {
        let own =
            self.tallies.iter_mut().filter(|it| it.area == case.area && case.rule().is_none());
        own.for_each(|tally| tally.passes += 1);
    }

    pub fn add_exit(&mut self, case: &Case) {
        self.at_exit.insert(case.id.clone());
    }

    pub fn has_given_up_on_exits(&self) -> bool {
        self.at_exit.len() >= TRIED
    }

    pub fn blocks_cases(&self) -> bool {
        self.tallies.iter().any(|tally| tally.is_hopeless)
    }

    /// The functions that the cases of `area` are not to call again.
    pub fn functions(&self, area: Area) -> Vec<String> {
        let hopeless = self.tallies.iter().filter(|tally| tally.is_hopeless && tally.area == area);
        hopeless.map(|tally| tally.function.clone()).collect()
    }

    /// The limit that `silence` has passed, if any.
    pub fn exceeded(&self, silence: &Silence, work: Work, timeout: Duration) -> Option<Duration> {
        let Silence { last_call, in_all, in_call, asleep } = silence;
        let part = |divisor| part_of(timeout, divisor);
        let has_hung = match &last_call.function {
            _ if work.is_exit => !self.at_exit.is_empty(),
            Some(name) if !last_call.returned && !work.is_long => {
                self.in_calls.get(name).is_some_and(|cases| cases.len() >= WAITED_OUT)
            }
            _ => false,
        };
        let is_in_doubt = work.is_in_doubt && last_call.in_target;
        let refusal =
            Duration::from_secs((in_all.saturating_sub(*in_call) * SLOWER_REFUSAL).as_secs());
        let limits = [
            (true, in_all, timeout),
            (work.is_probe && last_call.breaking, in_call, part(60).max(refusal)),
            (has_hung || is_in_doubt, in_call, part(12)),
            // It waits for a lock that an earlier fault has left taken.
            (is_in_doubt, asleep, part(60) / 2),
        ];
        limits.into_iter().find(|&(applies, time, limit)| applies && *time > limit).map(|it| it.2)
    }
}

#[cfg(test)]
mod tests {
    use urcts_suites::cases_of;
    use urcts_target::{LastCall, built};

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
    fn a_bad_call_gets_more_time_after_a_slow_valid_one() {
        let limits = [8, 9].map(Duration::from_secs).map(|in_call| {
            let last_call = LastCall { breaking: true, in_target: true, ..LastCall::default() };
            let in_all = in_call + Duration::from_secs(2);
            let silence = Silence { last_call, in_all, in_call, asleep: Duration::ZERO };
            let probe = Work { is_probe: true, ..Work::default() };
            Hangs::default().exceeded(&silence, probe, Duration::from_secs(60))
        });
        assert_eq!(limits, [None, Some(Duration::from_secs(8))]);
    }

    #[test]
    fn a_function_that_keeps_hanging_gets_less_time_and_then_none_in_that_group() {
        let [cases, others] =
            ["urDeviceGet", "urEventWait"].map(|name| cases_of(built(), |it| it == name));
        let mut hangs = Hangs::default();
        let seen = Vec::from_iter([0, 0, 1, 2, 3, 4, 5, 6, 7].map(|at| {
            hangs.add_call("urEventWait", &cases[0]);
            hangs.add_call("urQueueFinish", &cases[at]);
            (limit(&hangs, Work::default(), false), hangs.functions(cases[0].area))
        }));
        assert_eq!(
            [&seen[1], &seen[2], &seen[7]],
            [&(Some(60), vec![]), &(Some(5), vec![]), &(Some(5), vec![])]
        );
        assert_eq!(seen[8].1, ["urQueueFinish"]);
        assert_eq!(hangs.functions(others[0].area), [""; 0]);
        assert_eq!(limit(&hangs, Work { is_long: true, ..Work::default() }, false), Some(60));
    }

    #[test]
    fn a_function_that_hangs_now_and_then_blocks_nothing() {
        let cases = cases_of(built(), |it| it == "urDeviceGetInfo");
        let (written, mut hangs) =
            (cases.iter().filter(|it| it.rule().is_none()), Hangs::default());
        for (at, case) in written.enumerate() {
            if at % 4 == 0 { hangs.add_call("urQueueFinish", case) } else { hangs.add_pass(case) }
        }
        assert!(hangs.in_calls["urQueueFinish"].len() > TRIED && !hangs.blocks_cases());
    }
}
