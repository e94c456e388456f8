//! What is said twice, and values that clash. The reader refuses a name that is declared twice.

use std::{collections::HashMap, hash::Hash};

use urcts_spec::{
    Diagnostic, Function, condition, enumerator_prefix,
    outline::{Declaration, Passage, expand},
};

use super::{Subject, noted, warning};

pub(super) fn check(subject: &Subject<'_>) -> Vec<Diagnostic> {
    let mut found = macros(subject);
    found.extend(enumerators(subject));
    for (written, function) in subject.functions() {
        found.extend(entries(written));
        found.extend(rules(subject, written, function));
    }
    found
}

/// Each item whose key an earlier one has, with the first of those.
fn repeats<K: Hash + Eq, T: Clone>(items: impl IntoIterator<Item = (K, T)>) -> Vec<(T, T)> {
    let mut firsts = HashMap::new();
    let mut repeats = Vec::new();
    for (key, item) in items {
        match firsts.get(&key) {
            Some(first) => repeats.push((item, T::clone(first))),
            None => drop(firsts.insert(key, item)),
        }
    }
    repeats
}

fn after(finding: Diagnostic, first: &Passage<'_>) -> Diagnostic {
    noted(finding, [format!("the first is at {first}")])
}

fn macros(subject: &Subject<'_>) -> Vec<Diagnostic> {
    let written = subject.declarations.iter().filter(|written| written.kind == "macro");
    // One name may have a definition for each platform.
    let is_plain =
        |name: &str| subject.api.macros.iter().all(|m| m.name != name || m.condition.is_none());
    let plain = written.filter(|written| is_plain(&written.name));
    let repeats = repeats(plain.map(|written| (written.name.split('(').next(), written)));
    let finding = |(again, first): (&Declaration<'_>, &Declaration<'_>)| {
        let message = format!("the macro `{}` is defined twice", again.name);
        after(again.heading.error("duplicate", message), &first.heading)
    };
    repeats.into_iter().map(finding).collect()
}

fn enumerators(subject: &Subject<'_>) -> Vec<Diagnostic> {
    let (mut by_name, mut by_value) = (Vec::new(), Vec::new());
    for written in subject.declarations.iter().filter(|written| written.kind == "enum") {
        let Some(enumeration) = subject.api.enumeration(&written.name) else { continue };
        for at in written.items.iter().map(|item| &item.name) {
            let Some(enumerator) = enumeration.named(&at.text) else { continue };
            let name = enumerator_prefix(&written.name) + &at.text;
            by_name.push((name.clone(), (name.clone(), at)));
            // These two kinds are other names for a value on purpose.
            if enumerator.name != "CURRENT" && !enumerator.deprecated {
                by_value.push(((&written.name, enumerator.value), (name, enumerator.value, at)));
            }
        }
    }
    let names = repeats(by_name).into_iter().map(|((name, at), (_, first))| {
        after(at.error("duplicate", format!("two enums declare `{name}`")), first)
    });
    let values = repeats(by_value).into_iter().map(|((name, value, at), (other, _, first))| {
        let message = format!("`{name}` and `{other}` both have the value {value} ({value:#x})");
        after(at.error("clashing-value", message), first)
    });
    names.chain(values).collect()
}

/// A code, or a condition in prose, that one `returns` list has twice.
fn entries(written: &Declaration<'_>) -> Vec<Diagnostic> {
    let codes = written.returns.iter().map(|clause| (expand(&clause.code.text), &clause.code));
    let codes = repeats(codes).into_iter().map(|(at, first)| {
        let message = format!("{} lists {} twice", written.name, expand(&at.text));
        after(warning(at, "duplicate", message), first)
    });
    let prose = written.returns.iter().flat_map(|clause| &clause.prose);
    let prose = repeats(prose.map(|at| (at.text.split_whitespace().collect::<Vec<_>>(), at)));
    let prose = prose.into_iter().map(|(at, first)| {
        after(warning(at, "duplicate", format!("{} has this condition twice", written.name)), first)
    });
    codes.chain(prose).collect()
}

/// A rule that is written twice, or whose condition already has another code. Spelling out an
/// implied rule is harmless.
fn rules(subject: &Subject<'_>, written: &Declaration<'_>, function: &Function) -> Vec<Diagnostic> {
    let (api, name) = (subject.api, &function.name);
    let (all, own) = (api.rules(function), subject.rules(written, function));
    let mut found = Vec::new();
    for rule in &own {
        let id = condition::id(api, &rule.condition);
        let first = all.iter().find(|other| condition::id(api, &other.condition) == id);
        if let Some(first) = first.filter(|first| first.code != rule.code) {
            let message =
                format!("{name} gives this condition both {} and {}", first.code, rule.code);
            let note = format!("`{}` is checked first, so {} never comes", first.text, rule.code);
            found.push(noted(warning(rule.at, "two-codes", message), [note]));
        }
    }
    let keyed = own.iter().map(|rule| ((condition::id(api, &rule.condition), &rule.code), rule.at));
    found.extend(repeats(keyed).into_iter().map(|(at, first)| {
        after(warning(at, "duplicate", format!("{name} has this rule twice")), first)
    }));
    found
}
