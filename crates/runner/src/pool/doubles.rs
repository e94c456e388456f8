//! Cases that run in two workers at once.
//!
//! A case that waits for something overdue is likely to fail, and its second attempt to wait as long. On
//! upstream's native_cpu adapter, such a wait is 15 s.

use std::ptr;

use urcts_suites::Case;
use urcts_target::outcome::Status;

use super::crew::Role;
use crate::{Access, attempt::Attempt};

/// Each such case, with its first and its second attempt once they have ended.
#[derive(Default)]
pub struct Doubles<'a>(Vec<(&'a Case, [Option<Attempt<'a>>; 2])>);

impl<'a> Doubles<'a> {
    pub fn add(&mut self, case: &'a Case) {
        self.0.push((case, [None, None]));
    }

    pub fn position(&self, case: &Case) -> Option<usize> {
        self.0.iter().position(|(it, _)| ptr::eq(*it, case))
    }

    /// The attempts at a case that has just had `attempt`, unless it waits for its double.
    pub fn join(
        &mut self,
        mut attempts: Vec<Attempt<'a>>,
        attempt: Attempt<'a>,
        role: Role,
        access: Option<Access>,
    ) -> Option<Vec<Attempt<'a>>> {
        let Some(at) = self.position(attempt.finished.case) else {
            attempts.push(attempt);
            return Some(attempts);
        };
        self.0[at].1[usize::from(role == Role::Confirming)] = Some(attempt);
        if !self.0[at].1.iter().all(Option::is_some) {
            return None;
        }
        let [first, mut second] = self.0.remove(at).1.map(|it| it.expect("both have ended"));
        let is_worse = second.outcome().status > first.outcome().status.max(Status::Unchecked);
        if first.doubt.is_some() {
            attempts.extend([first, second]);
        } else if is_worse && access == Some(Access::Shared) {
            // Its worker had met no fault before, so this is a flake.
            (second.doubt, second.finished.rerun_outcome) = (None, Some(first.finished.outcome));
            attempts.push(second);
        } else {
            attempts.push(first);
        }
        Some(attempts)
    }
}
