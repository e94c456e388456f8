//! The summary of a run, for a person: the findings, what else did not pass, and the verdict.

use std::{cmp::Reverse, collections::BTreeMap};

use urcts_formats::{
    Case, Conclusion, Gap, Results, Skip, Status, Target, Verdict,
    describe::{device, obstacle, stop},
    text::{counted, line, lines},
};

use super::{
    findings, rows,
    style::{BAD, DOUBTFUL, GOOD, paint},
    tolerated,
};

/// What was run on what, for a run of so many `cases`.
pub fn heading(results: &Results, cases: usize) -> String {
    let Target { library, abi, .. } = &results.targets[0];
    let mut heading = format!("{library}: ABI {abi}, {}", counted(cases, "case"));
    heading.extend(results.repeat.map(|times| format!(", each {times} times")));
    heading.extend(results.strict.then_some(", strict"));
    heading.extend(results.shard.as_ref().map(|part| format!(", shard {}", part.number)));
    heading.extend(results.started.map(|time| format!(", started {time}")));
    let devices = results.targets.iter().enumerate();
    let devices: String = devices.map(|(n, it)| format!("  {}\n", device(n, it))).collect();
    format!("{}\n{devices}\n", line(&heading))
}

/// In [colour](super::style).
pub fn render(results: &Results, verbose: bool) -> String {
    let mut text = findings::render(results, verbose) + &tolerated::render(results, verbose);
    text += &rows::render(results);
    text.extend((!results.obstacles.is_empty()).then_some("\n"));
    text.extend(results.obstacles.iter().map(|why| obstacle(why) + "\n"));
    text.extend((!results.notes.is_empty()).then_some("\n"));
    text.extend(results.notes.iter().map(|note| format!("note: {}\n", lines(note))));
    let style = match results.conclusion() {
        Conclusion::Passed => GOOD,
        Conclusion::Failed => BAD,
        _ => DOUBTFUL,
    };
    let text = if text.ends_with("\n\n") { text } else { text + "\n" };
    format!("{text}{}\n{}\n", totals(results), paint(style, conclusion(results)))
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
        stop(results),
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
    let known = results.count(|case| case.known.is_some() && results.is_in_a_finding(case));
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
            let findings = results.findings().iter().filter(|it| it.fails()).count();
            format!("FAILED: {}, from {}", counted(failing, "case"), counted(findings, "finding"))
        }
        Conclusion::Failed => format!("FAILED: {}", departures(results)),
        Conclusion::Incomplete if results.stopped_after.is_some() => {
            "incomplete: no case fails after its reruns".to_owned()
        }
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
