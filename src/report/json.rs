//! The result file. These types are the format, and change only with its version.

use serde::Serialize;

use super::{Results, Row};
use crate::{
    expectations::Judgement,
    outcome::{Accuracy, Status},
    target::{Description, Extent},
};

#[derive(Serialize)]
struct File<'a> {
    format: u32,
    urcts: &'static str,
    strict: bool,
    seed: u64,
    #[serde(flatten)]
    extent: Extent,
    complete: bool,
    targets: Vec<Target<'a>>,
    cases: Vec<Case<'a>>,
}

#[derive(Serialize)]
struct Target<'a> {
    library: &'a str,
    layers: &'a [String],
    abi: &'a str,
    backend: &'a str,
    platform: &'a str,
    device: &'a str,
    driver: &'a str,
}

#[derive(Serialize)]
struct Case<'a> {
    id: &'a str,
    target: usize,
    status: Status,
    function: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    condition: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    call: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    expected: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    actual: Option<&'a str>,
    message: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    known: Option<&'a str>,
    #[serde(skip_serializing_if = "str::is_empty")]
    output: &'a str,
    #[serde(flatten)]
    accuracy: Option<&'a Accuracy>,
    seconds: f64,
}

pub fn render(results: &Results<'_>, seed: u64, extent: Extent) -> String {
    let file = File {
        format: 1,
        urcts: env!("CARGO_PKG_VERSION"),
        strict: results.policy.strict,
        seed,
        extent,
        complete: results.is_complete(),
        targets: results.targets.iter().map(target).collect(),
        cases: results.rows().map(case).collect(),
    };
    serde_json::to_string_pretty(&file).expect("results are plain data") + "\n"
}

fn target(description: &Description) -> Target<'_> {
    let Description { library, layers, abi, backend, platform, device, driver, .. } = description;
    Target { library, layers, abi, backend, platform, device, driver }
}

fn case<'a>(row: &'a Row<'_>) -> Case<'a> {
    let (case, outcome) = (row.finished.case, &row.finished.outcome);
    Case {
        id: &case.id,
        target: row.target,
        status: outcome.status,
        function: &case.function,
        condition: case.rule().map(|rule| rule.text.as_str()),
        call: outcome.call.as_deref(),
        expected: outcome
            .expected
            .clone()
            .or_else(|| Some(format!("UR_RESULT_{}", case.rule()?.code))),
        actual: outcome.actual.as_deref(),
        message: &outcome.message,
        known: match &row.judgement {
            Judgement::Expected(reason) => Some(reason),
            _ => None,
        },
        output: &row.finished.output,
        accuracy: outcome.accuracy.as_ref(),
        seconds: row.finished.time.as_micros() as f64 / 1e6,
    }
}
