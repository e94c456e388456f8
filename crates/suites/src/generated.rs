//! The cases that come from the spec alone: valid calls, probes of rules, and checks of info queries.

use std::ptr;

use urcts_spec::{
    Api, Function, Rule,
    cases::{self, Generated, Origin},
    enumerator_prefix, renames,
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
pub fn declare(catalogue: &mut Catalogue<'_>, revision: &'static Api) {
    let chosen = catalogue.chosen;
    for api in [built()].into_iter().chain((!ptr::eq(built(), revision)).then_some(revision)) {
        for name in api.functions.keys().filter(|name| chosen(name) && !renames::is_retired(name)) {
            let declaring = if built().functions.contains_key(name) { built() } else { api };
            let function = &declaring.functions[name];
            for Generated { name, origin } in cases::generated(declaring, api, function) {
                let description = &describe(api, &origin);
                let heading = Heading { name: &name, description, ground: Ground::Spec };
                catalogue.add_of(function, heading, Body::Generated(origin));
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
pub fn run(cx: &Cx, function: &'static Function, origin: &Origin) -> CaseResult {
    let api = cx.revision.api;
    let (declared, _) = cx.declared(&function.name)?;
    let rules = || api.rules(declared);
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
