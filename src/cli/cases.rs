//! `urcts list`, and the cases that other commands take.

use urcts_formats::{
    filter::{self, Filter, Index},
    text,
};
use urcts_suites::{self as suites, Case};
use urcts_target::Revision;

use super::{Exit, Result, note, print};

#[derive(clap::Args)]
pub struct Choice {
    /// Path prefixes or globs, such as api/device or '*/info.USM_*' [default: every case]
    #[arg(value_name = "FILTER")]
    pub filters: Vec<Filter>,
    /// Leave out the cases that this matches; may be repeated
    #[arg(long = "exclude", value_name = "FILTER")]
    pub excluded: Vec<Filter>,
}

impl Choice {
    /// The chosen ones of [`all`] the cases.
    pub(super) fn of(&self, cases: Vec<Case>) -> Result<Vec<Case>> {
        let excluded = index(&cases, &self.excluded)?;
        let mut cases = narrow(cases, &self.filters)?;
        cases.retain(|case| excluded.matching(&case.id).is_empty());
        if cases.is_empty() {
            return Err("--exclude leaves no case".into());
        }
        Ok(cases)
    }
}

#[derive(clap::Args)]
pub struct List {
    #[command(flatten)]
    choice: Choice,
    /// Add the cases of this revision's own rules and queries
    #[arg(long, value_name = "NAME|PATH", default_value = "main")]
    abi: String,
}

/// The cases that match any of `filters`, each of which must match something.
pub(super) fn select(revision: &Revision, filters: &[Filter]) -> Result<Vec<Case>> {
    narrow(all(revision), filters)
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

/// As [`select`], from [`all`] the cases.
fn narrow(mut cases: Vec<Case>, filters: &[Filter]) -> Result<Vec<Case>> {
    let index = index(&cases, filters)?;
    cases.retain(|case| filters.is_empty() || !index.matching(&case.id).is_empty());
    Ok(cases)
}

/// An error if one of `filters` matches none of `cases`.
fn index(cases: &[Case], filters: &[Filter]) -> Result<Index<()>> {
    let ids: Vec<_> = cases.iter().map(|case| case.id.as_str()).collect();
    if let Some(idle) = filter::idle(filters.iter(), &ids).first() {
        let text = idle.text();
        let inside = !text.is_empty() && cases.iter().any(|case| case.id.contains(text));
        let advice = if inside {
            format!("try '*{text}*'")
        } else {
            "`urcts list` shows them all".to_owned()
        };
        return Err(format!("no case matches the filter `{text}`; {advice}").into());
    }
    Ok(Index::new(filters.iter().map(|filter| (filter, ()))))
}

pub(super) fn list(args: List) -> Result<Exit> {
    let cases = args.choice.of(all(&Revision::find(&args.abi)?))?;
    print(&cases.iter().map(|case| format!("{}\n", case.id)).collect::<String>())?;
    Ok(Exit::Success)
}
