//! The summary of a run, for a person: what is wrong, grouped by cause, and then the totals.

use std::{cmp::Reverse, collections::BTreeMap};

use urcts_formats::{
    Case, Conclusion, Gap, Results, Skip, Status, Target, Verdict,
    describe::{accuracy, cause, details, device, name, obstacle},
    text::{counted, line, lines},
};

use super::rows;

/// The most cases shown in full for one cause. The rest are named.
const IN_FULL: usize = 5;

/// What was run on what, for a run of so many `cases`.
pub fn heading(results: &Results, cases: usize) -> String {
    let Target { library, abi, .. } = &results.targets[0];
    let mut heading = format!("{library}: ABI {abi}, {}", counted(cases, "case"));
    heading.extend(results.strict.then_some(", strict"));
    heading.extend(results.shard.as_ref().map(|part| format!(", shard {}", part.number)));
    heading.extend(results.started.map(|time| format!(", started {time}")));
    let devices = results.targets.iter().enumerate();
    let devices: String = devices.map(|(n, it)| format!("  {}\n", device(n, it))).collect();
    format!("{}\n{devices}\n", line(&heading))
}

pub fn render(results: &Results, verbose: bool) -> String {
    let mut text = String::new();
    let quiet = causes(results, |case| !case.fails() && case.status != Status::Pass);
    for ((_, status, cause), cases) in &quiet {
        let kind = cases[0].cause.skip.map(|kind| format!("{kind}: ")).unwrap_or_default();
        text += &format!("{status:<10}{:>4}  {kind}{}\n", cases.len(), line(cause));
        // A flake and an unmet inference are always named.
        let is_named =
            |case: &&&Case| case.flaky || case.status == Status::Fail && case.known.is_none();
        let shown = cases.iter().filter(|case| verbose || is_named(case));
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
    text.extend((!results.notes.is_empty()).then_some("\n"));
    text.extend(results.notes.iter().map(|note| format!("note: {}\n", lines(note))));
    format!("{text}\n{}\n{}\n", totals(results), conclusion(results))
}

/// `FAIL`, or where something was expected, `NEW FAILURE: FAIL` and the like.
fn label(case: &Case, with_expectations: bool) -> String {
    let status = if is_blocked(case) { Status::Fail } else { case.status };
    let label = match case.verdict {
        Some(Verdict::NewFailure) if !with_expectations => status.to_string(),
        Some(Verdict::UnexpectedPass) => Verdict::UnexpectedPass.to_string(),
        Some(verdict) => format!("{verdict}: {status}"),
        None => status.to_string(),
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
        // A blocked case is listed under the failure that blocks it, after the cases that show it.
        let status = if case.fails() && is_blocked(case) { Status::Fail } else { case.status };
        causes.entry((verdict, status, cause(case))).or_default().push(case);
    }
    causes.values_mut().for_each(|cases| cases.sort_by_key(|case| is_blocked(case)));
    causes
}

fn is_blocked(case: &Case) -> bool {
    case.cause.skip == Some(Skip::Blocked)
}

fn entry(results: &Results, case: &Case, in_full: bool) -> String {
    let details = if in_full { details(case, "      ") } else { String::new() };
    let blocked = if is_blocked(case) { " (blocked)" } else { "" };
    format!("  {}{blocked}\n{details}", name(results, case))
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

/// The last line: the verdict, and what it is a verdict on.
pub fn conclusion(results: &Results) -> String {
    let obstructed = "part of the library was not tested";
    let is_green = results.conclusion() == Conclusion::Passed;
    let unlisted = |case: &Case| is_green && case.verdict.is_none();
    let advisory = results.count(|case| unlisted(case) && case.status == Status::Fail);
    let parts = [
        Some(verdict(results)),
        untested(results),
        (advisory > 0)
            .then(|| format!("--strict makes {} fail", counted(advisory, "unmet inference"))),
        rows::reservation(results),
        (!results.obstacles.is_empty()).then(|| obstructed.to_owned()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
}

fn verdict(results: &Results) -> String {
    let failing = results.count(Case::fails);
    let strictness = results.strictness();
    let known = results.count(|case| case.known.is_some() && case.is_fault(strictness));
    let scope = scope(results);
    match results.conclusion() {
        Conclusion::Broken => {
            let internal = results.cases.iter().find(|case| case.gap() == Some(Gap::Internal));
            let why = results.error.as_ref().or(internal.map(|case| &case.message));
            format!("no verdict: {}", line(why.map_or("", |why| why)))
        }
        Conclusion::Interrupted => {
            let planned = results.planned.map_or("the cases".to_owned(), |n| counted(n, "case"));
            format!("incomplete: {} of {planned} ran, {failing} failing", results.cases.len())
        }
        Conclusion::NothingJudged => "nothing was judged: every case was skipped".to_owned(),
        Conclusion::Failed if results.expectations.is_empty() => {
            format!("FAILED: {}", counted(failing, "case"))
        }
        Conclusion::Failed => format!("FAILED: {}", departures(results)),
        Conclusion::Incomplete => {
            let has = |gap| results.cases.iter().any(|case| case.gap() == Some(gap));
            let what = match () {
                () if has(Gap::Kernels) => "no kernel could run",
                () if has(Gap::Core) => "cases of the core API went untested",
                () => "an adapter that was asked for is missing",
            };
            format!("incomplete: {what}; {scope}, and none fails")
        }
        Conclusion::Passed if known > 0 => {
            format!("as expected, with {}: {scope}", counted(known, "known fault"))
        }
        Conclusion::Passed if results.count(|case| case.cause.gap.is_some()) > 0 => {
            format!("as expected: {scope}")
        }
        Conclusion::Passed if results.count(|case| case.status == Status::Unchecked) > 0 => {
            format!(
                "conformant behind a validation layer: {scope}; --strict makes the unchecked rules fail"
            )
        }
        Conclusion::Passed => format!("conformant: {scope}"),
    }
}

/// `250 of 3600 cases ran, with 286 chosen`. A case counts once for each device.
fn scope(results: &Results) -> String {
    let (ran, chosen) = (results.count(|case| case.status != Status::Skip), results.cases.len());
    match results.available.map(|cases| cases.saturating_mul(results.targets.len())) {
        Some(all) if all > chosen => format!("{ran} of {all} cases ran, with {chosen} chosen"),
        _ => format!("{ran} of {} ran", counted(chosen, "case")),
    }
}

/// How many cases urcts could not run, and the commonest reasons.
fn untested(results: &Results) -> Option<String> {
    const NAMED: usize = 3;
    let mut reasons = BTreeMap::<_, (Option<Gap>, usize)>::new();
    for case in results.cases.iter().filter(|case| case.cause.skip == Some(Skip::Untested)) {
        let (gap, count) =
            reasons.entry(case.message.lines().next().unwrap_or_default()).or_default();
        (*gap, *count) = (case.gap().max(*gap), *count + 1);
    }
    let total: usize = reasons.values().map(|(_, count)| count).sum();
    let mut reasons = Vec::from_iter(reasons);
    reasons.sort_by_key(|&(_, weight)| Reverse(weight));
    let mut named: Vec<_> = reasons
        .iter()
        .take(NAMED)
        .map(|(why, (_, count))| format!("{count}: {}", line(why)))
        .collect();
    named.extend((reasons.len() > NAMED).then(|| "...".to_owned()));
    (total > 0).then(|| format!("{total} untested ({})", named.join("; ")))
}
