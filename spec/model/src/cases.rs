//! Which cases a spec generates, and their IDs.

use crate::{Api, Field, Function, Rule, condition};

/// The size of each buffer and USM allocation that a probe is given.
pub const MEMORY_BYTES: usize = 1024;

/// The file, in a spec folder, in which the user gives the valid arguments of new functions.
pub const USER_OVERLAY: &str = "urcts.yaml";
/// What an overlay may give an untyped pointer: an allocation of [`MEMORY_BYTES`].
pub const USM_HINTS: [&str; 3] = ["HOST_USM", "DEVICE_USM", "SHARED_USM"];

/// A case that needs no code of its own.
pub struct Generated {
    /// The last part of its ID.
    pub name: String,
    /// What it checks.
    pub origin: Origin,
}

/// What in the spec a case is generated from.
pub enum Origin {
    /// The plainest valid call of the function.
    ValidCall,
    /// A backticked rule.
    Rule(Rule),
    /// A rule that the spec gives in prose, and that the validation layer checks all the same.
    Prose(Rule),
    /// As `Prose`, for a `[bounds(..)]` annotation.
    Bounds(Rule),
    /// An info query: its enumeration, and its name without the prefix.
    Query(String, String),
}

/// The ID of a case of `function`.
pub fn id(function: &Function, case: &str) -> String {
    format!("api/{}/{}/{case}", function.group, function.name)
}

/// The cases for the rules and queries that `revision` gives a function, which `built` declares.
pub fn generated(built: &Api, revision: &Api, function: &Function) -> Vec<Generated> {
    let Some(theirs) = revision.functions.get(&function.name) else { return Vec::new() };
    let mut cases = Vec::new();
    let mut add = |name, origin| cases.push(Generated { name, origin });
    // The info checks make the valid calls of a query, and written cases those of a loader's functions.
    if query_type(function).is_none() && !function.loader_only {
        add("call.valid".to_owned(), Origin::ValidCall);
    }
    for rule in revision.rules(theirs) {
        add(format!("rule.{}", rule.id), Origin::Rule(rule));
    }
    if let Some(rule) = null_event_rule(built, function) {
        add(format!("prose.{}", rule.id), Origin::Prose(rule));
    }
    for rule in bounds_rules(built, function) {
        add(format!("prose.{}", rule.id), Origin::Bounds(rule));
    }
    if let Some(type_name) = query_type(function) {
        let enumerators = revision.enumeration(type_name).into_iter().flat_map(|e| &e.enumerators);
        for name in enumerators.filter(|e| e.query.is_some()).map(|e| &e.name) {
            add(format!("info.{name}"), Origin::Query(type_name.to_owned(), name.clone()));
        }
    }
    cases
}

/// A null event in a wait list, and a range that leaves the memory which a probe is given.
pub fn prose_rules(built: &Api, function: &Function) -> Vec<Rule> {
    null_event_rule(built, function).into_iter().chain(bounds_rules(built, function)).collect()
}

fn null_event_rule(built: &Api, function: &Function) -> Option<Rule> {
    let last_is_null =
        |n: usize| format!("(numEventsInWaitList == {n} && phEventWaitList[{}] == NULL)", n - 1);
    let text = format!("{} || {}", last_is_null(1), last_is_null(2));
    rule(built, function, "null_event".to_owned(), text, "ERROR_INVALID_EVENT_WAIT_LIST")
}

fn bounds_rules(built: &Api, function: &Function) -> Vec<Rule> {
    let mut rules: Vec<Rule> = Vec::new();
    for param in &function.params {
        let is_new = |text: &String| rules.iter().all(|rule| rule.text != *text);
        if let Some(text) = overrun(built, function, param).filter(is_new) {
            let id = format!("bounds.{}", param.name);
            rules.extend(rule(built, function, id, text, "ERROR_INVALID_SIZE"));
        }
    }
    rules
}

/// `None` if the function lacks the code, or the parameters of the condition.
fn rule(built: &Api, function: &Function, id: String, text: String, code: &str) -> Option<Rule> {
    let code = function.codes.iter().find(|own| *own == code)?.clone();
    let condition = condition::parse(built, &function.params, &text).ok()?;
    Some(Rule { id, text, condition, code })
}

/// The condition under which a call passes the end of `memory`, by little.
fn overrun(built: &Api, function: &Function, memory: &Field) -> Option<String> {
    let (start, size) = memory.notes.bounds.as_ref()?;
    let is_region = built.record(&function.params[function.position(size)?].ty.base).is_some();
    let end = if memory.name.contains("Image") {
        let members = &built.record("ur_image_desc_t")?.members;
        members.iter().find(|member| member.name == "width")?.notes.valid.clone()?
    } else {
        MEMORY_BYTES.to_string()
    };
    Some(match start.as_str() {
        _ if is_region => format!("{start}.x + {size}.width > {end}"),
        "0" => format!("{size} > {end}"),
        _ => format!("{start} + {size} > {end}"),
    })
}

/// The enumeration of queries, if `function` speaks the size-then-value protocol.
pub fn query_type(function: &Function) -> Option<&str> {
    let [.., query, _, value, _] = function.params.as_slice() else { return None };
    (value.notes.typename.as_ref()?.0 == query.name).then_some(&query.ty.base)
}
