//! Names in prose and annotations that do not exist. The reader sees to those in rules.

use std::collections::BTreeSet;

use urcts_spec::{
    Api, Diagnostic, Field, Primitive, TypeDef, enumerator_prefix, mask_name,
    outline::{Declaration, Passage},
};

use super::{
    Subject, noted, passages, warning,
    words::{Word, words},
};

const CHECK: &str = "unknown-name";
/// What the functions of the drivers below UR start with.
const FOREIGN: [&str; 7] = ["cl", "cu", "cuda", "hip", "nvml", "ze", "zes"];
const LITERALS: [&str; 4] = ["true", "false", "nullptr", "null"];

type Names<'a> = BTreeSet<&'a str>;

pub(super) fn check(subject: &Subject<'_>) -> Vec<Diagnostic> {
    let api = subject.api;
    let globals = globals(api);
    let globals: Names<'_> = globals.iter().map(String::as_str).collect();
    let owners = api.functions.keys().chain(api.types.keys());
    let every_field: Names<'_> =
        owners.flat_map(|owner| fields(api, owner)).map(|field| field.name.as_str()).collect();
    let mut found = Vec::new();
    for written in &subject.declarations {
        found.extend(annotations(api, written));
        for (_, passage) in passages(written) {
            let words = words(&passage.text);
            // A type's prose speaks of the functions that take it, whichever those are.
            let named = words.iter().map(|word| word.text.as_str());
            let own = subject.function(written).map(|f| reachable(api, named.chain([&*f.name])));
            let (scope, what) = match &own {
                Some(own) => {
                    (own, format!("no parameter of {}, nor a member of one", written.name))
                }
                None => (&every_field, "no parameter or member".to_owned()),
            };
            let mut conditions = written.returns.iter().flat_map(|clause| &clause.prose);
            let is_condition = conditions.any(|condition| std::ptr::eq(condition, passage));
            let mut seen = Names::new();
            for (index, word) in words.iter().enumerate() {
                let owner = words[..index].last().filter(|_| word.gap == "::");
                let members;
                let (known, what) = match owner {
                    Some(owner) if api.record(&owner.text).is_some() => {
                        members = reachable(api, [owner.text.as_str()]);
                        (&members, format!("no member of {}", owner.text))
                    }
                    _ if is_global(&word.text) => (&globals, "not declared".to_owned()),
                    None if is_local(word, is_condition) => (scope, what.clone()),
                    _ => continue,
                };
                if !known.contains(word.text.as_str()) && seen.insert(&word.text) {
                    found.push(unknown(
                        &passage.word(word.range.clone()),
                        &word.text,
                        &what,
                        known,
                    ));
                }
            }
        }
    }
    found
}

fn unknown(at: &Passage<'_>, name: &str, what: &str, known: &Names<'_>) -> Diagnostic {
    let finding = warning(at, CHECK, format!("`{name}` is {what}"));
    noted(finding, nearest(name, known).map(|near| format!("there is `{near}`")))
}

/// The one known name that ends as `name` does, or else the most similar if it is close.
fn nearest<'a>(name: &str, known: &Names<'a>) -> Option<&'a str> {
    const CLOSE: f64 = 0.65;
    let tail = name.strip_prefix("UR").unwrap_or(name).to_lowercase();
    let longer: Vec<_> =
        known.iter().filter(|other| other.to_lowercase().ends_with(&tail)).collect();
    if let [only] = longer.as_slice() {
        return Some(only);
    }
    let scored = known.iter().map(|&other| (strsim::normalized_levenshtein(name, other), other));
    scored.filter(|(score, _)| *score >= CLOSE).max_by(|a, b| a.0.total_cmp(&b.0)).map(|s| s.1)
}

/// Whether `word` is spelled as UR spells its functions, types and constants.
fn is_global(word: &str) -> bool {
    let is_function = word.strip_prefix("ur").is_some_and(|w| w.starts_with(char::is_uppercase));
    // A name that ends in an underscore is a prefix, as in `UR_DEVICE_INFO_*`.
    is_function || (word.to_lowercase().starts_with("ur_") && !word.ends_with('_'))
}

/// Whether `word` is meant as a parameter or a member: it is in camel case, or a condition quotes it.
fn is_local(word: &Word<'_>, is_condition: bool) -> bool {
    let text = word.text.as_str();
    if word.in_example || !text.starts_with(|c: char| c.is_ascii_lowercase()) {
        return false;
    }
    match text.find(|c: char| c.is_ascii_uppercase()).map(|at| text.split_at(at)) {
        // Not `oneAPI` or `macOS`.
        Some((start, rest)) => !FOREIGN.contains(&start) && rest.contains(char::is_lowercase),
        None => {
            is_condition
                && word.quoted
                && !LITERALS.contains(&text)
                && Primitive::named(text).is_none()
        }
    }
}

/// Every name that the C header declares.
fn globals(api: &Api) -> Vec<String> {
    let mut names: Vec<_> = api.functions.keys().chain(api.types.keys()).cloned().collect();
    names.extend(
        api.macros.iter().filter_map(|m| Some(m.name.split('(').next()?.trim().to_owned())),
    );
    names.extend(api.tables.iter().flat_map(|table| [table.getter(), table.type_name.clone()]));
    for (name, enumeration) in api.enumerations() {
        let prefix = enumerator_prefix(name);
        names.extend(enumeration.enumerators.iter().map(|e| format!("{prefix}{}", e.name)));
        if enumeration.mask.is_some() {
            names.extend([mask_name(name), name.replace("_flags_t", "_flag_t")]);
        }
    }
    names
}

/// The parameters or members of the function or type `owner`.
fn fields<'a>(api: &'a Api, owner: &str) -> &'a [Field] {
    match (api.functions.get(owner), api.types.get(owner)) {
        (Some(function), _) => &function.params,
        (_, Some(TypeDef::Record(record))) => &record.members,
        (_, Some(TypeDef::Callback(callback))) => &callback.params,
        _ => &[],
    }
}

/// The names of the [`fields`] of `owners`, of those fields' types, and so on.
fn reachable<'a: 'o, 'o>(api: &'a Api, owners: impl IntoIterator<Item = &'o str>) -> Names<'a> {
    let mut pending: Vec<_> = owners.into_iter().collect();
    let (mut visited, mut names) = (BTreeSet::new(), Names::new());
    while let Some(owner) = pending.pop() {
        for field in if visited.insert(owner) { fields(api, owner) } else { &[] } {
            names.insert(&field.name);
            pending.push(&field.ty.base);
        }
    }
    names
}

/// `[range(0, n)]` and its like name siblings.
fn annotations(api: &Api, written: &Declaration<'_>) -> Vec<Diagnostic> {
    let fields = fields(api, &written.name);
    let siblings: Names<'_> = fields.iter().map(|field| field.name.as_str()).collect();
    let mut found = Vec::new();
    for item in &written.items {
        let field = fields.iter().find(|field| field.name == item.name.text);
        let (Some(Field { notes, .. }), Some(desc)) = (field, &item.desc) else { continue };
        let pairs = notes.typename.iter().chain(&notes.bounds).flat_map(|(a, b)| [a, b]);
        for argument in pairs.chain(&notes.count).chain(&notes.tagged_by) {
            // An argument may be an expression. The overlay's are not in the text.
            let Some(start) = desc.text.find(argument.as_str()) else { continue };
            for word in words(argument) {
                let is_member = word.gap.ends_with(['.', '>']);
                let is_number = word.text.starts_with(|c: char| c.is_ascii_digit());
                let known =
                    siblings.contains(word.text.as_str()) || api.constant(&word.text).is_some();
                if !is_member && !is_number && !known {
                    let at = desc.word(start + word.range.start..start + word.range.end);
                    let what = format!("no parameter or member of {}", written.name);
                    found.push(unknown(&at, &word.text, &what, &siblings));
                }
            }
        }
    }
    found
}
