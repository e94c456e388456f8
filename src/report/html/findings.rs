//! The page's row for each finding.

use serde::Serialize;
use urcts_formats::{Finding, Harm, Results, command, text::line};

use super::{
    Badge, Facts, Tone,
    cases::{self, Order},
};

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
        harm: harm(finding.harm()),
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

fn harm(harm: Option<Harm>) -> Badge {
    match harm {
        Some(Harm::Crash) => Tone::Crash.badge("crash or hang"),
        Some(Harm::Memory) => Tone::Crash.badge("memory"),
        Some(Harm::WrongData) => Tone::Fail.badge("wrong data"),
        Some(Harm::WrongAnswer) => Tone::Fail.badge("wrong answer"),
        Some(Harm::WrongCode) => Tone::Unchecked.badge("wrong code"),
        None => Tone::Fail.badge("failure"),
    }
}
