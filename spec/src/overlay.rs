//! Applies `overlay/hints.yml` to a revision.

use std::{collections::BTreeMap, path::Path};

use serde::Deserialize;

use crate::{Api, Diagnostic, Notes, TypeDef, enumerator_prefix, yaml};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Hints {
    format: u32,
    counts: BTreeMap<String, String>,
    valid: BTreeMap<String, String>,
    volatile: Vec<String>,
}

/// Returns the entries that name nothing in `api`.
pub(crate) fn apply(api: &mut Api) -> Result<Vec<String>, Diagnostic> {
    let path = Path::new("spec/overlay/hints.yml");
    let (_, documents) = yaml::parse_as::<Hints>(path, include_bytes!("../overlay/hints.yml"))?;
    let mut unused = Vec::new();
    for hints in documents {
        if hints.format != 1 {
            return Err(Diagnostic::about(path, format!("unknown format {}", hints.format)));
        }
        for (key, count) in hints.counts {
            match notes(api, &key) {
                Some(notes) => notes.count = Some(count),
                None => unused.push(key),
            }
        }
        for (key, value) in hints.valid {
            match notes(api, &key) {
                Some(notes) => notes.valid = Some(value),
                None => unused.push(key),
            }
        }
        unused.extend(hints.volatile.into_iter().filter(|name| mark_volatile(api, name).is_none()));
    }
    Ok(unused)
}

fn notes<'a>(api: &'a mut Api, key: &str) -> Option<&'a mut Notes> {
    let (function, param) = key.split_once('.')?;
    let function = api.functions.get_mut(function)?;
    let position = function.position(param)?;
    Some(&mut function.params[position].notes)
}

fn mark_volatile(api: &mut Api, name: &str) -> Option<()> {
    api.types.iter_mut().find_map(|(type_name, definition)| {
        let TypeDef::Enum(enumeration) = definition else { return None };
        let short = name.strip_prefix(&enumerator_prefix(type_name))?;
        let enumerator = enumeration.enumerators.iter_mut().find(|e| e.name == short)?;
        enumerator.query.as_mut()?.volatile = true;
        Some(())
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_hint_names_something_in_the_bundled_spec() {
        let mut api = crate::bundled::spec().unwrap().api;
        assert_eq!(super::apply(&mut api).unwrap(), Vec::<String>::new());
    }
}
