//! The result of several repetitions.

use proptest::{collection::vec, prelude::*};
use rstest::rstest;
use urcts_formats::{Case, Conclusion, Expectations, Results, Status, Status::*};

use crate::{
    samples::{CATALOGUE, any_case, case, judged, run, seeded},
    updating::updated,
};

const NONE: &str = "format = 1";

fn single(result: &Case) -> Results {
    run([Case { id: CATALOGUE[0].to_owned(), ..result.clone() }])
}

/// As a run with the expectations `file` records them.
fn repeated(results: &[Case], file: &str) -> Results {
    let one = |result: &Case| {
        let repetitions = [(result.status, 1)].into();
        judged(&single(&Case { repetitions, ..result.clone() }), file)
    };
    let add = |mut so_far: Results, mut next: Results| {
        so_far.cases[0].add_repetition(next.cases.remove(0));
        Expectations::read(file.as_bytes()).unwrap().judge_all(&mut so_far);
        so_far
    };
    results.iter().map(one).reduce(add).unwrap()
}

#[rstest]
#[case(&[Pass, Pass, Pass], Pass, false)]
#[case(&[Fail, Pass, Pass], Fail, true)]
#[case(&[Pass, Pass, Fail], Fail, true)]
#[case(&[Skip, Fail, Skip], Fail, false)]
#[case(&[Unchecked, Fail], Fail, false)]
#[case(&[Fail, Crash, Pass], Crash, true)]
#[case(&[Pass, Skip], Skip, true)]
fn the_gravest_is_reported(
    #[case] statuses: &[Status],
    #[case] status: Status,
    #[case] is_flaky: bool,
) {
    let results = Vec::from_iter(statuses.iter().map(|&status| case("", status, "")));
    let result = repeated(&results, NONE).cases.remove(0);
    assert_eq!((result.status, result.flaky), (status, is_flaky));
    assert_eq!(result.repetitions.values().sum::<usize>(), statuses.len());
}

#[test]
fn a_thousand_repetitions_keep_each_outcome_once() {
    let cycle = [Fail, Pass, Crash].into_iter().cycle().take(1000);
    let result = repeated(&Vec::from_iter(cycle.map(|it| case("", it, ""))), NONE).cases.remove(0);
    assert_eq!(Vec::from_iter(result.reruns.iter().map(|it| it.status)), [Fail, Pass]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3 * seeded().cases, ..seeded() })]

    /// Whether the expectations come with the run, or later through `merge`.
    #[test]
    fn none_hides_behind_another(results in vec(any_case(), 2..5), known in 0..5usize) {
        let file = results.get(known).map_or(NONE.to_owned(), |it| updated("", &single(it)));
        let is_red = |run: &Results| {
            !matches!(run.conclusion(), Conclusion::Passed | Conclusion::NothingJudged)
        };
        // An unexpected pass beside a known failure makes a known flake, as it does in a rerun.
        let bad = results.iter().filter(|result| result.status != Pass);
        let has_red = bad.map(|result| judged(&single(result), &file)).any(|run| is_red(&run));
        for run in [repeated(&results, &file), judged(&repeated(&results, NONE), &file)] {
            prop_assert!(is_red(&run) || !has_red, "{file}\n{run:?}");
            prop_assert!(Results::read(run.to_json().as_bytes()).is_ok());
        }
    }
}
