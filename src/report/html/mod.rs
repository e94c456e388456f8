//! One page that needs no other file and no network.
//!
//! The results travel as JSON, whose types `script/data.js` declares again. The scripts put them into the
//! page as text nodes only.

mod cases;
mod devices;
mod findings;
mod header;

use serde::Serialize;
use urcts_formats::{Conclusion, Results, text::line};
use urcts_target::Revision;

use self::cases::Order;
use super::{coverage, summary};

/// One module of JavaScript. A part may use any other, but only `main.js` runs on loading.
const SCRIPT: &str = concat!(
    include_str!("script/data.js"),
    include_str!("script/address.js"),
    include_str!("script/elements.js"),
    include_str!("script/search.js"),
    include_str!("script/header.js"),
    include_str!("script/findings.js"),
    include_str!("script/plan.js"),
    include_str!("script/cases.js"),
    include_str!("script/coverage.js"),
    include_str!("script/main.js"),
);

/// Texts by name.
type Facts = Vec<(&'static str, String)>;

#[derive(Serialize)]
struct Page {
    title: String,
    conclusion: String,
    good: bool,
    choice: header::Choice,
    facts: Facts,
    strict: bool,
    columns: [&'static str; 4],
    obstacles: Vec<String>,
    notes: Vec<String>,
    targets: Vec<devices::Device>,
    cases: Vec<cases::Row>,
    findings: Vec<findings::Row>,
    /// The cases that fail the run, and are in no finding.
    departures: Vec<usize>,
}

#[derive(Serialize)]
struct Badge {
    label: String,
    tone: Tone,
}

/// A colour of `page.css`.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum Tone {
    Pass,
    Fail,
    Crash,
    Unchecked,
    Skip,
}

impl Tone {
    fn badge(self, label: impl Into<String>) -> Badge {
        Badge { label: label.into(), tone: self }
    }
}

/// Without the `revision`, the page has no coverage.
pub fn render(results: &Results, revision: Option<&Revision>) -> String {
    let order = Order::new(results);
    let library = results.targets.first().map_or("", |target| &target.library);
    let departures = results.cases.iter().filter(|it| it.fails() && !results.is_in_a_finding(it));
    let page = Page {
        title: line(library.rsplit('/').next().unwrap_or_default()),
        conclusion: summary::conclusion(results),
        good: results.conclusion() == Conclusion::Passed,
        choice: header::choice(results),
        facts: header::facts(results),
        strict: results.strict,
        columns: coverage::COLUMNS,
        notes: results.notes.iter().map(|note| printed(note)).collect(),
        obstacles: results.obstacles.iter().map(|why| line(why)).collect(),
        targets: devices::all(results, revision, &order),
        cases: order.rows(results),
        findings: findings::rows(results, &order),
        departures: order.indices(departures),
    };
    // Without `<`, no text can end the element that holds it.
    let data = serde_json::to_string(&page).expect("a page is plain data").replace('<', "\\u003c");
    format!(
        include_str!("page.html"),
        style = include_str!("page.css"),
        script = SCRIPT,
        // It may quote what the target has said.
        conclusion = page.conclusion.replace('&', "&amp;").replace('<', "&lt;"),
        data = data,
    )
}

/// Those of `facts` that have a value.
fn given(facts: impl IntoIterator<Item = (&'static str, String)>) -> Facts {
    let given = facts.into_iter().filter(|(_, value)| !value.is_empty());
    given.map(|(name, value)| (name, line(&value))).collect()
}

/// What a program has printed. Line breaks and tabs stay, and other control characters are escaped.
fn printed(text: &str) -> String {
    let row = |row: &str| row.split('\t').map(line).collect::<Vec<_>>().join("\t");
    text.lines().map(row).collect::<Vec<_>>().join("\n")
}
