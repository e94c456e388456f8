//! The cases that come from the spec alone: valid calls, probes of rules, and checks of info queries.

use std::ptr;

use urcts_spec::{
    Api, Rule,
    cases::{self, Generated, Origin},
    enumerator_prefix,
};
use urcts_target::{
    built,
    outcome::{CaseResult, Ground, NotApplicable, skip},
};

use crate::{
    case::Body,
    declare::{Catalogue, Heading},
    fixtures::Cx,
    info, probe,
};

/// Adds those of the built spec, and then those of `revision`, which replace any with the same ID.
pub fn declare(catalogue: &mut Catalogue<'_>, revision: &Api) {
    let chosen = catalogue.chosen;
    for api in [built()].into_iter().chain((!ptr::eq(built(), revision)).then_some(revision)) {
        for function in built().functions.values().filter(|function| chosen(&function.name)) {
            for Generated { name, origin } in cases::generated(built(), api, function) {
                let description = &describe(api, &origin);
                let heading = Heading { name: &name, description, ground: Ground::Spec };
                catalogue.add_api(&function.name, heading, Body::Generated(origin));
            }
        }
    }
}

fn describe(api: &Api, origin: &Origin) -> String {
    match origin {
        Origin::ValidCall => probe::VALID_CALL.to_owned(),
        Origin::Rule(rule) | Origin::Prose(rule) | Origin::Bounds(rule) => probe::describe(rule),
        Origin::Query(type_name, name) => {
            let query = api.enumeration(type_name).and_then(|queries| queries.named(name));
            let full_name = enumerator_prefix(type_name) + name;
            query.map(|query| info::describe(&full_name, query)).unwrap_or_default()
        }
    }
}

/// Runs the case as the target's revision has it.
pub fn run(cx: &Cx, function: &str, origin: &Origin) -> CaseResult {
    let api = &*cx.revision.api;
    let rules = || api.rules(&api.functions[function]);
    let absent =
        |what| skip(NotApplicable, format!("revision {} has no such {what}", cx.revision.name));
    let probe_prose =
        |rule: &Rule| probe::run(cx, function, rule, &[rules(), vec![rule.clone()]].concat());
    match origin {
        Origin::ValidCall => probe::call_validly(cx, function),
        Origin::Rule(rule) => {
            let rules = rules();
            let rule = rules.iter().find(|own| own.id == rule.id).ok_or_else(|| absent("rule"))?;
            probe::run(cx, function, rule, &rules)
        }
        Origin::Prose(rule) => probe_prose(rule),
        Origin::Bounds(rule) => probe::require_bounds_checking(cx).and_then(|()| probe_prose(rule)),
        Origin::Query(type_name, name) => {
            let query = api.enumeration(type_name).and_then(|queries| queries.named(name));
            info::run(cx, function, query.ok_or_else(|| absent("query"))?)
        }
    }
}
