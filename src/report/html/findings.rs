//! The page's row for each finding.

use serde::Serialize;
use urcts_formats::{Finding, Harm, Results, command, text::line};

use super::{
    Badge, Facts, Tone,
    cases::{self, Order},
};
use crate::report::findings::label;

#[derive(Serialize)]
pub struct Row {
    harm: Badge,
    tags: Vec<String>,
    fails: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    function: Option<String>,
    fault: String,
    messages: Vec<(String, usize)>,
    commands: Facts,
    cases: Vec<usize>,
    blocked: Vec<usize>,
}

pub fn rows(results: &Results, order: &Order<'_>) -> Vec<Row> {
    let row = |finding: &Finding<'_>| Row {
        harm: harm(finding),
        tags: cases::tags(results, finding.example()),
        fails: finding.fails(),
        function: finding.key.function.as_deref().map(line),
        fault: line(&finding.fault()),
        messages: finding.messages().into_iter().map(|(text, count)| (line(text), count)).collect(),
        commands: vec![
            ("rerun", command::rerun(results, finding.example())),
            ("repro", command::repro(results, finding.example())),
        ],
        cases: order.indices(finding.cases()),
        blocked: order.indices(finding.blocked()),
    };
    results.findings().iter().map(row).collect()
}

fn harm(finding: &Finding<'_>) -> Badge {
    let tone = match finding.harm() {
        Some(Harm::Crash | Harm::Memory) => Tone::Crash,
        Some(Harm::WrongCode) => Tone::Unchecked,
        _ => Tone::Fail,
    };
    tone.badge(label(finding))
}
