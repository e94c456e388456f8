//! Which worker takes which waiting case, and when a worker is started or ended.

use urcts_suites::Needs;
use urcts_target::Depth;

use super::{
    Pool,
    backlog::{Backlog, pays_off},
    crew::{Member, Role},
};
use crate::{
    Error,
    attempt::{Attempt, Risk},
    handle::Worker,
    policy,
};

/// In a full run one numeric case fills every processor, and a second worker builds the next one's
/// kernels meanwhile. Each further worker would only add a start of the driver, and its memory.
const SWEEPERS: usize = 2;

impl<'a> Pool<'a> {
    /// Gives one waiting case to a worker, if a job is free, and says whether it has.
    pub(super) fn assign(&mut self) -> Result<bool, Error> {
        Ok(self.crew.has_a_free_job()
            && (self.assign_to_isolate()?
                || self.assign_a_double()?
                || self.assign_a_first_call()
                || self.assign_from_backlog(Role::Cases)?
                || self.assign_from_backlog(Role::Probes)?
                || self.assign_from_backlog(Role::HostCases)?
                || self.assign_to_confirm()?
                || self.assign_to_a_new_worker()?))
    }

    fn assign_to_isolate(&mut self) -> Result<bool, Error> {
        let has_room = self.crew.has_room();
        let Some(attempts) = self.to_isolate.pop_if(|_| has_room) else { return Ok(false) };
        let at = self.crew.start(Role::Confirming)?;
        self.crew.members[at].retry(attempts);
        Ok(true)
    }

    fn assign_a_double(&mut self) -> Result<bool, Error> {
        let overdue =
            (self.crew.with_role(Role::Cases).chain(self.crew.with_role(Role::HostCases)))
                .filter(|it| !it.is_at_work() && !it.history.cases.is_empty())
                .filter_map(Worker::case)
                .find(|case| self.doubles.position(case).is_none());
        let Some(case) = overdue else { return Ok(false) };
        let idle =
            self.crew.idle(|it| it.role == Role::Confirming && !it.worker.history.has_suspects());
        let Some(at) = self.crew.or_start(idle, true, Role::Confirming)? else { return Ok(false) };
        self.doubles.add(case);
        self.crew.members[at].worker.begin(Some(case));
        Ok(true)
    }

    fn assign_to_confirm(&mut self) -> Result<bool, Error> {
        let Some(next) = self.next_to_confirm() else { return Ok(false) };
        let first = &self.to_confirm[next][0];
        let case = first.finished.case;
        let idle = self.crew.idle(|it| {
            it.role == Role::Confirming
                && it.worker.suits(case)
                && policy::can_confirm(&it.worker.history, first)
        });
        let is_wanted = case.needs() != Needs::OpenDevice || self.wants_another_to_confirm(first);
        let Some(at) = self.crew.or_start(idle, is_wanted, Role::Confirming)? else {
            return Ok(false);
        };
        self.crew.members[at].retry(self.to_confirm.remove(next));
        Ok(true)
    }

    /// Goes on in a worker that has made the first calls that come before.
    fn assign_a_first_call(&mut self) -> bool {
        let idle = |case| self.crew.idle(|it| it.role != Role::Confirming && it.worker.suits(case));
        let Some(at) = self.first_calls.last().copied().and_then(idle) else { return false };
        self.crew.members[at].worker.begin(self.first_calls.pop());
        true
    }

    fn assign_from_backlog(&mut self, role: Role) -> Result<bool, Error> {
        let backlog = &self.backlogs[&role];
        // One that has run nothing yet can take any role.
        let idle = self.crew.idle(|it| it.role == role || it.worker.history.cases.is_empty());
        let (idle, is_wanted) =
            (idle.filter(|_| !backlog.is_empty()), self.wants_another(role, backlog));
        let Some(at) = self.crew.or_start(idle, is_wanted, role)? else { return Ok(false) };
        // A new worker makes the first calls on its way.
        let can_open = idle.is_none() && !self.crew.is_making_first_calls();
        let first_call = self.first_calls.pop_if(|_| can_open);
        let area = self.crew.members[at].worker.history.cases.last().map(|past| past.case.area);
        let case = first_call.or_else(|| self.backlog(role).take(area));
        let member = &mut self.crew.members[at];
        member.worker.begin(case);
        member.role = role;
        Ok(true)
    }

    fn assign_to_a_new_worker(&mut self) -> Result<bool, Error> {
        let is_opener_needed = !self.first_calls.is_empty()
            && !self.crew.is_making_first_calls()
            && self.backlogs.values().all(Backlog::is_empty);
        let (role, waiting) = match is_opener_needed {
            true => (Role::Cases, &mut self.first_calls),
            false => (Role::Alone, &mut self.alone),
        };
        let Some(case) = waiting.pop_if(|_| self.crew.has_room()) else { return Ok(false) };
        let at = self.crew.start(role)?;
        self.crew.members[at].worker.begin(Some(case));
        Ok(true)
    }

    fn wants_another(&self, role: Role, backlog: &Backlog<'a>) -> bool {
        let workers = self.crew.with_role(role).count();
        // Processes take turns on a GPU, a millisecond or more at a time. Only work on the host gains.
        let takes_turns = self.session.is_gpu() && !backlog.has_compute_cases();
        let is_full = self.session.selection.effort.depth == Depth::Full;
        let most = match self.session.jobs() {
            _ if takes_turns => 1,
            jobs if is_full && backlog.has_numeric_cases() => jobs.min(SWEEPERS),
            jobs => jobs,
        };
        let work = backlog.estimate(self.crew.with_role(role).filter_map(Worker::running_time));
        !backlog.is_empty() && workers < most && pays_off(work, workers, self.crew.start_time)
    }

    /// The index of the next case to confirm.
    ///
    /// One that may damage its worker waits until the others have run, and the latest goes first. No case
    /// then comes after the same suspect in both of its workers, so one worker confirms them all. On a
    /// GPU the probes end long before the other cases, and a second such worker costs less than the wait.
    fn next_to_confirm(&self) -> Option<usize> {
        let has_ended = |role| {
            self.backlogs[&role].is_empty()
                && self.crew.with_role(role).all(|it| it.case().is_none())
        };
        let is_late = self.first_calls.is_empty() && Role::SHARING.into_iter().all(has_ended);
        let has_probed = is_late || (self.divides_by_kind() && has_ended(Role::Probes));
        let of = |risk| self.to_confirm.iter().rposition(|attempts| attempts[0].risk == risk);
        of(Risk::None)
            .or_else(|| of(Risk::Fault).filter(|_| is_late))
            .or_else(|| of(Risk::Taint).filter(|_| has_probed))
    }

    fn wants_another_to_confirm(&self, first: &Attempt<'a>) -> bool {
        let able = self
            .crew
            .with_role(Role::Confirming)
            .filter(|it| policy::can_confirm(&it.history, first));
        let work = self.to_confirm.iter().map(|attempts| attempts[0].finished.time).sum();
        pays_off(work, able.count(), self.crew.start_time)
    }

    /// Ends the idle workers that are of no further use, or whose place another needs.
    pub(super) fn retire_idle(&mut self, all: bool, keeps_workers: bool) {
        let is_leaving = |it: &Member<'_>| it.worker.is_spent() && it.worker.case().is_none();
        let is_stuck = self.has_waiting_cases()
            && self.crew.has_a_free_job()
            && self.crew.is_full()
            && !self.crew.members.iter().any(is_leaving);
        let has_work = |role| match role {
            Role::Cases | Role::HostCases | Role::Probes => !self.backlogs[&role].is_empty(),
            Role::Confirming => !is_stuck,
            Role::Alone => false,
        };
        let is_wanted = |it: &Member<'_>| (keeps_workers && !is_stuck) || has_work(it.role);
        let unwanted: Vec<_> = self
            .crew
            .members
            .iter()
            .map(|it| all || it.worker.is_spent() || !is_wanted(it))
            .collect();
        for (member, is_unwanted) in self.crew.members.iter_mut().zip(unwanted) {
            if is_unwanted && member.worker.is_idle() {
                member.worker.retire();
            }
        }
    }
}
