//! Which supervisor takes which case.
//!
//! A worker pays once for what the cases of a group share, such as a built program. So a supervisor keeps
//! to one group, and joins another supervisor's only when nothing else is left.

use std::collections::VecDeque;

use urcts_suites::Area;

/// These groups of `api` build kernels and wait for slow work, as all of `compute` does. Started late,
/// one would outlast everything else.
const SLOW: [&str; 6] =
    ["program", "kernel", "enqueue", "exp_enqueue_kernel_launch_with_args", "event", "queue"];

/// A case on a target, as indices into the batch.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Task {
    pub target: usize,
    pub case: usize,
}

/// The group that a supervisor is working through.
#[derive(Default)]
pub struct CurrentGroup(Option<(usize, usize)>);

/// The cases that have not been taken. Targets are taken in turn.
pub struct Schedule {
    targets: usize,
    all: Round,
    target: usize,
    left: Round,
}

/// The cases of one target.
#[derive(Clone, Default)]
struct Round {
    groups: Vec<VecDeque<usize>>,
    /// How many of the groups have a supervisor.
    begun: usize,
    /// These need no warm worker, so they fill the gaps.
    alone: VecDeque<usize>,
}

impl Schedule {
    /// `cases` gives each case's area, and whether it runs alone.
    pub fn new(targets: usize, cases: impl Iterator<Item = (Area, bool)>) -> Self {
        let (mut groups, mut alone) = (Vec::<(Area, VecDeque<_>)>::new(), VecDeque::new());
        for (index, (area, runs_alone)) in cases.enumerate() {
            match groups.iter_mut().rfind(|(own, _)| *own == area) {
                _ if runs_alone => alone.push_back(index),
                Some((_, group)) => group.push_back(index),
                None => groups.push((area, [index].into())),
            }
        }
        groups.sort_by_key(|&(area, _)| match area {
            Area::Compute(_) => None,
            Area::Api(group) => Some(SLOW.iter().position(|&it| it == group).unwrap_or(SLOW.len())),
        });
        let groups = groups.into_iter().map(|(_, group)| group).collect();
        let all = Round { groups, begun: 0, alone };
        let left = if targets == 0 { Round::default() } else { all.clone() };
        Self { targets, all, target: 0, left }
    }

    /// The next task for the supervisor at `place`.
    pub fn take(&mut self, place: &mut CurrentGroup) -> Option<Task> {
        loop {
            let target = self.target;
            let mut group = place.0.filter(|&(own, _)| own == target).map(|(_, group)| group);
            if let Some(case) = self.left.take(&mut group) {
                place.0 = group.map(|group| (target, group));
                return Some(Task { target, case });
            }
            if target + 1 >= self.targets {
                return None;
            }
            (self.target, self.left) = (target + 1, self.all.clone());
        }
    }

    /// A task whose case runs alone.
    pub fn take_alone(&mut self) -> Option<Task> {
        self.left.alone.pop_front().map(|case| Task { target: self.target, case })
    }

    /// Gives out nothing more.
    pub fn cancel(&mut self) {
        (self.targets, self.left) = (0, Round::default());
    }
}

impl Round {
    fn take(&mut self, group: &mut Option<usize>) -> Option<usize> {
        if group.is_none_or(|own| self.groups.get(own).is_none_or(VecDeque::is_empty)) {
            if self.begun < self.groups.len() {
                *group = Some(self.begun);
                self.begun += 1;
            } else if let Some(case) = self.alone.pop_front() {
                return Some(case);
            } else {
                *group = (0..self.groups.len()).max_by_key(|&other| self.groups[other].len());
            }
        }
        self.groups[(*group)?].pop_front()
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    const CASES: [(Area, bool); 7] = [
        (Area::Api("device"), false),
        (Area::Api("device"), true),
        (Area::Api("device"), false),
        (Area::Api("device"), false),
        (Area::Api("event"), false),
        (Area::Api("event"), false),
        (Area::Api("usm"), false),
    ];

    #[test]
    fn a_lane_keeps_to_its_group_and_joins_another_last() {
        let mut schedule = Schedule::new(1, CASES.into_iter());
        let mut places = [CurrentGroup::default(), CurrentGroup::default()];
        let taken = [0, 1, 0, 0, 0, 0, 1, 1]
            .map(|supervisor| schedule.take(&mut places[supervisor]).map(|task| task.case));
        assert_eq!(taken, [Some(4), Some(0), Some(5), Some(6), Some(1), Some(2), Some(3), None]);
    }

    #[rstest]
    fn every_task_is_given_out_once(#[values(0, 1, 3)] targets: usize) {
        for seed in 0..50 {
            let mut random = fastrand::Rng::with_seed(seed);
            let cases = &CASES[random.usize(..=CASES.len())..];
            let mut schedule = Schedule::new(targets, cases.iter().copied());
            let mut places = [(); 3].map(|()| CurrentGroup::default());
            let next = || {
                let filler = (random.u8(..4) == 0).then(|| schedule.take_alone()).flatten();
                filler.or_else(|| schedule.take(&mut places[random.usize(..3)]))
            };
            let mut taken: Vec<_> = std::iter::from_fn(next).collect();
            taken.sort();
            let each = |target| (0..cases.len()).map(move |case| Task { target, case });
            assert_eq!(taken, (0..targets).flat_map(each).collect::<Vec<_>>());
        }
    }

    #[test]
    fn a_cancelled_schedule_gives_out_nothing() {
        let (mut schedule, mut place) =
            (Schedule::new(2, CASES.into_iter()), CurrentGroup::default());
        assert!(schedule.take(&mut place).is_some());
        schedule.cancel();
        assert_eq!((schedule.take(&mut place), schedule.take_alone()), (None, None));
    }
}
