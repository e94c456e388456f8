//! What differs between two runs.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    fmt,
};

use crate::{Case, Results, Status, Strictness, Target};

/// How a result differs from the earlier one, from the most welcome to the least.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// Only the later run has the case, and it does not fail.
    Added,
    /// It passes, and did not.
    NewPass,
    /// It failed only sometimes or always, and now does the other; or it is a skip in place of
    /// `unchecked`, or the reverse.
    OtherStatus,
    /// It fails as before, in fewer bytes or results.
    SmallerFailure,
    /// The status is the same, and the largest error is not.
    Accuracy,
    /// Only the earlier run has the case. This and the following are regressions.
    Missing,
    /// It was skipped for another reason, and now leaves the run incomplete.
    Untested,
    /// It passed, and is skipped or unchecked.
    LostPass,
    /// It did not fail, and now does sometimes.
    Flake,
    /// It failed, and now does something else that is no pass, or the same more widely.
    ChangedFailure,
    /// It fails, and did not.
    NewFailure,
}

impl Kind {
    /// Whether the later run is the worse for it.
    pub fn is_regression(self) -> bool {
        self >= Self::Missing
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Added => "added case",
            Self::NewPass => "new pass",
            Self::OtherStatus => "other status",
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
    /// By kind, target and ID.
    pub changes: Vec<Change<'a>>,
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
    let same_inputs = runs[0].inputs() == runs[1].inputs();
    let common = sides.values().filter(|sides| sides.iter().all(Option::is_some)).count();
    let change = |((target, id), [before, after]): (_, [_; 2])| {
        Some(Change {
            kind: kind(before, after, strictness, same_inputs)?,
            id,
            target,
            before,
            after,
        })
    };
    let mut changes: Vec<_> = sides.into_iter().filter_map(change).collect();
    changes.sort_by_key(|change| change.kind);
    Comparison { targets, common, changes }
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

fn kind(
    before: Option<&Case>,
    after: Option<&Case>,
    strictness: Strictness,
    same_inputs: bool,
) -> Option<Kind> {
    let Some(after) = after else { return Some(Kind::Missing) };
    let fails = |case: &Case| case.is_fault(strictness);
    if fails(after) && !before.is_some_and(fails) {
        return Some(if after.flaky { Kind::Flake } else { Kind::NewFailure });
    }
    let Some(before) = before else { return Some(Kind::Added) };
    let [was, is] = [before, after].map(|case| case.attempt().unblocked());
    if was.status != is.status {
        return Some(match (was.status, is.status) {
            (_, Status::Pass) => Kind::NewPass,
            (Status::Pass, _) => Kind::LostPass,
            _ if fails(before) => Kind::ChangedFailure,
            _ => Kind::OtherStatus,
        });
    }
    let other_cause = was.message != is.message
        || was.code() != is.code()
        || (is.code().is_some() && differ(&was.cause.failed_in, &is.cause.failed_in));
    let extents = before.steady_extent().zip(after.steady_extent()).filter(|_| same_inputs);
    if is.status > Status::Unchecked && (other_cause || extents.is_some_and(|(a, b)| a < b))
        || before.flaky && !after.flaky && fails(after)
    {
        Some(Kind::ChangedFailure)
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

/// Whether both runs have recorded a value, and not the same one.
fn differ<T: PartialEq>(before: &Option<T>, after: &Option<T>) -> bool {
    before.is_some() && after.is_some() && before != after
}
