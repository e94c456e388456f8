//! The summary of a run, for a person: what is wrong, grouped by cause, and then the totals.

use std::collections::BTreeMap;

use super::{
    Results, Row,
    text::{counted, line},
};
use crate::{expectations::Judgement, outcome::Status, runner::Finished, target::Description};

/// The most cases shown in full for one cause. The rest are named.
const IN_FULL: usize = 5;
const OUTPUT_LINES: usize = 6;

pub fn target(index: usize, target: &Description) -> String {
    let Description { backend, platform, device, driver, .. } = target;
    line(&format!("[{index}] {device} ({backend}, {platform}, driver {driver})"))
}

/// The rule, the call, and what was expected and came, one to a line.
pub fn details(finished: &Finished<'_>, indent: &str) -> String {
    let outcome = &finished.outcome;
    let printed: Vec<_> = finished.output.lines().collect();
    let printed = printed[printed.len().saturating_sub(OUTPUT_LINES)..].iter();
    let fields = [
        ("rule", finished.case.rule().map(|rule| rule.text.as_str())),
        ("call", outcome.call.as_deref()),
        ("expected", outcome.expected.as_deref()),
        ("actual", outcome.actual.as_deref()),
    ];
    let fields = fields.into_iter().chain(printed.map(|text| ("printed", Some(*text))));
    fields.filter_map(|(name, text)| Some(format!("{indent}{name:<9}{}\n", line(text?)))).collect()
}

pub fn render(results: &Results<'_>, verbose: bool) -> String {
    let mut text = String::new();
    let failing = causes(results, |row| row.judgement.fails());
    let quiet = causes(results, |row| {
        !row.judgement.fails() && row.finished.outcome.status != Status::Pass
    });
    for (cause, rows) in &quiet {
        text += &format!("{:<10}{:>4}  {}\n", cause.0, rows.len(), line(&cause.1));
        if verbose {
            text.extend(rows.iter().map(|row| entry(results, row, cause.0 != Status::Skip)));
        }
    }
    for ((status, cause), rows) in &failing {
        let status = status.to_string().to_uppercase();
        text += &format!("\n{status}: {} ({})\n", line(cause), counted(rows.len(), "case"));
        text.extend(
            rows.iter().enumerate().map(|(at, row)| entry(results, row, verbose || at < IN_FULL)),
        );
    }
    let totals: Vec<_> = Status::ALL.iter().map(|&s| format!("{} {s}", results.count(s))).collect();
    format!("{text}\n{}\n{}\n", totals.join(", "), conclusion(results))
}

/// The chosen rows by status and cause, from the least to the most serious.
fn causes<'r, 'a>(
    results: &'r Results<'a>,
    choose: impl Fn(&Row<'_>) -> bool,
) -> BTreeMap<(Status, String), Vec<&'r Row<'a>>> {
    let mut causes = BTreeMap::<_, Vec<_>>::new();
    for row in results.rows().filter(|row| choose(row)) {
        let outcome = &row.finished.outcome;
        causes.entry((outcome.status, cause(&row.finished, &row.judgement))).or_default().push(row);
    }
    causes
}

pub fn cause(finished: &Finished<'_>, judgement: &Judgement) -> String {
    let outcome = &finished.outcome;
    match judgement {
        Judgement::Expected(reason) if outcome.status != Status::Skip => {
            format!("as expected: {reason}")
        }
        Judgement::Changed(reason) if outcome.status == Status::Pass => {
            format!("it passes, but the expectations say: {reason}")
        }
        Judgement::Changed(reason) => {
            format!("{}; the expectations say otherwise: {reason}", outcome.message)
        }
        _ => outcome.message.clone(),
    }
}

fn entry(results: &Results<'_>, row: &Row<'_>, in_full: bool) -> String {
    let target =
        if results.targets.len() > 1 { format!(" [{}]", row.target) } else { String::new() };
    let details = if in_full { details(&row.finished, "      ") } else { String::new() };
    format!("  {}{target}\n{details}", row.finished.case.id)
}

fn conclusion(results: &Results<'_>) -> String {
    let judged = |wanted: fn(&Row<'_>) -> bool| results.rows().filter(|row| wanted(row)).count();
    let failing = judged(|row| row.judgement.fails());
    let known = judged(|row| {
        matches!(row.judgement, Judgement::Expected(_))
            && row.finished.outcome.status > Status::Skip
    });
    if !results.is_complete() {
        format!(
            "incomplete: {} of {} ran, {failing} failing",
            results.rows().len(),
            counted(results.total, "case")
        )
    } else if failing > 0 {
        format!(
            "FAILED: {} for the reasons above; `urcts explain ID` describes a case",
            counted(failing, "case")
        )
    } else if results.count(Status::Skip) == results.total {
        "nothing was judged: every case was skipped".to_owned()
    } else if known > 0 {
        format!("as expected, with {}", counted(known, "known fault"))
    } else if results.count(Status::Unchecked) > 0 {
        "conformant behind a validation layer; --strict makes the unchecked rules fail".to_owned()
    } else {
        "conformant".to_owned()
    }
}
