//! `urcts list`, and the cases that other commands take.

use urcts_formats::{filter::Filter, text};
use urcts_suites::{self as suites, Case};
use urcts_target::Revision;

use super::{
    Exit, Result,
    choice::{self, Filters},
    note, print,
};

#[derive(clap::Args)]
pub struct List {
    #[command(flatten)]
    choice: choice::Args,
    /// Add the cases of this revision's own rules and queries
    #[arg(long, value_name = "NAME|PATH", default_value = "main")]
    abi: String,
}

/// The cases that match any of `filters`, each of which must match something.
pub(super) fn select(revision: &Revision, filters: &[Filter]) -> Result<Vec<Case>> {
    let mut cases = all(revision);
    let index = Filters::new(filters).index(&cases)?;
    cases.retain(|case| !index.matching(&case.id).is_empty());
    Ok(cases)
}

/// One line for all the mistakes in a spec folder that its reader has passed over.
pub(super) fn mention_slips(Revision { name, warnings, .. }: &Revision) {
    if !warnings.0.is_empty() {
        let slips = text::counted(warnings.0.len(), "typing mistake");
        note(&text::line(&format!("warning: the spec has {slips}; see `urcts spec check {name}`")));
    }
}

pub(super) fn all(revision: &Revision) -> Vec<Case> {
    mention_slips(revision);
    suites::catalogue(revision.api)
}

pub(super) fn list(args: List) -> Result<Exit> {
    let cases = args.choice.read()?.of(all(&Revision::find(&args.abi)?))?;
    print(&cases.iter().map(|case| format!("{}\n", case.id)).collect::<String>())?;
    Ok(Exit::Success)
}
