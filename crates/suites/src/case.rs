//! A case as a value: its ID, what it needs, its ground and its body.

use urcts_api::ur_device_handle_t;
use urcts_spec::{Function, Rule, cases::Origin};
use urcts_target::{
    Target, built,
    outcome::{self, Accuracy, CaseResult, Gap, Ground, Skip, Step, Stop},
    trace,
};

use crate::{
    fixtures::{Cx, FreshProcess, Seeded, capabilities, rig::Rig},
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
    /// Has a process to itself, whose exit is judged too.
    Alone(Check<FreshProcess>),
}

/// The device that a worker serves.
pub struct OpenDevice {
    process: FreshProcess,
    shared: Option<Cx>,
}

impl OpenDevice {
    /// `position` has the indices of its adapter, its platform and itself. Unless it is `shared`, the
    /// target is not called.
    pub fn new(target: &'static Target, position: [usize; 3], shared: bool) -> Step<Self> {
        let process = FreshProcess { target, position };
        Ok(Self { shared: shared.then(|| process.open()).transpose()?, process })
    }

    /// Its handle, if it is shared.
    pub fn handle(&self) -> Option<ur_device_handle_t> {
        self.shared.map(|cx| cx.device)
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

    /// Whether it needs a process to itself.
    pub fn runs_alone(&self) -> bool {
        matches!(self.body, Body::Alone(_))
    }

    /// The function of the spec that it tests, unless it is a compute case.
    pub fn entry_point(&self) -> Option<&'static Function> {
        matches!(self.area, Area::Api(_)).then(|| &built().functions[&self.function])
    }

    /// Runs the case. A case that does not run alone needs a device that was opened as shared.
    pub fn run(&self, OpenDevice { process, shared }: &OpenDevice) -> Step<Option<Accuracy>> {
        let shared = shared.as_ref();
        let _span = trace::Span::new(&self.id, process.position);
        process.under_test.set(&self.function);
        outcome::settle(|| self.run_body(process, shared)).map_err(|stop| self.complete(stop))
    }

    fn run_body(&self, process: &FreshProcess, shared: Option<&Cx>) -> Step<Option<Accuracy>> {
        if self.entry_point().is_some() {
            process.has(&self.function)?;
        }
        let cx = || shared.expect("the runner opens the device for a case that shares it");
        let result: CaseResult = match &self.body {
            Body::Generated(origin) => generated::run(cx(), &self.function, origin),
            Body::Shared(case) => case(cx()),
            Body::Rigged(case) => case(&Rig::new(cx())?),
            Body::Seeded(case) => case(&Seeded::new(cx(), &self.id)),
            Body::Measuring(case) => return case(&Seeded::new(cx(), &self.id)).map(Some),
            Body::Alone(case) => case(process),
        };
        result.map(|()| None)
    }

    /// Adds to a failure or a skip what only the case can say.
    fn complete(&self, mut stop: Stop) -> Stop {
        if stop.cause.harm.is_some() {
            // A case marks each of its inferences. What else fails in it is the spec's to ask for.
            let plain = Some(self.ground).filter(|&ground| ground != Ground::Inference);
            stop.cause.ground.get_or_insert(plain.unwrap_or(Ground::Spec));
        }
        if stop.cause.skip == Some(Skip::Untested)
            && self.entry_point().is_some_and(capabilities::is_core)
        {
            stop.cause.gap.get_or_insert(Gap::Core);
        }
        stop
    }
}
