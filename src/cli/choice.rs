//! The options that choose cases: filters, files of filters, and the failures of an earlier run.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use urcts_formats::{
    Results, failed,
    filter::{self, Filter, Index},
    text::{counted, line},
};
use urcts_suites::Case;
use urcts_text::{MIB, abridged};

use super::{Result, note, results};

/// Over ten times the size of a file that has every case's ID.
const MOST_FILTER_BYTES: usize = 4 * MIB;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Path prefixes or globs, such as api/device or '*/info.USM_*' [default: every case]
    #[arg(value_name = "FILTER")]
    pub filters: Vec<Filter>,
    /// Take more filters from this file, one a line; may be repeated
    #[arg(long, value_name = "FILE")]
    filters_from: Vec<PathBuf>,
    /// Leave out the cases that this matches; may be repeated
    #[arg(long = "exclude", value_name = "FILTER")]
    pub excluded: Vec<Filter>,
    /// Leave out the cases that this file's filters match; may be repeated
    #[arg(long, value_name = "FILE")]
    exclude_from: Vec<PathBuf>,
    /// Only the cases that failed in this --json file; filters narrow them
    #[arg(long, value_name = "RESULTS")]
    failed: Option<PathBuf>,
}

/// The options, with their files read.
pub struct Choice {
    filters: Filters,
    excluded: Filters,
    /// With the file's name.
    earlier: Option<(String, Results)>,
}

/// Each filter, with its file and line if it has them.
pub struct Filters(Vec<(Filter, Option<String>)>);

impl Args {
    /// The files that no report may replace.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.filters_from.iter().chain(&self.exclude_from).chain(&self.failed)
    }

    pub fn read(&self) -> Result<Choice> {
        let (mut filters, mut excluded) =
            (Filters::new(&self.filters), Filters::new(&self.excluded));
        for path in &self.filters_from {
            // No filter at all would choose every case.
            if filters.read(path)? == 0 {
                return Err(format!("{} has no filter", path.display()).into());
            }
        }
        for path in &self.exclude_from {
            excluded.read(path)?;
        }
        Ok(Choice {
            filters,
            excluded,
            earlier: self.failed.as_deref().map(read_failed).transpose()?,
        })
    }
}

fn read_failed(path: &Path) -> Result<(String, Results)> {
    let (name, earlier) = results::read(path)?;
    if !earlier.cases.iter().any(|case| case.fails()) {
        let why = match () {
            () if !earlier.complete => "; its run was cut short",
            () if earlier.cases.iter().any(|case| case.is_fault(earlier.strictness())) => {
                "; its expectations accept every fault"
            }
            () => "",
        };
        return Err(format!("no case fails in {name}, so --failed has nothing to run{why}").into());
    }
    if !earlier.complete {
        let why = "was cut short, so cases that it did not reach may fail too";
        note(&line(&format!("warning: the run of {name} {why}")));
    }
    Ok((name, earlier))
}

impl Choice {
    /// The chosen ones of all the `cases`, whatever devices the failures were on.
    pub fn of(&self, cases: Vec<Case>) -> Result<Vec<Case>> {
        self.narrow(cases, |earlier, chosen| {
            Ok(earlier.cases.iter().filter(|case| case.fails() && chosen(&case.id)).collect())
        })
    }

    /// The chosen ones of all the `cases`, for the `run` that has these options and targets. It gets a
    /// record of the choice.
    pub fn for_run(&self, cases: Vec<Case>, run: &mut Results) -> Result<Vec<Case>> {
        let cases = self.narrow(cases, |earlier, chosen| {
            let failures = failed::failures(earlier, run, chosen)?;
            warn_of_what_may_not_recur(&failures, earlier, run);
            Ok(failures)
        })?;
        run.excluded = self.excluded.all().cloned().collect();
        run.failed = self.earlier.as_ref().map(|(name, _)| name.clone());
        run.filters = match run.failed {
            Some(_) => cases.iter().map(|case| Ok(case.id.parse()?)).collect::<Result<_>>()?,
            None => self.filters.all().cloned().collect(),
        };
        Ok(cases)
    }

    fn narrow<'a>(
        &'a self,
        mut cases: Vec<Case>,
        failures: impl FnOnce(
            &'a Results,
            &dyn Fn(&str) -> bool,
        )
            -> std::result::Result<Vec<&'a urcts_formats::Case>, failed::Mismatch>,
    ) -> Result<Vec<Case>> {
        let (wanted, excluded) = (self.filters.index(&cases)?, self.excluded.index(&cases)?);
        let chosen = |id: &str| {
            (self.filters.0.is_empty() || !wanted.matching(id).is_empty())
                && excluded.matching(id).is_empty()
        };
        let Some((name, earlier)) = &self.earlier else {
            cases.retain(|case| chosen(&case.id));
            return if cases.is_empty() {
                Err("--exclude leaves no case".into())
            } else {
                Ok(cases)
            };
        };
        let failures = failures(earlier, &chosen).map_err(|mismatch| {
            let anyway = "to run its failing cases all the same, save `urcts list --failed` for --filters-from";
            format!("{name}: {}\n{anyway}", abridged(&line(&mismatch.to_string())))
        })?;
        // A case that damages its process fails only with the later case that shows it.
        let victims = failures.iter().filter_map(|case| case.damages.as_deref());
        let victims = victims.filter(|id| excluded.matching(id).is_empty());
        let mut ids: BTreeSet<_> = failures.iter().map(|case| &*case.id).chain(victims).collect();
        cases.retain(|case| ids.remove(&*case.id));
        match ids.first() {
            Some(id) => Err(format!(
                "{name} has {} that this revision lacks, such as `{}`; choose the others with filters",
                counted(ids.len(), "failing case"),
                abridged(id)
            )
            .into()),
            None if cases.is_empty() => {
                Err(format!("none of the chosen cases fails in {name}").into())
            }
            None => Ok(cases),
        }
    }
}

fn warn_of_what_may_not_recur(failures: &[&urcts_formats::Case], earlier: &Results, run: &Results) {
    if !earlier.target_options.is_empty() && earlier.target_options != run.target_options {
        let options = abridged(&line(&earlier.target_options.join(" ")));
        note(&format!("warning: the earlier run had `{options}`, which its failures may need"));
    }
    let flakes = failures.iter().filter(|case| case.flaky).count();
    if flakes > 0 && run.repeat.is_none() {
        let flakes = counted(flakes, "flake");
        note(&format!(
            "warning: the failures include {flakes}, which one run may miss; add --repeat N"
        ));
    }
    for (case, victim) in failures.iter().filter_map(|case| Some((case, case.damages.as_ref()?))) {
        let how = "runs after it in one worker, which is likeliest with --jobs 1";
        note(&line(&format!("warning: {} fails only if {victim} {how}", case.id)));
    }
}

impl Filters {
    pub fn new(filters: &[Filter]) -> Self {
        Self(filters.iter().map(|filter| (filter.clone(), None)).collect())
    }

    /// Adds the filters of a file, and counts them.
    fn read(&mut self, path: &Path) -> Result<usize> {
        let (name, before) = (path.display(), self.0.len());
        let bytes = urcts_text::read(path, MOST_FILTER_BYTES)
            .map_err(|error| format!("cannot read {name}: {error}"))?;
        let text = urcts_text::decode(&bytes).map_err(|error| format!("{name}: {error}"))?;
        for (number, text) in (1..).zip(text.lines().flat_map(|line| line.split('\r'))) {
            let text = text.split_once('#').map_or(text, |(filter, _comment)| filter).trim();
            if !text.is_empty() {
                let place = format!("{name}, line {number}: ");
                let filter = text.parse().map_err(|error| abridged(&format!("{place}{error}")))?;
                self.0.push((filter, Some(place)));
            }
        }
        Ok(self.0.len() - before)
    }

    fn all(&self) -> impl Iterator<Item = &Filter> {
        self.0.iter().map(|(filter, _)| filter)
    }

    /// An error if one of the filters matches none of `cases`.
    pub fn index(&self, cases: &[Case]) -> Result<Index<()>> {
        let ids: Vec<_> = cases.iter().map(|case| case.id.as_str()).collect();
        let Some(&idle) = filter::idle(self.all(), &ids).first() else {
            return Ok(Index::new(self.all().map(|filter| (filter, ()))));
        };
        let place = self.0.iter().find(|(filter, _)| filter == idle).and_then(|it| it.1.as_deref());
        let text = idle.text();
        let advice = match !text.is_empty() && ids.iter().any(|id| id.contains(text)) {
            true => format!("try '*{text}*'"),
            false => "`urcts list` shows them all".to_owned(),
        };
        let (place, text) = (place.unwrap_or_default(), abridged(text));
        Err(format!("{place}no case matches the filter `{text}`; {advice}").into())
    }
}
