//! The one result of a case that `--repeat` has run several times.

use std::mem;

use crate::{Attempt, Case, Expectations, Gap, Results, Status};

impl Case {
    /// Takes in a later repetition, and keeps the graver of the two as the result. Both have been judged,
    /// and the verdict is then out of date.
    pub fn add_repetition(&mut self, mut other: Self) {
        if other.gravity() > self.gravity() {
            mem::swap(self, &mut other);
        }
        for attempt in other.attempts() {
            self.flaky |= self.status != Status::Pass && attempt.status == Status::Pass;
            if attempt != self.attempt() && !self.reruns.contains(&attempt) {
                self.reruns.push(attempt);
            }
        }
        for (status, count) in other.repetitions {
            *self.repetitions.entry(status).or_default() += count;
        }
        self.exercised |= other.exercised;
    }

    /// No skip, and no known failure, may hide a result that keeps the run from being green.
    fn gravity(&self) -> impl Ord + use<> {
        let Attempt { status, cause, .. } = self.attempt().unblocked();
        let is_internal = cause.gap == Some(Gap::Internal);
        let fails = self.fails() && status != Status::Pass;
        (is_internal, fails, !fails && self.gap().is_some(), status, cause.harm, cause.extent)
    }

    /// The result with its rerun `at` as the reported attempt. The file has no call or output of that one.
    fn reporting(&self, at: usize) -> Self {
        let mut reruns = self.reruns.clone();
        let Attempt { status, message, actual, cause } =
            mem::replace(&mut reruns[at], self.attempt());
        let (call, expected, reaction, damages, frames, output) = Default::default();
        let rest = Self { call, expected, reaction, damages, frames, output, ..self.clone() };
        Self { status, message, actual, cause, reruns, ..rest }
    }
}

impl Expectations {
    /// Sees that `case`, which has been judged, is accepted only if each of its repetitions is. Other
    /// expectations may have chosen the one that is reported.
    pub(crate) fn judge_repetitions(&self, run: &Results, case: &mut Case) {
        if case.repetitions.is_empty() || case.fails() {
            return;
        }
        let others = (0..case.reruns.len()).filter(|&at| case.reruns[at].status != Status::Pass);
        let judged = others.map(|at| {
            let mut other = case.reporting(at);
            self.judge_reported(run, &mut other);
            other
        });
        if let Some(graver) =
            judged.filter(|it| it.gravity() > case.gravity()).max_by_key(Case::gravity)
        {
            *case = graver;
        }
    }
}
