//! What differs between two revisions.

use std::{collections::BTreeMap, fmt};

use crate::{Api, CType, Field, TypeDef, enumerator_prefix, mask_name};

/// The kind of thing that differs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    /// A type's definition, size or offsets.
    Type,
    /// An enumerator's value.
    Value,
    /// A flag type's illegal bits.
    Mask,
    /// The declared answer to an info query.
    Query,
    /// A function's parameters.
    Signature,
    /// A dispatch table's place, or a function's place in one.
    Slot,
    /// A rule's code.
    Rule,
}

/// One fact on which two revisions disagree.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Difference {
    /// The kind of fact.
    pub topic: Topic,
    /// What it is about.
    pub subject: String,
    /// The fact in the first revision, if it has the subject.
    pub old: Option<String>,
    /// The fact in the second.
    pub new: Option<String>,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (old, new) = (self.old.as_deref(), self.new.as_deref());
        let (old, new) = (old.unwrap_or("absent"), new.unwrap_or("absent"));
        write!(f, "{:?} {}: {old} -> {new}", self.topic, self.subject)
    }
}

/// Every difference between `old` and `new`.
pub fn differences(old: &Api, new: &Api) -> Vec<Difference> {
    let (old, new) = (facts(old), facts(new));
    let mut keys: Vec<_> = old.keys().chain(new.keys()).collect();
    keys.sort();
    keys.dedup();
    let difference = |key: &(Topic, String)| Difference {
        topic: key.0,
        subject: key.1.clone(),
        old: old.get(key).cloned(),
        new: new.get(key).cloned(),
    };
    keys.into_iter().map(difference).filter(|d| d.old != d.new).collect()
}

/// Whether two revisions define a type alike. For a struct, that leaves out the types of its members.
pub fn same_definition(ours: &Api, theirs: &Api, name: &str) -> bool {
    definition(ours, name) == definition(theirs, name)
}

fn facts(api: &Api) -> BTreeMap<(Topic, String), String> {
    let mut facts = BTreeMap::new();
    let mut note = |topic, subject: String, fact: String| facts.insert((topic, subject), fact);
    for name in api.types.keys() {
        note(Topic::Type, name.clone(), definition(api, name).unwrap_or_default());
    }
    for (name, enumeration) in api.enumerations() {
        if let Some(mask) = enumeration.mask {
            note(Topic::Mask, mask_name(name), format!("{mask:#x}"));
        }
        for enumerator in &enumeration.enumerators {
            let full = format!("{}{}", enumerator_prefix(name), enumerator.name);
            note(Topic::Value, full.clone(), enumerator.value.to_string());
            if let Some(query) = &enumerator.query {
                let optional = if query.optional { ", optional" } else { "" };
                note(Topic::Query, full, format!("{}{optional}", query.ty));
            }
        }
    }
    for (name, function) in &api.functions {
        note(Topic::Signature, name.clone(), types(&function.params));
        for rule in api.rules(function) {
            note(Topic::Rule, format!("{name} {}", rule.id), rule.code);
        }
    }
    for (index, table) in api.tables.iter().enumerate() {
        note(Topic::Slot, table.type_name.clone(), format!("table {index}, {}", table.name));
        for (slot, function) in table.slots.iter().enumerate() {
            note(Topic::Slot, function.clone(), format!("{}[{slot}]", table.name));
        }
    }
    facts
}

fn types(fields: &[Field]) -> String {
    let types: Vec<_> = fields.iter().map(|field| field.ty.to_string()).collect();
    format!("({})", types.join(", "))
}

/// A type's definition as text, leaving out what cannot matter to a caller.
fn definition(api: &Api, name: &str) -> Option<String> {
    let layout = api.layout(&CType::named(name))?;
    Some(match api.types.get(name)? {
        // bindgen cannot tell `uintptr_t` from `size_t`, and neither can the ABI.
        TypeDef::Alias(ty) => ty.to_string().replace("uintptr_t", "size_t"),
        TypeDef::Handle => "handle".to_owned(),
        TypeDef::Enum(enumeration) if enumeration.mask.is_some() => "flags".to_owned(),
        TypeDef::Enum(_) => "enum".to_owned(),
        TypeDef::Callback(callback) => {
            format!("{} (*){}", callback.returns, types(&callback.params))
        }
        TypeDef::Record(record) => {
            let members = record.members.iter().zip(&layout.offsets);
            let members: Vec<_> =
                members.map(|(m, offset)| format!("{} @{offset}", m.ty.declare(&m.name))).collect();
            format!("{} bytes {{ {} }}", layout.size, members.join("; "))
        }
    })
}
