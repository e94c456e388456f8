//! Two runs side by side.

use rstest::rstest;
use urcts_formats::{
    Case, Results,
    Status::{self, *},
    compare::{
        Kind::{self, *},
        compare,
    },
};

use crate::samples::{case, run, target};

fn is(status: Status) -> Option<Case> {
    Some(case("a", status, "wrong"))
}

fn with(status: Status, change: fn(&mut Case)) -> Option<Case> {
    let mut case = is(status)?;
    change(&mut case);
    Some(case)
}

#[rstest]
#[case(is(Pass), is(Pass), None)]
#[case(is(Fail), with(Fail, |it| it.actual = Some("17".into())), None)]
#[case(is(Skip), with(Skip, |it| it.message.clear()), None)]
#[case(is(Pass), is(Crash), Some(NewFailure))]
#[case(is(Skip), is(Fail), Some(NewFailure))]
#[case(None, is(Fail), Some(NewFailure))]
#[case(is(Pass), with(Fail, |it| it.flaky = true), Some(Flake))]
#[case(is(Pass), is(Skip), Some(LostPass))]
#[case(is(Pass), is(Unchecked), Some(LostPass))]
#[case(with(Fail, |it| it.flaky = true), is(Fail), Some(ChangedFailure))]
#[case(is(Fail), is(Skip), Some(ChangedFailure))]
#[case(is(Fail), with(Fail, |it| it.message.clear()), Some(ChangedFailure))]
#[case(is(Fail), with(Fail, |it| it.actual = Some("UR_RESULT_A".into())), Some(ChangedFailure))]
#[case(is(Crash), with(Crash, |it| it.actual = Some("SIGBUS".into())), Some(ChangedFailure))]
#[case(is(Fail), is(Pass), Some(NewPass))]
#[case(is(Skip), is(Unchecked), Some(OtherStatus))]
#[case(is(Pass), with(Pass, |it| it.max_ulp = Some(1.0)), Some(Accuracy))]
#[case(is(Pass), None, Some(Missing))]
#[case(None, is(Pass), Some(Added))]
fn names_the_change(#[case] a: Option<Case>, #[case] b: Option<Case>, #[case] kind: Option<Kind>) {
    let (a, b) = (run(a), run(b));
    assert_eq!(compare([&a, &b], |_| true).changes.first().map(|change| change.kind), kind);
}

#[test]
fn devices_pair_by_name_before_order() {
    let on = |names: &[&str]| Results {
        targets: names.iter().map(|it| target("P", it)).collect(),
        ..run([])
    };
    let (a, b) = (on(&["old", "same"]), on(&["same", "new", "more"]));
    let pairs = [[Some(0), Some(1)], [Some(1), Some(0)], [None, Some(2)]];
    assert_eq!(compare([&a, &b], |_| true).targets, pairs);
}
