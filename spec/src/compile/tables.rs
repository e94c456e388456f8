//! The order of dispatch tables and of their slots, which is the ABI.

use indexmap::IndexMap;

use super::{Entry, functions};
use crate::{
    Table,
    yaml::{Kind, expand},
};

/// Classes by first mention, except that one with a `class` document sorts by its file's ordinal.
pub(super) fn class_order(entries: &[Entry<'_>]) -> Vec<String> {
    let mut ordinals = IndexMap::new();
    for entry in entries.iter().filter(|entry| !entry.document.extend) {
        if let Some(class) = &entry.document.class {
            ordinals.entry(expand(&class.value)).or_insert(0);
        }
        if let (Kind::Class, Some(name)) = (entry.kind(), &entry.document.name) {
            ordinals.insert(expand(&name.value), entry.file.ordinal());
        }
    }
    ordinals.sort_by(|_, a, _, b| a.cmp(b));
    ordinals.into_keys().collect()
}

/// Each class has a table for its core functions and one for its experimental ones.
pub(super) fn build(entries: &[Entry<'_>], classes: &[String]) -> Vec<Table> {
    let mut entries: Vec<_> = entries
        .iter()
        .filter(|entry| entry.kind() == Kind::Function && !entry.document.loader_only)
        .collect();
    entries.sort_by_key(|entry| entry.document.ordinal.map_or(100, |ordinal| ordinal.0));
    let names: Vec<_> = entries.iter().filter_map(|&&entry| functions::names(entry).ok()).collect();

    let mut tables = Vec::new();
    for class in classes {
        for suffix in ["", "Exp"] {
            let slots: Vec<_> = names
                .iter()
                .filter(|(of, name)| of == class && name.ends_with("Exp") != suffix.is_empty())
                .map(|(_, name)| name.clone())
                .collect();
            let name = format!("{}{suffix}", class.strip_prefix("ur").unwrap_or(class));
            let name = if name.is_empty() { "Global".to_owned() } else { name };
            if !slots.is_empty() {
                tables.push(Table { type_name: type_name(&name), name, slots });
            }
        }
    }
    tables
}

/// `ur_usm_p2p_exp_dditable_t` for `UsmP2PExp`: a capital starts a word after or before a small letter.
pub(crate) fn type_name(table: &str) -> String {
    let letters: Vec<_> = table.chars().collect();
    let mut snake = String::new();
    for (at, letter) in letters.iter().enumerate() {
        let small = |at: usize| letters.get(at).is_some_and(char::is_ascii_lowercase);
        if at > 0 && letter.is_ascii_uppercase() && (small(at - 1) || small(at + 1)) {
            snake.push('_');
        }
        snake.push(letter.to_ascii_lowercase());
    }
    format!("ur_{snake}_dditable_t")
}
