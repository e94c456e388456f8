//! The workers that are alive, and how many more there is room for.

use std::time::{Duration, Instant};

use urcts_suites::{Case, Needs};

use crate::{Error, Session, attempt::Attempt, handle::Worker};

/// With more than one job, so many further workers may be alive that only wait.
const WAITING: usize = 3;
/// A GPU's driver starts one process after another, so more starts at once only delay them all.
const STARTS_ON_A_GPU: usize = 2;

/// What a worker is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// Cases of valid use.
    Cases,
    /// On a GPU, those of them that mostly [wait for the host](super::backlog::waits_for_the_host).
    HostCases,
    /// Probes, which may taint it.
    Probes,
    /// Second attempts.
    Confirming,
    /// One case that needs a process to itself.
    Alone,
}

impl Role {
    /// The roles whose workers share out a backlog each.
    pub const SHARING: [Self; 3] = [Self::Cases, Self::HostCases, Self::Probes];
}

pub struct Member<'a> {
    pub worker: Worker<'a>,
    pub role: Role,
    started: Instant,
    /// The earlier attempts at its case.
    pub attempts: Vec<Attempt<'a>>,
}

impl<'a> Member<'a> {
    /// Begins another attempt at the case of `attempts`.
    pub fn retry(&mut self, attempts: Vec<Attempt<'a>>) {
        self.worker.begin(Some(attempts[0].finished.case));
        self.attempts = attempts;
    }
}

pub struct Crew<'a> {
    session: &'a Session,
    /// How long a worker takes to start the library.
    pub start_time: Duration,
    pub members: Vec<Member<'a>>,
}

impl<'a> Crew<'a> {
    pub fn new(session: &'a Session, start_time: Duration) -> Self {
        Self { session, start_time, members: Vec::new() }
    }

    /// Those that can take a further case.
    pub fn with_role(&self, role: Role) -> impl Iterator<Item = &Worker<'a>> {
        let members =
            self.members.iter().filter(move |it| it.role == role && !it.worker.is_spent());
        members.map(|it| &it.worker)
    }

    /// The index of an idle worker that is `such`.
    pub fn idle(&self, such: impl Fn(&Member<'a>) -> bool) -> Option<usize> {
        self.members.iter().position(|it| it.worker.is_idle() && !it.worker.is_spent() && such(it))
    }

    pub fn has_a_free_job(&self) -> bool {
        self.members.iter().filter(|it| it.worker.is_at_work()).count() < self.session.jobs()
    }

    pub fn is_full(&self) -> bool {
        let jobs = self.session.jobs();
        self.members.len() >= if jobs == 1 { 1 } else { jobs + WAITING }
    }

    pub fn has_room(&self) -> bool {
        let is_starting =
            |it: &&Member<'_>| it.started.elapsed() < self.start_time && !it.worker.is_idle();
        let starting = self.members.iter().filter(is_starting).count();
        !self.is_full() && (!self.session.is_gpu() || starting < STARTS_ON_A_GPU)
    }

    pub fn is_making_first_calls(&self) -> bool {
        let is_first_call = |case: &Case| matches!(case.needs(), Needs::FirstCall(_));
        self.members.iter().any(|it| it.worker.case().is_some_and(is_first_call))
    }

    /// `idle`, or else the index of a new worker, if one is wanted and there is room.
    pub fn or_start(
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

    pub fn start(&mut self, role: Role) -> Result<usize, Error> {
        Worker::start(self.session).map(|worker| self.admit(worker, role))
    }

    pub fn admit(&mut self, worker: Worker<'a>, role: Role) -> usize {
        self.members.push(Member { worker, role, started: Instant::now(), attempts: Vec::new() });
        self.members.len() - 1
    }
}
