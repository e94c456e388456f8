//! What a spec folder says of a case.

use urcts_spec::{
    Rule,
    cases::Origin,
    outline::{Clause, Declaration, Item, Passage, expand},
};
use urcts_suites::Case;

pub struct Quotation {
    /// The file and the line.
    pub place: String,
    /// On one line.
    pub words: String,
}

/// The passages on the case's rule or query, or else on its function. Where the folder has no prose,
/// that is only the function's place.
pub fn of(case: &Case, outline: &[Declaration<'_>]) -> Vec<Quotation> {
    let is_own = |it: &&Declaration<'_>| case.entry_point.is_some() && it.name == case.function;
    let Some(function) = outline.iter().find(is_own) else { return Vec::new() };
    let prose = function.prose.iter().map(|it| quote("", it));
    let mut said: Vec<_> = match case.origin() {
        Some(Origin::Rule(rule)) => of_a_rule(function, rule),
        Some(Origin::Prose(rule) | Origin::Bounds(rule)) => {
            clauses(function, rule).flat_map(|it| conditions(it, &it.prose)).collect()
        }
        Some(Origin::Query(type_name, query)) => {
            // An experimental feature's file declares the type again, to add to it.
            let items = outline.iter().filter(|it| it.name == *type_name).flat_map(|it| &it.items);
            items.filter(|item| item.name.text == *query).filter_map(description).collect()
        }
        Some(Origin::ValidCall) => prose.collect(),
        None => prose
            .chain(function.analogues.iter().map(|it| quote("Analogue: ", it)))
            .chain(function.returns.iter().flat_map(|it| conditions(it, &it.prose)))
            .collect(),
    };
    said.retain(|quotation| !quotation.words.is_empty());
    if said.is_empty() {
        said.push(Quotation { place: function.heading.to_string(), words: function.name.clone() });
    }
    said
}

/// A rule that is not written out follows from the type and the annotations of a parameter.
fn of_a_rule(function: &Declaration<'_>, rule: &Rule) -> Vec<Quotation> {
    let is_it = |it: &&Passage<'_>| one_line(&it.text) == rule.text;
    let written =
        clauses(function, rule).flat_map(|it| conditions(it, it.rules.iter().find(is_it)));
    let written: Vec<_> = written.collect();
    if !written.is_empty() {
        return written;
    }
    let places = rule.condition.places();
    let is_read = |param: &&Item<'_>| places.iter().any(|place| place.param == param.name.text);
    function.items.iter().filter(is_read).filter_map(description).collect()
}

/// Those that have the rule's code.
fn clauses<'a>(function: &'a Declaration<'_>, rule: &Rule) -> impl Iterator<Item = &'a Clause<'a>> {
    let code = format!("UR_RESULT_{}", rule.code);
    function.returns.iter().filter(move |clause| expand(&clause.code.text) == code)
}

fn conditions<'a>(
    clause: &Clause<'_>,
    chosen: impl IntoIterator<Item = &'a Passage<'a>>,
) -> Vec<Quotation> {
    let code = format!("{}: ", expand(&clause.code.text));
    chosen.into_iter().map(|condition| quote(&code, condition)).collect()
}

fn description(item: &Item<'_>) -> Option<Quotation> {
    Some(quote(&format!("{}: ", item.name.text), item.desc.as_ref()?))
}

fn quote(heading: &str, passage: &Passage<'_>) -> Quotation {
    Quotation { place: passage.to_string(), words: heading.to_owned() + &one_line(&passage.text) }
}

fn one_line(text: &str) -> String {
    expand(text).split_whitespace().collect::<Vec<_>>().join(" ")
}
