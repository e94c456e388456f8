//! The summary's account of what neither passes nor fails the run: a line for each kind.

use std::{cmp::Reverse, collections::BTreeMap};

use urcts_formats::{
    Case, Finding, Results, Skip, Status,
    describe::{accuracy, cause, details, name},
    text::{counted, line},
};

use super::findings::COLUMNS;

/// How many flakes are named without `--verbose`.
const FLAKES: usize = 5;

type Causes<'a> = BTreeMap<String, Vec<&'a Case>>;

/// With `verbose`, each cause with its cases, and the accuracy of each pass.
pub fn render(results: &Results, verbose: bool) -> String {
    let is_tolerated = |case: &&Case| {
        case.status != Status::Pass && !case.fails() && !results.is_in_a_finding(case)
    };
    let mut kinds = BTreeMap::<_, Causes<'_>>::new();
    for case in results.cases.iter().filter(is_tolerated) {
        let causes = kinds.entry((Reverse(case.status), case.cause.skip)).or_default();
        causes
            .entry(if verbose { cause(case) } else { case.message.clone() })
            .or_default()
            .push(case);
    }
    let mut text = known(results) + &flakes(results, if verbose { usize::MAX } else { FLAKES });
    for ((Reverse(status), kind), causes) in &kinds {
        let start = |count: usize| {
            format!(
                "{status:<10}{count:>4}  {}",
                kind.map(|it| format!("{it}: ")).unwrap_or_default()
            )
        };
        if !verbose {
            text += &commonest(start(causes.values().map(Vec::len).sum()), causes);
            continue;
        }
        for (cause, cases) in causes {
            text += &format!("{}{}\n", start(cases.len()), line(cause));
            for case in cases {
                text += &format!("  {}\n", name(results, case));
                text.extend((*status != Status::Skip).then(|| details(case, "      ")));
            }
        }
    }
    let blocked = results.count(Case::is_blocked);
    text.extend((blocked > 0).then(|| {
        format!(
            "{:<10}{blocked:>4}  {}: each counts with its finding\n",
            Status::Skip,
            Skip::Blocked
        )
    }));
    let passes =
        results.cases.iter().filter(|it| verbose && it.status == Status::Pass && !it.fails());
    text.extend(passes.filter_map(|case| {
        Some(format!("pass      {}  {}\n", name(results, case), accuracy(case)?))
    }));
    text
}

/// `start`, and as many of the commonest causes as fit the row.
fn commonest(start: String, causes: &Causes<'_>) -> String {
    let first_line = |cause: &str| line(cause.lines().next().unwrap_or_default());
    let mut causes = Vec::from_iter(causes);
    if let [(only, _)] = causes[..] {
        return format!("{start}{}\n", first_line(only));
    }
    causes.sort_by_key(|(_, cases)| Reverse(cases.len()));
    let row = |named: usize| {
        let counted_causes = causes[..named].iter();
        let mut parts: Vec<_> = counted_causes
            .map(|(why, cases)| format!("{} ({})", first_line(why), cases.len()))
            .collect();
        parts.extend((named < causes.len()).then(|| counted(causes.len() - named, "more reason")));
        format!("{start}{}\n", parts.join("; "))
    };
    let fitting = (2..=causes.len()).map(row).take_while(|row| row.chars().count() <= COLUMNS);
    fitting.last().unwrap_or_else(|| row(1))
}

fn known(results: &Results) -> String {
    let known: Vec<_> = results.findings().into_iter().filter(Finding::is_known).collect();
    let cases: usize = known.iter().map(|finding| finding.results.len()).sum();
    let why = match &known[..] {
        [] => return String::new(),
        [only] => line(&cause(only.example())),
        _ => format!("as expected: {}", counted(known.len(), "finding")),
    };
    format!("{:<10}{cases:>4}  {why}\n", "known")
}

/// Those that fail no run. The others are findings.
fn flakes(results: &Results, most: usize) -> String {
    let flakes: Vec<_> = results.cases.iter().filter(|case| case.flaky && !case.fails()).collect();
    let row =
        |case: &&Case| format!("{:<16}{}: {}\n", "flake", name(results, case), line(&cause(case)));
    let more =
        (flakes.len() > most).then(|| format!("{:<16}and {} more\n", "flake", flakes.len() - most));
    flakes.iter().take(most).map(row).chain(more).collect()
}
