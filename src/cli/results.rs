//! `urcts merge` and `urcts compare`: the commands on result files.

use std::path::{Path, PathBuf};

use urcts_formats::{Results, compare, filter::Filter, shard};
use urcts_runner::record;
use urcts_target::Revision;

use super::{Exit, Result, note, outputs, print};
use crate::report::{comparison, style, summary};

#[derive(clap::Args)]
pub struct Merge {
    /// The --json file of each shard, or that of one whole run
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    outputs: outputs::Args,
}

#[derive(clap::Args)]
pub struct Compare {
    /// The --json file of the earlier run
    a: PathBuf,
    /// That of the later run
    b: PathBuf,
    /// Path prefixes or globs [default: every case]
    #[arg(value_name = "FILTER")]
    filters: Vec<Filter>,
    /// Name every case that differs
    #[arg(long, short)]
    verbose: bool,
}

pub(super) fn read(path: &Path) -> Result<(String, Results)> {
    let name = path.display().to_string();
    let bytes = urcts_text::read(path, Results::MOST_BYTES)
        .map_err(|error| format!("cannot read {name}: {error}"))?;
    let results = Results::read(&bytes).map_err(|error| format!("{name}: {error}"))?;
    match &results.error {
        Some(why) if results.targets.is_empty() => {
            Err(format!("{name} has no results: {}", urcts_text::abridged(why)).into())
        }
        _ => Ok((name, results)),
    }
}

pub(super) fn merge(args: Merge) -> Result<Exit> {
    args.outputs.produce(&record::start(), &args.files, |outputs| merge_into(&args.files, outputs))
}

fn merge_into(files: &[PathBuf], outputs: outputs::Outputs<'_>) -> Result<Exit> {
    let results = shard::merge(files.iter().map(|path| read(path)).collect::<Result<_>>()?)?;
    // A profile file or a spec folder may be on the machines that ran the shards and not here.
    let revision = Revision::find(&results.targets[0].abi)
        .inspect_err(|error| note(&format!("warning: coverage cannot be counted: {error}")))
        .ok();
    let targets = results.targets.clone();
    if let Some(revision) = revision.as_ref().filter(|_| outputs.has_expectations()) {
        let catalogue = urcts_suites::catalogue(revision.api);
        outputs.warn(&Vec::from_iter(catalogue.iter().map(|case| case.id.as_str())));
    }
    outputs.require_a_record(&targets, results.device.as_deref())?;
    print(&summary::heading(&results, results.cases.len() / targets.len()))?;
    outputs.finish(results, revision.as_ref(), &targets)
}

pub(super) fn compare(args: Compare) -> Result<Exit> {
    let ((a, before), (b, after)) = (read(&args.a)?, read(&args.b)?);
    let cases = || before.cases.iter().chain(&after.cases);
    if let Some(idle) = args.filters.iter().find(|it| !cases().any(|case| it.matches(&case.id))) {
        return Err(format!("neither run has a case that matches `{}`", idle.text()).into());
    }
    let chosen = |id: &str| args.filters.is_empty() || args.filters.iter().any(|it| it.matches(id));
    let found = compare::compare([&before, &after], chosen);
    if found.common == 0 {
        return Err(format!("{a} and {b} have no case in common").into());
    }
    let text = comparison::render(&[a, b], [&before, &after], &found, args.verbose);
    print(&style::for_stdout(&text))?;
    let regresses = found.changes.iter().any(|change| change.kind.is_regression());
    Ok(if regresses { Exit::Failure } else { Exit::Success })
}
