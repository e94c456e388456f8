//! Which cases a spec generates, and their IDs. The build script includes this file too.

use urcts_spec::{Api, Function, Rule, enumerator_prefix};

/// The groups that the suite covers.
const GROUPS: [&str; 4] = ["loader", "adapter", "platform", "device"];

pub struct Generated {
    pub id: String,
    pub function: String,
    pub subject: Subject,
}

pub enum Subject {
    Rule(Rule),
    /// An info query: its enumeration, and its name without the prefix.
    Query(String, String),
}

pub fn id(function: &Function, case: &str) -> String {
    format!("api/{}/{}/{case}", function.group, function.name)
}

/// The cases for the rules and queries that `revision` has, in the functions that `built` has.
pub fn generated(built: &Api, revision: &Api) -> Vec<Generated> {
    let mut cases = Vec::new();
    for function in built.functions.values().filter(|f| GROUPS.contains(&f.group.as_str())) {
        let Some(theirs) = revision.functions.get(&function.name) else { continue };
        let mut add = |case: String, subject| {
            cases.push(Generated {
                id: id(function, &case),
                function: function.name.clone(),
                subject,
            });
        };
        for rule in revision.rules(theirs) {
            add(format!("rule.{}", rule.id), Subject::Rule(rule));
        }
        let Some(type_name) = query_type(function) else { continue };
        let enumerators = revision.enumeration(type_name).into_iter().flat_map(|e| &e.enumerators);
        for name in enumerators.filter(|e| e.query.is_some()).map(|e| &e.name) {
            add(format!("info.{name}"), Subject::Query(type_name.to_owned(), name.clone()));
        }
    }
    cases
}

/// The enumeration of queries, if `function` takes a handle and a query and speaks the
/// size-then-value protocol.
pub fn query_type(function: &Function) -> Option<&str> {
    let [_, query, _, value, _] = function.params.as_slice() else { return None };
    (value.notes.typename.as_ref()?.0 == query.name).then_some(&query.ty.base)
}

impl Subject {
    /// The C name of a query, or the condition of a rule.
    pub fn text(&self) -> String {
        match self {
            Self::Rule(rule) => rule.text.clone(),
            Self::Query(type_name, name) => enumerator_prefix(type_name) + name,
        }
    }
}
