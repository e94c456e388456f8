//! What cases must have in common for an update to list them in one entry.

use std::collections::BTreeSet;

use serde::Serialize;

use super::Entry;
use crate::{Attempt, Skip, Status, text};

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Signature {
    pub status: BTreeSet<Status>,
    skip: BTreeSet<Skip>,
    /// Each is marked as whole, since one message can be the start of a graver one.
    message: BTreeSet<String>,
    actual: BTreeSet<String>,
    failed_in: BTreeSet<String>,
    wanders: bool,
}

impl Signature {
    /// A blocked case is listed with the failure that blocks it. Lawful skips go by their kind alone,
    /// since a skip for another reason is as blameless. Unchecked rules go by their status, since whether a
    /// broken rule kills the target can depend on stale memory. A crash that wanders goes by that alone.
    pub fn of(attempts: impl Iterator<Item = Attempt>) -> Self {
        let attempts: Vec<_> = attempts.map(Attempt::unblocked).collect();
        let is_steady = |it: &&Attempt| !(it.cause.wanders && it.status == Status::Crash);
        let others = || attempts.iter().filter(|it| it.status != Status::Pass).filter(is_steady);
        let mut signature = Self::default();
        signature.status.extend(attempts.iter().map(|attempt| attempt.status));
        signature.skip.extend(attempts.iter().filter_map(|attempt| attempt.cause.skip));
        signature.wanders = attempts.iter().any(Attempt::wanders_without_hanging);
        if others().any(|attempt| attempt.status > Status::Unchecked) {
            signature.message.extend(others().map(|attempt| format!("={}", attempt.message)));
            let codes = others().map(|attempt| attempt.code().map(str::to_owned));
            signature.actual = codes.collect::<Option<_>>().unwrap_or_default();
            let calls = others().map(|it| it.culprit().map(str::to_owned));
            let calls = calls.collect::<Option<BTreeSet<_>>>();
            signature.failed_in = calls.filter(|calls| calls.len() == 1).unwrap_or_default();
        }
        signature
    }

    /// As `entry` has it.
    pub fn written(entry: &Entry) -> Self {
        Self {
            status: entry.status.iter().copied().collect(),
            skip: entry.skip.iter().copied().collect(),
            message: entry.message.iter().cloned().collect(),
            actual: entry.actual.iter().cloned().collect(),
            failed_in: entry.failed_in.iter().cloned().collect(),
            wanders: entry.wanders,
        }
    }

    /// Its keys, with their values as TOML.
    pub fn keys(&self) -> Vec<(&'static str, String)> {
        let lists = [
            ("status", list(self.status.iter().rev())),
            ("skip", list(&self.skip)),
            ("message", list(&self.message)),
            ("actual", list(&self.actual)),
            ("failed_in", list(&self.failed_in)),
            ("wanders", self.wanders.then(|| "true".to_owned())),
        ];
        lists.into_iter().filter_map(|(key, list)| Some((key, list?))).collect()
    }

    /// Takes out the messages, in which the cases of one finding may differ.
    pub fn take_messages(&mut self) -> BTreeSet<String> {
        std::mem::take(&mut self.message)
    }

    pub fn with_messages(self, message: BTreeSet<String>) -> Self {
        Self { message, ..self }
    }
}

/// On one line if that stays short.
fn list(values: impl IntoIterator<Item = impl Serialize>) -> Option<String> {
    const WIDTH: usize = 100;
    let values: Vec<_> = values.into_iter().map(|value| text::json(&value)).collect();
    match values.join(", ") {
        _ if values.is_empty() => None,
        line if line.len() <= WIDTH || values.len() == 1 => Some(format!("[{line}]")),
        _ => Some(format!("[\n  {},\n]", values.join(",\n  "))),
    }
}
