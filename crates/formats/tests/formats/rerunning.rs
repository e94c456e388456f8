//! Which failures `--failed` takes, and which runs it refuses.

use rstest::rstest;
use urcts_formats::{Case, Results, Status, Verdict, Via, failed::failures};

use crate::samples::{case, judged, run, target};

type Run<'a> = &'a mut Results;

/// `a` fails on the first device, and `b` on the second.
fn earlier() -> Results {
    let on = |target, id, status| Case { target, ..case(id, status, "") };
    let (fail, pass) = (Status::Fail, Status::Pass);
    let mut results = run([on(0, "a", fail), on(0, "b", pass), on(1, "a", pass), on(1, "b", fail)]);
    results.targets.push(target("P", "E"));
    results.targets.iter_mut().for_each(|target| target.via = Some(Via::Adapter));
    judged(&results, "format = 1")
}

#[rstest]
#[case(|_: Run, _: Run| (), "a b")]
#[case(|_: Run, new: Run| new.targets.reverse(), "a b")]
#[case(|_: Run, new: Run| new.targets[0].driver = "newer".into(), "a b")]
#[case(|_: Run, new: Run| new.targets[0].library = "copy.so".into(), "a b")]
#[case(|old: Run, _: Run| old.cases[0].verdict = Some(Verdict::Known), "b")]
#[case(
    |_: Run, new: Run| { new.targets.pop(); new.device = Some("D".into()) },
    "a"
)]
#[case(|old: Run, _: Run| old.targets[1].device = "D".into(), "does not have: [1] D")]
#[case(
    |old: Run, new: Run| { old.targets[1].device = "D".into(); new.targets.pop(); new.device = Some("1".into()) },
    "b"
)]
#[case(|_: Run, new: Run| drop(new.targets.pop()), "does not have: [1] E")]
#[case(
    |_: Run, new: Run| { new.targets = vec![target("Q", "D")]; new.device = Some("D".into()) },
    "does not have: [0] D"
)]
#[case(|_: Run, new: Run| new.targets[0].via = Some(Via::Loader), "without a loader, and this run does not")]
#[case(
    |old: Run, _: Run| { old.targets[1].via = Some(Via::Loader); old.targets[1].layers = vec!["L".into()] },
    "through a loader with L"
)]
#[case(
    |old: Run, _: Run| { old.seed = 7; old.depth = Some("full".into()) },
    "run with --seed 7 and --depth full"
)]
#[case(|_: Run, new: Run| new.width = Some(4), "run with no --width")]
#[case(|old: Run, _: Run| old.strict = true, "a b")]
#[case(
    |old: Run, _: Run| { old.strict = true; old.cases[0].status = Status::Unchecked },
    "run with --strict"
)]
#[case(
    |old: Run, _: Run| { old.expectations = vec!["k.toml".into()]; old.cases[1].verdict = Some(Verdict::UnexpectedPass) },
    "run with --expect k.toml"
)]
fn a_new_run_must_be_able_to_repeat_them(#[case] change: fn(Run, Run), #[case] outcome: &str) {
    let (mut old, mut new) = (earlier(), earlier());
    change(&mut old, &mut new);
    match failures(&old, &new, |_| true) {
        Ok(cases) => assert_eq!(Vec::from_iter(cases.iter().map(|it| &*it.id)).join(" "), outcome),
        Err(error) => assert!(outcome.len() > 3 && error.to_string().contains(outcome), "{error}"),
    }
}
