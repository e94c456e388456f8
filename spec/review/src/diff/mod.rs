//! What changed between two revisions, and whether binaries survive it.

mod declarations;
mod report;

use std::collections::BTreeSet;

pub use report::{Change, Diff, Impact, Topic};
use urcts_spec::{Api, Enumerator, Function, enumerator_prefix, mask_name};

/// Every change from `old` to `new`.
pub fn diff(old: &Api, new: &Api) -> Diff {
    let mut diff = Diff::default();
    tables(old, new, &mut diff);
    for name in union(old.functions.keys(), new.functions.keys()) {
        match (old.functions.get(name), new.functions.get(name)) {
            (Some(before), Some(after)) => {
                declarations::signature((old, before), (new, after), &mut diff);
                rules((old, before), (new, after), &mut diff);
                let (from, to) = (slot(old, name), slot(new, name));
                diff.changed(Topic::MovedSlot, name, from, to);
            }
            (Some(_), None) => diff.add(Topic::RemovedFunction, name, slot(old, name)),
            (None, _) => diff.add(Topic::NewFunction, name, slot(new, name)),
        }
    }
    for name in union(old.types.keys(), new.types.keys()) {
        declarations::definition(old, new, name, &mut diff);
        enumerators(old, new, name, &mut diff);
    }
    // A profile made from headers has no macros, so only those that both have can be compared.
    for before in &old.macros {
        let same =
            |m: &&urcts_spec::Macro| m.name == before.name && m.condition == before.condition;
        if let Some(after) = new.macros.iter().find(same) {
            diff.changed(Topic::Value, &before.name, &before.value, &after.value);
        }
    }
    diff.changes.sort_by_key(|change| change.topic);
    diff
}

/// The items of `old` in their order, then those that only `new` has.
fn union<T: Ord + Copy>(old: impl Iterator<Item = T>, new: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = BTreeSet::new();
    old.chain(new).filter(|&item| seen.insert(item)).collect()
}

fn slot(api: &Api, function: &str) -> String {
    let place = api.tables.iter().find_map(|table| {
        Some(format!("{}[{}]", table.name, table.slots.iter().position(|own| own == function)?))
    });
    place.unwrap_or_else(|| "the loader".to_owned())
}

fn tables(old: &Api, new: &Api, diff: &mut Diff) {
    // Where a table starts in `ur_dditable_t`, which holds them all by value.
    let start = |api: &Api, name: &str| {
        let index = api.tables.iter().position(|table| table.name == name)?;
        Some(api.tables[..index].iter().map(|table| table.slots.len()).sum::<usize>())
    };
    let mut kept = Vec::new();
    for table in &old.tables {
        match start(new, &table.name) {
            Some(to) => kept.push((&table.name, start(old, &table.name), to)),
            None => diff.add(Topic::RemovedTable, &table.name, table.getter()),
        }
    }
    for table in new.tables.iter().filter(|table| start(old, &table.name).is_none()) {
        diff.add(Topic::NewTable, &table.name, table.getter());
    }
    for pair in kept.windows(2).filter(|pair| pair[0].2 > pair[1].2) {
        diff.add(Topic::MovedTable, pair[1].0, format!("now comes before {}", pair[0].0));
    }
    if let Some((first, ..)) = kept.iter().find(|(_, from, to)| *from != Some(*to)) {
        let detail = format!(
            "tables shift from {first} on, which matters to a loader that dispatches through handles"
        );
        diff.add(Topic::Shift, "ur_dditable_t", detail);
    }
}

fn rules((old, before): (&Api, &Function), (new, after): (&Api, &Function), diff: &mut Diff) {
    let (name, from, to) = (&before.name, old.rules(before), new.rules(after));
    for id in union(from.iter().map(|rule| &rule.id), to.iter().map(|rule| &rule.id)) {
        match [&from, &to].map(|rules| rules.iter().find(|rule| rule.id == *id)) {
            [Some(a), Some(b)] if a.code != b.code => {
                diff.add(Topic::RuleCode, name, format!("`{}`: {} -> {}", b.text, a.code, b.code));
            }
            [Some(a), None] => {
                diff.add(Topic::RemovedRule, name, format!("`{}` gave {}", a.text, a.code))
            }
            [None, Some(b)] => {
                diff.add(Topic::NewRule, name, format!("`{}` gives {}", b.text, b.code))
            }
            _ => {}
        }
    }
    // The code of a rule has been shown with it.
    for (verb, own, rules, other) in [("drops", before, &from, after), ("adds", after, &to, before)]
    {
        let is_bare = |code: &&String| rules.iter().all(|rule| rule.code != **code);
        for code in own.codes.iter().filter(|code| !other.codes.contains(code)).filter(is_bare) {
            diff.add(Topic::Codes, name, format!("{verb} {code}"));
        }
    }
}

fn enumerators(old: &Api, new: &Api, type_name: &str, diff: &mut Diff) {
    let (Some(from), Some(to)) = (old.enumeration(type_name), new.enumeration(type_name)) else {
        return;
    };
    if let (Some(a), Some(b)) = (from.mask, to.mask) {
        diff.changed(Topic::Mask, &mask_name(type_name), format!("{a:#x}"), format!("{b:#x}"));
    }
    let full = |enumerator: &Enumerator| enumerator_prefix(type_name) + &enumerator.name;
    for before in &from.enumerators {
        let name = full(before);
        let Some(after) = to.named(&before.name) else {
            // Whether that is a new name or a new meaning, only a person can tell.
            let heir =
                to.with_value(before.value).map(|heir| format!(", which is now {}", full(heir)));
            diff.add(
                Topic::RemovedValue,
                &name,
                format!("{}{}", before.value, heir.unwrap_or_default()),
            );
            continue;
        };
        diff.changed(Topic::Value, &name, before.value, after.value);
        if let (Some(a), Some(b)) = (&before.query, &after.query) {
            let alike = declarations::same_type((old, &a.ty), (new, &b.ty));
            diff.changed(if alike { Topic::Respelled } else { Topic::Answer }, &name, &a.ty, &b.ty);
            let need = |optional| if optional { "optional" } else { "required" };
            diff.changed(Topic::Optional, &name, need(a.optional), need(b.optional));
        }
    }
    for after in to.enumerators.iter().filter(|after| from.named(&after.name).is_none()) {
        diff.add(Topic::NewValue, &full(after), after.value.to_string());
    }
}
