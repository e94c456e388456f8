//! Prose that names one result code while `returns` gives another, or none.

use urcts_spec::{Diagnostic, Function, outline::Declaration};

use super::{
    Subject, WrittenRule, noted, passages, warning,
    words::{Word, sentences, words},
};

pub(super) fn check(subject: &Subject<'_>) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for written in &subject.declarations {
        for (item, passage) in passages(written) {
            for sentence in sentences(&words(&passage.text)) {
                let claims = sentence.iter().filter_map(|w| Some((w, subject.code(&w.text)?)));
                for (word, code) in claims.filter(|(word, _)| !word.in_example) {
                    if let Some((message, note)) = dispute(subject, written, item, sentence, &code)
                    {
                        let at = passage.word(word.range.clone());
                        found.push(noted(warning(&at, "prose-code", message), note));
                    }
                }
            }
        }
    }
    found
}

/// What is wrong, if anything, with `sentence` naming `code`, and a note on it.
fn dispute(
    subject: &Subject<'_>,
    written: &Declaration<'_>,
    item: Option<&str>,
    sentence: &[Word<'_>],
    code: &str,
) -> Option<(String, Option<String>)> {
    let own = subject.function(written);
    // A sentence that names another function may be about that one.
    let named = sentence.iter().filter_map(|word| subject.api.functions.get(&word.text));
    let candidates: Vec<_> = own.into_iter().chain(named).collect();
    let name = &candidates.first()?.name;
    let rival = own.zip(item).filter(|_| candidates.iter().all(|other| other.name == *name));
    let rival =
        rival.and_then(|(own, param)| rival_rule(subject, written, own, param, sentence, code));
    if let Some(WrittenRule { at, code: other, .. }) = rival {
        let message = format!("the prose names {code}, but the `returns` of {name} give {other}");
        return Some((message, Some(format!("the rule is `{}`, at {at}", at.text))));
    }
    let listed = candidates.iter().any(|function| function.codes.iter().any(|own| own == code));
    (!listed).then(|| (format!("the prose names {code}, which the `returns` of {name} lack"), None))
}

/// A rule about just what a sentence on `param` is about, unless `code` has a condition on it too.
fn rival_rule<'d>(
    subject: &Subject<'d>,
    written: &'d Declaration<'d>,
    function: &Function,
    param: &str,
    sentence: &[Word<'_>],
    code: &str,
) -> Option<WrittenRule<'d>> {
    let clauses = written.returns.iter();
    let clauses = clauses.filter(|clause| subject.code(&clause.code.text).as_deref() == Some(code));
    let mut conditions = clauses.flat_map(|clause| clause.rules.iter().chain(&clause.prose));
    if conditions.any(|condition| words(&condition.text).iter().any(|word| word.text == param)) {
        return None;
    }
    subject.rules(written, function).into_iter().find(|rule| {
        let places = rule.condition.places();
        let mentioned = |name: &str| name == param || sentence.iter().any(|word| word.text == name);
        places.iter().any(|place| place.param == param)
            && places.iter().all(|place| mentioned(&place.param))
    })
}
