//! The summary's list of what is wrong: as much of each finding as a screen has room for.

use std::collections::BTreeMap;

use anstyle::Style;
use urcts_formats::{
    Case, Finding, Harm, Results, Status, Verdict, command,
    describe::{cause, details, fields, name},
    text::{counted, line},
};

use super::style::{self, BAD, COMMAND, DOUBTFUL, STRONG, paint};

/// The list's share of a terminal of 50 rows.
const ROWS: usize = 36;
pub const COLUMNS: usize = 120;
/// How many items get a line. Wrong data and worse may take up to the second number.
const LISTED: (usize, usize) = (18, 28);
/// How many cases or messages of an item are named.
const NAMED: usize = 3;
const INDENT: &str = "      ";

/// How much of an item is shown. Each has all that the earlier ones have.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Detail {
    Headline,
    Commands,
    /// The example's call and values.
    Evidence,
    /// All of the example, and some other cases.
    Example,
    Everything,
}

/// A finding, or results that fail the run only because other ones were expected.
struct Item<'a> {
    label: String,
    style: Style,
    title: String,
    /// The one that the title names.
    function: Option<String>,
    is_grave: bool,
    /// The first is the example.
    results: Vec<&'a Case>,
    messages: Vec<(&'a str, usize)>,
}

/// With `verbose`, every item in full, the known findings too.
pub fn render(results: &Results, verbose: bool) -> String {
    let findings = results.findings();
    let (failing, others) = findings.split_at(findings.partition_point(Finding::fails));
    let others = others.iter().filter(|it| verbose || !it.is_known());
    let items: Vec<_> = (failing.iter().map(|it| Item::finding(results, it)))
        .chain(departures(results))
        .chain(others.map(|it| Item::finding(results, it)))
        .collect();
    if verbose {
        let text = |(at, item): (_, &Item)| item.text(results, at, Detail::Everything) + "\n";
        return items.iter().enumerate().map(text).collect();
    }
    let grave = items.iter().take_while(|item| item.is_grave).count();
    let (listed, unlisted) = items.split_at(grave.clamp(LISTED.0, LISTED.1).min(items.len()));
    let shown = fit(results, listed);
    let mut text: String = shown.iter().map(|(_, text)| text.as_str()).collect();
    if !unlisted.is_empty() {
        let kinds = unlisted.chunk_by(|a, b| a.label == b.label);
        let kinds: Vec<_> = kinds.map(|kind| format!("{} {}", kind.len(), kind[0].label)).collect();
        text += &format!("    and {} more: {}\n", unlisted.len(), kinds.join(", "));
    }
    if !unlisted.is_empty() || shown.iter().any(|(detail, _)| *detail == Detail::Headline) {
        text += "    --verbose gives each of them in full, with its commands\n";
    }
    if text.is_empty() { text } else { text + "\n" }
}

/// Gives the first item its evidence, and then spends the spare rows from the top, a detail at a time.
fn fit(results: &Results, items: &[Item<'_>]) -> Vec<(Detail, String)> {
    let shown_as = |at: usize, detail| (detail, items[at].text(results, at, detail));
    let least = |at| if at == 0 { Detail::Evidence } else { Detail::Headline };
    let mut shown: Vec<_> = (0..items.len()).map(|at| shown_as(at, least(at))).collect();
    let mut used: usize = shown.iter().map(|(_, text)| rows(text)).sum();
    for detail in [Detail::Commands, Detail::Evidence, Detail::Example] {
        for (at, now) in shown.iter_mut().enumerate().filter(|(_, now)| now.0 < detail) {
            let fuller = shown_as(at, detail);
            used = used - rows(&now.1) + rows(&fuller.1);
            // A lone item has nothing to make room for.
            if used > ROWS && items.len() > 1 {
                return shown;
            }
            *now = fuller;
        }
    }
    shown
}

fn rows(text: &str) -> usize {
    style::plain(text).lines().map(|line| line.chars().count().div_ceil(COLUMNS).max(1)).sum()
}

/// What is no fault, and yet contradicts the expectations, by verdict and cause.
fn departures(results: &Results) -> impl Iterator<Item = Item<'_>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for case in results.cases.iter().filter(|it| it.fails() && !results.is_in_a_finding(it)) {
        groups.entry((case.verdict, case.status, cause(case))).or_default().push(case);
    }
    groups.into_iter().rev().map(|((verdict, status, cause), results)| Item {
        label: status.to_string(),
        style: DOUBTFUL,
        title: tag(verdict) + &line(&cause),
        function: None,
        is_grave: false,
        results,
        messages: Vec::new(),
    })
}

fn tag(verdict: Option<Verdict>) -> String {
    verdict.map(|verdict| format!("{verdict}: ").to_uppercase()).unwrap_or_default()
}

/// A finding's harm, in a word or two.
pub fn label(finding: &Finding<'_>) -> &'static str {
    match (finding.harm(), finding.example().status) {
        (_, Status::Unchecked) => "unchecked",
        (Some(Harm::Crash), Status::Crash) => "crash",
        (Some(Harm::Crash), Status::Fail) => "would crash",
        (Some(Harm::Crash), _) => "hang",
        (Some(Harm::Memory), _) => "memory",
        (Some(Harm::WrongData), _) => "wrong data",
        (Some(Harm::WrongAnswer), _) => "wrong answer",
        (Some(Harm::WrongCode), _) => "wrong code",
        (None, _) => "fail",
    }
}

impl<'a> Item<'a> {
    fn finding(results: &Results, finding: &Finding<'a>) -> Self {
        let (label, style) = match finding.verdict {
            None => ("inference", DOUBTFUL),
            Some(Verdict::Known) => ("known", STRONG),
            _ if finding.harm() == Some(Harm::WrongCode) => (label(finding), DOUBTFUL),
            _ => (label(finding), BAD),
        };
        let is_news = |verdict: &Verdict| match verdict {
            Verdict::Known => false,
            Verdict::NewFailure => !results.expectations.is_empty(),
            _ => true,
        };
        Self {
            label: label.to_owned(),
            style,
            title: tag(finding.verdict.filter(is_news)) + &finding.title(),
            function: finding.key.function.clone(),
            is_grave: finding.fails() && finding.harm() >= Some(Harm::WrongData),
            results: finding.results.clone(),
            messages: finding.messages(),
        }
    }

    /// `at` is its place in the list.
    fn text(&self, run: &Results, at: usize, detail: Detail) -> String {
        let example = self.results[0];
        let mut text = self.headline(at);
        match detail {
            Detail::Headline => return text,
            Detail::Commands => {}
            Detail::Evidence => text += &(self.remarks(NAMED) + &evidence(example)),
            Detail::Example => {
                text += &self.remarks(NAMED);
                text += &(case_line(run, example) + &details(example, INDENT));
                let (named, rest) = self.results[1..].split_at(NAMED.min(self.results.len() - 1));
                text.extend(named.iter().map(|case| case_line(run, case)));
                text.extend(
                    (!rest.is_empty()).then(|| field("", format!("and {} more", rest.len()))),
                );
            }
            Detail::Everything => {
                text += &self.remarks(usize::MAX);
                // A blocked case's members would only repeat the example's.
                for (at, case) in self.results.iter().enumerate() {
                    text += &case_line(run, case);
                    text.extend((at == 0 || !case.is_blocked()).then(|| details(case, INDENT)));
                }
            }
        }
        text += &field("rerun", paint(COMMAND, command::rerun(run, example)));
        if run.is_in_a_finding(example) {
            text += &field("repro", paint(COMMAND, command::repro(run, example)));
        }
        text
    }

    fn headline(&self, at: usize) -> String {
        let blocked = self.results.iter().filter(|case| case.is_blocked()).count();
        let size = match (self.results.len() - blocked, blocked) {
            (1, 0) => format!(" [{}]", line(self.short_name())),
            (own, 0) => format!(" [{own} cases]"),
            (0, _) => format!(" [blocks {}]", counted(blocked, "case")),
            (own, _) => format!(" [{}, and blocks {blocked}]", counted(own, "case")),
        };
        let label = paint(self.style, format_args!("{:<12}", self.label));
        format!("{:>2}. {label} {}{size}\n", at + 1, paint(STRONG, &self.title))
    }

    /// The example's ID from the function on, or from after it if the title starts with that function.
    fn short_name(&self) -> &str {
        let Case { id, function, .. } = self.results[0];
        let parts = if self.function.as_ref() == Some(function) { 1 } else { 2 };
        id.rmatch_indices('/').nth(parts - 1).map_or(id, |(at, _)| &id[at + 1..])
    }

    /// What the title leaves out: its several messages, and what the expectations say.
    fn remarks(&self, most: usize) -> String {
        let messages = self.messages.iter().filter(|_| self.messages.len() > 1).take(most);
        let seen = |(message, count): &(&str, usize)| {
            field("seen", format!("{}: {}", counted(*count, "case"), line(message)))
        };
        let example = self.results[0];
        let said = [
            ("known", "", &example.known),
            ("listed", "the expectations say otherwise: ", &example.listed),
        ];
        let said = said.into_iter().filter(|_| !self.messages.is_empty()).filter_map(
            |(name, start, reason)| Some(field(name, start.to_owned() + &line(reason.as_ref()?))),
        );
        messages.map(seen).chain(said).collect()
    }
}

/// The fields that show a fault, each cut to one row.
fn evidence(case: &Case) -> String {
    let mut fields = fields(case);
    fields.retain(|(name, _)| ["rule", "call", "expected", "actual", "worst", "in"].contains(name));
    fields.dedup_by_key(|(name, _)| *name);
    let cut = |text: String| match text.char_indices().nth(COLUMNS - field("", "...").len()) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    };
    fields.into_iter().map(|(name, text)| field(name, cut(text))).collect()
}

fn case_line(run: &Results, case: &Case) -> String {
    field(if case.is_blocked() { "blocks" } else { "case" }, name(run, case))
}

fn field(name: &str, text: impl std::fmt::Display) -> String {
    format!("{INDENT}{name:<9}{text}\n")
}
