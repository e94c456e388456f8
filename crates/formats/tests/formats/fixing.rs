//! What a comparison and a baseline make of a fix.

use rstest::rstest;
use urcts_formats::{
    Case, Cause, Conclusion, Expectations, Gap,
    Harm::{self, *},
    Results, Skip, Status, Verdict,
    compare::{Kind, compare},
    expectations::Update,
    shard::Part,
};

use crate::{
    findings::{blocked, effect, refusal},
    samples::{case, judged, run, target},
};

fn skip(function: &str, name: &str, kind: Skip, reason: &str) -> Case {
    let cause = Cause { skip: Some(kind), ..Cause::default() };
    Case { cause, ..case(&format!("api/a/{function}/{name}"), Status::Skip, reason) }
}

fn pass(function: &str, name: &str) -> Case {
    case(&format!("api/a/{function}/{name}"), Status::Pass, "")
}

fn gap(mut case: Case) -> Case {
    case.cause.gap = Some(Gap::Core);
    case
}

/// Before, `x` is refused with the code A, and `y` with B.
#[rstest]
#[case(skip("urF", "x", Skip::Optional, ""), Kind::NoLongerFails, true)]
#[case(skip("urF", "x", Skip::NotApplicable, ""), Kind::NoLongerFails, true)]
#[case(skip("urF", "x", Skip::Untested, ""), Kind::OtherStatus, false)]
#[case(gap(skip("urF", "x", Skip::Untested, "")), Kind::Untested, false)]
#[case(refusal("urF", "x", "urF", WrongAnswer, "B"), Kind::OtherFinding, true)]
#[case(blocked(refusal("urF", "x", "urF", WrongAnswer, "B")), Kind::OtherFinding, false)]
#[case(refusal("urF", "x", "urF", WrongAnswer, "C"), Kind::ChangedFailure, false)]
#[case(refusal("urF", "x", "urF", WrongCode, "C"), Kind::MilderFailure, true)]
#[case(blocked(refusal("urF", "x", "urG", WrongCode, "C")), Kind::ChangedFailure, false)]
#[case(effect("urF", "x", "urF", WrongData, "wrong bytes"), Kind::ChangedFailure, false)]
fn only_what_is_worse_is_a_regression(#[case] x: Case, #[case] kind: Kind, #[case] is_gone: bool) {
    let y = refusal("urF", "y", "urF", WrongAnswer, "B");
    let (a, b) = (run([refusal("urF", "x", "urF", WrongAnswer, "A"), y.clone()]), run([x, y]));
    let found = compare([&a, &b], |_| true);
    assert_eq!(Vec::from_iter(found.changes.iter().map(|change| change.kind)), [kind]);
    assert_eq!(found.gone.len(), usize::from(is_gone));
}

#[rstest]
#[case::filtered(|b: &mut Results| b.filters = vec!["*/x".parse().unwrap()], 1, 0)]
#[case::excluded(|b: &mut Results| b.excluded = vec!["*/y".parse().unwrap()], 1, 0)]
#[case::chosen(|b: &mut Results| b.filters = vec!["api".parse().unwrap()], 0, 1)]
#[case::cut_short(|b: &mut Results| b.complete = false, 0, 1)]
fn a_case_is_missing_only_if_it_was_chosen(
    #[case] change: fn(&mut Results),
    #[case] unchosen: usize,
    #[case] missing: usize,
) {
    let a = run(["x", "y"].map(|name| refusal("urF", name, "urF", WrongAnswer, "A")));
    let mut b = run([pass("urF", "x")]);
    change(&mut b);
    let found = compare([&a, &b], |_| true);
    let count = found.changes.iter().filter(|change| change.kind == Kind::Missing).count();
    assert_eq!((found.unchosen, count), (unchosen, missing));
    assert!(found.gone.is_empty(), "nothing has shown that `y` is fixed");
}

#[rstest]
#[case([None, Some("D")], 1)]
#[case([Some("P"), Some("P")], 0)]
#[case([None, None], 0)]
fn nor_is_a_device(
    #[case] devices: [Option<&str>; 2],
    #[case] unchosen: usize,
    #[values(None, Some("1/2"))] shard: Option<&str>,
) {
    let part =
        |it: &str| Part { number: it.parse().unwrap(), cases: "c".into(), library: "l".into() };
    let ([first, second], shard) = (devices.map(|it| it.map(str::to_owned)), shard.map(part));
    let targets = vec![target("P", "D"), target("P", "E")];
    let a = Results {
        targets,
        device: first,
        shard: shard.clone(),
        ..run([0, 1].map(|target| Case { target, ..pass("urF", "x") }))
    };
    let b = Results { device: second, shard, ..run([pass("urF", "x")]) };
    let found = compare([&a, &b], |_| true);
    assert_eq!((found.unchosen, found.changes.len()), (unchosen, 1 - unchosen));
}

fn before() -> Results {
    run([
        refusal("urF", "optional", "urF", WrongCode, "A"),
        pass("urF", "passes"),
        refusal("urF", "required", "urF", WrongAnswer, "A"),
        skip("urF", "unsupported", Skip::Optional, "the query is unsupported"),
        effect("urG", "data", "urFinish", WrongData, "wrong bytes"),
        blocked(refusal("urG", "set_up", "urF", WrongAnswer, "A")),
        skip("urImage", "one", Skip::Optional, "no images"),
        skip("urImage", "sampled", Skip::Optional, "no samplers"),
        skip("urImage", "two", Skip::Optional, "no images"),
    ])
}

const BASELINE: &str = r#"# Written by `urcts run --update-expect`, which keeps your comments and reasons.
format = 1
backend = "=opencl"
platform = "=P"

[[expect]]
cases = ["api/a/urG/data"]
status = ["fail"]
message = ["=wrong bytes"]

[[expect]]
cases = [
  "api/a/urF/{optional,required}",
  "api/a/urG/set_up",
]
status = ["fail"]
message = ["=refused: wrong answer or missing function", "=refused: wrong error code"]
actual = ["UR_RESULT_A"]
failed_in = ["urF"]

[[expect]]
cases = ["api/a/urImage"]
status = ["skip"]
skip = ["optional"]
reason = "no images"

[[expect]]
cases = ["api/a/urImage/sampled"]
status = ["skip"]
skip = ["optional"]
reason = "no samplers"

[[expect]]
cases = ["api/a/urF/unsupported"]
status = ["skip"]
skip = ["optional"]
reason = "the query is unsupported"

[[passes]]
cases = ["api"]
"#;

/// The new text, if it changes.
fn update(old: &str, results: &Results) -> Option<String> {
    let (whole, others) = (before(), &Expectations::default());
    let catalogue = &Vec::from_iter(whole.cases.iter().map(|case| case.id.as_str()));
    Update { results, catalogue, devices: &[], others }.apply(old.as_bytes()).unwrap()
}

fn updated(text: &str, results: &Results) -> String {
    update(text, results).unwrap()
}

#[test]
fn a_baseline_has_an_entry_for_each_finding_and_each_reason_to_skip() {
    assert_eq!(updated("", &before()), BASELINE);
}

#[rstest]
fn a_fix_takes_out_its_entry_and_a_new_skip_joins_those_of_its_reason(
    #[values("the query is unsupported", "in my own words")] reason: &str,
) {
    let old = BASELINE.replace("the query is unsupported", reason);
    let mut after = before();
    after.cases[0] = skip("urF", "optional", Skip::Optional, "the query is unsupported");
    (after.cases[2], after.cases[5]) = (pass("urF", "required"), pass("urG", "set_up"));
    let tables = old.split("\n\n").filter(|table| !table.contains("UR_RESULT_A"));
    let expected = Vec::from_iter(tables).join("\n\n");
    assert_eq!(updated(&old, &after), expected.replace("/unsupported", "/{optional,unsupported}"));
}

#[test]
fn the_names_at_the_top_hold_for_the_tables_that_have_none() {
    let other = Results { targets: vec![target("Q", "D")], ..run([pass("urG", "data")]) };
    assert_eq!(judged(&other, BASELINE).cases[0].verdict, None);
    let both = updated(BASELINE, &other);
    assert!(
        both.ends_with("[[passes]]\ncases = [\"api/a/urG/data\"]\nplatform = \"=Q\"\n"),
        "{both}"
    );
    assert_eq!(judged(&before(), &both).conclusion(), Conclusion::Passed);
}

#[test]
fn an_entry_without_a_reason_is_reported_by_what_it_lists() {
    let listed = judged(&run([pass("urF", "optional")]), BASELINE).cases[0].listed.clone();
    assert!(listed.unwrap().starts_with("fail in urF with UR_RESULT_A: refused: wrong answer"));
}

/// The entry is for the case's own check, which a stale status now keeps from being judged.
#[rstest]
#[case(Some("wrong bytes"), Verdict::Known)]
#[case(Some("another check"), Verdict::ChangedFailure)]
#[case(None, Verdict::ChangedFailure)]
fn a_listed_failure_may_come_to_be_blocked(#[case] alias: Option<&str>, #[case] verdict: Verdict) {
    let mut now = blocked(effect("urG", "data", "urGetInfo", WrongAnswer, "a stale status"));
    now.cause.alias = alias.map(str::to_owned);
    let (earlier, now) = (run([before().cases.remove(4)]), run([now]));
    assert_eq!(judged(&now, BASELINE).cases[0].verdict, Some(verdict));
    assert_eq!(compare([&earlier, &now], |_| true).changes.is_empty(), verdict == Verdict::Known);
}

#[rstest]
#[case([true, true], Kind::OtherFinding, Verdict::Known)]
#[case([true, false], Kind::ChangedFailure, Verdict::ChangedFailure)]
#[case([false, false], Kind::ChangedFailure, Verdict::ChangedFailure)]
fn a_crash_may_move_only_if_it_wanders(
    #[case] wanders: [bool; 2],
    #[case] kind: Kind,
    #[case] verdict: Verdict,
) {
    let [a, b] = [("urH", "SIGSEGV", wanders[0]), ("urI", "SIGABRT", wanders[1])].map(
        |(call, signal, wanders)| {
            let mut crash = effect("urG", "data", call, Crash, "the target dies");
            (crash.status, crash.actual, crash.cause.wanders) =
                (Status::Crash, Some(signal.to_owned()), wanders);
            run([crash])
        },
    );
    let found = compare([&a, &b], |_| true);
    assert_eq!((found.changes[0].kind, found.gone.len()), (kind, 0));
    assert_eq!(judged(&b, updated("", &a)).cases[0].verdict, Some(verdict));
}

/// The entry has another message.
#[rstest]
#[case(blocked(refusal("urG", "set_up", "urF", Memory, "A")), Verdict::Known)]
#[case(blocked(refusal("urG", "set_up", "urF", Memory, "B")), Verdict::ChangedFailure)]
#[case(blocked(refusal("urG", "set_up", "urH", Memory, "A")), Verdict::ChangedFailure)]
#[case(refusal("urG", "set_up", "urF", Memory, "A"), Verdict::ChangedFailure)]
fn a_blocked_case_goes_by_the_function_and_its_code(#[case] now: Case, #[case] verdict: Verdict) {
    assert_eq!(judged(&run([now]), BASELINE).cases[0].verdict, Some(verdict));
}

#[test]
fn a_use_after_free_may_show_as_wrong_data_or_as_a_crash() {
    let runs = [Status::Fail, Status::Crash].map(|status| {
        let harm = if status == Status::Crash { Crash } else { Memory };
        let mut result = effect("urG", "data", "urWait", harm, &status.to_string());
        (result.status, result.cause.wanders) = (status, true);
        run([result])
    });
    for [a, b] in [[&runs[0], &runs[1]], [&runs[1], &runs[0]]] {
        assert_eq!(judged(b, updated("", a)).cases[0].verdict, Some(Verdict::Known));
        let found = compare([a, b], |_| true);
        assert_eq!((found.changes[0].kind, found.gone.len()), (Kind::OtherFinding, 0));
    }
}

fn by_chance(status: Status, harm: Harm, change: fn(&mut Case)) -> Results {
    let mut result = effect("urG", "data", "urWait", harm, &status.to_string());
    result.status = status;
    change(&mut result);
    run([result])
}

#[rstest]
#[case((Status::Timeout, Crash), (Status::Crash, Crash), Kind::OtherFinding)]
#[case((Status::Crash, Crash), (Status::Timeout, Crash), Kind::OtherFinding)]
#[case((Status::Fail, Memory), (Status::Timeout, Crash), Kind::ChangedFailure)]
fn a_hang_among_threads_is_as_bad_as_a_crash_and_needs_its_own_entry(
    #[case] before: (Status, Harm),
    #[case] after: (Status, Harm),
    #[case] kind: Kind,
) {
    let [a, b] = [before, after].map(|it| by_chance(it.0, it.1, |it| it.cause.wanders = true));
    assert_eq!(compare([&a, &b], |_| true).changes[0].kind, kind);
    assert_eq!(judged(&b, updated("", &a)).cases[0].verdict, Some(Verdict::ChangedFailure));
    assert_eq!(judged(&b, updated("", &b)).cases[0].verdict, Some(Verdict::Known));
}

#[rstest]
#[case(Harm::WrongData, Kind::OtherFinding)]
#[case(Harm::WrongAnswer, Kind::ChangedFailure)]
fn a_flake_that_spoils_data_may_crash_at_times(#[case] harm: Harm, #[case] kind: Kind) {
    let [a, b] = [(Status::Fail, harm), (Status::Crash, Crash)]
        .map(|it| by_chance(it.0, it.1, |it| it.flaky = true));
    assert_eq!(compare([&a, &b], |_| true).changes[0].kind, kind);
}

#[rstest]
#[case(40, false)]
#[case(256, false)]
#[case(257, true)]
fn a_known_leak_may_vary_and_may_not_spread(#[case] later: u64, #[case] is_worse: bool) {
    let [a, b] = [64, later].map(|growth| {
        let mut leak = effect("urG", "does_not_leak", "urG", Memory, "it leaks");
        leak.cause.growth = Some(growth);
        run([leak])
    });
    let baseline = updated("", &a);
    let verdict = if is_worse { Verdict::ChangedFailure } else { Verdict::Known };
    let result = judged(&b, &baseline).cases.remove(0);
    assert_eq!(result.verdict, Some(verdict));
    assert_eq!(result.listed.is_some_and(|it| it.ends_with("at most 256")), is_worse);
    assert_eq!(compare([&a, &b], |_| true).changes.len(), usize::from(is_worse));
    assert_eq!(update(&baseline, &b).is_some(), is_worse);
}

/// Release 0.1.0 wrote no function into an entry.
#[rstest]
#[case("urG", Verdict::Known)]
#[case("urCreate", Verdict::ChangedFailure)]
fn an_entry_for_a_code_is_about_its_cases_own_function(
    #[case] blocker: &str,
    #[case] verdict: Verdict,
) {
    let old = r#"format = 1
        expect = [{ cases = ["api"], status = ["fail"], message = ["a wrong code"], actual = ["UR_RESULT_A"] }]"#;
    let now = run([blocked(refusal("urG", "rule", blocker, WrongAnswer, "A"))]);
    assert_eq!(judged(&now, old).cases[0].verdict, Some(verdict));
}

#[test]
fn a_hang_in_another_function_is_another_failure() {
    let [a, b] = ["urH", "urI"].map(|call| {
        run([Case {
            status: Status::Timeout,
            ..effect("urG", "data", call, Crash, "the target hangs")
        }])
    });
    assert_eq!(compare([&a, &b], |_| true).changes[0].kind, Kind::ChangedFailure);
}

#[test]
fn the_like_fault_of_another_function_does_not_take_its_reason() {
    let message = "message = [\"=wrong bytes\"]\n";
    let old = BASELINE.replace(message, &format!("{message}reason = \"bug 7\"\n"));
    let mut after = before();
    after.cases[1] = effect("urF", "passes", "urFinish", WrongData, "wrong bytes");
    let cases = judged(&after, updated(&old, &after)).cases;
    let is_bug_7 = [1, 4].map(|at| cases[at].known.as_deref().unwrap() == "bug 7");
    assert_eq!(is_bug_7, [false, true]);
}
