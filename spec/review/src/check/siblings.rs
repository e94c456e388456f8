//! Functions that answer the same condition with different codes.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use urcts_spec::{
    Api, Diagnostic, Function, Shape,
    condition::{self, Expr},
    outline::Passage,
};

use super::{
    Subject, noted, warning,
    words::{Word, sentences, words},
};

/// Two sentences say the same if they share this part of their words. Upstream copies a sentence from
/// function to function, and then edits a word or two.
const ALIKE: f64 = 0.75;
/// How many of the functions on the other side a finding names.
const WITNESSES: usize = 3;

/// One function's code for a condition.
struct Answer<'a> {
    function: &'a str,
    code: String,
    at: Passage<'a>,
}

pub(super) fn check(subject: &Subject<'_>) -> Vec<Diagnostic> {
    let groups = conditions(subject).into_iter().chain(descriptions(subject));
    groups.flat_map(|answers| dissent(&answers)).collect()
}

/// The conditions in `returns`: rules by their meaning, and prose by its words.
fn conditions<'a>(subject: &'a Subject<'a>) -> Vec<Vec<Answer<'a>>> {
    let api = subject.api;
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (written, function) in subject.functions() {
        let mut add = |key: Vec<String>, code, at: &Passage<'a>| {
            let answer = Answer { function: &function.name, code, at: at.clone() };
            groups.entry(key).or_default().push(answer);
        };
        let all = api.rules(function);
        for mut rule in subject.rules(written, function) {
            // A function that disagrees with itself is reported as that.
            let id = condition::id(api, &rule.condition);
            if all.iter().all(|r| r.code == rule.code || condition::id(api, &r.condition) != id) {
                generalise(&mut rule.condition, &|name| role(api, function, name));
                add(vec![condition::id(api, &rule.condition)], rule.code, rule.at);
            }
        }
        for clause in &written.returns {
            let Some(code) = subject.code(&clause.code.text) else { continue };
            for at in &clause.prose {
                let key = words(&at.text).into_iter().map(|word| word.text.to_lowercase());
                add(key.skip_while(|word| word == "if").collect(), code.clone(), at);
            }
        }
    }
    groups.into_values().collect()
}

/// The sentences that name a code in the descriptions of parameters of one name.
fn descriptions<'a>(subject: &'a Subject<'a>) -> Vec<Vec<Answer<'a>>> {
    let mut groups: Vec<(&str, BTreeSet<String>, Vec<Answer<'_>>)> = Vec::new();
    for (written, function) in subject.functions() {
        for item in &written.items {
            let (param, Some(desc)) = (item.name.text.as_str(), &item.desc) else { continue };
            for sentence in sentences(&words(&desc.text)) {
                let (codes, rest): (Vec<&Word<'_>>, _) =
                    sentence.iter().partition(|word| subject.code(&word.text).is_some());
                let [word] = codes.as_slice() else { continue };
                let (code, at) = (subject.code(&word.text), desc.word(word.range.clone()));
                let answer =
                    Answer { function: &function.name, code: code.unwrap_or_default(), at };
                let gist = rest.iter().map(|w| role(subject.api, function, &w.text).to_lowercase());
                let gist = gist.collect();
                match groups
                    .iter_mut()
                    .find(|(name, other, _)| *name == param && alike(other, &gist))
                {
                    Some((.., answers)) => answers.push(answer),
                    None => groups.push((param, gist, vec![answer])),
                }
            }
        }
    }
    groups.into_iter().map(|(.., answers)| answers).collect()
}

fn alike(a: &BTreeSet<String>, b: &BTreeSet<String>) -> bool {
    a.intersection(b).count() as f64 >= ALIKE * a.union(b).count() as f64
}

/// `phDevices` is to one function what `phPlatforms` is to another. Any other word is itself.
fn role(api: &Api, function: &Function, word: &str) -> String {
    let ty = function.position(word).map(|position| &function.params[position].ty);
    match ty.filter(|ty| api.shape(&ty.element()) == Some(Shape::Handle)) {
        Some(ty) if ty.is_pointer() => "handles",
        Some(_) => "handle",
        None => word,
    }
    .to_owned()
}

fn generalise(expr: &mut Expr, rename: &dyn Fn(&str) -> String) {
    let children = match expr {
        Expr::Number(_) | Expr::Constant(..) => return,
        Expr::ArgumentPath(place) => return place.param = rename(&place.param),
        Expr::Not(a) => vec![a],
        Expr::Binary(_, a, b) => vec![a, b],
        Expr::Choice(test, a, b) => vec![test, a, b],
    };
    children.into_iter().for_each(|child| generalise(child, rename));
}

/// The answers that differ from the commonest, or in a tie from the first.
fn dissent(answers: &[Answer<'_>]) -> Vec<Diagnostic> {
    let votes = |answer: &&Answer<'_>| answers.iter().filter(|a| a.code == answer.code).count();
    let Some(usual) = answers.iter().rev().max_by_key(votes) else { return Vec::new() };
    let finding = |odd: &Answer<'_>| {
        let others = answers.iter().filter(|a| a.code == usual.code && a.function != odd.function);
        let mut others: Vec<_> = others.collect();
        // The nearest relatives are the ones whose names start alike.
        let kinship =
            |name: &str| name.bytes().zip(odd.function.bytes()).take_while(|(a, b)| a == b).count();
        others.sort_by_key(|other| Reverse(kinship(other.function)));
        let who = match others.as_slice() {
            [] => return None,
            [only] => format!("{} gives", only.function),
            _ => format!("{} other functions give", others.len()),
        };
        let message = format!("{} gives {} where {who} {}", odd.function, odd.code, usual.code);
        let notes = others.iter().take(WITNESSES).map(|a| format!("{}, at {}", a.function, a.at));
        Some(noted(warning(&odd.at, "sibling-code", message), notes))
    };
    answers.iter().filter(|answer| !akin(&answer.code, &usual.code)).filter_map(finding).collect()
}

/// Whether two codes differ at most in naming the object, as `ERROR_INVALID_USM_SIZE` does.
fn akin(a: &str, b: &str) -> bool {
    let is_size = |code: &str| code.starts_with("ERROR_INVALID_") && code.ends_with("_SIZE");
    a == b || (is_size(a) && is_size(b))
}
