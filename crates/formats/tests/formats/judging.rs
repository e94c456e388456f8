//! The verdict on one result.

use rstest::rstest;
use urcts_formats::{
    Case, Expectations,
    Status::{self, *},
    Strictness,
    Verdict::{self, *},
    expectations::Policy,
};

use crate::samples::{case, target};

const FILE: &str = r#"
    format = 1
    expect = [
      { cases = ["a"], status = ["skip", "pass"], message = ["deprecated", "optional"], reason = "may" },
      { cases = ["a/known"], status = ["fail"], message = ["size"], reason = "will" },
      { cases = ["b/device"], status = ["crash"], device = "another", reason = "elsewhere" },
      { cases = ["b/backend"], status = ["crash"], backend = "cuda", reason = "elsewhere" },
      { cases = ["b/whole"], status = ["crash"], platform = "=Intel", reason = "elsewhere" },
      { cases = ["b/here"], status = ["crash"], backend = "=opencl", platform = "Intel", reason = "here" },
      { cases = ["b/dies"], status = ["crash"], message = ["=it dies"], reason = "whole" },
      { cases = ["b/code"], status = ["fail"], actual = ["UR_RESULT_A"], reason = "code" },
    ]
    passes = [{ cases = ["a", "p"] }, { cases = ["b"], backend = "cuda" }]
"#;

fn judge(mut case: Case, policy: Policy) -> Case {
    Expectations::read(FILE.as_bytes()).unwrap().judge(
        &mut case,
        &target("Intel GPU", "D"),
        policy,
    );
    case
}

#[rstest]
#[case("a/x", Pass, "", None)]
#[case("a/x", Skip, "an optional query", Some(Known))]
#[case("a/x", Skip, "no loader", Some(LostPass))]
#[case("a/x", Fail, "optional", Some(NewFailure))]
#[case("p/x", Unchecked, "", Some(LostPass))]
#[case("b/x", Unchecked, "", None)]
#[case("b/x", Skip, "", None)]
#[case("a/known", Fail, "wrong size", Some(Known))]
#[case("a/known", Fail, "wrong code", Some(ChangedFailure))]
#[case("a/known", Pass, "", Some(UnexpectedPass))]
#[case("a/known", Skip, "optional", Some(ChangedFailure))]
#[case("b/dies", Crash, "it dies", Some(Known))]
#[case("b/dies", Crash, "it dies, while opening the device", Some(ChangedFailure))]
#[case("b/device", Crash, "", Some(NewFailure))]
#[case("b/backend", Crash, "", Some(NewFailure))]
#[case("b/whole", Crash, "", Some(NewFailure))]
#[case("b/here", Crash, "", Some(Known))]
#[case("b/code", Fail, "UR_RESULT_A", Some(Known))]
#[case("b/code", Fail, "UR_RESULT_AB", Some(ChangedFailure))]
fn one_attempt(
    #[case] id: &str,
    #[case] status: Status,
    #[case] text: &str,
    #[case] verdict: Option<Verdict>,
) {
    let case = Case { actual: Some(text.to_owned()), ..case(id, status, text) };
    assert_eq!(judge(case, Policy::default()).verdict, verdict);
}

#[rstest]
#[case(Unchecked, Policy { strictness: Strictness::ALL, ..Policy::default() }, NewFailure)]
#[case(Skip, Policy { skips_must_be_listed: true, ..Policy::default() }, LostPass)]
fn a_stricter_policy(#[case] status: Status, #[case] policy: Policy, #[case] verdict: Verdict) {
    assert_eq!(judge(case("b/x", status, ""), policy).verdict, Some(verdict));
}

#[rstest]
#[case("b/x", &[Fail, Crash, Timeout], (Fail, false, NewFailure))]
#[case("b/x", &[Fail, Skip], (Fail, false, NewFailure))]
#[case("b/x", &[Fail, Fail, Pass], (Fail, true, Flake))]
#[case("a/known", &[Pass, Pass, Pass], (Pass, false, UnexpectedPass))]
#[case("a/known", &[Pass, Pass, Fail], (Fail, true, Known))]
#[case("a/known", &[Pass, Crash], (Crash, true, Flake))]
fn several_attempts(
    #[case] id: &str,
    #[case] attempts: &[Status],
    #[case] end: (Status, bool, Verdict),
) {
    let mut first = case(id, attempts[0], "size");
    attempts[1..].iter().for_each(|&status| first.add_rerun(case(id, status, "size")));
    let case = judge(first, Policy::default());
    assert_eq!((case.status, case.flaky, case.verdict.unwrap()), end);
    assert_eq!(case.reruns.len(), attempts.len() - 1);
}
