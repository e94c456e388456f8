//! What differs between two runs.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    fmt,
};

use crate::{
    Case, Cause, Finding, Harm, Results, Skip, Status, Strictness, Target, filter::Index,
    finding::Key,
};

/// How a result differs from the earlier one, from the most welcome to the least.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// Only the later run has the case, and it does not fail.
    Added,
    /// It passes, and did not.
    NewPass,
    /// It failed, and is now a lawful skip, or another result that fails no run.
    NoLongerFails,
    /// It failed only sometimes or always, and now does the other; or it is a skip in place of
    /// `unchecked`, or the reverse.
    OtherStatus,
    /// It fails in another way, which is no more harmful, and which the earlier run has in other cases;
    /// or a race ends in another crash or hang.
    OtherFinding,
    /// It fails in another way, which is less harmful.
    MilderFailure,
    /// It fails as before, in fewer bytes or results.
    SmallerFailure,
    /// The status is the same, and the largest error is not.
    Accuracy,
    /// Only the earlier run has the case, though the later one chose it. This and the following are regressions.
    Missing,
    /// It failed or was skipped for another reason, and now leaves the run incomplete.
    Untested,
    /// It passed, and is skipped or unchecked.
    LostPass,
    /// It did not fail, and now does sometimes.
    Flake,
    /// It failed, and now fails in a new or more harmful way, or in the same more widely.
    ChangedFailure,
    /// It fails, and did not.
    NewFailure,
}

impl Kind {
    /// Whether the later run is the worse for it.
    pub fn is_regression(self) -> bool {
        self >= Self::Missing
    }

    /// Whether the later run is the better for it.
    pub fn is_improvement(self) -> bool {
        matches!(
            self,
            Self::NewPass | Self::NoLongerFails | Self::MilderFailure | Self::SmallerFailure
        )
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Added => "added case",
            Self::NewPass => "new pass",
            Self::NoLongerFails => "former failure",
            Self::OtherStatus => "other status",
            Self::OtherFinding => "moved failure",
            Self::MilderFailure => "milder failure",
            Self::SmallerFailure => "smaller failure",
            Self::Accuracy => "accuracy change",
            Self::Missing => "missing case",
            Self::Untested => "newly untested",
            Self::LostPass => "lost pass",
            Self::Flake => "flake",
            Self::ChangedFailure => "changed failure",
            Self::NewFailure => "new failure",
        })
    }
}

/// One case that differs. At least one side is there.
#[derive(Debug)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Change<'a> {
    pub kind: Kind,
    pub id: &'a str,
    /// An index into the comparison's targets.
    pub target: usize,
    pub before: Option<&'a Case>,
    pub after: Option<&'a Case>,
}

/// Two runs, side by side.
#[derive(Debug)]
pub struct Comparison<'a> {
    /// Each target's index in the earlier run and in the later.
    pub targets: Vec<[Option<usize>; 2]>,
    /// How many results both have.
    pub common: usize,
    /// How many results of the earlier run are of cases or devices that the later one did not choose.
    pub unchosen: usize,
    /// By kind, target and ID.
    pub changes: Vec<Change<'a>>,
    /// The earlier run's findings that the later one shows nowhere, though it has judged all their cases.
    pub gone: Vec<Finding<'a>>,
    /// The later run's findings that the earlier one does not have.
    pub new: Vec<Finding<'a>>,
}

/// Compares the `chosen` cases by what the targets did, whatever was expected of them.
pub fn compare<'a>(runs: [&'a Results; 2], chosen: impl Fn(&str) -> bool) -> Comparison<'a> {
    let targets = pair(&runs[0].targets, &runs[1].targets);
    let mut sides = BTreeMap::<_, [Option<&Case>; 2]>::new();
    for (side, run) in runs.into_iter().enumerate() {
        let numbered = targets.iter().enumerate();
        let pair_of: HashMap<_, _> =
            numbered.filter_map(|(at, pair)| Some((pair[side]?, at))).collect();
        for case in run.cases.iter().filter(|case| chosen(&case.id)) {
            sides.entry((pair_of[&case.target], case.id.as_str())).or_default()[side] = Some(case);
        }
    }
    let strictness = Strictness {
        unchecked: runs.iter().any(|run| run.strict),
        inferences: runs.iter().any(|run| run.strict_inferences),
    };
    let was_chosen = chooser(runs[1]);
    let all = sides.len();
    let [a, b] = runs;
    let has_other_devices = b.device.is_some() && b.device != a.device;
    let shard = |run: &'a Results| run.shard.as_ref().map(|part| (part.number, &part.cases));
    let has_another_part = b.plan.is_some() || (b.shard.is_some() && shard(b) != shard(a));
    sides.retain(|&(target, id), [_, after]| {
        let is_left_out = match targets[target][1] {
            Some(_) => has_another_part && b.complete,
            None => has_other_devices,
        };
        after.is_some() || (was_chosen(id) && !is_left_out)
    });
    let common = sides.values().filter(|sides| sides.iter().all(Option::is_some)).count();
    let faults = |side: usize| runs[side].cases.iter().filter(move |it| it.is_fault(strictness));
    let judge = Judge {
        strictness,
        same_inputs: runs[0].inputs() == runs[1].inputs(),
        earlier: faults(0).map(|case| (case.target, Key::of(case))).collect(),
    };
    let change = |(&(target, id), &[before, after]): (&(_, &'a str), &[_; 2])| {
        Some(Change { kind: judge.kind(before, after)?, id, target, before, after })
    };
    let mut changes: Vec<_> = sides.iter().filter_map(change).collect();
    changes.sort_by_key(|change| change.kind);
    let [gone, new] = [0, 1].map(|side| {
        let is_telling = |change: &&Change| match side {
            // One pass does not show that a flake is fixed, nor does another crash that one is.
            0 if change.before.is_some_and(|it| it.flaky) => false,
            0 if let (Kind::OtherFinding, Some(was), Some(is)) =
                (change.kind, change.before, change.after) =>
            {
                // A case that is newly blocked may not have got as far as its fault.
                let is_judged = was.is_blocked() || !is.is_blocked();
                is_judged && !is.cause.wanders && is.harm() < Some(Harm::Crash)
            }
            0 => change.kind.is_improvement(),
            _ => change.kind.is_regression() || change.kind == Kind::MilderFailure,
        };
        let telling =
            changes.iter().filter(is_telling).filter_map(|it| [it.before, it.after][side]);
        let telling: BTreeSet<_> = telling.map(|case| (case.target, &case.id)).collect();
        let others: BTreeSet<_> = faults(1 - side).map(Key::of).collect();
        let mut findings = runs[side].findings();
        findings.retain(|finding| {
            let mut told = finding.results.iter().map(|it| telling.contains(&(it.target, &it.id)));
            !others.contains(&finding.key)
                && finding.example().is_fault(strictness)
                && if side == 0 { told.all(|it| it) } else { told.any(|it| it) }
        });
        findings
    });
    Comparison { unchosen: all - sides.len(), targets, common, changes, gone, new }
}

/// Whether the filters of `run` choose a case. A file of release 0.1.0 does not say what it chose.
fn chooser(run: &Results) -> impl Fn(&str) -> bool {
    let [filters, excluded] =
        [&run.filters, &run.excluded].map(|all| Index::new(all.iter().map(|filter| (filter, ()))));
    move |id| {
        (run.filters.is_empty() || !filters.matching(id).is_empty())
            && excluded.matching(id).is_empty()
    }
}

/// Pairs the targets that are most alike first, and those that remain in their order.
fn pair(before: &[Target], after: &[Target]) -> Vec<[Option<usize>; 2]> {
    let likenesses: [fn(&Target) -> Vec<String>; 4] = [
        |it| it.traits().map(|(_, value)| value).into(),
        |it| vec![it.backend.clone(), it.platform.clone(), it.device.clone()],
        |it| vec![it.backend.clone(), it.platform.clone()],
        |_| Vec::new(),
    ];
    let mut partners = vec![None; before.len()];
    let mut free: BTreeSet<_> = (0..after.len()).collect();
    for likeness in likenesses {
        let mut alike = HashMap::<_, BTreeSet<_>>::new();
        for &index in &free {
            alike.entry(likeness(&after[index])).or_default().insert(index);
        }
        for (target, partner) in before.iter().zip(&mut partners).filter(|(_, it)| it.is_none()) {
            *partner = alike.get_mut(&likeness(target)).and_then(BTreeSet::pop_first);
        }
        free = alike.into_values().flatten().collect();
    }
    let paired = partners.into_iter().enumerate().map(|(index, partner)| [Some(index), partner]);
    paired.chain(free.into_iter().map(|index| [None, Some(index)])).collect()
}

/// What decides the kind of a change, beside its two results.
struct Judge {
    strictness: Strictness,
    same_inputs: bool,
    /// The findings of the earlier run, by target.
    earlier: BTreeSet<(usize, Key)>,
}

impl Judge {
    fn kind(&self, before: Option<&Case>, after: Option<&Case>) -> Option<Kind> {
        let Some(after) = after else { return Some(Kind::Missing) };
        let fails = |case: &Case| case.is_fault(self.strictness);
        if fails(after) && !before.is_some_and(fails) {
            return Some(if after.flaky { Kind::Flake } else { Kind::NewFailure });
        }
        let Some(before) = before else { return Some(Kind::Added) };
        if fails(before) && !fails(after) {
            return Some(match (after.status, after.cause.skip, after.cause.gap) {
                (Status::Pass, ..) => Kind::NewPass,
                (_, _, Some(_)) => Kind::Untested,
                (_, Some(Skip::Untested), _) => Kind::OtherStatus,
                // In a file of release 0.1.0, a skip may be a blocked one.
                (Status::Skip, None, _) => Kind::ChangedFailure,
                _ => Kind::NoLongerFails,
            });
        }
        let [was, is] = [before, after].map(|case| case.attempt().unblocked());
        if was.status != is.status && !fails(after) {
            return Some(match (was.status, is.status) {
                (_, Status::Pass) => Kind::NewPass,
                (Status::Pass, _) => Kind::LostPass,
                _ => Kind::OtherStatus,
            });
        }
        let other_cause = was.status != is.status
            || is.status > Status::Unchecked
                && (was.message != is.message && is.cause.alias.as_ref() != Some(&was.message)
                    || was.code() != is.code()
                    || differ(&was.culprit(), &is.culprit()));
        let extents =
            before.steady_extent().zip(after.steady_extent()).filter(|_| self.same_inputs);
        let is_wider = is.status > Status::Unchecked && extents.is_some_and(|(a, b)| a < b);
        let growths = before.cause.growth.zip(after.cause.growth);
        let leaks_more = growths.is_some_and(|(a, b)| a.saturating_mul(Cause::LEAK_MARGIN) < b);
        if is_wider || leaks_more || before.flaky && !after.flaky && fails(after) {
            Some(Kind::ChangedFailure)
        } else if other_cause {
            Some(self.other_failure(before, after))
        } else if was.cause.skip.is_some() && was.cause.gap.is_none() && is.cause.gap.is_some() {
            Some(Kind::Untested)
        } else if before.flaky != after.flaky || differ(&was.cause.skip, &is.cause.skip) {
            Some(Kind::OtherStatus)
        } else if extents.is_some_and(|(a, b)| a > b) {
            Some(Kind::SmallerFailure)
        } else {
            (before.max_ulp != after.max_ulp).then_some(Kind::Accuracy)
        }
    }

    /// A fix often takes a case only as far as its next fault.
    fn other_failure(&self, before: &Case, after: &Case) -> Kind {
        let is_known = self.earlier.contains(&(before.target, Key::of(after)));
        let is_a_race = before.flaky || after.flaky;
        let is_a_new_hang = after.status == Status::Timeout && before.harm() < Some(Harm::Crash);
        match before.harm().zip(after.harm()) {
            _ if before.cause.wanders && after.cause.wanders && !is_a_new_hang => {
                Kind::OtherFinding
            }
            // A case that is newly blocked may no longer get as far as its old fault.
            Some((was, is)) if is < was && !after.is_blocked() => Kind::MilderFailure,
            Some((was, is)) if is <= was && is_known => Kind::OtherFinding,
            Some((Harm::Crash, Harm::Crash)) if is_a_race => Kind::OtherFinding,
            // What spoils data in one run may end the process in the next.
            Some((was, _)) if was >= Harm::WrongData && before.flaky && after.flaky => {
                Kind::OtherFinding
            }
            _ => Kind::ChangedFailure,
        }
    }
}

/// Whether both runs have recorded a value, and not the same one.
fn differ<T: PartialEq>(before: &Option<T>, after: &Option<T>) -> bool {
    before.is_some() && after.is_some() && before != after
}
