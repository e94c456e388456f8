//! `urcts run`.

use std::{
    fs,
    num::NonZeroUsize,
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
    thread,
};

use urcts_formats::{
    Results,
    shard::{self, Part, Shard},
    text,
};
use urcts_runner::{
    self as runner, Batch, FailureLimit, Finished, Schedule, Sharing,
    record::{self, Recorder},
    rerun,
};
use urcts_suites::Case;
use urcts_target::{Library, Selection};

use super::{
    Exit, Result, cases, checkpoint, choice,
    outputs::{self, Outputs},
    print, target,
};
use crate::report::{logs::Logs, progress::Progress, summary};

/// Each worker starts its own copy of the driver, so more than this rarely helps.
const MOST_DEFAULT_JOBS: usize = 8;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    choice: choice::Args,
    /// Run the rows of a Khronos test plan or of your own, and report by row; filters narrow it
    #[arg(long, value_name = "CSV")]
    plan: Option<PathBuf>,
    #[command(flatten)]
    target: target::Args,
    /// Fail on unchecked rules, as parameter validation also does, and on every failed inference
    #[arg(long)]
    strict: bool,
    /// Cases to run at once; with 1, only a case of IPC starts a second process [default: one more than there are processors, up to 8]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Run every case in a process of its own: slow, and the reference for the default
    #[arg(long)]
    isolate: bool,
    /// Chooses the random cases' numbers, which depend only on this and on each case's ID
    #[arg(long, value_name = "N", default_value_t = Selection::DEFAULT_SEED)]
    seed: u64,
    #[command(flatten)]
    effort: super::effort::Args,
    /// Run only the I-th of N equal shares of the cases, for `urcts merge` to put together
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Start no more cases once N have failed
    #[arg(long, value_name = "N", conflicts_with = "update_expect")]
    max_fail: Option<NonZeroUsize>,
    /// Run each case N times, in new workers each time, and report its worst result
    #[arg(long, value_name = "N", default_value = "1")]
    repeat: NonZeroUsize,
    /// Try what fails the run up to N more times, to tell flakes [default: 2 with --expect, or 0]
    #[arg(long, value_name = "N")]
    reruns: Option<usize>,
    #[command(flatten)]
    outputs: outputs::Args,
    /// Keep all that the target prints here, in a file for each case that does not pass
    #[arg(long, value_name = "DIR")]
    logs: Option<PathBuf>,
    /// Print each case's calls, with their arguments and results
    #[arg(long)]
    trace: bool,
}

pub(super) fn jobs(asked: Option<NonZeroUsize>) -> usize {
    // Many cases wait for their device, and leave a processor idle meanwhile.
    let processors = thread::available_parallelism().map_or(1, NonZeroUsize::get);
    asked.map_or((processors + 1).min(MOST_DEFAULT_JOBS), NonZeroUsize::get)
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let start = Results {
        filters: args.choice.filters.clone(),
        excluded: args.choice.excluded.clone(),
        strict_inferences: args.strict,
        target_options: args.target.other_options(),
        repeat: Some(args.repeat.get()).filter(|&times| times > 1),
        ..record::start()
    };
    let inputs: Vec<_> = args.choice.files().chain(&args.plan).cloned().collect();
    args.outputs.produce(&start, &inputs, |outputs| judge(&args, start.clone(), outputs))
}

fn judge(args: &Args, start: Results, outputs: Outputs<'_>) -> Result<Exit> {
    let choice = args.choice.read()?;
    let mut launcher = args.target.launcher()?;
    let selection =
        Selection { seed: args.seed, effort: args.effort.into(), ..args.target.selection()? };
    let mut logs = Logs::new(args.logs.as_deref())?;
    launcher.keeps_logs = args.logs.is_some();

    let (discovery, worker) = target::discover(&launcher, &selection)?;
    let shared = Some(Box::new(worker)).filter(|_| !args.isolate);
    let sharing = shared.map_or(Sharing::Isolated, Sharing::Shared);
    let devices: Vec<_> = discovery.targets.iter().map(record::names).collect();
    let targets: Vec<_> =
        args.target.choose(discovery.targets)?.into_iter().map(|(_, target)| target).collect();
    let revision = selection.revision(&targets[0].abi)?;
    let catalogue = cases::all(&revision);
    let every_id: Vec<_> = catalogue.iter().map(|case| case.id.clone()).collect();
    let every_id: Vec<_> = every_id.iter().map(String::as_str).collect();
    let mut heading = Results {
        strict: args.strict || selection.library.validates(),
        device: args.target.device.clone(),
        available: Some(every_id.len()),
        expectations: outputs.expectation_names(),
        unlisted: if args.target.device.is_none() { discovery.unlisted } else { Vec::new() },
        obstacles: discovery.obstacles,
        ..record::heading(start, &selection, &targets)
    };
    let mut cases = choice.for_run(catalogue, &mut heading)?;
    let names: Vec<_> = targets.iter().map(record::names).collect();
    let narrow = |path| super::plan::narrow(path, &every_id, &names, &mut cases);
    heading.plan = args.plan.as_deref().map(narrow).transpose()?;
    heading.shard =
        args.shard.map(|shard| keep_share(shard, &selection, &mut cases)).transpose()?;
    outputs.warn(&every_id);
    outputs.require_a_record(&names, args.target.device.as_deref())?;

    let mut progress =
        Progress::new((targets.len() * cases.len()).saturating_mul(args.repeat.get()));
    if args.trace {
        progress.hide();
    }
    launcher.progress_listener = Some(progress.listener());
    let mut tracing = super::tracing::Tracing::new(args.trace, &targets)?;
    let selection = Selection { trace: tracing.destination(), ..selection };
    let batch = Batch::new(&launcher, &selection, &targets, &cases, jobs(args.jobs));
    let recorder = Recorder::new(heading.clone(), &batch, &outputs.expectations);
    print(&summary::heading(&heading, cases.len()))?;
    let excuse = |target: usize, case: &Case| {
        let wanted = heading.plan.as_ref().is_none_or(|plan| plan.wants(&names[target], &case.id));
        (!wanted).then_some("the plan has it only for another type of device")
    };
    let expectations = &outputs.expectations;
    let fails = |target, finished: &Finished<'_>| {
        record::judged(&heading, expectations, target, finished.clone()).fails()
    };
    let limit = args.max_fail.map(|most| FailureLimit::new(most.get(), &fails));
    let schedule =
        Schedule { excuse: &excuse, repetitions: args.repeat.get(), limit: limit.as_ref() };
    // With whether the report files lack any of its results.
    let recorded = Mutex::new((recorder, false));
    let recorded_now = || recorded.lock().unwrap_or_else(PoisonError::into_inner);
    let news = || {
        let (recorder, is_new) = &mut *recorded_now();
        std::mem::take(is_new).then(|| recorder.so_far())
    };
    let mut ended = checkpoint::during(outputs.reports, &revision, &news, || {
        batch.run(sharing, schedule, &mut |event| {
            logs.keep(&event);
            let (recorder, is_new) = &mut *recorded_now();
            progress.show(event.repetition, recorder.add(tracing.show(event)));
            *is_new = true;
        })
    });
    let mut results = recorded.into_inner().unwrap_or_else(PoisonError::into_inner).0.finish();

    let reruns = args.reruns.unwrap_or(if outputs.has_expectations() { rerun::DEFAULT } else { 0 });
    let is_due = if outputs.updates() { rerun::is_due_for_an_update } else { rerun::is_due };
    if ended.is_ok() && reruns > 0 && results.count(is_due) > 0 {
        // The last write reports what is wrong with a file.
        let _ = outputs.reports.write_unfinished(&results, Some(&revision));
        progress.extend(results.count(is_due));
        ended = rerun::all(&batch, &mut results, reruns, is_due, |case| progress.show_rerun(case));
        outputs.expectations.judge_all(&mut results);
    }
    results.notes = batch.take_notes();
    drop(progress);
    let traced = tracing.finish();
    if let Err(error) = &ended {
        results.complete = false;
        results.error = (!matches!(error, runner::Error::Interrupted)).then(|| error.to_string());
    } else if limit.is_some_and(|limit| limit.has_stopped_the_run()) {
        (results.complete, results.stopped_after) = (false, args.max_fail.map(NonZeroUsize::get));
    }

    let exit = outputs.finish(results, Some(&revision), &devices)?;
    ended?;
    traced?;
    logs.error.map_or(Ok(()), Err)?;
    Ok(exit)
}

/// Drops the cases of the other shards.
fn keep_share(shard: Shard, selection: &Selection, cases: &mut Vec<Case>) -> Result<Part> {
    if shard.count() > cases.len() {
        let cases = text::counted(cases.len(), "case");
        return Err(format!("{cases} cannot fill {} shards", shard.count()).into());
    }
    let library = match &selection.library {
        Library::BuiltIn(name) => name.clone(),
        Library::Adapter(path) | Library::Loader { path, .. } => {
            let unreadable = |error| format!("cannot read {}: {error}", Path::new(path).display());
            shard::digest(&fs::read(path).map_err(unreadable)?)
        }
    };
    let ids: Vec<_> = cases.iter().map(|case| case.id.clone()).collect();
    let ids = || ids.iter().map(String::as_str);
    let own = shard.choose(selection.seed, ids());
    cases.retain(|case| own.contains(case.id.as_str()));
    Ok(Part { number: shard, cases: shard::digest_of_cases(ids()), library })
}
