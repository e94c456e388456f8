//! The facts that a header keeps only in comments: rules, result codes and query types.

use crate::{Query, RuleText, yaml::annotations};

/// The documentation comment among `attributes`.
pub(super) fn text(attributes: &[syn::Attribute]) -> String {
    let lines = attributes.iter().filter_map(|attribute| match &attribute.meta {
        syn::Meta::NameValue(syn::MetaNameValue { value: syn::Expr::Lit(literal), .. }) => {
            match &literal.lit {
                syn::Lit::Str(line) => Some(line.value().replace("::", "")),
                _ => None,
            }
        }
        _ => None,
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// The answer that an enumerator's comment declares.
pub(super) fn query(comment: &str) -> Option<Query> {
    let comment = comment.replace('\n', " ");
    let notes = annotations(&comment);
    let ty = notes.first()?.parse().ok()?;
    Some(Query { ty, optional: notes.contains(&"optional-query"), volatile: false })
}

/// The codes and rules under a function's `@returns`.
pub(super) fn returns(comment: &str) -> (Vec<String>, Vec<RuleText>) {
    let list = comment.split_once("@returns").map_or("", |(_, list)| list);
    // Long conditions are wrapped; an entry starts with `-` for a code or `+` for a condition.
    let mut entries: Vec<String> = Vec::new();
    for line in list.lines().map(str::trim) {
        match entries.last_mut() {
            Some(entry) if !line.starts_with("- UR_RESULT_") && !line.starts_with("+ ") => {
                *entry = format!("{entry} {line}");
            }
            _ => entries.push(line.to_owned()),
        }
    }
    let (mut codes, mut rules) = (Vec::new(), Vec::new());
    for entry in entries.iter().map(|entry| entry.trim()) {
        if let Some(rest) = entry.strip_prefix("- UR_RESULT_") {
            codes.extend(rest.split([' ', ':']).next().map(str::to_owned));
        } else if let Some(condition) = entry.strip_prefix("+ `").and_then(|c| c.strip_suffix('`'))
            && !condition.contains('`')
            && let Some(code) = codes.last()
        {
            rules.push(RuleText { condition: condition.to_owned(), code: code.clone() });
        }
    }
    codes.sort();
    codes.dedup();
    (codes, rules)
}
