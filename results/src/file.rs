//! The result file. These types are the format: members may be added, and none may change.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::{Error, FORMAT, Status, Verdict, plan::Plan, shard::Part, text};

/// Everything that a run has found.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Results {
    /// Always [`FORMAT`].
    pub format: u32,
    /// The version that ran the cases.
    #[serde(default)]
    pub urcts: String,
    /// Whether `unchecked` fails.
    #[serde(default)]
    pub strict: bool,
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
    /// False if the run was cut short.
    #[serde(default = "yes")]
    pub complete: bool,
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
    /// One per device.
    pub targets: Vec<Target>,
    /// Sorted by target and ID.
    pub cases: Vec<Case>,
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

/// One case on one target.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Case {
    /// Its path.
    pub id: String,
    /// An index into the targets.
    pub target: usize,
    /// Of a flaky case, what it does when it does not pass.
    pub status: Status,
    /// The entry point or the kernel function.
    #[serde(default)]
    pub function: String,
    /// The rule, on probes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub condition: Option<String>,
    /// The call that showed the fault.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub call: Option<String>,
    /// What the spec asks for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expected: Option<String>,
    /// What came instead.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub actual: Option<String>,
    /// The cause, or the reason for a skip.
    #[serde(default)]
    pub message: String,
    /// It has also passed, in this very run.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub flaky: bool,
    /// Its other attempts.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reruns: Vec<Attempt>,
    /// Absent where nothing is listed and nothing needs to be.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
    /// The reason of the expectation that accepts the result.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub known: Option<String>,
    /// The reason of the expectation that the result contradicts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub listed: Option<String>,
    /// The end of what the target printed.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub output: String,
    /// How many inputs an accuracy case has checked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inputs: Option<u64>,
    /// Their largest error.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_ulp: Option<f64>,
    /// The arguments that gave it, or those of a wrong result.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub worst_input: Option<String>,
    /// How long the reported attempt took.
    #[serde(default)]
    pub seconds: f64,
}

/// As much of an outcome as expectations look at.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "as in `Case`")]
pub struct Attempt {
    pub status: Status,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub actual: Option<String>,
}

impl Results {
    /// Reads a file of this release or an earlier one. Members from later ones are passed over.
    pub fn read(bytes: &[u8]) -> Result<Self, Error> {
        #[derive(Deserialize)]
        #[serde(expecting = "a result file")]
        struct Preamble {
            format: u32,
        }
        let text = text::decode(bytes)?;
        let invalid = |error: serde_json::Error| Error::Invalid(error.to_string());
        let mut results: Self = match serde_json::from_str(text).map_err(invalid)? {
            Preamble { format: FORMAT } => serde_json::from_str(text).map_err(invalid)?,
            Preamble { format } => return Err(Error::Format(format)),
        };
        results.check().map_err(Error::Invalid)?;
        results.sort();
        for case in results.cases.iter_mut().filter(|case| case.verdict.is_none()) {
            // The first files had no verdicts.
            case.verdict = match case.known {
                Some(_) => Some(Verdict::Known),
                None => case.status.fails(results.strict).then_some(Verdict::NewFailure),
            };
        }
        Ok(results)
    }

    /// What the syntax leaves open.
    fn check(&self) -> Result<(), String> {
        if self.targets.is_empty() {
            return Err("`targets` is empty".to_owned());
        }
        let mut seen = HashSet::new();
        let ids: HashSet<_> = self.cases.iter().map(|case| case.id.as_str()).collect();
        for (index, Case { id, target, status, flaky, .. }) in self.cases.iter().enumerate() {
            let fault = if *target >= self.targets.len() {
                format!("is on target {target}, which the file does not have")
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

    /// The file's text.
    pub fn to_json(&self) -> String {
        text::json(self) + "\n"
    }

    pub(crate) fn sort(&mut self) {
        self.cases.sort_by(|a, b| (a.target, &a.id).cmp(&(b.target, &b.id)));
    }

    /// Whether the plan has kept `case` from its device, so that its skip says nothing of the target.
    pub(crate) fn excuses(&self, case: &Case) -> bool {
        let is_unwanted = |plan: &Plan| !plan.wants(&self.targets[case.target], &case.id);
        case.status == Status::Skip && self.plan.as_ref().is_some_and(is_unwanted)
    }

    /// Whether every case was skipped.
    pub fn judges_nothing(&self) -> bool {
        self.cases.iter().all(|case| case.status == Status::Skip)
    }

    /// How many results are `such`.
    pub fn count(&self, such: impl Fn(&Case) -> bool) -> usize {
        self.cases.iter().filter(|case| such(case)).count()
    }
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

impl Case {
    /// Whether it fails the run.
    pub fn fails(&self) -> bool {
        self.verdict.is_some_and(|verdict| verdict != Verdict::Known)
    }

    /// The attempt that is reported.
    pub fn attempt(&self) -> Attempt {
        Attempt { status: self.status, message: self.message.clone(), actual: self.actual.clone() }
    }

    /// Everything that it was seen to do.
    pub(crate) fn attempts(&self) -> impl Iterator<Item = Attempt> {
        let pass = self.flaky.then(Attempt::default);
        [self.attempt()].into_iter().chain(self.reruns.iter().cloned()).chain(pass)
    }

    /// Takes in another attempt. Only a pass beside something else makes a flake: a case that fails
    /// once and crashes next is simply failing.
    pub fn add_rerun(&mut self, mut rerun: Self) {
        if self.status == Status::Pass && rerun.status != Status::Pass {
            rerun.reruns = std::mem::take(&mut self.reruns);
            std::mem::swap(self, &mut rerun);
        }
        self.flaky |= self.status != Status::Pass && rerun.status == Status::Pass;
        self.reruns.push(rerun.attempt());
    }
}

impl Attempt {
    /// The wrong result code, or the signal or exit status of a crash. Other values may vary from run
    /// to run.
    pub(crate) fn code(&self) -> Option<&str> {
        self.actual.as_deref().filter(|text| match self.status {
            Status::Fail => text.starts_with("UR_RESULT_") && !text.contains(' '),
            status => status == Status::Crash,
        })
    }
}
