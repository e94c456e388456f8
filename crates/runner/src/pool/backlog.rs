//! The cases that are waiting for a worker, and which worker takes which.
//!
//! A worker pays once for what the cases of a group share, such as a built program. So it keeps to one
//! group, and joins another worker's only when nothing else is left.

use std::{collections::VecDeque, time::Duration};

use urcts_suites::{Area, Case};

/// These groups of `api` build kernels and wait for slow work, as all of `compute` does. Started late,
/// one would outlast everything else.
const SLOW: [&str; 7] = [
    "context",
    "event",
    "enqueue",
    "program",
    "kernel",
    "exp_enqueue_kernel_launch_with_args",
    "queue",
];

/// Their cases wait long if a callback never comes. They go first, so that other work fills that time.
const MAY_WAIT: [&str; 2] = ["urContextRelease", "urEventSetCallback"];

fn may_wait(case: &Case) -> bool {
    MAY_WAIT.contains(&&*case.function)
}

/// Whether a case's time goes to a compiler, to mapping pages or to starting a second process. Such a
/// case loses little by taking turns on a GPU with another worker.
pub fn waits_for_the_host(case: &Case) -> bool {
    matches!(
        case.area,
        Area::Api(
            "program"
                | "kernel"
                | "virtual_memory"
                | "exp_multi_device_compile"
                | "exp_inter_process_communication"
        )
    )
}

fn rank(area: Area) -> Option<usize> {
    match area {
        Area::Compute(_) => None,
        Area::Api(group) => Some(SLOW.iter().position(|&it| it == group).unwrap_or(SLOW.len())),
    }
}

struct Group<'a> {
    area: Area,
    cases: VecDeque<&'a Case>,
    is_begun: bool,
}

/// Cases that workers of one role share out.
#[derive(Default)]
pub struct Backlog<'a> {
    /// The slowest first. None is empty.
    groups: Vec<Group<'a>>,
    /// How many have ended, and how long they took.
    ended: (u32, Duration),
}

impl<'a> Backlog<'a> {
    pub fn push(&mut self, case: &'a Case) {
        let area = case.area;
        match self.groups.iter_mut().find(|group| group.area == area) {
            Some(Group { cases, .. }) if may_wait(case) => {
                cases.insert(cases.partition_point(|it| may_wait(it)), case);
            }
            Some(group) => group.cases.push_back(case),
            None => {
                let place = self.groups.partition_point(|group| rank(group.area) <= rank(area));
                self.groups.insert(place, Group { area, cases: [case].into(), is_begun: false });
            }
        }
    }

    /// Removes the cases that are `such`.
    pub fn extract(&mut self, such: impl Fn(&Case) -> bool) -> Vec<&'a Case> {
        let mut extracted = Vec::new();
        for Group { cases, .. } in &mut self.groups {
            extracted.extend(cases.iter().filter(|case| such(case)));
            cases.retain(|case| !such(case));
        }
        self.groups.retain(|group| !group.cases.is_empty());
        extracted
    }

    pub fn is_empty(&self) -> bool {
        self.groups.is_empty()
    }

    pub fn has_compute_cases(&self) -> bool {
        self.groups.first().is_some_and(|group| rank(group.area).is_none())
    }

    pub fn has_numeric_cases(&self) -> bool {
        self.groups.iter().flat_map(|group| &group.cases).any(|case| case.is_numeric())
    }

    /// The next case for a worker whose last one was in `area`.
    pub fn take(&mut self, area: Option<Area>) -> Option<&'a Case> {
        let own = self.groups.iter().position(|group| Some(group.area) == area);
        let at = own
            .or_else(|| self.groups.iter().position(|group| !group.is_begun))
            .or_else(|| (0..self.groups.len()).max_by_key(|&at| self.groups[at].cases.len()))?;
        self.groups[at].is_begun = true;
        let case = self.groups[at].cases.pop_front();
        self.groups.retain(|group| !group.cases.is_empty());
        case
    }

    pub fn note_end(&mut self, time: Duration) {
        self.ended = (self.ended.0 + 1, self.ended.1 + time);
    }

    /// How long the waiting cases would take one worker, by those that have ended and those `running`.
    pub fn estimate(&self, running: impl Iterator<Item = Duration>) -> Duration {
        let (count, time) = running.fold(self.ended, |(count, sum), time| (count + 1, sum + time));
        time / count.max(1) * self.groups.iter().map(|group| group.cases.len() as u32).sum::<u32>()
    }
}

/// Whether one more worker beside `workers` saves more of `work` than its start costs.
pub fn pays_off(work: Duration, workers: usize, start_time: Duration) -> bool {
    workers == 0 || work > start_time * (workers * (workers + 1)) as u32
}

#[cfg(test)]
mod tests {
    use urcts_suites::cases_of;
    use urcts_target::built;

    use super::*;

    #[test]
    fn a_worker_keeps_to_its_group_and_joins_another_last() {
        let [device, event, usm] = ["urDeviceGet", "urEventWait", "urUSMFree"]
            .map(|name| cases_of(built(), |it| it == name));
        let mut backlog = Backlog::default();
        let cases: Vec<_> = [&device[..3], &event[..2], &usm[..1]].into_iter().flatten().collect();
        cases.iter().for_each(|case| backlog.push(case));
        let mut areas = [None; 2];
        let taken = [0, 1, 0, 0, 0, 1, 1].map(|worker| {
            let case = backlog.take(areas[worker])?;
            areas[worker] = Some(case.area);
            cases.iter().position(|it| it.id == case.id)
        });
        assert_eq!(taken, [Some(3), Some(0), Some(4), Some(5), Some(1), Some(2), None]);
    }

    #[test]
    fn a_worker_is_started_only_for_work_that_outweighs_its_start() {
        let pays = |workers| pays_off(Duration::from_secs(2), workers, Duration::from_millis(300));
        assert_eq!([0, 1, 2, 3].map(pays), [true, true, true, false]);
    }
}
