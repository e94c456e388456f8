//! The workers of one device, and the loop that keeps them at work.

use std::{
    mem, ptr,
    time::{Duration, Instant},
};

use urcts_suites::{Case, Needs};
use urcts_target::outcome::Status;

use crate::{
    Error, Finished, FirstWorker, Session,
    attempt::{Attempt, Risk},
    damage,
    exit::Exit,
    handle::{Done, Worker},
    os::process::wait_for_any,
    policy::{self, Damage, Next},
    schedule::{Backlog, pays_off},
    session::Access,
};

/// With more than one job, so many further workers may be alive that only wait.
const WAITING: usize = 2;

/// What a worker is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Role {
    /// Cases of valid use.
    Cases,
    /// Probes, which may taint it.
    Probes,
    /// Second attempts.
    Confirming,
    /// One case that needs a process to itself.
    Alone,
}

struct Member<'a> {
    worker: Worker<'a>,
    role: Role,
    started: Instant,
    /// The earlier attempts at its case.
    attempts: Vec<Attempt<'a>>,
}

/// A case that waits for something overdue. It is likely to fail, and its second attempt to take as long,
/// so that attempt runs at the same time.
struct Doubled<'a> {
    case: &'a Case,
    /// The first and the second, once each has ended.
    attempts: [Option<Attempt<'a>>; 2],
}

/// Takes a result. A later one for the same case replaces it.
pub type Report<'r, 'a> = &'r mut dyn FnMut(Finished<'a>);

pub struct Pool<'a> {
    session: &'a Session,
    start_time: Duration,
    members: Vec<Member<'a>>,

    cases: Backlog<'a>,
    probes: Backlog<'a>,
    /// The cases that need a first call or a process to themselves, with the next last.
    first_calls: Vec<&'a Case>,
    alone: Vec<&'a Case>,
    /// The attempts at each case that waits for [`Next::Confirm`], and for [`Next::Isolate`].
    to_confirm: Vec<Vec<Attempt<'a>>>,
    to_isolate: Vec<Vec<Attempt<'a>>>,
    doubled: Vec<Doubled<'a>>,

    // These wait until no worker is alive.
    damages: Vec<Damage<'a>>,
    bad_exits: Vec<Exit<'a>>,
    /// The attempts at each case that found its device out of order, which another worker may have caused.
    to_examine: Vec<Vec<Attempt<'a>>>,
    /// The failures that have been reported before the device's [`Access`] was known.
    unexamined: Vec<&'a Case>,
}

impl<'a> Pool<'a> {
    pub fn new(session: &'a Session, first: Option<FirstWorker>) -> Self {
        let (cases, probes, first_calls, alone, to_confirm, to_isolate) = Default::default();
        let (damages, bad_exits, to_examine, unexamined, doubled) = Default::default();
        let start_time = first.as_ref().map_or(Duration::ZERO, |first| first.start_time);
        let mut pool = Self {
            session,
            start_time,
            members: Vec::new(),
            cases,
            probes,
            first_calls,
            alone,
            to_confirm,
            to_isolate,
            damages,
            bad_exits,
            to_examine,
            doubled,
            unexamined,
        };
        // It has listed the devices without a trace.
        if let Some(process) =
            first.and_then(|it| it.process).filter(|_| session.selection.trace.is_none())
        {
            pool.admit(Worker::adopt(session, process), Role::Cases);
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
            Needs::OpenDevice if case.rule().is_some() => self.probes.push(case),
            Needs::OpenDevice => self.cases.push(case),
        }
    }

    /// Runs the cases that have been pushed, and keeps the workers for more.
    pub fn run(&mut self, report: Report<'_, 'a>) -> Result<(), Error> {
        self.drive(true, report)
    }

    /// Runs the cases that have been pushed, and ends the workers, which may change results.
    pub fn finish(&mut self, report: Report<'_, 'a>) -> Result<(), Error> {
        self.drive(false, report)
    }

    fn drive(&mut self, keeps_workers: bool, report: Report<'_, 'a>) -> Result<(), Error> {
        loop {
            while self.to_examine.is_empty() && self.assign()? {}
            let is_over =
                self.members.iter().all(|it| it.worker.is_idle()) && !self.has_waiting_cases();
            let needs_the_device = !self.damages.is_empty() || !self.bad_exits.is_empty();
            let ends_all =
                !self.to_examine.is_empty() || (is_over && (needs_the_device || !keeps_workers));
            self.retire_idle(ends_all, keeps_workers);

            let busy = || self.members.iter().map(|it| &it.worker).filter(|it| !it.is_idle());
            if busy().next().is_some() {
                wait_for_any(busy().map(|worker| &worker.process));
                self.session.launcher.require_uninterrupted()?;
                self.collect(report)?;
            } else if !self.to_examine.is_empty() {
                self.examine(report)?;
            } else if needs_the_device {
                self.investigate(report)?;
            } else {
                assert!(is_over, "a case is left that no worker takes");
                return Ok(());
            }
        }
    }

    fn has_first_attempts(&self) -> bool {
        !(self.cases.is_empty() && self.probes.is_empty() && self.first_calls.is_empty())
    }

    fn has_waiting_cases(&self) -> bool {
        self.has_first_attempts()
            || !(self.alone.is_empty() && self.to_confirm.is_empty() && self.to_isolate.is_empty())
    }

    fn with_role(&self, role: Role) -> impl Iterator<Item = &Worker<'a>> {
        let members =
            self.members.iter().filter(move |it| it.role == role && !it.worker.is_spent());
        members.map(|it| &it.worker)
    }

    /// The index of an idle worker that is `such`.
    fn idle(&self, such: impl Fn(&Member<'a>) -> bool) -> Option<usize> {
        self.members.iter().position(|it| it.worker.is_idle() && !it.worker.is_spent() && such(it))
    }

    fn has_a_free_job(&self) -> bool {
        self.members.iter().filter(|it| it.worker.is_at_work()).count() < self.session.jobs()
    }

    fn is_full(&self) -> bool {
        let jobs = self.session.jobs();
        self.members.len() >= if jobs == 1 { 1 } else { jobs + WAITING }
    }

    fn is_gpu(&self) -> bool {
        self.session.target.device_type.as_deref() == Some("gpu")
    }

    /// A GPU's driver starts one process after another, so many starts at once only delay them all.
    fn has_room(&self) -> bool {
        let starting = self.members.iter().filter(|it| it.started.elapsed() < self.start_time);
        !self.is_full()
            && !(self.is_gpu() && starting.filter(|it| !it.worker.is_idle()).count() >= 2)
    }

    fn wants_another(&self, role: Role, backlog: &Backlog<'a>) -> bool {
        let workers = self.with_role(role).count();
        // Processes take turns on a GPU, a millisecond or more at a time. Only work on the host gains.
        let gpu = std::env::var("URCTS_X").ok().and_then(|it| it.parse().ok()).unwrap_or(1);
        let most =
            if self.is_gpu() && !backlog.has_compute_cases() { gpu } else { self.session.jobs() };
        let work = backlog.estimate(self.with_role(role).filter_map(Worker::running_time));
        !backlog.is_empty() && workers < most && pays_off(work, workers, self.start_time)
    }

    /// The index of the next case to confirm.
    ///
    /// One that may damage its worker waits until the others have run, and the latest goes first. No case
    /// then comes after the same suspect in both of its workers, so one worker confirms them all.
    fn next_to_confirm(&self) -> Option<usize> {
        let is_late = !self.has_first_attempts()
            && [Role::Cases, Role::Probes]
                .iter()
                .all(|&it| self.with_role(it).all(|it| it.case().is_none()));
        let of = |risk| self.to_confirm.iter().rposition(|attempts| attempts[0].risk == risk);
        of(Risk::None).or_else(|| of(Risk::Fault).or_else(|| of(Risk::Taint)).filter(|_| is_late))
    }

    fn wants_another_to_confirm(&self, first: &Attempt<'a>) -> bool {
        let able =
            self.with_role(Role::Confirming).filter(|it| policy::can_confirm(&it.history, first));
        let work = self.to_confirm.iter().map(|attempts| attempts[0].finished.time).sum();
        pays_off(work, able.count(), self.start_time)
    }

    /// Gives one waiting case to a worker, if a job is free, and says whether it has.
    fn assign(&mut self) -> Result<bool, Error> {
        if !self.has_a_free_job() {
            return Ok(false);
        }
        let has_room = self.has_room();
        if has_room && let Some(attempts) = self.to_isolate.pop() {
            let at = self.start(Role::Confirming)?;
            return Ok(self.retry(at, attempts));
        }
        if let Some(case) = self.overdue() {
            let is_able =
                |it: &Member<'a>| it.role == Role::Confirming && !it.worker.history.has_suspects();
            if let Some(at) = self.or_start(self.idle(is_able), true, Role::Confirming)? {
                self.doubled.push(Doubled { case, attempts: [None, None] });
                self.members[at].worker.begin(Some(case));
                return Ok(true);
            }
        }
        if let Some(next) = self.next_to_confirm() {
            let first = &self.to_confirm[next][0];
            let case = first.finished.case;
            let is_able = |it: &Member<'a>| {
                it.role == Role::Confirming
                    && it.worker.suits(case)
                    && policy::can_confirm(&it.worker.history, first)
            };
            let wants_another =
                case.needs() != Needs::OpenDevice || self.wants_another_to_confirm(first);
            if let Some(at) = self.or_start(self.idle(is_able), wants_another, Role::Confirming)? {
                let attempts = self.to_confirm.remove(next);
                return Ok(self.retry(at, attempts));
            }
        }
        if let Some(&case) = self.first_calls.last()
            && let Some(at) = self.idle(|it| it.role != Role::Confirming && it.worker.suits(case))
        {
            self.members[at].worker.begin(self.first_calls.pop());
            return Ok(true);
        }
        for role in [Role::Cases, Role::Probes] {
            let backlog = if role == Role::Cases { &self.cases } else { &self.probes };
            // One that has run nothing yet can take any role.
            let idle = self.idle(|it| it.role == role || it.worker.history.cases.is_empty());
            let (idle, wants_another) =
                (idle.filter(|_| !backlog.is_empty()), self.wants_another(role, backlog));
            let Some(at) = self.or_start(idle, wants_another, role)? else { continue };
            let is_opener_free = idle.is_none() && !self.is_making_first_calls();
            let backlog = if role == Role::Cases { &mut self.cases } else { &mut self.probes };
            let Member { worker, role: own, .. } = &mut self.members[at];
            let area = worker.history.cases.last().map(|past| past.case.area);
            let first_call = is_opener_free.then(|| self.first_calls.pop()).flatten();
            worker.begin(first_call.or_else(|| backlog.take(area)));
            *own = role;
            return Ok(true);
        }
        let is_opener_needed = !self.first_calls.is_empty()
            && !self.is_making_first_calls()
            && self.cases.is_empty()
            && self.probes.is_empty();
        let (role, waiting) = match is_opener_needed {
            true => (Role::Cases, &mut self.first_calls),
            false => (Role::Alone, &mut self.alone),
        };
        let Some(case) = has_room.then(|| waiting.pop()).flatten() else { return Ok(false) };
        let at = self.start(role)?;
        self.members[at].worker.begin(Some(case));
        Ok(true)
    }

    /// A case that is to be [`Doubled`].
    fn overdue(&self) -> Option<&'a Case> {
        let waiting = self
            .with_role(Role::Cases)
            .filter(|it| !it.is_at_work() && !it.history.cases.is_empty());
        let is_single = |case: &&Case| self.doubled.iter().all(|it| !ptr::eq(it.case, *case));
        waiting.filter_map(Worker::case).find(is_single)
    }

    /// The attempts at a case that has just had `attempt`, unless it waits for its double.
    fn join(
        &mut self,
        mut attempts: Vec<Attempt<'a>>,
        attempt: Attempt<'a>,
        role: Role,
    ) -> Option<Vec<Attempt<'a>>> {
        let Some(at) = self.doubled.iter().position(|it| ptr::eq(it.case, attempt.finished.case))
        else {
            attempts.push(attempt);
            return Some(attempts);
        };
        self.doubled[at].attempts[usize::from(role == Role::Confirming)] = Some(attempt);
        self.doubled[at].attempts.iter().all(Option::is_some).then(|| {
            attempts.extend(self.doubled.remove(at).attempts.into_iter().flatten());
            attempts.truncate(if attempts[0].doubt.is_some() { 2 } else { 1 });
            attempts
        })
    }

    fn is_making_first_calls(&self) -> bool {
        self.members
            .iter()
            .any(|it| it.worker.case().is_some_and(|it| matches!(it.needs(), Needs::FirstCall(_))))
    }

    fn retry(&mut self, at: usize, attempts: Vec<Attempt<'a>>) -> bool {
        self.members[at].worker.begin(Some(attempts[0].finished.case));
        self.members[at].attempts = attempts;
        true
    }

    fn or_start(
        &mut self,
        idle: Option<usize>,
        is_wanted: bool,
        role: Role,
    ) -> Result<Option<usize>, Error> {
        match idle {
            None if is_wanted && self.has_room() => self.start(role).map(Some),
            idle => Ok(idle),
        }
    }

    fn start(&mut self, role: Role) -> Result<usize, Error> {
        Worker::start(self.session).map(|worker| self.admit(worker, role))
    }

    fn admit(&mut self, worker: Worker<'a>, role: Role) -> usize {
        self.members.push(Member { worker, role, started: Instant::now(), attempts: Vec::new() });
        self.members.len() - 1
    }

    /// Ends the idle workers that are of no further use, or whose place another needs.
    fn retire_idle(&mut self, all: bool, keeps_workers: bool) {
        let is_leaving = |it: &Member<'_>| it.worker.is_spent() && it.worker.case().is_none();
        let is_stuck = self.has_waiting_cases()
            && self.has_a_free_job()
            && self.is_full()
            && !self.members.iter().any(is_leaving);
        let has_work = |role| match role {
            Role::Cases => !self.cases.is_empty(),
            Role::Probes => !self.probes.is_empty(),
            Role::Confirming => !is_stuck,
            Role::Alone => false,
        };
        let is_wanted = |it: &Member<'_>| (keeps_workers && !is_stuck) || has_work(it.role);
        let unwanted: Vec<_> =
            self.members.iter().map(|it| all || it.worker.is_spent() || !is_wanted(it)).collect();
        for (member, is_unwanted) in self.members.iter_mut().zip(unwanted) {
            if is_unwanted && member.worker.is_idle() {
                member.worker.retire();
            }
        }
    }

    /// Takes in what the workers have done by now.
    fn collect(&mut self, report: Report<'_, 'a>) -> Result<(), Error> {
        for at in 0..self.members.len() {
            let Member { worker, role, attempts, .. } = &mut self.members[at];
            match worker.poll()? {
                Some(Done::Attempted(attempt)) => {
                    match role {
                        Role::Cases => self.cases.note_end(attempt.finished.time),
                        Role::Probes => self.probes.note_end(attempt.finished.time),
                        _ => {}
                    }
                    // Earlier damage explains it as well, and another worker will tell.
                    let is_unexplained = worker.is_out_of_order && attempt.doubt.is_none();
                    let (earlier, role) = (mem::take(attempts), *role);
                    let Some(attempts) = self.join(earlier, attempt, role) else { continue };
                    match is_unexplained && self.session.access().is_none() {
                        true => self.to_examine.push(attempts),
                        false => self.follow_policy(attempts, report),
                    }
                }
                Some(Done::Exited(exit)) => self.bad_exits.extend(exit),
                Some(Done::Checked(_)) | None => {}
            }
        }
        self.members.retain(|it| !it.worker.process.is_gone());
        Ok(())
    }

    fn follow_policy(&mut self, attempts: Vec<Attempt<'a>>, report: Report<'_, 'a>) {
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

    fn investigate(&mut self, report: Report<'_, 'a>) -> Result<(), Error> {
        for damage in mem::take(&mut self.damages) {
            damage::results(self.session, damage)?.into_iter().for_each(&mut *report);
        }
        for exit in mem::take(&mut self.bad_exits) {
            exit.culprits(self.session)?.into_iter().for_each(&mut *report);
        }
        Ok(())
    }
}
