//! A case as a value: its ID, what it needs, its ground and its body.

use urcts_api::ur_result_t;
use urcts_spec::{Function, Rule, cases::Origin};
use urcts_target::{
    Target, built,
    outcome::{
        self, Accuracy, CaseResult, Cause, Gap, Ground, Harm, Skip, Status, Step, Stop, Symptom,
    },
    trace,
};

use crate::{
    fixtures::{
        Cx, FirstCall, FreshProcess, Seeded, capabilities,
        partner::{Guest, PARTS},
        rig::{Rig, kernel, pattern, same_bytes},
    },
    generated,
};

/// One check, with a permanent ID.
pub struct Case {
    /// Its area, its function and its own name.
    pub id: String,
    /// Where in the suite it lies.
    pub area: Area,
    /// The entry point that it tests, or under `compute` the kernel function.
    pub function: String,
    /// The declaration of that entry point: the built spec's, if it has one.
    pub entry_point: Option<&'static Function>,
    /// What it does, for `urcts explain`.
    pub description: String,
    /// What its checks rest on, but for those that it marks as [`inferred`](outcome::inferred).
    pub ground: Ground,
    pub(crate) body: Body,
}

/// The first two parts of an ID.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Area {
    /// The entry points of one file of the spec.
    Api(&'static str),
    /// A family of kernel functions.
    Compute(&'static str),
}

pub(crate) type Check<S, T = ()> = Box<dyn Fn(&S) -> Step<T> + Send + Sync>;

/// A case's code, by what it needs.
pub(crate) enum Body {
    Generated(Origin),
    /// Shares a worker, and the handles in it, with other cases.
    Shared(Check<Cx>),
    /// As `Shared`, with a context and a queue.
    Rigged(Check<Rig>),
    /// As `Shared`, with random numbers of its own.
    Seeded(Check<Seeded>),
    /// As `Seeded`, and reports how accurate the results were.
    Measuring(Check<Seeded, Accuracy>),
    First(Check<FirstCall>),
    /// Has a process to itself, and releases what it sees fit before that exits.
    Alone(Check<FreshProcess>),
}

/// What a case needs of its worker.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Needs {
    /// The device's handles, which other cases use too.
    OpenDevice,
    /// To make the first call of its function, which is the spec's function of this index.
    FirstCall(usize),
    /// That no other case runs there.
    OwnProcess,
}

/// The device that a worker serves.
pub struct Device {
    process: FreshProcess,
    shared: Option<Cx>,
    /// Present once the worker has been another's partner.
    guest: Option<Guest>,
}

impl Device {
    /// `position` has the indices of its adapter, its platform and itself. The target is not called.
    pub fn new(target: &'static Target, position: [usize; 3]) -> Self {
        Self { process: FreshProcess { target, position }, shared: None, guest: None }
    }

    /// Gets the handles that cases share.
    pub fn open(&mut self) -> CaseResult {
        self.process.open().map(|cx| self.shared = Some(cx))
    }

    /// Does a part of a case that another worker runs.
    pub fn assist(&mut self, part: usize, message: &[u8]) -> Step<Vec<u8>> {
        let cx = self.shared.map_or_else(|| self.process.open(), Ok)?;
        let guest = self.guest.take().map_or_else(|| Guest::new(&cx), Ok)?;
        let guest = self.guest.insert(guest);
        outcome::settle(|| PARTS[part].0(guest, message))
    }

    /// Whether a few bytes still get to the device and back.
    pub fn works(&self) -> CaseResult {
        let cx = self.shared.map_or_else(|| self.process.open(), Ok)?;
        let (rig, bytes) = (Rig::new(&cx)?, pattern(1, 64));
        let read = rig.read_buffer(rig.buffer(&bytes)?, bytes.len())?;
        same_bytes("a buffer loses its data", &bytes, &read)
    }
}

impl Case {
    /// What it was generated from, unless it is written.
    pub fn origin(&self) -> Option<&Origin> {
        match &self.body {
            Body::Generated(origin) => Some(origin),
            _ => None,
        }
    }

    /// The rule, if this is a probe.
    pub fn rule(&self) -> Option<&Rule> {
        match self.origin()? {
            Origin::Rule(rule) | Origin::Prose(rule) | Origin::Bounds(rule) => Some(rule),
            _ => None,
        }
    }

    /// Whether it keeps every processor busy in a full run.
    pub fn is_numeric(&self) -> bool {
        matches!(self.body, Body::Measuring(_))
    }

    /// What it needs of its worker.
    pub fn needs(&self) -> Needs {
        match self.body {
            Body::Alone(_) => Needs::OwnProcess,
            Body::First(_) => {
                Needs::FirstCall(built().functions.get_index_of(&self.function).unwrap_or_default())
            }
            _ => Needs::OpenDevice,
        }
    }

    /// Runs the case, on a device that is as it [needs](Self::needs).
    pub fn run(&self, Device { process, shared, .. }: &Device) -> Step<Option<Accuracy>> {
        let shared = shared.as_ref();
        let _span = trace::Span::new(&self.id, process.position);
        process.under_test.set(&self.function);
        outcome::settle(|| self.run_body(process, shared))
            .map_err(|stop| self.complete(process, stop))
    }

    fn run_body(&self, process: &FreshProcess, shared: Option<&Cx>) -> Step<Option<Accuracy>> {
        match (&self.body, self.entry_point) {
            (_, None) => {}
            (Body::Generated(_), _) => _ = process.declared(&self.function)?,
            // A written case launches through whichever functions the revision has.
            _ if kernel::has_a_forerunner(process, &self.function) => {}
            _ => _ = process.has(&self.function)?,
        }
        let cx = || shared.expect("the runner opens the device for a case that shares it");
        let result: CaseResult = match &self.body {
            Body::Generated(origin) => {
                generated::run(cx(), self.entry_point.expect("it has a declaration"), origin)
            }
            Body::Shared(case) => case(cx()),
            Body::Rigged(case) => case(&Rig::new(cx())?),
            Body::Seeded(case) => case(&Seeded::new(cx(), &self.id)),
            Body::Measuring(case) => return case(&Seeded::new(cx(), &self.id)).map(Some),
            Body::First(case) => case(&FirstCall(*process)),
            Body::Alone(case) => case(process),
        };
        result.map(|()| None)
    }

    /// Whether `stop` is the failure of a call that the case only relies on: one that comes before any
    /// call of its own function, or that the adapter does not implement.
    fn is_blocked_by(&self, target: &Target, stop: &Stop) -> bool {
        let Cause { harm, ground, failed_in, symptom, .. } = &stop.cause;
        let is_unimplemented =
            stop.actual == Some(ur_result_t::ERROR_UNSUPPORTED_FEATURE.to_string());
        // The calls that build and launch a compute case's kernel are all its own.
        self.entry_point.is_some()
            && stop.status == Status::Fail
            && *harm == Some(Harm::WrongAnswer)
            // Some optional outputs are asked for in one case only, which is then their test.
            && symptom.is_some_and(|symptom| symptom != Symptom::NoOutput)
            && *ground != Some(Ground::Inference)
            && failed_in.as_ref().is_some_and(|function| *function != self.function)
            && (is_unimplemented || !target.under_test.was_called())
    }

    /// Adds to a failure or a skip what only the case can say.
    fn complete(&self, target: &Target, mut stop: Stop) -> Stop {
        if self.is_blocked_by(target, &stop) {
            stop = stop.blocking();
        }
        if stop.cause.harm.is_some() {
            // A case marks each of its inferences. What else fails in it is the spec's to ask for.
            let plain = Some(self.ground).filter(|&ground| ground != Ground::Inference);
            stop.cause.ground.get_or_insert(plain.unwrap_or(Ground::Spec));
        }
        if stop.cause.skip == Some(Skip::Untested)
            && self.entry_point.is_some_and(capabilities::is_core)
        {
            stop.cause.gap.get_or_insert(Gap::Core);
        }
        stop
    }
}
