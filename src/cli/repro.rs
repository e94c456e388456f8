//! `urcts repro`.

use std::{path::PathBuf, slice};

use urcts_formats::{filter::Filter, text};
use urcts_runner::{Launcher, Session};
use urcts_suites::Case;
use urcts_target::{
    Description, Selection,
    outcome::{Outcome, Status},
    trace::{Entry, Trace},
};

use super::{Exit, Result, cases, note, print, target};
use crate::{report::destination::Destination, repro::Reproduced};

#[derive(clap::Args)]
pub struct Args {
    /// A case's ID, or a filter that matches only one
    id: Filter,
    #[command(flatten)]
    target: target::Args,
    /// The seed of the run in which the case failed
    #[arg(long, value_name = "N", default_value_t = Selection::DEFAULT_SEED)]
    seed: u64,
    #[command(flatten)]
    effort: super::effort::Args,
    /// Write the program to this file [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
}

/// One traced run of the case.
struct Attempt {
    number: usize,
    target: Description,
    outcome: Outcome,
    entries: Vec<Entry>,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let launcher = args.target.launcher()?;
    let file = args.out.as_deref().map(Destination::new).transpose()?;
    let selection =
        Selection { seed: args.seed, effort: args.effort.into(), ..args.target.selection()? };
    let targets = args.target.choose(target::discover(&launcher, &selection)?.0.targets)?;
    let revision = selection.revision(&targets[0].1.abi)?;
    let case = only(cases::select(&revision, slice::from_ref(&args.id))?, &args.id)?;

    // The first device on which the case goes wrong, or else the first on which it passes.
    let rank = |attempt: &Attempt| match attempt.outcome.status {
        _ if attempt.outcome.is_plain_skip() => 0,
        Status::Pass => 1,
        _ => 2,
    };
    let mut best: Option<Attempt> = None;
    for (number, target) in targets {
        if best.as_ref().is_none_or(|best| rank(best) < 2) {
            let next = attempt(&launcher, &selection, &case, number, target)?;
            best = best.filter(|best| rank(best) >= rank(&next)).or(Some(next));
        }
    }
    let Attempt { number, target, outcome, entries } = best.expect("there is a device");
    let (id, device) = (&case.id, urcts_runner::record::describe(number, &target));
    if outcome.is_plain_skip() || outcome.cause.gap.is_some() {
        return Err(text::line(&format!("{id} is a skip on {device}: {}", outcome.message)).into());
    }

    let (api, timeout) = (revision.api, launcher.timeout);
    let subject =
        Reproduced { id, outcome: &outcome, selection: &selection, target: &target, api, timeout };
    let program = subject.program(entries);
    match file {
        Some(file) => file.write(&program.source)?,
        None => print(&program.source)?,
    }
    note(&text::line(&match outcome.status {
        Status::Pass => format!("warning: {id} passes on {device}, so the program shows no fault"),
        status => format!("{id} on {device}: {status}: {}", outcome.message),
    }));
    for caveat in program.caveats {
        note(&format!("warning: the program is not all that the case does: {caveat}"));
    }
    Ok(Exit::Success)
}

/// An ID may also be the start of others.
fn only(mut cases: Vec<Case>, filter: &Filter) -> Result<Case> {
    let exact = cases.iter().position(|case| case.id == filter.text());
    match exact.or((cases.len() == 1).then_some(0)) {
        Some(index) => Ok(cases.swap_remove(index)),
        None => {
            let (text, count, first) = (filter.text(), cases.len(), &cases[0].id);
            Err(format!("`{text}` matches {count} cases; name one, such as {first}").into())
        }
    }
}

fn attempt(
    launcher: &Launcher,
    selection: &Selection,
    case: &Case,
    number: usize,
    target: Description,
) -> Result<Attempt> {
    let mut trace = Trace::new(true)?;
    let selection = &Selection { trace: Some(trace.destination()), ..selection.clone() };
    let outcome = Session::new(launcher, selection, &target, 1).isolate(case)?.outcome;
    Ok(Attempt { number, target, outcome, entries: trace.read()? })
}
