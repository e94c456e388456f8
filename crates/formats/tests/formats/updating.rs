//! Rewriting an expectations file.

use proptest::{prelude::*, sample::Index};
use urcts_formats::{
    Case, Expectations, Gap, Results,
    Status::{self, *},
    expectations::Update,
};

use crate::samples::{CATALOGUE, any_run, case, judged, run, seeded, target, utf16};

fn apply(old: &[u8], results: &Results) -> Option<String> {
    let others = &Expectations::default();
    Update { results, catalogue: &CATALOGUE, devices: &[], others }.apply(old).unwrap()
}

pub fn updated(old: &str, results: &Results) -> String {
    apply(old.as_bytes(), results).unwrap_or_else(|| old.to_owned())
}

const WRITTEN: &str = r#"# Top.
format = 1

# Fixed since.
[[expect]]
cases = ["api/a/urF/written"] # Beside.
status = ["crash"]
reason = "a # that is no comment"

# Partly fixed.
[[expect]]
cases = [
  # Queries.
  "api/a/urF/info.*", # Both.
  'api/b', # Did not run.
]
status = ["fail"]
reason = "mine"

[[expect]]
cases  = [ "compute" ]
status = [ "timeout" ]
device = "another"
reason = "elsewhere"
"#;

const REWRITTEN: &str = r#"# Top.
format = 1

# Fixed since.
# Beside.

# Partly fixed.
[[expect]]
cases = [
  # Queries.
  # Both.
  'api/b', # Did not run.
  "api/a/urF/info.Y",
]
status = ["fail"]
reason = "mine"

[[expect]]
cases  = [ "compute" ]
status = [ "timeout" ]
device = "another"
reason = "elsewhere"

[[expect]]
cases = ["compute/math/{cos,sin}/f64"]
status = ["fail"]
message = ["=inexact"]
backend = "=opencl"
platform = "=P"
device = "=D"

[[passes]]
cases = [
  "api/a/urF/info.X",
  "api/a/urF/written",
  "compute/math/{cos,sin}/f64",
]
backend = "=opencl"
platform = "=P"
device = "=D"
"#;

#[test]
fn a_written_file_changes_only_where_the_run_says() {
    let passes = [0, 4].map(|at| case(CATALOGUE[at], Pass, ""));
    let results =
        run(passes.into_iter().chain([9, 11].map(|at| case(CATALOGUE[at], Fail, "inexact"))));
    assert_eq!(updated(WRITTEN, &results), REWRITTEN);
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    assert_eq!(updated(&windows(WRITTEN), &results), windows(REWRITTEN));
    let wide = |text: &str| utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes);
    assert_eq!(apply(&wide(WRITTEN), &results), Some(windows(REWRITTEN)));
    assert_eq!(apply(&wide(REWRITTEN), &results), None);
}

#[test]
fn runs_of_one_case_each_add_up_to_one_short_entry() {
    let add = |file: String, id: &&str| updated(&file, &run([case(id, Crash, "dies")]));
    let file = CATALOGUE[8..].iter().fold(String::new(), add);
    assert_eq!(file.matches("cases = [\"compute\"]\n").count(), 2, "{file}");
    assert_eq!(file.matches("cases").count(), 2, "{file}");
}

#[test]
fn a_case_that_turns_flaky_keeps_its_reason() {
    let flake = Case { flaky: true, ..case(CATALOGUE[0], Fail, "wrong") };
    let file = updated(WRITTEN, &run([flake]));
    assert!(file.contains("status = [\"fail\", \"pass\"]"), "{file}");
    assert_eq!(file.matches("reason = \"mine\"").count(), 2, "{file}");
}

#[test]
fn a_device_that_was_not_chosen_is_left_alone() {
    let results = &run([case(CATALOGUE[0], Fail, "wrong")]);
    let (devices, others) = (&[target("P", "D"), target("P", "D2")], &Expectations::default());
    let file =
        Update { results, catalogue: &CATALOGUE, devices, others }.apply(b"").unwrap().unwrap();
    let other = Results { targets: vec![target("P", "D2")], ..run([case(CATALOGUE[0], Pass, "")]) };
    assert_eq!(judged(&other, &file).cases[0].verdict, None);
}

/// The whole catalogue with one status, on the targets of `like`.
fn uniform(like: &Results, status: Status) -> Results {
    let on = |target| CATALOGUE.map(|id| Case { target, ..case(id, status, "wrong") });
    Results { cases: (0..like.targets.len()).flat_map(on).collect(), ..like.clone() }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn afterwards_the_run_is_green_and_the_comments_remain(old in any_run(), new in any_run()) {
        let file = updated("", &old);
        let remark = |(n, line)| format!("# <{n}>\n{line} # [{n}]\n");
        let remarked: String = file.lines().enumerate().map(remark).collect();
        let after = updated(&remarked, &new);
        prop_assert_eq!(judged(&new, &after).count(Case::fails), 0, "{}", after);
        for mark in (0..file.lines().count()).flat_map(|n| [format!("# <{n}>"), format!("# [{n}]")]) {
            prop_assert_eq!(after.matches(&mark).count(), 1, "{} in {}", mark, after);
        }
        prop_assert_eq!(updated(&after, &new), after);
    }

    /// So a glob is exact, and an entry lasts until a run speaks of it.
    #[test]
    fn no_verdict_changes_on_a_case_that_did_not_run(old in any_run(), mut new in any_run(), out: Index) {
        let absent = CATALOGUE[out.index(CATALOGUE.len())];
        new.cases.retain(|case| case.id != absent);
        let before = updated("", &old);
        let after = updated(&before, &new);
        for (like, status) in [(&old, Pass), (&old, Fail), (&new, Skip), (&new, Fail)] {
            let mut trial = uniform(like, status);
            trial.cases.retain(|case| case.id == absent);
            prop_assert_eq!(judged(&trial, &after), judged(&trial, &before));
        }
    }

    #[test]
    fn afterwards_a_wider_failure_is_red(old in any_run(), mut new in any_run(), seed in 0..2u64) {
        let old = Results { seed, ..old };
        new.cases.retain(|case| case.target == 0 && case.reruns.is_empty());
        new.targets.truncate(1);
        new.seed = seed;
        let file = updated(&updated("", &old), &new);
        // An entry that tolerates, or that serves other devices too, gets no extents.
        let fresh = updated("", &new);
        for case in &mut new.cases {
            case.cause.extent = case.cause.extent.map(|extent| extent.saturating_add(1));
        }
        let is_bounded = |case: &Case| case.status == Fail && case.cause.extent.is_some_and(|it| it <= 1 << 63);
        for (fresh, kept) in judged(&new, &fresh).cases.iter().zip(judged(&new, &file).cases) {
            prop_assert_eq!(fresh.fails(), is_bounded(fresh), "{}", fresh.id);
            prop_assert!(!kept.fails() || kept.cause.extent.is_some(), "{} in {}", kept.id, file);
        }
    }

    #[test]
    fn nor_on_another_platform(old in any_run(), mut new in any_run()) {
        new.targets.iter_mut().for_each(|target| target.platform += " Two");
        let before = updated("", &old);
        prop_assert_eq!(judged(&old, updated(&before, &new)), judged(&old, &before));
    }

    #[test]
    fn afterwards_any_other_status_is_red(mut results in any_run(), which: Index, other: Index) {
        results.cases.retain(|case| case.target == 0 && case.reruns.is_empty());
        results.cases.retain(|case| case.cause.gap != Some(Gap::Internal));
        prop_assume!(!results.cases.is_empty());
        let file = updated("", &results);
        let case = which.get_mut(&mut results.cases);
        // A blocked case is listed as the failure that blocks it.
        let listed = if case.cause.skip == Some(urcts_formats::Skip::Blocked) { Fail } else { case.status };
        let others: Vec<_> = Status::ALL.into_iter().filter(|&it| it != listed).collect();
        (case.status, case.cause) = (*other.get(&others), Default::default());
        prop_assert_eq!(judged(&results, &file).count(Case::fails), 1, "{}", file);
    }
}
