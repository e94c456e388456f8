//! The keys of an entry that speak of a result's typed cause.

use rstest::rstest;
use urcts_formats::{
    Case, Cause, Conclusion, Gap, Results, Skip, Status,
    Verdict::{self, *},
};

use crate::{
    samples::{CATALOGUE, case, judged, run, target},
    updating::updated,
};

const X: &str = CATALOGUE[0];
const Y: &str = CATALOGUE[1];

fn skip(kind: Skip) -> Case {
    let cause = Cause { skip: Some(kind), ..Cause::default() };
    Case { cause, ..case(X, Status::Skip, "wrong") }
}

fn failure(id: &str, extent: Option<u64>) -> Case {
    let cause = Cause { extent, failed_in: Some("urF".to_owned()), ..Cause::default() };
    Case { cause, ..case(id, Status::Fail, "wrong") }
}

/// A file of one entry for the whole API.
fn entry(keys: &str) -> String {
    format!("format = 1\n[[expect]]\ncases = ['api']\nreason = 'mine'\n{keys}\n")
}

fn verdict(results: &Results, file: &str) -> Option<Verdict> {
    judged(results, file).cases[0].verdict
}

#[rstest]
#[case("status = ['skip', 'pass']", Skip::Optional, Known)]
#[case("status = ['skip', 'pass']", Skip::Blocked, NewFailure)]
#[case("status = ['skip', 'pass']\nskip = ['optional']", Skip::Blocked, NewFailure)]
#[case("status = ['skip', 'pass']\nskip = ['blocked']", Skip::Blocked, Known)]
#[case("status = ['skip']\nskip = ['optional']", Skip::Blocked, ChangedFailure)]
#[case("status = ['skip']\nskip = ['optional']", Skip::Untested, ChangedFailure)]
#[case("status = ['skip']", Skip::Blocked, ChangedFailure)]
#[case("status = ['fail']\nmessage = ['wrong']", Skip::Blocked, Known)]
#[case("status = ['fail']\nmessage = ['other']", Skip::Blocked, ChangedFailure)]
#[case("status = ['fail']", Skip::Optional, ChangedFailure)]
fn a_skip_goes_by_its_kind(#[case] keys: &str, #[case] kind: Skip, #[case] expected: Verdict) {
    assert_eq!(verdict(&run([skip(kind)]), &entry(keys)), Some(expected));
}

#[rstest]
#[case("['urF', 'urG']", Known)]
#[case("['urG']", ChangedFailure)]
fn a_failure_goes_by_its_entry_point(#[case] list: &str, #[case] expected: Verdict) {
    let file = entry(&format!("status = ['fail']\nfailed_in = {list}"));
    assert_eq!(verdict(&run([failure(X, None)]), &file), Some(expected));
}

#[rstest]
#[case(X, 7, Some(3), Known)]
#[case(X, 7, Some(4), Known)]
#[case(X, 7, Some(5), ChangedFailure)]
#[case(X, 7, None, Known)]
#[case(X, 0, Some(5), Known)]
#[case(Y, 7, Some(5), Known)]
fn an_extent_holds_for_its_case_and_seed(
    #[case] id: &str,
    #[case] seed: u64,
    #[case] extent: Option<u64>,
    #[case] expected: Verdict,
) {
    let file = entry(&format!("status = ['fail']\nseed = 7\nextent = {{ '{X}' = 4 }}"));
    assert_eq!(verdict(&Results { seed, ..run([failure(id, extent)]) }, &file), Some(expected));
}

#[test]
fn an_update_with_another_seed_leaves_the_extents() {
    let with = |seed, extent| Results { seed, ..run([failure(X, Some(extent))]) };
    let file = updated("", &with(7, 4));
    assert_eq!(updated(&file, &with(8, 9)), file);
    assert_eq!(verdict(&with(7, 5), &file), Some(ChangedFailure));
    assert_eq!(verdict(&with(7, 4), &updated(&file, &with(7, 3))), Some(ChangedFailure));
}

#[test]
fn an_extent_suits_every_device_that_shares_the_entry() {
    let mut blocked = Case { target: 1, ..skip(Skip::Blocked) };
    blocked.cause.extent = Some(9);
    let targets = vec![target("P", "D"); 2];
    let results = Results { targets, ..run([failure(X, Some(4)), blocked]) };
    assert_eq!(judged(&results, updated("", &results)).conclusion(), Conclusion::Passed);
}

#[rstest]
fn nothing_accepts_a_failure_of_urcts(
    #[values("status = ['skip']\nskip = ['untested']", "status = ['skip', 'fail', 'pass']")]
    keys: &str,
) {
    let untested = |gap| {
        let mut untested = skip(Skip::Untested);
        untested.cause.gap = Some(gap);
        run([untested, case(CATALOGUE[8], Status::Pass, "")])
    };
    assert_eq!(judged(&untested(Gap::Core), entry(keys)).conclusion(), Conclusion::Passed);
    let broken = untested(Gap::Internal);
    for file in [entry(keys), updated(&entry(keys), &broken), updated("", &broken)] {
        assert_ne!(verdict(&broken, &file), Some(Known), "{file}");
        assert_eq!(judged(&broken, &file).conclusion(), Conclusion::Broken, "{file}");
    }
}

#[test]
fn an_update_does_not_list_a_rerun_in_which_urcts_failed() {
    let (mut twice, mut internal) = (failure(X, None), skip(Skip::Untested));
    internal.cause.gap = Some(Gap::Internal);
    twice.add_rerun(internal);
    assert_eq!(updated("", &run([twice])), updated("", &run([failure(X, None)])));
}

/// The ways to write extents. Each `#` gets a number.
const EXTENTS: [&str; 3] = [
    "#\n[expect.extent] #\n#\n'X' = 4 #\n#\n'Y' = 4 #\n#",
    "#\nextent.'X' = 4 #\n#\nextent.'Y' = 4 #",
    "#\nextent = { #\n'X' = 4, #\n#\n'Y' = 4 #\n} #",
];

#[rstest]
#[case::smaller([Some(3), Some(4)])]
#[case::wider([Some(5), Some(4)])]
#[case::both_wider([Some(5), Some(5)])]
#[case::one_unsteady([None, Some(4)])]
#[case::both_unsteady([None, None])]
#[case::one_fixed([Some(4), Some(0)])]
#[case::both_fixed([Some(0), Some(0)])]
fn comments_on_extents_survive(#[case] extents: [Option<u64>; 2]) {
    let result = |(id, extent)| match extent {
        Some(0) => case(id, Status::Pass, ""),
        _ => failure(id, extent),
    };
    let results = Results { seed: 7, ..run([X, Y].into_iter().zip(extents).map(result)) };
    for written in EXTENTS {
        let keys = "status = ['fail']\nbackend = '=opencl'\nplatform = '=P'\n#\nseed = 7 #\n";
        let file = entry(&format!("{keys}{}", written.replace('X', X).replace('Y', Y)));
        let file = file.replace("['api']", "['api/a/urF/info.*']");
        let numbered = |(n, line): (_, &str)| line.replace('#', &format!("# <{n}>")) + "\n";
        let before: String = file.lines().enumerate().map(numbered).collect();
        let after = updated(&before, &results);
        for comment in before.lines().filter_map(|line| Some(&line[line.find('#')?..])) {
            assert_eq!(after.matches(comment).count(), 1, "{comment} in\n{after}");
        }
        assert_eq!(judged(&results, &after).conclusion(), Conclusion::Passed, "{after}");
        assert_eq!(after.contains("extent"), extents.iter().any(|it| *it > Some(0)), "{after}");
        assert_eq!(updated(&after, &results), after);
    }
}

#[test]
fn an_extent_holds_only_for_its_depth_and_width() {
    let file = entry(&format!("status = ['fail']\nwidth = 1\nextent = {{ '{X}' = 4 }}"));
    let wider = |width, depth: &str| Results {
        width,
        depth: Some(depth.to_owned()),
        ..run([failure(X, Some(24))])
    };
    assert_eq!(verdict(&wider(Some(1), "quick"), &file), Some(Verdict::ChangedFailure));
    assert_eq!(verdict(&wider(None, "quick"), &file), Some(Verdict::Known));
    assert_eq!(verdict(&wider(Some(1), "full"), &file), Some(Verdict::Known));
}

#[test]
fn a_skip_that_comes_to_leave_the_run_incomplete_is_a_regression() {
    let mut untested = skip(Skip::Untested);
    untested.cause.gap = Some(Gap::Kernels);
    let runs = [run([skip(Skip::Optional)]), run([untested])];
    let is_worse = |a: usize, b: usize| {
        urcts_formats::compare::compare([&runs[a], &runs[b]], |_| true).changes[0]
            .kind
            .is_regression()
    };
    assert!(is_worse(0, 1) && !is_worse(1, 0));
}
