//! The result file. These types are the format: members may be added, and none may change.

use std::collections::HashSet;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use urcts_text::MIB;

use crate::{
    Case, Error, FORMAT, Gap, Status, Strictness, Verdict, filter::Filter, plan::Plan, shard::Part,
    text,
};

/// The most bytes in a case ID, which is several times what any has.
const LONGEST_ID: usize = 1000;

/// Everything that a run has found.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Results {
    /// Always [`FORMAT`].
    pub format: u32,
    /// The version that ran the cases.
    #[serde(default)]
    pub urcts: String,
    /// When the run began, or the earliest of its shards.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub started: Option<DateTime<Utc>>,
    /// The filters that chose the cases. Without any, all were chosen.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub filters: Vec<Filter>,
    /// The filters of the cases that were then left out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub excluded: Vec<Filter>,
    /// `--failed`. The filters are then the IDs of the chosen cases.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failed: Option<String>,
    /// How many cases there were to choose from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub available: Option<usize>,
    /// Whether `unchecked` fails.
    #[serde(default)]
    pub strict: bool,
    /// Whether every failed inference fails.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub strict_inferences: bool,
    /// `--seed`.
    #[serde(default)]
    pub seed: u64,
    /// `--depth`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub depth: Option<String>,
    /// `--width`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub width: Option<u8>,
    /// `--device`. Without it, the targets are all the devices that the library lists.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub device: Option<String>,
    /// `--repeat`, if that is more than 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repeat: Option<usize>,
    /// `--max-fail`, if that has cut the run short.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stopped_after: Option<usize>,
    /// False if the run was cut short.
    #[serde(default = "yes")]
    pub complete: bool,
    /// The words of `--abi`, `--timeout`, `--wrapper` and `--kernel-compiler`, where they were given.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub target_options: Vec<String>,
    /// What has cut the run short, other than an interruption. There may then be no target.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// How many results the run was to have.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub planned: Option<usize>,
    /// Present if this is one part of a run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Part>,
    /// The files that the verdicts come from.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub expectations: Vec<String>,
    /// `--plan`, with the outcome of each row.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub plan: Option<Plan>,
    /// What kept adapters or platforms of the library from listing devices, which so went untested.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub obstacles: Vec<String>,
    /// The adapters and platforms that should have listed devices, and have not. The run is then incomplete.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unlisted: Vec<String>,
    /// What was seen that is no case's result.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// One per device.
    pub targets: Vec<Target>,
    /// Sorted by target and ID.
    pub cases: Vec<Case>,
}

/// What a run comes to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Conclusion {
    /// Conformant, or as expected.
    Passed,
    /// Some result fails the run.
    Failed,
    /// Nothing fails, but something went untested that a verdict needs.
    Incomplete,
    /// Every case was skipped.
    NothingJudged,
    /// It was told to stop.
    Interrupted,
    /// It could not start or go on, or urcts itself has failed in a case.
    Broken,
}

fn yes() -> bool {
    true
}

/// One device of a library.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[allow(missing_docs, reason = "the names are those that `urcts devices` shows")]
pub struct Target {
    pub library: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub via: Option<Via>,
    pub layers: Vec<String>,
    pub abi: String,
    pub backend: String,
    pub platform: String,
    pub device: String,
    pub driver: String,
    /// A `ur_device_type_t` in lower case, if the device tells.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub device_type: Option<String>,
}

/// The first thing that a call meets, and so the first that can refuse it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Via {
    /// The adapter itself.
    Adapter,
    /// A loader without parameter validation.
    Loader,
    /// The parameter validation layer.
    Layer,
}

impl Results {
    /// The size limit of a file. Eight devices fit even if every case prints control characters only.
    pub const MOST_BYTES: usize = 1024 * MIB;

    /// Reads a file of this release or an earlier one. Members from later ones are passed over.
    pub fn read(bytes: &[u8]) -> Result<Self, Error> {
        #[derive(Deserialize)]
        #[serde(expecting = "a result file")]
        struct Preamble {
            format: u32,
        }
        let text = &*urcts_text::decode(bytes)?;
        let mut results: Self = match serde_json::from_str(text).map_err(Error::invalid)? {
            Preamble { format: FORMAT } => serde_json::from_str(text).map_err(Error::invalid)?,
            Preamble { format } => return Err(Error::Format(format)),
        };
        results.check().map_err(Error::invalid)?;
        results.sort();
        // A failure must not turn green because an edit has left out its verdict.
        let strictness = results.strictness();
        for case in results.cases.iter_mut().filter(|case| case.is_fault(strictness)) {
            case.verdict.get_or_insert(Verdict::NewFailure);
        }
        Ok(results)
    }

    /// What the syntax leaves open.
    fn check(&self) -> Result<(), String> {
        if self.targets.is_empty() && (self.complete || self.error.is_none()) {
            return Err("`targets` is empty".to_owned());
        }
        let mut seen = HashSet::new();
        let ids: HashSet<_> = self.cases.iter().map(|case| case.id.as_str()).collect();
        for (index, Case { id, target, status, flaky, .. }) in self.cases.iter().enumerate() {
            let fault = if *target >= self.targets.len() {
                format!("is on target {target}, which the file does not have")
            } else if id.len() > LONGEST_ID {
                format!("is no case ID: it is longer than {LONGEST_ID} bytes")
            } else if id.split('/').any(str::is_empty) || id.contains(char::is_whitespace) {
                "is no case ID: it has a space or an empty part".to_owned()
            } else if id.match_indices('/').any(|(end, _)| ids.contains(&id[..end])) {
                "lies under another case, which no filter could tell from it".to_owned()
            } else if !seen.insert((target, id)) {
                format!("has a second result on target {target}")
            } else if *flaky && *status == Status::Pass {
                "is flaky, and so cannot have the status `pass`".to_owned()
            } else {
                continue;
            };
            return Err(format!("cases[{index}], `{id}`, {fault}"));
        }
        match self.planned {
            Some(planned) if self.complete && planned != seen.len() => {
                Err(format!("it claims all of {planned} results, and has {}", seen.len()))
            }
            _ => Ok(()),
        }
    }

    /// The file's text. Its findings follow from its cases, so they are written and never read.
    pub fn to_json(&self) -> String {
        #[derive(Serialize)]
        struct File<'a, F> {
            #[serde(flatten)]
            results: &'a Results,
            findings: Vec<F>,
        }
        let findings = self.findings().iter().map(|finding| finding.record(self)).collect();
        text::json(&File { results: self, findings }) + "\n"
    }

    pub(crate) fn sort(&mut self) {
        self.cases.sort_by(|a, b| (a.target, &a.id).cmp(&(b.target, &b.id)));
    }

    /// Whether the plan has kept `case` from its device, so that its skip says nothing of the target.
    pub(crate) fn excuses(&self, case: &Case) -> bool {
        let is_unwanted = |plan: &Plan| !plan.wants(&self.targets[case.target], &case.id);
        case.status == Status::Skip && self.plan.as_ref().is_some_and(is_unwanted)
    }

    /// What fails in this run beyond plain failures.
    pub fn strictness(&self) -> Strictness {
        Strictness { unchecked: self.strict, inferences: self.strict_inferences }
    }

    /// Whether every case was skipped, and none for a failure.
    pub fn judges_nothing(&self) -> bool {
        let says_nothing = |case: &Case| !case.is_fault(Strictness::ALL);
        self.cases.iter().all(|case| case.status == Status::Skip && says_nothing(case))
    }

    /// The options that have decided what its cases tried.
    pub fn inputs(&self) -> Inputs {
        let full_depth = self.depth.as_deref() == Some("full");
        Inputs { seed: self.seed, full_depth, width: self.width }
    }

    /// What the run comes to. Every report and the exit status follow this.
    pub fn conclusion(&self) -> Conclusion {
        let gaps = || self.cases.iter().filter_map(Case::gap);
        if self.error.is_some() || gaps().any(|gap| gap == Gap::Internal) {
            Conclusion::Broken
        } else if self.stopped_after.is_some() {
            // Other expectations, or a rerun, may since have accepted the failures that stopped it.
            if self.cases.iter().any(Case::fails) {
                Conclusion::Failed
            } else {
                Conclusion::Incomplete
            }
        } else if !self.complete {
            Conclusion::Interrupted
        } else if self.judges_nothing() {
            Conclusion::NothingJudged
        } else if self.cases.iter().any(Case::fails) {
            Conclusion::Failed
        } else if gaps().next().is_some() || !self.unlisted.is_empty() {
            Conclusion::Incomplete
        } else {
            Conclusion::Passed
        }
    }

    /// How many results are `such`.
    pub fn count(&self, such: impl Fn(&Case) -> bool) -> usize {
        self.cases.iter().filter(|case| such(case)).count()
    }
}

/// The options that decide what cases try, and so how far a fault extends.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Inputs {
    /// `--seed`.
    pub seed: u64,
    /// `--depth full`.
    pub full_depth: bool,
    /// `--width`.
    pub width: Option<u8>,
}

impl Target {
    /// What tells it from another, by name. The library's path does not: it varies with the machine.
    pub(crate) fn traits(&self) -> [(&'static str, String); 6] {
        [
            ("ABI", self.abi.clone()),
            ("layers", self.layers.join(",")),
            ("back end", self.backend.clone()),
            ("platform", self.platform.clone()),
            ("device", self.device.clone()),
            ("driver", self.driver.clone()),
        ]
    }
}
