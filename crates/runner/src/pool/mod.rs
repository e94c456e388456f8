//! The workers of one device, and the loop that keeps them at work.

mod assign;
mod backlog;
mod crew;
mod doubles;

use std::{collections::BTreeMap, mem, sync::Mutex, time::Duration};

use urcts_suites::{Case, Needs};
use urcts_target::outcome::Status;

use self::{
    backlog::{Backlog, waits_for_the_host},
    crew::{Crew, Member, Role},
    doubles::Doubles,
};
use crate::{
    Error, FailureLimit, Finished, FirstWorker, Session,
    attempt::Attempt,
    damage,
    exit::{Exit, Sample, Unjudged},
    handle::{Done, Worker},
    os::process::wait_for_any,
    policy::{self, Damage, Next},
    session::{Access, lock},
};

/// Takes a result. A later one for the same case replaces it.
pub type Report<'r, 'a> = &'r mut dyn FnMut(Finished<'a>);

#[allow(clippy::large_enum_variant, reason = "a run has few")]
enum Inquiry<'a> {
    Damage(Damage<'a>),
    Exit(Sample<'a>),
}

pub struct Pool<'a> {
    session: &'a Session,
    crew: Crew<'a>,

    /// One for each of [`Role::SHARING`].
    backlogs: BTreeMap<Role, Backlog<'a>>,
    /// The cases that need a first call or a process to themselves, with the next last.
    first_calls: Vec<&'a Case>,
    alone: Vec<&'a Case>,
    /// The attempts at each case that waits for [`Next::Confirm`], and for [`Next::Isolate`].
    to_confirm: Vec<Vec<Attempt<'a>>>,
    to_isolate: Vec<Vec<Attempt<'a>>>,
    doubles: Doubles<'a>,
    /// The cases that do not start while a [`FailureLimit`] is reached.
    withheld: Vec<&'a Case>,

    // These wait until no worker is alive.
    damages: Vec<Damage<'a>>,
    bad_exits: Vec<Exit<'a>>,
    unjudged: Unjudged<'a>,
    /// The attempts at each case that found its device out of order, which another worker may have caused.
    to_examine: Vec<Vec<Attempt<'a>>>,
    /// The failures that have been reported before the device's [`Access`] was known.
    unexamined: Vec<&'a Case>,
}

impl<'a> Pool<'a> {
    pub fn new(session: &'a Session, first: Option<FirstWorker>) -> Self {
        let (first_calls, alone, to_confirm, to_isolate) = Default::default();
        let (damages, bad_exits, to_examine, unexamined, doubles) = Default::default();
        let start_time = first.as_ref().map_or(Duration::ZERO, |first| first.start_time);
        let mut pool = Self {
            session,
            crew: Crew::new(session, start_time),
            backlogs: Role::SHARING.map(|role| (role, Backlog::default())).into(),
            first_calls,
            alone,
            to_confirm,
            to_isolate,
            damages,
            bad_exits,
            unjudged: Unjudged::default(),
            to_examine,
            doubles,
            withheld: Vec::new(),
            unexamined,
        };
        // It has listed the devices without a trace.
        if let Some(process) =
            first.and_then(|it| it.process).filter(|_| session.selection.trace.is_none())
        {
            pool.crew.admit(Worker::adopt(session, process), Role::Cases);
        }
        pool
    }

    pub fn push(&mut self, case: &'a Case) {
        match case.needs() {
            Needs::OwnProcess => self.alone.insert(0, case),
            Needs::FirstCall(own) => {
                let is_later = |it: &&Case| matches!(it.needs(), Needs::FirstCall(it) if it > own);
                self.first_calls.insert(self.first_calls.partition_point(is_later), case);
            }
            Needs::OpenDevice => {
                let role = match case.rule() {
                    Some(_) => Role::Probes,
                    None if self.divides_by_kind() && waits_for_the_host(case) => Role::HostCases,
                    None => Role::Cases,
                };
                self.backlog(role).push(case);
            }
        }
    }

    /// Runs the cases that have been pushed, and keeps the workers for more.
    pub fn run(&mut self, report: Report<'_, 'a>) -> Result<(), Error> {
        self.drive(true, None, report)
    }

    /// Runs the cases that have been pushed, and ends the workers, which may change results.
    pub fn finish(&mut self, report: Report<'_, 'a>) -> Result<(), Error> {
        self.finish_within(None, report)
    }

    /// As [`Self::finish`], but no case starts while `limit` is reached. Those that have started get
    /// the same confirmation as in any run. `report` must note its results in the limit.
    pub(crate) fn finish_within(
        &mut self,
        limit: Option<&FailureLimit<'_>>,
        report: Report<'_, 'a>,
    ) -> Result<(), Error> {
        self.drive(false, limit, report)?;
        limit.filter(|_| !self.withheld.is_empty()).inspect(|limit| limit.note_stop());
        Ok(())
    }

    fn drive(
        &mut self,
        keeps_workers: bool,
        limit: Option<&FailureLimit<'_>>,
        report: Report<'_, 'a>,
    ) -> Result<(), Error> {
        loop {
            limit.inspect(|limit| self.heed(limit));
            while self.to_examine.is_empty() && self.assign()? {}
            let is_over =
                self.crew.members.iter().all(|it| it.worker.is_idle()) && !self.has_waiting_cases();
            let needs_the_device = !self.damages.is_empty() || !self.bad_exits.is_empty();
            let ends_all =
                !self.to_examine.is_empty() || (is_over && (needs_the_device || !keeps_workers));
            self.retire_idle(ends_all, keeps_workers);

            let busy = || self.crew.members.iter().map(|it| &it.worker).filter(|it| !it.is_idle());
            if busy().next().is_some() {
                wait_for_any(busy().map(|worker| &worker.process));
                self.session.launcher.require_uninterrupted()?;
                self.collect(report)?;
            } else if !self.to_examine.is_empty() {
                self.examine(report)?;
            } else if needs_the_device || (!keeps_workers && !self.unjudged.is_empty()) {
                self.investigate(!keeps_workers, report)?;
            } else {
                assert!(is_over, "a case is left that no worker takes");
                return Ok(());
            }
        }
    }

    /// Withholds the cases that have not started while `limit` is reached, and frees them once it is not.
    fn heed(&mut self, limit: &FailureLimit<'_>) {
        // A tainted worker's failure is not reported until it is confirmed, which waits for all other cases.
        let unconfirmed = self.to_confirm.iter().map(|attempts| &attempts[0].finished);
        unconfirmed.filter(|it| !limit.has_tried(it.case)).for_each(|it| limit.note(it));
        if !limit.is_reached() {
            mem::take(&mut self.withheld).into_iter().for_each(|case| self.push(case));
            return;
        }
        // A case that is to run again has a result that must not stand.
        let is_new = |case: &Case| !limit.has_tried(case);
        for backlog in self.backlogs.values_mut() {
            self.withheld.extend(backlog.extract(is_new));
        }
        for waiting in [&mut self.first_calls, &mut self.alone] {
            let new: Vec<_> = waiting.extract_if(.., |case| is_new(case)).collect();
            self.withheld.extend(new.into_iter().rev());
        }
    }

    /// Processes take turns on a GPU, so there a worker runs one kind of case, beside those of other kinds.
    fn divides_by_kind(&self) -> bool {
        self.session.is_gpu() && self.session.jobs() > 1
    }

    fn backlog(&mut self, role: Role) -> &mut Backlog<'a> {
        self.backlogs.get_mut(&role).expect("the role is one of those that share a backlog")
    }

    fn has_first_attempts(&self) -> bool {
        !(self.backlogs.values().all(Backlog::is_empty) && self.first_calls.is_empty())
    }

    fn has_waiting_cases(&self) -> bool {
        self.has_first_attempts()
            || !(self.alone.is_empty() && self.to_confirm.is_empty() && self.to_isolate.is_empty())
    }

    /// Takes in what the workers have done by now.
    fn collect(&mut self, report: Report<'_, 'a>) -> Result<(), Error> {
        for at in 0..self.crew.members.len() {
            let Member { worker, role, attempts, .. } = &mut self.crew.members[at];
            match worker.poll()? {
                Some(Done::Attempted(attempt)) => {
                    if let Some(backlog) = self.backlogs.get_mut(role) {
                        backlog.note_end(attempt.finished.time);
                    }
                    // With doubt, earlier damage explains it as well, and another worker will tell.
                    let may_be_shut_out = attempt.doubt.is_none()
                        && (worker.is_out_of_order
                            || (attempt.outcome().status == Status::Crash
                                && self.session.jobs() > 1));
                    let (earlier, role, access) =
                        (mem::take(attempts), *role, self.session.access());
                    match self.doubles.join(earlier, attempt, role, access) {
                        Some(attempts) if may_be_shut_out && access.is_none() => {
                            self.to_examine.push(attempts)
                        }
                        Some(attempts) => self.follow_policy(attempts, report),
                        None => {}
                    }
                }
                Some(Done::Exited(exit)) => self.bad_exits.extend(exit),
                Some(Done::Checked(_)) | None => {}
            }
        }
        for gone in self.crew.members.extract_if(.., |it| it.worker.process.is_gone()) {
            self.unjudged.add(&gone.worker);
        }
        // One that is exiting may have let go of the device.
        let users =
            self.crew.members.iter().filter(|it| it.worker.has_enqueued && !it.worker.is_spent());
        if users.count() > 1 {
            self.session.note_shared();
        }
        Ok(())
    }

    fn follow_policy(&mut self, attempts: Vec<Attempt<'a>>, report: Report<'_, 'a>) {
        // So that a run which is cut short has its failures too.
        if let [Attempt { finished, doubt: Some(history), .. }] = &attempts[..]
            && !history.is_tainted
        {
            report(Finished { is_provisional: true, ..finished.clone() });
        }
        match policy::next(&attempts) {
            Next::Report(finished) => {
                self.session.learn(&finished);
                let is_failure = finished.outcome.cause.harm.is_some()
                    && finished.outcome.status != Status::Unchecked;
                self.unexamined.extend(is_failure.then_some(finished.case));
                report(finished);
            }
            Next::Confirm => self.to_confirm.push(attempts),
            Next::Isolate => self.to_isolate.push(attempts),
            Next::FindCulprit(damage) => self.damages.push(damage),
        }
    }

    fn examine(&mut self, report: Report<'_, 'a>) -> Result<(), Error> {
        let held = mem::take(&mut self.to_examine);
        if self.session.examine()? != Access::Exclusive {
            held.into_iter().for_each(|attempts| self.follow_policy(attempts, report));
            return Ok(());
        }
        // Any failure so far may be that of a worker that did not get the device.
        let open = [held, mem::take(&mut self.to_confirm), mem::take(&mut self.to_isolate)];
        let open = open.into_iter().flatten().map(|attempts| attempts[0].finished.case);
        let damaged = mem::take(&mut self.damages).into_iter().map(|damage| damage.alone.case);
        open.chain(damaged).chain(mem::take(&mut self.unexamined)).for_each(|case| self.push(case));
        Ok(())
    }

    /// Looks into damage and bad exits, and at the end of a run into the exits that were not judged.
    fn investigate(&mut self, is_the_end: bool, report: Report<'_, 'a>) -> Result<(), Error> {
        let session = self.session;
        let sample = if is_the_end { self.unjudged.take_sample() } else { None };
        let damages = mem::take(&mut self.damages).into_iter().map(Inquiry::Damage);
        let inquiries = sample.map(Inquiry::Exit).into_iter().chain(damages);
        // Each has one worker at a time, so they run side by side.
        let found = Mutex::new((Vec::new(), mem::take(&mut self.bad_exits)));
        let ended = session.for_each(inquiries.collect(), &|inquiry| {
            let (results, exit) = match inquiry {
                Inquiry::Damage(damage) => (damage::results(session, damage)?, None),
                Inquiry::Exit(sample) => (Vec::new(), sample.judge(session)?),
            };
            let mut found = lock(&found);
            found.0.extend(results);
            found.1.extend(exit);
            Ok(())
        });
        let (results, bad_exits) = mem::take(&mut *lock(&found));
        results.into_iter().for_each(&mut *report);
        ended?;
        for exit in bad_exits {
            exit.culprits(session)?.into_iter().for_each(&mut *report);
        }
        Ok(())
    }
}
