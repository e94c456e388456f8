//! The result of one case on one device, as the result file has it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Cause, Gap, Harm, Reaction, Skip, Status, Strictness, Symptom, Verdict};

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
    /// The kind of a skip, or the harm, ground and extent of a failure.
    #[serde(flatten)]
    pub cause: Cause,
    /// What the target did with the bad call, on an `unchecked` result.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reaction: Option<Reaction>,
    /// The later case that fails after this one. Alone, this one passes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub damages: Option<String>,
    /// Whether it has judged a valid call of its function.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub exercised: bool,
    /// It has also passed, in this very run.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub flaky: bool,
    /// Its other attempts.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reruns: Vec<Attempt>,
    /// With `--repeat`, how many repetitions have had each status.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub repetitions: BTreeMap<Status, usize>,
    /// Absent where nothing is listed and nothing needs to be.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
    /// The reason of the expectation that accepts the result.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub known: Option<String>,
    /// The reason of the expectation that the result contradicts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub listed: Option<String>,
    /// The top of the stack of a crash, outside urcts.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub frames: Vec<String>,
    /// What the target printed, without its middle if that is long.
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
    #[serde(flatten)]
    pub cause: Cause,
}

impl Case {
    /// Whether it fails the run.
    pub fn fails(&self) -> bool {
        self.verdict.is_some_and(|verdict| verdict != Verdict::Known)
    }

    /// Whether it would fail a run that has no expectations.
    pub fn is_fault(&self, strictness: Strictness) -> bool {
        strictness.fails(self.status, &self.cause)
    }

    /// What it leaves unjudged, unless the expectations accept that.
    pub fn gap(&self) -> Option<Gap> {
        self.cause.gap.filter(|_| self.verdict != Some(Verdict::Known))
    }

    /// How many bytes or results are wrong, if every attempt agrees on that.
    pub fn steady_extent(&self) -> Option<u64> {
        let extent = self.cause.extent?;
        self.attempts().all(|attempt| attempt.cause.extent == Some(extent)).then_some(extent)
    }

    /// The attempt that is reported.
    pub fn attempt(&self) -> Attempt {
        let (message, actual) = (self.message.clone(), self.actual.clone());
        Attempt { status: self.status, message, actual, cause: self.cause.clone() }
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
            rerun.repetitions = std::mem::take(&mut self.repetitions);
            std::mem::swap(self, &mut rerun);
        }
        self.flaky |= self.status != Status::Pass && rerun.status == Status::Pass;
        self.reruns.push(rerun.attempt());
    }
}

impl Attempt {
    /// The failure itself, in place of a skip that it blocks.
    pub(crate) fn unblocked(mut self) -> Self {
        if self.cause.skip.take_if(|kind| *kind == Skip::Blocked).is_some() {
            self.status = Status::Fail;
        }
        self
    }

    /// A hang in a call as a case that it blocks, or the reverse. Which cases run before the runner gives
    /// up on the function is a matter of chance.
    pub(crate) fn other_form_of_a_hang(&self) -> Option<Self> {
        let function =
            self.cause.failed_in.as_ref().filter(|_| self.cause.harm == Some(Harm::Crash))?;
        let (status, skip, message) = match (self.status, self.cause.skip) {
            (Status::Timeout, _) => {
                (Status::Skip, Some(Skip::Blocked), format!("{function} hangs"))
            }
            (_, Some(Skip::Blocked)) => (Status::Timeout, None, "the target hangs".to_owned()),
            _ => return None,
        };
        let cause = Cause { skip, wanders: false, ..self.cause.clone() };
        Some(Self { status, message, actual: None, cause })
    }

    /// Whether an entry with `wanders` accepts it. A hang among threads may be a deadlock, which no other
    /// form of a fault explains.
    pub(crate) fn wanders_without_hanging(&self) -> bool {
        self.cause.wanders && self.status != Status::Timeout
    }

    /// The function at fault. Wrong data has none: it shows after whichever call came last.
    pub(crate) fn culprit(&self) -> Option<&str> {
        let is_about_a_call =
            self.code().is_some() || self.cause.symptom.is_some() || self.status > Status::Fail;
        self.cause.failed_in.as_deref().filter(|_| is_about_a_call)
    }

    /// The wrong result code, or the signal or exit status of a crash. Other values may vary from run
    /// to run.
    pub(crate) fn code(&self) -> Option<&str> {
        self.actual.as_deref().filter(|text| match self.status {
            Status::Fail if let Some(symptom) = self.cause.symptom => symptom == Symptom::Code,
            Status::Fail => text.starts_with("UR_RESULT_") && !text.contains(' '),
            status => status == Status::Crash,
        })
    }
}
