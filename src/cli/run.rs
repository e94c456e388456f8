//! `urcts run`.

use std::{num::NonZeroUsize, path::PathBuf, thread};

use super::{Exit, Result, cases, note, print, target};
use crate::{
    expectations::{Expectations, Policy},
    filter::Filter,
    outcome::Status,
    report::{Results, destination::Destination, json, progress::Progress, summary, text},
    runner::{self, Plan},
    suites,
    target::{Extent, Library, Revision, Selection},
};

/// Each worker starts its own copy of the driver, so more than this rarely helps.
const MOST_DEFAULT_JOBS: usize = 8;

#[derive(clap::Args)]
pub struct Args {
    /// Path prefixes or globs, such as api/device or '*/info.USM_*' [default: every case]
    #[arg(value_name = "FILTER")]
    filters: Vec<Filter>,
    #[command(flatten)]
    target: target::Args,
    /// Fail on rules that the target leaves unchecked; parameter validation implies this
    #[arg(long)]
    strict: bool,
    /// Worker processes at once [default: the number of processors, up to 8]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Chooses the random cases' numbers, which depend only on this and on each case's ID
    #[arg(long, value_name = "N", default_value_t = Selection::DEFAULT_SEED)]
    seed: u64,
    #[command(flatten)]
    extent: Extent,
    /// A file of known results, which then do not fail the run; may be repeated
    #[arg(long, value_name = "FILE")]
    expect: Vec<PathBuf>,
    /// Write every result to this file
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Show every case that did not pass, in full
    #[arg(long, short)]
    verbose: bool,
    /// Print each case's calls, with their arguments and results
    #[arg(long)]
    trace: bool,
}

pub(super) fn jobs(asked: Option<NonZeroUsize>) -> usize {
    let processors =
        || thread::available_parallelism().map_or(1, |n| n.get().min(MOST_DEFAULT_JOBS));
    asked.map_or_else(processors, NonZeroUsize::get)
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let mut launcher = args.target.launcher()?;
    let expectations = Expectations::read(&args.expect)?;
    let json_file = args.json.as_deref().map(Destination::new).transpose()?;
    let library = args.target.library().unwrap_or_else(|| Library::BuiltIn("host".to_owned()));
    let policy = Policy { strict: args.strict || library.validates(), skips_must_be_listed: false };
    launcher.strict = policy.strict;
    let selection =
        Selection { seed: args.seed, extent: args.extent, ..args.target.selection(library) };

    let discovery = runner::discover(&launcher, &selection)?;
    let targets: Vec<_> =
        args.target.choose(discovery.targets)?.into_iter().map(|(_, target)| target).collect();
    let revision = Revision::find(&targets[0].abi)?;
    let cases = cases::select(&revision, &args.filters)?;
    let all = suites::catalogue(&revision.api);
    for idle in expectations.filters().filter(|filter| !all.iter().any(|c| filter.matches(&c.id))) {
        note(&format!("warning: the expectations name `{}`, which matches no case", idle.text()));
    }
    discovery
        .obstacles
        .iter()
        .for_each(|why| note(&format!("warning: not tested: {}", text::line(why))));

    let strict = if policy.strict { ", strict" } else { "" };
    let heading = format!(
        "{}: ABI {}, {}{strict}",
        selection.library,
        revision.name,
        text::counted(cases.len(), "case")
    );
    let devices: String =
        targets.iter().enumerate().map(|(n, t)| format!("  {}\n", summary::target(n, t))).collect();
    print(&format!("{}\n{devices}\n", text::line(&heading)))?;

    let jobs = jobs(args.jobs);
    let mut progress = Progress::new(targets.len() * cases.len());
    if args.trace {
        progress.hide();
    }
    launcher.advances = Some(progress.listener());
    let mut tracing = super::tracing::Tracing::new(args.trace, &targets)?;
    let selection = Selection { trace: tracing.destination(), ..selection };
    let plan =
        Plan { launcher: &launcher, selection: &selection, targets: &targets, cases: &cases, jobs };
    let mut results = Results::new(&targets, &expectations, policy, plan.total());
    let ended = plan.run(|event| progress.show(results.add(tracing.show(event))));
    drop(progress);
    let traced = tracing.finish();

    // Whatever else goes wrong, the results so far reach every place that can take them.
    let saved = json_file
        .map(|file| file.write(&json::render(&results, args.seed, args.extent)))
        .transpose();
    print(&summary::render(&results, args.verbose))?;
    saved?;
    ended?;
    traced?;
    Ok(if results.rows().any(|row| row.judgement.fails()) {
        Exit::Failure
    } else if results.count(Status::Skip) == results.total {
        Exit::NothingJudged
    } else {
        Exit::Success
    })
}
