//! One page that needs no other file and no network.
//!
//! The results travel as JSON, and `page.js` puts them into the page as text nodes only.

use std::collections::BTreeMap;

use serde::Serialize;
use urcts_formats::{
    Case, Conclusion, Results, Status, Target, Verdict, Via, describe,
    text::{line, lines},
};
use urcts_suites as suites;
use urcts_target::Revision;

use super::{coverage, rows, summary};

/// `page.js` declares these types again.
#[derive(Serialize)]
struct Page {
    title: String,
    conclusion: String,
    good: bool,
    facts: Vec<(&'static str, String)>,
    columns: [&'static str; 4],
    obstacles: Vec<String>,
    notes: Vec<String>,
    targets: Vec<Device>,
    cases: Vec<Row>,
}

#[derive(Serialize)]
struct Device {
    name: String,
    facts: Vec<(&'static str, String)>,
    coverage: Vec<Class>,
    plan: Vec<PlanRow>,
}

#[derive(Serialize)]
struct PlanRow {
    name: String,
    status: String,
    note: String,
    fields: Vec<(&'static str, String)>,
}

#[derive(Serialize)]
struct Class {
    title: String,
    counts: [usize; 4],
    gaps: BTreeMap<String, Vec<String>>,
}

#[derive(Serialize)]
struct Row {
    id: String,
    target: usize,
    status: Status,
    /// The verdict, and whether it is flaky.
    tags: Vec<String>,
    fails: bool,
    /// The cause, or the accuracy of a pass.
    note: String,
    fields: Vec<(&'static str, String)>,
    #[serde(skip_serializing_if = "String::is_empty")]
    output: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<Rule>,
}

#[derive(Serialize)]
struct Rule {
    function: String,
    condition: String,
    enforcer: &'static str,
}

/// Without the `revision`, the page has no coverage.
pub fn render(results: &Results, revision: Option<&Revision>) -> String {
    let catalogue = revision.map(|revision| (revision.api, suites::catalogue(revision.api)));
    let device = |(index, target): (usize, &Target)| {
        let classes =
            catalogue.iter().flat_map(|(api, all)| coverage::classes(api, all, results, index));
        let facts = [
            ("back end", target.backend.clone()),
            ("platform", target.platform.clone()),
            ("driver", target.driver.clone()),
        ];
        Device {
            name: line(&target.device),
            facts: given(facts),
            coverage: classes.map(class).collect(),
            plan: plan_rows(results, index),
        }
    };
    let library = results.targets.first().map_or("", |target| &target.library);
    let page = Page {
        title: line(library.rsplit('/').next().unwrap_or_default()),
        conclusion: summary::conclusion(results),
        good: results.conclusion() == Conclusion::Passed,
        facts: facts(results),
        columns: coverage::COLUMNS,
        notes: results.notes.iter().map(|note| lines(note)).collect(),
        obstacles: results.obstacles.iter().map(|why| line(why)).collect(),
        targets: results.targets.iter().enumerate().map(device).collect(),
        cases: results.cases.iter().map(|case| row(results, case)).collect(),
    };
    // Without `<`, no text can end the element that holds it.
    let data = serde_json::to_string(&page).expect("a page is plain data").replace('<', "\\u003c");
    format!(
        include_str!("page.html"),
        style = include_str!("page.css"),
        script = include_str!("page.js"),
        // It may quote what the target has said.
        conclusion = page.conclusion.replace('&', "&amp;").replace('<', "&lt;"),
        data = data,
    )
}

fn facts(results: &Results) -> Vec<(&'static str, String)> {
    let target = results.targets.first().cloned().unwrap_or_default();
    given([
        ("library", target.library.clone()),
        ("ABI", target.abi.clone()),
        ("layers", target.layers.join(", ")),
        ("urcts", results.urcts.clone()),
        ("started", results.started.map(|time| time.to_string()).unwrap_or_default()),
        ("filters", describe::filters(results)),
        ("seed", results.seed.to_string()),
        ("depth", results.depth.clone().unwrap_or_default()),
        ("width", results.width.map(|width| width.to_string()).unwrap_or_default()),
        ("strict", if results.strict { "yes" } else { "no" }.to_owned()),
        ("shard", results.shard.as_ref().map(|it| it.number.to_string()).unwrap_or_default()),
        ("plan", results.plan.as_ref().map(|it| it.file.clone()).unwrap_or_default()),
        ("expectations", results.expectations.join(", ")),
    ])
}

fn given(facts: impl IntoIterator<Item = (&'static str, String)>) -> Vec<(&'static str, String)> {
    let given = facts.into_iter().filter(|(_, value)| !value.is_empty());
    given.map(|(name, value)| (name, line(&value))).collect()
}

fn class(class: coverage::Class<'_>) -> Class {
    let gaps =
        class.gaps().into_iter().map(|(why, names)| (why, names.into_iter().map(line).collect()));
    Class { counts: class.counts(), gaps: gaps.collect(), title: class.title }
}

fn plan_rows(results: &Results, target: usize) -> Vec<PlanRow> {
    let all = results.plan.iter().flat_map(|plan| rows::on(plan, target));
    all.map(|(row, outcome)| PlanRow {
        name: line(&row.name),
        status: outcome.status.to_string(),
        note: rows::remarks(row, outcome),
        fields: rows::fields(results, row, outcome),
    })
    .collect()
}

fn row(results: &Results, case: &Case) -> Row {
    let is_plain = results.expectations.is_empty() && case.verdict == Some(Verdict::NewFailure);
    let flake = Some(Verdict::Flake).filter(|_| case.flaky && case.verdict != Some(Verdict::Flake));
    let tags = case.verdict.filter(|_| !is_plain).into_iter().chain(flake);
    let reasons = [("known", &case.known), ("listed", &case.listed)];
    let mut fields = describe::fields(case);
    fields.extend(given(reasons.map(|(name, reason)| (name, reason.clone().unwrap_or_default()))));
    fields.push(("time", format!("{:.1} ms", case.seconds * 1e3)));
    let rule = |condition: &String| Rule {
        function: line(&case.function),
        condition: line(condition),
        enforcer: enforcer(case.status, results.targets[case.target].via),
    };
    let passes = case.status == Status::Pass;
    Row {
        id: line(&case.id),
        target: case.target,
        status: case.status,
        tags: tags.map(|verdict| verdict.to_string()).collect(),
        fails: case.fails(),
        note: describe::accuracy(case).filter(|_| passes).unwrap_or_else(|| line(&case.message)),
        fields,
        output: lines(&case.output),
        rule: case.condition.as_ref().map(rule),
    }
}

/// Who refuses a call that breaks the rule. Behind a loader, a run cannot see how far the call got.
fn enforcer(status: Status, via: Option<Via>) -> &'static str {
    match (status, via) {
        (Status::Pass, Some(Via::Adapter)) => "adapter",
        (Status::Pass, Some(Via::Loader)) => "loader or adapter",
        (Status::Pass, Some(Via::Layer)) => "layer or adapter",
        (Status::Pass, None) => "target",
        (Status::Unchecked, _) => "nobody",
        (Status::Fail | Status::Crash | Status::Timeout, _) => "probe fails",
        (Status::Skip, _) => "not probed",
    }
}
