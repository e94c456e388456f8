//! What to do with a case, given its attempts so far.

use urcts_target::outcome::Status;

use crate::attempt::{Attempt, Finished, History, Risk};

#[allow(clippy::large_enum_variant, reason = "each is used at once")]
pub enum Next<'a> {
    Report(Finished<'a>),
    /// Run it in another worker, one that [can confirm](can_confirm) the attempt.
    Confirm,
    /// Run it as the first case of a new worker.
    Isolate,
    /// It ends worse after `history` than it does alone: find the case that is to blame.
    FindCulprit(Damage<'a>),
}

pub struct Damage<'a> {
    pub history: History<'a>,
    pub after_history: Finished<'a>,
    pub alone: Finished<'a>,
}

/// `attempts` is not empty.
pub fn next<'a>(attempts: &[Attempt<'a>]) -> Next<'a> {
    let (last, earlier) = attempts.split_last().expect("a case has been attempted");
    let is_repeat = earlier.first().is_some_and(|first| first.outcome().repeats(last.outcome()));
    if last.doubt.is_some() && !is_repeat {
        return if earlier.is_empty() && last.left_it_working {
            Next::Confirm
        } else {
            Next::Isolate
        };
    }
    // What a tainted worker does is no fault of the target.
    let earlier =
        earlier.iter().filter_map(|it| Some((it, it.doubt.as_ref().filter(|it| !it.is_tainted)?)));
    // A case that always fails must not hide the crash that only a used worker gives.
    let usual = last.outcome().status.max(Status::Unchecked);
    let (mut finished, worst) =
        (last.finished.clone(), earlier.clone().max_by_key(|(it, _)| it.outcome().status));
    if let Some((worse, history)) = worst.filter(|(it, _)| it.outcome().status > usual) {
        let (history, after_history) = (history.clone(), worse.finished.clone());
        return Next::FindCulprit(Damage { history, after_history, alone: finished });
    }
    // An extent that varies must not be recorded as if it were steady.
    let mut outcomes = earlier.map(|(it, _)| it.outcome());
    let varied =
        outcomes.find(|it| it.status == usual && it.cause.extent != last.outcome().cause.extent);
    finished.rerun_outcome = finished.rerun_outcome.or(varied.cloned());
    Next::Report(finished)
}

/// Whether the same outcome after `history` would show that `first` was not the work of earlier damage.
pub fn can_confirm(history: &History<'_>, first: &Attempt<'_>) -> bool {
    // Two bad calls can do the same damage, so only what has itself made one is confirmed after another.
    (!history.is_tainted || first.risk == Risk::Taint)
        && first.doubt.as_ref().is_none_or(|doubt| !doubt.shares_a_suspect_with(history))
}

#[cfg(test)]
mod tests {
    use std::{sync::LazyLock, time::Duration};

    use rstest::rstest;
    use urcts_suites::{Case, cases_of};
    use urcts_target::{
        built,
        outcome::{Outcome, Status::*},
    };

    use super::*;
    use crate::attempt::Past;

    static CASES: LazyLock<Vec<Case>> =
        LazyLock::new(|| cases_of(built(), |it| it == "urDeviceGet"));

    fn history(earlier: &[(usize, Risk)]) -> History<'static> {
        let mut history = History::default();
        earlier.iter().for_each(|&(case, risk)| {
            history.push(Past {
                case: &CASES[case],
                answers_for_the_exit: true,
                is_valid_use: false,
                time: Duration::ZERO,
                risk,
            })
        });
        history
    }

    /// One that has no earlier `risk` is beyond doubt.
    fn attempt((status, risk): (Status, Option<Risk>)) -> Attempt<'static> {
        let outcome = Outcome { status, ..Outcome::default() };
        Attempt {
            finished: Finished::new(&CASES[0], outcome, Vec::new(), Duration::ZERO),
            risk: Risk::None,
            doubt: risk.map(|risk| history(&[(1, risk)])),
            left_it_working: status < Timeout,
        }
    }

    const USED: Option<Risk> = Some(Risk::None);
    const TAINTED: Option<Risk> = Some(Risk::Taint);

    #[rstest]
    #[case(&[(Fail, None)], "fail")]
    #[case(&[(Fail, USED)], "confirm")]
    #[case(&[(Crash, USED)], "isolate")]
    #[case(&[(Fail, USED), (Fail, USED)], "fail")]
    #[case(&[(Fail, USED), (Crash, USED)], "isolate")]
    #[case(&[(Fail, USED), (Crash, USED), (Fail, None)], "find a culprit")]
    #[case(&[(Fail, USED), (Crash, None)], "crash")]
    #[case(&[(Fail, USED), (Pass, None)], "find a culprit")]
    #[case(&[(Crash, TAINTED), (Pass, None)], "pass")]
    #[case(&[(Unchecked, USED), (Pass, None)], "pass")]
    fn the_next_step_follows_from_the_attempts(
        #[case] attempts: &[(Status, Option<Risk>)],
        #[case] expected: &str,
    ) {
        let step = match next(&Vec::from_iter(attempts.iter().copied().map(attempt))) {
            Next::Report(finished) => finished.outcome.status.to_string(),
            Next::Confirm => "confirm".to_owned(),
            Next::Isolate => "isolate".to_owned(),
            Next::FindCulprit(_) => "find a culprit".to_owned(),
        };
        assert_eq!(step, expected);
    }

    #[test]
    fn no_worker_confirms_what_it_may_have_caused_too() {
        let first = attempt((Fail, Some(Risk::Fault)));
        let others = [(1, Risk::None), (2, Risk::Fault), (1, Risk::Fault), (2, Risk::Taint)];
        assert_eq!(
            others.map(|it| can_confirm(&history(&[it]), &first)),
            [true, true, false, false]
        );
    }
}
