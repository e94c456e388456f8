//! `urcts coverage`.

use std::num::NonZeroUsize;

use urcts_formats::{Conclusion, Expectations, text};
use urcts_runner::{
    Batch, Schedule, Sharing,
    record::{self, Recorder},
};

use super::{Exit, Result, cases, print, run::jobs, target};
use crate::report::{coverage, progress::Progress, summary};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    target: target::Args,
    /// Cases to run at once [default: one more than there are processors, up to 8]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

/// Runs the cases under `api`. It counts and does not judge, so a failed case is no failure here.
pub(super) fn run(args: Args) -> Result<Exit> {
    let launcher = args.target.launcher()?;
    let selection = args.target.selection()?;
    let (found, worker) = target::discover(&launcher, &selection)?;
    let (numbers, targets): (Vec<_>, Vec<_>) =
        args.target.choose(found.targets)?.into_iter().unzip();
    let revision = selection.revision(&targets[0].abi)?;
    let cases = cases::select(&revision, &["api".parse()?])?;

    let batch = Batch::new(&launcher, &selection, &targets, &cases, jobs(args.jobs));
    let none = Expectations::default();
    let mut recorder =
        Recorder::new(record::heading(record::start(), &selection, &targets), &batch, &none);
    let mut progress = Progress::new(batch.total());
    batch.run(Sharing::Shared(Box::new(worker)), Schedule::ONCE, &mut |event| {
        progress.show(event.repetition, recorder.add(event))
    })?;
    let results = recorder.finish();
    drop(progress);

    print(&format!("{}\n", text::line(&format!("{}: ABI {}", selection.library, revision.name))))?;
    for (index, (number, target)) in numbers.into_iter().zip(&targets).enumerate() {
        let report = coverage::render(&coverage::classes(revision.api, &cases, &results, index));
        print(&format!("\n{}\n\n{report}", urcts_runner::record::describe(number, target)))?;
    }
    Ok(match results.conclusion() {
        Conclusion::Broken => return Err(summary::conclusion(&results).into()),
        Conclusion::NothingJudged => Exit::NoVerdict,
        _ => Exit::Success,
    })
}
