//! The cases: generated from the spec, and written for its prose.

mod api;
mod compute;
mod context;
mod declare;
mod info;
pub mod listing;
mod plan;
mod probe;
pub mod rig;
mod script;
mod seeded;
mod support;
pub mod threads;

use std::collections::BTreeMap;

pub use context::{Cx, Pristine, discover};
use declare::{Catalogue, DECLARED};
use plan::Generated;
pub use plan::Subject;
use rig::Rig;
use seeded::Seeded;
use urcts_spec::{Api, Rule, enumerator_prefix};

use crate::{
    outcome::{self, Accuracy, Gap, Ground, NotApplicable, Skip, Step, Stop, Verdict, skip},
    target::built,
};

pub struct Case {
    pub id: String,
    /// The entry point that it tests, or under `compute` the kernel function.
    pub function: String,
    body: Body,
    /// What a written case checks.
    summary: &'static str,
    ground: Ground,
}

type Check<S> = Box<dyn Fn(&S) -> Verdict + Send + Sync>;

pub enum Body {
    Generated(Subject),
    /// A row of the table of compute cases, which its ID names.
    Compute,
    /// Shares a worker, and the handles in it, with other cases.
    Shared(Check<Cx>),
    /// As `Shared`, with a context and a queue.
    Rigged(Check<Rig>),
    /// As `Shared`, with random numbers of its own.
    Seeded(Check<Seeded>),
    /// Has a process to itself, whose exit is judged too.
    Alone(Check<Pristine>),
}

/// Every case for a target of `revision`, in the order of their IDs.
///
/// That is the built spec's cases, of which some may skip, and those of the revision's own rules
/// and queries.
pub fn catalogue(revision: &Api) -> Vec<Case> {
    cases_of(revision, |_| true)
}

/// The part of the [`catalogue`] that tests the chosen functions.
pub fn cases_of(revision: &Api, chosen: impl Fn(&str) -> bool) -> Vec<Case> {
    let apis = [built()].into_iter().chain((!std::ptr::eq(built(), revision)).then_some(revision));
    let functions = || built().functions.values().filter(|function| chosen(&function.name));
    let generated = apis
        .flat_map(|api| functions().flat_map(|function| plan::generated(built(), api, function)));
    let mut written = Catalogue { chosen: &chosen, cases: Vec::new() };
    DECLARED.iter().for_each(|declare| declare(&mut written));
    let generated = generated.map(|Generated { id, function, subject }| Case {
        id,
        function,
        body: Body::Generated(subject),
        summary: "",
        ground: Ground::Spec,
    });
    let tabled = compute::plan::cases(&chosen).into_iter();
    let tabled = tabled.map(|(id, function)| Case {
        id,
        function: function.to_owned(),
        body: Body::Compute,
        summary: "",
        ground: Ground::Language,
    });
    let all = generated.chain(written.cases).chain(tabled);
    let by_id: BTreeMap<_, _> = all.map(|case| (case.id.clone(), case)).collect();
    by_id.into_values().collect()
}

impl Case {
    /// The rule, if this is a probe.
    pub fn rule(&self) -> Option<&Rule> {
        match &self.body {
            Body::Generated(Subject::Rule(rule) | Subject::Prose(rule)) => Some(rule),
            _ => None,
        }
    }

    /// What it was generated from, unless it is written.
    pub fn subject(&self) -> Option<&Subject> {
        match &self.body {
            Body::Generated(subject) => Some(subject),
            _ => None,
        }
    }

    pub fn runs_alone(&self) -> bool {
        matches!(self.body, Body::Alone(_))
    }

    /// What the case does, for `urcts explain`.
    pub fn description(&self, revision: &Api) -> String {
        match &self.body {
            Body::Generated(Subject::Rule(rule) | Subject::Prose(rule)) => probe::describe(rule),
            Body::Generated(Subject::ValidCall) => probe::VALID_CALL.to_owned(),
            Body::Generated(Subject::Query(type_name, name)) => {
                let mut both = [revision, built()].into_iter();
                let query = both.find_map(|api| api.enumeration(type_name)?.named(name));
                query
                    .map(|query| info::describe(&(enumerator_prefix(type_name) + name), query))
                    .unwrap_or_default()
            }
            Body::Compute => compute::Row::of(&self.id).description,
            _ => self.summary.trim().to_owned(),
        }
    }

    /// Runs the case. `shared` has the worker's handles, and is `None` for a case that runs alone.
    pub fn run(&self, pristine: &Pristine, shared: Option<&Cx>) -> Step<Option<Accuracy>> {
        let _span = crate::trace::Span::new(&self.id, pristine.position);
        pristine.subject.set(&self.function);
        outcome::settle(|| self.run_body(pristine, shared)).map_err(|stop| self.complete(stop))
    }

    /// Adds to a failure or a skip what only the case can say.
    fn complete(&self, mut stop: Stop) -> Stop {
        if stop.cause.harm.is_some() {
            // A case marks each of its inferences. What else fails in it is the spec's to ask for.
            let plain = Some(self.ground()).filter(|&ground| ground != Ground::Inference);
            stop.cause.ground.get_or_insert(plain.unwrap_or(Ground::Spec));
        }
        if stop.cause.skip == Some(Skip::Untested)
            && self.entry_point().is_some_and(support::is_core)
        {
            stop.cause.gap.get_or_insert(Gap::Core);
        }
        stop
    }

    /// What its checks rest on.
    pub fn ground(&self) -> Ground {
        match self.body {
            Body::Compute => compute::Row::of(&self.id).ground,
            _ => self.ground,
        }
    }

    /// The function of the spec that it tests, unless it is a compute case.
    pub fn entry_point(&self) -> Option<&'static urcts_spec::Function> {
        built().functions.get(&self.function)
    }

    fn run_body(&self, pristine: &Pristine, shared: Option<&Cx>) -> Step<Option<Accuracy>> {
        if self.entry_point().is_some() {
            pristine.has(&self.function)?;
        }
        let cx = || shared.expect("the runner opens the device for a case that shares it");
        let absent = |what| {
            skip(NotApplicable, format!("revision {} has no such {what}", pristine.revision.name))
        };
        let api = &*pristine.revision.api;
        let verdict = match &self.body {
            Body::Compute => return (compute::Row::of(&self.id).run)(cx()),
            Body::Alone(case) => case(pristine),
            Body::Shared(case) => case(cx()),
            Body::Rigged(case) => case(&Rig::new(cx())?),
            Body::Seeded(case) => case(&Seeded::new(cx(), &self.id)),
            Body::Generated(Subject::ValidCall) => probe::call_validly(cx(), &self.function),
            Body::Generated(Subject::Rule(rule)) => {
                let rules = api.rules(&api.functions[&self.function]);
                let rule =
                    rules.iter().find(|own| own.id == rule.id).ok_or_else(|| absent("rule"))?;
                probe::run(cx(), &self.function, rule, &rules)
            }
            Body::Generated(Subject::Prose(rule)) => {
                let mut rules = api.rules(&api.functions[&self.function]);
                rules.push(rule.clone());
                probe::run(cx(), &self.function, rule, &rules)
            }
            Body::Generated(Subject::Query(type_name, name)) => {
                let query = api.enumeration(type_name).and_then(|queries| queries.named(name));
                info::run(cx(), &self.function, query.ok_or_else(|| absent("query"))?)
            }
        };
        verdict.map(|()| None)
    }
}
