//! What is made of the runner's events: a progress bar, a summary and a result file.

pub mod coverage;
pub mod destination;
pub mod json;
pub mod progress;
pub mod summary;
pub mod text;

use std::collections::BTreeMap;

use crate::{
    expectations::{Expectations, Judgement, Policy},
    outcome::Status,
    runner::{Event, Finished},
    target::Description,
};

/// One case on one target, judged.
pub struct Row<'a> {
    pub target: usize,
    pub finished: Finished<'a>,
    pub judgement: Judgement,
}

/// Everything that a run has found so far.
pub struct Results<'a> {
    pub targets: &'a [Description],
    pub policy: Policy,
    /// How many results a whole run has.
    pub total: usize,
    expectations: &'a Expectations,
    /// By target and ID, so that the order of events leaves no trace.
    rows: BTreeMap<(usize, &'a str), Row<'a>>,
}

impl<'a> Results<'a> {
    pub fn new(
        targets: &'a [Description],
        expectations: &'a Expectations,
        policy: Policy,
        total: usize,
    ) -> Self {
        Self { targets, policy, total, expectations, rows: BTreeMap::new() }
    }

    pub fn add(&mut self, Event { target, finished }: Event<'a>) -> &Row<'a> {
        let id = finished.case.id.as_str();
        let judgement =
            self.expectations.judge(id, &self.targets[target], &finished.outcome, self.policy);
        self.rows.insert((target, id), Row { target, finished, judgement });
        &self.rows[&(target, id)]
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = &Row<'a>> {
        self.rows.values()
    }

    pub fn count(&self, status: Status) -> usize {
        self.rows().filter(|row| row.finished.outcome.status == status).count()
    }

    pub fn is_complete(&self) -> bool {
        self.rows.len() == self.total
    }
}
