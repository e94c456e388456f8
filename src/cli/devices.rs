//! `urcts devices`.

use urcts_formats::text;
use urcts_runner::{self as runner, Launcher};
use urcts_target::Library;

use super::{Exit, Result, print, target::Args};
use crate::built_in::BUILT_IN;

pub(super) fn run(args: Args) -> Result<Exit> {
    let launcher = args.launcher()?;
    if let Some(library) = args.library() {
        print(&describe(&args, &launcher, library)?)?;
        return Ok(Exit::Success);
    }
    let mut exit = Exit::NoVerdict;
    for adapter in BUILT_IN {
        match describe(&args, &launcher, Library::BuiltIn(adapter.name.to_owned())) {
            Ok(devices) => {
                exit = Exit::Success;
                print(&devices)?;
            }
            Err(error) if matches!(error.downcast_ref(), Some(runner::Error::Interrupted)) => {
                return Err(error);
            }
            Err(error) => {
                print(&format!("{}: {}\n", adapter.name, text::lines(&error.to_string())))?
            }
        }
    }
    Ok(exit)
}

fn describe(args: &Args, launcher: &Launcher, library: Library) -> Result<String> {
    let (discovery, _) = runner::discover(launcher, &args.selection_of(library)?)?;
    let first = &discovery.targets[0];
    let mut lines = vec![text::line(&format!("{}: ABI {}", first.library, first.abi))];
    lines.extend(
        args.choose(discovery.targets)?
            .iter()
            .map(|(n, target)| urcts_runner::record::describe(*n, target)),
    );
    lines.extend(discovery.obstacles.iter().map(|why| text::line(why)));
    Ok(lines.join("\n  ") + "\n")
}
