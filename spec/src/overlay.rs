//! Applies `overlay/hints.yml` to a revision.

use std::path::Path;

use indexmap::IndexMap;
use serde::Deserialize;

use crate::{Api, CType, Diagnostic, Notes, Shape, TypeDef, enumerator_prefix, yaml};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Hints {
    format: u32,
    counts: IndexMap<String, String>,
    valid: IndexMap<String, String>,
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
            if !annotate(api, &key, |notes| notes.count = Some(count.clone())) {
                unused.push(key);
            }
        }
        for (key, value) in hints.valid {
            if !annotate(api, &key, |notes| notes.valid = Some(value.clone())) {
                unused.push(key);
            }
        }
        unused.extend(hints.volatile.into_iter().filter(|name| mark_volatile(api, name).is_none()));
    }
    for name in padded_queries(api) {
        mark_volatile(api, &name);
    }
    Ok(unused)
}

/// Changes each parameter or member that `key` names, and says whether there was one.
fn annotate(api: &mut Api, key: &str, change: impl Fn(&mut Notes)) -> bool {
    let Some((owner, name)) = key.split_once('.') else { return false };
    let (owner, name) = (pattern(owner), pattern(name));
    let params = api.functions.iter_mut().map(|(name, function)| (name, &mut function.params));
    let members = api.types.iter_mut().filter_map(|(name, definition)| match definition {
        TypeDef::Record(record) => Some((name, &mut record.members)),
        _ => None,
    });
    let fields = params.chain(members).filter(|(own, _)| owner(own)).flat_map(|(_, all)| all);
    let mut found = false;
    for field in fields.filter(|field| name(&field.name)) {
        change(&mut field.notes);
        found = true;
    }
    found
}

/// A test for a name, in which one `*` stands for any text.
fn pattern(text: &str) -> impl Fn(&str) -> bool {
    let ends = text.split_once('*');
    move |name| match ends {
        Some((start, end)) => name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
        None => name == text,
    }
}

/// The queries that answer with a struct that has padding, whose bytes may be anything.
fn padded_queries(api: &Api) -> Vec<String> {
    let size = |ty: &CType| api.layout(ty).map(|layout| layout.size);
    let is_padded = |ty: &CType| {
        let Some(Shape::Record(record)) = api.shape(ty) else { return false };
        record.members.iter().map(|member| size(&member.ty)).sum::<Option<_>>() < size(ty)
    };
    let queries = api.enumerations().flat_map(|(type_name, enumeration)| {
        let all = enumeration.enumerators.iter();
        let padded = all.filter(|it| it.query.as_ref().is_some_and(|query| is_padded(&query.ty)));
        padded.map(move |it| enumerator_prefix(type_name) + &it.name)
    });
    queries.collect()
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

    #[test]
    fn only_structs_with_padding_count_as_padded() {
        let padded = super::padded_queries(&crate::bundled::spec().unwrap().api);
        assert_eq!(
            padded,
            ["UR_PHYSICAL_MEM_INFO_PROPERTIES", "UR_EXP_COMMAND_BUFFER_INFO_DESCRIPTOR"]
        );
    }
}
