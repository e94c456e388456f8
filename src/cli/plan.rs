//! `urcts run --plan`: reads the file, and narrows the run to what its rows ask for.

use std::path::Path;

use urcts_formats::{Results, Target, plan::Plan};
use urcts_suites::Case;

use super::Result;
use crate::report::rows;

/// Drops those of `cases` that the plan wants on none of `targets`.
pub(super) fn narrow(
    path: &Path,
    every_id: &[&str],
    targets: &[Target],
    cases: &mut Vec<Case>,
) -> Result<Plan> {
    let name = path.display().to_string();
    let bytes = urcts_text::read(path, Plan::MOST_BYTES)
        .map_err(|error| format!("cannot read {name}: {error}"))?;
    let plan = Plan::read(&name, &bytes, every_id).map_err(|error| format!("{name}: {error}"))?;
    cases.retain(|case| targets.iter().any(|target| plan.wants(target, &case.id)));
    if cases.is_empty() {
        let (plan, targets) = (Some(plan), targets.to_vec());
        let mut idle = Results { plan, targets, ..Results::default() };
        idle.judge_rows();
        let rows = urcts_text::abridged(rows::render(&idle).trim_end());
        return Err(format!("the plan leaves no case to run{rows}").into());
    }
    Ok(plan)
}
