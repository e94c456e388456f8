//! The report of a plan, row by row.

use std::collections::BTreeMap;

use urcts_formats::{
    Case, Results, Skip, Status, Target, describe,
    filter::Filter,
    plan::{Counterpart, Depth, Plan, Row, RowResult, Standing},
    text::{counted, line},
};

/// A longer name pushes only its own line out.
const WIDEST_NAME: usize = 44;

/// Nothing for a run without a plan.
pub fn render(results: &Results) -> String {
    let Some(plan) = &results.plan else { return String::new() };
    let table = |(index, target)| {
        format!("\n{}\n{}", heading(plan, index, target), table(results, plan, index))
    };
    results.targets.iter().enumerate().map(table).collect()
}

pub fn heading(plan: &Plan, index: usize, target: &Target) -> String {
    format!("{} on {}", line(&plan.file), describe::device(index, target))
}

/// Each row, and what has come of it on one target.
pub fn on(plan: &Plan, target: usize) -> impl Iterator<Item = (&Row, &RowResult)> {
    plan.rows.iter().filter_map(move |row| Some((row, row.outcomes.get(target)?)))
}

fn table(results: &Results, plan: &Plan, target: usize) -> String {
    let names = plan.rows.iter().map(|row| line(&row.name).chars().count());
    let width = names.max().unwrap_or_default().min(WIDEST_NAME);
    let (mut text, mut totals) = (String::new(), BTreeMap::<_, usize>::new());
    for (row, outcome) in on(plan, target) {
        *totals.entry(outcome.status).or_default() += 1;
        let status = match outcome.status {
            Standing::Fail => "FAIL".to_owned(),
            other => other.to_string(),
        };
        text += &format!(
            "  {status:<16}{:<width$}  {}\n",
            line(&row.name),
            remarks(results, row, outcome)
        );
    }
    let totals: Vec<_> = totals.iter().map(|(status, n)| format!("{n} {status}")).collect();
    format!("{text}{}: {}\n", counted(plan.rows.len(), "row"), totals.join(", "))
}

/// Its counts, and what its status leaves unsaid.
pub fn remarks(results: &Results, row: &Row, outcome: &RowResult) -> String {
    let count = |status| Some(format!("{} {status}", outcome.counts.get(&status)?));
    let counts = Status::ALL.into_iter().filter_map(count).collect::<Vec<_>>().join(", ");
    // A full run is level only with all of its cases, and those of OpenCL C need an OpenCL adapter.
    let lacks_cases = || {
        let is_lacking =
            |case: &&Case| matches!(case.cause.skip, Some(Skip::NotApplicable | Skip::Untested));
        results
            .cases
            .iter()
            .filter(is_lacking)
            .any(|it| it.target == outcome.target && row.has(&it.id))
    };
    let is_shallower =
        |is_full: bool| row.counterpart.depth(is_full && !lacks_cases()) == Some(Depth::Shallower);
    let shallower =
        outcome.status == Standing::Pass && is_shallower(results.depth.as_deref() == Some("full"));
    let unless = if is_shallower(true) { "" } else { " without --depth full" };
    let remarks = [
        (!counts.is_empty()).then_some(counts),
        outcome.reason.clone(),
        shallower.then(|| format!("shallower than the Khronos test{unless}")),
        (!row.ignored.is_empty()).then(|| format!("ignored `{}`", row.ignored.join(" "))),
    ];
    line(&remarks.into_iter().flatten().collect::<Vec<_>>().join("; "))
}

/// What a row stands for, by name. A value may have several lines.
pub fn definition(row: &Row) -> Vec<(&'static str, String)> {
    let filters = |all: &[Filter]| all.iter().map(|it| line(it.text())).collect::<Vec<_>>();
    let (cases, evidence) = match &row.counterpart {
        Counterpart::Cases { cases, evidence, .. } => (filters(cases), filters(evidence)),
        _ => Default::default(),
    };
    let fields = [("command", vec![line(&row.command)]), ("cases", cases), ("evidence", evidence)];
    let given = fields.into_iter().filter(|(_, lines)| !lines.is_empty());
    given.map(|(name, lines)| (name, lines.join("\n"))).collect()
}

/// The results that make a row fail.
pub fn failing<'a>(
    results: &'a Results,
    row: &Row,
    outcome: &RowResult,
) -> impl Iterator<Item = &'a Case> {
    results.cases.iter().filter(|case| {
        outcome.status == Standing::Fail
            && case.target == outcome.target
            && case.fails()
            && row.has(&case.id)
    })
}

/// The [`definition`], and then the IDs of the [`failing`] results.
pub fn fields(results: &Results, row: &Row, outcome: &RowResult) -> Vec<(&'static str, String)> {
    let ids: Vec<_> = failing(results, row, outcome).map(|case| line(&case.id)).collect();
    let failing = (!ids.is_empty()).then(|| ("failing", ids.join("\n")));
    definition(row).into_iter().chain(failing).collect()
}

/// What a verdict on the cases leaves unsaid: how many rows, on any device, have not been judged.
pub fn reservation(results: &Results) -> Option<String> {
    let open = |outcome: &RowResult| {
        matches!(outcome.status, Standing::Skip | Standing::Incomplete | Standing::NoCases)
    };
    let rows = &results.plan.as_ref()?.rows;
    let count = rows.iter().filter(|row| row.outcomes.iter().any(open)).count();
    (count > 0).then(|| format!("{} of the plan went untested", counted(count, "row")))
}
