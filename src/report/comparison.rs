//! The differences between two runs, for a person.

use std::{cmp::Reverse, collections::BTreeMap};

use urcts_formats::{
    Case, Finding, Results, Status,
    compare::{Change, Comparison, Kind},
    describe,
    text::{counted, line},
};

use super::{
    findings::label,
    style::{BAD, GOOD, STRONG, paint},
};

/// Without `--verbose`, the most findings in a list, and the most ways in which cases of a kind differ.
const LISTED: usize = 10;
/// Without `--verbose`, the most cases that are named for each of those ways.
const NAMED: usize = 3;

/// In [colour](super::style). The worst comes last, next to the verdict.
pub fn render(
    names: &[String; 2],
    runs: [&Results; 2],
    comparison: &Comparison<'_>,
    verbose: bool,
) -> String {
    let most = |usual| if verbose { usize::MAX } else { usual };
    let mut text = String::new();
    for side in 0..2 {
        text += &format!("{}: {}\n", ["A", "B"][side], line(&settings(&names[side], runs[side])));
        for (number, pair) in comparison.targets.iter().enumerate() {
            let target = pair[side].map(|index| &runs[side].targets[index]);
            text.extend(target.map(|it| format!("  {}\n", describe::device(number, it))));
        }
    }
    let mut totals = Vec::new();
    for changes in comparison.changes.chunk_by(|a, b| a.kind == b.kind) {
        let kind = changes[0].kind;
        let heading = paint(style(kind), kind.to_string().to_uppercase());
        text += &format!("\n{heading} ({})\n", counted(changes.len(), "case"));
        let ways = alike(changes);
        let with_target = comparison.targets.len() > 1;
        text.extend(ways.iter().take(most(LISTED)).map(|way| entry(way, with_target, most(NAMED))));
        let rest: usize = ways.iter().skip(most(LISTED)).map(Vec::len).sum();
        text.extend((rest > 0).then(|| format!("  and {rest} more that differ in other ways\n")));
        totals.insert(0, counted(changes.len(), &kind.to_string()));
    }
    text += &findings(&paint(GOOD, "FINDINGS GONE"), &comparison.gone, most(LISTED));
    text += &findings(&paint(BAD, "NEW FINDINGS"), &comparison.new, most(LISTED));
    let totals = if totals.is_empty() { "no difference".to_owned() } else { totals.join(", ") };
    text += &format!("\n{} in both: {totals}\n", counted(comparison.common, "result"));
    text + &verdict(comparison) + "\n"
}

fn style(kind: Kind) -> anstyle::Style {
    match kind {
        _ if kind.is_regression() => BAD,
        _ if kind.is_improvement() => GOOD,
        _ => STRONG,
    }
}

fn verdict(comparison: &Comparison<'_>) -> String {
    let has = |such: fn(Kind) -> bool| comparison.changes.iter().any(|change| such(change.kind));
    let verdict = match (has(Kind::is_regression), has(Kind::is_improvement)) {
        (true, _) => paint(BAD, "B is worse"),
        (_, true) => paint(GOOD, "B is better"),
        _ => paint(STRONG, "B is no worse"),
    };
    match comparison.unchosen {
        0 => verdict,
        count => {
            format!("{verdict} in what it chose; it leaves out {} of A", counted(count, "result"))
        }
    }
}

fn findings(heading: &str, findings: &[Finding<'_>], most: usize) -> String {
    let row = |it: &Finding<'_>| {
        format!("  {:<12} {} [{}]\n", label(it), it.title(), counted(it.results.len(), "case"))
    };
    let heading = (!findings.is_empty()).then(|| format!("\n{heading} ({})\n", findings.len()));
    let more = (findings.len() > most).then(|| format!("  and {} more\n", findings.len() - most));
    heading.into_iter().chain(findings.iter().take(most).map(row)).chain(more).collect()
}

/// The changes whose sides read the same, the most harmful first, and then the commonest.
fn alike<'c, 'a>(changes: &'c [Change<'a>]) -> Vec<Vec<&'c Change<'a>>> {
    let mut ways = BTreeMap::<_, Vec<_>>::new();
    for change in changes {
        // Missing cases are alike, whatever they did.
        let before = change.before.filter(|_| change.kind != Kind::Missing).map(brief);
        ways.entry((before, change.after.map(brief))).or_default().push(change);
    }
    let mut ways = Vec::from_iter(ways.into_values());
    ways.sort_by_key(|way| Reverse((way[0].after.and_then(Case::harm), way.len())));
    ways
}

fn settings(name: &str, run: &Results) -> String {
    let target = &run.targets[0];
    let mut parts = vec![name.to_owned(), target.library.clone(), format!("ABI {}", target.abi)];
    parts.extend(target.layers.iter().cloned());
    parts.push(format!("seed {}", run.seed));
    parts.extend(run.depth.as_ref().map(|depth| format!("depth {depth}")));
    parts.extend(run.width.map(|width| format!("width {width}")));
    parts.extend(run.strict.then(|| "strict".to_owned()));
    parts.extend(run.shard.as_ref().map(|part| format!("shard {}", part.number)));
    parts.extend((!run.complete).then(|| "INCOMPLETE".to_owned()));
    parts.join(", ")
}

/// Names up to `most` of some changes that are [`alike`], and says what both runs did.
fn entry(changes: &[&Change<'_>], with_target: bool, most: usize) -> String {
    let name = |change: &&Change<'_>| {
        let target = if with_target { format!(" [{}]", change.target) } else { String::new() };
        format!("  {}{target}\n", line(change.id))
    };
    let more = (changes.len() > most).then(|| format!("  and {} more\n", changes.len() - most));
    let Change { before, after, .. } = *changes[0];
    let sides = [("A", before), ("B", after)].into_iter().filter(|_| after.is_some());
    let sides = sides.filter_map(|(side, case)| Some(format!("      {side}  {}\n", brief(case?))));
    changes.iter().take(most).map(name).chain(more).chain(sides).collect()
}

fn brief(case: &Case) -> String {
    let mut text = format!("{}{}", if case.flaky { "flaky " } else { "" }, case.status);
    text.extend(case.cause.skip.map(|kind| format!(", {kind}")));
    text.extend((!case.message.is_empty()).then(|| format!(": {}", case.message)));
    let function = case
        .cause
        .failed_in
        .iter()
        .filter(|_| case.status > Status::Fail || case.cause.symptom.is_some());
    text.extend(function.map(|name| format!(", in {name}")));
    text.extend(case.actual.iter().chain(&describe::accuracy(case)).map(|it| format!(" ({it})")));
    line(&text)
}
