//! What `run` and `merge` share: the expectations, the reports and the exit status.

use std::{cmp::Reverse, num::NonZeroUsize, path::PathBuf};

use urcts_formats::{Case, Conclusion, Expectations, Results, Target, describe, text};
use urcts_suites as suites;
use urcts_target::Revision;

use super::{Exit, Result, baseline::Baseline, note, print};
use crate::{
    expectations,
    report::{files::Reports, slowest, style, summary},
};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// A file of known results, which then do not fail the run; may be repeated
    #[arg(long, value_name = "FILE")]
    expect: Vec<PathBuf>,
    /// Create or rewrite the last --expect file, so that these results are the expected ones
    #[arg(long, requires = "expect")]
    update_expect: bool,
    /// Write every result to this file
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write a JUnit XML report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write a report as one self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Show every finding with its commands, and every case that did not pass
    #[arg(long, short)]
    verbose: bool,
    /// List the N cases that took longest
    #[arg(long, value_name = "N")]
    slowest: Option<NonZeroUsize>,
}

/// Everything that can be read or checked before the work, so that none is done in vain.
pub struct Outputs<'a> {
    args: &'a Args,
    pub expectations: Expectations,
    baseline: Option<Baseline<'a>>,
    pub reports: &'a mut Reports,
}

impl Args {
    /// Does `work`, which is to end in [`Outputs::finish`]. From here on the reports are this run's,
    /// however it ends. `start` is what is known of the run, and `inputs` are files that no report
    /// may replace.
    pub fn produce(
        &self,
        start: &Results,
        inputs: &[PathBuf],
        work: impl FnOnce(Outputs<'_>) -> Result<Exit>,
    ) -> Result<Exit> {
        let paths = [&self.json, &self.junit, &self.html].map(Option::as_deref);
        let mut reports = Reports::claim(paths, &[&self.expect[..], inputs].concat(), start)?;
        let ended = self.open(&mut reports).and_then(work);
        if let Err(error) = &ended {
            reports.abandon(start, &error.to_string());
        }
        ended
    }

    fn open<'a>(&'a self, reports: &'a mut Reports) -> Result<Outputs<'a>> {
        let baseline = self.expect.split_last().filter(|_| self.update_expect);
        let baseline = baseline.map(|(path, others)| Baseline::new(path, others)).transpose()?;
        let expectations = match &baseline {
            Some(baseline) => baseline.expectations()?,
            None => expectations::read(&self.expect)?,
        };
        Ok(Outputs { args: self, expectations, baseline, reports })
    }
}

impl Outputs<'_> {
    pub fn has_expectations(&self) -> bool {
        !self.args.expect.is_empty()
    }

    /// The `--expect` files, as the results name them.
    pub fn expectation_names(&self) -> Vec<String> {
        self.args.expect.iter().map(|path| path.display().to_string()).collect()
    }

    pub fn updates(&self) -> bool {
        self.baseline.is_some()
    }

    /// Points out expectations that cannot apply.
    pub fn warn(&self, every_id: &[&str]) {
        for warning in super::baseline::idle_filters(&self.expectations, every_id) {
            note(&format!("warning: {warning}"));
        }
    }

    /// Sees that the expectations can judge `targets`, unless they are about to be recorded.
    pub fn require_a_record(&self, targets: &[Target], device: Option<&str>) -> Result<()> {
        match self.baseline {
            Some(_) => Ok(()),
            None => Ok(expectations::require_a_record(&self.expectations, targets, device)?),
        }
    }

    /// Judges `results` if there are expectations, and reports them. Whatever goes wrong, they reach
    /// every place that can take them. `devices` are all of the library's.
    pub fn finish(
        self,
        mut results: Results,
        revision: Option<&Revision>,
        devices: &[Target],
    ) -> Result<Exit> {
        if self.has_expectations() {
            results.expectations = self.expectation_names();
            self.expectations.judge_all(&mut results);
        }
        let is_judged =
            !matches!(results.conclusion(), Conclusion::Broken | Conclusion::NothingJudged);
        let updated = self.baseline.as_ref().map(|baseline| match is_judged {
            true => update(baseline, &mut results, revision, devices, self.args.verbose),
            false => {
                Ok(text::line(&format!("{} is left as it was", baseline.path.display())) + "\n")
            }
        });
        results.judge_rows();
        let saved = self.reports.write(&results, revision);

        if let Some(count) = self.args.slowest {
            print(&slowest::render(&results, count.get()))?;
        }
        print(&style::for_stdout(&summary::render(&results, self.args.verbose)))?;
        let conclusion = results.conclusion();
        if let Some(account) = updated.transpose()? {
            print(&account)?;
        } else if conclusion == Conclusion::Failed
            || results.unlisted.is_empty() && conclusion == Conclusion::Incomplete
        {
            let accept = if results.expectations.is_empty() { "--expect FILE " } else { "" };
            print(&format!(
                "`urcts explain ID` describes a case; `{accept}--update-expect` accepts these results\n"
            ))?;
        }
        saved?;
        Ok(match conclusion {
            Conclusion::Passed => Exit::Success,
            Conclusion::Failed => Exit::Failure,
            Conclusion::Interrupted => Exit::Interrupted,
            Conclusion::Incomplete | Conclusion::NothingJudged | Conclusion::Broken => {
                Exit::NoVerdict
            }
        })
    }
}

/// Rewrites the baseline, judges `results` by it, and says what it has taken in.
fn update(
    baseline: &Baseline<'_>,
    results: &mut Results,
    revision: Option<&Revision>,
    devices: &[Target],
    verbose: bool,
) -> Result<String> {
    const NAMED: usize = 10;
    let revision = revision.ok_or("an update needs the revision, to know what a glob matches")?;
    let catalogue = suites::catalogue(revision.api);
    let ids: Vec<_> = catalogue.iter().map(|case| case.id.as_str()).collect();
    let (existed, mut before) = (baseline.path.exists(), results.clone());
    let changed = baseline.update(results, &ids, devices)?;
    baseline.expectations()?.judge_all(results);

    let mut now = results.cases.iter();
    before.cases.retain(|case| now.next().is_some_and(|now| !now.fails()) && case.fails());
    let verb = match (existed, changed) {
        (false, _) => "created",
        (true, true) => "updated",
        (true, false) => "no change to",
    };
    let mut account = text::line(&format!("{verb} {}", baseline.path.display()));
    if !before.cases.is_empty() {
        account += &format!(": it now accepts {}", summary::departures(&before));
    }
    let changes = if existed { &mut before.cases[..] } else { &mut [] };
    changes.sort_by_key(|case| Reverse((case.harm(), case.verdict)));
    let named = if verbose { changes.len() } else { changes.len().min(NAMED) };
    for case in &changes[..named] {
        let verdict = case.verdict.map(|verdict| verdict.to_string()).unwrap_or_default();
        account += &format!("\n  {verdict:<17}{}", describe::name(results, case));
    }
    if named < changes.len() {
        account += &format!("\n  and {} more, which --verbose names", changes.len() - named);
    }
    if results.cases.iter().any(Case::fails) {
        account += "\nwhat still fails is listed in an earlier --expect file, which is only read";
    }
    Ok(account + "\n")
}
