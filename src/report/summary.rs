//! The summary of a run, for a person: what is wrong, grouped by cause, and then the totals.

use std::collections::BTreeMap;

use urcts_results::{Case, Results, Status, Target, Verdict};

use super::{
    describe::{accuracy, cause, details, device, name, obstacle},
    rows,
    text::{counted, line},
};

/// The most cases shown in full for one cause. The rest are named.
const IN_FULL: usize = 5;

/// What was run on what, for a run of so many `cases`.
pub fn heading(results: &Results, cases: usize) -> String {
    let Target { library, abi, .. } = &results.targets[0];
    let mut heading = format!("{library}: ABI {abi}, {}", counted(cases, "case"));
    heading.extend(results.strict.then_some(", strict"));
    heading.extend(results.shard.as_ref().map(|part| format!(", shard {}", part.number)));
    let devices = results.targets.iter().enumerate();
    let devices: String = devices.map(|(n, it)| format!("  {}\n", device(n, it))).collect();
    format!("{}\n{devices}\n", line(&heading))
}

pub fn render(results: &Results, verbose: bool) -> String {
    let mut text = String::new();
    let quiet = causes(results, |case| !case.fails() && case.status != Status::Pass);
    for ((_, status, cause), cases) in &quiet {
        text += &format!("{status:<10}{:>4}  {}\n", cases.len(), line(cause));
        // A flake is always named.
        let shown = cases.iter().filter(|case| verbose || case.flaky);
        text.extend(shown.map(|case| entry(results, case, verbose && *status != Status::Skip)));
    }
    if verbose {
        let measured = |case: &&Case| case.status == Status::Pass && !case.fails();
        let figures = results.cases.iter().filter(measured).filter_map(|case| {
            Some(format!("pass      {}  {}\n", name(results, case), accuracy(case)?))
        });
        text.extend(figures);
    }
    for ((_, _, cause), cases) in &causes(results, Case::fails) {
        let label = label(cases[0], !results.expectations.is_empty());
        text += &format!("\n{label}: {} ({})\n", line(cause), counted(cases.len(), "case"));
        let entries = cases.iter().enumerate();
        text.extend(entries.map(|(at, case)| entry(results, case, verbose || at < IN_FULL)));
    }
    text += &rows::render(results);
    text.extend((!results.obstacles.is_empty()).then_some("\n"));
    text.extend(results.obstacles.iter().map(|why| obstacle(why) + "\n"));
    format!("{text}\n{}\n{}\n", totals(results), conclusion(results))
}

/// `FAIL`, or where something was expected, `NEW FAILURE: FAIL` and the like.
fn label(case: &Case, with_expectations: bool) -> String {
    let label = match case.verdict {
        Some(Verdict::NewFailure) if !with_expectations => case.status.to_string(),
        Some(Verdict::UnexpectedPass) => Verdict::UnexpectedPass.to_string(),
        Some(verdict) => format!("{verdict}: {}", case.status),
        None => case.status.to_string(),
    };
    label.to_uppercase()
}

/// The chosen cases by verdict, status and cause, from the least to the most serious.
fn causes(
    results: &Results,
    choose: impl Fn(&Case) -> bool,
) -> BTreeMap<(Option<Verdict>, Status, String), Vec<&Case>> {
    let mut causes = BTreeMap::<_, Vec<_>>::new();
    for case in results.cases.iter().filter(|case| choose(case)) {
        let verdict = case.verdict.filter(|_| case.fails());
        causes.entry((verdict, case.status, cause(case))).or_default().push(case);
    }
    causes
}

fn entry(results: &Results, case: &Case, in_full: bool) -> String {
    let details = if in_full { details(case, "      ") } else { String::new() };
    format!("  {}\n{details}", name(results, case))
}

fn totals(results: &Results) -> String {
    let total = |status| format!("{} {status}", results.count(|case| case.status == status));
    let totals = Status::ALL.map(total).join(", ");
    match results.count(|case| case.flaky) {
        0 => totals,
        flakes => format!("{totals}; {} among them", counted(flakes, "flake")),
    }
}

/// `2 new failures, 1 lost pass`, or nothing.
pub fn departures(results: &Results) -> String {
    let counts = Verdict::FAILING.map(|it| (it, results.count(|case| case.verdict == Some(it))));
    let counts = counts.iter().filter(|(_, count)| *count > 0);
    counts.map(|(it, count)| counted(*count, &it.to_string())).collect::<Vec<_>>().join(", ")
}

pub fn conclusion(results: &Results) -> String {
    let obstructed = "part of the library was not tested";
    let parts = [
        Some(on_the_cases(results)),
        rows::reservation(results),
        (!results.obstacles.is_empty()).then(|| obstructed.to_owned()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
}

fn on_the_cases(results: &Results) -> String {
    let failing = results.count(Case::fails);
    let known = results.count(|case| case.known.is_some() && case.status.fails(results.strict));
    if !results.complete {
        let planned = results.planned.map_or("the cases".to_owned(), |n| counted(n, "case"));
        format!("incomplete: {} of {planned} ran, {failing} failing", results.cases.len())
    } else if failing > 0 && results.expectations.is_empty() {
        format!("FAILED: {}", counted(failing, "case"))
    } else if failing > 0 {
        format!("FAILED: {}", departures(results))
    } else if results.judges_nothing() {
        "nothing was judged: every case was skipped".to_owned()
    } else if known > 0 {
        format!("as expected, with {}", counted(known, "known fault"))
    } else if results.count(|case| case.status == Status::Unchecked) > 0 {
        "conformant behind a validation layer; --strict makes the unchecked rules fail".to_owned()
    } else {
        "conformant".to_owned()
    }
}
