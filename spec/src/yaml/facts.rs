//! Writes a file back with its names, types, values, annotations and conditions, and no prose.

use super::{Document, File, Item, Kind, Returned, Text, annotations, described};
use crate::Output;

const PREAMBLE: &str = "\
# Facts of the oneAPI Unified Runtime API (see NOTICE), written by `urcts spec import`.
# A re-import replaces this file.
";

pub(crate) fn facts(file: &File) -> Output {
    let mut lines = Vec::new();
    for document in &file.documents {
        lines.push("---".to_owned());
        lines.push(format!("type: {}", document.kind.value.keyword()));
        match (document.kind.value, document.ordinal) {
            (Kind::Header, _) => lines.push(format!("ordinal: \"{}\"", file.ordinal())),
            (_, Some(ordinal)) => lines.push(format!("ordinal: \"{}\"", ordinal.0)),
            (_, None) => {}
        }
        body(document, &mut lines);
    }
    Output {
        name: format!("{}.yml", file.stem()),
        text: format!("{PREAMBLE}{}\n", lines.join("\n")),
    }
}

fn body(document: &Document, lines: &mut Vec<String>) {
    lines.extend(pairs(&[
        ("class", &document.class),
        ("name", &document.name),
        ("version", &document.version),
        ("condition", &document.condition),
        ("guard", &document.guard),
        ("value", &document.value),
        ("altvalue", &document.altvalue),
        ("alias", &document.alias),
        ("base", &document.base),
        ("tag", &document.tag),
        ("return", &document.return_type),
        ("backend", &document.backend),
    ]));
    let switches = [
        ("loader_only", document.loader_only),
        ("typed_etors", document.typed_etors),
        ("extend", document.extend),
    ];
    lines.extend(switches.iter().filter(|(_, on)| *on).map(|(key, _)| format!("{key}: true")));

    let mut list = |key: &str, entries: Vec<String>| {
        if !entries.is_empty() {
            lines.push(format!("{key}:"));
            lines.extend(entries.iter().map(|entry| format!("  - {entry}")));
        }
    };
    list("device_types", document.device_types.iter().map(|name| scalar(name)).collect());
    list("etors", document.etors.iter().map(item).collect());
    list("members", document.members.iter().map(item).collect());
    list("params", document.params.iter().map(item).collect());
    let returns = document.returns.iter().flat_map(Returned::clauses).map(|clause| {
        let conditions: String = clause
            .expressions()
            .map(|(_, condition)| format!("\n      - {}", scalar(&format!("`{condition}`"))))
            .collect();
        let colon = if conditions.is_empty() { "" } else { ":" };
        format!("{}{colon}{conditions}", scalar(&clause.code.value))
    });
    list("returns", returns.collect());
}

fn item(item: &Item) -> String {
    let mut parts = vec![format!("name: {}", scalar(&item.name.value))];
    parts.extend(pairs(&[
        ("type", &item.ty),
        ("value", &item.value),
        ("version", &item.version),
        ("tag", &item.tag),
    ]));
    let notes: String =
        annotations(described(&item.desc)).iter().map(|a| format!("[{a}]")).collect();
    if !notes.is_empty() {
        parts.push(format!("desc: {}", scalar(&notes)));
    }
    format!("{{ {} }}", parts.join(", "))
}

fn pairs(keys: &[(&str, &Option<Text>)]) -> Vec<String> {
    let pair = |&(key, text): &(&str, &Option<Text>)| {
        Some(format!("{key}: {}", scalar(&text.as_ref()?.value)))
    };
    keys.iter().filter_map(pair).collect()
}

/// Plain where YAML can only read it as text; otherwise quoted, for which JSON's rules serve.
fn scalar(text: &str) -> String {
    const KEYWORDS: [&str; 9] = ["null", "true", "false", "yes", "no", "on", "off", "y", "n"];
    let plain = text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '$')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "$_".contains(c))
        && !KEYWORDS.contains(&text.to_lowercase().as_str());
    if plain { text.to_owned() } else { serde_json::Value::from(text).to_string() }
}
